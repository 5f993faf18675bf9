"""Columns of prose that a file draws row by row, put one after another."""

from itertools import pairwise

from structlift.readers.pdf.fragments import Fragment
from structlift.text.scripts import weight

_SHORTEST_PROSE = 18
_FEWEST_HOPS = 2
_MOST_COLUMNS = 8
_FULL = 0.6
_WIDEST_STEP_EMS = 3


def by_column(fragments: list[Fragment], most: int = _MOST_COLUMNS) -> list[Fragment]:
    hops = [index for index, (line, beside) in enumerate(pairwise(fragments)) if _hops(line, beside)]
    if len(hops) < _FEWEST_HOPS or most < 2:
        return fragments
    ordered: list[Fragment] = []
    tried = -1
    for hop in hops:
        if hop < max(len(ordered), tried):
            continue
        gutter = fragments[hop + 1].left - _indent(fragments[hop], fragments[hop + 1])
        start, tried = _band(fragments, hop, gutter, len(ordered))
        band = fragments[start:tried]
        left, right = [part for part in band if part.left < gutter], [part for part in band if part.left >= gutter]
        if sum(start <= other < tried for other in hops) >= _FEWEST_HOPS and _flows(left) and _flows(right):
            ordered += fragments[len(ordered) : start] + by_column(left, most - 1) + by_column(right, most - 1)
    return ordered + fragments[len(ordered) :]


def _hops(line: Fragment, beside: Fragment) -> bool:
    if beside.left <= line.right or abs(beside.top - line.top) > 1.5 * line.size:
        return False
    return _is_prose(line) and _is_prose(beside)


def _indent(line: Fragment, beside: Fragment) -> float:
    """How far left of `beside` the other lines of its column may start."""
    return min(0.9 * (beside.left - line.right), 2.5 * line.size)


def _is_prose(line: Fragment) -> bool:
    return weight(line.text) >= _SHORTEST_PROSE and sum(map(str.isalpha, line.text)) > len(line.text) / 2


def _band(fragments: list[Fragment], hop: int, gutter: float, first: int) -> tuple[int, int]:
    """The fragments around a hop, as far as one that spans both columns or a blank strip across them."""

    def belongs(part: Fragment, neighbour: Fragment) -> bool:
        spans = part.left < gutter and part.right > gutter + 2 * part.size
        return not spans and abs(part.top - neighbour.top) < _WIDEST_STEP_EMS * max(part.size, neighbour.size)

    start, end = hop, hop + 2
    while start > first and belongs(fragments[start - 1], fragments[start]):
        start -= 1
    while end < len(fragments) and belongs(fragments[end], fragments[end - 1]):
        end += 1
    return start, end


def _flows(lines: list[Fragment]) -> bool:
    """Lines of prose fill their column and go on in mid-sentence. The cells of a table do not."""
    width = max(line.right - line.left for line in lines)
    full = [line for line in lines if line.right - line.left > _FULL * width and _is_prose(line)]
    going_on = sum(line.text[0].isalpha() and not line.text[0].isupper() for line in lines)
    return len(full) > len(lines) / 2 and going_on >= len(lines) / 3
