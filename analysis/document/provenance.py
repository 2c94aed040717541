"""How an answer was reached, what it rests on, and the command that repeats it."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from fairfight.analysis.document import fight, rulings
from fairfight.analysis.document.blocks import Footer
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError
from fairfight.engine.base.version import VERSION
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.reading.disk import is_confined

if TYPE_CHECKING:
    from fairfight.engine.scenario.scenario import Scenario


@dataclass(frozen=True)
class Provenance:
    """An answer's small print. `method` is "exact", "sample", "mixed", or "" if nothing was run.

    `margin` is the widest 95% margin on a chance, as a share of 1. A seed repeats its figures
    only under the same `version` and `numpy`.
    """

    method: str
    command: str
    trials: int | None = None
    seed: int | None = None
    margin: float | None = None
    rulings: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    unsaved: tuple[str, ...] = ()  # the command's names for scenarios that were made in Python
    version: str = ""  # left out, the answer is a new one, and has the running versions
    numpy: str | None = None  # None in an answer that was saved without it
    withdrawal: str = ""  # the ruleset's words for leaving the fight with strength left
    forces: str = ""  # who fought, and...
    rules: str = ""  # ...what was changed, as sentences; "" in an answer saved without them

    def __post_init__(self) -> None:
        if not self.version:
            object.__setattr__(self, "version", VERSION)
            object.__setattr__(self, "numpy", np.__version__)

    @classmethod
    def of(
        cls,
        subcommand: str,
        scenarios: "Scenario | Sequence[Scenario]",
        arguments: Iterable[object] = (),
        *,
        method: str = "",
        trials: int | None = None,
        seed: int | None = None,
        margin: float | None = None,
        varied: Sequence[Keys] = (),
        also: Sequence[Keys] = (),
    ) -> "Provenance":
        """The provenance of `fairfight SUBCOMMAND FILE... ARGUMENTS`.

        --set, --plugin, --trials and --seed are added unless the arguments have the last two.
        A ruling that is `varied` is not one that the answer rests on. `also` has those that
        bear only on variants of the scenario.
        """
        every = list(scenarios) if isinstance(scenarios, Sequence) else [scenarios]
        if method == "exact":
            trials = seed = margin = None
        files, unsaved = _scenario_words(every)
        words = [subcommand, *files, *plugin_flags(every), *map(str, arguments)]
        for flag, value in ("--trials", trials), ("--seed", seed):
            if value is not None and flag not in words:
                words += [flag, str(value)]
        return cls(
            method,
            command(words),
            trials,
            seed,
            margin,
            rulings=tuple(dict.fromkeys(line for s in every for line in _rulings(s, varied, also))),
            remarks=tuple(dict.fromkeys(line for s in every for line in s.battle.remarks())),
            unsaved=unsaved,
            withdrawal=every[0].battle.withdrawal() if every else "",
            forces=fight.forces(every),
            rules=fight.rules(every, varied),
        )

    @property
    def basis(self) -> str:
        """The method in a few words, for a chart: "exact" or "1,000,000 trials"."""
        if self.trials is None:
            return self.method if self.method == "exact" else ""
        trials = wording.counted(self.trials, "trial")
        return f"exact or {trials}" if self.method == "mixed" else trials

    def footer(self, with_rulings: bool = True) -> Footer:
        """The block that ends every answer."""
        parts = [self._method(), "" if self.seed is None else f"Seed {self.seed}."]
        parts.append(f"fairfight {self.version}{f', numpy {self.numpy}' if self.numpy else ''}.")
        saving = f", save the scenario's to_yaml() as {wording.listed(self.unsaved)} and run"
        parts.append(f"To repeat{saving if self.unsaved else ''}:" * bool(self.command))
        notes = rulings.footnotes(self.rulings)
        notes += map(wording.sentence, self.remarks)
        text = " ".join(filter(None, parts))
        if not with_rulings:
            return Footer(text, self.command)
        return Footer(
            text, self.command, " ".join(notes), [*filter(None, [self.forces, self.rules])]
        )

    def _method(self) -> str:
        if self.trials is None:
            return "Exact chances." if self.method == "exact" else ""
        start = "Exact where cheap, else sampled" if self.method == "mixed" else "Sampled"
        text = f"{start}: {wording.counted(self.trials, 'trial')}"
        if self.margin:
            text += f", margin ±{float(f'{100 * self.margin:.2g}'):.10f}".rstrip("0").rstrip(".")
            text += " points (95%)"
        return f"{text}."

    def to_dict(self) -> dict[str, Any]:
        """The keys that every --json object shares."""
        fields = asdict(self) | {"rulings": [*self.rulings], "remarks": [*self.remarks]}
        del fields["unsaved"], fields["withdrawal"], fields["forces"], fields["rules"]
        return fields


def command(words: Iterable[str]) -> str:
    """The line that runs fairfight with these words.

    The workbench has none: its scenario may not be what the file of that name holds.
    """
    return "" if is_confined() else " ".join(["fairfight", *map(_quoted, words)])


def _quoted(word: str) -> str:
    """The word as one argument, in double quotes wherever sh and cmd.exe both take them."""
    if shlex.quote(word) == word and not wording.MENTION.search(word):
        return word
    if os.sep == "\\":
        # Doubling keeps cmd.exe inside the quotes, where & and | are only text.
        quote, inside = '"', re.sub(r'\\+(?="|$)', r"\g<0>\g<0>", word).replace('"', '""')
    elif re.search(r"[$`!\\]", word) or ('"' in word and re.search("[&|<>^]", word)):
        quote, inside = "'", word.replace("'", "'\\''")
    else:
        quote, inside = '"', word.replace('"', '\\"')
    # A name after @ goes outside the quotes: the shell joins it up, and a chat sees no mention.
    inside = re.sub(rf"(?:{wording.MENTION.pattern})(\w)", rf"@{quote}\1{quote}", inside)
    return f"{quote}{inside}{quote}"


def file_word(path: str) -> str:
    """A file's path as every shell takes it: with forward slashes, and not like an option."""
    return "./" * path.startswith("-") + path.replace(os.sep, "/")


def typed(value: object) -> str:
    """A value as it is written after the = of --set."""
    if isinstance(value, str) and re.fullmatch(r"\+?\w[\w+]*", value) and value.lower() != "null":
        return value
    return json.dumps(value, ensure_ascii=False, default=str)


def _scenario_words(scenarios: Sequence["Scenario"]) -> tuple[list[str], tuple[str, ...]]:
    """The FILEs and their --set edits, and the FILEs that have yet to be saved."""
    edits = [_edits(scenario) for scenario in scenarios]
    # --set changes every FILE, so it serves only if they all have the same edits.
    shared = all(s.source and e == edits[0] for s, e in zip(scenarios, edits, strict=True))
    files, unsaved = [], []
    for number, scenario in enumerate(scenarios, 1):
        if scenario.source and (shared or not scenario.edits):
            files.append(file_word(scenario.source))
        else:
            unsaved.append(f"scenario-{number}.yaml" if scenarios[1:] else "scenario.yaml")
            files.append(unsaved[-1])
    flags = [word for edit in edits[0] for word in ("--set", edit)] if shared and edits else []
    return files + flags, tuple(unsaved)


def _edits(scenario: "Scenario") -> list[str]:
    """Each PATH=VALUE; of several for one place, the last."""
    latest: dict[object, str] = {}
    for path, value in scenario.edits:
        try:
            place: object = scenario.resolve(path)
        except InputError:  # what was there has been removed
            place = path
        latest.pop(place, None)
        latest[place] = f"{path}={typed(value)}"
    return list(latest.values())


def plugin_flags(scenarios: Sequence["Scenario"]) -> list[str]:
    """The --plugin options that these scenarios need."""
    from fairfight.engine.rulesets.registry import plugin_of

    files = dict.fromkeys(plugin_of(type(scenario.battle)) for scenario in scenarios)
    return [word for file in files if file for word in ("--plugin", file_word(file))]


def _rulings(scenario: "Scenario", varied: Sequence[Keys], also: Sequence[Keys]) -> list[str]:
    values = rulings.in_force(scenario, also)
    return [rulings.line(scenario, *each) for each in values.items() if each[0] not in varied]
