"""A text as numbered search terms, and how often each occurs in any spans of it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from structlift.retrieval.languages import guess_language, search_term
from structlift.text.words import Offsets, Words

Narrow = NDArray[np.int32]


class Asked(NamedTuple):
    """The distinct terms of each question in turn, and the bounds of each question among them."""

    terms: Offsets
    bounds: Offsets


class Vocabulary:
    """Numbers for terms. A text and its headings share one, and the first text settles the language."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._numbers = defaultdict(count().__next__, {"": -1})

    def __len__(self) -> int:
        return len(self._numbers) - 1

    def add(self, words: Sequence[str], counts: Offsets) -> Narrow:
        """Each word's term, or -1 for a function word."""
        if self.language == "auto":
            self.language = guess_language(dict(zip(words, counts.tolist(), strict=True)))
        return np.array([self._numbers[search_term(word, self.language)] for word in words], np.int32)

    def asked(self, questions: Sequence[str]) -> Asked:
        spelled, offsets = Words("\n".join(questions)).spelled()
        owners = np.searchsorted(np.cumsum([len(question) + 1 for question in questions]), offsets, "right")
        number = {word: self._numbers.get(search_term(word, self.language), -1) for word in set(spelled)}
        terms = np.array([number[word] for word in spelled], np.intp)
        owners, terms = np.divmod(np.unique((owners * len(self) + terms)[terms >= 0]), max(len(self), 1))
        return Asked(terms, np.searchsorted(owners, np.arange(len(questions) + 1)))


class Terms:
    """Where a text has which term. `pieces` are its parts in order, so that only one is spelled out at a time."""

    def __init__(self, pieces: Iterable[Words], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        numbers: dict[str, int] = defaultdict(count().__next__)
        words, offsets, start = [], [], 0
        for piece in pieces:
            spelled, at = piece.spelled()
            order = np.argsort(at, kind="stable")
            words.append(np.fromiter(map(numbers.__getitem__, spelled), np.int32, len(spelled))[order])
            offsets.append((at[order] + start).astype(np.int32))
            start += len(piece.text)
        term_of = vocabulary.add(list(numbers), sum(np.bincount(some, minlength=len(numbers)) for some in words))
        self._offsets = np.concatenate([at[term_of[some] >= 0] for at, some in zip(offsets, words, strict=True)])
        self._terms = np.concatenate([terms[terms >= 0] for terms in map(term_of.take, words)])

    def counts(self, spans: Offsets) -> csr_array:
        """A row per term of the vocabulary, and a column per span. Spans may overlap."""
        first, last = np.searchsorted(self._offsets, spans.T.astype(np.int32)).astype(np.int32)
        bounds = np.concatenate(([0], np.cumsum(last - first)), dtype=np.int32)
        taken = np.repeat(first - bounds[:-1], last - first)
        taken += np.arange(bounds[-1], dtype=np.int32)
        cells = (np.ones(len(taken), np.float32), self._terms[taken], bounds)
        counts = csr_array(cells, shape=(len(spans), len(self.vocabulary))).T.tocsr()
        counts.sum_duplicates()
        return counts
