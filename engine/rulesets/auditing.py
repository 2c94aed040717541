"""What the built-in rulesets' checks have in common."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from fairfight.engine.base.estimates import Estimate, Gap
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.contract.lab import Check, Edits, Finding, Lab, Played
from fairfight.engine.rulesets.declaring import BuiltIn

K = TypeVar("K")

NEVER_BEST = "is never best"  # how the name of such a flaw ends
LEFT_OUT = "This leaves out the added house rules."


def win_chances(lab: Lab, side: int, variants: Mapping[K, Edits]) -> dict[K, Estimate]:
    """A side's win chance in each of some labelled variants, which are played together."""
    played = lab.play(list(variants.values()))
    return {label: fight.wins(side) for label, fight in zip(variants, played, strict=True)}


def without_house_rules(
    battle: BuiltIn, name: str, run: Callable[[Lab], Iterable[Finding]]
) -> Check:
    """A check on the rule itself and not on this fight. It leaves clauses out, and says so."""

    def findings(lab: Lab) -> Iterator[Finding]:
        clauses = lab.get(("house_rules",)) or {}
        off: Edits = {
            ("house_rules", c, "enabled"): False for c in clauses if clauses[c]["enabled"]
        }
        for found in run(_EditedLab(lab, off)):
            says = off and found.status != "skipped"
            yield replace(found, headline=f"{found.headline} {LEFT_OUT}") if says else found

    return Check(name, findings if battle.has_house_rules else run)


@dataclass(frozen=True)
class _EditedLab:
    """A lab in which every variant has some more edits."""

    lab: Lab
    edits: Edits

    def get(self, path: Keys) -> Any:
        return self.lab.get(path)

    def allows(self, edits: Edits) -> bool:
        return self.lab.allows({**edits, **self.edits})

    def afford(self, wanted: int) -> int:
        return self.lab.afford(wanted)

    def play(self, variants: Sequence[Edits], *, losses: bool = False) -> Sequence[Played]:
        return self.lab.play([{**edits, **self.edits} for edits in variants], losses=losses)

    def gap(self, this: Estimate, other: Estimate, among: int = 1) -> Gap:
        return self.lab.gap(this, other, among)
