"""The report.html of `structlift score`."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from statistics import fmean

from structlift.report import score_tables as tables
from structlift.report.page.base import recipe_table, render_page
from structlift.report.page.charts import Axis, Forest
from structlift.report.table import Table
from structlift.scoring.collection.result import Scores

_MOST_ROWS = 200
_MOST_BREAKDOWNS = 20


def score_page(result: Scores) -> bytes:
    def first_rows(title: str, parts: Mapping[str, Mapping[str, float]]) -> Table:
        shown = dict(islice(parts.items(), _MOST_ROWS))
        names = dict.fromkeys([*result.scores, *(name for part in shown.values() for name in part)])
        note = f"These are {len(shown):,} of {len(parts):,}; scores.json has them all."
        return replace(tables.parts_table(title, shown, names), note=note * (len(shown) < len(parts)))

    lowest_first = dict(sorted(result.documents.items(), key=lambda item: fmean(item[1].values() or [0])))
    attributes = [attribute for attribute, parts in result.breakdowns.items() if len(parts) > 1]
    return render_page(
        "score.html",
        result=result,
        most_rows=_MOST_ROWS,
        findings=list(tables.score_findings(result)),
        forest=Forest("From 0 to 1; higher is better", tables.measured_scores(result), Axis.of_scores(), None),
        averages=tables.scores_table(result, "by_document", "pooled", "by_sample"),
        links=tables.links_table(result),
        breakdowns=[first_rows(name, result.breakdowns[name]) for name in attributes[:_MOST_BREAKDOWNS]],
        more_breakdowns=attributes[_MOST_BREAKDOWNS:],
        documents=first_rows("document", lowest_first),
        recipe=recipe_table(result.recipe),
    )
