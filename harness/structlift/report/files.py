"""The files of a run that people read."""

import orjson

from structlift.report.exports import as_csv, as_latex, as_markdown
from structlift.report.page.run import run_page
from structlift.report.tables import full_table, recipe_line, result_tables
from structlift.report.verdict import verdict
from structlift.study.folder import StoredRun
from structlift.study.summary import Summary


def report_files(run: StoredRun, summary: Summary) -> dict[str, str | bytes]:
    tables, recipe = result_tables(summary), recipe_line(summary)
    return {
        "summary.json": orjson.dumps(summary.as_json(), option=orjson.OPT_INDENT_2),
        "summary.csv": as_csv(full_table(summary)),
        "summary.md": as_markdown(tables, verdict(summary), recipe),
        "summary.tex": as_latex(tables, recipe),
        "report.html": run_page(run, summary),
    }
