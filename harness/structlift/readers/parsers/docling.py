"""Docling's DoclingDocument: flat lists of items, put in order by a tree of references."""

from collections.abc import Container, Iterator
from typing import Any

from structlift.errors import InputError
from structlift.model import Box, Document, Kind, Role
from structlift.readers.files import File
from structlift.readers.latex import math_to_text
from structlift.readers.parsers.common import ParserOutput, any_text, scale_box
from structlift.readers.parsers.grids import PlacedCell, add_cells
from structlift.readers.shapes import has_keys
from structlift.readers.trees import TICKED, UNTICKED
from structlift.text.apparatus import note_role
from structlift.text.typography import Script, join_runs

_KINDS = {
    "title": Kind.HEADING,
    "section_header": Kind.HEADING,
    "field_heading": Kind.HEADING,
    "list_item": Kind.LIST_ITEM,
    "caption": Kind.CAPTION,
    "footnote": Kind.FOOTNOTE,
    "formula": Kind.FORMULA,
    "code": Kind.CODE,
}
_TICKS = {"checkbox_selected": TICKED, "checkbox_unselected": UNTICKED}
_PARAGRAPHS = frozenset(
    """text paragraph reference handwritten_text empty_value grading_scale marker field_key field_value
    field_hint""".split()
).union(_TICKS)
# Their children are the parts of one line.
_LINES = frozenset({"inline", "field_item"})
_SCRIPTS: dict[str | None, Script] = {"super": "sup", "sub": "sub"}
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
    return list(map(_reference, item.get(key) or ()))


def _linked_texts(visual: Item) -> list[str]:
    return _references(visual, "captions") + _references(visual, "footnotes")


def _reference(pointer: Item) -> str:
    return str(pointer.get("$ref") or pointer["cref"])


def _descriptions(visual: Item) -> list[str]:
    """What models made of a picture or table, which Docling's Markdown prints too. Older files have annotations."""
    meta = visual.get("meta") or {}
    parts = [*filter(None, map(meta.get, ("summary", "description", "molecule", "code", "tabular_chart")))]
    texts = []
    for part in (*parts, *(visual.get("annotations") or ())):
        cells = (part.get("chart_data") or {}).get("table_cells") or ()
        texts += [part.get("text") or part.get("smi") or part.get("title"), " ".join(cell["text"] for cell in cells)]
    return list(dict.fromkeys(filter(None, texts)))


def _graph_text(graph: Item) -> str:
    """A form's keys, each on a line with its values. A cell that refers to an item is read as that item."""
    texts = {cell["cell_id"]: cell["text"] for cell in graph.get("cells") or () if not cell.get("item_ref")}
    for link in graph.get("links") or ():
        ends = link["source_cell_id"], link["target_cell_id"]
        key, value = ends[::-1] if link["label"] == "to_key" else ends
        if link["label"] in {"to_value", "to_key"} and key != value and key in texts and value in texts:
            texts[key] += f" {texts.pop(value)}"
    return "\n".join(texts.values())


class _Walk:
    def __init__(self, root: Item) -> None:
        self.output, self.body = ParserOutput(), root["body"]
        self.sizes = {int(number): page["size"] for number, page in (root.get("pages") or {}).items()}
        self.items = {
            item["self_ref"]: item
            for items in root.values()
            if isinstance(items, list)
            for item in items
            if has_keys(item, "self_ref")
        }
        self.numbers: dict[str, str] = {}
        for group in root.get("groups", ()):
            children = [
                self.items[reference] for reference in _references(group, "children") if reference in self.items
            ]
            entries = (child for child in children if child["label"] == "list_item")
            for number, entry in enumerate(entries, 1):
                if entry.get("enumerated") or group["label"] == "ordered_list":
                    self.numbers[entry["self_ref"]] = f"{number}."
        # Before schema 1.11, each run of a line is stripped of its spaces.
        self.runs_keep_spaces = int(str(root.get("version", "1.0")).split(".")[1]) >= 11
        self.visuals = [*root.get("tables", ()), *root.get("pictures", ())]
        self.notes = {reference for item in self.visuals for reference in _references(item, "footnotes")}
        # Docling numbers sections from 1 and sets the title above them.
        self.title_levels = any(item["label"] == "title" for item in root.get("texts", ()))
        self.seen: set[str] = set()
        self.added: dict[str, int | None] = {}

    def run(self) -> None:
        for item in self.descend(self.body, whole=_LINES):
            self.add(item)
        for item in self.visuals:
            for reference in _linked_texts(item):
                role: Role = note_role(self.items[reference]["text"]) if reference in self.notes else "caption"
                self.output.link(self.added.get(item["self_ref"]), role, self.added.get(reference))

    def descend(self, parent: Item, whole: Container[str] = ()) -> Iterator[Item]:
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
        elif item["label"] in _LINES:
            parts = list(self.descend(item))
            line = self.line(parts, is_spaced=item["label"] == "inline" and self.runs_keep_spaces)
            self.output.add(Kind.PARAGRAPH, line, *self.place(parts[0] if parts else item))
            self.add_pictures(parts)
        elif "text" in item:
            self.add_text(item)
        elif "graph" in item:
            self.output.add(Kind.PARAGRAPH, _graph_text(item["graph"]), *self.place(item))
        elif text := any_text(item):
            self.output.add(self.output.kind_of(item["label"], _KINDS, _PARAGRAPHS), text, *self.place(item))

    def line(self, parts: list[Item], *, is_spaced: bool = False) -> str:
        """Runs, or all that a cell or field holds, as one text. A table within it gives its cells' texts."""
        runs: list[tuple[str, Script]] = []
        for part in parts:
            text = part.get("text") or ""
            if part["self_ref"].startswith("#/tables"):
                text = " ".join(self.cell(cell)[2] for cell in part["data"]["table_cells"])
            elif part["label"] == "formula":
                text = math_to_text(text)
            script = _SCRIPTS.get((part.get("formatting") or {}).get("script"), "")
            if text := self.marker(part, text) + text:
                is_glued = is_spaced or script or text.partition(" ")[0] in {",", ".", ";", ":", ")"}
                runs += [("" if is_glued else " ", ""), (text, script)]
        return " ".join(join_runs(runs).split())

    def marker(self, item: Item, text: str) -> str:
        marker = _TICKS.get(item["label"]) or item.get("marker") or self.numbers.get(item["self_ref"])
        return f"{marker} " if marker and not text.startswith(f"{marker} ") else ""

    def cell(self, cell: Item, held: list[Item] | None = None) -> PlacedCell:
        """A rich cell's own text leaves out inner tables, ticks and numbers. What it refers to is added to `held`."""
        parts = list(self.descend({"children": [cell["ref"]]})) if cell.get("ref") else []
        if held is not None:
            held += parts
        row, column = cell["start_row_offset_idx"], cell["start_col_offset_idx"]
        text = (parts and self.line(parts)) or cell["text"]
        return row, column, text, cell.get("col_span", 1), cell.get("row_span", 1)

    def add_pictures(self, parts: list[Item]) -> None:
        for part in parts:
            if part["self_ref"].startswith("#/pictures"):
                self.add_visual(part)

    def add_visual(self, item: Item) -> None:
        """Captions and notes go above or below, as on the page. Other texts inside a picture are its words."""
        is_table = item["self_ref"].startswith("#/tables")
        held: list[Item] = []
        cells = [self.cell(cell, held) for cell in item["data"]["table_cells"]] if is_table else []
        children = list(self.descend(item))
        inside = [child for child in children if "text" in child]
        own = {reference: self.items[reference] for reference in _linked_texts(item)}
        own |= {child["self_ref"]: child for child in inside if child["label"] == "caption"}
        page, box = self.place(item)
        for text in own.values():
            text_page, text_box = self.place(text)
            is_above = is_table and text["label"] == "caption"
            if box and text_box:
                is_above = (text_page, text_box[1]) < (page, box[1])
            if is_above:
                self.add_text(text)
        if is_table:
            index = add_cells(self.output, cells, page, box)
            self.output.add(Kind.PARAGRAPH, "\n".join(_descriptions(item)), page)
        else:
            words = " ".join([child["text"] for child in inside if child["self_ref"] not in own])
            index = self.output.add(Kind.FIGURE, "\n".join([words, *_descriptions(item)]), page, box)
        self.added[item["self_ref"]] = index
        for text in own.values():
            self.add_text(text)
        self.add_pictures(held)
        for child in children:
            if child["self_ref"].startswith(_VISUALS):
                self.add_visual(child)

    def add_text(self, item: Item) -> None:
        if (reference := item["self_ref"]) in self.added:
            return
        kind = Kind.NOTE if reference in self.notes else self.output.kind_of(item["label"], _KINDS, _PARAGRAPHS)
        text, level = item["text"] or item.get("orig") or "", None
        first = self.items.get(next(iter(_references(item, "children")), ""))
        if not item["text"] and first and first["label"] == "inline":  # Partly formatted text is kept as runs.
            text = self.line(list(self.descend(first)), is_spaced=self.runs_keep_spaces) or text
        if kind is Kind.HEADING:
            level = 1 if item["label"] == "title" else int(item.get("level", 1)) + self.title_levels
        elif kind is Kind.FORMULA:
            self.added[reference] = self.output.add_formula(text, *self.place(item))
            return
        marker = self.marker(item, text)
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
