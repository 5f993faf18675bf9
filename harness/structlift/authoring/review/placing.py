"""A text as the lines that a person picks from, and a structure with each part's place among them."""

from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from rapidfuzz import fuzz

from structlift.model import ROLES, Document, Heading, Kind, Link, Overlay, Relation, Span, Structure
from structlift.recovery.anchoring import Anchoring
from structlift.scoring.pairing import pair_alike
from structlift.text.folding import fold
from structlift.text.furniture import LINE
from structlift.text.scripts import weight

Item = dict[str, Any]

_WHOLE = (Kind.TABLE, Kind.FIGURE, Kind.FORMULA, Kind.CODE, Kind.HEADING)
_TITLE_LETTERS = 100


class Placer:
    """Every part of a structure is kept. One that the text lacks has None for its span `at` and its `line`."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.lines = list(_lines(document))
        self._starts = [line["at"][0] for line in self.lines]

    def place(self, span: Span | None) -> Item:
        if span is None or not self.lines:
            return {"at": None, "line": None}
        return {"at": list(span), "line": max(bisect_right(self._starts, span.start) - 1, 0)}

    def structure(self, structure: Structure, anchoring: Anchoring) -> Item:
        return {
            "outline": list(self._outline(structure.outline or (), anchoring)),
            "links": list(self._links(structure.links or (), anchoring.overlay.relations or ())),
        }

    def _outline(self, outline: Sequence[Heading], anchoring: Anchoring) -> Iterator[Item]:
        spans: dict[tuple[int, str], deque[Span]] = defaultdict(deque)
        for section in anchoring.overlay.sections or ():
            spans[section.level, section.title].append(section.span)
        waiting = Counter((heading.level, heading.title) for heading in outline)
        lost = {(part.text, part.page) for part in anchoring.unanchored if part.part == "heading"}
        for heading in outline:
            free = spans[key := (heading.level, heading.title)]
            is_lost = len(free) < waiting[key] and (heading.title or heading.starts, heading.page) in lost
            waiting[key] -= 1
            span = free.popleft() if free and not is_lost else None
            yield asdict(heading) | self.place(span if heading.title or span is None else self._lost_title(span))

    def _lost_title(self, span: Span) -> Span:
        """A heading without a title is anchored where its section opens, which is just after its printed title."""
        number = bisect_right(self._starts, span.start) - 1
        if span.end > span.start or number < 1 or not self.lines[number]["text"]:
            return span
        before = self.lines[number - 1]
        is_title = before["kind"] in {"paragraph", "heading"} and 0 < weight(fold(before["text"])) <= _TITLE_LETTERS
        return Span(*before["at"]) if is_title and self._starts[number] == span.start else span

    def _links(self, links: Sequence[Link], relations: Sequence[Relation]) -> Iterator[Item]:
        found = self._document.describe(Overlay(relations=tuple(relations))).links or ()
        partners = dict(pair_alike(list(map(_likeness, links)), list(map(_likeness, found))))
        for number, link in enumerate(links):
            relation = relations[partners[number]] if number in partners else None
            texts = {
                role: [self._text(text, relation.spans(role) if relation else ()) for text in link.texts(role)]
                for role in ROLES
            }
            yield asdict(link) | texts | self.place(relation.span if relation else None)

    def _text(self, text: str, spans: Sequence[Span]) -> Item:
        likeness, span = max(((fuzz.ratio(text, self._document.text_of(at)), at) for at in spans), default=(0, None))
        return {"text": text} | self.place(span if likeness >= 50 else None)


def _likeness(link: Link) -> str:
    return " ".join([link.object, str(link.page), link.starts, *(text[:60] for r in ROLES for text in link.texts(r))])


def _lines(document: Document) -> Iterator[Item]:
    for block in document.blocks:
        if block.kind in _WHOLE:
            spans = [(block.start, block.end)]
        else:
            spans = [line.span() for line in LINE.finditer(document.text, block.start, block.end)]
        for start, end in spans:
            text = document.text[start:end]
            yield {"at": (start, end), "page": block.page, "kind": block.kind.value, "box": block.bbox, "text": text}
