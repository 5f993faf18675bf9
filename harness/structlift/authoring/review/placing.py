"""A text as the lines that a person picks from, and a structure with each part's place among them."""

from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from rapidfuzz import fuzz

from structlift.authoring.review.pinning import pinned
from structlift.model import ROLES, Continuation, Document, Heading, Kind, Link, Overlay, Relation, Span, Structure
from structlift.recovery.anchoring import Anchoring, Locator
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
        self.document = document
        self.lines = list(_lines(document))
        self._starts = [line["at"][0] for line in self.lines]

    def place(self, span: Span | None) -> Item:
        if span is None or not self.lines:
            return {"at": None, "line": None}
        return {"at": list(span), "line": max(bisect_right(self._starts, span.start) - 1, 0)}

    def structure(self, structure: Structure, anchoring: Anchoring) -> Item:
        return {
            "outline": _in_text_order(self._outline(structure.outline or (), anchoring)),
            "links": _in_text_order(self._links(structure.links or (), anchoring.overlay.relations or ())),
            "continuations": _in_text_order(self._continuations(structure.continuations, anchoring)),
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
            if seen := heading.seen_in(self.document.text):
                span = seen
            elif span and not heading.title:
                span = self._lost_title(span)
            yield asdict(pinned(heading, span, self.document) if span else heading) | self.place(span)

    def _lost_title(self, span: Span) -> Span:
        """A heading without a title is anchored where its section opens, which is just after its printed title."""
        number = bisect_right(self._starts, span.start) - 1
        if span.end > span.start or number < 1 or not self.lines[number]["text"]:
            return span
        before = self.lines[number - 1]
        is_title = before["kind"] in {"paragraph", "heading"} and 0 < weight(fold(before["text"])) <= _TITLE_LETTERS
        return Span(*before["at"]) if is_title and self._starts[number] == span.start else span

    def _links(self, links: Sequence[Link], relations: Sequence[Relation]) -> Iterator[Item]:
        found = self.document.describe(Overlay(relations=tuple(relations))).links or ()
        partners = dict(pair_alike(list(map(_likeness, links)), list(map(_likeness, found))))
        for number, link in enumerate(links):
            relation = relations[partners[number]] if number in partners else None
            texts = {
                role: [self._text(text, relation.spans(role) if relation else ()) for text in link.texts(role)]
                for role in ROLES
            }
            yield asdict(link) | texts | self.place(relation.span if relation else None)

    def _text(self, text: str, spans: Sequence[Span]) -> Item:
        likeness, span = max(((fuzz.ratio(text, self.document.text_of(at)), at) for at in spans), default=(0, None))
        return {"text": text} | self.place(span if likeness >= 50 else None)

    def _continuations(self, continuations: Sequence[Continuation], anchoring: Anchoring) -> Iterator[Item]:
        """Each stands on the first line of the part that goes on. `after` is the last line of the other."""
        joins = anchoring.overlay.joins
        found = self.document.describe(Overlay(joins=joins)).continuations
        partners = dict(pair_alike(list(map(_seam, continuations)), list(map(_seam, found))))
        lost = {(part.text, part.page) for part in anchoring.unanchored if part.part == "continuation"}
        for number, continuation in enumerate(continuations):
            after = going_on = None
            if number in partners:
                first, second = joins[partners[number]]
                after, going_on = Span(max(first.end - 1, first.start), first.end), Span(second.start, second.start)
            elif (continuation.starts or continuation.ends, continuation.page) not in lost:
                after = going_on = self._mended(continuation)
            yield asdict(continuation) | self.place(going_on) | {"after": self.place(after)}

    def _mended(self, continuation: Continuation) -> Span | None:
        """Where the text has the two parts as one already."""
        pages = [page for page in (continuation.page, continuation.next_page) if page]
        found = Locator(self.document).locate(continuation.starts, pages)
        return found[0].spans[0] if found else None


def _in_text_order(items: Iterable[Item]) -> list[Item]:
    """One that the text lacks stays behind the one that it followed."""
    ranked, at = [], [0, 0]
    for item in items:
        at = item["at"] or at
        ranked.append((at, item))
    return [item for _, item in sorted(ranked, key=lambda pair: pair[0])]


def _seam(continuation: Continuation) -> str:
    return f"{continuation.page} {continuation.ends} {continuation.starts}"


def _likeness(link: Link) -> str:
    return " ".join([link.object, str(link.page), link.starts, *(text[:60] for r in ROLES for text in link.texts(r))])


def _lines(document: Document) -> Iterator[Item]:
    for number, block in enumerate(document.blocks):
        if block.kind in _WHOLE:
            spans = [(block.start, block.end)]
        else:
            spans = [line.span() for line in LINE.finditer(document.text, block.start, block.end)]
        for start, end in spans:
            line = {"at": (start, end), "text": document.text[start:end]}
            yield line | {"block": number, "page": block.page, "kind": block.kind.value, "box": block.bbox}
