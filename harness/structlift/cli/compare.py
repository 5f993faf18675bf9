"""`structlift compare`: two stored runs side by side."""

from pathlib import Path
from typing import Annotated

import typer

from structlift.cli.common import Json, print_json


def compare(
    before: Annotated[Path, typer.Argument(metavar="BEFORE", help="A run's folder.", show_default=False)],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="Another run's folder.", show_default=False)],
    json: Json = False,
) -> None:
    """Compare two runs: paired differences, the settings that differ, and the questions that changed."""
    from structlift.report.run_comparison import print_comparison
    from structlift.study.folder import StoredRun
    from structlift.study.run_comparison import compare_runs, require_pairs

    comparison = require_pairs(compare_runs(StoredRun(before), StoredRun(after)))
    print_json(comparison) if json else print_comparison(comparison)
