"""Plays a battle by the method asked for, on whichever path is quickest."""

import math
import secrets
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Literal, get_args

from fairfight.engine.base.errors import InputError, TooManyStates
from fairfight.engine.base.limits import MAX_TRIALS
from fairfight.engine.contract.ruleset import Ruleset
from fairfight.engine.parallel.workers import parallel_map
from fairfight.engine.play.exact.chain import Chain
from fairfight.engine.play.points import Priced
from fairfight.engine.play.sample.blocks import BlockPlayer, Blocks, block_size
from fairfight.engine.play.sample.crowds import CROWD_BLOCK, Crowds
from fairfight.engine.play.scorer import Scorer
from fairfight.engine.play.tables.budget import LINKED_STATE, MAX_STATES, SECOND, STEP, Budget
from fairfight.engine.play.tables.spare import SpareTables
from fairfight.engine.play.tally import OUT_OF_ROUNDS, TRACE, UNDECIDED, Ending, Force, Tally

Method = Literal["sample", "exact", "auto"]

_SECONDS_A_PIECE = 1e-7  # the least that one piece of one trial tends to cost
_Z = 1.959963984540054


@dataclass(frozen=True)
class Run:
    """What came of playing a battle. The tally's weights sum to `trials`, or to 1 if exact."""

    method: Literal["sample", "exact"]
    trials: int | None
    seed: int | None
    tally: Tally


def play(
    battle: Ruleset,
    *,
    max_rounds: int,
    method: Method = "sample",
    trials: int = 1_000_000,
    seed: int | None = None,
    stream: tuple[int, ...] = (),
    jobs: int | None = None,
    precision: float | None = None,
    progress: Callable[[int, int], None] | None = None,
    detail: bool = True,
    few_states: bool = True,
    individuals: bool = False,
    priced: Mapping[Force, Priced] | None = None,
) -> Run:
    """The battle, sampled or solved; "auto" solves it if that costs about what sampling would.

    Each `stream` has its own dice under one seed. With a `precision`, sampling stops as soon as
    every outcome's 95% interval is that tight. With `individuals`, their fates are tallied too,
    as are the points lost of units that are `priced`. Without `detail` only the endings are, and
    they are the same as with it. A caller who knows that the battle has not `few_states` spares the
    search for them: it is sampled trial by trial.
    """
    check_options(method, trials, seed, jobs, precision)
    spare = SpareTables(battle, trials, sampled=not few_states)
    scorer = Scorer(spare.tables, detail=detail, individuals=individuals, priced=priced)
    # A chain must repay its cost within the trials that the precision can need.
    enough = _surely_enough(precision) if precision else math.inf
    needed = math.ceil(min(trials, enough)) if method == "sample" else trials
    chain = _chain(scorer, max_rounds, method, needed) if few_states else None

    def advanced(before: int, size: int, share: float) -> None:
        if progress and not precision:
            progress(before + int(share * size), trials)

    if chain and method != "sample":
        return Run("exact", None, None, chain.solve(partial(advanced, 0, trials)).in_order())

    seed = secrets.randbelow(10**9) if seed is None else int(seed)
    crowds, largest = Crowds(scorer, max_rounds), block_size(len(scorer.tables.start))
    by_state: Chain | Crowds | None = chain
    if chain:
        largest = int(trials)
    elif few_states and not precision and crowds.pay(trials):
        by_state, largest = crowds, CROWD_BLOCK
    blocks = Blocks(int(trials), largest, seed, stream, precision is not None, enough)
    numbers = range(len(blocks))
    if by_state:
        tallies = (
            by_state.sample(size, blocks.dice(n), partial(advanced, n * largest, size))
            for n, size in enumerate(map(blocks.size, numbers))
        )
    else:
        seconds = 0 if precision else largest * len(scorer.tables.start) * _SECONDS_A_PIECE
        player = BlockPlayer(scorer, max_rounds, blocks)
        tallies = parallel_map(
            player, numbers, jobs, seconds, lambda: scorer.tables.seconds_filling
        )
    tally, done = Tally(), 0
    with closing(tallies):
        for number, more in enumerate(tallies):
            tally.merge(more)
            done += blocks.size(number)
            tight = precision is not None and _widest(tally, done) <= precision
            if progress:
                progress(done, done if tight else trials)
            if tight:
                break
    if not by_state:
        spare.leave()
    return Run("sample", done, seed, tally.in_order())


def check_options(
    method: str, trials: object, seed: object, jobs: object, precision: float | None = None
) -> None:
    """Refuse options that no battle could be played with."""

    def whole(value: object, low: int, high: float) -> bool:
        return type(value) is not bool and isinstance(value, Integral) and low <= int(value) <= high

    if method not in get_args(Method):
        raise InputError(f"The method is sample, exact or auto, not {method!r}.")
    if not whole(trials, 1, MAX_TRIALS):
        raise InputError(f"trials is a whole number from 1 to {MAX_TRIALS:,}, not {trials!r}.")
    if seed is not None and not whole(seed, 0, math.inf):
        raise InputError(f"seed is a whole number, 0 or more, not {seed!r}.")
    if jobs is not None and not whole(jobs, 1, math.inf):
        raise InputError(f"jobs is a whole number, 1 or more, not {jobs!r}.")
    if precision is not None and not (isinstance(precision, Real) and 0 < precision < 0.5):
        raise InputError(
            f"precision is a chance between 0 and 0.5 (0.001 is a tenth of a point), "
            f"not {precision!r}."
        )


def _chain(scorer: Scorer, max_rounds: int, method: Method, trials: int) -> Chain | None:
    """The battle's table of whole rounds, unless that would cost more than the method allows."""
    tables = scorer.tables
    finding, linking, states = 2.5 * SECOND, 40 * SECOND, MAX_STATES
    if method != "exact":
        # Whatever "sample" can afford, "auto" can: a run that auto samples repeats under sample.
        unit_trial = 400 if tables.scripts.has_variables else 100
        linking = min(linking, unit_trial * trials * min(len(tables.units), 4))
        linking += STEP * 10 * min(max(max_rounds - 100, 0), 10_000)  # a long fight repays it
        linking += 0.05 * SECOND if method == "sample" else 0.3 * SECOND
        finding, states = min(finding, linking / 2), min(states, int(linking / LINKED_STATE))
    try:
        tables.budget = Budget(finding, states)
        chain = Chain(scorer, max_rounds)
        tables.budget = Budget(linking)
        chain.link()
    except TooManyStates:
        if method == "exact":
            raise
        return None
    finally:
        tables.budget = Budget()
    return chain


def _widest(tally: Tally, trials: int) -> float:
    """The furthest that any outcome's 95% interval could reach from its estimate."""
    # A little wider than the Wilson and Clopper-Pearson intervals, whichever is reported.
    variance = max(weight / trials * (1 - weight / trials) for weight in tally.outcomes())
    return _Z * math.sqrt(variance / trials) + (_Z**2 + 1) / trials


def _surely_enough(precision: float) -> float:
    """The trials at which `_widest` is within this precision even for an even fight."""
    root = (_Z / 2 + math.sqrt(_Z**2 / 4 + 4 * precision * (_Z**2 + 1))) / (2 * precision)
    return root * root


def allow_for_remote(run: Run, battle: Ruleset) -> None:
    """Give a solved run the endings that were too unlikely to follow, so none seems impossible."""
    if run.trials is not None:
        return
    tally, winners = run.tally, battle.remote_winners()
    last, unfinished = tally.stopped
    opener = next(iter(tally.endings)).opener
    if last:
        _stop_strengths(tally, last)
    if last and unfinished:
        tally.endings[Ending(UNDECIDED, last, opener, OUT_OF_ROUNDS)] += unfinished
    if winners is None or not last:
        return
    weights = tally.outcomes()
    for outcome in (*winners, UNDECIDED):
        if not weights[outcome]:
            cause = OUT_OF_ROUNDS if outcome == UNDECIDED else ""
            tally.endings[Ending(outcome, last, opener, cause)] = TRACE
    for force, totals in tally.strengths.items():
        start = max(tally.start(force))
        for strength in (start, 0) if 1 - force.side in winners else (start,):
            totals[1, strength, False] += TRACE
            totals[1, strength, True] += TRACE


def _stop_strengths(tally: Tally, last: int) -> None:
    """Count the battles that were still fighting when solving stopped as having ended."""
    for totals in tally.strengths.values():
        present = [strength for number, strength, final in totals if number == last and not final]
        totals.update({(last, s, True): totals[last, s, False] for s in present})
