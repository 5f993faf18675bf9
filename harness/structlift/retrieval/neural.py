"""BM25's scores, corrected by the embedded models where they pay: on titles, and on the few best passages."""

from collections.abc import Sequence

import numpy as np

from structlift.llm import encoders
from structlift.retrieval.bm25 import Scores
from structlift.retrieval.intents import Intent, intents_of
from structlift.retrieval.layout import Layout
from structlift.retrieval.matching import relative
from structlift.retrieval.weights import NeuralWeights
from structlift.text.sections import LONGEST_TITLE

_EMBEDDED, _CROSS_ENCODED = 64, 16  # passages for each question
_WINDOW, _WINDOW_STEP, _LONGEST_QUESTION = 4, 2, 120  # words
# A passage whose logit is this far below the best one's gains nothing.
_LOGIT_RANGE = 8
# The models know English. Among the letters of a text that they can read, few are outside ASCII.
_SAMPLE, _MOST_FOREIGN = 20_000, 0.2


def can_read(layout: Layout) -> bool:
    letters = "".join(filter(str.isalpha, layout.text[:: len(layout.text) // _SAMPLE + 1]))
    foreign = len(letters) - len(letters.encode("ascii", "ignore"))
    return layout.terms.language in ("english", "porter", "none") and foreign <= _MOST_FOREIGN * len(letters)


class Meanings:
    def __init__(self, layout: Layout, weights: NeuralWeights) -> None:
        self._layout, self._weights = layout, weights
        self._vectors: dict[int, Scores] = {}
        if layout.has_outline:
            self._titles = encoders.embed([*(one.title[:LONGEST_TITLE] for one in layout.passages.sections), ""])

    def add(self, questions: Sequence[str], scores: Scores) -> Scores:
        layout, weights = self._layout, self._weights
        for question, intent, row in zip(questions, intents_of(questions), scores, strict=True):
            vectors = encoders.embed([question, *(_windows(question) if layout.has_outline else ())])
            if layout.has_outline:
                # Prose is matched by its own meaning below. A table has little but its title to be known by.
                titles = _above_median((vectors @ self._titles.T).max(axis=0))
                row += (weights.title * titles * layout.section_numbers)[layout.section_of]
            best = np.argsort(-row, kind="stable")[:_EMBEDDED]
            row[best] += weights.passage[intent] * _above_median(self._embedded(best.tolist()) @ vectors[0])
            # The cross-encoder learnt from web searches, and is no judge of tables or of a study's findings.
            if intent == Intent.OTHER and weights.relevance:
                logits = encoders.relevance(question, layout.labelled_texts(best[:_CROSS_ENCODED].tolist()))
                row[best[:_CROSS_ENCODED]] += weights.relevance * np.maximum(
                    (logits - logits.max()) / _LOGIT_RANGE + 1, 0
                )
        return scores

    def _embedded(self, passages: Sequence[int]) -> Scores:
        missing = [passage for passage in passages if passage not in self._vectors]
        self._vectors.update(zip(missing, encoders.embed(self._layout.labelled_texts(missing)), strict=True))
        return np.array([self._vectors[passage] for passage in passages])


def _windows(question: str) -> list[str]:
    """A long question may name a section in a few of its words."""
    words = question.split()[:_LONGEST_QUESTION]
    return [" ".join(words[at : at + _WINDOW]) for at in range(0, len(words) - _WINDOW + _WINDOW_STEP, _WINDOW_STEP)]


def _above_median(cosines: Scores) -> Scores:
    return np.asarray(relative(np.maximum(cosines - np.median(cosines), 0)[None])[0])
