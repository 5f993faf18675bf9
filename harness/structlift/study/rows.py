"""One line of `rows.jsonl`: a question under a condition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from structlift.model import LabelledBy, Span

Blame = Literal["parsing", "structure", "retriever", "retrieval", "reading", "reply", "no_evidence"]
# `guess` is the rules' best guess, where they were unsure and no judge gave a verdict.
Decider = Literal["rules", "judge", "guess"]

ANSWERED, UNASKED = "ok", "unasked"
# The model's own result, which is not right.
NO_ANSWER = frozenset({"empty", "refused", "cut_off", "unsupported_text"})


def is_incomplete(status: str) -> bool:
    """The question could not be put to the model as meant, so nothing is known of its answer."""
    return status not in (ANSWERED, UNASKED) and status not in NO_ANSWER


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
    decided_by: Decider | None = None
    judge_failure: str = ""
    blame: Blame | None = None
    unplaced: int = 0
    need: str = ""

    @property
    def failed(self) -> bool:
        return is_incomplete(self.status)

    @property
    def awaits_answer(self) -> bool:
        return not self.failed and self.correct is None
