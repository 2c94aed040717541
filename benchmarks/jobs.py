"""The work that is timed without its imports. contestants.py runs each job in a fresh process.

A job gets ready, and returns the function to time. Those that 41ee469 runs too use only its names.
"""

import json
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import rivals

import fairfight

Work = Callable[[], Any]
Edits = dict[str, Any] | None


def simulate(file: str, edits: Edits = None, jobs: int = 1, **options: Any) -> Work:
    """The first side's win chance and the mean rounds, from `simulate` with every table built."""
    for library in ("joblib", "pandas", "scipy.sparse", "scipy.special"):
        import_module(library)
    scenario, run = fairfight.load(file).set(edits or {}), fairfight.simulate

    def work() -> list[float]:
        tables = run(scenario, seed=1, jobs=jobs, **options).tables
        lengths = tables["lengths"]
        return [float(tables["outcomes"]["p"].iloc[0]), float(lengths["rounds"] @ lengths["p"])]

    return work


def sweep(file: str, path: str, values: list[int]) -> Work:
    scenario, run = fairfight.load(file), fairfight.sweep
    fairfight.simulate(scenario, trials=100).to_dict()
    return lambda: len(run(scenario, {path: values}, seed=1, jobs=1).to_dict()["points"])


def attacks(file: str, edits: Edits, battles: int) -> Work:
    """The mean number of attacks in a battle, counted in replays."""
    from fairfight.engine.play.replay import stories

    scenario = fairfight.load(file).set(edits or {})
    told = stories(scenario.battle, max_rounds=scenario.max_rounds, seed=1)
    rounds = (played for _ in range(battles) for played in next(told).rounds)
    return lambda: sum(len(played.lines) for played in rounds) / battles


def changed_stats() -> Work:
    """The CPU seconds to answer again, with each bundled scenario's first or last stat changed."""
    from fairfight.analysis.search.axes import axis, open_stats

    def answer(scenario: fairfight.Scenario, edits: dict[Any, Any]) -> float:
        began = time.process_time()
        assert fairfight.simulate(scenario.set(edits), precision=0.01, seed=1, jobs=1).verdict
        return time.process_time() - began

    def work() -> dict[str, float]:
        seconds = {}
        for name in fairfight.bundled():
            scenario = fairfight.load(name)
            answer(scenario, {})
            first, *_, last = (stat.path for stat in open_stats(scenario))
            for path in first, last:
                others = [v for v in axis(scenario, path).values if v != scenario.get(path)]
                value = others[len(others) // 2]
                seconds[f"{name}, {scenario.shorten(path)}={value}"] = answer(
                    scenario, {path: value}
                )
        return seconds

    return work


def workbench() -> Work:
    """The waits in a browser. No scenario is loaded here, which would leave the server bytecode."""
    from in_browser import waits

    files = sorted(Path(fairfight.__file__).with_name("scenarios").glob("*/*.yaml"))
    texts = {file.stem: file.read_text("utf-8") for file in files}
    return lambda: waits({name: text for name, text in texts.items() if "\nsides:" in text})


def rival(name: str, **arguments: int) -> Work:
    import_module("icepool")
    return lambda: np.ravel(getattr(rivals, name)(**arguments)).tolist()


if __name__ == "__main__":
    prepared = globals()[sys.argv[1]](**json.loads(sys.argv[2]))
    began = time.process_time(), time.perf_counter()
    found = prepared()
    print(json.dumps([found, time.process_time() - began[0], time.perf_counter() - began[1]]))
