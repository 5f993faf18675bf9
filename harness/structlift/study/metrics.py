"""What is measured of each row. A metric is one entry here, or a plug-in of the group `structlift.metrics`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from structlift.answering.grading import exact_match, token_f1
from structlift.plugins import plugins
from structlift.study.rows import Row


@dataclass(frozen=True)
class Metric:
    """`measure` takes a finished row and its context, and gives None where the metric does not apply."""

    title: str
    measure: Callable[[Row, str], float | None]
    is_share: bool = True


def _of_reply(measure: Callable[[str, list[str]], float]) -> Callable[[Row, str], float | None]:
    return lambda row, context: None if row.reply is None else measure(row.reply, list(row.answers))


_BUILT_IN = {
    "accuracy": Metric("Accuracy", lambda row, context: row.correct),
    "evidence_recall": Metric("Evidence recall", lambda row, context: row.evidence_recall),
    "context_tokens": Metric("Tokens", lambda row, context: row.context_tokens, is_share=False),
    "exact_match": Metric("Exact match", _of_reply(exact_match)),
    "f1": Metric("Token F1", _of_reply(token_f1)),
}


@cache
def metrics() -> dict[str, Metric]:
    """By the name that rows, `summary.json` and `summary.csv` give each."""
    added = plugins("metric", "title", "measure")
    return _BUILT_IN | {name: metric for name, metric in added.items() if name not in _BUILT_IN}
