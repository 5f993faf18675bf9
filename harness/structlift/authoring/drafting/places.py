"""Which parts of a document to ask about: a seeded sample, spread evenly over its text."""

import random
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, islice

from langchain_text_splitters import RecursiveCharacterTextSplitter

from structlift.llm import fill
from structlift.model import ROLES, Document, Kind, Overlay, Section, Span, parents
from structlift.recovery.outline import contents_spans
from structlift.study.settings import Study
from structlift.text.folding import fold
from structlift.text.scripts import weight
from structlift.text.sections import REFERENCES, section_name

ATTEMPTS = 3

# Half are plain lookups, so that the questions do not presume that structure matters.
_MIX = ("lookup", "section", "lookup", "caption", "lookup", "note", "lookup", "section", "lookup", "source")
_PASSAGE_CHARACTERS = 1_200
_OBJECT_CHARACTERS = 2_400
_FEWEST_LETTERS = 150
# Steps of this share, wrapping round, cover a text evenly however many are taken.
_GOLDEN_STEP = 0.6180339887498949


@dataclass(frozen=True)
class Place:
    """`headings` lie above a `section` passage; `linked` are the captions, notes or sources of an `object`."""

    kind: str
    span: Span
    headings: tuple[str, ...] = ()
    linked: tuple[Span, ...] = ()
    object: str = ""


class Prompts:
    def __init__(self, study: Study) -> None:
        self._by_kind = {"lookup": study.prompt("draft_lookup"), "section": study.prompt("draft_section")}
        self._link, self.closed_book = study.prompt("draft_link"), study.prompt("closed_book")

    def of(self, place: Place, document: Document) -> str:
        return fill(
            self._by_kind.get(place.kind, self._link),
            passage=document.text_of(place.span),
            headings=" > ".join(place.headings),
            linked="\n".join(map(document.text_of, place.linked)),
            object=place.object,
            role=place.kind,
        )


def choose_places(document: Document, overlay: Overlay, count: int, seed: int) -> list[list[Place]]:
    """For each of up to `count` questions, the places to try in turn. A larger count adds to a smaller one.

    Where the document has too few places of a kind, lookups stand in.
    """
    pools = _pools(document, overlay)
    unused = {kind: list(range(len(pool))) for kind, pool in pools.items()}
    starts = {kind: [place.span.start for place in pool] for kind, pool in pools.items()}
    position, chosen = random.Random(f"{seed} {document.id}").random(), []
    for wanted in islice(cycle(_MIX), count):
        if (kind := next((kind for kind in (wanted, "lookup", *pools) if unused[kind]), None)) is None:
            break
        position = (position + _GOLDEN_STEP) % 1
        pool, free = pools[kind], unused[kind]
        is_linked = kind in ROLES  # These cluster, so each is as likely as another wherever it lies.
        aim = int(position * len(pool)) if is_linked else bisect_right(starts[kind], position * len(document.text)) - 1
        first = free.pop(bisect_left(free, aim) % len(free))
        chosen.append([pool[(first + step) % len(pool)] for step in range(min(ATTEMPTS, len(pool)))])
    return chosen


def _pools(document: Document, overlay: Overlay) -> dict[str, list[Place]]:
    contents = [*contents_spans(document), *_bibliographies(document, overlay.sections or ())]

    def is_listing(span: Span) -> bool:
        return any(listing.start < span.end and span.start < listing.end for listing in contents)

    passages = [span for span in _passages(document, Span(0, len(document.text))) if not is_listing(span)]
    lookups = [span for span in passages if _is_substantial(document, span)] or passages
    pools = {"lookup": [Place("lookup", span) for span in lookups]}
    pools["section"] = [place for place in _scoped(document, overlay.sections or ()) if not is_listing(place.span)]
    for role in ROLES:
        pools[role] = [
            Place(role, _head(document, item.span), linked=item.spans(role), object=item.object)
            for item in overlay.relations or ()
            # Of a figure without text, there is nothing to ask that its caption alone does not answer.
            if item.spans(role) and (item.span.end > item.span.start or role != "caption")
        ]
    return pools


def _bibliographies(document: Document, sections: Sequence[Section]) -> Iterator[Span]:
    """A question drawn from one is about some other document."""
    ends = [*(section.span.start for section in sections[1:]), len(document.text)]
    for section, end in zip(sections, ends, strict=False):
        if section_name(section.title) in REFERENCES:
            yield Span(section.span.start, end)


def _scoped(document: Document, sections: Sequence[Section]) -> Iterator[Place]:
    above = parents(section.level for section in sections)
    for number, section in enumerate(sections):
        end = sections[number + 1].span.start if number + 1 < len(sections) else len(document.text)
        titles, at = list[str](), number
        while at >= 0 and len(titles) < 6:
            titles, at = [sections[at].title, *titles], above[at]
        for span in _passages(document, Span(section.span.end, end)) if section.title else ():
            if _is_substantial(document, span):
                yield Place("section", span, tuple(filter(None, titles)))


def _passages(document: Document, within: Span, size: int = _PASSAGE_CHARACTERS) -> Iterator[Span]:
    splitter = RecursiveCharacterTextSplitter(
        ["\n\n", "\n", ". ", "。", " ", ""], keep_separator="end", chunk_size=size, chunk_overlap=0
    )
    end = within.start
    for text in splitter.split_text(document.text_of(within)):
        start = document.text.find(text, end)
        end = start + len(text)
        yield Span(start, end)


def _head(document: Document, span: Span) -> Span:
    return next(_passages(document, span, _OBJECT_CHARACTERS), span)


def _is_substantial(document: Document, span: Span) -> bool:
    is_prose_or_table = document.block_at((span.start + span.end) // 2).kind not in (Kind.FORMULA, Kind.CODE)
    return is_prose_or_table and weight(fold(document.text_of(span))) >= _FEWEST_LETTERS
