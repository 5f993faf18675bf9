"""Tokenising, indexing and searching seven conditions, beside bm25s and rank-bm25 on the same passages."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import bm25s
import Stemmer
from rank_bm25 import BM25Okapi

from benchmarks.common import DATA, best_seconds, print_table
from structlift.model import Overlay, Span
from structlift.retrieval.headings import Headings
from structlift.retrieval.layout import Layout
from structlift.retrieval.matching import Searchable
from structlift.retrieval.order import best_first
from structlift.retrieval.passages import Passages, StructureChunker
from structlift.retrieval.ranking import StructureRetriever
from structlift.retrieval.search import BATCH_SCORES, Search, Searcher
from structlift.retrieval.tokens import TokenCounter
from structlift.study.collection import as_collection
from structlift.study.conditions import SHARED, plan_conditions
from structlift.study.inputs import select_cases
from structlift.study.preparation import Prepared, prepare
from structlift.study.settings import Study

BEST = 16
SEARCH = Search(budget=1024, passage_size=128)
# rank-bm25 needs many minutes for the whole collection, and its scoring is a loop over questions.
EVERY_NTH_QUESTION = 20
STEMMER = Stemmer.Stemmer("english")


@dataclass(frozen=True)
class Job:
    """One text with its questions; the last three fields have an item per condition."""

    text: str
    contents: list[Span]
    questions: list[str]
    overlays: list[Overlay]
    passages: list[Passages]
    passage_texts: list[list[str]]


def prepared_documents() -> Iterator[Prepared]:
    corpus = DATA / "ohr-bench"
    structures = {"mineru": corpus / "MinerU", "rules": {"recover": "rules"}}
    study = Study.model_validate(
        {"documents": corpus / "gt", "questions": corpus / "qas.json", "structures": structures, "answerer": "none"}
    )
    conditions = plan_conditions(study, dict.fromkeys(structures, ("outline", "links")))
    return (prepare(study, conditions, case)[0] for case in select_cases(study, None, print))


def as_job(prepared: Prepared) -> Job:
    text = prepared.texts[SHARED]
    overlays = [Overlay()]
    for whole in text.overlays.values():
        overlays += [Overlay(whole.sections), Overlay(None, whole.relations, whole.joins), whole]
    size = TokenCounter(text.content, None).characters(SEARCH.passage_size)
    passages = [StructureChunker().chunk(text.content, overlay, size) for overlay in overlays]
    terms = Searchable.of(text.content).terms
    layouts = (Layout(text.content, terms, cut, Headings(cut.sections, None)) for cut in passages)
    texts = [layout.labelled_texts(range(len(layout.spans))) for layout in layouts]
    return Job(text.content, text.contents, [q.text for q in prepared.questions], overlays, passages, texts)


def with_structlift(job: Job) -> None:
    searchable = Searchable.of(job.text, job.contents)
    for passages in job.passages:
        score = StructureRetriever().index(searchable, passages, Headings(passages.sections, None))
        step = max(BATCH_SCORES // len(passages.spans), 1)
        for start in range(0, len(job.questions), step):
            for ranked in best_first(score(job.questions[start : start + step]), BEST):
                list(islice(ranked, BEST))


def to_packed_contexts(job: Job) -> None:
    searcher = Searcher(job.text, job.contents)
    for overlay in job.overlays:
        searcher.contexts(job.questions, overlay, SEARCH)


def tokenised(texts: list[str], as_ids: bool) -> list[list[str]]:
    return bm25s.tokenize(texts, stopwords="en", stemmer=STEMMER, return_ids=as_ids, show_progress=False)


def with_bm25s(backend: str, job: Job) -> None:
    questions = tokenised(job.questions, as_ids=False)
    for texts in job.passage_texts:
        index = bm25s.BM25(backend=backend)
        index.index(tokenised(texts, as_ids=True), show_progress=False)
        index.retrieve(questions, k=min(BEST, len(texts)), show_progress=False)


def rank_bm25_seconds(jobs: list[Job], every: int) -> tuple[float, float]:
    """For all of the work, and for `get_scores` alone."""
    indexing = scoring = 0.0
    for job in jobs:
        questions = tokenised(job.questions, as_ids=False)
        for texts in job.passage_texts:
            started = time.process_time()
            index = BM25Okapi(tokenised(texts, as_ids=False))
            indexed = time.process_time()
            for question in questions[::every]:
                index.get_scores(question)
            indexing += indexed - started
            scoring += (time.process_time() - indexed) * len(questions) / len(questions[::every])
    return indexing + scoring, scoring


def compare(title: str, jobs: list[Job], every: int) -> None:
    def seconds(search: Callable[[Job], None]) -> float:
        return best_seconds(lambda: list(map(search, jobs)), clock=time.process_time)

    whole, scoring = rank_bm25_seconds(jobs, every)
    times = {
        "structlift": seconds(with_structlift),
        "structlift, also cutting passages and packing contexts": seconds(to_packed_contexts),
        "bm25s, numpy backend": seconds(partial(with_bm25s, "numpy")),
        "bm25s, numba backend, compiled beforehand": seconds(partial(with_bm25s, "numba")),
        "rank-bm25": whole,
        "rank-bm25, `get_scores` alone": scoring,
    }
    rows = ([name, taken, taken / times["structlift"]] for name, taken in times.items())
    print_table(title, ["Tool", "CPU seconds", "Times structlift's"], rows)


def main() -> None:
    documents = list(prepared_documents())
    size = f"{len(documents)} documents, {sum(len(document.questions) for document in documents):,} questions"
    compare(f"Searching each document: {size}", list(map(as_job, documents)), every=1)
    compare(f"Searching the collection: {size}", [as_job(as_collection(documents))], EVERY_NTH_QUESTION)


if __name__ == "__main__":
    main()
