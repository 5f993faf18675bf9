"""dots.ocr: a list of blocks in a file for each page."""

import re
from typing import Any

import orjson

from structlift.model import Document, Kind
from structlift.readers.files import File, reading
from structlift.readers.markdown import add_markdown
from structlift.readers.parsers.common import ParserOutput, guess_page_size, scale_box

_KINDS = {
    "Title": Kind.HEADING,
    "Section-header": Kind.HEADING,
    "List-item": Kind.LIST_ITEM,
    "Table": Kind.TABLE,
    "Picture": Kind.FIGURE,
    "Caption": Kind.CAPTION,
    "Formula": Kind.FORMULA,
    "Footnote": Kind.FOOTNOTE,
}
_OPENING = re.compile(r'\s*\[\s*\{(?=[^{}]*"bbox"\s*:)[^{}]*"category"\s*:')
_PAGE = re.compile(r"_page_(0|[1-9]\d{0,5})$")


def recognises(file: File) -> bool:
    return _OPENING.match(file.head) is not None


def read(file: File, id: str) -> Document:
    return _read({1: file}, id, {})


def read_pages(files: list[File], id: str) -> Document:
    pages = {int(number[1]) + 1: file for file in files if (number := _PAGE.search(file.path.stem))}
    return _read(pages, id, _page_sizes(files[0]))


def _read(files: dict[int, File], id: str, sizes: dict[int, tuple[float, float]]) -> Document:
    pages = {page: _blocks(files[page]) for page in sorted(files)}
    guessed = guess_page_size(block["bbox"] for blocks in pages.values() for block in blocks)
    output = ParserOutput()
    for page, blocks in pages.items():
        with reading(files[page].path):
            if not blocks and (salvaged := files[page].beside(files[page].path.with_suffix(".md"))):
                add_markdown(output, salvaged.text, page)
            for block in blocks:
                if block["category"] not in {"Page-header", "Page-footer"}:
                    box = scale_box(block["bbox"], *sizes.get(page, guessed))
                    kind = output.kind_of(block["category"], _KINDS, {"Text"})
                    output.add_marked_up(kind, block.get("text"), page, box)
    return output.build(id, "dots-ocr", pages=max(pages))


def _blocks(file: File) -> Any:
    """The model may leave out the last bracket. A page that is not JSON has no blocks; its text is in its `.md`."""
    if file.text.rstrip().endswith("}"):
        file.bytes = f"{file.text}]".encode()
    return [] if not file.text.strip() or isinstance(file.json, str) else file.json


def _page_sizes(page_file: File) -> dict[int, tuple[float, float]]:
    """The sizes of the page images, from the run's `<name>.jsonl` beside the document's folder."""
    folder = page_file.path.absolute().parent
    if not (log := page_file.beside(folder.parent / f"{folder.name}.jsonl")):
        return {}
    with reading(log.path):
        rows = map(orjson.loads, filter(None, log.bytes.splitlines()))
        return {row["page_no"] + 1: (row["input_width"], row["input_height"]) for row in rows if "input_width" in row}
