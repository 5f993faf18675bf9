from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from structlift.cli.common import Json, Scheduler, print_json, progress, say

if TYPE_CHECKING:
    from structlift.scoring.collection.result import Scores


def score(
    gold: Annotated[Path | None, typer.Option(metavar="PATH", help="The reference: a file or folder.")] = None,
    pred: Annotated[Path | None, typer.Option(metavar="PATH", help="The parser's output, as it lies.")] = None,
    protocol: Annotated[
        str | None, typer.Option(metavar="NAME", help="strict (the default), more, omnidocbench or mpdocbench.")
    ] = None,
    config: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A benchmark's own YAML config; may be repeated.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The report's folder. [default: runs/score-N; none with --json]")
    ] = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Score a parser's text, tables, formulas, outline and links against a reference."""
    from structlift.scoring.collection import run
    from structlift.scoring.collection.folder import refuse_other_work

    if out:
        refuse_other_work(out)
    with progress("Scoring") as advance:
        result = run.score(gold, pred, protocol=protocol, configs=config or (), scheduler=scheduler, progress=advance)
    if json:
        print_json(result.as_json())
    else:
        from structlift.report.score_terminal import print_scores

        print_scores(result)
    scored = any(summary.scored for summary in result.summaries.values())
    _write(result, out, by_default=scored and not json)
    if not scored:
        say("Error: nothing was scored." + "".join(f" {id}: {why}" for id, why in list(result.missing.items())[:1]))
        raise typer.Exit(1)


def _write(result: "Scores", out: Path | None, by_default: bool) -> None:
    from structlift.report.score_files import metric_files, report_files
    from structlift.writing.files import new_folder, write_keeping_earlier

    # Without --out, metric files go where the benchmarks' own notebooks look for them.
    metrics_folder, metrics = out or Path("result"), metric_files(result)
    folders = {metrics_folder: metrics}
    if by_default and not out:
        try:
            out = new_folder(Path("runs"), "score")
        except OSError as error:
            say(f"No report was written ({error}). Name a folder with --out.")
    if out:
        folders[out] = report_files(result) | folders.get(out, {})
    for folder, files in folders.items():
        if kept := write_keeping_earlier(folder, files):
            say(f"The earlier result in {folder} differs; it is kept in {kept}.")
    for name in metrics:
        say(f"Wrote {metrics_folder / name}")
    if out:
        say(f"Report: {out / 'report.html'}")
