"""Which reader takes a file. Each is imported only when a file of its kind turns up."""

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Any

from structlift.plugins import plugins
from structlift.readers.files import File
from structlift.readers.protocols import Recogniser

_TEXT = ("parsers.deepseek", "markdown")
_JSON = (
    "parsers.dots",  # First, as its output may not be valid JSON.
    "parsers.mineru_content_list",
    "parsers.mineru_content_list_v2",
    "parsers.mineru_middle",
    "parsers.mineru_4",
    "parsers.docling",
    "parsers.unstructured",
    "parsers.paddle",
    "parsers.textin",
    "parsers.textin_elements",
    "parsers.marker",
    "parsers.azure",
    "parsers.glm",
    "parsers.olmocr",
    "parsers.textract",
    "parsers.document_ai",
    "parsers.mistral",
    "parsers.llamaparse",
    "ohr_bench",
    "qasper",
    "omnidocbench",
    "structure_file",
)
# In order of richness: of several files of one document, the earliest kind is read.
READERS: dict[str, tuple[str, ...]] = {
    ".json": _JSON,
    ".jsonl": ("parsers.olmocr",),
    ".nxml": ("jats",),
    ".xml": ("parsers.grobid", "jats"),
    ".mmd": _TEXT,
    ".md": _TEXT,
    ".markdown": _TEXT,
    ".html": ("html",),
    ".htm": ("html",),
    ".xhtml": ("html",),
    ".txt": ("parsers.deepseek", "plain", "markdown"),
    ".pdf": ("pdf",),
    ".docx": ("docx",),
    ".yaml": ("structure_file",),
    ".yml": ("structure_file",),
    ".csv": ("outline_csv",),
    ".tsv": ("outline_csv",),
}
STRUCTURE_SUFFIXES = frozenset({".yaml", ".yml", ".csv", ".tsv"})
IMAGE_SUFFIXES = frozenset(".png .jpg .jpeg .gif .bmp .tif .tiff .webp .svg .jp2".split())


def reader_for(file: File) -> Recogniser | None:
    return next((reader for reader in _candidates(file) if reader.recognises(file)), None)


def _candidates(file: File) -> Iterator[Recogniser]:
    yield from map(_built_in, READERS.get(file.suffix, ()))
    for plugin in _plugins():
        if file.suffix in plugin.SUFFIXES:
            file.is_self_contained = False
            yield plugin
    if file.suffix not in READERS:
        yield from map(_built_in, _JSON if file.head.lstrip().startswith(("{", "[")) else ("pdf",))


@cache
def _built_in(name: str) -> Any:
    return import_module(f"structlift.readers.{name}")


@cache
def plugin_suffixes() -> frozenset[str]:
    return frozenset(suffix for plugin in _plugins() for suffix in plugin.SUFFIXES)


def _plugins() -> Iterable[Any]:
    return plugins("reader", "SUFFIXES", "recognises", "read").values()
