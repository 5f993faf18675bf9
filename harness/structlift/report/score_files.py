"""The files of `structlift score`."""

import orjson

from structlift.report import score_tables as tables
from structlift.report.exports import as_csv, as_latex, as_markdown
from structlift.report.page.score import score_page
from structlift.scoring.collection.folder import RESULT_FILES
from structlift.scoring.collection.result import Scores


def report_files(result: Scores) -> dict[str, bytes]:
    shown = list(filter(None, [tables.scores_table(result), tables.links_table(result)]))
    recipe = tables.score_recipe_line(result)
    exports = (
        as_csv(tables.parts_table("document", result.documents, result.summaries)),
        as_markdown(shown, list(tables.score_findings(result)), recipe),
        as_latex(shown, recipe),
    )
    return dict(
        zip(RESULT_FILES, (_json(result.as_json()), *map(str.encode, exports), score_page(result)), strict=True)
    )


def metric_files(result: Scores) -> dict[str, bytes]:
    return {name: _json(content) for name, content in result.metric_files.items()}


def _json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2)
