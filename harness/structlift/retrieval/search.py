"""Searching one text for its questions under any structure."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from structlift.model import Overlay, Span
from structlift.retrieval.bm25 import Scores
from structlift.retrieval.headings import Headings
from structlift.retrieval.matching import Embed, Searchable
from structlift.retrieval.order import best_first
from structlift.retrieval.packing import Context, Packer, merged
from structlift.retrieval.passages import Passages, StructureChunker
from structlift.retrieval.protocols import Chunker, Reranker, Retriever, Scoring
from structlift.retrieval.ranking import StructureRetriever
from structlift.retrieval.scoring import PassageScorer
from structlift.retrieval.sentences import SentenceScorer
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


@dataclass
class _Index:
    """One text, cut and indexed under one overlay."""

    searchable: Searchable
    counter: TokenCounter
    overlay: Overlay
    search: Search

    @cached_property
    def passages(self) -> Passages:
        size = self.counter.characters(self.search.passage_size)
        return self.search.chunker.chunk(self.counter.text, self.overlay, size)

    @cached_property
    def headings(self) -> Headings:
        return Headings(self.passages.sections, self.counter.tokenizer)

    @cached_property
    def whole(self) -> tuple[Passages, Scoring]:
        return self.passages, self.search.retriever.index(self.searchable, self.passages, self.headings)

    @cached_property
    def divided(self) -> tuple[Passages, Scoring]:
        """What a context is made of. A plug-in's scores have a scale of their own, so its passages stay whole."""
        passages, scorer = self.whole
        if not (passages.divisible and isinstance(scorer, PassageScorer)):
            return self.whole
        sentences = SentenceScorer(scorer, self.searchable.breaks)
        return sentences.passages, sentences

    @cached_property
    def packer(self) -> Packer:
        return Packer(self.counter, self.divided[0], self.headings)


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
        self.counter = TokenCounter(text, tokenizer)
        self._latest: _Index | None = None

    def contexts(self, questions: Sequence[str], overlay: Overlay, search: Search) -> list[Context]:
        """A context per question."""
        index = self._index(overlay, search)
        if not index.passages.spans:
            return [Context()] * len(questions)
        batches = self._scores(questions, *index.divided, index.headings, search.reranker)
        return [context for scores in batches for context in index.packer.pack(scores, search.budget)]

    def ranked(self, questions: Sequence[str], overlay: Overlay, search: Search) -> Iterator[Iterator[Span]]:
        """For each question, whole passages from best to worst."""
        index = self._index(overlay, search)
        if not (spans := index.passages.spans):
            return (iter(()) for _ in questions)
        batches = self._scores(questions, *index.whole, index.headings, search.reranker)
        return (map(spans.__getitem__, order) for scores in batches for order in best_first(scores, _LIKELY_WANTED))

    def passages(self, overlay: Overlay, search: Search) -> Passages:
        return self._index(overlay, search).passages

    def _scores(
        self, questions: Sequence[str], passages: Passages, score: Scoring, headings: Headings, then: Reranker | None
    ) -> Iterator[Scores]:
        step = max(BATCH_SCORES // len(passages.spans), 1)
        for batch in (questions[start : start + step] for start in range(0, len(questions), step)):
            yield then.rerank(batch, self.counter.text, passages, headings, score(batch)) if then else score(batch)

    def _index(self, overlay: Overlay, search: Search) -> _Index:
        search = replace(search, budget=0, reranker=None)
        if (index := self._latest) is None or (index.overlay, index.search) != (overlay, search):
            self._latest = index = _Index(self._searchable, self.counter, overlay, search)
        return index

    def context_of(self, spans: Sequence[Span], budget: int) -> Context:
        """These very spans, as far as the budget goes."""
        kept, left, spans = [], budget, merged(self.counter.text, spans)
        for span, cost in zip(spans, self.counter.costs(spans), strict=True):
            span, cost = (span, cost) if cost <= left else self.counter.head(span, left)
            kept += [span] if cost else []
            left -= cost
        return Context(kept, kept, budget - left)
