"""The report.html of `structlift score`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from structlift.readers.files import write_atomically
from structlift.report.page.base import recipe_table, render_page
from structlift.report.page.charts import Axis, Forest
from structlift.report.table import Cell, Column, Table, count, score, words
from structlift.scoring.collection.result import Scores

_MOST_ROWS = 200
_SHADE_BELOW = (0.85, 0.7, 0.5)


def write_score_report(result: Scores, folder: Path) -> None:
    measured = {name: score(value) for name, value in result.scores.items() if value is not None}
    lowest_first = sorted(result.documents, key=lambda id: fmean(result.documents[id].values() or [0]))
    page = render_page(
        "score.html",
        result=result,
        most_rows=_MOST_ROWS,
        forest=Forest("From 0 to 1; higher is better", measured, Axis.of_scores(), None),
        averages=_averages(result),
        links=_links(result),
        breakdowns=[_slices(attribute, parts) for attribute, parts in result.breakdowns.items() if len(parts) > 1],
        documents=_slices("document", {id: result.documents[id] for id in lowest_first}),
        recipe=recipe_table(result.recipe),
    )
    write_atomically(folder / "report.html", page)


def _averages(result: Scores) -> Table:
    summaries = result.summaries.values()
    columns = [
        Column("By document", [score(summary.by_document) for summary in summaries]),
        Column("Pooled", [score(summary.pooled) for summary in summaries]),
        Column("By sample", [score(summary.by_sample) for summary in summaries]),
        Column("Documents", [count(summary.documents) for summary in summaries]),
        Column("Scored", [count(summary.scored) for summary in summaries]),
        Column("Failed", [count(summary.failed) for summary in summaries]),
    ]
    return Table.of("Each way of averaging", words("Score", result.summaries), columns)


def _links(result: Scores) -> Table:
    verdicts = next(iter(result.links.values()), {})
    columns = (Column(v.capitalize(), [count(found[v]) for found in result.links.values()]) for v in verdicts)
    return Table.of("Links", words("Role", result.links), columns)


def _slices(title: str, parts: Mapping[str, Mapping[str, float]]) -> Table:
    shown = list(parts)[:_MOST_ROWS]
    names = dict.fromkeys(name for part in shown for name in parts[part])
    columns = (Column(name, [_shaded(parts[part].get(name)) for part in shown]) for name in names)
    note = f"These are {len(shown):,} of {len(parts):,}; scores.json has them all." if len(shown) < len(parts) else ""
    return Table.of(f"By {title}", words(title, shown), columns, note)


def _shaded(value: float | None) -> Cell:
    depth = 0 if value is None else sum(value < limit for limit in _SHADE_BELOW)
    return replace(score(value), tone=f"down-{depth}" if depth else "")
