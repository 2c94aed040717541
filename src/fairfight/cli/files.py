"""The commands that write or list files."""

import json
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

import fairfight
from fairfight.cli.options import AsJson, Hold, Play, Plugins, Setup, load_plugins
from fairfight.cli.terminal import FAILED, print_document, say
from fairfight.engine.base.errors import InputError

if TYPE_CHECKING:
    from fairfight.analysis.report.index import Report


def report(
    setup: Setup,
    play: Play,
    places: Annotated[
        list[str] | None,
        Argument(metavar="[FILE|FOLDER]...", help="Default: the bundled scenarios."),
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where to write it.")] = Path(
        "fairfight-report"
    ),
    formats: Annotated[
        list[str] | None,
        Option(
            "--format", metavar="NAME", help="Also write markdown, discord, bbcode, csv or parquet."
        ),
    ] = None,
    hold: Hold = None,
    force: Annotated[bool, Option("--force", help="Redo pages that have not changed.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write a web page for each scenario, and DIR/index.html.

    Exit status 1 if a scenario fails or misses a target; the rest are still written.
    """
    from fairfight.analysis.document.blocks import Verdict
    from fairfight.analysis.render.terminal import show

    load_plugins(setup.plugins)
    names = [name.strip().lower() for text in formats or () for name in text.split(",")]
    edits = setup.edits()

    def write(progress: Callable[[int, int], None], **options: Any) -> "Report":
        calls = count()

        def advance(done: int, total: int) -> None:
            if next(calls) == 0 and total > 1:  # the index has just been written
                say(f"Writing {total:,} pages. Open {out / 'index.html'} to see them as they come.")
            progress(done, total)

        options |= {"formats": names, "edits": edits, "hold": hold, "force": force}
        return fairfight.report(places or None, out, progress=advance, **options)

    done = play.ask(write, doing="Writing the report")
    for file, error in done.errors.items():
        say(f"Error: {error}" if file in error else f"Error: {file}: {error}")
    if as_json:
        print_document(done.to_json())
    else:
        show([*done.overview(), Verdict(done.verdict)])
    raise Exit(0 if done.passed else FAILED)


def list_scenarios(plugins: Plugins = None, as_json: AsJson = False) -> None:
    """List the bundled scenarios, the rulesets, the bundled rulebooks and the ready clauses."""
    from fairfight.analysis.document.blocks import Table, Text
    from fairfight.analysis.render.terminal import show
    from fairfight.engine.rulesets.registry import names
    from fairfight.engine.scenario.house_rules.ready import ready_clauses, ready_keys
    from fairfight.engine.scenario.rulebooks.finding import bundled_rulebook, bundled_rulebooks

    load_plugins(plugins)
    found = {file: fairfight.load(path) for file, path in fairfight.bundled().items()}
    books = {name: bundled_rulebook(name).book for name in bundled_rulebooks()}
    clauses = [
        {"name": name, "description": keys["description"], "options": [*keys.get("options", ())]}
        for name in ready_clauses()
        for keys in [ready_keys(name)]
    ]
    if as_json:
        listed = [
            {"file": file, "ruleset": s.ruleset, "name": s.name, "description": s.description}
            for file, s in found.items()
        ]
        rulebooks = [
            {"ruleset": name, "name": book.name, "description": book.description}
            for name, book in books.items()
        ]
        offered = {"scenarios": listed, "rulesets": names(), "rulebooks": rulebooks}
        print_document(json.dumps(offered | {"house_rules": clauses}, indent=2))
        return
    table = Table(["FILE", "Ruleset", "Name"], [[f, s.ruleset, s.name] for f, s in found.items()])
    hint = "Play one with `fairfight run FILE`, or copy it with `fairfight new FILE my.yaml`."
    blocks = table, Text(f"Rulesets: {', '.join(names())}."), Text(hint)
    table = Table(["Rulebook", "Mechanics"], [[n, book.description] for n, book in books.items()])
    hint = "Use one as a `ruleset:`, or copy it to change with `fairfight new d20 my.yaml`."
    rows = [[each["name"], each["description"], ", ".join(each["options"])] for each in clauses]
    how = (
        "Turn one on in a scenario with `house_rules: {morale: {nerve: 9}}`, or print it to change "
        "with `fairfight new morale`."
    )
    show([*blocks, table, Text(hint), Table(["House rule", "Does", "Options"], rows), Text(how)])


def new(
    kind: Annotated[
        str,
        Argument(
            metavar="RULESET",
            help="grouping, tides, squads, party, or a bundled rulebook, house rule or scenario.",
        ),
    ] = "grouping",
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="The file to create. Default: print it.")
    ] = None,
    plugins: Plugins = None,
) -> None:
    """Start a scenario of your own. Never overwrites a file."""
    from fairfight.engine.base.files import taken, write_whole
    from fairfight.starters import CLAUSE_HEADING, starter

    load_plugins(plugins)
    if file is None and kind.lower().endswith((".yaml", ".yml")):
        kind, file = "grouping", Path(kind)
    text = starter(kind)
    if file is None:
        print_document(text)
    elif taken(file):
        raise InputError(f"{file} already exists, and is left as it is. Choose another name.")
    else:
        write_whole(file, text.replace(" FILE ", f" {file.name} "))
        use = f"try: fairfight run {file}"
        if text.startswith(CLAUSE_HEADING):
            use = f"add this line to a scenario: house_rules: {file}"
        say(f"Wrote {file}. Edit it, then {use}")


def schema(
    ruleset: Annotated[
        str | None,
        Argument(metavar="[RULESET]", help="Its name, or a rulebook's file. Default: all of them."),
    ] = None,
    plugins: Plugins = None,
) -> None:
    """Print the JSON Schema of scenario files, for an editor."""
    load_plugins(plugins)
    print_document(json.dumps(fairfight.json_schema(ruleset), indent=2))


COMMANDS: dict[str, Callable[..., None]] = {
    "report": report,
    "list": list_scenarios,
    "new": new,
    "schema": schema,
}
