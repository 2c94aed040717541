"""Processes that answer questions, so that the page never waits and any work can be stopped.

They stay up between questions, since a warm process answers a small change at once.
"""

import asyncio
import multiprocessing
import os
import pickle
import time
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.synchronize import Event
from pathlib import Path
from typing import Any, TypeVar

import cloudpickle

import fairfight
from fairfight.engine.base.errors import FairfightError
from fairfight.engine.parallel.workers import collect_garbage_seldom, end_with, starting_workers
from fairfight.workbench.files.folder import Folder

T = TypeVar("T")
Progress = Callable[[int, int], None]

_MOST, _MOST_IDLE = 6, 3
# Cancelled work stops after its block of trials. Past this, a new process is the cheaper way.
_SECONDS_TO_STOP = 3.0
_SECONDS_BETWEEN_REPORTS = 0.1


class Workers:
    """A pool that keeps one process more than is in use, ready for the next question."""

    def __init__(self, root: Path, plugins: Sequence[Path] = ()) -> None:
        self._start = partial(_Worker, root, plugins)
        self._all: set[_Worker] = set()
        self._idle: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()  # the last used is warmest
        self._wanted, self._closed = 0, False
        self._threads = ThreadPoolExecutor(_MOST)

    async def run(
        self,
        function: Callable[..., T],
        /,
        *args: Any,
        progress: Progress | None = None,
        **kwargs: Any,
    ) -> T:
        """What a function returns in a worker. Cancel the task that awaits it to stop the work.

        Given `progress`, the function is called with a `progress` that reports to it.
        """
        loop, waiting = asyncio.get_running_loop(), True

        def report(done: int, total: int) -> None:
            if progress and waiting:
                progress(done, total)

        def pass_on(done: int, total: int) -> None:
            loop.call_soon_threadsafe(report, done, total)

        self._wanted += 1
        try:
            worker = await self._free()
            work = partial(function, *args, **kwargs)
            reply = self._begin(worker, partial(worker.ask, work, pass_on if progress else None))
            try:
                result: T = await asyncio.shield(reply)
            except asyncio.CancelledError:
                if not reply.done():
                    worker.stop.set()
                    killing = loop.call_later(_SECONDS_TO_STOP, worker.kill)
                    reply.add_done_callback(lambda _: killing.cancel())
                raise
            return result
        finally:
            self._wanted, waiting = self._wanted - 1, False

    def warm_up(self) -> None:
        """Start as many processes as are wanted now, and one to spare."""
        while not self._closed and len(self._all) < min(self._wanted + 1, _MOST):
            worker = self._start()
            self._all.add(worker)
            self._begin(worker, partial(worker.ask, _practise, None))

    def close(self) -> None:
        self._closed = True
        for worker in self._all:
            worker.kill()
        self._threads.shutdown()

    async def _free(self) -> "_Worker":
        while True:
            self.warm_up()
            if (worker := await self._idle.get()).alive:
                return worker
            self._all.remove(worker)
            if not worker.answered:  # another may well fail too, so do not try for ever
                raise FairfightError("A process to play battles in could not be started.")

    def _begin(self, worker: "_Worker", asking: Callable[[], Any]) -> "asyncio.Future[Any]":
        worker.stop.clear()
        reply = asyncio.get_running_loop().run_in_executor(self._threads, asking)
        reply.add_done_callback(partial(self._release, worker))
        return reply

    def _release(self, worker: "_Worker", reply: "asyncio.Future[Any]") -> None:
        reply.exception()  # so that asyncio does not report one that nobody is waiting for
        if self._idle.qsize() >= _MOST_IDLE:
            worker.kill()
        if worker.alive or not worker.answered:
            self._idle.put_nowait(worker)
        else:
            self._all.remove(worker)
            self.warm_up()


class _Worker:
    """The server's end of one process."""

    def __init__(self, root: Path, plugins: Sequence[Path]) -> None:
        context = multiprocessing.get_context("spawn")
        self.stop, self.answered, self._killed = context.Event(), False, False
        self._pipe, theirs = context.Pipe()
        arguments = theirs, self.stop, os.getpid(), root, plugins
        self._process = context.Process(target=_serve, args=arguments)
        with starting_workers():
            self._process.start()
        theirs.close()

    @property
    def alive(self) -> bool:
        return not self._killed and self._process.is_alive()

    def ask(self, work: Callable[..., T], report: Progress | None) -> T:
        """Blocks until the process has done the work."""
        request = cloudpickle.dumps((work, report is not None))
        try:
            self._pipe.send_bytes(request)
            while (reply := self._pipe.recv())[0] == "progress":
                assert report
                report(*reply[1])
        except (EOFError, OSError):
            self.kill()
            raise FairfightError("The work was ended: memory may have run out.") from None
        self.answered = True
        if reply[0] == "error":
            raise reply[1]
        result: T = reply[1]
        return result

    def kill(self) -> None:
        self._killed = True
        self._process.kill()


class _Stopped(BaseException):
    """Raised from `progress`, to unwind work that nobody wants any more."""


def _serve(pipe: Connection, stop: Event, server: int, root: Path, plugins: Sequence[Path]) -> None:
    """A worker's whole life: do each piece of work that comes down the pipe."""
    end_with(server)
    collect_garbage_seldom()
    for plugin in plugins:
        fairfight.load_plugin(plugin)
    reported = 0.0

    def progress(done: int, total: int) -> None:
        nonlocal reported
        if stop.is_set():
            raise _Stopped
        if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            pipe.send(("progress", (done, total)))

    with suppress(EOFError, OSError):
        while request := pipe.recv_bytes():
            reported = 0.0  # so that the last work's report does not hold back this one's first
            with Folder(root).confined():
                pipe.send_bytes(_reply(request, progress))


def _reply(request: bytes, progress: Progress) -> bytes:
    reply: bytes
    try:
        work, reports = pickle.loads(request)
        reply = cloudpickle.dumps(("result", work(progress=progress) if reports else work()))
    except _Stopped:
        reply = pickle.dumps(("result", None))
    except (FairfightError, OSError) as error:
        reply = cloudpickle.dumps(("error", error))
    except MemoryError:
        reply = pickle.dumps(("error", FairfightError("Memory ran out.")))
    except Exception:
        reply = pickle.dumps(("error", RuntimeError(traceback.format_exc())))
    return reply


def _practise() -> None:
    """Load all that an answer needs, before a user is waiting for one."""
    for small in "grouping_band_edge", "risk_fortress":  # the second loads the rule language
        fairfight.simulate(small, trials=100, jobs=1).document()
