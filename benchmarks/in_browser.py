"""How long the workbench keeps a user waiting, by the clock, in Chromium."""

import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

_STEP = ".pane-edit button[aria-label$=': more']:text-is('+')"
# Timed in the page, from the press until the answer has been marked as old and then is not.
_PRESS = """button => new Promise(done => {
    const answer = document.querySelector('.live-answer'), began = performance.now();
    let old = false;
    new MutationObserver(() => {
        if (answer.classList.contains('behind')) old = true;
        else if (old) requestAnimationFrame(() => done((performance.now() - began) / 1000));
    }).observe(answer, {attributes: true});
    button.click();
})"""


def waits(scenarios: dict[str, str]) -> tuple[float, dict[str, float]]:
    """The seconds to the start page, and from a step of each scenario's first stat to an answer."""
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        began = time.perf_counter()
        with _served(folder) as address:
            page.goto(address)
            page.get_by_text("Start a battle").wait_for()
            start, answers = time.perf_counter() - began, {}
            for name, text in scenarios.items():
                Path(folder, f"{name}.yaml").write_text(text, "utf-8")
                page.goto(f"{address}open/{name}.yaml")
                answers[name] = _after_a_step(page)
    return start, answers


def _after_a_step(page: Page) -> float:
    page.locator(".live-verdict").wait_for()
    time.sleep(1)  # a user reads the first answer, and edits while it is being sharpened
    return float(page.locator(_STEP).first.evaluate(_PRESS))


@contextmanager
def _served(folder: str) -> Iterator[str]:
    words = [sys.executable, "-m", "fairfight", "app", folder, "--no-browser", "--port", "0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().split()[-1]
        finally:
            server.send_signal(signal.SIGTERM)
