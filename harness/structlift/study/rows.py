"""One line of `rows.jsonl`: a question under a condition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from structlift.model import LabelledBy, Span

Blame = Literal["parsing", "structure", "retrieval", "reading", "no_evidence"]

# The statuses of a row that has not failed. Any other is a model's, or `judge_` and the judge's.
ANSWERED, UNASKED = "ok", "unasked"


@dataclass
class Row:
    """`context` is in the order shown: spans of the text named by `text`, and heading lines as strings."""

    id: str
    doc: str
    condition: str
    question: str
    answers: Sequence[str]
    tags: Mapping[str, str]
    labelled_by: LabelledBy | None
    text: str
    evidence: Sequence[Span]
    evidence_found: float | None
    context: Sequence[Span | str] = ()
    context_tokens: int | None = None
    evidence_recall: float | None = None
    status: str = UNASKED
    detail: str = ""
    reply: str | None = None
    correct: bool | None = None
    judged: bool = False
    blame: Blame | None = None

    @property
    def failed(self) -> bool:
        return self.status not in (ANSWERED, UNASKED)
