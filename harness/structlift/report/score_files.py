"""The files of `structlift score`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import orjson

from structlift.report import score_tables as tables
from structlift.report.exports import as_csv, as_latex, as_markdown
from structlift.report.page.score import comparison_page, score_page
from structlift.report.table import Table, words
from structlift.scoring.collection.folder import RESULT_FILES
from structlift.scoring.collection.result import Scores


def report_files(result: Scores) -> dict[str, bytes]:
    shown = list(filter(None, [tables.scores_table(result), tables.links_table(result)]))
    rows = tables.parts_table("document", result.documents, result.summaries)
    findings = [*tables.score_findings(result), *tables.score_notes(result)]
    return _files(result.as_json(), rows, shown, findings, score_page(result))


def comparison_files(results: Mapping[str, Scores]) -> dict[str, bytes]:
    from structlift.report.score_comparison import Comparison

    comparison = Comparison(results)
    table, findings = comparison.table(), [*comparison.findings(), *tables.parser_notes(results)]
    return _files(comparison.as_json(), table, [table], findings, comparison_page(comparison))


def metric_files(result: Scores) -> dict[str, bytes]:
    return {name: _json(content) for name, content in result.metric_files.items()}


def _files(
    stored: Mapping[str, Any], rows: Table, shown: Sequence[Table], findings: Sequence[str], page: bytes
) -> dict[str, bytes]:
    recipe = tables.score_recipe_line(stored["recipe"])
    versions = words("protocol", [stored["recipe"]["protocol_version"]] * len(rows.columns[0].cells), "protocol")
    exports = (
        as_csv(replace(rows, columns=[*rows.columns, versions])),
        as_markdown(shown, findings, recipe),
        as_latex(shown, recipe) + "".join(f"% {' '.join(finding.split())}\n" for finding in findings),
    )
    return dict(zip(RESULT_FILES, (_json(stored), *map(str.encode, exports), page), strict=True))


def _json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2)
