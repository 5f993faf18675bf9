"""Laying links over a text."""

from collections.abc import Sequence

from structlift.model import ROLES, Document, Link, Relation, Role, Span
from structlift.recovery.anchoring.objects import ObjectFinder
from structlift.recovery.anchoring.order import in_order
from structlift.recovery.anchoring.result import Unanchored
from structlift.recovery.anchoring.texts import find_text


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
            # The longest first, since a short text may be the opening of a long one.
            for text in sorted(link.texts(role), key=len, reverse=True):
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
