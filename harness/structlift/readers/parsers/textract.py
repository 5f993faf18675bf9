"""AWS Textract: a flat list of blocks that name each other, in one reply or several."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from structlift.model import Box, Document, Kind
from structlift.readers.files import File, reading
from structlift.readers.parsers.common import ParserOutput, scale_box
from structlift.readers.parsers.grids import PlacedCell, add_cells
from structlift.readers.shapes import first_item, has_keys
from structlift.readers.trees import TICKED, UNTICKED
from structlift.text.apparatus import note_role

_KINDS = {
    "LAYOUT_TITLE": Kind.HEADING,
    "LAYOUT_SECTION_HEADER": Kind.HEADING,
    "LAYOUT_FIGURE": Kind.FIGURE,
    "LAYOUT_TABLE": Kind.TABLE,
    "LAYOUT_LIST": Kind.LIST_ITEM,
}
_PARAGRAPHS = {"LINE", "LAYOUT_TEXT", "LAYOUT_KEY_VALUE"}
_FURNITURE = {"LAYOUT_HEADER", "LAYOUT_FOOTER", "LAYOUT_PAGE_NUMBER"}
_TABLE_TEXTS = {"TABLE_TITLE": Kind.CAPTION, "TABLE_FOOTER": Kind.NOTE}
_PLACE = ("RowIndex", "ColumnIndex", "ColumnSpan", "RowSpan")

Block = dict[str, Any]


def recognises(file: File) -> bool:
    reply = first_item(file.json) or file.json
    return has_keys(reply, "Blocks") and (
        "DocumentMetadata" in reply or has_keys(first_item(reply["Blocks"]), "BlockType", "Id")
    )


def read(file: File, id: str) -> Document:
    return read_pages([file], id)


def read_pages(files: list[File], id: str) -> Document:
    pages: dict[int, list[Block]] = defaultdict(list)
    page = announced = 0
    for file in sorted(files, key=lambda file: (len(file.path.name), file.path.name)):
        with reading(file.path):
            for reply in file.json if isinstance(file.json, list) else [file.json]:
                announced = max(announced, count := int((reply.get("DocumentMetadata") or {}).get("Pages") or 0))
                is_single = count == 1  # Each such reply says page 1.
                for block in reply["Blocks"]:
                    page += block["BlockType"] == "PAGE"
                    pages[int((not is_single and block.get("Page")) or page or 1)].append(block)
    output = ParserOutput()
    blocks = {block["Id"]: block for listed in pages.values() for block in listed}
    for page in sorted(pages):
        _Page(output, blocks, pages[page], page).run()
    if announced > len(pages):
        output.notice(f"only {len(pages):,} of {announced:,} pages are here; save all of the job's replies")
    return output.build(id, "textract", pages=max([announced, *pages]), has_links=True)


def _box(block: Block) -> Box | None:
    if not (box := (block.get("Geometry") or {}).get("BoundingBox")):
        return None
    return scale_box((box["Left"], box["Top"], box["Left"] + box["Width"], box["Top"] + box["Height"]), 1, 1)


class _Page:
    """Layout blocks, tables and form fields share their words. Each word is read once, where the layout has it."""

    def __init__(self, output: ParserOutput, blocks: dict[str, Block], listed: list[Block], number: int) -> None:
        self.output, self.blocks, self.listed, self.number = output, blocks, listed, number
        self.tables = [block for block in listed if block["BlockType"] == "TABLE"]
        texts = [text for table in self.tables for type in _TABLE_TEXTS for text in self.related(table, type)]
        self.owners = {word["Id"]: owner["Id"] for owner in (*texts, *self.tables) for word in self.words(owner)}
        self.ticks = dict(self.ticks_by_last_word())
        self.seen: set[str] = set()
        self.added: dict[str, int | None] = {}

    def run(self) -> None:
        for block in self.listed:
            if block["BlockType"].startswith("LAYOUT_"):
                items = self.related(block) if block["BlockType"] == "LAYOUT_LIST" else [block]
                for item in items:
                    self.add(item, block["BlockType"])
        for block in self.listed:
            if block["BlockType"] == "LINE":
                self.add(block, "LINE")
        for table in self.tables:
            owner = self.add_owner(table["Id"])
            for type, kind in _TABLE_TEXTS.items():
                for text in self.related(table, type):
                    role = "caption" if kind is Kind.CAPTION else note_role(self.text(self.words(text)))
                    self.output.link(owner, role, self.added.get(text["Id"]))

    def add(self, block: Block, type: str) -> None:
        words = [word for word in self.words(block) if word["Id"] not in self.seen]
        self.seen.update(word["Id"] for word in words)
        kind = Kind.PARAGRAPH if type in _FURNITURE else self.output.kind_of(type, _KINDS, _PARAGRAPHS)
        owners = [self.owners.get(word["Id"]) for word in words]
        if (
            kind is Kind.HEADING
            and words
            and all(not owner or self.blocks[owner]["BlockType"] != "TABLE" for owner in owners)
        ):
            index = self.output.add(kind, self.text(words), self.number, _box(block))
            for word in words:
                self.owners.pop(word["Id"], None)
            for owner in set(filter(None, owners)) - set(self.owners.values()):  # The heading is a table's whole title.
                self.added.setdefault(owner, index)
            return
        if kind is Kind.FIGURE and not words:
            self.output.add(kind, "", self.number, _box(block))
        for owner, run in groupby(words, lambda word: self.owners.get(word["Id"])):
            if owner:
                self.add_owner(owner)
            elif type not in _FURNITURE:
                is_stray = kind is not Kind.LIST_ITEM and any(owners)
                self.output.add(Kind.PARAGRAPH if is_stray else kind, self.text(list(run)), self.number, _box(block))

    def add_owner(self, id: str) -> int | None:
        """Add a table, or a title or footer of one, unless it is there."""
        if id not in self.added:
            block = self.blocks[id]
            if block["BlockType"] == "TABLE":
                self.added[id] = add_cells(self.output, list(self.cells(block)), self.number, _box(block))
            else:
                words = [word for word in self.words(block) if self.owners.get(word["Id"]) == id]
                self.added[id] = self.output.add(
                    _TABLE_TEXTS[block["BlockType"]], self.text(words), self.number, _box(block)
                )
        return self.added[id]

    def cells(self, table: Block) -> Iterator[PlacedCell]:
        merged = self.related(table, "MERGED_CELL")
        covered = {cell["Id"] for whole in merged for cell in self.related(whole)}
        for cell in (*merged, *self.related(table)):
            if cell["Id"] not in covered:
                row, column, colspan, rowspan = (int(cell.get(key) or 1) for key in _PLACE)
                yield row - 1, column - 1, self.text(self.words(cell)), colspan, rowspan

    def ticks_by_last_word(self) -> Iterator[tuple[str, str]]:
        """Outside tables, only a form's key says which words a check box belongs to."""
        for key in self.listed:
            if key["BlockType"] == "KEY_VALUE_SET" and (words := self.words(key)):
                marks = [mark for value in self.related(key, "VALUE") for mark in self.words(value)]
                if ticks := [
                    _word(mark) for mark in marks if mark.get("SelectionStatus") and mark["Id"] not in self.owners
                ]:
                    yield words[-1]["Id"], " " + " ".join(ticks)

    def related(self, block: Block, type: str = "CHILD") -> list[Block]:
        links = block.get("Relationships") or ()
        return [self.blocks[id] for link in links if link["Type"] == type for id in link["Ids"] if id in self.blocks]

    def words(self, block: Block) -> list[Block]:
        """The words and check boxes under a block. A line that is saved without its words stands for them."""
        if children := self.related(block):
            return [word for child in children for word in self.words(child)]
        return [block] if block.get("Text") or block.get("SelectionStatus") else []

    def text(self, words: list[Block]) -> str:
        return " ".join([_word(word) + self.ticks.get(word["Id"], "") for word in words])


def _word(block: Block) -> str:
    return block.get("Text") or (TICKED if block["SelectionStatus"] == "SELECTED" else UNTICKED)
