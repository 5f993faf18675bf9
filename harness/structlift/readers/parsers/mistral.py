"""Mistral OCR: pages of Markdown, with tables kept apart on request and, from model 4, the same text as blocks."""

import re
from typing import Any

from structlift.model import Document, Kind
from structlift.readers.files import File
from structlift.readers.markdown import add_markdown
from structlift.readers.parsers.common import ParserOutput, any_text, scale_box
from structlift.readers.shapes import either_case, first_item, has_keys

_KINDS = {
    "title": Kind.HEADING,
    "list": Kind.LIST_ITEM,
    "table": Kind.TABLE,
    "image": Kind.FIGURE,
    "caption": Kind.CAPTION,
    "equation": Kind.FORMULA,
    "code": Kind.CODE,
}
_PARAGRAPHS = {"text", "references", "aside_text", "signature"}
_FURNITURE = {"header", "footer"}
_CORNERS = ("topLeftX", "topLeftY", "bottomRightX", "bottomRightY")
# A table or an image stands in the Markdown as a link that is named by its id.
_PLACEHOLDER = re.compile(r"(!?)\[([^\[\]\n]+)\]\((?:\2|data:[^()\s]*)\)")


def recognises(file: File) -> bool:
    return has_keys(file.json, "pages") and has_keys(first_item(file.json["pages"]), "index", "markdown")


def read(file: File, id: str) -> Document:
    output = ParserOutput()
    pages = sorted(file.json["pages"], key=lambda page: int(page["index"]))
    for page in pages:
        _add_page(output, page, int(page["index"]) + 1)
    return output.build(id, "mistral-ocr", pages=int(pages[-1]["index"]) + 1)


def _add_page(output: ParserOutput, page: dict[str, Any], number: int) -> None:
    tables = {table["id"]: table["content"] for table in page.get("tables") or ()}
    unplaced = dict(tables)

    def filled_in(link: re.Match[str]) -> str:
        if link[2] not in tables:
            return "![]()" if link[1] else link[0]
        return f"\n\n{unplaced.pop(link[2], '')}\n\n"

    size = page.get("dimensions") or {}
    for block in page.get("blocks") or ():
        if block["type"] not in _FURNITURE:
            kind = output.kind_of(block["type"], _KINDS, _PARAGRAPHS)
            content = unplaced.pop(either_case(block, "tableId"), None) or _PLACEHOLDER.sub(filled_in, any_text(block))
            corners = [either_case(block, corner) for corner in _CORNERS]
            box = None if None in corners else scale_box(corners, size.get("width", 0), size.get("height", 0))
            output.add_marked_up(kind, content, number, box)
    if not page.get("blocks"):
        add_markdown(output, _PLACEHOLDER.sub(filled_in, page["markdown"] or ""), number)
    for table in unplaced.values():
        output.add_table(table, number, None)
