"""What most teams run: LangChain's recursive chunks, ranked by rank-bm25. None of our additions plays a part."""

import re
import sys
from collections.abc import Iterator, Sequence

import numpy as np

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

    orders = (np.argsort(-index.get_scores(_words(question)), kind="stable") for question in questions)
    return [corpus.context_of((spans[number] for number in order), budget) for order in orders]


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
