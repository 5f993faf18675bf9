"""One cause for each wrong answer or, with no answerer, for each miss of the evidence."""

from collections.abc import Sequence

from structlift.model import UNANSWERABLE
from structlift.study.conditions import Condition
from structlift.study.rows import NO_ANSWER, UNASKED, Blame, Row

# Quotations often run past the words that matter, so most of one is enough.
_ENOUGH = 0.75

CAUSES: dict[Blame, str] = {
    "parsing": "evidence lost from the text searched, or found only in another text",
    "structure": "evidence missed, but found with another structure or none",
    "retriever": "evidence missed, but found by another chunker or retriever",
    "retrieval": "evidence missed by every condition compared",
    "reading": "the model had what it needed, and answered wrongly",
    "reply": "the model gave no answer",
    "no_evidence": "no evidence given, so the cause is unknown",
}


class Blamer:
    """A miss is explained by the conditions that did find the evidence with the same budget and passage size."""

    def __init__(self, conditions: Sequence[Condition]) -> None:
        self._conditions = conditions
        self._peers = [[n for n, other in enumerate(conditions) if _is_peer(one, other)] for one in conditions]
        self._order = sorted(range(len(conditions)), key=lambda number: not _is_ours(conditions[number]))

    def assign(self, rows: Sequence[Row]) -> None:
        """`rows` are one question's, in the order of the conditions."""
        retrieved = [(row.evidence_recall or 0) >= _ENOUGH for row in rows]
        misses: dict[tuple[object, ...], Blame] = {}
        for number in self._order:
            row, condition = rows[number], self._conditions[number]
            is_unasked_miss = row.status == UNASKED and row.evidence_recall is not None and not retrieved[number]
            if condition.mode == "closed-book" or not (row.correct is False or is_unasked_miss):
                continue
            if row.status in NO_ANSWER:
                row.blame = "reply"
            elif retrieved[number] or UNANSWERABLE in row.answers:
                row.blame = "reading" if row.correct is False else None
            elif row.evidence_found is None:
                row.blame = "no_evidence"
            elif row.evidence_found < _ENOUGH:
                row.blame = "parsing"
            else:
                finders = [self._conditions[peer] for peer in self._peers[number] if retrieved[peer]]
                # The same context has the same cause, whichever condition made it.
                key = (row.text, condition.search.budget, condition.search.passage_size, *row.context)
                row.blame = misses.setdefault(key, _cause_of_miss(condition, finders))


def _cause_of_miss(missed: Condition, finders: Sequence[Condition]) -> Blame:
    on_this_text = [finder for finder in finders if finder.text == missed.text]
    if any(_is_ours(finder) and _is_ours(missed) and finder.search == missed.search for finder in on_this_text):
        return "structure"
    return "retriever" if on_this_text else "parsing" if finders else "retrieval"


def _is_ours(condition: Condition) -> bool:
    """Those differ in their structure alone."""
    return condition.mode in ("search", "pick")


def _is_peer(one: Condition, other: Condition) -> bool:
    is_in_view = other.facet is None or (one.facet is not None and one.facet.ablation == other.facet.ablation)
    return is_in_view and not other.is_control and other.search == one.search
