"""One cause for each wrong answer or, with no answerer, for each miss of the evidence."""

from collections.abc import Callable, Sequence

from structlift.model import UNANSWERABLE
from structlift.study.conditions import SHARED, Condition
from structlift.study.rows import UNASKED, Blame, Row

# Quotations often run past the words that matter, so most of one is enough.
_ENOUGH = 0.75

CAUSES: dict[Blame, str] = {
    "parsing": "evidence lost in parsing",
    "structure": "missed because of the structure",
    "retrieval": "missed by retrieval, not because of the structure",
    "reading": "retrieved and misread",
    "no_evidence": "no evidence given, so the cause is unknown",
}


class Blamer:
    """A miss is the structure's fault if the reference found the evidence; with no reference, if any structure did."""

    def __init__(self, conditions: Sequence[Condition], reference: str | None) -> None:
        def numbers(related: Callable[[Condition, Condition], bool]) -> list[list[int]]:
            return [[n for n, other in enumerate(conditions) if related(one, other)] for one in conditions]

        self._has_context = [condition.mode != "closed-book" for condition in conditions]
        self._on_shared_text = numbers(lambda one, other: _comparable(one, other) and _uses(one) == _uses(other))
        self._with_reference = numbers(lambda one, other: _is_better_structured(one, other, reference))

    def assign(self, rows: Sequence[Row]) -> None:
        """`rows` are one question's, in the order of the conditions."""
        retrieved = [(row.evidence_recall or 0) >= _ENOUGH for row in rows]
        for number, row in enumerate(rows):
            missed = row.status == UNASKED and row.evidence_recall is not None and not retrieved[number]
            if self._has_context[number] and (row.correct is False or missed):
                row.blame = self._cause(number, row, retrieved)

    def _cause(self, number: int, row: Row, retrieved: list[bool]) -> Blame:
        if row.evidence_found is None:
            return "reading" if UNANSWERABLE in row.answers else "no_evidence"
        if retrieved[number]:
            return "reading"
        # A text can hold the evidence yet garble it past finding; the same search of the shared text shows that.
        if row.evidence_found < _ENOUGH or any(retrieved[other] for other in self._on_shared_text[number]):
            return "parsing"
        return "structure" if any(retrieved[other] for other in self._with_reference[number]) else "retrieval"


def _uses(condition: Condition) -> tuple[object, ...]:
    return condition.mode, condition.outline, condition.links


def _comparable(one: Condition, other: Condition) -> bool:
    searches = {one.mode, other.mode} <= {"search", "pick"}
    return searches and other.search == one.search and other.text == SHARED


def _is_better_structured(one: Condition, other: Condition, reference: str | None) -> bool:
    if one.reference is not None:
        return other.name == one.reference
    structures = {other.outline, other.links} - {None}
    return _comparable(one, other) and (reference is None or structures == {reference})
