"""The texts that a new scenario starts from, in `fairfight new` and in the workbench."""

import json
from importlib.resources import files
from pathlib import Path
from textwrap import indent

from pydantic import BaseModel

from fairfight.analysis.stats.wording import setting
from fairfight.engine.base.errors import InputError, did_you_mean, shown
from fairfight.engine.rulesets import registry
from fairfight.engine.scenario.house_rules.ready import ready_clauses, ready_name
from fairfight.engine.scenario.loading import bundled, load
from fairfight.engine.scenario.rulebooks.finding import bundled_name, bundled_rulebooks

_RULEBOOK_HEADING = """\
# A battle, and below it the rules that it is fought by. Change either, then try:
#   fairfight run FILE        who wins
#   fairfight replay FILE     one battle, roll by roll
#   fairfight report FILE     a page with cliffs, charts and an audit

"""
CLAUSE_HEADING = """\
# A house rule to change. Paste it into a scenario, or save it beside one and name it there:
#   house_rules: FILE    # or several: house_rules: {include: [a.yaml, b.yaml]}
# Of a list of words, the first is the one in force.

"""


def starter(kind: str) -> str:
    """The text of a ruleset's first scenario, of a bundled one, or of a ready clause."""
    starters = files(__name__)
    if kind.strip().lower() == "party":
        return (starters / "party.yaml").read_text("utf-8")
    if path := bundled().get(kind):
        scenario = load(path)
        return scenario.to_yaml() if scenario.includes else path.read_text("utf-8")
    ruleset, rulebooks = registry.find(kind), bundled_rulebooks()
    if ruleset is None:
        if name := bundled_name(kind):
            return _with_rulebook(name, rulebooks[name])
        if name := ready_name(kind):
            return CLAUSE_HEADING + ready_clauses()[name].read_text("utf-8")
        known = ["party", *registry.names(), *rulebooks, *ready_clauses(), *bundled()]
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


def _keys(block: type[BaseModel], margin: str) -> list[str]:
    """A line for each key that a plugin's block takes."""
    lines = []
    for key, field in block.model_fields.items():
        line = f"{key}:"
        if not field.is_required():
            default = field.get_default(call_default_factory=True)
            line = f"# {line} {setting(default)}"
        about = " ".join((field.description or "").split())
        lines.append(f"{margin}{line:<24}  # {about}".rstrip(" #"))
    return lines
