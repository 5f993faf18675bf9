from pathlib import Path
from typing import Annotated

import typer

from structlift.cli.common import Json, print_json


def diff(
    gold: Annotated[Path, typer.Argument(help="The reference: a file or folder.")],
    pred: Annotated[Path, typer.Argument(help="The parser's output, as it lies.")],
    json: Json = False,
) -> None:
    """List the missing, extra, renamed and moved headings."""
    from structlift.scoring.collection.differences import differences

    found = differences(gold, pred)
    if json:
        print_json(found.as_json())
    else:
        from structlift.report.score_terminal import print_differences

        print_differences(found)
