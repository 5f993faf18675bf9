"""Putting the passages of chosen sections first."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from structlift.retrieval.bm25 import Scores
from structlift.retrieval.headings import Headings
from structlift.retrieval.passages import Passages


@dataclass(frozen=True)
class SectionsFirst:
    """`picks` holds the numbers of the sections for each question's text."""

    picks: Mapping[str, Sequence[int]]

    def rerank(
        self, questions: Sequence[str], text: str, passages: Passages, headings: Headings, scores: Scores
    ) -> Scores:
        for question, row in zip(questions, scores, strict=True):
            row[np.isin(passages.section_of, headings.with_descendants(self.picks[question]))] += np.ptp(row) + 1
        return scores
