"""The strict normal form of a table: its rows, spans and visible text, whatever the notation."""

import re

from structlift import limits
from structlift.readers.latex_tables import latex_rows
from structlift.readers.tables import Cell, Rows, html_rows, table_html
from structlift.text.typography import strict_text

_HTML = re.compile(r"<t(?:able|r)\b", re.IGNORECASE)
_TABULAR = re.compile(r"\\begin\{(?:tabular|longtable)")


def strict_html(table: str) -> str:
    rows = strict_rows(table)
    return "" if rows is None else f"<html><body>{table_html(rows)}</body></html>"


def strict_rows(table: str) -> Rows | None:
    """None if there is no table."""
    if _HTML.search(table):
        rows = html_rows(table)
    elif opener := _TABULAR.search(table):
        rows = latex_rows(table[opener.start() :].partition("\\end{table")[0])
    else:
        import pyromark

        rendered = pyromark.html(table, options=pyromark.Options.ENABLE_TABLES)
        if not _HTML.search(rendered):
            return None
        rows = html_rows(rendered)
    limits.require_within(sum(map(len, rows)), limits.TABLE_CELLS, "cells in a table")
    return [[Cell(strict_text(text), colspan, rowspan) for text, colspan, rowspan in row] for row in rows]
