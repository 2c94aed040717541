"""Did my edit cure the flaw? Two audits, set against each other."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from fairfight.analysis.answers.answer import Provenance
from fairfight.analysis.answers.exports import Tables, frame
from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.document import charts
from fairfight.analysis.document.blocks import Block, Bullets, Fold, HalfTable, Heading, Table, Text
from fairfight.analysis.document.charts import Bars, Chart, Scale
from fairfight.analysis.questions.audit import evidence
from fairfight.analysis.questions.audit.flaws import CheckResult, Flaw
from fairfight.analysis.search import edit_words, naming
from fairfight.analysis.search.measuring import Measurement
from fairfight.analysis.search.study import Row, Study
from fairfight.analysis.stats import wording
from fairfight.engine.base.estimates import NOTICEABLE, difference
from fairfight.engine.contract.lab import Finding
from fairfight.engine.scenario.scenario import Scenario

HEADINGS = {
    "cured": "Cured",
    "caused": "Caused",
    "unchanged": "Unchanged: still there",
    "unsure": "Too close to call, or not checked both ways",
}
UNCLEAR = "not clearly a flaw"
WHEN = ("before", "after")
FLAW_COLUMNS = ("check", "flaw", "status", *WHEN)
MOST_NAMED = 3  # in the verdict
MOST_DRAWN = 12


class Audited(NamedTuple):
    """A scenario, how its fight goes, each check's result, and the audit of it alone."""

    scenario: Scenario
    fight: Measurement
    results: Mapping[str, CheckResult]
    answer: Study


class FlawChange(NamedTuple):
    """A flaw before and after the edit. `absent` is the cell for the side that lacks it."""

    status: str
    before: Flaw | None
    after: Flaw | None
    absent: str = "no flaw"

    @property
    def flaw(self) -> Flaw:
        """The flaw as it was last seen."""
        return next(flaw for flaw in (self.after, self.before) if flaw)

    @property
    def grew(self) -> bool:
        """Whether it is surely and noticeably larger."""
        old, new = self.before, self.after
        return bool(old and new and new.size - old.size - old.margin - new.margin >= NOTICEABLE)


def flaw_changes(before: CheckResult | None, after: CheckResult | None) -> Iterator[FlawChange]:
    """What became of each flaw of one check. None stands for a check that does not apply."""
    old, new = (result.flaws if result else [] for result in (before, after))
    # Flaws that say nothing of what they are about go by their wording, and then by their size.
    for key in (_subject_or_wording, attrgetter("about")):
        for was in list(old):
            if now := next((flaw for flaw in new if key(flaw) == key(was)), None):
                old.remove(was)
                new.remove(now)
                yield FlawChange("unchanged", was, now)
    for flaw in old:
        doubt = _doubt(flaw, before, after)
        yield FlawChange("unsure" if doubt else "cured", flaw, None, doubt or "no flaw")
    for flaw in new:
        doubt = _doubt(flaw, after, before)
        yield FlawChange("unsure" if doubt else "caused", None, flaw, doubt or "no flaw")


def _subject_or_wording(flaw: Flaw) -> str:
    return flaw.about or re.sub(r"\d[\d.,]*", "", flaw.finding.headline)


def _doubt(flaw: Flaw, having: CheckResult | None, lacking: CheckResult | None) -> str:
    """Why a flaw that one audit lacks may be there all the same, or ""."""
    hidden = lacking.hidden if lacking else 0.0
    skips = [{each.headline for each in r.skipped} if r else set() for r in (lacking, having)]
    if skips[0] - skips[1]:
        return "not checked"
    return UNCLEAR if not flaw.sure or (hidden and flaw.size - flaw.margin <= hidden) else ""


class EditAudit(Study):
    """The answer to `audit` with a variant: the audit of the edited rule, and what became of
    each flaw."""

    title = "Did the edit cure the flaw?"

    def __init__(self, before: Audited, after: Audited, provenance: Provenance) -> None:
        self._before, self._after, self.provenance = before, after, provenance
        self._edit = edit_words.in_words(before.scenario, after.scenario)
        self._changes = sorted(
            (
                change
                for check in {**before.results, **after.results}
                for change in flaw_changes(before.results.get(check), after.results.get(check))
            ),
            key=lambda change: (list(HEADINGS).index(change.status), -round(change.flaw.size, 7)),
        )

    @property
    def verdict(self) -> str:
        if not self._changes:
            return "No flaw is found, before the edit or after it."
        cured, caused, unchanged, unsure = map(self._with_status, HEADINGS)
        parts = [f"The edit cures {_named(cured)} and causes {_named(caused)}."]
        if unchanged:
            verb = "remain" if unchanged[1:] else "remains"
            grown = [change for change in unchanged if change.grew]
            worse = f", and the edit worsens {_named(grown)}" if grown else ""
            parts.append(f"{wording.counted(len(unchanged), 'flaw')} {verb}{worse}.")
        if unsure:
            parts.append(f"It is unclear what it does to {_named(unsure)}.")
        return " ".join(parts)

    @cached_property
    def tables(self) -> Tables:
        return {"flaws": frame(self._rows(), FLAW_COLUMNS), **self._after.answer.tables}

    def to_dict(self) -> dict[str, Any]:
        own = {"verdict": self.verdict, "edit": self._edit, "flaws": self._rows()}
        return self._after.answer.to_dict() | self.provenance.to_dict() | own

    def suggestions(self) -> list[Suggestion]:
        """Those for the scenario after the edit."""
        return self._after.answer.suggestions()

    def body(self) -> list[Block]:
        blocks: list[Block] = [Heading("The edit", 3), Bullets(self._edit), Text(self._win_rate())]
        for status, heading in HEADINGS.items():
            if changes := self._with_status(status):
                rows = [[c.flaw.name, c.flaw.check, *_cells(c)] for c in changes]
                blocks += [Heading(heading, 3), Table(["flaw", "check", *WHEN], rows)]
            if status == "caused":
                found = {id(change.flaw.finding): change.flaw.finding for change in changes}
                blocks += [Text(f"{f.headline} {f.cause}".strip()) for f in found.values()]
        if any(change.absent == UNCLEAR for change in self._changes):
            blocks.append(Text("More trials may settle what is too close to call."))
        blocks += [self.main_chart()] if self._changes else []
        blocks += self._grids()
        if tables := list(self._evidence()):
            blocks.append(Fold("The figures for each flaw, before and after", tables))
        return blocks

    def main_chart(self) -> Chart:
        """Each flaw's size before and after."""
        shown, marks = self._changes[:MOST_DRAWN], []
        for place, (name, colour) in enumerate(zip(WHEN, (charts.GREY, charts.AMBER), strict=True)):
            flaws = [(change.before, change.after)[place] for change in shown]
            at = [row + 0.38 * place - 0.19 for row in range(len(shown))]
            sizes = [100 * flaw.size if flaw else 0 for flaw in flaws]
            labels = [_cells(change)[place] for change in shown]
            marks.append(Bars(at, sizes, colour, name, width=0.36, labels=labels))
        most = max([10, *(size for bars in marks for size in bars.values)])
        x = Scale("win chance at stake, in points", low=0, high=1.25 * most)
        y = Scale(unit="hidden", names=[c.flaw.about or c.flaw.check for c in shown])
        about, height = self.about([self._before.scenario]), 2 + 0.55 * len(shown)
        return Chart("Each flaw, before and after", about, marks, x, y, True, height)

    def _with_status(self, status: str) -> list[FlawChange]:
        return [change for change in self._changes if change.status == status]

    def _rows(self) -> list[Row]:
        return [
            {"check": c.flaw.check, "flaw": c.flaw.name, "status": c.status}
            | {"before": c.before and c.before.size, "after": c.after and c.after.size}
            for c in self._changes
        ]

    def _win_rate(self) -> str:
        name, names = self._before.scenario.side_names[0], self._after.scenario.side_names
        old = self._before.fight.chance(0)
        new = self._after.fight.chance(names.index(name) if name in names else 0)
        if difference(old, new).real:
            return f"In this fight, {naming.rate(name)} goes from {old} to {new}."
        return f"In this fight, {naming.rate(name)} is {old} before and {new} after."

    def _grids(self) -> Iterator[Block]:
        """Each grid beside its edited self."""
        same = []
        for check, result in self._after.results.items():
            earlier = self._before.results[check].findings if check in self._before.results else ()
            grids = (
                [f for f in found if f.chart == "grid"] for found in (earlier, result.findings)
            )
            for old, new in zip(*grids, strict=False):
                title = new.caption or new.headline
                if evidence.words(old) == evidence.words(new):
                    same.append(check)
                else:
                    yield Heading(title, 3)
                    yield from _abreast(old, new)
        if same:
            yield Text(f"The edit leaves the grids of {wording.listed(dict.fromkeys(same))} alone.")

    def _evidence(self) -> Iterator[Block]:
        seen = set()
        for change in self._changes:
            old, new = (flaw.finding if flaw else None for flaw in (change.before, change.after))
            finding = change.flaw.finding
            if id(finding) in seen or not finding.rows or finding.chart == "grid":
                continue
            seen |= {id(old), id(new)}
            old = old or _counterpart(finding, self._before.results.get(change.flaw.check))
            new = new or _counterpart(finding, self._after.results.get(change.flaw.check))
            seen |= {id(old), id(new)}
            yield Text(f"{change.flaw.check}: {change.flaw.name}.")
            yield from _abreast(old, new)


def _counterpart(finding: Finding, other: CheckResult | None) -> Finding | None:
    """The other audit's table of the same figures, if just one has the same columns."""
    alike = [f for f in (other.findings if other else ()) if [*f.header] == [*finding.header]]
    return alike[0] if len(alike) == 1 else None


def _abreast(*findings: Finding | None) -> list[Table]:
    shown = [(f, when) for f, when in zip(findings, WHEN, strict=True) if f and f.rows]
    kind = HalfTable if shown[1:] else Table
    return [kind(f.header, evidence.words(f), when.capitalize()) for f, when in shown]


def _cells(change: FlawChange) -> list[str]:
    return [size_words(flaw) if flaw else change.absent for flaw in (change.before, change.after)]


def size_words(flaw: Flaw) -> str:
    """A flaw's size for a table; some have none."""
    return wording.points(flaw.size, flaw.margin) if flaw.size else "a flaw"


def _named(changes: Sequence[FlawChange]) -> str:
    """So many flaws, with the names of the largest."""
    names = [change.flaw.about or change.flaw.check for change in changes]
    if names[MOST_NAMED:]:
        names[MOST_NAMED:] = [f"{len(names) - MOST_NAMED} more"]
    return f"{wording.counted(len(changes), 'flaw')} ({'; '.join(names)})" if names else "no flaw"
