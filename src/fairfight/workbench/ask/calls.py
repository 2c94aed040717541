"""Each question of the Ask tab as a call of the Python API, with its form's values."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import fairfight
from fairfight.analysis.answers.answer import Answer
from fairfight.analysis.answers.saving import as_saved
from fairfight.analysis.answers.suggestion import Suggestion
from fairfight.analysis.questions.price import price_under
from fairfight.analysis.search import axes, naming, variants
from fairfight.analysis.search.cache import Progress
from fairfight.analysis.search.study import Options
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError, TooManyStates
from fairfight.engine.contract.declarations import Keys
from fairfight.engine.scenario.scenario import Scenario, battle_text, held_side, holding
from fairfight.workbench.playing import seed_for

QUICK_TRIALS, SLOW_TRIALS = 10_000, 1_000_000

Care = Literal["quick", "usual", "slow", "exact"]


class Varied(NamedTuple):
    """What to vary, and its values: a list, a range in words, or None for the usual ones."""

    keys: Keys
    values: Any


class Other(NamedTuple):
    """A scenario or its file, to set the draft against; `earlier` if the draft came from it."""

    scenario: Scenario | str
    earlier: bool


class Reply(NamedTuple):
    answer: Answer
    suggestions: Sequence[Suggestion]


class Roll(NamedTuple):
    answer: Answer
    has_wild_die: bool


def reply(
    call: Callable[..., Answer], scenario: Scenario, values: Mapping[str, Any], progress: Progress
) -> Reply:
    """The answer to one of the functions below."""
    values = dict(values)
    care: Care = values.pop("care", "usual")
    options = Options(seed=seed_for(scenario), progress=progress)
    if care == "quick" and scenario.trials > QUICK_TRIALS:
        # Unlike asking for so many, this still lets a study of a large fight ration its battles.
        scenario = scenario.set({("trials",): QUICK_TRIALS})
    elif care == "slow":
        options["trials"] = SLOW_TRIALS
    elif care == "exact":
        options["method"] = "exact"
    try:
        answer = call(scenario, options, **values)
    except TooManyStates:
        raise InputError(
            "This battle can go too many ways to solve exactly. Choose some trials instead."
        ) from None
    return Reply(as_saved(answer), answer.suggestions())


def cliffs(scenario: Scenario, options: Options, varied: Sequence[Varied]) -> Answer:
    return fairfight.sweep(scenario, _vary(scenario, varied), **options)


def fair(
    scenario: Scenario, options: Options, side: str, target: str, varied: Sequence[Varied]
) -> Answer:
    return fairfight.fair(scenario, _vary(scenario, varied), target=target, side=side, **options)


def what_matters(scenario: Scenario, options: Options) -> Answer:
    if not axes.open_stats(scenario):
        raise InputError(f"{axes.no_stats(scenario)}, so there are none to try.")
    return fairfight.sensitivity(scenario, **options)


def audit(scenario: Scenario, options: Options, against: Other | None) -> Answer:
    if against is None:
        return fairfight.audit(scenario, **options)
    before = _loaded(against, scenario)
    if (held := held_side(scenario)) is not None and before.side_names == scenario.side_names:
        before = holding(before, scenario.side_names[held])
    return fairfight.audit(before, variant=variants.between(before, scenario, "my edit"), **options)


def before_and_after(scenario: Scenario, options: Options, against: Other | None) -> Answer:
    if against is None:
        raise InputError(
            "There is nothing to compare with yet. Pin a baseline on the Answer tab, or save, "
            "and then change something."
        )
    before = _loaded(against, scenario)
    if against.earlier and before.side_names == scenario.side_names:
        edit = variants.between(before, scenario, "my edit")
        return fairfight.compare(before, edit, **options)
    return fairfight.compare([before, scenario], **options)


def prices(
    scenario: Scenario, options: Options, roster: str | None, budget: float | None
) -> Answer:
    return price_under(scenario, roster, None, budget, options)


def check(scenario: Scenario, options: Options, targets: Sequence[Mapping[str, Any]]) -> Answer:
    return fairfight.check(scenario, targets, **options)


def tune(
    scenario: Scenario,
    options: Options,
    targets: Sequence[Mapping[str, Any]],
    varied: Sequence[Varied],
) -> Answer:
    return fairfight.tune(scenario, _vary(scenario, varied), targets, **options)


def replay(scenario: Scenario, options: Options, seed: int) -> Answer:
    return fairfight.replay(scenario, seed=seed)


def explain(scenario: Scenario, options: Options) -> Answer:
    return fairfight.explain(scenario)


def odds(roll: str, wild_die: str) -> Roll:
    """The one question that needs no scenario. `wild_die` is for rolls that are read with one."""
    answer = fairfight.odds(roll)
    if has_wild_die := bool(answer.provenance.rulings):
        answer = fairfight.odds(roll, wild_die=wild_die)
    return Roll(as_saved(answer), has_wild_die)


def _loaded(other: Other, scenario: Scenario) -> Scenario:
    given = other.scenario
    before = given if isinstance(given, Scenario) else fairfight.load(given)
    fights = [(battle_text(s), s.max_rounds, s.to_dict()["ruleset"]) for s in (before, scenario)]
    if other.earlier and fights[0] == fights[1]:
        raise InputError("The fight is still just the same. Change something, then ask again.")
    return before.set({("trials",): scenario.trials})  # a study takes these from its first


def _vary(scenario: Scenario, varied: Sequence[Varied]) -> dict[str, Any]:
    """Values by PATH. What is wrong with them is told here, in words, as no PATH was typed."""
    vary = {}
    for keys, values in varied:
        path, words = scenario.shorten(keys), naming.spoken(scenario, keys)
        if path in vary:
            raise InputError(f"You have chosen {words} twice. Choose something else for one.")
        try:
            tried = axes.axis(scenario, path, values).values
        except InputError as error:
            cause = str(error).removeprefix(f"{path}: ") if values else "Say which to try."
            raise InputError(f"The values for {words} will not do. {cause}") from None
        for value in tried if values else ():
            if not axes.edited(scenario, {keys: value}):
                raise InputError(f"The rules do not let {words} be {wording.setting(value)}.")
        vary[path] = values
    return vary
