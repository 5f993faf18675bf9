"""Finding the documents in a file or folder, without reading them yet."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from os import PathLike
from pathlib import Path

from structlift import limits
from structlift.errors import InputError
from structlift.model import Document, DocumentBuilder, Structure
from structlift.readers.files import File, reading
from structlift.readers.folders import Found, find_in_file, find_in_folder
from structlift.readers.formats import IMAGE_SUFFIXES, READERS, STRUCTURE_SUFFIXES, reader_for
from structlift.readers.protocols import CollectionReader, PagesReader, Reader, Recogniser, StructureReader
from structlift.readers.skipped import skipped_files, skipped_notice
from structlift.remembering import WORTH_REMEMBERING_BYTES, file_digest, remembered


@dataclass(frozen=True, slots=True)
class Entry:
    """One document or structure on disk. Small and picklable, so that a worker can be sent it.

    `paths` are its files, richest first, or with `paged` one file a page. In a file of many documents it is
    found by its `key`, or lies in the bytes `window`. `size` is about how many bytes there are to read.
    """

    id: str
    paths: tuple[Path, ...]
    size: int
    paged: bool = False
    key: str | None = None
    window: tuple[int, int] | None = None

    def load(self) -> Document | Structure:
        is_by_plugin = any(path.suffix.lower() not in READERS for path in self.paths)
        if not WORTH_REMEMBERING_BYTES <= self.size <= limits.FILE_BYTES or self.key or self.window or is_by_plugin:
            return self._load(self._files())
        fresh = None

        def worth_keeping() -> Document | Structure | None:
            """Nothing is kept that depends on more than the key, or that a parser was still writing."""
            nonlocal fresh
            fresh = self._load(files := self._files())
            return fresh if all(file.is_self_contained for file in files) and self._stamps() == stamps else None

        with reading(self.paths[0]):
            stamps = self._stamps()
            key = [f"{self.paged} {self.id}".encode(errors="backslashreplace")]
            key += [os.fsencode(path.name) + file_digest(path) for path in self.paths]
            return remembered([b"read", *key], worth_keeping) or fresh or self._load(self._files())

    def document(self) -> Document:
        loaded = self.load()
        if isinstance(loaded, Structure):
            raise InputError(self.paths[0], "this holds a structure but no text")
        return loaded

    def structure(self) -> Structure:
        """A structure file that lies beside the document comes before the document's own structure."""
        beside = [path for path in self.paths if path.suffix.lower() in STRUCTURE_SUFFIXES]
        needs_no_text = beside or self.paths[0].suffix.lower() == ".pdf"
        loaded = self._load(self._files(beside), needs_text=False) if needs_no_text else self.load()
        return loaded if isinstance(loaded, Structure) else loaded.structure

    def _files(self, paths: list[Path] | None = None) -> list[File]:
        return [File(path, self.window) for path in paths or self.paths]

    def _stamps(self) -> list[tuple[int, int]]:
        return [(status.st_size, status.st_ctime_ns) for status in map(os.stat, self.paths)]

    def _load(self, files: list[File], *, needs_text: bool = True) -> Document | Structure:
        if self.key is not None:
            with reading(self.paths[0], f"the document {self.key!r}"):
                return replace(_collection(self.paths[0])[self.key], id=self.id)
        unknown = []
        for file in files:
            with reading(file.path):
                if not file.head.strip() and not file.text.strip():
                    continue
                if reader := reader_for(file):
                    if not needs_text and isinstance(reader, StructureReader):
                        return _checked(reader.read_structure(file), file)
                    return _checked(self._read(reader, file, files), file)
                # A parser that found nothing may write a list of no blocks.
                if not (file.suffix == ".json" and isinstance(file.json, list) and not any(file.json)):
                    unknown.append(file)
        if unknown:
            raise InputError(unknown[0].path, _why_unknown(unknown[0]))
        return DocumentBuilder().build(self.id, "empty")

    def _read(self, reader: Recogniser, file: File, files: list[File]) -> Document | Structure:
        if not isinstance(reader, Reader):
            raise InputError(file.path, "this holds many documents, but does not open as their format does")
        if self.paged and isinstance(reader, PagesReader):
            return reader.read_pages(files, self.id)
        return reader.read(file, self.id)


def catalogue(path: str | PathLike[str]) -> dict[str, Entry]:
    """Entries by id, sorted: the path under the folder, less the extension and the parser's suffix."""
    path = Path(path)
    if not path.exists():
        raise InputError(path, "no such file or folder")
    entries: dict[str, Entry] = {}
    with reading(path):
        for found in find_in_folder(path) if path.is_dir() else [find_in_file(path)]:
            for entry in _entries(found):
                if (other := entries.setdefault(entry.id, entry)) is not entry:
                    raise InputError(entry.paths[0], f"the document {entry.id!r} is also in {other.paths[0]}")
    return dict(sorted(entries.items()))


def why_empty(path: str | PathLike[str]) -> str:
    skipped = skipped_files(path)
    return f"no document is here; {skipped_notice(skipped)}" if skipped else "no document is here"


def read(path: str | PathLike[str]) -> Document | Structure:
    """Read one document, or one structure file, in any known format."""
    entries = catalogue(path)
    if len(entries) != 1:
        raise InputError(path, f"this holds {len(entries)} documents; name one" if entries else why_empty(path))
    return next(iter(entries.values())).load()


def _entries(found: Found) -> Iterator[Entry]:
    paths = tuple(map(Path, found.paths))
    first = paths[0]
    size = sum(path.stat().st_size for path in paths) if found.pages else first.stat().st_size
    if found.many and size:
        with reading(first):
            if first.suffix.lower() == ".jsonl":
                from structlift.readers.parsers.olmocr import windows

                if lines := windows(first):
                    yield from (Entry(id, (first,), end - start, window=(start, end)) for id, (start, end) in lines)
                    return
            elif documents := _collection(first):
                yield from (Entry(key, (first,), size // len(documents), key=key) for key in documents)
                return
    yield Entry(found.id, paths, size, paged=bool(found.pages))


def _collection(path: Path) -> Mapping[str, Document]:
    status = path.stat()
    return _parse_collection(path.absolute(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _parse_collection(path: Path, modified: int, size: int) -> Mapping[str, Document]:
    """Each process parses a file of many documents once, however many of its entries it loads."""
    file = File(path)
    reader = reader_for(file)
    return reader.read_all(file) if isinstance(reader, CollectionReader) else {}


def _checked(loaded: Document | Structure, file: File) -> Document | Structure:
    if isinstance(loaded, Document):
        for page in {block.page for block in loaded.blocks}:
            if page is not None and (type(page) is not int or page < 1):
                raise InputError(file.path, f"a block lies on page {page!r}, counting from 1")
        for section in loaded.overlay.sections or ():
            limits.require_within(section.level, limits.PAGES, "levels of headings")
        limits.require_within(loaded.pages, limits.PAGES, "pages")
    return loaded


def _why_unknown(file: File) -> str:
    if file.suffix in IMAGE_SUFFIXES:
        return "this is an image; give a parser's output for it"
    if file.suffix in {".xml", ".nxml"}:
        return "this XML is neither a JATS article nor GROBID's TEI"
    if file.suffix == ".jsonl":
        return "these JSON Lines are not olmOCR's output"
    if file.suffix == ".json":
        first = file.json[0] if isinstance(file.json, list) and file.json else file.json
        keys = f" (its keys are {', '.join(list(first)[:8])})" if isinstance(first, dict) and first else ""
        return f"this JSON is not in a known format{keys}"
    return "this is not in a known format"
