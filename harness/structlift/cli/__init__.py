"""The command line. Each command module imports its machinery inside the command, so that `--help` is instant."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

import structlift
from structlift.cli.chunks import chunks
from structlift.cli.compare import compare
from structlift.cli.diff import diff
from structlift.cli.draft_questions import draft_questions
from structlift.cli.init import init
from structlift.cli.inspect import inspect
from structlift.cli.parse import parse
from structlift.cli.recover import recover
from structlift.cli.review import review
from structlift.cli.run import ablate, demo, report, run
from structlift.cli.score import score
from structlift.errors import StructliftError

_COMMANDS = (
    *(demo, init, parse, run, compare, report, ablate, chunks),
    *(draft_questions, review, score, diff, inspect, recover),
)

app = typer.Typer(
    help="Measure how much a document's structure lifts RAG answers, and how much of that lift a parser delivers.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in _COMMANDS:
    app.command(command.__name__.replace("_", "-"))(command)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(structlift.__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def main() -> None:
    _tune_process()
    try:
        app()
    except (StructliftError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)


def _tune_process() -> None:
    """Settings that a command may make for its own process, and a library may not."""
    # Most objects are the imported modules'. Searching them for cycles, often and again at exit, finds nothing.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    # NumPy's idle threads otherwise spin for a tenth of a second on every core.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    # A request gives up the interpreter's lock about ten times, and each time waits this long while a document is
    # indexed. Python's default of 5 ms would cut the request rate to a third.
    sys.setswitchinterval(0.0002)
