"""Searching one text for its questions under any structure."""

from collections.abc import Sequence
from dataclasses import dataclass

from structlift.model import Overlay, Span
from structlift.retrieval.characters import Words
from structlift.retrieval.headings import Headings
from structlift.retrieval.matching import Embed, Ranker, Searchable
from structlift.retrieval.packing import Context, Packer, merged
from structlift.retrieval.passages import Cutter
from structlift.retrieval.ranking import Ranking
from structlift.retrieval.tokens import Meter


@dataclass(frozen=True)
class Search:
    """Both sizes are in tokens."""

    budget: int
    passage_size: int
    ranker: Ranker = "bm25"


class Searcher:
    """The text is tokenised once, and a ranking is built once for all the budgets that it is searched with."""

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
        self._meter, self._tokenizer = Meter(words, tokenizer), tokenizer
        self._cutters: dict[int, Cutter] = {}
        self._rankings: dict[tuple[object, ...], tuple[Overlay, Ranking]] = {}

    def contexts(self, overlay: Overlay, search: Search, picks: Sequence[Sequence[int]] = ()) -> list[Context]:
        """A context per question. `picks` gives, per question, the sections whose passages go first."""
        ranking, count = self._ranking(overlay, search), len(self._searchable.questions)
        if not ranking.passages.spans:
            return [Context()] * count
        packer = Packer(self._meter, ranking.passages, ranking.headings, search.budget)
        return [context for batch in ranking.batches() for context in packer.pack(ranking.scores(batch, picks[batch]))]

    def context_of(self, spans: Sequence[Span], budget: int) -> Context:
        """These very spans, as far as the budget goes."""
        kept, left, spans = [], budget, merged(self._meter.text, spans)
        for span, cost in zip(spans, self._meter.costs(spans), strict=True):
            span, cost = (span, cost) if cost <= left else self._meter.head(span, left)
            kept += [span] if cost else []
            left -= cost
        return Context(kept, kept, budget - left)

    def _ranking(self, overlay: Overlay, search: Search) -> Ranking:
        # The overlay is kept with its ranking, so that the identities in the key stay its own.
        parts = (overlay.sections, overlay.relations, overlay.joins)
        key = (*(id(part) if part else None for part in parts), search.passage_size, search.ranker)
        if key not in self._rankings:
            size = self._meter.characters(search.passage_size)
            passages = self._cutters.setdefault(size, Cutter(self._meter.text, size)).cut(overlay)
            headings = Headings(passages.sections, self._tokenizer)
            self._rankings[key] = overlay, Ranking(self._searchable, passages, headings, search.ranker)
        return self._rankings[key][1]
