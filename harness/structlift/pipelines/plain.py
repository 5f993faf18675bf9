"""What most teams run: LangChain's recursive chunks, ranked by rank-bm25. None of our additions plays a part."""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from structlift.errors import StructliftError
from structlift.model import Span
from structlift.pipelines.corpus import Corpus
from structlift.pipelines.placing import Placer
from structlift.retrieval.packing import Context

_WORD = re.compile(r"\w+")


def plain(corpus: Corpus, questions: Sequence[str], budget: int, passage_size: int, overlap: int) -> list[Context]:
    from rank_bm25 import BM25Okapi

    if overlap >= passage_size:
        raise StructliftError(f"`overlap` is {overlap} tokens; it must be less than the passage size, {passage_size}.")
    spans = list(_chunks(corpus, passage_size, overlap))
    labels = [_words(label.replace("_", " ")) if corpus.is_collection else [] for label in corpus.members.labels]
    if not _WORD.search(corpus.text):  # rank-bm25 divides by the number of words.
        return [Context()] * len(questions)
    index = BM25Okapi(labels[corpus.members.at(start)] + _words(corpus.text[start:end]) for start, end in spans)

    orders = (np.argsort(-scores, kind="stable") for scores in _scores(index, list(map(_words, questions))))
    return [corpus.context_of((spans[number] for number in order), budget) for order in orders]


def _scores(index: Any, questions: Sequence[Sequence[str]]) -> Iterator[NDArray[np.float64]]:
    """What `get_scores` gives. It visits every chunk for every word, which would be most of a collection's run."""
    holders: dict[str, list[int]] = {word: [] for words in questions for word in words}
    for number, counts in enumerate(index.doc_freqs):
        for word in filter(holders.__contains__, counts):
            holders[word].append(number)
    index.doc_len = np.array(index.doc_len)
    scored = {
        word: (np.array(held, int), np.array(index.get_batch_scores([word], held))) for word, held in holders.items()
    }
    for words in questions:
        scores = np.zeros(index.corpus_size)
        for held, gains in map(scored.__getitem__, words):
            scores[held] += gains
        yield scores


def _chunks(corpus: Corpus, passage_size: int, overlap: int) -> Iterator[Span]:
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    size, shared = corpus.characters(passage_size), corpus.characters(overlap) if overlap else 0
    splitter = RecursiveCharacterTextSplitter(chunk_size=size, chunk_overlap=shared)
    for member, (start, _) in enumerate(corpus.members.spans):
        text = corpus.document(member)
        for placement in Placer(text).in_order(filter(str.strip, splitter.split_text(text))):
            yield placement.runs[0].span.moved(start)


def _words(text: str) -> list[str]:
    # rank-bm25 keeps every chunk's words, which would otherwise be as many strings.
    return list(map(sys.intern, _WORD.findall(text.lower())))
