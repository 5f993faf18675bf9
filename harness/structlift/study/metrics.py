"""What is measured of each row. A metric is one entry here, or a plug-in of the group `structlift.metrics`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

from structlift.answering.grading import contains_answer, exact_match, token_f1
from structlift.plugins import plugins
from structlift.study.rows import Row


@dataclass(frozen=True)
class Metric:
    """`measure` takes a finished row and its context, and gives None where the metric does not apply."""

    title: str
    measure: Callable[[Row, str], float | None]
    is_share: bool = True


def _of_reply(measure: Callable[[str, tuple[str, ...]], float]) -> Callable[[Row, str], float | None]:
    """A model that gave no answer scores zero."""
    cached = lru_cache(maxsize=256)(measure)  # Conditions often draw the same reply.
    return lambda row, _: None if row.correct is None else cached(row.reply, tuple(row.answers)) if row.reply else 0


def _answer_in_context(row: Row, context: str) -> bool | None:
    return None if row.context_tokens is None else contains_answer(context, row.answers, question=row.question)


_BUILT_IN = {
    "accuracy": Metric("Accuracy", lambda row, context: row.correct),
    "evidence_recall": Metric("Evidence recall", lambda row, context: row.evidence_recall),
    "answer_in_context": Metric("Answer in context", _answer_in_context),
    "context_tokens": Metric("Tokens", lambda row, context: row.context_tokens, is_share=False),
    "exact_match": Metric("Exact match", _of_reply(exact_match)),
    "f1": Metric("Token F1", _of_reply(token_f1)),
}


@cache
def metrics() -> dict[str, Metric]:
    """By the name that rows, `summary.json` and `summary.csv` give each."""
    added = plugins("metric", "title", "measure")
    return _BUILT_IN | {name: metric for name, metric in added.items() if name not in _BUILT_IN}
