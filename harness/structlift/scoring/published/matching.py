"""The benchmarks' three ways to match gold elements with predicted ones."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import mode
from typing import NamedTuple

from structlift.scoring.pairing import candidates, close_pairs, ned, pair_all, unpaired
from structlift.scoring.protocols import Protocol
from structlift.scoring.published.elements import DISPLAY, FORMULAS, INLINE, LATEX_TABLE, RESCUED, TABLE, Element
from structlift.scoring.published.fusing import fused_units, lies_within
from structlift.scoring.published.keys import formula_key, text_key
from structlift.scoring.published.v16 import keys as v16_keys
from structlift.scoring.published.v16.latex import peeled, rows_of
from structlift.scoring.samples import Attributes

IGNORABLE = (
    *"equation_caption figure_caption figure_footnote table_caption table_footnote code_algorithm".split(),
    *"code_algorithm_caption header footer page_footnote page_number".split(),
)
_TOO_FAR = 0.7
_HIT = 0.4
_LONGEST_V16_RUN = 160
_ARRAY = re.compile(r"\\begin\{array\}\{([^{}]*)\}")


class Item(NamedTuple):
    """An element with the string that is compared. `listed` is where its position and attributes are read from."""

    element: Element
    key: str
    listed: Element


@dataclass(frozen=True)
class Match:
    """`placed` is false where the benchmarks lose the prediction's position and kind.

    A `leftover` is a pair made because nothing else remained, or the predictions that remain even then.
    Where `spaced`, spaces join the predicted keys.
    """

    gold: Sequence[Item]
    pred: Sequence[Item]
    separator: str = ""
    placed: bool = True
    leftover: bool = False
    spaced: bool = False

    @property
    def kind(self) -> str:
        return mode(item.element.kind for item in self.gold) if self.gold else ""

    @property
    def first_pred(self) -> Element | None:
        return self.pred[0].listed if self.pred and self.placed else None

    @property
    def has_text(self) -> bool:
        return any(item.element.kind not in (*FORMULAS, RESCUED) for item in self.pred)

    @property
    def cost(self) -> float:
        return ned(self.keys()[0], " ".join(_keys(self.pred))) if self.pred and not self.leftover else 1.0

    @property
    def attributes(self) -> Attributes:
        """A match of several blocks counts under the attributes of each."""
        values: dict[str, list[object]] = {}
        for item in self.gold:
            for name, value in item.listed.attributes.items():
                values.setdefault(name, []).append(value)
        return {name: held[0] if held.count(held[0]) == len(held) else held for name, held in values.items()}

    def keys(self) -> tuple[str, str]:
        return self.separator.join(_keys(self.gold)), (" " if self.spaced else self.separator).join(_keys(self.pred))

    def raws(self, protocol: Protocol | None = None) -> tuple[str, str]:
        def joined(items: Sequence[Item]) -> str:
            raws = [item.element.raw for item in items]
            if len(raws) < 2 or self.kind != DISPLAY or self.separator:
                return self.separator.join(raws)
            return as_array(raws, protocol)

        return joined(self.gold), joined(self.pred)


def as_array(formulas: Sequence[str], protocol: Protocol | None) -> str:
    bare = (peeled(raw) if protocol and protocol.is_v16 else raw.strip("$").strip("\n") for raw in formulas)
    rows = " \\\\ ".join(f"{{{row}}}" for row in bare)
    return f"\\begin{{array}}{{l}} {rows} \\end{{array}}"


def split_rows(element: Element, *, is_gold: bool = False) -> list[Element]:
    """As OmniDocBench v1.6 splits a formula. A gold row's place follows its number, a predicted one's its offset."""
    found, offset = [], 0
    for number, row in enumerate(rows_of(element.raw) if element.kind in FORMULAS else (), 1):
        offset = max(element.raw.find(row, offset), offset)
        position = (element.position or 0) + (number / 1000 if is_gold else offset)
        found.append(replace(element, raw=f"\\[{row}\\]", position=position, whole=element))
    return found or [element]


def match(gold: Sequence[Element], pred: Sequence[Element], protocol: Protocol, *, markdown_gold: bool) -> list[Match]:
    if protocol.method == "quick_match":
        pred = sorted(pred, key=lambda element: (element.kind == INLINE, element.position or 0))
        if protocol.is_v16:
            pred = [row for element in pred for row in split_rows(element)]
            gold = [row for element in gold for row in split_rows(element, is_gold=True)]
        elif not protocol.multipage:
            pred = [row for element in pred for row in _array_rows(element, lambda row, offset: offset)]
            if not markdown_gold:
                gold = [row for element in gold for row in _array_rows(element, lambda row, offset: row / 10)]
    wanted = items(gold, protocol, raw_formulas=markdown_gold and not protocol.is_v16)
    given = items(pred, protocol, shifted=not protocol.multipage)
    if protocol.method == "quick_match":
        return quick_match(wanted, given, protocol)
    if protocol.method == "simple_match":
        return simple_match(wanted, given)
    wanted = [item for item in wanted if item.listed.position and item.element.kind not in IGNORABLE]
    return [Match(wanted, given, "\n\n", placed=False)]


def items(
    elements: Sequence[Element], protocol: Protocol, *, raw_formulas: bool = False, shifted: bool = True
) -> list[Item]:
    """Elements with an empty key are dropped. As published, later ones then read their place from a neighbour."""

    def key(element: Element) -> str:
        if element.kind in (TABLE, LATEX_TABLE) or (raw_formulas and element.kind in FORMULAS):
            return element.raw
        is_formula = element.kind in (*FORMULAS, RESCUED)
        if protocol.is_v16:
            return (v16_keys.formula_key if is_formula else v16_keys.text_key)(element.raw)
        return formula_key(element.raw) if is_formula else text_key(element.raw, underscores=not protocol.multipage)

    kept = [(element, found) for element in elements if (found := key(element))]
    return [
        Item(element, found, elements[index] if shifted else element) for index, (element, found) in enumerate(kept)
    ]


def simple_match(gold: Sequence[Item], pred: Sequence[Item]) -> list[Match]:
    partners = dict(pair_all(_keys(gold), _keys(pred)))
    matches = [
        Match([item], [pred[partners[row]]] if row in partners else [], placed=bool(partners.get(row)))
        for row, item in enumerate(gold)
    ]
    _, spare = unpaired(partners.items(), len(gold), len(pred))
    return [*matches, Match([], [pred[column] for column in spare])] if spare else matches


def _keys(side: Sequence[Item]) -> list[str]:
    return [item.key for item in side]


def _array_rows(element: Element, step: Callable[[int, int], float]) -> Iterator[Element]:
    """A one-column array as a formula per row; `step` gives a row's place from its number and offset."""
    opener = _ARRAY.search(element.raw) if element.kind in FORMULAS else None
    end = element.raw.find("\\end{array}", opener.end()) if opener else -1
    if not opener or end < 0 or re.sub(r"[\s|]", "", opener[1]) not in ("l", "c", "r"):
        yield element
        return
    rows = [row.strip() for row in element.raw[opener.end() : end].split("\\\\") if row.strip()]
    offset = 0
    for number, row in enumerate(rows):
        offset = element.raw.find(row, offset)
        yield replace(element, raw=f"\\[{row}\\]", position=round((element.position or 0) + step(number, offset), 1))


def quick_match(gold: Sequence[Item], pred: Sequence[Item], protocol: Protocol) -> list[Match]:
    if not gold or not pred:
        return [*(Match([item], []) for item in gold), *(Match([], [item]) for item in pred)]
    if len(gold) == len(pred) == 1:
        return [Match(gold, pred)]
    ignored = [item.key for item in gold if item.element.kind in IGNORABLE]
    dropped = {column for _, column in close_pairs(ignored, _keys(pred), protocol.anchor)}
    gold = [item for item in gold if item.element.kind not in IGNORABLE]
    pred = [item for column, item in enumerate(pred) if column not in dropped]
    groups = _groups(gold, _keys(pred), protocol)
    matches = [
        Match([gold[row] for row in sorted(rows)], [pred[i] for i in unit]) for unit, rows in groups.items() if rows
    ]
    # Ties among the leftovers follow the order of these two sets, as they do in the reference.
    wanted = [gold[row] for row in set(range(len(gold))) - {row for members in groups.values() for row in members}]
    spare = list(set(range(len(pred))) - {column for unit in groups for column in unit})
    partners = dict(pair_all(_keys(wanted), [pred[column].key for column in spare]))
    for index, item in enumerate(wanted):
        matches.append(Match([item], [pred[spare[partners[index]]]] if index in partners else [], leftover=True))
    surplus = sorted(set(spare) - {spare[index] for index in partners.values()})
    return [*matches, Match([], [pred[column] for column in surplus], leftover=bool(wanted))] if surplus else matches


def _groups(wanted: Sequence[Item], pred: list[str], protocol: Protocol) -> dict[range, list[int]]:
    """The gold rows that each run of predictions holds."""
    gold = _keys(wanted)
    units = fused_units(gold, pred, protocol.anchor, _LONGEST_V16_RUN if protocol.is_v16 else len(pred))
    fused = [" ".join(pred[unit.start : unit.stop]) for unit in units]
    groups = {units[unit]: [row] for row, unit in pair_all(gold, fused) if ned(gold[row], fused[unit]) <= _TOO_FAR}

    free = sorted(set(range(len(gold))) - {rows[0] for rows in groups.values()})
    free = [row for row in free if not (protocol.is_v16 and wanted[row].element.kind == DISPLAY)]
    hits: dict[int, list[int]] = {}
    for row, columns in zip(free, candidates([gold[row] for row in free], pred), strict=True):
        for column in columns:
            if lies_within(gold[row], pred[column], _HIT):
                hits.setdefault(column, []).append(row)
    alone = set(free)
    for column in sorted(hits):
        groups.setdefault(range(column, column + 1), []).extend(alone.intersection(hits[column]))
        alone.difference_update(hits[column])
    return groups
