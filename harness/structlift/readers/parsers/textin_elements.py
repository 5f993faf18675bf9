"""TextIn xParse's schema 1.3: elements named as Unstructured's, with links and continuations."""

from typing import Any

from structlift.model import Document, Kind
from structlift.readers.files import File
from structlift.readers.parsers.common import ParserOutput, scale_box
from structlift.readers.parsers.unstructured import FURNITURE, KINDS, PARAGRAPHS
from structlift.readers.shapes import first_item, has_keys


def recognises(file: File) -> bool:
    data: Any = file.json.get("data", file.json) if isinstance(file.json, dict) else None
    return has_keys(data, "elements") and has_keys(first_item(data["elements"]), "type", "page_number")


def read(file: File, id: str) -> Document:
    """The guide to TextIn's command line has `level` and `html`, where the API's has `category_depth` and `text`."""
    data = file.json.get("data", file.json)
    elements = data["elements"]
    output = ParserOutput()
    added, ties = {}, []
    for element in elements:
        if element["type"] in FURNITURE:
            continue
        kind, metadata = output.kind_of(element["type"], KINDS, PARAGRAPHS), element.get("metadata") or {}
        level = int(element.get("level") or 0) or int(metadata.get("category_depth") or 0) + 1
        source = (kind is Kind.TABLE and element.get("html")) or element.get("text")
        box = scale_box(element.get("coordinates"), 1, 1)
        index = output.add_marked_up(kind, source, element["page_number"], box, max(level, 1))
        if "element_id" in element:
            added[element["element_id"]] = index
        ties.append((index, kind, metadata))
    for index, kind, metadata in ties:
        output.join(added.get(metadata.get("continuation_of")), index)
        if kind is Kind.CAPTION:
            output.link(added.get(metadata.get("ref_element_id")), "caption", index)
        elif kind in {Kind.TABLE, Kind.FIGURE}:
            output.link(index, "caption", added.get(metadata.get("ref_element_id")))
    pages = (data.get("metadata") or {}).get("page_count") or max(element["page_number"] for element in elements)
    return output.build(id, "textin", pages=pages, has_links=bool(added))
