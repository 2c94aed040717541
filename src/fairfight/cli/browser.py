"""The command that opens the workbench."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fairfight.cli.options import Plugins, load_plugins
from fairfight.cli.terminal import say
from fairfight.engine.base.errors import InputError


def workbench(
    folder: Annotated[
        Path,
        Argument(metavar="[FOLDER]", help="Where your scenarios are kept; made if it is new."),
    ] = Path(),
    port: Annotated[
        int, Option(min=0, max=65535, metavar="N", help="If it is busy, another is used.")
    ] = 8620,
    no_browser: Annotated[
        bool, Option("--no-browser", help="Print the address, and open nothing.")
    ] = False,
    plugins: Plugins = None,
) -> None:
    """Open the workbench, where you can do everything in a browser."""
    root = folder.expanduser().resolve()
    if root.exists() and not root.is_dir():
        raise InputError(f"{folder} is a file. Name the folder that it is in.")
    load_plugins(plugins)
    root.mkdir(parents=True, exist_ok=True)

    def started(address: str) -> None:
        print(f"The workbench is at {address}", flush=True)
        say(f"It keeps your scenarios in {root}. Leave this window open; Ctrl-C stops it.")

    from fairfight.workbench.server import serve

    serve(root, port, plugins or (), not no_browser, started)
