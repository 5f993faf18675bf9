"""A run's result in the terminal."""

from rich.text import Text

from structlift.report.layout import prose, show, titled
from structlift.report.tables import recipe_line, result_tables
from structlift.report.verdict import verdict
from structlift.study.summary import Summary


def print_summary(summary: Summary) -> None:
    lines: list[Text] = []
    explained = False
    for table in result_tables(summary):
        lines += titled(table)
        if table.note and not explained:
            lines += prose(table.note, "dim")
            explained = True
    lines += [Text(), Text("Verdict", "bold")]
    for statement in verdict(summary):
        lines += prose(statement, bullet="- ")
    show([*lines, Text(), *prose(recipe_line(summary), "dim")])
