"""Laying links and continuations over a text."""

from collections.abc import Sequence
from itertools import islice

from structlift.model import ROLES, Block, Continuation, Document, Kind, Link, Relation, Role, Span
from structlift.recovery.anchoring.folding import fold
from structlift.recovery.anchoring.index import Stretch, TextIndex
from structlift.recovery.anchoring.locator import exact_hits
from structlift.recovery.anchoring.matching import REACH, best_match
from structlift.recovery.anchoring.objects import ObjectFinder
from structlift.recovery.anchoring.order import in_order
from structlift.recovery.anchoring.result import Unanchored
from structlift.recovery.anchoring.texts import find_text

_MOST_HITS = 50


def anchor_links(
    links: Sequence[Link], document: Document, shift: int | None
) -> tuple[tuple[Relation, ...], list[Unanchored]]:
    finder = ObjectFinder(links, document, shift)
    objects = _object_spans(finder, len(links))
    relations, missing = [], []
    for number, link in enumerate(links):
        span = objects.get(number)
        if span is None:
            # Without its object, a link still holds its texts together.
            span = next((Span(caption.start, caption.start) for caption in finder.captions(number)), None)
            if span is None or (link.object == "table" and (link.starts or link.bbox)):
                missing.append(Unanchored("object", link.starts or next(iter(link.caption), link.object), link.page))
        found: dict[Role, list[Span]] = {role: [] for role in ROLES}
        for role in ROLES:
            for text in link.texts(role):
                follows = role != "caption" or link.object == "figure"
                if span and (place := find_text(document, text, span, follows, found[role])):
                    found[role].append(place)
                else:
                    missing.append(Unanchored(role, text, link.page))
        if span:
            relations.append(Relation(link.object, span, *(tuple(sorted(set(found[role]))) for role in ROLES)))
    return tuple(sorted(relations, key=lambda relation: relation.span)), missing


def _object_spans(finder: ObjectFinder, count: int) -> dict[int, Span]:
    """Order settles look-alikes; an object that is listed out of order still gets its own place."""
    options = [finder.places(number) for number in range(count)]
    chosen = in_order(options)
    taken = {place.span for place in chosen.values()}
    for number, places in enumerate(options):
        best = max((place for place in places if place.span not in taken), key=lambda place: place.score, default=None)
        if best and (number not in chosen or best.score > chosen[number].score + 0.5):
            if number in chosen:
                taken.discard(chosen[number].span)
            chosen[number] = best
            taken.add(best.span)
    return {number: place.span for number, place in chosen.items()}


def anchor_continuations(
    continuations: Sequence[Continuation], document: Document, shift: int | None
) -> tuple[tuple[tuple[Span, Span], ...], list[Unanchored]]:
    """A continuation that this text has already mended is found, and needs no join."""
    joins: dict[Span, Span] = {}
    missing = []
    for continuation in continuations:
        pairs = [pair for pair in _parts(continuation, document, shift) if pair[0].span not in joins]
        if not pairs:
            missing.append(Unanchored("continuation", continuation.starts or continuation.ends, continuation.page))
        elif pairs[0][0] != pairs[0][1]:
            joins[pairs[0][0].span] = pairs[0][1].span
    return tuple(joins.items()), missing


def _parts(continuation: Continuation, document: Document, shift: int | None) -> list[tuple[Block, Block]]:
    """Pairs of blocks that end and start with the quotations, best first."""
    index = TextIndex.of(document)
    page, next_page = (
        None if shift is None or at is None else at + shift for at in (continuation.page, continuation.next_page)
    )
    window = index.whole if page is None else index.pages(page, max(page, next_page or page))
    rated = []
    for last in _hits(index, continuation.ends, window):
        first = document.block_at(index.offset(last.end - 1))
        loose_end = index.position(first.end) - last.end
        ahead = Stretch(last.end, index.around(last, 3 * REACH).end)
        seconds = [
            (document.block_at(index.offset(hit.start)), hit.start) for hit in _hits(index, continuation.starts, ahead)
        ]
        if not fold(continuation.starts):
            seconds = [(block, index.position(block.start)) for block in _stubs(document, first, continuation.starts)]
        for second, start in seconds:
            looseness = 0 if first == second else loose_end + start - index.position(second.start)
            is_off_page = page is not None and (first.page, second.page) != (page, next_page or second.page)
            rated.append(((first == second, looseness, is_off_page, start - last.end), first, second))
    return [(first, second) for _, first, second in sorted(rated, key=lambda pair: (pair[0][1], pair[0]))]


def _hits(index: TextIndex, quotation: str, window: Stretch) -> list[Stretch]:
    key = fold(quotation)
    hits = list(islice(exact_hits(index, key, window), _MOST_HITS))
    match = None if hits else best_match(index, key, window, 0.7)
    return [match.extent] if match else hits


def _stubs(document: Document, after: Block, text: str) -> list[Block]:
    """A parser that merges a table's parts leaves an empty table where each later part was."""
    block = after
    for _ in range(_MOST_HITS):
        block = document.block_at(block.end + 2)
        if block.kind is Kind.TABLE and block != after:
            return [block] if document.text_of(block) == text else []
    return []
