"""What a hit brings with it: the rest of its table or figure, or of its split paragraph."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from structlift.retrieval.bm25 import Scores
from structlift.retrieval.passages import Passages, Unit

_MARKER = re.compile(r"^[- ]*([(\[（]\w{1,2}[)\]）]|\^\w{1,2}|[*†‡§¶]+|[①-⑳])", re.MULTILINE)


class Placed(NamedTuple):
    """A passage is shown where passage `beside` stands, at `place` among the others shown there."""

    passage: int
    beside: int
    place: int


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

    def of(self, hit: int, scores: Scores, allowance: int) -> list[Placed]:
        """The hit, then what it brings, most needed first. Notes past `allowance` tokens must rank themselves."""
        if hit not in self._units:
            return [Placed(passage, passage, 0) for passage in (hit, *self._partners.get(hit, ()))]
        units = self._units[hit]
        unit = units[0] if len(units) == 1 else max(units, key=lambda unit: scores[unit.members].max())
        marked = self._rows_by_note(unit)
        candidates = [hit] if hit in unit.body else marked.get(hit) or unit.body
        rows = [max(candidates, key=scores.item)] if candidates else []
        notes = (note for note in unit.footer if note not in marked or rows[0] in marked[note])
        brought = (hit, *unit.header, *unit.caption, *rows, *self._affordable(notes, allowance))
        beside = (unit.header or unit.body or unit.members)[0]
        return [Placed(member, beside, unit.places[member]) for member in brought]

    def _rows_by_note(self, unit: Unit) -> dict[int, list[int]]:
        """For each note that concerns only some rows of a long table, the passages that carry its marker."""
        if id(unit) not in self._marked:
            marked = self._marked[id(unit)] = {}
            everywhere = " ".join(map(self._text_of, (*unit.caption, *unit.header)))
            for note in unit.footer if len(unit.body) > 1 else ():
                markers = _MARKER.findall(self._text_of(note))
                rows = [row for row in unit.body if any(marker in self._text_of(row) for marker in markers)]
                if rows and not any(marker in everywhere for marker in markers):
                    marked[note] = rows
        return self._marked[id(unit)]

    def _affordable(self, notes: Iterator[int], allowance: int) -> Iterator[int]:
        left = allowance
        for note in notes:
            if self._costs[note] <= left or left == allowance:
                left -= self._costs[note]
                yield note

    def _text_of(self, passage: int) -> str:
        start, end = self._spans[passage]
        return self._text[start:end]
