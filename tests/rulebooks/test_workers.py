"""A rulebook played in other processes."""

import math
from contextlib import suppress
from pathlib import Path

import pytest
from helpers.scenarios import refusal

import fairfight
from fairfight.engine.parallel import workers
from fairfight.engine.play import run

pytestmark = pytest.mark.slow

FOLDER = Path(__file__).parent


@pytest.fixture(autouse=True)
def small_blocks_in_workers(monkeypatch):
    monkeypatch.setattr(run, "block_size", lambda pieces: 100)
    monkeypatch.setattr(run, "_chain", lambda *_: None)
    monkeypatch.setattr(workers, "_WORTH_STARTING", -math.inf)
    monkeypatch.setattr(workers, "_WORTH_REUSING", -math.inf)


def test_a_seed_gives_the_same_figures_at_any_number_of_jobs():
    alone, shared = (
        fairfight.simulate(
            FOLDER / "fleets_relief.yaml", trials=400, seed=3, jobs=jobs
        ).record.tally
        for jobs in (1, 2)
    )
    assert alone == shared


def test_a_mistake_met_in_a_worker_reads_the_same():
    book = {"rulebook": "Rare", "round": "for unit in units:\n  x = 1 / (d1000 - 1)\n"}
    sides = {name: {"units": {name: {}}} for name in ("red", "blue")}
    scenario = fairfight.Scenario.from_dict({"ruleset": book, "max_rounds": 1, "sides": sides})

    def starts_well(seed):
        """Whether the first blocks, which are played here, meet no mistake."""
        with suppress(fairfight.InputError):
            return bool(fairfight.simulate(scenario, trials=300, seed=seed, jobs=1))

    seed = next(filter(starts_well, range(30)))

    def message(jobs):
        return refusal(lambda: fairfight.simulate(scenario, trials=10_000, seed=seed, jobs=jobs))

    assert message(2) == message(1)
    assert "In round 1, on the turn of " in message(2)
