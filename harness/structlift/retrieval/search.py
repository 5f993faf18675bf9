"""Searching one text for its questions under any structure."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from structlift.model import Overlay, Span
from structlift.retrieval.headings import Headings
from structlift.retrieval.matching import Embed, Searchable
from structlift.retrieval.packing import Context, Packer, merged
from structlift.retrieval.passages import StructureChunker
from structlift.retrieval.protocols import Chunker, Reranker, Retriever
from structlift.retrieval.ranking import StructureRetriever
from structlift.retrieval.tokens import TokenCounter
from structlift.text.words import Words


@dataclass(frozen=True)
class Search:
    """Both sizes are in tokens."""

    budget: int
    passage_size: int
    retriever: Retriever = field(default_factory=StructureRetriever)
    chunker: Chunker = field(default_factory=StructureChunker)
    reranker: Reranker | None = None


class Searcher:
    """The text is tokenised once for all the ways in which it is searched."""

    def __init__(
        self,
        text: str,
        questions: Sequence[str],
        contents: Sequence[Span] = (),
        tokenizer: str | None = None,
        language: str = "auto",
        embed: Embed | None = None,
    ) -> None:
        words = Words(text)
        self._searchable = Searchable.of(words, questions, contents, language, embed)
        self._counter, self._tokenizer = TokenCounter(words, tokenizer), tokenizer

    def contexts(self, overlay: Overlay, search: Search) -> list[Context]:
        """A context per question."""
        text, questions = self._counter.text, self._searchable.questions
        passages = search.chunker.chunk(text, overlay, self._counter.characters(search.passage_size))
        if not passages.spans:
            return [Context()] * len(questions)
        headings = Headings(passages.sections, self._tokenizer)
        packer, contexts = Packer(self._counter, passages, headings, search.budget), list[Context]()
        for scores in search.retriever.scores(self._searchable, passages, headings):
            if search.reranker:
                batch = questions[len(contexts) : len(contexts) + len(scores)]
                scores = search.reranker.rerank(batch, text, passages, headings, scores)
            contexts += packer.pack(scores)
        return contexts

    def context_of(self, spans: Sequence[Span], budget: int) -> Context:
        """These very spans, as far as the budget goes."""
        kept, left, spans = [], budget, merged(self._counter.text, spans)
        for span, cost in zip(spans, self._counter.costs(spans), strict=True):
            span, cost = (span, cost) if cost <= left else self._counter.head(span, left)
            kept += [span] if cost else []
            left -= cost
        return Context(kept, kept, budget - left)
