"""The commands that write or list files."""

import json
from collections.abc import Callable
from importlib.resources import files
from itertools import count
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

import fairfight
from fairfight.cli.options import AsJson, Hold, Play, Plugins, Setup, load_plugins
from fairfight.cli.terminal import FAILED, print_document, say
from fairfight.engine.base.errors import InputError, did_you_mean, shown

if TYPE_CHECKING:
    from pydantic import BaseModel

    from fairfight.analysis.report.index import Report

_RULEBOOK_HEADING = """\
# A battle, and below it the rules that it is fought by. Change either, then try:
#   fairfight run FILE        who wins
#   fairfight replay FILE     one battle, roll by roll
#   fairfight report FILE     a page with cliffs, charts and an audit

"""
_CLAUSE_HEADING = """\
# A house rule to change. Paste it into a scenario, or save it beside one and name it there:
#   house_rules: FILE    # or several: house_rules: {include: [a.yaml, b.yaml]}
# Of a list of words, the first is the one in force.

"""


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

    load_plugins(plugins)
    if file is None and kind.lower().endswith((".yaml", ".yml")):
        kind, file = "grouping", Path(kind)
    text = _starter(kind)
    if file is None:
        print_document(text)
    elif taken(file):
        raise InputError(f"{file} already exists, and is left as it is. Choose another name.")
    else:
        write_whole(file, text.replace(" FILE ", f" {file.name} "))
        use = f"try: fairfight run {file}"
        if text.startswith(_CLAUSE_HEADING):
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


def _starter(kind: str) -> str:
    """The text of a ruleset's first scenario, of a bundled one, or of a ready clause."""
    from fairfight.engine.rulesets import registry
    from fairfight.engine.scenario.house_rules.ready import ready_clauses, ready_name
    from fairfight.engine.scenario.rulebooks.finding import bundled_name, bundled_rulebooks

    starters = files("fairfight.cli") / "starters"
    if kind.strip().lower() == "party":
        return (starters / "party.yaml").read_text("utf-8")
    if path := fairfight.bundled().get(kind):
        scenario = fairfight.load(path)
        return scenario.to_yaml() if scenario.includes else path.read_text("utf-8")
    ruleset, rulebooks = registry.find(kind), bundled_rulebooks()
    if ruleset is None:
        if name := bundled_name(kind):
            return _with_rulebook(name, rulebooks[name])
        if name := ready_name(kind):
            return _CLAUSE_HEADING + ready_clauses()[name].read_text("utf-8")
        known = ["party", *registry.names(), *rulebooks, *ready_clauses(), *fairfight.bundled()]
        fix = did_you_mean(kind, known)
        raise InputError(f"There is no ruleset or bundled scenario {shown(kind)}. {fix}")
    if ruleset.name in registry.BUILT_IN:
        return (starters / f"{ruleset.name}.yaml").read_text("utf-8")
    return "\n".join(
        [
            "# Fill in each key that has no value. The keys behind a # are optional.",
            f"name: My battle\nruleset: {json.dumps(ruleset.name)}\nrules:",
            *_keys(ruleset.Rules, "  "),
            "sides:\n  red:",
            *_keys(ruleset.Side, "    "),
            "  blue:",
            *_keys(ruleset.Side, "    "),
            "",
        ]
    )


def _with_rulebook(name: str, rulebook: Path) -> str:
    """A bundled rulebook's scenario, with the rulebook written into it."""
    naming = f"ruleset: {name}\n"
    texts = (path.read_text("utf-8") for path in sorted(rulebook.parent.glob("*.yaml")))
    scenario = next(text for text in texts if naming in text).replace(naming, "")
    rules = indent(rulebook.read_text("utf-8"), "  ")
    return f"{_RULEBOOK_HEADING}{scenario}\nruleset:\n{rules}"


def _keys(block: "type[BaseModel]", margin: str) -> list[str]:
    """A line for each key that a plugin's block takes."""
    from fairfight.analysis.stats.wording import setting

    lines = []
    for key, field in block.model_fields.items():
        line = f"{key}:"
        if not field.is_required():
            default = field.get_default(call_default_factory=True)
            line = f"# {line} {setting(default)}"
        about = " ".join((field.description or "").split())
        lines.append(f"{margin}{line:<24}  # {about}".rstrip(" #"))
    return lines


COMMANDS: dict[str, Callable[..., None]] = {
    "report": report,
    "list": list_scenarios,
    "new": new,
    "schema": schema,
}
