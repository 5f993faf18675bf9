"""What a hit brings with it: the labels and notes of its table or figure, or the rest of its split paragraph."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

from structlift.retrieval.bm25 import Scores
from structlift.retrieval.passages import Passages, Unit
from structlift.text.apparatus import is_marked, marker_of

_LABELS_SHARE, _NOTES_SHARE = 0.15, 0.08
_LEAST_ALLOWANCE = 32  # tokens


# A passage, the passage that it is shown beside, and its place among the others shown there.
Placed = tuple[int, int, int]


@dataclass
class Allowance:
    """The tokens that one context may still spend on what its hits bring. The best hits spend first."""

    labels: float
    notes: float

    @classmethod
    def of(cls, budget: int) -> "Allowance":
        return cls(*(max(share * budget, _LEAST_ALLOWANCE) for share in (_LABELS_SHARE, _NOTES_SHARE)))


class Companions:
    def __init__(self, text: str, passages: Passages, costs: Sequence[int]) -> None:
        self._text, self._spans, self._costs = text, passages.spans, costs
        self._units: dict[int, list[Unit]] = {}
        self._partners: dict[int, list[int]] = {}
        self._marked: dict[int, dict[int, list[int]]] = {}
        for unit in passages.units:
            for member in unit.members:
                self._units.setdefault(member, []).append(unit)
        for first, second in passages.joined:
            self._partners.setdefault(first, []).append(second)
            self._partners.setdefault(second, []).append(first)

    def of(self, hit: int, scores: Scores, taken: Container[int], allowance: Allowance) -> Iterable[Placed]:
        """The hit, then what it brings that is not yet `taken`, most needed first."""
        if hit in self._units:
            return self._with_unit(hit, scores, taken, allowance)
        if hit in self._partners:
            return ((one, one, 0) for one in (hit, *self._partners[hit]) if one not in taken)
        return ((hit, hit, 0),)

    def _with_unit(self, hit: int, scores: Scores, taken: Container[int], allowance: Allowance) -> Iterator[Placed]:
        units = self._units[hit]
        unit = units[0] if len(units) == 1 else max(units, key=lambda unit: scores[unit.members].max())
        beside, marked = (unit.header or unit.body or unit.members)[0], self._rows_by_note(unit)
        candidates = [hit] if hit in unit.body else marked.get(hit) or unit.body
        rows = [max(candidates, key=scores.item)] if candidates else []
        yield hit, beside, unit.places[hit]
        for label in (*unit.header, *unit.caption, *rows):
            if label not in taken and allowance.labels > 0:
                allowance.labels -= self._costs[label]
                yield label, beside, unit.places[label]
        for note in unit.footer:
            concerns_the_row = note not in marked or rows[0] in marked[note]
            if concerns_the_row and note not in taken and self._costs[note] <= allowance.notes:
                allowance.notes -= self._costs[note]
                yield note, beside, unit.places[note]

    def _rows_by_note(self, unit: Unit) -> dict[int, list[int]]:
        """For each note that concerns only some rows of a table, those that carry its mark."""
        if id(unit) not in self._marked:
            marked = self._marked[id(unit)] = {}
            everywhere = " ".join(map(self._text_of, (*unit.caption, *unit.header)))
            for note in unit.footer if len(unit.body) > 1 else ():
                lines = (line.lstrip("- ") for line in self._text_of(note).split("\n"))
                marks = [marker.mark for marker in map(marker_of, lines) if marker]
                rows = [row for row in unit.body if any(is_marked(self._text_of(row), mark) for mark in marks)]
                if rows and not any(is_marked(everywhere, mark) for mark in marks):
                    marked[note] = rows
        return self._marked[id(unit)]

    def _text_of(self, passage: int) -> str:
        start, end = self._spans[passage]
        return self._text[start:end]
