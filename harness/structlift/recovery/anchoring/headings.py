"""Laying an outline over a text."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from structlift.model import Document, Heading, Section, Span, parents
from structlift.recovery.anchoring.index import Stretch, TextIndex
from structlift.recovery.anchoring.order import Place, in_order
from structlift.recovery.anchoring.titles import CERTAIN, TitleFinder

# Letters searched for all the doubtful headings together, and at least for each.
_SEARCHED = 50_000_000
_LEAST_SEARCHED = 20_000
# The score of the place where a person saw the heading, which outweighs any that a search finds.
_SEEN = 100


def anchor_headings(
    outline: Sequence[Heading], document: Document, shift: int | None
) -> tuple[tuple[Section, ...], list[Heading]]:
    """The sections in text order, and the headings that were not found."""
    seen = {number: span for number, heading in enumerate(outline) if (span := heading.seen_in(document.text))}
    if len(seen) == len(outline):
        return _sections(outline, sorted((span, number) for number, span in seen.items())), []
    finder = TitleFinder([heading.as_printed() for heading in outline], document, shift)
    fixed = {number: Place(span, _SEEN) for number, span in seen.items()}
    options = [[fixed[number]] if number in fixed else finder.whole_lines(number) for number in range(len(outline))]
    chosen = in_order(options)
    certain = {number: place for number, place in chosen.items() if place.score >= CERTAIN}
    searched: set[tuple[int, Stretch]] = set()
    # What the first round finds narrows the windows of the second.
    for _ in range(2):
        if doubtful := set(_windows(finder, TextIndex.of(document), certain, len(outline))) - searched:
            for number, window in doubtful:
                options[number] += [] if number in fixed else finder.search(number, window)
            searched |= doubtful
            certain = chosen = in_order(options)
    chosen = dict(sorted((chosen | fixed).items()))
    above = parents(heading.level for heading in outline)
    spans = {number: place.span for number, place in chosen.items()}
    if 2 * len(chosen) > len(outline):
        pages = {number: finder.page(number) for number in range(len(outline)) if not options[number]}
        _open_pages(spans, pages, document, len(outline))
    _imply_parents(spans, above)
    placed = sorted((span, number) for number, span in spans.items())
    missing = []
    for number, heading in enumerate(outline):
        if number not in chosen and (number in spans or not _insert(number, options[number], placed, outline, above)):
            missing.append(heading)
    return _sections(outline, placed), missing


def _sections(outline: Sequence[Heading], placed: list[tuple[Span, int]]) -> tuple[Section, ...]:
    return tuple(Section(outline[at].level, outline[at].title, span, outline[at].ignorable) for span, at in placed)


def _windows(
    finder: TitleFinder, index: TextIndex, certain: dict[int, Place], count: int
) -> Iterator[tuple[int, Stretch]]:
    """Where to search for each doubtful heading: around its page, or else between its certain neighbours."""
    reach = max(_SEARCHED // max(count - len(certain), 1), _LEAST_SEARCHED)
    for before, after in pairwise([-1, *certain, count]):
        if after - before == 1:
            continue
        start = index.position(certain[before].span.end) if before >= 0 else 0
        end = index.position(certain[after].span.start) if after < count else index.whole.end
        for number in range(before + 1, after):
            likely = start + (end - start) * (number - before) // (after - before)
            between = Stretch(max(start, likely - reach), min(end, likely + reach))
            # What follows the heading may run past the next one.
            yield number, finder.page_window(number) or Stretch(between.start, index.around(between, 100).end)


def _open_pages(spans: dict[int, Span], lost: dict[int, int | None], document: Document, count: int) -> None:
    """A lost title opens its page if no heading before it is there: parsers take such titles for running headers."""
    limits = [len(document.text)] * (count + 1)
    for number in reversed(range(count)):
        limits[number] = spans[number].start if number in spans else limits[number + 1]
    end = 0
    for number in range(count):
        page = document.page_spans.get(lost.get(number) or 0)
        if page and end <= page.start <= limits[number]:
            spans[number] = Span(page.start, page.start)
        end = spans[number].end if number in spans else end


def _imply_parents(spans: dict[int, Span], above: list[int]) -> None:
    """A missing parent opens where its first placed child does, so that the children keep their own path."""
    for number in sorted(spans):
        start, parent = spans[number].start, above[number]
        while parent >= 0 and parent not in spans:
            spans[parent], parent = Span(start, start), above[parent]


def _insert(
    number: int, options: list[Place], placed: list[tuple[Span, int]], outline: Sequence[Heading], above: list[int]
) -> bool:
    """Place a heading that this text has in another reading order, if that changes nobody's parent."""
    level = outline[number].level
    for place in sorted(options, key=lambda place: -place.score):
        if place.score < 2:
            break
        at = bisect_left(placed, (place.span, number))
        if at and placed[at - 1][0].end > place.span.start:
            continue
        if at < len(placed) and (placed[at][0].start < place.span.end or outline[placed[at][1]].level > level):
            continue
        parent = placed[at - 1][1] if at else -1
        while parent >= 0 and outline[parent].level >= level:
            parent = above[parent]
        if parent == above[number]:
            placed.insert(at, (place.span, number))
            return True
    return False
