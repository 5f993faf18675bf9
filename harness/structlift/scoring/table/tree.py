"""A normalised table as the tree that TEDS compares."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple, cast

from lxml import etree

from structlift import limits
from structlift.readers.tables import Rows
from structlift.readers.trees import parse_html

_DOCUMENT = re.compile(r"\s*<(?:html|!doctype)", re.IGNORECASE)


class TableTree(NamedTuple):
    """The nodes below `table`, in postorder. A cell is a leaf: its label is its spans, its text a list of tokens."""

    sizes: list[int]
    labels: list[Hashable]
    texts: list[Sequence[str]]
    elements: int  # counts the markup inside cells too


def table_tree(html: str) -> TableTree | None:
    """None unless `html` is a whole document with a table in its body, and that table's spans are integers."""
    table = parse_html(html).find("body/table") if _DOCUMENT.match(html) else None
    try:
        return None if table is None else _tree_below(table)
    except ValueError:
        return None


def rows_tree(rows: Rows) -> TableTree:
    sizes: list[int] = []
    labels: list[Hashable] = []
    texts: list[Sequence[str]] = []
    for row in rows:
        sizes += [*[1] * len(row), len(row) + 1]
        labels += [*[cell[1:] for cell in row], "tr"]
        texts += [*[cell[0] for cell in row], ""]
    return TableTree(sizes, labels, texts, len(sizes))


def _tree_below(table: etree._Element) -> TableTree:
    sizes: list[int] = []
    labels: list[Hashable] = []
    texts: list[Sequence[str]] = []

    def add_children(parent: etree._Element, depth: int) -> None:
        limits.require_within(depth, limits.NESTING, "levels of nesting in a table")
        for element in parent:
            start = len(sizes)
            if (tag := element.tag) == "td":
                labels.append(_spans(element) if element.keys() else (1, 1))
                texts.append(_tokens(element) if len(element) else element.text or "")
            else:
                add_children(element, depth + 1)
                labels.append(str(tag))
                texts.append("")
            sizes.append(len(sizes) - start + 1)

    add_children(table, 1)
    return TableTree(sizes, labels, texts, int(cast(float, table.xpath("count(.//*)"))))


def _spans(cell: etree._Element) -> tuple[int, int]:
    return int(cell.get("colspan", 1)), int(cell.get("rowspan", 1))


def _tokens(cell: etree._Element) -> list[str]:
    tokens: list[str] = []
    for event, element in etree.iterwalk(cell, events=("start", "end")):
        if event == "start":
            tokens += [f"<{element.tag!s}>", *(element.text or "")]
        else:
            tokens += [f"</{element.tag!s}>", *(element.tail or "" if element.tag != "td" else "")]
    return tokens[1:-1]
