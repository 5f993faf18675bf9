"""Which documents a question is on: those that it names, or else those that hold its evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from structlift.errors import InputError
from structlift.model import Question
from structlift.readers import Entry, pair_ids
from structlift.text.folding import codes_of, fold, fold_with_offsets
from structlift.text.grams import gram_hashes

# A quotation is sought as a sample of its runs of letters, since another reader's copy of it differs here and there.
_RUN_LETTERS, _MOST_RUNS, _LEAST_SHARE = 12, 40, 0.6


def with_documents(questions: Sequence[Question], documents: Mapping[str, Entry]) -> list[Question]:
    """With each document's id as the study has it. A question that names none gets those that hold its evidence."""
    ids = pair_ids((doc for question in questions for doc in (question.doc, *question.other_docs) if doc), documents)
    homes = iter(find_homes([question for question in questions if not question.doc], documents))

    def placed(question: Question) -> Question:
        named = (question.doc, *question.other_docs) if question.doc else next(homes) or ("",)
        doc, *others = dict.fromkeys(ids.get(doc, doc) for doc in named)
        return replace(question, doc=doc, other_docs=tuple(others))

    return list(map(placed, questions))


def find_homes(questions: Sequence[Question], documents: Mapping[str, Entry]) -> list[tuple[str, ...]]:
    """For each question, the one document that holds its quotations best, or else those of each quotation.

    There is none if no document holds them, or if several hold them equally well.
    """
    if len(documents) == 1:
        return [tuple(documents)] * len(questions)
    probes = [
        [runs for text in q.evidence[0] if len(runs := _sampled_runs(text))] if q.evidence else [] for q in questions
    ]
    quotations = [runs for quoted in probes for runs in quoted]
    if not quotations:
        return [()] * len(questions)
    sizes = np.array(list(map(len, quotations)))
    wanted, starts = np.concatenate(quotations), np.cumsum(sizes) - sizes
    held = (np.add.reduceat(np.isin(wanted, _runs_of(entry)), starts) / sizes for entry in documents.values())
    shares = np.column_stack([column.astype(np.float16) for column in held])
    ids = list(documents)
    by_question = np.split(shares, np.cumsum(list(map(len, probes)))[:-1])
    return [tuple(ids[column] for column in _homes(rows[rows.max(axis=1) >= _LEAST_SHARE])) for rows in by_question]


def _homes(shares: NDArray[Any]) -> list[int]:
    """`shares` has a row for each quotation that some document holds, and a column for each document."""
    best = shares == shares.max(axis=1, keepdims=True)
    telling = best[best.sum(axis=1) == 1]
    if len(shares) and len(whole := np.flatnonzero(best.all(axis=0))) == 1:
        return [int(whole[0])]
    return list(dict.fromkeys(telling.argmax(axis=1).tolist()))


def _sampled_runs(quotation: str) -> NDArray[Any]:
    runs = gram_hashes(codes_of(fold(quotation)), _RUN_LETTERS)
    return runs[:: len(runs) // _MOST_RUNS + 1]


def _runs_of(entry: Entry) -> NDArray[Any]:
    try:
        text = entry.document().text
    except InputError:
        text = ""  # It holds no evidence that could be retrieved either.
    return gram_hashes(codes_of(fold_with_offsets(codes_of(text))[0]), _RUN_LETTERS)
