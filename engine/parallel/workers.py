"""Shares tasks among joblib workers, when that is quicker than doing them here.

Ctrl-C reaches every process in a terminal. Workers ignore it: they stop when the process that the
user started tells them to, or when that process is gone.
"""

import gc
import math
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, TypeVar

from fairfight.engine.base.errors import InputError

T = TypeVar("T")
R = TypeVar("R")

# Seconds that workers must save to repay starting them, and using ones that are already up.
_WORTH_STARTING, _WORTH_REUSING = 2.0, 0.25
_IDLE_SECONDS = 200  # joblib stops its idle workers a little after this
_OBJECTS_A_COLLECTION = 50_000

_last_used = -float("inf")


def parallel_map(
    work: Callable[[T], R],
    tasks: Sequence[T],
    jobs: int | None,
    at_least: float = 0.0,
    set_up: Callable[[], float] = float,
) -> Generator[R, None, None]:
    """`work(task)` for each task, in order, on up to `jobs` cores (None: all of them).

    Tasks start here and move to workers once that is seen to save time. `at_least` is the seconds
    that each is known to take, and `set_up()` those spent so far on what a worker must do again.
    A joblib back end that the caller chose, such as a cluster, gets them all.
    """
    if jobs == 1 or not tasks:
        yield from map(work, tasks)
        return
    from joblib.parallel import cpu_count, get_active_backend

    backend, _ = get_active_backend()
    if backend.nesting_level:
        yield from map(work, tasks)
    elif not _is_local(backend):
        yield from _in_workers(work, tasks, jobs or -1)
    else:
        cores, spent = min(jobs or cpu_count(), cpu_count()), 0.0
        for done, task in enumerate(tasks):
            left = len(tasks) - done
            warm = time.monotonic() - _last_used < _IDLE_SECONDS
            worth = _WORTH_REUSING if warm else _WORTH_STARTING
            spared = left - math.ceil(left / cores)
            if spared and spared * max(at_least, spent / max(done, 1)) > worth + set_up():
                yield from _in_workers(work, tasks[done:], cores)
                return
            began = time.perf_counter() - set_up()
            result = work(task)
            spent += time.perf_counter() - set_up() - began
            yield result


def _in_workers(work: Callable[[T], R], tasks: Sequence[T], jobs: int) -> Generator[R, None, None]:
    global _last_used
    from joblib import delayed

    with closing(results_of(map(delayed(work), tasks), jobs)) as results:
        for result in results:
            _last_used = time.monotonic()
            yield result


def results_of(
    calls: Iterable[Any], jobs: int, return_as: str = "generator", **options: Any
) -> Generator[Any, None, None]:
    """The results of joblib's delayed calls as they come, from the back end that is active."""
    from joblib.parallel import Parallel, get_active_backend

    backend, _ = get_active_backend()
    if _is_local(backend):
        options |= local_processes()
    elif not backend.supports_return_generator:
        raise InputError(
            f"joblib's {type(backend).__name__} cannot hand back results as they finish. "
            "Use its default back end, or fairfight.cluster."
        )
    with starting_workers():
        results = Parallel(jobs, return_as=return_as, **options)(calls)
    try:
        for result in results:  # noqa: UP028 (`yield from` would close it before the filter)
            yield result
    finally:
        with warnings.catch_warnings():  # joblib warns about a caller that stops early
            warnings.filterwarnings("ignore", r"\d+ tasks ", UserWarning)
            results.close()


def local_processes() -> dict[str, Any]:
    """Options for joblib's Parallel: processes on this machine, which end when this one does."""
    from joblib.parallel import get_active_backend

    chosen = getattr(get_active_backend()[0], "backend_kwargs", {})
    set_up = os.getpid(), chosen.get("initializer"), chosen.get("initargs", ())
    return {"backend": "loky", "initializer": _start_worker, "initargs": set_up}


def _start_worker(owner: int, initializer: Callable[..., object] | None, arguments: Any) -> None:
    end_with(owner)
    collect_garbage_seldom()
    if initializer:
        initializer(*arguments)


def _is_local(backend: object) -> bool:
    """Whether loky serves for it: `multiprocessing` can neither stream results nor send plugins."""
    from joblib.parallel import LokyBackend, MultiprocessingBackend

    return isinstance(backend, LokyBackend | MultiprocessingBackend)


def collect_garbage_seldom() -> None:
    """For a process that only plays battles: modules and tables are many objects that last."""
    # Old objects are looked at nearly as often as new ones, since spent tables hold large arrays.
    gc.set_threshold(_OBJECTS_A_COLLECTION, 1, 1)


def clean_up_quietly() -> None:
    """Stop joblib's resource tracker warning about the locks that it frees after an interrupt."""
    # The tracker is a process of its own, so only the environment can reach its filters.
    filters = os.environ.get("PYTHONWARNINGS"), "ignore:resource_tracker:UserWarning"
    os.environ["PYTHONWARNINGS"] = ",".join(filter(None, filters))


@contextmanager
def starting_workers() -> Iterator[None]:
    """Processes started in the block ignore Ctrl-C, and are ended quietly by joblib instead."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is None or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def end_with(owner: int) -> None:
    """End this process once the one with that id has ended, even by `kill -9`."""

    def watch() -> None:
        with suppress(OSError):  # it has gone already
            _wait_for(owner)
        os._exit(1)

    threading.Thread(target=watch, name="owner watch", daemon=True).start()


def _wait_for(owner: int) -> None:
    if sys.platform == "win32":
        import _winapi

        process = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, owner)
        _winapi.WaitForSingleObject(process, _winapi.INFINITE)
    else:
        # A dead process keeps its id until it is reaped, but its children get a new parent at once.
        parent = os.getppid()
        while os.getppid() == parent:
            os.kill(owner, 0)
            time.sleep(0.5)
