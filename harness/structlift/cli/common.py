"""Options and output that several commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object on standard output.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the per-document work on this Dask scheduler.")
]
Endpoint = Annotated[
    str | None, typer.Option(metavar="URL", help="An OpenAI-compatible base URL, such as http://localhost:8000/v1.")
]
AllowCode = Annotated[bool, typer.Option("--allow-code", help="Run the code and commands that the study file names.")]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="The model to ask at the endpoint.")]


def print_json(value: object) -> None:
    import orjson

    sys.stdout.buffer.write(orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))


def say(message: str) -> None:
    """Messages go to standard error, so that standard output holds only the result."""
    print(message, file=sys.stderr)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function of (done, total) that moves a bar on standard error."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bars:
        bar = bars.add_task(label, total=None)
        yield lambda done, total: bars.update(bar, completed=done, total=total)
