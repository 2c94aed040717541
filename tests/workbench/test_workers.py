import asyncio
import os
import signal
import time

import pytest

import fairfight
from fairfight.workbench.workers import Workers

pytestmark = pytest.mark.slow


def test_work_is_answered_stopped_and_survived(tmp_path):
    folder = tmp_path / "games"
    folder.mkdir()
    (tmp_path / "outside.yaml").write_text(fairfight.load("squads_mob").to_yaml())

    def for_ever(progress):
        while True:
            progress(os.getpid(), 0)
            time.sleep(0.01)

    def deaf(progress):
        progress(os.getpid(), 0)
        time.sleep(600)

    async def cancelled(workers, work):
        """The process that the work was in."""
        reports = asyncio.Queue()
        task = asyncio.create_task(workers.run(work, progress=lambda n, _: reports.put_nowait(n)))
        process = await reports.get()
        task.cancel()
        with pytest.raises(asyncio.CancelledError):
            await task
        return process

    async def session(workers):
        result = await workers.run(fairfight.simulate, "squads_mob", trials=500, seed=3, jobs=1)
        here = fairfight.simulate("squads_mob", trials=500, seed=3)
        assert result.to_dict() == here.to_dict() | {"command": ""}
        with pytest.raises(fairfight.InputError, match="outside"):
            await workers.run(fairfight.load, tmp_path / "outside.yaml")
        with pytest.raises(RuntimeError, match="ZeroDivisionError"):
            await workers.run(divmod, 1, 0)

        listening, stuck = await cancelled(workers, for_ever), await cancelled(workers, deaf)
        while os.waitid(os.P_PID, stuck, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
            await asyncio.sleep(0.02)
        assert listening == stuck or os.kill(listening, 0) is None

        with pytest.raises(fairfight.FairfightError, match="was ended"):
            await workers.run(signal.raise_signal, signal.SIGKILL)
        assert await workers.run(divmod, 7, 2) == (3, 1)

    async def main():
        workers = Workers(folder)
        try:
            await asyncio.wait_for(session(workers), 120)
        finally:
            workers.close()

    asyncio.run(main())
