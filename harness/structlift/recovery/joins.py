"""Paragraphs and tables that a page, a column or a float has split."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from structlift.model import ROLES, Block, Kind, Relation, Section, Span
from structlift.recovery.links import Layout
from structlift.recovery.links.layout import OBJECTS
from structlift.text import apparatus
from structlift.text.captions import label_of
from structlift.text.folding import fold
from structlift.text.numbering import opens_with_number
from structlift.text.scripts import is_dense

Join = tuple[Span, Span]

_SHORTEST_OPENING = 40
_TOTAL = re.compile(r"(?:grand )?total\b|net (?:income|loss)\b|[合总] ?计", re.IGNORECASE)
_FIGURE_CELL = re.compile(r"(?:^|\| )[$(-]*+(?!(?:19|20)\d\d\b)\d[\d,.]*+[^\w|]*+(?:\||$)")
_UNFINISHED = re.compile(
    r"(?:[,，、]|\w-|\b(?:the|an?|of|and|or|to|in|for|by|with|from|that|as|at|on|is|are|its|our))$"
)
_BULLETS = tuple("(（-•·□√")


def find_joins(layout: Layout, sections: Sequence[Section], relations: Sequence[Relation]) -> tuple[Join, ...]:
    return tuple(sorted([*_paragraph_joins(layout, sections, relations), *_table_joins(layout)]))


def _paragraph_joins(layout: Layout, sections: Sequence[Section], relations: Sequence[Relation]) -> Iterator[Join]:
    blocks, document = layout.blocks, layout.document
    aside = layout.furniture.union(*(relation.spans(role) for relation in relations for role in ROLES))
    starts, ends = {span.start for span in aside}, {span.end for span in aside}
    title_edges = {edge for section in sections for edge in section.span}
    floats = (*OBJECTS, Kind.CAPTION, Kind.NOTE, Kind.FOOTNOTE)
    body = (
        at
        for at, block in enumerate(blocks)
        if block.kind not in floats and not (block.start in starts and block.end in ends)
    )
    for one, other in pairwise(body):
        first, second = blocks[one], blocks[other]
        if first.kind not in (Kind.PARAGRAPH, Kind.LIST_ITEM) or second.kind is not Kind.PARAGRAPH:
            continue
        if not (other > one + 1 or _is_new_column(first, second)) or (second.page or 0) > (first.page or 0) + 2:
            continue
        if first.end in title_edges or second.start in title_edges or first.end in ends:
            continue
        if _reads_on(document.text_of(first), document.text[second.start : min(second.start + 200, second.end)]):
            yield first.span, second.span


def _is_new_column(first: Block, second: Block) -> bool:
    if first.page != second.page or not first.bbox or not second.bbox:
        return first.page != second.page
    return second.bbox[1] < first.bbox[1] + 1 and second.bbox[0] > first.bbox[2] - 20


def _reads_on(before: str, after: str) -> bool:
    last_line = before.rpartition("\n")[2]
    if apparatus.ends_sentence(before) or _opens_item(after) or apparatus.is_apparatus(after.partition(" ")[0]):
        return False
    if is_dense(after) and any(map(is_dense, before[-8:])):
        if _opens_item(last_line) and "。" not in last_line:
            return False
        return len(before) >= _SHORTEST_OPENING // 2 and bool(
            re.search("[，。]", last_line) and re.search("[，。；]", after)
        )
    return len(before) >= _SHORTEST_OPENING and (after[0].islower() or bool(_UNFINISHED.search(before[-8:])))


def _opens_item(text: str) -> bool:
    return text.startswith(_BULLETS) or opens_with_number(text)


def _table_joins(layout: Layout) -> Iterator[Join]:
    blocks = layout.blocks
    for one, other in pairwise(at for at in layout.objects if blocks[at].kind is Kind.TABLE):
        first, second = blocks[one], blocks[other]
        if other - one > 8:
            continue
        numbers = (at for at in range(one + 1, other) if blocks[at].kind is not Kind.FOOTNOTE)
        between = [line.text for at in numbers for line in layout.lines(at) if line.span not in layout.furniture]
        says_so = [text for text in between if apparatus.is_continued(text) and len(text) < 200]
        is_next = _is_new_column(first, second) and (second.page or 0) <= (first.page or 0) + 1
        if says_so and all(text in says_so or apparatus.is_apparatus(text) for text in between):
            labels = filter(None, map(label_of, (text for text in between if text not in says_so)))
            if not any(labels):
                yield first.span, second.span
        elif is_next and all(map(apparatus.is_units, between)) and _rows_go_on(layout, first, second):
            yield first.span, second.span


def _rows_go_on(layout: Layout, first: Block, second: Block) -> bool:
    """The second table repeats the header, or has as many columns and no header of its own."""
    upper, lower = (layout.document.text_of(block).split("\n") for block in (first, second))
    if not lower[0]:
        return True
    # A total closes a table, and the same row names again open another.
    names = [{row.partition("|")[0] for row in rows[2:]} - {""} for rows in (upper, lower)]
    if _TOTAL.match(upper[-1]) or len(names[0] & names[1]) > max(len(names[1]) / 2, 1):
        return False
    if fold(upper[0]) == fold(lower[0]):
        return True
    if max(row.count("|") for row in upper) != max(row.count("|") for row in lower):
        return False
    return bool(_FIGURE_CELL.search(lower[0])) or not _FIGURE_CELL.search(upper[-1])


def share_across_joins(relations: Sequence[Relation], joins: Sequence[Join]) -> tuple[Relation, ...]:
    """Every part of a split table gets the first part's caption and the last part's notes and sources."""
    shared = list(relations)
    tables = {relation.span: at for at, relation in enumerate(relations) if relation.object == "table"}
    pairs = [(tables[first], tables[second]) for first, second in joins if first in tables and second in tables]
    heads: dict[int, int] = {}
    for one, other in pairs:
        heads[other] = heads.get(one, one)
        shared[other] = replace(
            shared[other], caption=tuple(sorted({*relations[heads[other]].caption, *shared[other].caption}))
        )
    for one, other in reversed(pairs):
        mine, theirs = shared[one], shared[other]
        shared[one] = replace(
            mine,
            caption=mine.caption or theirs.caption,
            note=mine.note or theirs.note,
            source=mine.source or theirs.source,
        )
    return tuple(shared)
