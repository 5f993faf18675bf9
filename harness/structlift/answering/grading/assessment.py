"""What the rules make of a reply, and whether a context holds the answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from structlift.answering.grading.overlap import normal_form
from structlift.answering.grading.rules import grade
from structlift.answering.grading.tokens import listed


@dataclass(frozen=True, slots=True)
class Assessment:
    """The rules' best guess, and whether it is firm enough to need no judge."""

    right: bool
    sure: bool


def assess(answer: str, references: str | Sequence[str], *, question: str = "") -> Assessment:
    right = grade(answer, references, question=question)
    return Assessment(right, sure=right or normal_form(answer) in ([], ["unanswerable"]))


def contains_answer(context: str, references: str | Sequence[str], *, question: str = "") -> bool | None:
    """Whether the context holds a reference answer; None where that cannot be told."""
    wanted = {" ".join(normal_form(reference)) for reference in listed(references)} - {"", "yes", "no", "unanswerable"}
    text = " ".join(["", *normal_form(context), ""])
    return any(f" {phrase} " in text for phrase in wanted) if wanted else None
