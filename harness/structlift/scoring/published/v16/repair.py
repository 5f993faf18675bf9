"""What v1.6 does with its text matches: a formula that stands for text is read as text, and poor matches are redone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from structlift.scoring.pairing import close_pairs, ned
from structlift.scoring.protocols import Protocol
from structlift.scoring.published.elements import DISPLAY, FORMULAS, INLINE, TEXT, Element
from structlift.scoring.published.keys import rewritten
from structlift.scoring.published.matching import IGNORABLE, Item, Match, as_array
from structlift.scoring.published.v16.keys import formula_key, text_key
from structlift.scoring.published.v16.latex import INLINE_SPANS, peeled

_MATH = re.compile(r"\$[^$]+\$|\\\(|\\(?:frac|sum|int|sqrt|left|right)")
_POOR, _WORTH_GAINING, _GOOD_TEXT, _GOOD_MATH = 0.45, 0.2, 0.35, 0.45
_LONG_KEY, _NEARBY, _TEXT_RUN, _MATH_RUN = 80, 8, 4, 8


def repaired(
    matches: Sequence[Match], gold: Sequence[Element], pred: Sequence[Element], protocol: Protocol
) -> list[Match]:
    pred = sorted(pred, key=lambda element: element.kind == INLINE)
    matches = [_as_text(found, protocol) if _is_text_with_formula(found) else found for found in matches]
    places = {id(element): place for place, element in enumerate(pred)}
    held = [{places[id(item.element.whole or item.element)] for item in found.pred} for found in matches]
    given = [_text_item(element) for element in pred]
    ignored = [text_key(element.raw) for element in gold if element.kind in IGNORABLE]
    owned = {place for _, place in close_pairs(ignored, [item.key for item in given], protocol.anchor)}
    owned.update(*(own for own, found in zip(held, matches, strict=True) if found.gold))
    offers = []
    for index, found in enumerate(matches):
        if found.cost > _POOR and _is_worth_repair(found):
            runs = _runs(found, held[index], given, owned - held[index])
            cost, *_, start, stop = min(runs, default=(1.0, 0, 0, 0, 0))
            if found.cost - cost > _WORTH_GAINING and cost <= (_GOOD_MATH if _has_math(found) else _GOOD_TEXT):
                offers.append((cost - found.cost, index, start, stop))
    taken: set[int] = set()
    for _, index, start, stop in sorted(offers):
        if taken.isdisjoint(range(start, stop)):
            taken.update(range(start, stop))
            matches[index] = Match(matches[index].gold, given[start:stop])
    return matches


def _is_text_with_formula(found: Match) -> bool:
    return bool(found.gold) and found.kind != DISPLAY and bool(found.first_pred and found.first_pred.kind in FORMULAS)


def _as_text(found: Match, protocol: Protocol) -> Match:
    """Several predictions are by now one array, whose markup is read as text too."""
    raws = [item.element.raw for item in found.pred]
    key = text_key(as_array(raws, protocol) if raws[1:] else peeled(raws[0]))
    pred = [item._replace(key="" if place else key) for place, item in enumerate(found.pred)]
    return replace(found, pred=pred, leftover=False)


def _text_item(element: Element) -> Item:
    return Item(element, text_key(peeled(element.raw) if element.kind in FORMULAS else element.raw), element)


def _has_math(found: Match) -> bool:
    text = found.raws()[0]
    return bool(_MATH.search(text)) or not (set("^_").isdisjoint(text) or set("$\\").isdisjoint(text))


def _is_worth_repair(found: Match) -> bool:
    return found.kind == "title" or (found.kind == TEXT and (len(found.keys()[0]) >= _LONG_KEY or _has_math(found)))


def _runs(
    found: Match, own: set[int], pred: Sequence[Item], owned: set[int]
) -> Iterator[tuple[float, int, int, int, int]]:
    """The cost, length, distance from the match's own predictions, start and stop of each run that may replace them."""
    has_math = _has_math(found)
    wanted = text_key(
        rewritten(found.raws()[0], INLINE_SPANS, lambda span: f"${formula_key(span.inside)}$", one_line=True)
    )
    first, end = (max(min(own) - _NEARBY, 0), min(max(own) + _NEARBY + 1, len(pred))) if own else (0, len(pred))
    for start in range(first, end):
        joined = ""
        for place in range(start, min(start + (_MATH_RUN if has_math else _TEXT_RUN), end)):
            if place in owned or not (has_math or pred[place].element.kind == TEXT):
                break
            joined += pred[place].key
            yield ned(wanted, joined), place - start, abs(start - min(own, default=start)), start, place + 1
