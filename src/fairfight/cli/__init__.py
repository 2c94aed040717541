"""The command line. It only parses and prints: the work is done by the public functions."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

import fairfight
from fairfight.cli import browser, files, questions
from fairfight.cli.options import with_option_groups
from fairfight.cli.terminal import guarded, prepare_streams
from fairfight.engine.parallel.workers import clean_up_quietly, collect_garbage_seldom

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
)


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Find out whether a tabletop house rule is balanced, where it breaks, and why.

    \b
    fairfight app                    do everything in a browser
    fairfight report                 reports on the bundled scenarios
    fairfight new grouping my.yaml   a scenario of your own to edit
    fairfight run my.yaml            who wins it
    """
    if version or context.invoked_subcommand is None:
        typer.echo(f"fairfight {fairfight.__version__}" if version else context.get_help())
        raise typer.Exit


for _name, _command in ({"app": browser.workbench} | questions.COMMANDS | files.COMMANDS).items():
    app.command(_name)(guarded(with_option_groups(_command)))


def main(arguments: Sequence[str] | None = None) -> int:
    """The exit status of a command line: by default, this process's own."""
    if arguments is None:
        _cut_overheads()
        prepare_streams()
        clean_up_quietly()
        # Being told to stop is like Ctrl-C: workers are ended and drafts removed on the way out.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(arguments, prog_name="fairfight")
    except SystemExit as stop:
        if isinstance(stop.code, str):
            raise
        return stop.code or 0
    return 0


def _cut_overheads() -> None:
    """Settings for a process that is ours alone, made before numpy is imported."""
    # numpy and scipy would each start a thread for every core, to spin while they wait for work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    collect_garbage_seldom()
    atexit.register(gc.freeze)
