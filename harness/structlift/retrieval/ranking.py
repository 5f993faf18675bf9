"""Scoring passages: by their own words, then by what lies around them in the text and in the structure."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import cast, get_args

import numpy as np

from structlift.errors import StructliftError, suggest
from structlift.plugins import plugins
from structlift.retrieval.bm25 import Scores
from structlift.retrieval.headings import Headings
from structlift.retrieval.matching import Matcher, Ranker, Searchable
from structlift.retrieval.passages import Passages
from structlift.retrieval.priors import priors
from structlift.retrieval.protocols import Retriever, Scoring
from structlift.retrieval.weights import Weights


@dataclass(frozen=True)
class StructureRetriever:
    ranker: Ranker = "bm25"
    weights: Weights = field(default_factory=Weights)

    def index(self, searchable: Searchable, passages: Passages, headings: Headings) -> Scoring:
        weights, matcher = self.weights, Matcher(searchable, passages, headings, self.ranker)
        factors = priors(passages, headings, searchable.contents, weights)
        section_of = np.array(passages.section_of, np.intp)
        leads = np.flatnonzero(np.diff(section_of, prepend=-2))
        parents = np.array([*headings.parents, -1])
        family_of = np.where(parents >= 0, parents, np.arange(len(parents)))

        def score(texts: Sequence[str]) -> Scores:
            questions = matcher.queries(texts)
            own = matcher.passages(questions)
            scores = own.copy()
            for distance, before, after in (
                (1, weights.before, weights.after),
                (2, weights.two_away, weights.two_away),
            ):
                scores[:, distance:] += before * own[:, :-distance]
                scores[:, :-distance] += after * own[:, distance:]
            if passages.sections:
                by_section = weights.title * matcher.titles(questions)
                by_section += weights.family * matcher.families(questions, own).take(family_of, axis=1)
                scores += by_section.take(section_of, axis=1)
                scores[:, leads] += weights.lead * np.maximum.reduceat(own, leads, axis=1)
            scores *= factors
            return scores

        return score


def retriever_named(name: str) -> Retriever:
    """One of the built-in rankers, or a plug-in of the entry-point group `structlift.retrievers`."""
    if name in get_args(Ranker):
        return StructureRetriever(cast(Ranker, name))
    added: dict[str, Retriever] = plugins("retriever", "index")
    if name not in added:
        raise StructliftError(f"There is no ranker {name!r}. {suggest(name, [*get_args(Ranker), *added])}")
    return added[name]
