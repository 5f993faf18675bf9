"""A normalised table as the tree that TEDS compares."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import lxml.html
from lxml import etree

from structlift import limits


class TableTree(NamedTuple):
    """The nodes below `table`, in postorder. A cell is a leaf: its label is its spans, its text a list of tokens."""

    sizes: list[int]
    labels: list[Hashable]
    texts: list[Sequence[str]]
    elements: int  # counts the markup inside cells too


def table_tree(html: str) -> TableTree | None:
    """None unless `html` is a whole document with a table in its body, and that table's spans are integers."""
    parser = lxml.html.HTMLParser(remove_comments=True, encoding="utf-8", huge_tree=True)
    try:
        table = lxml.html.fromstring(html.encode(errors="replace"), parser=parser).find("body/table")
        return None if table is None else _tree_below(table)
    except (etree.ParserError, ValueError):
        return None


def _tree_below(table: etree._Element) -> TableTree:
    sizes: list[int] = []
    labels: list[Hashable] = []
    texts: list[Sequence[str]] = []
    starts: list[int] = []
    markup = cells = 0
    walk = etree.iterwalk(table, events=("start", "end"))
    for event, element in walk:
        if event == "start":
            starts.append(len(sizes))
            limits.require_within(len(starts), limits.NESTING, "levels of nesting in a table")
            if element.tag == "td":
                walk.skip_subtree()
            continue
        sizes.append(len(sizes) - starts.pop() + 1)
        if element.tag == "td":
            cells += 1
            labels.append((int(element.get("colspan", 1)), int(element.get("rowspan", 1))))
            texts.append(_tokens(element) if len(element) else element.text or "")
            markup += sum(1 for _ in element.iterdescendants())
        else:
            labels.append(element.tag)
            texts.append("")
    limits.require_within(cells, limits.TABLE_CELLS, "cells in a table")
    return TableTree(sizes[:-1], labels[:-1], texts[:-1], len(sizes) - 1 + markup)


def _tokens(cell: etree._Element) -> list[str]:
    tokens: list[str] = []
    for event, element in etree.iterwalk(cell, events=("start", "end")):
        if event == "start":
            tokens += [f"<{element.tag!s}>", *(element.text or "")]
        else:
            tokens += [f"</{element.tag!s}>", *(element.tail or "" if element.tag != "td" else "")]
    return tokens[1:-1]
