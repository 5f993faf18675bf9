"""Scoring passages: by their own words, then by what lies around them in the text and in the structure.

The weights were chosen on half of each of three corpora, those for `fixed` first (docs/retrieval.md).
"""

from collections.abc import Iterator, Sequence

import numpy as np

from structlift.retrieval.bm25 import Scores
from structlift.retrieval.headings import Headings
from structlift.retrieval.matching import Matcher, Ranker, Searchable
from structlift.retrieval.passages import Passages
from structlift.retrieval.priors import priors

# What a passage gains of the score of the one so many places before it. This needs no structure.
NEIGHBOURS = {1: 0.3, -1: 0.15, 2: 0.1, -2: 0.1}
TITLE = 0.15  # of its heading's own score
LEAD = 0.15  # of its section's best score, if it opens the section
FAMILY = 0.3  # of the score of its parent section as a whole
_PICKED = 10.0  # More than any score.
_BATCH_SCORES = 1 << 20


class Ranking:
    def __init__(self, searchable: Searchable, passages: Passages, headings: Headings, ranker: Ranker) -> None:
        self.passages, self.headings = passages, headings
        self._question_count = len(searchable.questions)
        self._matcher = Matcher(searchable, passages, headings, ranker)
        self._section_of = np.array(passages.section_of, np.intp)
        self._priors = priors(passages, headings, searchable.contents)
        self._leads = np.flatnonzero(np.diff(self._section_of, prepend=-2))
        parents = np.array([*headings.parents, -1])
        self._family_of = np.where(parents >= 0, parents, np.arange(len(parents)))
        # Each passage's column among the bonuses of the sections and, after those, of their opening passages.
        self._bonus_of = self._section_of % len(parents)
        self._bonus_of[self._leads] = len(parents) + np.arange(len(self._leads))

    def batches(self) -> Iterator[slice]:
        """The questions, so few at a time that memory stays bounded."""
        step = max(_BATCH_SCORES // len(self.passages.spans), 1)
        return (slice(start, start + step) for start in range(0, self._question_count, step))

    def scores(self, questions: slice, picks: Sequence[Sequence[int]] = ()) -> Scores:
        """A row per question and a column per passage; never negative."""
        own = self._matcher.passages(questions)
        scores = own.copy()
        for distance, weight in NEIGHBOURS.items():
            gaining, giving = slice(abs(distance), None), slice(None, -abs(distance))
            gaining, giving = (gaining, giving) if distance > 0 else (giving, gaining)
            scores[:, gaining] += weight * own[:, giving]
        if self.passages.sections:
            by_section = TITLE * self._matcher.titles(questions)
            by_section += FAMILY * self._matcher.families(questions, own).take(self._family_of, axis=1)
            by_lead = by_section.take(self._section_of[self._leads], axis=1)
            # Non-negative floats compare as their bits do, and twice as fast.
            by_lead += LEAD * np.maximum.reduceat(own.view(np.int32), self._leads, axis=1).view(np.float32)
            scores += np.hstack((by_section, by_lead)).take(self._bonus_of, axis=1)
        scores *= self._priors
        for row, sections in zip(scores, picks, strict=False):
            row[np.isin(self._section_of, self.headings.with_descendants(sections))] += _PICKED
        return scores
