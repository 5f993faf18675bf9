"""How well passages, titles and whole sections match each question, by BM25, embeddings or both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, Self

import numpy as np
from scipy.sparse import csr_array

from structlift.model import Span
from structlift.retrieval.bm25 import BM25Index, Scores
from structlift.retrieval.headings import Headings
from structlift.retrieval.passages import Passages
from structlift.retrieval.terms import Asked, Terms, Vocabulary
from structlift.text.words import Offsets, as_array, in_pieces

Ranker = Literal["bm25", "dense", "hybrid"]
Embed = Callable[[Sequence[str]], Scores]


@dataclass(frozen=True)
class Searchable:
    """A tokenised text. `contents` are its printed contents pages.

    Without `embed`, as in a dry run, BM25 stands in for every ranker.
    """

    text: str
    terms: Terms
    contents: Sequence[Span]
    embed: Embed | None

    @classmethod
    def of(cls, text: str, contents: Sequence[Span] = (), language: str = "auto", embed: Embed | None = None) -> Self:
        return cls(text, Terms(in_pieces(text), Vocabulary(language)), contents, embed)


@dataclass(frozen=True)
class Queries:
    texts: Sequence[str]
    asked: Asked


Scorer = Callable[[Queries], Scores]


class Matcher:
    """Scores are shares of each question's best. Those of sections have a last column for the text before any."""

    def __init__(self, searchable: Searchable, passages: Passages, headings: Headings, ranker: Ranker) -> None:
        self._searchable, self._passages, self._headings = searchable, passages, headings
        self._spans = as_array(passages.spans)
        self._lexical = ranker != "dense" or searchable.embed is None
        self._embed = searchable.embed if ranker != "bm25" else None
        titles = Terms([headings.words], searchable.terms.vocabulary)
        self._title_counts = titles.counts(np.vstack((headings.spans, [0, 0])))

    def queries(self, questions: Sequence[str]) -> Queries:
        return Queries(questions, self._searchable.terms.vocabulary.asked(questions))

    def passages(self, questions: Queries) -> Scores:
        return _mean(self._passage_scorers, questions)

    def titles(self, questions: Queries) -> Scores:
        return _mean(self._title_scorers, questions)

    def families(self, questions: Queries, passage_scores: Scores) -> Scores:
        """Each section with all its subsections."""
        if self._lexical:
            return _mean([self._family_scorer], questions)
        first, last = self._family_ranges
        totals = np.pad(passage_scores.cumsum(axis=1), ((0, 0), (1, 0)))
        return _relative((totals[:, last] - totals[:, first]) / np.maximum(last - first, 1, dtype=np.float32))

    @cached_property
    def _passage_scorers(self) -> list[Scorer]:
        lexical: list[Scorer] = []
        if self._lexical:
            counts = [self._searchable.terms.counts(self._spans)]
            if self._passages.labels or self._passages.sections:
                # Scored with and without its labels, a passage gains by them yet is not drowned in them.
                counts.append(counts[0] + self._label_counts(counts[0]))
            scorers = list(map(_bm25, counts))
            lexical = [partial(_mean, scorers)] if len(scorers) > 1 else scorers
        return lexical + self._dense(lambda: labelled_texts(self._searchable.text, self._passages, self._headings))

    @cached_property
    def _title_scorers(self) -> list[Scorer]:
        titles = [section.title for section in self._passages.sections]
        return [_bm25(self._title_counts)] * self._lexical + self._dense(lambda: [*titles, ""])

    @cached_property
    def _family_scorer(self) -> Scorer:
        first, last = self._family_ranges
        edges = np.append(self._spans[:, 0], len(self._searchable.text))
        return _bm25(self._searchable.terms.counts(np.column_stack((edges[first], edges[last]))))

    @cached_property
    def _family_ranges(self) -> Offsets:
        """For each section, the numbers of its first passage and of the one after its last descendant's."""
        count = len(self._headings.lines)
        sections = np.array([[*range(count), -1], [*self._headings.family_ends, 0]])
        return np.searchsorted(self._passages.section_of, sections)

    def _label_counts(self, own: csr_array) -> csr_array:
        paths = self._headings.path_table[self._passages.section_of]
        under, places = np.nonzero(paths >= 0)
        pairs = [(part, label) for part, labels in self._passages.labels.items() for label in labels]
        parts, labels = as_array(pairs).T
        width = own.shape[1]
        return _given(self._title_counts, paths[under, places], under, width) + _given(own, labels, parts, width)

    def _dense(self, texts: Callable[[], list[str]]) -> list[Scorer]:
        if (embed := self._embed) is None:
            return []
        items = embed(texts())

        def scores(questions: Queries) -> Scores:
            # One product per question, since a product of matrices rounds a row according to the others.
            cosines = np.array([items @ vector for vector in embed(questions.texts)])
            # Unrelated texts still have a fair cosine, so the typical one is taken as zero.
            above: Scores = np.maximum(cosines - cosines.mean(axis=1, keepdims=True), 0)
            return above

        return [scores]


def _bm25(counts: csr_array) -> Scorer:
    index = BM25Index(counts)
    return lambda questions: index.scores(questions.asked)


def _given(counts: csr_array, givers: Offsets, takers: Offsets, width: int) -> csr_array:
    """Counts for `width` items, where each taker has those of its givers."""
    cells = (np.ones(len(givers), np.float32), (givers.astype(np.int32), takers.astype(np.int32)))
    return counts @ csr_array(cells, shape=(counts.shape[1], width))


def labelled_texts(text: str, passages: Passages, headings: Headings) -> list[str]:
    """Each passage after its heading path and, for a table's rows, the caption and header."""

    def labelled(passage: int) -> str:
        path = [passages.sections[heading].title for heading in headings.paths[passages.section_of[passage]]]
        spans = (passages.spans[number] for number in (*passages.labels.get(passage, ()), passage))
        return "\n".join([" > ".join(path), *(text[start:end] for start, end in spans)]).strip()

    return list(map(labelled, range(len(passages.spans))))


def _mean(scorers: Sequence[Scorer], questions: Queries) -> Scores:
    total = _relative(scorers[0](questions), 1 / len(scorers))
    for scorer in scorers[1:]:
        total += _relative(scorer(questions), 1 / len(scorers))
    return total


def _relative(scores: Scores, best: float = 1) -> Scores:
    scores *= best / np.maximum(scores.max(axis=1, keepdims=True), 1e-9)
    return scores
