"""Targets on flaws, judged by just those checks of the audit that they need."""

from collections.abc import Sequence
from functools import partial

from fairfight.analysis.questions.audit import all_checks, run_check
from fairfight.analysis.questions.audit.edited import size_words
from fairfight.analysis.questions.audit.flaws import CheckResult, Flaw
from fairfight.analysis.questions.audit.lab import AuditLab, usual_trials
from fairfight.analysis.search import goals
from fairfight.analysis.search.cache import BattleCache
from fairfight.analysis.search.goals import Goal, GoalReading, Status
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError, did_you_mean
from fairfight.engine.rulesets.auditing import NEVER_BEST
from fairfight.engine.rulesets.tides.check_levels import BY_SKILL_AND_ODDS
from fairfight.engine.scenario.bounds import Bounds
from fairfight.engine.scenario.flaw_limits import FlawLimit
from fairfight.engine.scenario.keys import Target
from fairfight.engine.scenario.scenario import Scenario, refusal_at
from fairfight.engine.schema.words import plain_key

NEVER_BEST_CHECKS = {"level": [BY_SKILL_AND_ODDS], "option": [BY_SKILL_AND_ODDS, "choices"]}


def goals_of(scenario: Scenario, targets: Sequence[Target] = ()) -> list[Goal]:
    """Every goal in the targets given or, with none, in the scenario's own."""
    found = []
    for number, target in enumerate(targets or scenario.targets):
        found += goals.goals_of(scenario, [target])
        if limit := target.flaws:
            try:
                checks = _checks_meant(scenario.set(target.when), limit)
            except InputError as error:
                if targets:
                    raise InputError(f"{scenario.source or scenario.name}: {error}") from None
                raise refusal_at(scenario, ("targets", number, "flaws"), str(error)) from None
            bounds = Bounds(None, limit.most or 0, True)
            label = goals.labelled(scenario.set(target.when), target, str(limit))
            read = partial(_reading, limit, checks)
            found.append(Goal("flaws", 0, bounds, label, target.when, read=read))
    return found


def audit_trials(scenario: Scenario, wanted: Sequence[Goal], trials: int | None) -> int | None:
    """The trials of a study with a target on flaws, which are an audit's; else None."""
    return usual_trials(scenario, trials) if any(goal.read for goal in wanted) else None


def _checks_meant(scenario: Scenario, limit: FlawLimit) -> list[str] | None:
    """The names of the checks that can find such a flaw; None for all."""
    names = [name for name, _ in all_checks(scenario)]
    if limit.never_best:
        meant = [name for name in names if name in NEVER_BEST_CHECKS[limit.never_best]]
        why = 'it has no danger levels. Try "every option is best somewhere".'
    elif limit.check:
        spelt = plain_key(limit.check).removesuffix("s")
        meant = [name for name in names if plain_key(name).removesuffix("s") == spelt]
        why = f"its audit has no check called `{limit.check}`. {did_you_mean(limit.check, names)}"
    else:
        return None
    if not meant:
        raise InputError(f'this fight cannot be held to "{limit}": {why}')
    return meant


def _reading(
    limit: FlawLimit,
    meant: Sequence[str] | None,
    goal: Goal,
    scenario: Scenario,
    cache: BattleCache,
    trials: int,
    comparisons: int,
) -> GoalReading:
    checks = all_checks(scenario)
    chosen = [(name, run) for name, run in checks if meant is None or name in meant]
    lab = AuditLab(scenario, cache, trials, max(len(checks), len(chosen) * comparisons))
    results = [run_check(lab, name, run) for name, run in chosen]
    flaws = [
        flaw
        for result in results
        for flaw in result.flaws
        if not limit.never_best or flaw.about.endswith(NEVER_BEST)
    ]
    flaws.sort(key=lambda flaw: -round(flaw.size, 7))
    hidden = max((result.hidden for result in results), default=0.0)
    status, where = _judged(limit, flaws, results, hidden)
    low = max([0.0, *(flaw.size - flaw.margin for flaw in flaws if flaw.sure)])
    high = min(max([hidden, *(flaw.size + flaw.margin for flaw in flaws)]), 1.0)
    size, text = (flaws[0].size, size_words(flaws[0])) if flaws else (0.0, "no flaw found")
    method = "sample" if lab.sampled else "exact"
    return GoalReading(goal, size, low, high, text, method, where, status)


def _judged(
    limit: FlawLimit, flaws: Sequence[Flaw], results: Sequence[CheckResult], hidden: float
) -> tuple[Status, str]:
    """The target's status, and what decides it."""

    def is_over(size: float) -> bool:
        return limit.most is None or size > limit.most + 1e-9

    if sure := [flaw for flaw in flaws if flaw.sure and is_over(flaw.size - flaw.margin)]:
        return "fail", _told(sure)
    if close := [flaw for flaw in flaws if is_over(flaw.size + flaw.margin)]:
        return "unsure", f"{_told(close)}, which is too close to call"
    skipped = [(result.check, finding) for result in results for finding in result.skipped]
    nothing_ran = bool(skipped) and len(skipped) == sum(len(r.findings) for r in results)
    if untried := [pair for pair in skipped if pair[1].doubt or nothing_ran]:
        check, finding = untried[0]
        return "unsure", f"not all was tried ({check}: {finding.headline.removesuffix('.')})"
    if hidden and is_over(hidden):
        doubted = (r.check for r in results if r.hidden and is_over(r.hidden))
        return "unsure", f"a flaw in {wording.listed(doubted, 'or')} is too close to call"
    return "pass", f"the largest: {_told(flaws[:1])}" if flaws else "no flaw found"


def _told(flaws: Sequence[Flaw]) -> str:
    first, *others = flaws
    size = f" ({size_words(first)})" * bool(first.size)
    return first.name + size + f", and {len(others)} more" * bool(others)
