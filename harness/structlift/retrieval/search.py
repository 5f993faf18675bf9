"""Searching one text for its questions under any structure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from structlift.model import Overlay, Span
from structlift.retrieval.bm25 import Scores
from structlift.retrieval.headings import Headings
from structlift.retrieval.matching import Embed, Searchable
from structlift.retrieval.order import best_first
from structlift.retrieval.packing import Context, Packer, merged
from structlift.retrieval.passages import Passages, StructureChunker
from structlift.retrieval.protocols import Chunker, Reranker, Retriever, Scoring
from structlift.retrieval.ranking import StructureRetriever
from structlift.retrieval.tokens import TokenCounter

BATCH_SCORES = 1 << 19  # This keeps memory bounded.
_LIKELY_WANTED = 32


@dataclass(frozen=True)
class Search:
    """Both sizes are in tokens."""

    budget: int
    passage_size: int
    retriever: Retriever = field(default_factory=StructureRetriever)
    chunker: Chunker = field(default_factory=StructureChunker)
    reranker: Reranker | None = None


class _Index(NamedTuple):
    key: tuple[Overlay, Search]
    passages: Passages
    headings: Headings
    score: Scoring
    packer: Packer


def _no_scores(questions: Sequence[str]) -> Scores:
    return np.zeros((len(questions), 0), np.float32)


class Searcher:
    """The text is tokenised once. The index of the latest overlay and search is kept, so one more question is cheap.

    A question's context never depends on the other questions.
    """

    def __init__(
        self,
        text: str,
        contents: Sequence[Span] = (),
        tokenizer: str | None = None,
        language: str = "auto",
        embed: Embed | None = None,
    ) -> None:
        self._searchable = Searchable.of(text, contents, language, embed)
        self.counter, self._tokenizer = TokenCounter(text, tokenizer), tokenizer
        self._latest: _Index | None = None

    def contexts(self, questions: Sequence[str], overlay: Overlay, search: Search) -> list[Context]:
        """A context per question."""
        index = self._index(overlay, search)
        if not index.passages.spans:
            return [Context()] * len(questions)
        batches = self._scores(questions, index, search)
        return [context for scores in batches for context in index.packer.pack(scores, search.budget)]

    def ranked(self, questions: Sequence[str], overlay: Overlay, search: Search) -> Iterator[Iterator[Span]]:
        """For each question, the passages from best to worst."""
        index = self._index(overlay, search)
        if not (spans := index.passages.spans):
            return (iter(()) for _ in questions)
        batches = self._scores(questions, index, search)
        return (map(spans.__getitem__, order) for scores in batches for order in best_first(scores, _LIKELY_WANTED))

    def passages(self, overlay: Overlay, search: Search) -> Passages:
        return self._index(overlay, search).passages

    def _scores(self, questions: Sequence[str], index: _Index, search: Search) -> Iterator[Scores]:
        step = max(BATCH_SCORES // len(index.passages.spans), 1)
        for batch in (questions[start : start + step] for start in range(0, len(questions), step)):
            scores = index.score(batch)
            if search.reranker:
                scores = search.reranker.rerank(batch, self.counter.text, index.passages, index.headings, scores)
            yield scores

    def _index(self, overlay: Overlay, search: Search) -> _Index:
        key = (overlay, replace(search, budget=0, reranker=None))
        if (index := self._latest) is None or index.key != key:
            self._latest = index = None  # Two at once would double the memory.
            passages = search.chunker.chunk(self.counter.text, overlay, self.counter.characters(search.passage_size))
            headings = Headings(passages.sections, self._tokenizer)
            score = search.retriever.index(self._searchable, passages, headings) if passages.spans else _no_scores
            packer = Packer(self.counter, passages, headings)
            self._latest = index = _Index(key, passages, headings, score, packer)
        return index

    def context_of(self, spans: Sequence[Span], budget: int) -> Context:
        """These very spans, as far as the budget goes."""
        kept, left, spans = [], budget, merged(self.counter.text, spans)
        for span, cost in zip(spans, self.counter.costs(spans), strict=True):
            span, cost = (span, cost) if cost <= left else self.counter.head(span, left)
            kept += [span] if cost else []
            left -= cost
        return Context(kept, kept, budget - left)
