"""LlamaParse's JSON result, versions 1 and 2: pages of items that hold Markdown."""

from typing import Any

from structlift.errors import InputError
from structlift.model import Box, Document, Kind
from structlift.readers.files import File
from structlift.readers.markdown import add_markdown
from structlift.readers.parsers.common import ParserOutput, any_text, scale_box
from structlift.readers.shapes import first_item, has_keys
from structlift.readers.tables import Cell, table_html

_KINDS = {"heading": Kind.HEADING, "table": Kind.TABLE, "list": Kind.LIST_ITEM, "image": Kind.FIGURE, "code": Kind.CODE}
_PARAGRAPHS = {"text", "link"}
_FURNITURE = {"header", "footer"}

Item = dict[str, Any]


def recognises(file: File) -> bool:
    page = first_item(_pages(first_item(file.json) or file.json))
    return has_keys(page, "page", "md") or has_keys(page, "page", "items") or has_keys(page, "page_number", "success")


def read(file: File, id: str) -> Document:
    if isinstance(file.json, list) and len(file.json) > 1:
        raise InputError(file.path, f"this holds LlamaParse's results for {len(file.json)} files; save one to a file")
    output = ParserOutput()
    tables: dict[int, int | None] = {}  # The last table that starts on, or was merged into, each page.
    last = 0
    for page in _pages(first_item(file.json) or file.json):
        number = int(page.get("page") or page["page_number"])
        last = max(last, number)
        if page.get("success") is False:
            output.notice(f"LlamaParse failed on page {number}")
        if not page.get("items"):
            add_markdown(output, _markdown(page), number)
        for item in page.get("items") or ():
            if item["type"] not in _FURNITURE:
                index = _add(output, item, number, _box(item, page))
                if item["type"] == "table":
                    output.join(tables.get(item.get("merged_into_page")), index)
                    tables[item.get("merged_into_page") or number] = index
    return output.build(id, "llamaparse", pages=last)


def _pages(result: Any) -> Any:
    """Version 2 gives whichever of `items` and `markdown` was asked for."""
    parts: Any = (result.get("items"), result.get("markdown"), result) if isinstance(result, dict) else ()
    return next((part["pages"] for part in parts if has_keys(part, "pages")), None)


def _markdown(page: Item) -> str:
    markdown: str = page.get("md") or page.get("markdown") or page.get("text") or ""
    return "" if markdown == "NO_CONTENT_HERE" else markdown


def _add(output: ParserOutput, item: Item, page: int, box: Box | None) -> int | None:
    kind = output.kind_of(item["type"], _KINDS, _PARAGRAPHS)
    if kind is Kind.TABLE:
        rows = [[Cell("" if cell is None else str(cell)) for cell in row] for row in item.get("rows") or ()]
        return output.add_table(item.get("html") or item.get("md") or table_html(rows), page, box)
    source = item.get("md") or any_text(item)
    if source.count("$$") == 2 and source.strip().startswith("$$") and source.strip().endswith("$$"):
        kind = Kind.FORMULA
    level = item.get("lvl") or item.get("level")
    return output.add_marked_up(kind, source, page, box, level and int(level))


def _box(item: Item, page: Item) -> Box | None:
    parts = [part for part in item.get("bbox") or [item.get("bBox")] if part]
    corners = [edge for part in parts for edge in (part["x"], part["y"], part["x"] + part["w"], part["y"] + part["h"])]
    return scale_box(
        corners, page.get("width") or page.get("page_width", 0), page.get("height") or page.get("page_height", 0)
    )
