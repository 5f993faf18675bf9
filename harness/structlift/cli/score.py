from pathlib import Path
from typing import Annotated

import typer

from structlift.cli.common import Json, Scheduler, print_json, progress, say


def score(
    gold: Annotated[Path | None, typer.Option(metavar="PATH", help="The reference: a file or folder.")] = None,
    pred: Annotated[Path | None, typer.Option(metavar="PATH", help="The parser's output, as it lies.")] = None,
    protocol: Annotated[
        str | None, typer.Option(metavar="NAME", help="strict (the default), more, omnidocbench or mpdocbench.")
    ] = None,
    config: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="A benchmark's own YAML config; may be repeated.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write scores.json and report.html here.")] = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """Score a parser's text, tables, formulas, outline and links against a reference."""
    import orjson

    from structlift.readers.files import write_atomically
    from structlift.scoring.collection import run

    with progress("Scoring") as advance:
        result = run.score(gold, pred, protocol=protocol, configs=config or (), scheduler=scheduler, progress=advance)
    files = {(out or Path("result")) / name: content for name, content in result.metric_files.items()}
    if out:
        files[out / "scores.json"] = result.as_json()
    for path, content in files.items():
        write_atomically(path, orjson.dumps(content, option=orjson.OPT_INDENT_2))
        say(f"Wrote {path}")
    if out:
        from structlift.report.score_page import write_score_report

        write_score_report(result, out)
        say(f"Wrote {out / 'report.html'}")
    if json:
        print_json(result.as_json())
    else:
        from structlift.report.score_terminal import print_scores

        print_scores(result)
    if not any(summary.scored for summary in result.summaries.values()):
        say("Error: nothing was scored." + "".join(f" {id}: {why}" for id, why in list(result.missing.items())[:1]))
        raise typer.Exit(1)
