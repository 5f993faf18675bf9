"""TextIn xParse's `result.detail`."""

from typing import Any

from structlift.model import Document, Kind
from structlift.readers.files import File
from structlift.readers.parsers.common import ParserOutput, guess_page_size, scale_box
from structlift.readers.shapes import first_item, has_keys

_KINDS = {"table": Kind.TABLE, "image": Kind.FIGURE}


def recognises(file: File) -> bool:
    return has_keys(result := _result(file), "detail") and (
        result["detail"] == [] or has_keys(first_item(result["detail"]), "outline_level")
    )


def read(file: File, id: str) -> Document:
    result = _result(file)
    sizes = _page_sizes(result)
    items = [item for item in result["detail"] if item.get("content") != 1]
    guessed = (0.0, 0.0) if sizes else guess_page_size(scale_box(item.get("position")) or () for item in items)
    output = ParserOutput()
    added = {}
    for item in items:
        page, level = item["page_id"], int(item.get("outline_level", -1)) + 1
        kind = output.kind_of(item["type"], _KINDS, {"paragraph"})
        if kind is Kind.PARAGRAPH and level > 0:
            kind = Kind.HEADING
        if item.get("sub_type") in {"table_title", "image_title"}:
            kind = Kind.CAPTION
        box = scale_box(item.get("position"), *sizes.get(page, guessed))
        added[page, item.get("paragraph_id")] = output.add_marked_up(kind, item.get("text"), page, box, level)
    for item in items:
        if caption := item.get("caption_id"):
            owner = added[item["page_id"], item.get("paragraph_id")]
            output.link(owner, "caption", added.get((caption["page_id"], caption["paragraph_id"])))
    has_links = any("sub_type" in item for item in items)
    return output.build(id, "textin", pages=max(sizes, default=0), has_links=has_links)


def _result(file: File) -> Any:
    return file.json["result"] if has_keys(file.json, "result") else file.json


def _page_sizes(result: dict[str, Any]) -> dict[int, tuple[float, float]]:
    """By page from 1; older versions count `pages`, but not `detail`, from 0."""
    pages = result.get("pages") or []
    shift = any(page["page_id"] == 0 for page in pages)
    return {int(page["page_id"]) + shift: (page.get("width", 0), page.get("height", 0)) for page in pages}
