"""Measures fairfight against its targets, and prints Markdown tables. Exits with 1 on a miss.

Run it alone on an idle machine. It needs a C compiler (cc), git's history and the test extra.
"""

import sys
import time
import traceback
from argparse import ArgumentParser

import rows  # noqa: F401 (it declares them)
from targets import FULL_ONLY, ROWS, NotMeasured, Table, Target


def chosen() -> list[str]:
    short = [name for name in ROWS if name not in FULL_ONLY]
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"any of: {', '.join(ROWS)}")
    parser.add_argument("--full", action="store_true", help=f"add {', '.join(sorted(FULL_ONLY))}")
    given = parser.parse_args()
    for name in set(given.rows) - set(ROWS):
        parser.error(f"there is no row {name}. Choose from: {', '.join(ROWS)}")
    return given.rows or (list(ROWS) if given.full else short)


def main() -> int:
    found: list[Target | Table] = []
    failed = []
    for name in chosen():
        began = time.perf_counter()
        try:
            for finding in ROWS[name]():
                found.append(finding)
                if isinstance(finding, Target):
                    print(*finding.cells(), sep=" | ", file=sys.stderr)
        except Exception as error:  # one row must not cost the figures of all the others
            failed.append([name, "not measured", "", "", "**no**"])
            why = error if isinstance(error, NotMeasured) else traceback.format_exc()
            print(f"{name} is not measured. {why}", file=sys.stderr)
        print(f"({name} took {time.perf_counter() - began:.0f} s)", file=sys.stderr)
    targets = [each for each in found if isinstance(each, Target)]
    header = ["measure", "measured", "found", "target", "met"]
    first = Table(header, [*map(Target.cells, targets), *failed])
    print(first, *(each for each in found if isinstance(each, Table)), sep="\n\n")
    return 1 if failed or not all(target.met for target in targets) else 0


if __name__ == "__main__":
    sys.exit(main())
