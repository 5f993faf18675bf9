"""Google Document AI: the layout parser's tree of blocks, or the OCR and form parsers' pages, whole or in shards."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import Any

from structlift.model import Box, Document, Kind
from structlift.readers.files import File, reading
from structlift.readers.parsers.common import ParserOutput, any_text, scale_box
from structlift.readers.shapes import either_case, first_item, has_keys
from structlift.readers.tables import Cell, span_of, table_html, table_text

_PARAGRAPHS = {"paragraph", "subtitle", ""}
_KINDS = {"title": Kind.HEADING, **{f"heading-{level}": Kind.HEADING for level in range(1, 10)}}
_FURNITURE = {"header", "footer"}

Item = dict[str, Any]


def recognises(file: File) -> bool:
    shard = _shard(file)
    if not isinstance(shard, dict):
        return False
    page = first_item(shard.get("pages"))
    is_paged = has_keys(page, "layout") and isinstance(page["layout"], dict) and either_case(page, "pageNumber")
    return bool(is_paged) or either_case(shard, "documentLayout") is not None


def read(file: File, id: str) -> Document:
    return read_pages([file], id)


def read_pages(files: list[File], id: str) -> Document:
    output = ParserOutput()
    pages = shards = 0
    for file in sorted(files, key=lambda file: (len(file.path.name), file.path.name)):
        with reading(file.path):
            shard = _shard(file)
            shards = max(shards, int(_at(shard, "shardInfo", "shardCount") or 0))
            if blocks := _at(shard, "documentLayout", "blocks"):
                _add_blocks(output, blocks, Kind.PARAGRAPH, None)
                pages = max(pages, *(int(_at(block, "pageSpan", "pageEnd") or 0) for block in blocks))
            else:
                for page in shard.get("pages") or ():
                    pages = int(either_case(page, "pageNumber"))
                    _add_page(output, page, shard.get("text") or "", pages)
    if shards > len(files):
        output.notice(f"only {len(files):,} of {shards:,} shards were read; give the folder that holds them all")
    return output.build(id, "google-docai", pages=pages)


def _shard(file: File) -> Any:
    return file.json["document"] if has_keys(file.json, "document") else file.json


def _at(item: Item, *keys: str) -> Any:
    """Empty values are left out of the file, at any depth."""
    value: Any = item
    for key in keys:
        value = either_case(value, key) if value else None
    return value


def _box(polygon: Item | None) -> Box | None:
    corners = _at(polygon or {}, "normalizedVertices") or ()
    return scale_box([corner.get(axis) or 0 for corner in corners for axis in "xy"], 1, 1)


def _rows(table: Item) -> list[list[Item]]:
    return [row.get("cells") or [] for key in ("headerRows", "bodyRows") for row in _at(table, key) or ()]


def _cell(cell: Item, text: str) -> Cell:
    return Cell(text, span_of(str(_at(cell, "colSpan"))), span_of(str(_at(cell, "rowSpan"))))


def _add_blocks(output: ParserOutput, blocks: list[Item] | None, body: Kind, outer_page: int | None) -> None:
    """`body` is what a paragraph is here: itself, or an item of a list."""
    for block in blocks or ():
        page, box = int(_at(block, "pageSpan", "pageStart") or 0) or outer_page, _box(_at(block, "boundingBox"))
        if (text := _at(block, "textBlock")) is not None:
            if (type := text.get("type") or text.get("type_") or "") not in _FURNITURE:
                kind = output.kind_of(type, _KINDS, _PARAGRAPHS)
                level = int(type[-1]) if kind is Kind.HEADING and type[-1].isdigit() else None
                output.add(body if kind is Kind.PARAGRAPH else kind, text.get("text") or "", page, box, level)
            _add_blocks(output, text.get("blocks"), body, page)
        elif (table := _at(block, "tableBlock")) is not None:
            caption = output.add(Kind.CAPTION, table.get("caption") or "", page)
            rows = [[_cell(cell, _flat_text(cell.get("blocks"))) for cell in row] for row in _rows(table)]
            output.link(
                output.add(Kind.TABLE, table_text(rows), page, box, markup=table_html(rows)), "caption", caption
            )
        elif (entries := _at(block, "listBlock")) is not None:
            for entry in _at(entries, "listEntries") or ():
                _add_blocks(output, entry.get("blocks"), Kind.LIST_ITEM, page)
        elif (image := _at(block, "imageBlock")) is not None:
            words = _at(image, "imageText"), _at(image, "annotations", "description")
            output.add(Kind.FIGURE, "\n".join(filter(None, words)), page, box)
        else:
            for type in block:
                if isinstance(block[type], dict) and (held := any_text(block[type])):
                    output.add(output.kind_of(type, {}, ()), held, page, box)


def _flat_text(blocks: list[Item] | None) -> str:
    inner = ParserOutput()
    _add_blocks(inner, blocks, Kind.PARAGRAPH, None)
    return inner.build("", "").text.replace(" | ", " ")


def _segments(item: Item) -> list[tuple[int, int]]:
    segments = _at(item, "layout", "textAnchor", "textSegments") or ()
    return [(int(_at(part, "startIndex") or 0), int(_at(part, "endIndex") or 0)) for part in segments]


def _add_page(output: ParserOutput, page: Item, text: str, number: int) -> None:
    """Paragraphs repeat the cells. A table takes the place of the first of its words."""
    tables = page.get("tables") or []
    cells = [
        (*part, at)
        for at, table in enumerate(tables)
        for row in _rows(table)
        for cell in row
        for part in _segments(cell)
    ]
    cells.sort()
    waiting = dict(enumerate(tables))

    def add_table(table: Item) -> None:
        rows = [
            [_cell(cell, "".join(text[start:end] for start, end in _segments(cell))) for cell in row]
            for row in _rows(table)
        ]
        output.add(
            Kind.TABLE, table_text(rows), number, _box(_at(table, "layout", "boundingPoly")), markup=table_html(rows)
        )

    for paragraph in page.get("paragraphs") or page.get("blocks") or page.get("lines") or [page]:
        box, words = _box(_at(paragraph, "layout", "boundingPoly")), ""
        for start, end, table in _parts(_segments(paragraph), cells):
            if table is None:
                words += text[start:end]
            elif table in waiting:
                output.add(Kind.PARAGRAPH, words, number, box)
                words = ""
                add_table(waiting.pop(table))
        output.add(Kind.PARAGRAPH, words, number, box)
    for left in waiting.values():
        add_table(left)


def _parts(segments: list[tuple[int, int]], cells: list[tuple[int, int, int]]) -> Iterator[tuple[int, int, int | None]]:
    """The segments cut at the cells' edges, each part with the table that holds it, if any."""
    for start, end in segments:
        at = max(bisect_right(cells, (start,)) - 1, 0)
        while at < len(cells) and cells[at][0] < end:
            first, last, table = cells[at]
            if last > start:
                yield start, max(first, start), None
                yield first, last, table
                start = last
            at += 1
        yield start, end, None
