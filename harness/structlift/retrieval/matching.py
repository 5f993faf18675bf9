"""How well passages, titles and whole sections match each question, by BM25, embeddings or both."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, Self

import numpy as np

from structlift.model import Span
from structlift.retrieval.bm25 import Bag, BM25Index, Hits, Queries, Scores
from structlift.retrieval.headings import Headings
from structlift.retrieval.languages import guess_language
from structlift.retrieval.passages import Passages
from structlift.text.words import Offsets, Words, as_array

Ranker = Literal["bm25", "dense", "hybrid"]
Embed = Callable[[Sequence[str]], Scores]
Scorer = Callable[[slice], Scores]


@dataclass(frozen=True)
class Searchable:
    """A tokenised text and its questions. `contents` are its printed contents pages.

    Without `embed`, as in a dry run, BM25 stands in for every ranker.
    """

    text: str
    questions: Sequence[str]
    queries: Queries
    hits: Hits
    contents: Sequence[Span]
    embed: Embed | None

    @classmethod
    def of(
        cls,
        words: Words,
        questions: Sequence[str],
        contents: Sequence[Span],
        language: str = "auto",
        embed: Embed | None = None,
    ) -> Self:
        spelled, offsets = words.spelled()
        queries = Queries(questions, guess_language(spelled) if language == "auto" else language)
        return cls(words.text, questions, queries, queries.find_in(spelled, offsets), contents, embed)


class Matcher:
    """Scores are shares of each question's best. Those of sections have a last column for the text before any."""

    def __init__(self, searchable: Searchable, passages: Passages, headings: Headings, ranker: Ranker) -> None:
        self._searchable, self._passages, self._headings = searchable, passages, headings
        self._spans = as_array(passages.spans)
        self._lexical = ranker != "dense" or searchable.embed is None
        self._embed = searchable.embed if ranker != "bm25" else None

    def passages(self, questions: slice) -> Scores:
        return _mean(self._passage_scorers, questions)

    def titles(self, questions: slice) -> Scores:
        return _mean(self._title_scorers, questions)

    def families(self, questions: slice, passage_scores: Scores) -> Scores:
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
            count = len(self._spans)
            bags = [self._searchable.hits.bag(self._spans, np.arange(count), count)]
            if self._passages.labels or self._passages.sections:
                # Scored with and without its labels, a passage gains by them yet is not drowned in them.
                bags.append(bags[0] + self._label_bag(count))
            scorers = [self._bm25(bag) for bag in bags]
            lexical = [partial(_mean, scorers)] if len(scorers) > 1 else scorers
        return lexical + self._dense(lambda: labelled_texts(self._searchable.text, self._passages, self._headings))

    @cached_property
    def _title_scorers(self) -> list[Scorer]:
        count = len(self._headings.lines)
        bag = self._title_hits.bag(self._headings.spans, np.arange(count), count + 1)
        titles = [section.title for section in self._passages.sections]
        return [self._bm25(bag)] * self._lexical + self._dense(lambda: [*titles, ""])

    @cached_property
    def _family_scorer(self) -> Scorer:
        first, last = self._family_ranges
        edges = np.append(self._spans[:, 0], len(self._searchable.text))
        spans = np.column_stack((edges[first], edges[last]))
        return self._bm25(self._searchable.hits.bag(spans, np.arange(len(spans)), len(spans)))

    @cached_property
    def _family_ranges(self) -> Offsets:
        """For each section, the numbers of its first passage and of the one after its last descendant's."""
        count = len(self._headings.lines)
        sections = np.array([[*range(count), -1], [*self._headings.family_ends, 0]])
        return np.searchsorted(self._passages.section_of, sections)

    @cached_property
    def _title_hits(self) -> Hits:
        return self._searchable.queries.find_in(*self._headings.words.spelled())

    def _label_bag(self, count: int) -> Bag:
        paths = self._headings.path_table[self._passages.section_of]
        under, places = np.nonzero(paths >= 0)
        pairs = [(part, label) for part, labels in self._passages.labels.items() for label in labels]
        parts, labels = as_array(pairs).T
        titles = self._title_hits.bag(self._headings.spans[paths[under, places]], under, count)
        return titles + self._searchable.hits.bag(self._spans[labels], parts, count)

    def _bm25(self, bag: Bag) -> Scorer:
        return BM25Index(bag, self._searchable.queries).scores

    def _dense(self, texts: Callable[[], list[str]]) -> list[Scorer]:
        if self._embed is None:
            return []
        vectors = self._embed([*self._searchable.questions, *texts()])
        asked, items = np.split(vectors, [len(self._searchable.questions)])

        def scores(questions: slice) -> Scores:
            # Unrelated texts still have a fair cosine, so the typical one is taken as zero.
            cosines = asked[questions] @ items.T
            above: Scores = np.maximum(cosines - cosines.mean(axis=1, keepdims=True), 0)
            return above

        return [scores]


def labelled_texts(text: str, passages: Passages, headings: Headings) -> list[str]:
    """Each passage after its heading path and, for a table's rows, the caption and header."""

    def labelled(passage: int) -> str:
        path = [passages.sections[heading].title for heading in headings.paths[passages.section_of[passage]]]
        spans = (passages.spans[number] for number in (*passages.labels.get(passage, ()), passage))
        return "\n".join([" > ".join(path), *(text[start:end] for start, end in spans)]).strip()

    return list(map(labelled, range(len(passages.spans))))


def _mean(scorers: Sequence[Scorer], questions: slice) -> Scores:
    total = _relative(scorers[0](questions), 1 / len(scorers))
    for scorer in scorers[1:]:
        total += _relative(scorer(questions), 1 / len(scorers))
    return total


def _relative(scores: Scores, best: float = 1) -> Scores:
    scores *= best / np.maximum(scores.max(axis=1, keepdims=True), 1e-9)
    return scores
