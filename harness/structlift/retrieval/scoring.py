"""A passage's score: a weighted sum of how it, its neighbours and the structure around it match a question."""

from collections.abc import Iterator, Sequence

import numpy as np

from structlift.model import Span
from structlift.retrieval.bm25 import Scores
from structlift.retrieval.intents import intents_of
from structlift.retrieval.layout import Layout
from structlift.retrieval.matching import VectorMatcher, WordMatcher
from structlift.retrieval.neural import Meanings
from structlift.retrieval.priors import priors
from structlift.retrieval.weights import Signal, Weights


class PassageScorer:
    def __init__(
        self,
        layout: Layout,
        contents: Sequence[Span],
        weights: Weights,
        words: WordMatcher | None,
        vectors: VectorMatcher | None,
        meanings: Meanings | None,
    ) -> None:
        self.layout, self.weights, self.matches_words = layout, weights, words is not None
        self._matchers = [matcher for matcher in (words, vectors) if matcher]
        self._meanings = meanings
        self._priors = weights.by_intent(priors(layout, contents))
        parents = np.array([*layout.headings.parents, -1])
        self._family_of = np.where(parents >= 0, parents, np.arange(len(parents)))
        document_of = layout.document_of[layout.section_of]
        self._one_on, self._two_on = (np.float32(document_of[by:] == document_of[:-by]) / by for by in (1, 2))

    def __call__(self, questions: Sequence[str]) -> Scores:
        intents = intents_of(questions)
        scores = self.weights.added(self._priors[intents], self.signals(questions), intents)
        return self._meanings.add(questions, scores) if self._meanings else scores

    def signals(self, questions: Sequence[str]) -> Iterator[Signal]:
        layout, matched = self.layout, self._matchers[0].match(questions)
        for matcher in self._matchers[1:]:
            matched |= {name: (matched[name] + scores) / 2 for name, scores in matcher.match(questions).items()}
        own = matched["passage"]
        yield Signal("passage", own)
        yield Signal("neighbours", self._neighbours(own))
        if "family" in matched:
            yield Signal("family", matched["family"].take(self._family_of, axis=1), layout.section_of)
        if "document" in matched:
            yield Signal("document", matched["document"].take(layout.document_of, axis=1), layout.section_of)
        if "title" in matched:
            yield Signal("title", matched["title"], layout.section_of)
        if "section" in matched:
            yield Signal("section", matched["section"], layout.section_of)
            yield Signal("numeric_section", matched["section"] * layout.section_numbers, layout.section_of)
        if "caption" in matched:
            yield Signal("caption", matched["caption"], layout.unit_of)
            yield Signal("whole_table", matched["table"], layout.unit_of)

    def _neighbours(self, own: Scores) -> Scores:
        """The passage before counts most, since it is apt to name what the next one goes on about."""
        near = np.empty_like(own)
        near[:, 0] = 0
        np.multiply(self._one_on, own[:, :-1], out=near[:, 1:])
        near[:, 2:] += self._two_on * own[:, :-2]
        near[:, :-2] += self._two_on * own[:, 2:]
        return near
