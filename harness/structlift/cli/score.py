from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from structlift.cli.common import Json, Scheduler, print_json, progress, say

if TYPE_CHECKING:
    from structlift.scoring.collection.result import Scores


def score(
    gold: Annotated[Path | None, typer.Option(metavar="PATH", help="The reference: a file or folder.")] = None,
    pred: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="The parser's output, as it lies; repeat it to compare parsers."),
    ] = None,
    protocol: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="strict (the default), more, omnidocbench (v1.5), omnidocbench-1.6 or mpdocbench."
        ),
    ] = None,
    config: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A benchmark's own YAML config; may be repeated.")
    ] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Score a sample of N documents, the same each time.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The report's folder. [default: runs/score-N; none with --json]")
    ] = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Score a parser's text, tables, formulas, outline and links against a reference."""
    from structlift.scoring.collection import run
    from structlift.scoring.collection.folder import parser_folders, parser_names, refuse_other_work

    parsers: Mapping[str, Path | None] = parser_names(pred) if pred else {"": None}
    if out:
        for folder in {"", *parser_folders(parsers).values()}:
            refuse_other_work(out / folder)
    results = {}
    for name, path in parsers.items():
        with progress(f"Scoring {name}") as advance:
            results[name] = run.score(
                gold, path, protocol=protocol, configs=config or (), limit=limit, scheduler=scheduler, progress=advance
            )
    _show(results, json)
    unscored = [result for result in results.values() if not any(s.scored for s in result.summaries.values())]
    _write(results, out, by_default=not json and len(unscored) < len(results))
    for result in unscored:
        cause = "".join(f" {id}: {why}" for id, why in list(result.missing.items())[:1])
        say(f"Error: nothing was scored in {result.recipe['pred'] or result.recipe['gold']}.{cause}")
    if unscored:
        raise typer.Exit(1)


def _show(results: Mapping[str, "Scores"], json: bool) -> None:
    from structlift.report.score_tables import parser_notes
    from structlift.report.score_terminal import print_comparison, print_scores

    first, *others = results.values()
    if others:
        from structlift.report.score_comparison import Comparison
    if json:
        print_json((Comparison(results) if others else first).as_json())
        for note in parser_notes(results):
            say(note)
    elif others:
        print_comparison(Comparison(results))
    else:
        print_scores(first)


def _write(results: Mapping[str, "Scores"], out: Path | None, by_default: bool) -> None:
    from structlift.report.score_files import comparison_files, metric_files, report_files
    from structlift.scoring.collection.folder import parser_folders
    from structlift.writing.files import new_folder, write_keeping_earlier

    parts = parser_folders(results)
    # Without --out, metric files go where the benchmarks' own notebooks look for them.
    folders = {(out or Path("result")) / parts[name]: metric_files(result) for name, result in results.items()}
    metrics = [folder / name for folder, files in folders.items() for name in files]
    if by_default and not out:
        try:
            out = new_folder(Path("runs"), "score")
        except OSError as error:
            say(f"No report was written ({error}). Name a folder with --out.")
    if out:
        if len(results) > 1:
            folders[out] = comparison_files(results)
        for name, result in results.items():
            folders[out / parts[name]] = report_files(result) | folders.get(out / parts[name], {})
    for folder, files in folders.items():
        if kept := write_keeping_earlier(folder, files):
            say(f"The earlier result in {folder} differs; it is kept in {kept}.")
    for path in metrics:
        say(f"Wrote {path}")
    if out:
        say(f"Report: {out / 'report.html'}")
