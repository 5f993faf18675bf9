"""Parsers that are Python libraries. Each has its maker's defaults, but for what is said here.

Run as a script, `adapters.py NAME SOURCE FOLDER` parses one file. So this imports nothing of structlift's.
"""

import json
import sys
import time
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

# The seconds that the library took, without those of starting Python and importing it.
SECONDS_FILE = ".seconds"


class Adapter(NamedTuple):
    """`convert` takes the imported `module` and a file's path, and gives the text of a file that ends in `suffix`."""

    package: str
    module: str
    convert: Callable[[Any, str], str]
    suffix: str = ".md"


def _with_page_marks(pages: Iterable[tuple[int, str]]) -> str:
    return "".join(f"<!-- page {number} -->\n\n{markdown}\n\n" for number, markdown in pages)


def _liteparse(library: Any, source: str) -> str:
    # It stops at page 1,000 unless told otherwise. Its OCR would download language data; a command can ask for that.
    parser = library.LiteParse(output_format="markdown", ocr_enabled=False, max_pages=1_000_000, quiet=True)
    return _with_page_marks((page.page_num, page.markdown) for page in parser.parse(source).pages)


def _pdf_inspector(library: Any, source: str) -> str:
    return _with_page_marks((page.page + 1, page.markdown) for page in library.extract_pages_markdown(source).pages)


def _pdf_oxide(library: Any, source: str) -> str:
    document = library.PdfDocument(source)
    return _with_page_marks((index + 1, document.to_markdown(index)) for index in range(document.page_count))


def _markitdown(library: Any, source: str) -> str:
    # Where it marks pages at all, it does so with form feeds, which the Markdown reader knows.
    return str(library.MarkItDown().convert_local(source).markdown)


def _pymupdf4llm(library: Any, source: str) -> str:
    return _with_page_marks(enumerate((page["text"] for page in library.to_markdown(source, page_chunks=True)), 1))


def _pymupdf4llm_without_layout(library: Any, source: str) -> str:
    library.use_layout(False)
    return _pymupdf4llm(library, source)


def _docling(library: Any, source: str) -> str:
    # Its JSON has pages, boxes and links from tables to captions, all of which its Markdown drops.
    return json.dumps(library.DocumentConverter().convert(source).document.export_to_dict())


ADAPTERS = {
    "liteparse": Adapter("liteparse", "liteparse", _liteparse),
    "pdf-inspector": Adapter("pdf-inspector", "pdf_inspector", _pdf_inspector),
    "pdf-oxide": Adapter("pdf-oxide", "pdf_oxide", _pdf_oxide),
    "markitdown": Adapter("markitdown", "markitdown", _markitdown),
    "pymupdf4llm": Adapter("pymupdf4llm", "pymupdf4llm", _pymupdf4llm),
    "pymupdf4llm-no-layout": Adapter("pymupdf4llm", "pymupdf4llm", _pymupdf4llm_without_layout),
    "docling": Adapter("docling", "docling.document_converter", _docling, ".json"),
}


def _main(name: str, source: str, folder: str) -> None:
    adapter = ADAPTERS[name]
    library = import_module(adapter.module)
    started = time.perf_counter()
    text = adapter.convert(library, source)
    Path(folder, SECONDS_FILE).write_text(str(time.perf_counter() - started))
    Path(folder, f"document{adapter.suffix}").write_bytes(text.encode(errors="replace"))


if __name__ == "__main__":
    _main(*sys.argv[1:])
