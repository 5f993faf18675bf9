"""How well passages, titles, sections and captions match each question, by BM25, embeddings or both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from structlift.model import Span
from structlift.retrieval.bm25 import BM25Index, Items, Scores
from structlift.retrieval.layout import Layout
from structlift.retrieval.terms import Terms, ask
from structlift.text.words import Offsets, in_pieces, sentence_breaks

Embed = Callable[[Sequence[str]], Scores]

# The BM25 score of about one rare word. A weaker match with a document's name is only a share of a match.
_CLEAR_NAME = 4.0


@dataclass(frozen=True)
class Searchable:
    """A tokenised text. `contents` are its printed contents pages.

    Without `embed`, as in a dry run, BM25 stands in for `dense` and `hybrid`.
    """

    text: str
    terms: Terms
    contents: Sequence[Span]
    embed: Embed | None

    @classmethod
    def of(cls, text: str, contents: Sequence[Span] = (), language: str = "auto", embed: Embed | None = None) -> Self:
        return cls(text, Terms(in_pieces(text), language), contents, embed)

    @cached_property
    def breaks(self) -> Offsets:
        return sentence_breaks(self.text)


class WordMatcher:
    """Scores by section or by unit have a last column for what lies in none."""

    def __init__(self, layout: Layout) -> None:
        self._language, groupings = layout.terms.language, {"passage": layout.labelled()}
        if layout.passages.sections:
            numbers, is_document = np.arange(len(layout.titles)), layout.headings.is_document
            under, places = np.nonzero(layout.paths >= 0)
            groupings["family"] = Items(len(numbers), layout.sections[under], layout.paths[under, places])
            if layout.has_outline:
                groupings["title"] = Items(len(numbers), layout.titles[~is_document], numbers[~is_document])
                groupings["section"] = Items.of(layout.sections).adding(layout.titles, numbers)
            if is_document.any():
                groupings["document"] = Items.of(layout.document_names)
        if layout.passages.units:
            groupings["caption"] = layout.units("caption")
            groupings["table"] = layout.units("caption", "header", "body")
        self._index = BM25Index(layout.texts, groupings)

    def match(self, questions: Sequence[str]) -> dict[str, Scores]:
        found = self._index.scores(ask(tuple(questions), self._language))
        return {name: relative(scores, _CLEAR_NAME * (name == "document")) for name, (scores, _) in found.items()}


class VectorMatcher:
    def __init__(self, layout: Layout, embed: Embed) -> None:
        self._embed = embed
        self._vectors = {"passage": embed(layout.labelled_texts(range(len(layout.spans))))}
        if layout.has_outline:
            self._vectors["title"] = embed([*(section.title for section in layout.passages.sections), ""])

    def match(self, questions: Sequence[str]) -> dict[str, Scores]:
        asked = self._embed(questions)
        # One product per question, since a product of matrices rounds a row according to the others.
        cosines = {name: np.array([vectors @ one for one in asked]) for name, vectors in self._vectors.items()}
        # Unrelated texts still have a fair cosine, so the typical one is taken as zero.
        return {name: relative(np.maximum(c - c.mean(axis=1, keepdims=True), 0)) for name, c in cosines.items()}


def relative(scores: Scores, least: float = 0) -> Scores:
    """Shares of each question's best score, or of `least` if that is more."""
    return np.asarray(scores * (1 / np.maximum(scores.max(axis=1, keepdims=True), np.float32(least or 1e-9))))
