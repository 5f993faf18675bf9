"""A team's own pipeline: its candidates for each question, reranked if it says so, traced and fitted to the budget."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice, tee

from structlift.errors import InputError, StructliftError
from structlift.model import Overlay, Question, Span
from structlift.pipelines.calling import as_chunker, as_reranker, as_retriever
from structlift.pipelines.chunks import Chunk, chunks_of
from structlift.pipelines.corpus import Corpus, Placed, Retrieved
from structlift.pipelines.files import name_of, read_chunks, read_contexts
from structlift.pipelines.finding import Names
from structlift.pipelines.importing import PipelineError, load, running
from structlift.pipelines.settings import PipelineSettings
from structlift.pipelines.sorting import by_document
from structlift.pipelines.tracing import trace_chunks, trace_retrieved
from structlift.readers import Entry
from structlift.retrieval.collection import Members, joined, joined_spans
from structlift.retrieval.passages import Passages
from structlift.retrieval.search import Search, Searcher

MakeSearcher = Callable[[str, Sequence[Span]], Searcher]

_FEWEST_CANDIDATES = 50


class _Absent(Exception):
    """The pipeline's files have nothing for a question."""


@dataclass(frozen=True)
class _Ready:
    """A chunker whose work is done."""

    spans: Sequence[Span]

    def chunk(self, text: str, overlay: Overlay, size: int) -> Passages:
        return Passages.of(self.spans, overlay.sections or ())


class Pipeline:
    """Its files are read and its code is imported at once, so that a mistake shows before any work is done."""

    def __init__(
        self, name: str, settings: PipelineSettings, documents: Mapping[str, Entry], say: Callable[[str], None]
    ) -> None:
        self._name, self._settings, self._names, self._say = name, settings, Names(documents), say
        self._logged = None if settings.contexts is None else read_contexts(settings.contexts)
        self._saved = None
        if settings.chunks is not None:
            self._saved = by_document(read_chunks(settings.chunks), documents, name_of(settings.chunks), say)
        self._has_chunks = settings.chunks is not None or settings.chunker is not None
        with self._loading("chunker") as code:
            self._chunker = None if code is None else as_chunker(code)
        with self._loading("retriever") as code:
            self._retriever = None if code is None else as_retriever(code, self._has_chunks)
        with self._loading("reranker") as code:
            self._reranker = None if code is None else as_reranker(code)

    def check(self, questions: Sequence[Question]) -> None:
        if self._logged is None:
            return
        source, absent = name_of(self._settings.contexts), [q.id for q in questions if self._log_of(q) is None]
        if len(absent) == len(questions):
            found = f"it has {next(iter(self._logged))!r}" if self._logged else "it is empty"
            raise InputError(source, f"no id here is that of a question, such as {absent[0]!r}; {found}")
        if absent:
            self._say(f"{source} lacks {len(absent):,} of the questions, such as {absent[0]}. They count as misses.")

    def retrieve(
        self,
        corpus: Corpus,
        questions: Sequence[Question],
        evidence: Sequence[Sequence[Span]],
        search: Search,
        make_searcher: MakeSearcher,
    ) -> list[Retrieved]:
        """`evidence` plays no part in what the model is shown; it only settles where a repeated text lies."""
        try:
            candidates = self._candidates(corpus, questions, search, make_searcher)
        except PipelineError as error:
            return [Retrieved(failure=str(error))] * len(questions)
        except _Absent as absence:
            return [Retrieved(absence=str(absence))] * len(questions)
        outcomes: dict[int, Retrieved] = {}
        priced: dict[int, list[tuple[Chunk, int]]] = {}
        for number, question in enumerate(questions):
            try:
                ranked = self._reranked(question, candidates(question))
                priced[number] = list(corpus.priced(ranked, search.budget))
            except PipelineError as error:
                outcomes[number] = Retrieved(failure=str(error))
            except _Absent as absence:
                outcomes[number] = Retrieved(absence=str(absence))
        shown = [(chunk, evidence[number]) for number, chunks in priced.items() for chunk, _ in chunks]
        traced = iter(trace_retrieved(corpus, self._names, shown))
        # Where our ranker has the last word, chunks are shown as `fixed` shows its own, so only the cutting differs.
        in_text_order = self._logged is None and not self._retriever and not self._reranker
        for number, chunks in priced.items():
            placed = [(next(traced), cost) for _, cost in chunks]
            outcomes[number] = corpus.fill(placed, search.budget, in_text_order=in_text_order)
        return [outcomes[number] for number in range(len(questions))]

    def _candidates(
        self, corpus: Corpus, questions: Sequence[Question], search: Search, make_searcher: MakeSearcher
    ) -> Callable[[Question], Iterable[Chunk]]:
        """A function to call with each of the questions in turn."""
        if self._logged is not None:
            return self._from_log
        count = max(_FEWEST_CANDIDATES, 2 * search.budget // search.passage_size)
        if retriever := self._retriever:
            each = self._chunks(corpus, search) if "chunks" in retriever.takes else []
            texts = [chunk.text for chunks in each for chunk in chunks]
            # In a collection, finding the document is part of the task.
            doc = None if corpus.is_collection else corpus.members.ids[0]
            offered = {"doc": doc, "text": corpus.text, "count": count, "budget": search.budget}

            def retrieved(question: Question) -> list[Chunk]:
                with running(self._settings.folder):
                    return chunks_of(retriever(question=question.text, chunks=texts.copy(), **offered))

            return retrieved
        chunks = trace_chunks(corpus, self._chunks(corpus, search))
        orders = _ranked(corpus, chunks, [question.text for question in questions], search, make_searcher)
        if self._reranker:
            return lambda question: _enough(corpus, next(orders), count, 2 * search.budget)
        return lambda question: next(orders)

    def _chunks(self, corpus: Corpus, search: Search) -> list[list[Chunk]]:
        """Each document's chunks: the pipeline's, or else those of `fixed`."""
        ids = corpus.members.ids
        if self._saved is not None:
            if not any(id in self._saved for id in ids):
                raise _Absent("The file of chunks has none of this document.")
            return [self._saved.get(id, []) for id in ids]
        texts = map(corpus.document, range(len(ids)))
        if self._chunker:
            with running(self._settings.folder):
                return [chunks_of(self._chunker(text=text, doc=id)) for id, text in zip(ids, texts, strict=True)]
        size = corpus.characters(search.passage_size)
        return [[Chunk(text[a:b]) for a, b in search.chunker.chunk(text, Overlay(), size).spans] for text in texts]

    def _reranked(self, question: Question, candidates: Iterable[Chunk]) -> Iterable[Chunk]:
        if not self._reranker or not (candidates := list(candidates)):
            return candidates
        with running(self._settings.folder):
            return self._reranker(question.text, candidates)

    def _log_of(self, question: Question) -> list[Chunk] | None:
        logged = self._logged or {}
        return logged.get(question.id, logged.get(question.text.strip()))

    def _from_log(self, question: Question) -> list[Chunk]:
        if (chunks := self._log_of(question)) is None:
            raise _Absent("The log has no contexts for this question.")
        return chunks

    @contextmanager
    def _loading(self, part: str) -> Iterator[object]:
        try:
            code = getattr(self._settings, part)
            yield None if code is None else load(code, self._settings.folder)
        except StructliftError as error:
            raise StructliftError(f"The {part} of the pipeline {self._name!r} cannot be used: {error}") from error


def _ranked(
    corpus: Corpus, chunks: Sequence[Placed], questions: Sequence[str], search: Search, make_searcher: MakeSearcher
) -> Iterator[Iterable[Placed]]:
    """Our ranker reads the chunks as they were given, laid end to end."""
    spans = joined_spans([len(chunk.text) for chunk in chunks])
    at = dict(zip(spans, chunks, strict=True))
    overlay = Overlay()
    if corpus.is_collection:
        firsts = {chunk.member: span for span, chunk in reversed(at.items())}
        members = sorted(firsts)
        labels = [corpus.members.labels[member] for member in members]
        overlay = Members(labels, labels, [firsts[member] for member in members]).bare()
    edges = [edge for span in corpus.contents for edge in span]
    contents = [
        span
        for span, chunk in at.items()
        if chunk.placement.runs and bisect_right(edges, sum(chunk.placement.runs[0].span) // 2) % 2
    ]
    searcher, search = make_searcher(joined([c.text for c in chunks]), contents), replace(search, chunker=_Ready(spans))
    return (map(at.__getitem__, order) for order in searcher.ranked(questions, overlay, search))


def _enough(corpus: Corpus, ranked: Iterable[Chunk], count: int, tokens: int) -> list[Chunk]:
    """At least `count` candidates, and at least so many tokens of them."""
    counted, kept = tee(ranked)
    return list(islice(kept, max(count, len(list(corpus.priced(counted, tokens))))))
