"""Scoring passages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from structlift.model import Span
from structlift.retrieval.bm25 import Hits, Index, Queries, Scores
from structlift.retrieval.characters import as_array
from structlift.retrieval.headings import Headings
from structlift.retrieval.passages import Passages

Ranker = Literal["bm25", "dense", "hybrid"]
Embed = Callable[[Sequence[str]], Scores]


@dataclass(frozen=True)
class Searchable:
    text: str
    questions: Sequence[str]
    queries: Queries
    hits: Hits
    contents: Sequence[Span]
    embed: Embed | None


class Ranking:
    def __init__(self, searchable: Searchable, passages: Passages, headings: Headings, ranker: Ranker) -> None:
        self.passages, self.headings = passages, headings
        count = len(passages.spans)
        self._index = Index(searchable.hits.bag(as_array(passages.spans), np.arange(count), count), searchable.queries)

    def scores(self, questions: slice, picks: Sequence[Sequence[int]] = ()) -> Scores:
        return self._index.scores(questions)
