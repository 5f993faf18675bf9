"""The built-in rankers, and those that other packages add."""

from dataclasses import dataclass, field
from typing import Literal, cast, get_args

from structlift.errors import StructliftError, suggest
from structlift.plugins import plugins
from structlift.retrieval.headings import Headings
from structlift.retrieval.layout import Layout
from structlift.retrieval.matching import Searchable, VectorMatcher, WordMatcher
from structlift.retrieval.neural import Meanings, can_read
from structlift.retrieval.passages import Passages
from structlift.retrieval.protocols import Retriever
from structlift.retrieval.scoring import PassageScorer
from structlift.retrieval.weights import NeuralWeights, Weights

Ranker = Literal["bm25", "neural", "dense", "hybrid"]


@dataclass(frozen=True)
class StructureRetriever:
    ranker: Ranker = "bm25"
    weights: Weights = field(default_factory=Weights)
    neural_weights: NeuralWeights = field(default_factory=NeuralWeights)

    def index(self, searchable: Searchable, passages: Passages, headings: Headings) -> PassageScorer:
        layout = Layout(searchable.text, searchable.terms, passages, headings)
        embed = searchable.embed if self.ranker in ("dense", "hybrid") else None
        words = None if embed and self.ranker == "dense" else WordMatcher(layout)
        vectors = VectorMatcher(layout, embed) if embed else None
        meanings = Meanings(layout, self.neural_weights) if self.ranker == "neural" and can_read(layout) else None
        return PassageScorer(layout, searchable.contents, self.weights, words, vectors, meanings)


def retriever_named(name: str) -> Retriever:
    """One of the built-in rankers, or a plug-in of the entry-point group `structlift.retrievers`."""
    if name in get_args(Ranker):
        return StructureRetriever(cast(Ranker, name))
    added: dict[str, Retriever] = plugins("retriever", "index")
    if name not in added:
        raise StructliftError(f"There is no ranker {name!r}. {suggest(name, [*get_args(Ranker), *added])}")
    return added[name]
