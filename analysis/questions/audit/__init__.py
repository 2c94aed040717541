"""What is wrong with this rule in this fight? Every check is run, and its findings ranked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import groupby
from typing import Any, NamedTuple, Unpack, overload

from fairfight.analysis.answers.answer import ScenarioOrFile, as_scenario
from fairfight.analysis.answers.exports import Tables, frame
from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.document.blocks import Block, Bullets, Fold, Heading, Text
from fairfight.analysis.document.charts import Chart
from fairfight.analysis.questions.audit import charts, choices, clauses, course, evidence, steps
from fairfight.analysis.questions.audit.edited import Audited, EditAudit
from fairfight.analysis.questions.audit.flaws import CheckResult, by_check
from fairfight.analysis.questions.audit.lab import AuditLab, usual_trials
from fairfight.analysis.search.cache import BattleCache, Progress
from fairfight.analysis.search.study import Options, Study, outcome_fields
from fairfight.analysis.search.variants import Variants, one_variant
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError, RulesetError, TooManyStates
from fairfight.engine.base.estimates import Estimate
from fairfight.engine.base.wording import does
from fairfight.engine.contract.lab import Finding
from fairfight.engine.play.run import Method
from fairfight.engine.scenario.scenario import Scenario, holding

STATUSES = ("flaw", "note", "sound", "skipped")
ONE_SIDED = 0.95

CheckRun = Callable[[AuditLab], Iterable[Finding]]


class NamedFinding(NamedTuple):
    """A finding, and the name of the check that made it."""

    check: str
    finding: Finding


@overload
def audit(
    scenario: ScenarioOrFile, *, hold: str | None = None, **options: Unpack[Options]
) -> "Audit": ...


@overload
def audit(
    scenario: ScenarioOrFile,
    *,
    variant: Variants,
    hold: str | None = None,
    **options: Unpack[Options],
) -> "Audit | EditAudit": ...


def audit(
    scenario: ScenarioOrFile,
    *,
    variant: Variants = None,
    hold: str | None = None,
    trials: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    method: Method = "auto",
    progress: Progress | None = None,
) -> "Audit | EditAudit":
    """What is wrong with this rule in this fight, ranked by the win chance at stake.

    `trials` is for each variant that is too costly to solve; large battles get a share of it.
    With a `variant`, as `compare` takes one, the answer is the flaws that it cures and causes.
    """
    scenario, edit = holding(as_scenario(scenario), hold), one_variant(variant)
    scenarios = [scenario, scenario.set(edit.edits)] if edit else [scenario]
    each = usual_trials(scenario, trials)
    checks = [all_checks(one) for one in scenarios]
    done, total = 0, sum(map(len, checks))

    def report(*_battles: int) -> None:
        if progress:
            progress(done, total)

    cache = BattleCache(
        scenario, trials=trials, seed=seed, jobs=jobs, method=method, progress=report
    )
    audits = []
    for one, its_checks in zip(scenarios, checks, strict=True):
        lab, run_so_far = AuditLab(one, cache, each, len(its_checks)), {}
        # `numbers` goes first, so that the counts which others play too are played with losses.
        for place in sorted(
            range(len(its_checks)), key=lambda n: its_checks[n][1] != steps.numbers
        ):
            run_so_far[place] = run_check(lab, *its_checks[place])
            done += 1
            report()
        results = [run_so_far[place] for place in sorted(run_so_far)]
        found = [NamedFinding(r.check, finding) for r in results for finding in r.findings]
        found.sort(key=lambda each: (STATUSES.index(each.finding.status), -_rank(each.finding)))
        answer = Audit(lab, list(_once_each(found)))
        audits.append(Audited(one, lab.fight.measurement, by_check(results), answer))
    if not edit:
        return answer
    provenance = cache.provenance("audit", [scenario], ["--variant", edit.text], most_trials=each)
    rules = provenance.rules.replace("Rules:", "Rules before the edit:", 1)
    return EditAudit(audits[0], audits[1], replace(provenance, rules=rules))


def run_check(lab: AuditLab, name: str, run: CheckRun) -> CheckResult:
    """One check's findings, with the gaps that it judged."""
    earlier = len(lab.gaps)
    findings = list(_findings(lab, name, run))
    gaps = lab.gaps[earlier:]
    return CheckResult(name, findings, gaps, [gap for gap in gaps if gap.is_open])


def _once_each(found: Iterable[NamedFinding]) -> Iterator[NamedFinding]:
    """The findings, without a flaw that another check has told with the same cause and size."""
    told = set()
    for each in found:
        flaw = each.finding.cause, _rank(each.finding)
        if not all(flaw) or flaw not in told:
            yield each
        told.add(flaw)


def _rank(finding: Finding) -> float:
    """A flaw's size; two that differ only by rounding keep the order they were found in."""
    return Estimate(finding.size).rounded if finding.status == "flaw" else 0.0


def all_checks(scenario: Scenario) -> list[tuple[str, CheckRun]]:
    """The general checks and the ruleset's own, by name."""
    own = list(scenario.battle.checks())
    covered = [tuple(path) for check in own for path in check.covers]
    return [
        ("stalemates", course.stalemates),
        *[("house rules", clauses.worth)] * bool(scenario.get(("house_rules",))),
        ("cliffs", steps.cliffs),
        *((check.name, check.run) for check in own),
        ("reversals", steps.reversals),
        ("gates", steps.gates),
        ("choices", partial(choices.choices, covered=covered)),
        ("first move", course.first_move),
        ("readings", choices.readings),
        ("numbers", steps.numbers),
    ]


def _findings(lab: AuditLab, name: str, run: CheckRun) -> Iterator[Finding]:
    """A check's findings; one that cannot finish says so, and the audit goes on."""
    try:
        for finding in run(lab):
            if not isinstance(finding, Finding) or finding.status not in STATUSES:
                raise RulesetError(
                    f"The check {name!r} must yield Findings whose status is "
                    f"{wording.listed(STATUSES, 'or')}, but it gave {finding!r:.80}."
                )
            if any(len(row) != len(finding.header) for row in finding.rows):
                raise RulesetError(f"The check {name!r} gave a row that does not fit its header.")
            yield finding
    except TooManyStates:
        yield Finding(
            "skipped", "It needs a battle too large to solve, so allow sampling.", doubt=1
        )
    except InputError as error:
        yield Finding("skipped", f"It needs a variant that cannot be played. {error}", doubt=1)


class Audit(Study):
    """The flaws in a fight, largest first; then notes, what is sound, and what was skipped."""

    title = "What is wrong with the rule?"

    def __init__(self, lab: AuditLab, found: Sequence[NamedFinding]) -> None:
        self.scenario = lab.scenario
        self._fight = lab.fight.measurement
        self._found = tuple(found)
        self._trials = sorted({m.trials or 0 for m in lab.cache.sampled})
        self._trials_differ = len(self._trials) > 1
        self.provenance = lab.cache.provenance("audit", [lab.scenario], most_trials=lab.trials)

    @property
    def verdict(self) -> str:
        flaws = self.with_status("flaw")
        if not flaws:
            return "No flaw found in this fight."
        lead = "the only flaw found" if len(flaws) == 1 else f"the largest of {len(flaws)} flaws"
        return f"{flaws[0].finding.headline} That is {lead}."

    @cached_property
    def tables(self) -> Tables:
        numbered = list(enumerate(self._found, 1))
        findings = [{"finding": number, **_fields(each)} for number, each in numbered]
        cells = [
            {"finding": number, "check": each.check, **cell}
            for number, each in numbered
            for cell in evidence.cells(each.finding)
        ]
        return {
            "findings": frame(
                findings, ["finding", "check", "status", "size", "headline", "cause"]
            ),
            "evidence": frame(cells, ["finding", "check", *evidence.COLUMNS]),
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            **self.provenance.to_dict(),
            "outcomes": outcome_fields(self.scenario, self._fight),
            "findings": [
                _fields(each) | {"evidence": evidence.as_json(each.finding)} for each in self._found
            ],
        }

    def body(self) -> list[Block]:
        flaws, notes = self.with_status("flaw"), self.with_status("note")
        blocks: list[Block] = [Text(self._as_written())]
        if len(flaws) > 1:
            blocks.append(Bullets([each.finding.headline for each in flaws[1:]]))
        for rank, (check, finding) in enumerate(flaws, 1):
            size = f": {wording.points(finding.size)}" if finding.size else ""
            blocks.append(Heading(f"Flaw {rank}, {check}{size}", 3))
            blocks += [_told(finding), *self._evidence(finding)]
        for check, found in groupby(notes, key=lambda each: each.check):
            blocks.append(Heading(f"Note, {check}", 3))
            for _, finding in found:
                blocks += [_told(finding), *self._evidence(finding)]
        for status, heading in ("sound", "Checked and found sound"), ("skipped", "Skipped"):
            if lines := [
                f"{check}: {_told(finding).text}" for check, finding in self.with_status(status)
            ]:
                blocks += [Heading(heading, 3), Bullets(lines)]
        sound = [replace(f, caption=f.caption or check) for check, f in self.with_status("sound")]
        if tables := [block for finding in sound for block in evidence.table(finding)]:
            blocks.append(Fold("The figures for what is sound", tables))
        if self._trials_differ:
            fewest = f"{self._trials[0]:,}"
            blocks.append(Text(f"Costly battles got fewer trials, down to {fewest} each."))
        return blocks

    def main_chart(self) -> Chart:
        sizes = [(check, finding.size) for check, finding in self.with_status("flaw")]
        return charts.ranking(sizes, self.about([self.scenario]))

    def suggestions(self) -> list[Suggestion]:
        found = (each for _, each in self._found if isinstance(each, choices.ReadingsFlaw))
        return [suggestion for finding in found for suggestion in finding.offered]

    def with_status(self, status: str) -> list[NamedFinding]:
        """The findings that have this status, flaws largest first."""
        return [each for each in self._found if each.finding.status == status]

    def _as_written(self) -> str:
        (first, second), chance = self.scenario.side_names, self._fight.chance
        text = (
            f"As written, {does(first, 'win')} {chance(0)} and {does(second, 'win')} {chance(1)}."
        )
        if max(chance(0).value, chance(1).value) >= ONE_SIDED:
            text += " A fight this one-sided hides most flaws: audit a closer one too."
        elif self.scenario.battle.sides[0] == self.scenario.battle.sides[1]:
            text += " The sides are alike, so a ruling that binds both shows no effect here."
        return text

    def _evidence(self, finding: Finding) -> list[Block]:
        chart = charts.evidence(finding, self.scenario.side_names, self.about([self.scenario]))
        return [*filter(None, [chart]), *evidence.table(finding)]


def _told(finding: Finding) -> Text:
    return Text(f"{finding.headline} {finding.cause}".strip())


def _fields(found: NamedFinding) -> dict[str, Any]:
    keys = ("status", "size", "headline", "cause")
    return {"check": found.check} | {key: getattr(found.finding, key) for key in keys}
