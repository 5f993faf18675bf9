"""A normalised table as the tree that TEDS compares."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from lxml import etree

from structlift import limits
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


def _tree_below(table: etree._Element) -> TableTree:
    sizes: list[int] = []
    labels: list[Hashable] = []
    texts: list[Sequence[str]] = []
    starts: list[int] = []
    markup = 0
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
            labels.append((int(element.get("colspan", 1)), int(element.get("rowspan", 1))))
            texts.append(_tokens(element) if len(element) else element.text or "")
            markup += len(list(element.iterdescendants()))
        else:
            labels.append(str(element.tag))
            texts.append("")
    return TableTree(sizes[:-1], labels[:-1], texts[:-1], len(sizes) - 1 + markup)


def _tokens(cell: etree._Element) -> list[str]:
    tokens: list[str] = []
    for event, element in etree.iterwalk(cell, events=("start", "end")):
        if event == "start":
            tokens += [f"<{element.tag!s}>", *(element.text or "")]
        else:
            tokens += [f"</{element.tag!s}>", *(element.tail or "" if element.tag != "td" else "")]
    return tokens[1:-1]
