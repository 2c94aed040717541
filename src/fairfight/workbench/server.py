"""Starts the workbench's web server, on this machine only."""

import errno
import socket
import threading
import webbrowser
from collections.abc import Callable, Sequence
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from nicegui import app, ui

from fairfight.workbench import pages
from fairfight.workbench.files.drafts import Drafts
from fairfight.workbench.files.folder import Folder
from fairfight.workbench.guard import LOOPBACK, Guard
from fairfight.workbench.look import ICON
from fairfight.workbench.workers import Workers

_RECONNECT_SECONDS = 30.0  # a tab that is silent for longer, as in a laptop's sleep, reloads


def serve(
    root: Path, port: int, plugins: Sequence[Path], browser: bool, started: Callable[[str], None]
) -> None:
    """Serve the workbench on a folder until interrupted. `started` is given its address."""
    workers, site = Workers(root, plugins), FastAPI(openapi_url=None)
    pages.add(Drafts(Folder(root)), workers)
    ui.run_with(
        site,
        title="fairfight",
        favicon=ICON,
        language="en-US",
        reconnect_timeout=_RECONNECT_SECONDS,
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    with _listening(port) as listener:
        port = listener.getsockname()[1]
        address = f"http://{LOOPBACK}:{port}/"

        def begin() -> None:
            started(address)
            workers.warm_up()
            if browser:  # some browsers do not return until they are closed
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

        app.on_startup(begin)
        app.on_shutdown(workers.close)
        config = uvicorn.Config(
            Guard(site, port), log_level="warning", proxy_headers=False, timeout_graceful_shutdown=1
        )
        try:
            uvicorn.Server(config).run([listener])
        finally:
            workers.close()


def _listening(port: int) -> socket.socket:
    """A socket on that port of loopback or, if the port cannot be had, on any other."""
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise
        return socket.create_server((LOOPBACK, 0))
