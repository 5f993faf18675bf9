"""The search that a study measures, for use in production."""

import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias, cast

from structlift.errors import InputError, StructliftError, suggest
from structlift.model import Overlay, Span
from structlift.readers import pair_ids
from structlift.retrieval.collection import Members, joined
from structlift.retrieval.exporting import chunks_of
from structlift.retrieval.index_file import IndexSettings, is_saved_index, read_index, write_index
from structlift.retrieval.languages import check_language
from structlift.retrieval.matching import Embed
from structlift.retrieval.packing import Context, render
from structlift.retrieval.ranking import retriever_named
from structlift.retrieval.search import Search, Searcher
from structlift.retrieval.sources import AUTO, Location, Source, read_sources
from structlift.validation import validate

if TYPE_CHECKING:
    from structlift.llm import ModelSettings

Embedder: TypeAlias = "Mapping[str, Any] | ModelSettings | str | None"

_FEWEST_TOKENS = 16
_DOCUMENTS_KEPT = 64


@dataclass(frozen=True, slots=True)
class Passage:
    """`shown` is `text` under the lines that the context puts before it: a document's name, and new headings."""

    doc: str
    text: str
    headings: list[str]
    pages: list[int]
    shown: str

    @property
    def metadata(self) -> dict[str, Any]:
        return {"doc": self.doc, "headings": self.headings, "pages": self.pages}


@dataclass(frozen=True)
class SearchResult:
    """`text` is the context for the prompt, and `tokens` its length."""

    text: str
    tokens: int
    _passages: Callable[[], Iterable[Passage]] = field(repr=False, compare=False)

    @cached_property
    def passages(self) -> list[Passage]:
        return list(self._passages())


class Index:
    """One document, or a folder searched as a study with `scope: collection` searches it.

    `structure` is `own` (the file's), `rules`, `auto` (the file's, with the rules' for what it lacks), or the path of
    structure files or of a parser's output. The other arguments are the study's settings of the same names.
    """

    def __init__(
        self,
        path: Location,
        structure: Location = AUTO,
        *,
        budget: int = 1024,
        passage_size: int = 128,
        ranker: str = "bm25",
        tokenizer: str | None = None,
        language: str = "auto",
        embedder: Embedder = None,
    ) -> None:
        if is_saved_index(Path(path)):
            raise InputError(path, "this is a saved index; open it with Index.load")
        settings = IndexSettings(Path(path).is_dir(), budget, passage_size, ranker, tokenizer, language, None)
        self._start(settings, read_sources(path, structure), embedder)

    @classmethod
    def of(
        cls,
        settings: IndexSettings,
        sources: Iterable[Source],
        embedder: Embedder = None,
    ) -> Self:
        index = cls.__new__(cls)
        index._start(settings, sources, embedder)
        return index

    @classmethod
    def load(cls, path: Location, *, embedder: Embedder = None) -> Self:
        """An embedder at an endpoint must be given again, since its address is not saved."""
        settings, sources = read_index(Path(path))
        index = cls.of(settings, sources, embedder)
        if index.settings.embedder != settings.embedder:
            remedy = f'Pass embedder={{"endpoint": URL, "model": "{settings.embedder}"}}' if settings.embedder else ""
            raise InputError(path, f"this index was made with another embedder. {remedy or 'Pass none'}.")
        return index

    def save(self, path: Location) -> None:
        write_index(Path(path), self.settings, map(self._source, range(len(self._sources))), len(self._sources))

    @property
    def documents(self) -> list[str]:
        return list(self._members.ids)

    def search(self, question: str, budget: int | None = None, *, doc: str | None = None) -> SearchResult:
        """With `doc`, that document alone is searched, as a study with `scope: document` searches it."""
        if not isinstance(question, str):
            raise StructliftError(f"The question should be text, not {question!r:.80}.")
        search = self._search if budget is None else replace(self._search, budget=_tokens("budget", budget))
        with self._lock:  # An index is built on first use, and only once.
            by, searcher, overlay = self._whole if doc is None else self._one(self._number(doc))
            [context] = searcher.contexts([question], overlay, search)
        passages = partial(self._passages, context, by)
        return SearchResult(render(searcher.counter.text, context.pieces), context.tokens, passages)

    def chunks(self) -> Iterator[dict[str, Any]]:
        """The lines that `structlift chunks` writes."""
        for number in range(len(self._sources)):
            yield from chunks_of(self._source(number), self.settings.passage_size, self.settings.tokenizer)

    def _start(self, settings: IndexSettings, sources: Iterable[Source], embedder: Embedder) -> None:
        check_language(settings.language)
        sizes = _tokens("budget", settings.budget), _tokens("passage_size", settings.passage_size)
        self._search = Search(*sizes, retriever_named(settings.ranker))
        name, embed = self._open(embedder) if settings.ranker in ("dense", "hybrid") else (None, None)
        self._embed: Embed | None = embed
        whole = list(sources)
        self.settings = replace(settings, is_collection=settings.is_collection or len(whole) > 1, embedder=name)
        self._text = joined([source.text for source in whole])
        self._members = Members.of([s.id for s in whole], [s.title for s in whole], [len(s.text) for s in whole])
        self._sources = [replace(source, text="") for source in whole]  # The text is held once.
        self._numbers = {source.id: number for number, source in enumerate(whole)}
        self._lock, self._one = threading.Lock(), lru_cache(_DOCUMENTS_KEPT)(self._searcher_of)

    def _open(self, embedder: Embedder) -> tuple[str | None, Embed]:
        from structlift.llm import ModelSettings, open_model

        settings = validate(ModelSettings, {} if embedder in (None, "embedded") else embedder, "embedder")
        weakref.finalize(self, (stack := ExitStack()).close)
        return None if settings.embedded else settings.model, stack.enter_context(open_model(settings)).embed

    @cached_property
    def _whole(self) -> tuple[int, Searcher, Overlay]:
        if not self.settings.is_collection:
            return self._one(0)
        contents = self._members.spans_of([source.contents for source in self._sources])
        searcher = Searcher(self._text, contents, self.settings.tokenizer, self.settings.language, self._embed)
        return 0, searcher, self._members.overlay_of([source.overlay for source in self._sources])

    def _searcher_of(self, number: int) -> tuple[int, Searcher, Overlay]:
        source, settings = self._source(number), self.settings
        searcher = Searcher(source.text, source.contents, settings.tokenizer, settings.language, self._embed)
        return self._members.spans[number].start, searcher, source.overlay

    def _source(self, number: int) -> Source:
        return replace(self._sources[number], text=self._text[slice(*self._members.spans[number])])

    def _number(self, doc: str) -> int:
        id = doc if doc in self._numbers else pair_ids([doc], self._numbers).get(doc)
        if id is None:
            raise StructliftError(f"The index has no document {doc!r}. {suggest(doc, self._numbers)}"[:500])
        return self._numbers[id]

    def _passages(self, context: Context, by: int) -> Iterator[Passage]:
        """`by` is where the searched text starts. Headings that end the context go with the last passage."""
        spans = [number for number, piece in enumerate(context.pieces) if not isinstance(piece, str)]
        ends = [*(number + 1 for number in spans[:-1]), len(context.pieces)]
        pieces = (
            [piece if isinstance(piece, str) else piece.moved(by) for piece in context.pieces] if by else context.pieces
        )
        for number, first, last in zip(spans, [0, *ends], ends, strict=False):
            start, end = cast(Span, pieces[number])
            member = self._members.at(start)
            source, own = self._sources[member], Span(start, end).moved(-self._members.spans[member].start)
            shown = render(self._text, pieces[first:last])
            yield Passage(source.id, self._text[start:end], source.headings_at(own.start), source.pages_of(own), shown)


def _tokens(name: str, count: object) -> int:
    if not isinstance(count, int) or count < _FEWEST_TOKENS:
        raise StructliftError(
            f"`{name}` is {count!r}; it should be a whole number of tokens, {_FEWEST_TOKENS} or more."
        )
    return count
