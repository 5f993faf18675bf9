"""A document with its structure, reduced to what an index needs."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Self

from structlift.errors import InputError
from structlift.model import Document, Overlay, Span, Structure, parents
from structlift.parallel import map_documents
from structlift.readers import Entry, catalogue, pair_ids
from structlift.recovery.anchoring import anchor
from structlift.recovery.outline import contents_spans
from structlift.recovery.rules import recover_by_rules
from structlift.retrieval.collection import title_of

Location = str | PathLike[str]

AUTO, OWN, RULES = "auto", "own", "rules"
_WORTH_STARTING_WORKERS = 10_000_000  # bytes to read


@dataclass(frozen=True)
class Source:
    """`contents` are its printed contents pages. `pages` holds each offset at which a page starts, with its number."""

    id: str
    title: str
    text: str
    overlay: Overlay
    contents: Sequence[Span]
    pages: Sequence[tuple[int, int | None]]

    @classmethod
    def of(cls, id: str, document: Document, overlay: Overlay) -> Self:
        pages = [(next(blocks).start, page) for page, blocks in groupby(document.blocks, lambda block: block.page)]
        return cls(id, title_of(document), document.text, overlay, contents_spans(document), pages)

    def pages_of(self, *spans: Span) -> list[int]:
        starts = self._page_starts
        reached = (
            self.pages[max(bisect_right(starts, a) - 1, 0) : bisect_left(starts, max(b, a + 1))] for a, b in spans
        )
        return sorted({page for pages in reached for _, page in pages if page is not None})

    def headings_at(self, offset: int) -> list[str]:
        """The path of titles, outermost first."""
        sections, path = self.overlay.sections or (), []
        number = bisect_right(sections, offset, key=lambda section: section.span.start) - 1
        while number >= 0:
            path.append(" ".join(sections[number].title.split()))
            number = self._parents[number]
        return list(filter(None, reversed(path)))

    @cached_property
    def _page_starts(self) -> list[int]:
        return [start for start, _ in self.pages]

    @cached_property
    def _parents(self) -> Sequence[int]:
        return parents(section.level for section in self.overlay.sections or ())


def read_sources(path: Location, structure: Location = AUTO) -> Iterator[Source]:
    """`structure` is `auto`, `own`, `rules`, or the path of structure files or of a parser's output."""
    documents = catalogue(path)
    if not documents:
        raise InputError(path, "this holds no documents")
    choice = structure if structure in (AUTO, OWN, RULES) else AUTO
    given = {} if choice == structure else _paired(documents, Path(structure))
    jobs = [(entry, given.get(id)) for id, entry in documents.items()]
    spread = sum(entry.size for entry in documents.values()) > _WORTH_STARTING_WORKERS
    return map_documents(partial(_source, str(choice)), jobs, spread=spread)


def _paired(documents: dict[str, Entry], path: Path) -> dict[str, Entry]:
    if not path.exists():
        raise InputError(path, f"no such file or folder. The structure is a path, or one of {AUTO}, {OWN} and {RULES}")
    entries = catalogue(path)
    if len(entries) == len(documents) == 1 and path.is_file():
        return dict(zip(documents, entries.values(), strict=True))
    pairs = pair_ids(documents, entries)
    if absent := [id for id in documents if id not in pairs]:
        raise InputError(path, f"nothing here is named like the document {absent[0]!r}")
    return {id: entries[other] for id, other in pairs.items()}


def _source(choice: str, job: tuple[Entry, Entry | None]) -> Source:
    entry, given = job
    document = entry.document()
    if given:
        overlay = _laid(given.structure(), document)
    elif choice == RULES:
        overlay = recover_by_rules(document)
    else:
        overlay = _laid(entry.structure() if len(entry.paths) > 1 else document.structure, document)
        if choice == AUTO and (not overlay.sections or overlay.relations is None):
            recovered = recover_by_rules(document)
            outline = overlay if overlay.sections else recovered
            overlay = outline.with_links_of(recovered if overlay.relations is None else overlay)
    return Source.of(entry.id, document, overlay)


def _laid(structure: Structure, document: Document) -> Overlay:
    return anchor(structure.vouched(), document).overlay
