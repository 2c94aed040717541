"""Contestants: each is timed in a fresh process, so that none inherits tables or memory.

A child's peak memory starts at its parent's, so this process imports nothing large.
"""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

from programs import HERE, compiled, fresh_copy, new_folder, now
from targets import NotMeasured

FAIRFIGHT = (sys.executable, "-m", "fairfight")


class Timing(NamedTuple):
    answer: Any
    cpu: float
    wall: float
    megabytes: float  # of the largest process, if there were workers


Contestant = Callable[[], Timing]


def in_turn(*contestants: Contestant, repeats: int = 2) -> list[Timing]:
    """Each one's best of several runs. They take turns, so a slow spell hits them alike."""
    turns = [[contestant() for contestant in contestants] for _ in range(repeats)]
    return [min(runs, key=lambda timing: timing.wall) for runs in zip(*turns, strict=True)]


def job(kind: str, /, tree: Path | None = None, **arguments: object) -> Contestant:
    """A function of jobs.py, not counting its imports."""

    def run() -> Timing:
        words = [sys.executable, HERE / "jobs.py", kind, json.dumps(arguments, default=str)]
        whole = _timed(words, tree)
        answer, cpu, wall = json.loads(whole.answer)
        return Timing(answer, cpu, wall, whole.megabytes)

    return run


def command(*words: object, tree: Path | None = None, jobs: int = 1, status: int = 0) -> Contestant:
    """A whole fairfight command, start-up included. Its answer is what it prints."""
    return lambda: _timed([*FAIRFIGHT, *words, "--seed", 1, "--jobs", jobs], tree, status)


def in_c(name: str, *arguments: int) -> Contestant:
    """A C loop. Its answer is the first side's win rate and the mean rounds."""

    def run() -> Timing:
        timing = _timed([compiled(name), *arguments])
        return timing._replace(answer=[float(word) for word in timing.answer.split()[1:]])

    return run


def first_files() -> tuple[float, float]:
    """The seconds until a new install's `fairfight report` has an index, and a page in it."""
    folder, waits = new_folder(), []
    index = folder / "fairfight-report" / "index.html"
    cold = _environment(fresh_copy()) | {"MPLCONFIGDIR": str(new_folder())}
    began, quiet = time.perf_counter(), subprocess.DEVNULL
    with subprocess.Popen([*FAIRFIGHT, "report"], cwd=folder, env=cold, stderr=quiet) as process:
        try:
            for sign in ("<h1>", "<article>"):
                while not (index.exists() and sign in index.read_text("utf-8")):
                    if process.poll() is not None:
                        raise NotMeasured("`fairfight report` ended without writing a page.")
                    time.sleep(0.05)
                waits.append(time.perf_counter() - began)
        finally:
            process.terminate()
    return waits[0], waits[1]


def _environment(tree: Path) -> dict[str, str]:
    # Idle BLAS threads would add to the CPU time of whichever contestant starts them.
    own = {"PYTHONPATH": str(tree / "src"), "OPENBLAS_NUM_THREADS": "1"}
    return os.environ | own | {"PYTHONDONTWRITEBYTECODE": ""}


def _timed(words: list[object], tree: Path | None = None, status: int = 0) -> Timing:
    typed, environment = [str(word) for word in words], _environment(tree or now())
    with TemporaryFile() as printed, TemporaryFile() as errors:
        began = time.perf_counter()
        with subprocess.Popen(typed, stdout=printed, stderr=errors, env=environment) as process:
            _, ended, used = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        printed.seek(0)
        errors.seek(0)
        if (found := os.waitstatus_to_exitcode(ended)) != status:
            said = errors.read().decode()
            raise NotMeasured(f"`{' '.join(typed)}` ended with status {found}.\n{said}")
        megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        return Timing(printed.read().decode(), used.ru_utime + used.ru_stime, wall, megabytes)
