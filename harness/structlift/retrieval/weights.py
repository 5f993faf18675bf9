"""How much each signal adds to a score."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from structlift.retrieval.bm25 import Scores
from structlift.retrieval.intents import Intent
from structlift.text.words import Offsets

# One for every question, or one each for those that ask for a quantity, for a comparison and for anything else.
Weight = float | tuple[float, float, float]


class Signal(NamedTuple):
    """`values` has a row per question. Where its columns are larger things, `column_of` gives each passage's."""

    name: str
    values: Scores
    column_of: Offsets | None = None


@dataclass(frozen=True)
class Weights:
    """Signals run from 0 to about 1. The weights were fitted on five corpora at once (docs/retrieval.md)."""

    # These need no structure, so every condition has them. They were fitted first, for `fixed` alone.
    passage: Weight = 10  # its match, with its heading path, caption and header
    neighbours: Weight = 4.8  # the matches of the passages around it
    numbers: Weight = (11.4, 11.4, 0)  # how much of it is numbers
    late: Weight = -2.4  # how far into the document it lies
    contents: Weight = -12  # on a printed contents page
    document: Weight = 10  # in a collection, the match of its document's name
    sentence: Weight = (4.6, 13.4, 4.6)
    echo: Weight = (25, 0, 0)  # the sentence all but repeats the question
    paragraph: Weight = 5.3
    sentence_numbers: Weight = (9, 3.1, 0)
    comparing: Weight = (0, 4.5, 0)  # the sentence has words such as "higher"
    length: Weight = -3.1
    paragraph_length: Weight = -4.2

    # An outline's.
    title: Weight = (6.8, 6.8, 3)
    section: Weight = (0, 0, 1.9)
    numeric_section: Weight = 5.1  # the section's match, times how much of it is numbers
    family: Weight = (3.1, 3.1, 1.8)  # the match of the parent section as a whole
    section_numbers: Weight = (3.1, 3.1, 0)
    lead: Weight = (1, 3.2, 1)  # near the section's start
    elsewhere: Weight = -3.8  # under References, Related work and the like
    abstract: Weight = (0, 4.4, 0)
    restating: Weight = (0, 0, -4)  # under Abstract, Introduction, Summary or Conclusion
    findings: Weight = (0, 3.8, 0)  # 1 under Results, -1 under Methods

    # Links'.
    table: Weight = (0.6, -1.6, 0.6)  # in the body of a table or figure
    small_print: Weight = (-1.3, -1.3, 0)  # a caption, header or note, which mostly comes with its rows
    caption: Weight = (3.1, 0, 0.6)
    whole_table: Weight = (2, 0, 1.2)

    def by_intent(self, priors: Mapping[str, NDArray[Any]]) -> Scores:
        """The weighted sum of signals that are the same for every question, with a row per `Intent`."""
        return np.asarray(np.array(list(map(self._of, priors))).T @ np.array(list(priors.values()), np.float32))

    def added(self, scores: Scores, signals: Iterable[Signal], intents: Offsets) -> Scores:
        pending: dict[int, tuple[Scores, Offsets]] = {}  # Adding up by section first saves most of the work.
        for name, values, column_of in signals:
            weighted = values * self._of(name)[intents, None]
            if column_of is None:
                scores += weighted
            else:
                pending[id(column_of)] = weighted + pending.get(id(column_of), (0,))[0], column_of
        for values, column_of in pending.values():
            scores += values.take(column_of, axis=1)
        return scores

    def _of(self, name: str) -> Scores:
        return np.full(len(Intent), getattr(self, name), np.float32)


@dataclass(frozen=True)
class NeuralWeights:
    """What `ranker: neural` adds, on the same scale and for the same three kinds of question."""

    passage: tuple[float, float, float] = (2, 6, 4)  # the cosine of its embedding
    title: float = 10  # of its heading with a few words of the question, times how much of the section is numbers
    relevance: float = 5  # the cross-encoder's verdict
