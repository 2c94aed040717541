import os
import shutil

import pytest
from helpers.workbench import Server

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PATIENCE = 60_000  # milliseconds: the machine may be busy with other tests


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for many tests, each of which keeps to files of its own."""
    running = Server(tmp_path_factory.mktemp("workbench"))
    yield running
    running.stop()


@pytest.fixture(scope="module")
def browser():
    # Playwright keeps an event loop running, so it must be gone before other tests start one.
    from playwright.sync_api import expect, sync_playwright

    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser, server):
    """A browser tab. The test fails on an error in it or the server, or a request to elsewhere."""
    context = browser.new_context(
        viewport={"width": 1440, "height": 900}, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(PATIENCE)
    errors, asked, logged = [], [], len(server.log)
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("request", lambda request: asked.append(request.url))
    yield context.new_page()
    context.close()
    assert not errors
    assert not [url for url in asked if not url.startswith(("http://127.0.0.1:", "blob:", "data:"))]
    assert "Traceback" not in server.log[logged:], server.log[logged:]
