"""Many documents as one text, in which each is a section of level 0 that carries its name and title."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, takewhile
from typing import Self

from structlift.model import ROLES, Block, Document, Kind, Overlay, Relation, Section, Span
from structlift.text.folding import fold

_GAP = "\n\n"
_OPENING_BLOCKS = 24
# A name and title are paid for in every context that draws on the document.
_LONGEST_TITLE = 100
# Every SEC filing opens with the same large words. What tells them apart stands above this note.
_REGISTRANT_NOTE = re.compile(r"\(?\s*exact\s+name\s+of\s+registrant", re.IGNORECASE)
_COVER_CHARACTERS = 5_000


def title_of(document: Document) -> str:
    """A filing's registrant, or the largest type on the first page, or else a first heading or short first line."""
    if note := _REGISTRANT_NOTE.search(document.text, 0, _COVER_CHARACTERS):
        lines = [line for line in document.text[: note.start()].splitlines() if any(map(str.isalnum, line))]
        if lines and len(name := " ".join(lines[-1].replace("_", " ").split())) <= _LONGEST_TITLE:
            return name
    blocks = document.blocks[:_OPENING_BLOCKS]
    opening = [
        block
        for block in takewhile(lambda block: block.page == blocks[0].page, blocks)
        if block.kind in (Kind.HEADING, Kind.PARAGRAPH) and any(map(str.isalpha, document.text_of(block)))
    ]
    if not opening:
        return ""
    block = max(opening, key=_type_size)
    title = " ".join(document.text_of(block).split())
    if len(title) <= _LONGEST_TITLE:
        return title
    stands_out = block.kind is Kind.HEADING or _type_size(block) > min(map(_type_size, opening))
    return title[: _LONGEST_TITLE + 1].rsplit(" ", 1)[0] if stands_out else ""


def _type_size(block: Block) -> float:
    return (block.style and block.style.size) or 0


@dataclass(frozen=True)
class Members:
    """The documents in a joined text: each one's id, its name and title as contexts show them, and its span."""

    ids: Sequence[str]
    labels: Sequence[str]
    spans: Sequence[Span]

    @classmethod
    def of(cls, ids: Sequence[str], titles: Sequence[str], lengths: Sequence[int]) -> Self:
        labels = [id if fold(title) in fold(id) else f"{id}: {title}" for id, title in zip(ids, titles, strict=True)]
        return cls(ids, labels, joined_spans(lengths))

    def at(self, offset: int) -> int:
        """The number of the document that holds `offset`."""
        return bisect_right(self.spans, offset, key=lambda span: span.start) - 1

    def spans_of(self, each: Sequence[Sequence[Span]]) -> list[Span]:
        return [span.moved(by) for spans, (by, _) in zip(each, self.spans, strict=True) for span in spans]

    def overlay_of(self, each: Sequence[Overlay]) -> Overlay:
        sections: list[Section] = []
        relations: list[Relation] = []
        joins: list[tuple[Span, Span]] = []
        for overlay, label, (by, _) in zip(each, self.labels, self.spans, strict=True):
            sections.append(Section(0, label, Span(by, by)))
            sections += [replace(section, span=section.span.moved(by)) for section in overlay.sections or ()]
            for relation in overlay.relations or ():
                texts = (tuple(span.moved(by) for span in relation.spans(role)) for role in ROLES)
                relations.append(Relation(relation.object, relation.span.moved(by), *texts))
            joins += [(first.moved(by), second.moved(by)) for first, second in overlay.joins]
        return Overlay(tuple(sections), tuple(relations), tuple(joins))

    def bare(self) -> Overlay:
        """The documents, with no structure inside them."""
        return self.overlay_of([Overlay()] * len(self.ids))


def joined(texts: Sequence[str]) -> str:
    return _GAP.join(texts)


def joined_spans(lengths: Sequence[int]) -> list[Span]:
    """Where texts of these lengths lie once they are joined."""
    starts = accumulate((length + len(_GAP) for length in lengths), initial=0)
    return [Span(start, start + length) for start, length in zip(starts, lengths, strict=False)]
