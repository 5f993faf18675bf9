"""Docling's DoclingDocument: flat lists of items, put in order by a tree of references."""

from collections.abc import Iterator
from typing import Any

from structlift.errors import InputError
from structlift.model import Box, Document, Kind, Role
from structlift.readers.files import File
from structlift.readers.parsers.common import ParserOutput, scale_box
from structlift.readers.parsers.grids import PlacedCell, add_cells
from structlift.readers.shapes import has_keys
from structlift.text.apparatus import note_role

_KINDS = {
    "title": Kind.HEADING,
    "section_header": Kind.HEADING,
    "list_item": Kind.LIST_ITEM,
    "caption": Kind.CAPTION,
    "footnote": Kind.FOOTNOTE,
    "formula": Kind.FORMULA,
    "code": Kind.CODE,
}
_VISUALS = ("#/tables", "#/pictures")
_FURNITURE = {"page_header", "page_footer"}

Item = dict[str, Any]


def recognises(file: File) -> bool:
    return has_keys(file.json, "schema_name") and file.json["schema_name"] == "DoclingDocument"


def read(file: File, id: str) -> Document:
    if not (version := str(file.json.get("version", "1."))).startswith("1."):
        raise InputError(file.path, f"Docling's schema {version} is not known; this version reads 1")
    walk = _Walk(file.json)
    walk.run()
    return walk.output.build(id, "docling", pages=max(walk.sizes, default=0), has_links=True)


def _references(item: Item, key: str) -> list[str]:
    return [reference.get("$ref") or reference["cref"] for reference in item.get(key) or ()]


def _linked_texts(visual: Item) -> list[str]:
    return _references(visual, "captions") + _references(visual, "footnotes")


def _cell(cell: Item) -> PlacedCell:
    row, column = cell["start_row_offset_idx"], cell["start_col_offset_idx"]
    return row, column, cell["text"], cell.get("col_span", 1), cell.get("row_span", 1)


class _Walk:
    def __init__(self, root: Item) -> None:
        self.output, self.body = ParserOutput(), root["body"]
        self.sizes = {int(number): page["size"] for number, page in (root.get("pages") or {}).items()}
        self.items = {
            item["self_ref"]: item
            for key in ("texts", "tables", "pictures", "groups", "key_value_items", "form_items", "field_regions")
            for item in root.get(key, ())
        }
        self.visuals = [*root.get("tables", ()), *root.get("pictures", ())]
        self.notes = {reference for item in self.visuals for reference in _references(item, "footnotes")}
        # Docling numbers sections from 1 and sets the title above them.
        self.title_levels = any(item["label"] == "title" for item in root.get("texts", ()))
        self.seen: set[str] = set()
        self.added: dict[str, int | None] = {}

    def run(self) -> None:
        for item in self.descend(self.body, whole={"inline"}):
            self.add(item)
        for item in self.visuals:
            for reference in _linked_texts(item):
                role: Role = note_role(self.items[reference]["text"]) if reference in self.notes else "caption"
                self.output.link(self.added.get(item["self_ref"]), role, self.added.get(reference))

    def descend(self, parent: Item, whole: set[str]) -> Iterator[Item]:
        """The items under `parent` in reading order, each once. Visuals, and groups labelled as `whole`, stay shut."""
        pending = _references(parent, "children")[::-1]
        while pending:
            reference = pending.pop()
            if reference in self.seen or (item := self.items.get(reference)) is None:
                continue
            self.seen.add(reference)
            if item["label"] in _FURNITURE or item.get("content_layer", "body") != "body":
                continue
            yield item
            if item.get("children") and item["label"] not in whole and not reference.startswith(_VISUALS):
                pending += _references(item, "children")[::-1]

    def add(self, item: Item) -> None:
        reference = item["self_ref"]
        if reference.startswith(_VISUALS):
            self.add_visual(item)
        elif item["label"] == "inline":
            if runs := [run for run in self.descend(item, set()) if "text" in run]:
                self.output.add(Kind.PARAGRAPH, " ".join(run["text"] for run in runs), *self.place(runs[0]))
        elif "text" in item:
            self.add_text(item)

    def add_visual(self, item: Item) -> None:
        """Captions and notes go above or below, as on the page. Other texts inside a picture are its words."""
        inside = [child for child in self.descend(item, set()) if "text" in child]
        own = {reference: self.items[reference] for reference in _linked_texts(item)}
        own |= {child["self_ref"]: child for child in inside if child["label"] == "caption"}
        page, box = self.place(item)
        is_table = item["self_ref"].startswith("#/tables")
        for text in own.values():
            text_page, text_box = self.place(text)
            is_above = is_table and text["label"] == "caption"
            if box and text_box:
                is_above = (text_page, text_box[1]) < (page, box[1])
            if is_above:
                self.add_text(text)
        if is_table:
            index = add_cells(self.output, list(map(_cell, item["data"]["table_cells"])), page, box)
        else:
            words = " ".join([child["text"] for child in inside if child["self_ref"] not in own])
            index = self.output.add(Kind.FIGURE, words, page, box)
        self.added[item["self_ref"]] = index
        for text in own.values():
            self.add_text(text)

    def add_text(self, item: Item) -> None:
        if (reference := item["self_ref"]) in self.added:
            return
        kind = Kind.NOTE if reference in self.notes else _KINDS.get(item["label"], Kind.PARAGRAPH)
        text, level = item["text"] or item.get("orig") or "", None
        if kind is Kind.HEADING:
            level = 1 if item["label"] == "title" else int(item.get("level", 1)) + self.title_levels
        elif kind is Kind.FORMULA:
            self.added[reference] = self.output.add_formula(text, *self.place(item))
            return
        marker = item.get("marker") or ""
        marker = "" if text.startswith(marker) else f"{marker} "
        places = item.get("prov") or ()
        cuts = [place["charspan"][0] for place in places[1:]] if kind in {Kind.PARAGRAPH, Kind.LIST_ITEM} else []
        if cuts and not (cuts[0] > 0 and cuts[-1] < len(text) and cuts == sorted(cuts)):
            cuts = []
        previous = self.added[reference] = self.output.add(
            kind, marker + (text[: cuts[0]] if cuts else text), *self.place(item), level
        )
        for part, start in enumerate(cuts, 1):
            end = cuts[part] if part < len(cuts) else None
            index = self.output.add(kind, text[start:end], *self.place(item, part))
            self.output.join(previous, index)
            previous = index

    def place(self, item: Item, part: int = 0) -> tuple[int | None, Box | None]:
        if not item.get("prov"):
            return None, None
        page, box = item["prov"][part]["page_no"], item["prov"][part]["bbox"]
        if not (size := self.sizes.get(page)):
            return page, None
        height, top, bottom = size["height"], box["t"], box["b"]
        if box.get("coord_origin") == "BOTTOMLEFT":
            top, bottom = height - top, height - bottom
        return page, scale_box((box["l"], min(top, bottom), box["r"], max(top, bottom)), size["width"], height)
