"""The worst documents' compared pairs as data for the page, with their differences marked."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from rapidfuzz.distance import Indel

from structlift.errors import LimitError
from structlift.readers.tables import html_rows
from structlift.scoring.collection.result import Comparisons
from structlift.scoring.samples import Pair
from structlift.text.scripts import DENSE

_MOST_CHARACTERS = 6_000_000
_TOKEN = re.compile(rf"[^\W{DENSE}]+|\s+|.")


def marked_documents(documents: Mapping[str, Comparisons]) -> list[dict[str, Any]]:
    """The documents share the page's room equally."""
    share = _MOST_CHARACTERS // max(len(documents), 1)
    return [
        {"id": id, "count": found.count, "pairs": list(_within(found.worst, share))} for id, found in documents.items()
    ]


def _within(pairs: Sequence[Pair], room: int) -> Iterator[dict[str, Any]]:
    for pair in pairs:
        if room <= 0:
            return
        room -= len(pair.gold) + len(pair.pred)
        sides = (pair.kind == "table" and _marked_tables(pair)) or _marked_texts(pair)
        yield {"kind": pair.kind, "value": pair.value, "sides": sides}


def _marked_texts(pair: Pair) -> list[dict[str, Any]]:
    """Each side as runs of (text, whether the other side lacks it)."""
    sides = _TOKEN.findall(pair.gold), _TOKEN.findall(pair.pred)
    runs = (groupby(marked, key=lambda item: item[1]) for marked in _marked(*sides))
    return [{"runs": [("".join(token for token, _ in run), differs) for differs, run in side]} for side in runs]


def _marked_tables(pair: Pair) -> list[dict[str, Any]]:
    """Each side as rows of (text, colspan, rowspan, whether the other side lacks the cell); nothing if unreadable."""
    try:
        tables = html_rows(pair.gold), html_rows(pair.pred)
    except LimitError:
        return []
    if (pair.gold and not tables[0]) or (pair.pred and not tables[1]):
        return []
    cells = _marked(*([cell for row in rows for cell in row] for rows in tables))
    return [
        {"rows": [[(*cell, next(marks)[1]) for cell in row] for row in rows]}
        for rows, marks in zip(tables, cells, strict=True)
    ]


def _marked(gold: Sequence[Hashable], pred: Sequence[Hashable]) -> list[Iterator[tuple[Any, bool]]]:
    numbers: dict[Hashable, int] = {}
    edits = Indel.editops(*([numbers.setdefault(item, len(numbers)) for item in side] for side in (gold, pred)))
    lost = {edit.src_pos for edit in edits if edit.tag == "delete"}
    added = {edit.dest_pos for edit in edits if edit.tag == "insert"}
    return [
        iter([(item, place in changed) for place, item in enumerate(side)])
        for side, changed in ((gold, lost), (pred, added))
    ]
