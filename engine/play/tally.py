"""Running totals of finished battles. Tallies merge, so memory does not grow with trials."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar, get_args

from fairfight.engine.contract.pieces import Event

K = TypeVar("K")

MUTUAL, UNDECIDED = 2, 3
OUT_OF_ROUNDS = "still fighting at max_rounds"
NOBODY_WINS = "the rules say that nobody wins"
TRACE = 1e-300  # stands for a chance that is too small to have been worked out

Way = Literal["wiped_out", "beaten", "fled", "objective"]
"""How a battle was decided. "beaten" is out of the fight with strength left, though none fled."""
WAYS: tuple[Way, ...] = get_args(Way)  # of two that hold, as when both sides are out, the later

Count = Literal["fled", "lost_by_flight", "wiped_out", "wiped_out_at_once"]
"""The strength that left the fight; or 1 or 0: whether a side lost by leaving it, and whether a
force that has no strength, at the end or after round 1, has no unit standing or fled either."""


class Ending(NamedTuple):
    """How a battle ended. `outcome` is the winning side, MUTUAL or UNDECIDED."""

    outcome: int
    rounds: int
    opener: int  # the side with the initiative in the first round
    cause: str = ""


class Force(NamedTuple):
    """A side's units of one name, or with `unit` "" the whole side."""

    side: int
    unit: str = ""


def _totals() -> defaultdict[tuple[int, int, bool], float]:
    return defaultdict(float)


@dataclass
class Tally:
    """Totals by weight: numbers of trials when sampled, chances when solved."""

    endings: defaultdict[Ending, float] = field(default_factory=lambda: defaultdict(float))
    # Keyed by (round, strength after it, final): every battle that reached the round, and with
    # `final` those of them that stopped there. Round 0 is the start, or with `final` the end of
    # the setup.
    strengths: defaultdict[Force, defaultdict[tuple[int, int, bool], float]] = field(
        default_factory=lambda: defaultdict(_totals)
    )
    # Keyed by (force, the figure's name, power): 1 for its sum, 2 for the sum of its squares.
    figures: defaultdict[tuple[Force, str, int], float] = field(
        default_factory=lambda: defaultdict(float)
    )
    events: defaultdict[Event, float] = field(default_factory=lambda: defaultdict(float))
    # Of the sampled totals of two events; an event paired with itself gives its total's variance.
    covariances: defaultdict[tuple[Event, Event], float] = field(
        default_factory=lambda: defaultdict(float)
    )
    # The decided battles, keyed by outcome and way.
    ways: defaultdict[tuple[int, Way], float] = field(default_factory=lambda: defaultdict(float))
    # Keyed by (force, count, its value). Kept only where units can leave or scripts have variables.
    counts: defaultdict[tuple[Force, Count, int], float] = field(
        default_factory=lambda: defaultdict(float)
    )
    # The rest is about individuals, each of whom is a force here. This is keyed as `strengths` is,
    # with 1 for standing and 0 for not.
    standing: defaultdict[Force, defaultdict[tuple[int, int, bool], float]] = field(
        default_factory=lambda: defaultdict(_totals)
    )
    # Keyed by (individual, fate, whether its side won).
    fates: defaultdict[tuple[Force, str, bool], float] = field(
        default_factory=lambda: defaultdict(float)
    )
    # The battles that its side won, keyed by (individual, whether it ended standing).
    standing_in_wins: defaultdict[tuple[Force, bool], float] = field(
        default_factory=lambda: defaultdict(float)
    )
    # Keyed by (side, a Severity, whether any of its individuals ended that badly off or worse).
    befallen: defaultdict[tuple[int, int, bool], float] = field(
        default_factory=lambda: defaultdict(float)
    )
    copies: set[Force] = field(default_factory=set)  # those who are one of several alike
    # The round after which a chain was followed no further, and the weight then still fighting.
    stopped: tuple[int, float] = (0, 0.0)

    def merge(self, other: "Tally") -> None:
        """Add another tally to this one."""
        _add(self.endings, other.endings)
        _add(self.ways, other.ways)
        _add(self.counts, other.counts)
        _add(self.figures, other.figures)
        _add(self.events, other.events)
        _add(self.covariances, other.covariances)
        for force, totals in other.strengths.items():
            _add(self.strengths[force], totals)
        for force, totals in other.standing.items():
            _add(self.standing[force], totals)
        _add(self.fates, other.fates)
        _add(self.standing_in_wins, other.standing_in_wins)
        _add(self.befallen, other.befallen)
        self.copies |= other.copies

    def in_order(self) -> "Tally":
        """The same totals in a fixed order, whichever blocks met them first, less any zeros."""
        ordered = Tally(strengths=self.strengths, figures=self.figures, stopped=self.stopped)
        ordered.standing, ordered.standing_in_wins = self.standing, self.standing_in_wins
        ordered.fates, ordered.befallen, ordered.copies = self.fates, self.befallen, self.copies
        ordered.endings.update(sorted(item for item in self.endings.items() if item[1]))
        ordered.ways.update(sorted(self.ways.items()))
        ordered.counts.update(sorted(self.counts.items()))
        ordered.events.update(sorted(self.events.items(), key=lambda item: repr(item[0])))
        ordered.covariances.update(sorted(self.covariances.items(), key=lambda item: repr(item[0])))
        return ordered

    def outcomes(self) -> list[float]:
        """The weight of the first side's wins, the second's, MUTUAL and UNDECIDED."""
        weights = [0.0] * 4
        for ending, weight in self.endings.items():
            weights[ending.outcome] += weight
        return weights

    def curve(self, force: Force) -> Iterator[dict[int, float]]:
        """The weight of each strength after round 0, 1, ...; a finished battle keeps its last."""
        return weights_by_round(self.strengths[force])

    def start(self, force: Force) -> dict[int, float]:
        """The weight of each strength before the setup: one strength, unless stats are rolled."""
        entries = self.strengths[force].items()
        return dict(sorted((s, w) for (number, s, final), w in entries if not (number or final)))

    def survivors(self, force: Force) -> dict[int, float]:
        """The weight of each strength at the battle's end."""
        return final_weights(self.strengths[force])


def weights_by_round(totals: Mapping[tuple[int, int, bool], float]) -> Iterator[dict[int, float]]:
    by_round = defaultdict(list)
    for (number, strength, stopped), weight in sorted(totals.items()):
        by_round[number].append((strength, stopped, weight))
    finished: defaultdict[int, float] = defaultdict(float)
    for entries in by_round.values():
        weights = finished.copy()
        for strength, stopped, weight in entries:
            (finished if stopped else weights)[strength] += weight
        yield dict(sorted(weights.items()))


def final_weights(totals: Mapping[tuple[int, int, bool], float]) -> dict[int, float]:
    weights: defaultdict[int, float] = defaultdict(float)
    final = (item for item in totals.items() if item[0][2])
    for (_, strength, _), weight in sorted(final):
        weights[strength] += weight
    return dict(sorted(weights.items()))


def _add(totals: defaultdict[K, float], more: defaultdict[K, float]) -> None:
    for key, weight in more.items():
        totals[key] += weight
