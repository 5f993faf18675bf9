"""A question on one document or several."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from structlift.model.structure import LabelledBy

UNANSWERABLE = "Not answerable"


@dataclass(frozen=True, slots=True)
class Question:
    """Any one of `answers` is right.

    `evidence` holds alternatives, one per annotator; each is the quotations (plain text) that together support
    the answer. `pages` count from 1. `labelled_by` is None when the file does not say.
    A question that names several documents has the first as `doc` and the rest as `other_docs`.
    """

    id: str
    doc: str
    text: str
    answers: tuple[str, ...]
    evidence: tuple[tuple[str, ...], ...] = ()
    pages: tuple[int, ...] = ()
    tags: Mapping[str, str] = field(default_factory=dict)
    labelled_by: LabelledBy | None = None
    other_docs: tuple[str, ...] = ()
