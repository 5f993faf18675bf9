"""Scoring passages: by their own words, then by what lies around them in the text and in the structure.

The weights were chosen on half of each of three corpora, those for `fixed` first (docs/retrieval.md).
"""

from collections.abc import Sequence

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


class Ranking:
    def __init__(self, searchable: Searchable, passages: Passages, headings: Headings, ranker: Ranker) -> None:
        self.passages, self.headings = passages, headings
        self._matcher = Matcher(searchable, passages, headings, ranker)
        self._section_of = np.array(passages.section_of, np.intp)
        self._priors = priors(passages, headings, searchable.contents)
        self._leads = np.flatnonzero(np.diff(self._section_of, prepend=-2))
        parent_of = np.array([*headings.parents, -1])[self._section_of]
        self._family_of = np.where(parent_of >= 0, parent_of, self._section_of)

    def scores(self, questions: slice, picks: Sequence[Sequence[int]] = ()) -> Scores:
        """A row per question and a column per passage; never negative."""
        own = self._matcher.passages(questions)
        scores = own.copy()
        for distance, weight in NEIGHBOURS.items():
            gaining, giving = slice(abs(distance), None), slice(None, -abs(distance))
            gaining, giving = (gaining, giving) if distance > 0 else (giving, gaining)
            scores[:, gaining] += weight * own[:, giving]
        if self.passages.sections:
            scores += TITLE * self._matcher.titles(questions)[:, self._section_of]
            scores += FAMILY * self._matcher.families(questions, own)[:, self._family_of]
            scores[:, self._leads] += LEAD * np.maximum.reduceat(own, self._leads, axis=1)
        scores *= self._priors
        for row, sections in zip(scores, picks, strict=False):
            row[np.isin(self._section_of, self.headings.with_descendants(sections))] += _PICKED
        return scores
