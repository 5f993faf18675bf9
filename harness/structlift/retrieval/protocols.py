"""The parts of a search that can be replaced."""

from collections.abc import Callable, Sequence
from typing import Protocol

from structlift.model import Overlay
from structlift.retrieval.bm25 import Scores
from structlift.retrieval.headings import Headings
from structlift.retrieval.matching import Searchable
from structlift.retrieval.passages import Passages

# Gives a row per question and a column per passage. Higher is better, and no row may depend on another question.
Scoring = Callable[[Sequence[str]], Scores]


class Chunker(Protocol):
    def chunk(self, text: str, overlay: Overlay, size: int) -> Passages:
        """`size` is in characters."""


class Retriever(Protocol):
    def index(self, searchable: Searchable, passages: Passages, headings: Headings) -> Scoring:
        """Called once for a text's passages. What it returns is called for each batch of questions."""


class Reranker(Protocol):
    def rerank(
        self, questions: Sequence[str], text: str, passages: Passages, headings: Headings, scores: Scores
    ) -> Scores:
        """New scores for one batch of a retriever's."""
