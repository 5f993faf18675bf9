"""The files of a run that people read."""

import orjson

from structlift.readers.files import write_atomically
from structlift.report.exports import as_csv, as_latex, as_markdown
from structlift.report.page.run import run_page
from structlift.report.tables import full_table, recipe_line, result_tables
from structlift.report.verdict import verdict
from structlift.study.folder import StoredRun
from structlift.study.summary import Summary


def write_reports(run: StoredRun, summary: Summary) -> None:
    tables, recipe, folder = result_tables(summary), recipe_line(summary), run.folder
    write_atomically(folder / "summary.json", orjson.dumps(summary, option=orjson.OPT_INDENT_2))
    write_atomically(folder / "summary.csv", as_csv(full_table(summary)))
    write_atomically(folder / "summary.md", as_markdown(tables, verdict(summary), recipe))
    write_atomically(folder / "summary.tex", as_latex(tables, recipe))
    write_atomically(folder / "report.html", run_page(run, summary))
