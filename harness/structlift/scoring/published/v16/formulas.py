"""MGAM, the formula match of v1.6: the predictions are cut and joined in several ways, and the best one counts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, groupby, pairwise, product
from math import prod

import numpy as np
from rapidfuzz.distance import Levenshtein

from structlift import limits
from structlift.scoring.pairing import assign, ned_matrix
from structlift.scoring.protocols import Protocol
from structlift.scoring.published.elements import INLINE, Element
from structlift.scoring.published.matching import Item, Match, as_array, items, quick_match, split_rows
from structlift.scoring.published.v16.latex import cases_as_arrays

_MOST_ROWS_TO_CUT, _MOST_CUTTINGS = 8, 128
_MOST_COMPARISONS = 20_000_000
_TIE = 1e-9


def match_formulas(
    gold: Sequence[Item], pred: Sequence[Element], mixed: list[Match], protocol: Protocol
) -> list[Match]:
    """One match for each gold row. `mixed` holds the rows' matches from among text and formulas together."""
    rewritten = [replace(element, raw=cases_as_arrays(element.raw)) for element in pred]
    ranked = []
    for is_rewritten, given in enumerate([pred, rewritten] if rewritten != pred else [pred]):
        for matches in chain([] if is_rewritten else [mixed], _attempts(gold, given, protocol)):
            matches = [found for found in matches if found.gold]
            if len(matches) == len(gold) and not any(found.has_text for found in matches):
                ranked.append(((*_loss(matches), -is_rewritten), matches))
    return min(ranked, key=lambda entry: entry[0])[1]


def _loss(matches: Sequence[Match]) -> tuple[float, float]:
    keys = [found.keys() for found in matches if found.pred]
    edits, length = sum(Levenshtein.distance(*pair) for pair in keys), sum(max(map(len, pair)) for pair in keys)
    return round(sum(found.cost for found in matches), 9), edits / max(length, 1)


def _attempts(gold: Sequence[Item], pred: Sequence[Element], protocol: Protocol) -> Iterator[list[Match]]:
    whole, rows = items(pred, protocol), [split_rows(element) for element in pred]
    yield quick_match(gold, items(sorted(pred, key=lambda element: element.kind == INLINE), protocol), protocol)
    yield _assigned(gold, whole)
    yield _aligned(gold, whole, gaps=False)
    if prod(2 ** (len(parts) - 1) for parts in rows if len(parts) <= _MOST_ROWS_TO_CUT) <= _MOST_CUTTINGS:
        for cutting in product(*(_cuttings(*formula, protocol) for formula in zip(pred, rows, strict=True))):
            yield _assigned(gold, items(list(chain(*cutting)), protocol))
    if any(parts[1:] for parts in rows):
        for gaps in (False, True):
            yield _aligned(gold, items(list(chain(*rows)), protocol), gaps=gaps)


def _cuttings(whole: Element, rows: Sequence[Element], protocol: Protocol) -> list[list[Element]]:
    def joined(group: Sequence[Element]) -> Element:
        return replace(group[0], raw=as_array([row.raw for row in group], protocol)) if group[1:] else group[0]

    places = range(1, len(rows) if len(rows) <= _MOST_ROWS_TO_CUT else 0)
    cuts = [(0, *chosen, len(rows)) for count in places for chosen in combinations(places, count)]
    return [[whole], *([joined(rows[start:stop]) for start, stop in pairwise(edges)] for edges in cuts)]


def _assigned(gold: Sequence[Item], pred: Sequence[Item]) -> list[Match]:
    partners = dict(assign(ned_matrix([item.key for item in gold], [item.key for item in pred])))
    return [Match([item], [pred[partners[row]]] if row in partners else []) for row, item in enumerate(gold)]


def _aligned(gold: Sequence[Item], pred: Sequence[Item], *, gaps: bool) -> list[Match]:
    """The cheapest match in order, where a gold row takes a group of rows and skipping either side costs 1."""
    formulas = [list(rows) for _, rows in groupby(pred, lambda item: id(item.element.whole or item.element))]
    groups = list(_groups(formulas, len(gold), gaps=gaps))
    limits.require_within(len(gold) * len(groups), _MOST_COMPARISONS, "comparisons to match one page's formulas")
    costs = ned_matrix([item.key for item in gold], [" ".join(pred[i].key for i in group) for group in groups])
    costs += [_TIE * (pred[group[0]].element.kind == INLINE) for group in groups]
    starts, stops = (np.array([group[end] for group in groups], int) - end for end in (0, -1))
    # totals[row, n] is for that many gold rows and the first n predictions, less n, so that skipping one is free.
    totals, gains = np.zeros((len(gold) + 1, len(pred) + 1)), costs - (stops - starts)
    for row in range(len(gold)):
        reached = totals[row] + 1
        np.minimum.at(reached, stops, totals[row, starts] + gains[row])
        totals[row + 1] = np.minimum.accumulate(reached)
    matches, stop = [], len(pred)
    for row in reversed(range(len(gold))):
        best = np.flatnonzero((stops <= stop) & (totals[row, starts] + gains[row] == totals[row + 1, stop]))
        group = groups[best[0]] if len(best) else ()
        matches.append(Match([gold[row]], [pred[index] for index in group], spaced=True))
        stop = group[0] if group else stop
    return matches[::-1]


def _groups(formulas: Sequence[Sequence[Item]], gold_rows: int, *, gaps: bool) -> Iterator[tuple[int, ...]]:
    """Rows of one formula, or of consecutive ones that are not inline."""
    sources = [number for number, rows in enumerate(formulas) for _ in rows]
    inline = {number for number, rows in enumerate(formulas) if rows[0].element.kind == INLINE}
    surplus = abs(len(sources) - gold_rows)
    most = 12 if gold_rows > 1 and surplus >= 2 else 10
    most_omitted = 0 if not gaps else 2 if surplus >= 3 else int(surplus > 0 or len(sources) >= 4)
    for first in range(len(sources)):
        for last in range(first, min(first + most + most_omitted, len(sources))):
            spanned = range(sources[first], sources[last] + 1)
            if len(spanned) > 1 and not inline.isdisjoint(spanned):
                break
            for count in range(max(last - first + 1 - most, 0), most_omitted + 1):
                for omitted in combinations(range(first + 1, last), count):
                    group = tuple(index for index in range(first, last + 1) if index not in omitted)
                    if len({sources[index] for index in group}) == len(spanned):
                        yield group
