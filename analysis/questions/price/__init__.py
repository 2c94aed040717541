"""What should this unit cost? Points for each member, so that equal points make even fights."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from statistics import median
from typing import NamedTuple

from fairfight.analysis.answers.answer import ScenarioOrFile
from fairfight.analysis.questions.price import fitting
from fairfight.analysis.questions.price.answer import PriceList, Suggested
from fairfight.analysis.questions.price.break_even import BreakEven
from fairfight.analysis.questions.price.fielded import fielded_units, places
from fairfight.analysis.questions.price.fights import Fights
from fairfight.analysis.questions.price.uneven import PlayedFight, uneven_matchups
from fairfight.analysis.questions.roster import roster_provenance, rules_for
from fairfight.analysis.search.cache import BattleCache, Progress
from fairfight.analysis.search.study import Options
from fairfight.analysis.stats import wording
from fairfight.engine.base.errors import InputError, did_you_mean, shown
from fairfight.engine.play.run import Method
from fairfight.engine.scenario.loading import load_roster
from fairfight.engine.scenario.members import unit_blocks
from fairfight.engine.scenario.scenario import Scenario
from fairfight.engine.schema.points import MOST_POINTS, takes_points
from fairfight.engine.schema.words import match, to_number

MOST_UNITS = 30
TRIALS = 1_000  # a price rests on dozens of battles, and a member more moves each a long way
USUAL_PRICE = 10
USUAL_MEMBERS = 8  # of the middling unit, in a budget that is not given
OTHER_BUDGETS = 0.5, 2
MOST_PASSES, SETTLED = 3, 1.25  # fights are resized until no price is out by this factor

Anchor = str | Mapping[str, float] | None


def price(
    roster: str | os.PathLike[str],
    ruleset: ScenarioOrFile,
    *,
    anchor: Anchor = None,
    budget: float | None = None,
    trials: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    method: Method = "auto",
    progress: Progress | None = None,
) -> PriceList:
    """Points for one member of each unit in a roster file.

    `ruleset` is a ruleset's name, a rulebook's file, or a scenario whose rules to use. `anchor`
    fixes one price, as "Line=10" or {"Line": 10}, and `budget` is the points on each side.
    """
    options = Options(trials=trials, seed=seed, jobs=jobs, method=method, progress=progress)
    return price_under(rules_for(roster, ruleset), roster, anchor, budget, options)


def price_under(
    base: Scenario,
    roster: str | os.PathLike[str] | None,
    anchor: Anchor,
    budget: float | None,
    options: Options,
) -> PriceList:
    """The prices under a scenario's rules: of a roster's units or, with none, of its own."""
    blocks = list(unit_blocks(base).values())
    if not blocks:
        raise InputError(f"The {base.ruleset} rules have no units, so there is nothing to price.")
    own = {name: unit.profile for name, unit in fielded_units(base).items()}
    units, priced = (
        own if roster is None else load_roster(roster, base),
        takes_points(type(blocks[0])),
    )
    listing = base.name if roster is None else Path(roster).name
    if not 2 <= len(units) <= MOST_UNITS:
        has = wording.counted(len(units), "unit")
        raise InputError(f"{roster or listing} has {has}; pricing needs from 2 to {MOST_UNITS}.")
    today = {n: unit["points"] for n, unit in units.items() if priced and "points" in unit}
    fixed = _anchor(anchor, list(units))
    flags = ["--anchor", f"{fixed[0]}={fixed[1]:.12g}"] if fixed else []
    if budget is not None:
        flags += ["--budget", f"{(budget := _points(budget, 'The budget')):.12g}"]
    trials = options.get("trials")
    cache = BattleCache(base, **options | {"trials": TRIALS if trials is None else trials})
    fights = Fights(base, units, cache, priced)
    pricing = _Pricing(fights, fixed, today)
    (points, margin), budget, found = pricing.settle(budget)
    notes = pricing.notes(points, budget)
    sizes = [budget * factor for factor in OTHER_BUDGETS]
    others = {size: pricing.at(points, size).prices for size in sizes}
    suggested = [
        Suggested(
            name,
            points.get(name),
            margin,
            today.get(name),
            pricing.by_opponent(name, points, found),
            {size: at[name] for size, at in others.items() if name in at},
        )
        for name in units
    ]
    asked = [fitting.equal_points(fights, points, pair, budget) for pair in combinations(points, 2)]
    played = list(map(PlayedFight, asked, fights.play(asked)))
    uneven = uneven_matchups(fights, played, found, points)
    provenance = roster_provenance(
        cache, base, ["price", os.fspath(roster or "")], flags, by_ruleset=True
    )
    if roster is None:  # no command prices a scenario's own units
        provenance = replace(provenance, command="")
    forces = f"Forces: the {len(units)} units of {listing}, each against every other."
    provenance = replace(provenance, forces=forces)
    notes += [f"`points` is a stat in {base.ruleset}, so it is not read as a price."] * (not priced)
    about = listing if roster is None else f"{listing}, under the rules of {base.name}"
    fielded = places(base, units) if priced else {}
    return PriceList(about, budget, suggested, played, found, uneven, notes, provenance, fielded)


def _points(written: object, what: str) -> float:
    try:
        if 0.001 <= (number := to_number(written)) <= MOST_POINTS:
            return number
    except ValueError:
        pass
    raise InputError(f"{what} is a number of points above 0, such as 200, not {shown(written)}.")


def _anchor(given: Anchor, names: Sequence[str]) -> tuple[str, float] | None:
    if given is None:
        return None
    if isinstance(given, str) and "=" in given:
        typed, _, points = given.rpartition("=")
        return _anchor_at(typed, points, names)
    if isinstance(given, Mapping) and len(given) == 1:
        return _anchor_at(*next(iter(given.items())), names)
    raise InputError(f"The anchor is one unit and its points, such as {names[0]}=10.")


def _anchor_at(typed: str, points: object, names: Sequence[str]) -> tuple[str, float]:
    if not (name := match(str(typed).strip(), names)):
        raise InputError(f"The roster has no unit {shown(typed)}. {did_you_mean(typed, names)}")
    return name, _points(points, "The anchor's price")


def _rounded(number: float, figures: int) -> float:
    return float(f"{number:.{figures}g}")


class _Fitted(NamedTuple):
    prices: dict[str, float]
    margin: float  # the widest 95% margin on a price's logarithm, from the dice alone


class _Pricing:
    """Fits prices at any budget, on one scale. Units with the same stats are priced as one."""

    def __init__(
        self, fights: Fights, anchor: tuple[str, float] | None, today: Mapping[str, float]
    ) -> None:
        self.fights, self.anchor = fights, anchor
        self.today = {name: points for name, points in today.items() if points}
        self.twins = {
            name: next(twin for twin, other in fights.profiles.items() if other == profile)
            for name, profile in fights.profiles.items()
        }
        self.names = list(dict.fromkeys(self.twins.values()))
        self.first = self.twins[anchor[0]] if anchor else self.names[0]

    def settle(self, budget: float | None) -> tuple[_Fitted, float, list[BreakEven]]:
        """The prices, the budget, and every pair's break-even at those."""
        order = sorted(self.names, key=lambda name: name != self.first)
        rough = fitting.rough_prices(self.fights, order, USUAL_MEMBERS // 2)
        scale = self._scale({name: rough[twin] for name, twin in self.twins.items()})
        guess = {name: rough[name] * scale for name in self.names}
        if budget is None:
            enough = max(USUAL_MEMBERS * median(guess.values()), 2 * max(guess.values()))
            budget = _rounded(enough, 1)
        for _ in range(MOST_PASSES):
            fit = self.at(guess, budget)
            new = {name: fit.prices[name] for name in self.names if name in fit.prices}
            moved = max(abs(math.log(new[name] / guess[name])) for name in new)
            guess |= new
            if moved < math.log(SETTLED):
                break
        if len(fit.prices) < 2:
            raise InputError(
                f"No number of any other unit makes an even fight against {self.first}, so no "
                "price can be set by it. Check its stats, or anchor another unit."
            )
        return fit, budget, fitting.break_evens_at(self.fights, guess, budget)

    def at(self, guess: fitting.Prices, budget: float) -> _Fitted:
        """The prices that come of the fights that `guess` puts at this budget."""
        distinct = {name: guess[name] for name in self.names if name in guess}
        found = fitting.break_evens_at(self.fights, distinct, budget)
        if not self.anchor:
            self.first = max(distinct, key=lambda name: len(fitting.linked(found, name)))
        fit = fitting.fitted(found, self.first)
        relative = {name: fit[twin][0] for name, twin in self.twins.items() if twin in fit}
        scale = self._scale(relative)
        start = self._tidied({name: relative[name] * scale for name in fit})
        pairs = [(e.below.unit, e.below.against) for e in found if e.ratio and e.below.unit in fit]
        prices = fitting.evened(self.fights, start, pairs, budget, self._repriced)
        named = {name: prices[self.twins[name]] for name in relative}
        return _Fitted(named, max(margin for _, margin in fit.values()))

    def _repriced(self, prices: fitting.Prices, name: str, factor: float) -> fitting.Prices:
        """One price multiplied or, if that one sets the scale, all the others divided."""
        if name == self.first and (self.anchor or not self.today):
            return self._tidied({n: p / factor if n != name else p for n, p in prices.items()})
        return self._tidied({**prices, name: prices[name] * factor})

    def _tidied(self, prices: fitting.Prices) -> fitting.Prices:
        fixed = {self.first: self.anchor[1]} if self.anchor else {}
        return {name: _tidy(points) for name, points in prices.items()} | fixed

    def by_opponent(
        self, name: str, prices: fitting.Prices, found: Sequence[BreakEven]
    ) -> list[float]:
        """What a unit would cost if it only ever met one of the others, for each of them."""
        worths = []
        for ratio, _, _, (unit, _, against, _), _ in found:
            if ratio and unit in prices and against in prices:
                worth = {unit: prices[against] / ratio, against: prices[unit] * ratio}
                worths += [_tidy(worth[twin])] if (twin := self.twins[name]) in worth else []
        return worths

    def _scale(self, relative: Mapping[str, float]) -> float:
        """The points for a relative price of 1."""
        if self.anchor:
            return self.anchor[1]
        logs = [math.log(now / relative[n]) for n, now in self.today.items() if n in relative]
        return math.exp(median(logs)) if logs else USUAL_PRICE

    def notes(self, prices: fitting.Prices, budget: float) -> list[str]:
        """What the prices assume."""
        scale = f"{self.first} is set at {prices[self.first]:,.12g}."
        if not self.anchor and self.today.keys() & prices.keys():
            scale = "The scale is that of today's points."
        key = self.fights.key
        member = "member" if key in ("", "count") else f"of a unit's `{key}`"
        notes = [f"A price is for one {member}, in an army of that unit alone. {scale}"]
        if over := [name for name, each in prices.items() if each > budget]:
            notes.append(f"The budget buys no {wording.listed(over, 'or')}, so one is fielded.")
        for name, each in prices.items():
            if budget / each >= (most := self.fights.most(name)) + 1:
                notes.append(f"At most {most} {name} are fielded, so its fights are under budget.")
        return notes


def _tidy(points: float) -> float:
    """A price to about 1%, as it is shown and then played."""
    return _rounded(points, 3 if f"{points:e}" < "5" else 2)
