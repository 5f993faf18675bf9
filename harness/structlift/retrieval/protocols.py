"""The parts of a search that can be replaced."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from structlift.model import Overlay
from structlift.retrieval.bm25 import Scores
from structlift.retrieval.headings import Headings
from structlift.retrieval.matching import Searchable
from structlift.retrieval.passages import Passages


class Chunker(Protocol):
    def chunk(self, text: str, overlay: Overlay, size: int) -> Passages:
        """`size` is in characters."""


class Retriever(Protocol):
    def scores(self, searchable: Searchable, passages: Passages, headings: Headings) -> Iterable[Scores]:
        """Batches of a row per question, in order, with a column per passage. Higher is better."""


class Reranker(Protocol):
    def rerank(
        self, questions: Sequence[str], text: str, passages: Passages, headings: Headings, scores: Scores
    ) -> Scores:
        """New scores for one batch of a retriever's."""
