"""The report.html of `structlift score`."""

from pathlib import PurePath
from typing import TYPE_CHECKING
from urllib.parse import urlencode

import orjson

from structlift.report import score_tables as tables
from structlift.report.page.base import recipe_table, render_page
from structlift.report.page.charts import Axis, Forest, Name
from structlift.report.page.score_pairs import marked_documents
from structlift.report.table import Table
from structlift.scoring.collection.folder import parser_folders
from structlift.scoring.collection.result import MAIN_SCORES, Scores, document_mean
from structlift.scoring.collection.run import DOCUMENTS_SHOWN

if TYPE_CHECKING:
    from structlift.report.score_comparison import Comparison

_MOST_ROWS = 200
_MOST_BREAKDOWNS = 20


def score_page(result: Scores) -> bytes:
    def breakdown(attribute: str) -> Table:
        names = dict.fromkeys(
            [*result.scores, *(name for part in result.breakdowns[attribute].values() for name in part)]
        )
        return tables.breakdown_table(result, attribute, names, _MOST_ROWS)

    means = {id: mean for id, scores in result.documents.items() if (mean := document_mean(scores)) is not None}
    worst = {
        id: {"mean": means[id], **result.documents[id]} for id in sorted(means, key=means.__getitem__)[:DOCUMENTS_SHOWN]
    }
    names = [name for name in MAIN_SCORES if name in result.summaries] or list(result.summaries)
    comparisons = {id: result.comparisons[id] for id in worst if id in result.comparisons}
    attributes = [attribute for attribute, parts in result.breakdowns.items() if len(parts) > 1]
    return render_page(
        "score.html",
        ("score.css", "elements.js", "address.js", "score.js"),
        {"pairs-data": orjson.dumps(marked_documents(comparisons))},
        result=result,
        parser=PurePath(result.recipe["pred"] or result.recipe["gold"]).name,
        most_rows=_MOST_ROWS,
        findings=list(tables.score_findings(result)),
        notes=list(tables.score_notes(result)),
        forest=Forest("From 0 to 1; higher is better", tables.measured_scores(result), Axis.of_scores(), None),
        averages=tables.scores_table(result, "by_document", "pooled", "by_sample"),
        links=tables.links_table(result),
        breakdowns=list(map(breakdown, attributes[:_MOST_BREAKDOWNS])),
        more_breakdowns=attributes[_MOST_BREAKDOWNS:],
        documents=tables.parts_table("document", worst, ["mean", *names]),
        opened={id: Name(link=f"#document?{urlencode({'doc': id})}") for id in comparisons},
        recipe=recipe_table(result.recipe),
    )


def comparison_page(comparison: "Comparison") -> bytes:
    return render_page(
        "score_parsers.html",
        ("score.css",),
        findings=list(comparison.findings()),
        table=comparison.table(),
        notes=list(tables.parser_notes(comparison.parsers)),
        folders=parser_folders(comparison.parsers),
        recipe=comparison.recipe,
        settings=recipe_table(comparison.recipe),
    )
