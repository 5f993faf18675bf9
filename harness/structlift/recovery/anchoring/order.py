"""Choosing one place for each of a sequence of things, so that they stay in order."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from structlift.model import Span

Item = TypeVar("Item")

MOST_PLACES = 13


class Place(NamedTuple):
    """An empty span that is a block of its own (`taken`) holds one thing only, as any other span does."""

    span: Span
    score: float
    taken: bool = False


class _Chain(NamedTuple):
    total: int
    item: int
    place: Place
    before: int


def in_order(options: Sequence[Sequence[Place]]) -> dict[int, Place]:
    """The places, at most one per item, that follow each other and score most together. Ties go to the earlier."""
    chains: list[_Chain] = []
    # The best chain that ends by each offset; both lists rise.
    ends: list[int] = []
    best: list[int] = []
    for item, places in enumerate(options):
        fresh = len(chains)
        for place in sorted(places):
            before = best[at - 1] if (at := bisect_right(ends, place.span.start)) else -1
            total = round(place.score * 1000) + (chains[before].total if at else 0)
            chains.append(_Chain(total, item, place, before))
        for number in range(fresh, len(chains)):
            total, _, place, _ = chains[number]
            end = max(place.span.end, place.span.start + place.taken)
            at = bisect_right(ends, end)
            if at and chains[best[at - 1]].total >= total:
                continue
            while at < len(best) and chains[best[at]].total <= total:
                at += 1
            beaten = slice(bisect_left(ends, end), at)
            ends[beaten], best[beaten] = [end], [number]
    chosen, number = {}, best[-1] if best else -1
    while number >= 0:
        chosen[chains[number].item] = chains[number].place
        number = chains[number].before
    return dict(reversed(chosen.items()))


def near_rank(candidates: Sequence[Item], rank: int, count: int) -> Sequence[Item]:
    """A few candidates for the `rank`th of `count` alike things, so that many repeats never cost their square."""
    first = min(rank * len(candidates) // count - MOST_PLACES // 2, len(candidates) - MOST_PLACES)
    return candidates[max(first, 0) : max(first, 0) + MOST_PLACES]


def ranks(keys: Sequence[object]) -> list[tuple[int, int]]:
    """For each key, how many equal ones come before it, and how many there are."""
    counts: dict[object, int] = {}
    before = []
    for key in keys:
        before.append(counts.get(key, 0))
        counts[key] = before[-1] + 1
    return [(rank, counts[key]) for rank, key in zip(before, keys, strict=True)]
