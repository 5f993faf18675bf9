"""Scoring the sentences and table rows of each passage, so that a context holds only those that earn their tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from structlift.model import Span
from structlift.retrieval.bm25 import BM25Index, Items, Scores
from structlift.retrieval.intents import compares, intents_of
from structlift.retrieval.layout import Layout
from structlift.retrieval.matching import relative
from structlift.retrieval.passages import Passages, Unit
from structlift.retrieval.scoring import PassageScorer
from structlift.retrieval.terms import ask
from structlift.retrieval.weights import Signal
from structlift.text.words import Offsets

# In characters. A shorter line, such as a subheading in a table, stays with what follows it.
_SHORTEST = 25
# So much of a question recurs in many sentences that do not answer it.
_CHANCE_ECHO = 0.2


class SentenceScorer:
    """A sentence has its passage's score, and more or less by its own words. `passages` are the sentences."""

    def __init__(self, whole: PassageScorer, breaks: Offsets) -> None:
        self._whole, self._layout = whole, (layout := whole.layout)
        self._spans, self.passage_of = _divide(layout, breaks)
        self.passages = _as_passages(layout.passages, self._spans, self.passage_of)
        gaps = zip(self._spans[:-1, 1], self._spans[1:, 0], strict=True)
        self._paragraph_of = np.cumsum([0, *(layout.text.find("\n", end, start) >= 0 for end, start in gaps)])
        groupings = {
            "sentence": layout.with_paths(self._spans, layout.section_of[self.passage_of]),
            "paragraph": Items(self._paragraph_of[-1] + 1, self._spans, self._paragraph_of),
        }
        self._index = BM25Index(layout.texts, groupings) if whole.matches_words else None
        self._priors = whole.weights.by_intent(self.priors())

    def __call__(self, questions: Sequence[str]) -> Scores:
        intents, scores = intents_of(questions), self._whole(questions).take(self.passage_of, axis=1)
        scores += self._priors[intents]
        return self._whole.weights.added(scores, self.signals(questions), intents)

    def priors(self) -> dict[str, NDArray[Any]]:
        terms = self._layout.terms.count(self._spans)
        return {
            "sentence_numbers": self._layout.numbers_in(self._spans),
            "comparing": np.minimum(self._layout.terms.count(self._spans, compares) / 2, 1),
            "length": np.log1p(terms) / 3,
            "paragraph_length": np.log1p(np.bincount(self._paragraph_of, terms))[self._paragraph_of] / 4,
        }

    def signals(self, questions: Sequence[str]) -> Iterator[Signal]:
        if self._index:
            matched = self._index.scores(ask(tuple(questions), self._layout.terms.language))
            scores, echo = matched["sentence"]
            yield Signal("sentence", relative(scores))
            yield Signal(
                "echo", np.maximum(scores / np.maximum(echo, 1e-9, dtype=np.float32)[:, None] - _CHANCE_ECHO, 0)
            )
            yield Signal("paragraph", relative(matched["paragraph"].scores), self._paragraph_of)


def _divide(layout: Layout, breaks: Offsets) -> tuple[Offsets, Offsets]:
    """The sentences' spans, and each one's passage. Captions, headers and notes stay whole."""
    starts, ends = layout.spans.T
    inside = np.searchsorted(starts, breaks[:, 0], "right") - 1
    since = np.maximum(starts[inside], np.append(0, breaks[:-1, 1]))
    leaves_no_scrap = (breaks[:, 0] - since >= _SHORTEST) & (ends[inside] - breaks[:, 1] >= _SHORTEST // 2)
    kept = leaves_no_scrap & ~layout.is_small_print[inside]
    spans = np.column_stack((np.sort(np.append(starts, breaks[kept, 1])), np.sort(np.append(ends, breaks[kept, 0]))))
    return spans, np.sort(np.append(np.arange(len(starts)), inside[kept]))


def _as_passages(whole: Passages, spans: Offsets, passage_of: Offsets) -> Passages:
    firsts = np.searchsorted(passage_of, np.arange(len(whole.spans) + 1)).tolist()

    def parts(passages: list[int]) -> list[int]:
        return [part for passage in passages for part in range(firsts[passage], firsts[passage + 1])]

    return replace(
        whole,
        spans=list(map(Span, *spans.T.tolist())),
        section_of=list(map(whole.section_of.__getitem__, passage_of.tolist())),
        units=[Unit(*map(parts, (unit.body, unit.header, unit.caption, unit.footer))) for unit in whole.units],
        joined=[(firsts[first + 1] - 1, firsts[second]) for first, second in whole.joined],
        divisible=False,
    )
