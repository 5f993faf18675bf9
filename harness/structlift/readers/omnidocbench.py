"""The ground truth of OmniDocBench and MORE (a record per page) and of MPDocBench (a record per document)."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from pydantic import AliasPath, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, field_validator

from structlift.errors import InputError
from structlift.model import Box, Document, DocumentBuilder, Kind, Role
from structlift.readers.files import File
from structlift.readers.latex import latex_to_text
from structlift.readers.tables import html_rows, table_text

_KINDS = {
    "title": Kind.HEADING,
    "table": Kind.TABLE,
    "figure": Kind.FIGURE,
    "equation_isolated": Kind.FORMULA,
    **dict.fromkeys(("code_txt", "code_algorithm"), Kind.CODE),
    **dict.fromkeys(("figure_caption", "table_caption"), Kind.CAPTION),
    **dict.fromkeys(("figure_footnote", "table_footnote"), Kind.NOTE),
    **dict.fromkeys(("page_footnote", "footnote"), Kind.FOOTNOTE),
}
_FURNITURE = {"header", "footer", "page_number", "abandon", "header_image", "footer_image"}
_SOURCE = re.compile(r"\W*(?:(?:data )?sources?\b|\w{0,2}来源)", re.IGNORECASE)
Id = int | str


class Region(BaseModel):
    """A labelled block. Its content is under `text`, `html`, `latex` or a key that the user chose."""

    model_config = ConfigDict(extra="allow")

    category: str = Field(alias="category_type")
    id: Id | None = Field(None, alias="anno_id")
    order: float | None = None
    page: int = Field(1, alias="page_id", ge=1)
    poly: list[float] | list[tuple[float, float]] | None = None
    label: str | None = None
    ignore: bool | None = None
    attribute: dict[str, Any] | None = None
    line_with_spans: None = None

    @field_validator("line_with_spans", mode="before")
    @classmethod
    def _drop(cls, spans: object) -> None:
        """The spans are most of the file, and nothing reads them."""

    def content(self, key: str = "text") -> str:
        value = (self.model_extra or {}).get(key)
        return "" if value is None else str(value)

    @property
    def is_body(self) -> bool:
        return not self.ignore and self.category not in _FURNITURE

    @property
    def corners(self) -> list[float]:
        return [number for item in self.poly or () for number in (item if isinstance(item, tuple) else (item,))]


class Tie(BaseModel):
    kind: str = Field("", alias="relation_type")
    source: Id = Field(alias="source_anno_id")
    target: Id = Field(alias="target_anno_id")


class Record(BaseModel):
    image: str = Field(validation_alias=AliasPath("page_info", "image_path"))
    attributes: dict[str, Any] = Field({}, validation_alias=AliasPath("page_info", "page_attribute"))
    width: float | list[float] = Field(0, validation_alias=AliasPath("page_info", "width"))
    height: float | list[float] = Field(0, validation_alias=AliasPath("page_info", "height"))
    regions: list[Region] = Field(alias="layout_dets")
    ties: list[Tie] = Field([], validation_alias=AliasPath("extra", "relation"))

    @property
    def id(self) -> str:
        return PurePosixPath(self.image).stem

    def tied(self, kind: str) -> list[tuple[Region, Region]]:
        """The source and target of each `parent_son` or `truncated` link between two blocks."""
        known = {region.id: region for region in self.regions}
        ties = (tie for tie in self.ties if tie.kind == kind and tie.source != tie.target)
        return [(known[tie.source], known[tie.target]) for tie in ties if tie.source in known and tie.target in known]

    def boxes(self) -> list[Box | None]:
        """Each region's box, where the size of its page is known."""
        widths, heights = (size if isinstance(size, list) else [size] for size in (self.width, self.height))
        sizes = dict(enumerate(zip(widths, heights, strict=False), 1))
        corners = [region.corners for region in self.regions]
        if not isinstance(self.width, list) and sizes:
            # OmniDocBench gives many pages' width and height the wrong way round.
            right, bottom = (max((n for c in corners for n in c[axis::2]), default=0) for axis in (0, 1))
            width, height = sizes[1]
            if (right > width or bottom > height) and right <= height and bottom <= width:
                sizes[1] = height, width
        return [_box(c, *sizes.get(region.page, (0, 0))) for region, c in zip(self.regions, corners, strict=True)]


def recognises(file: File) -> bool:
    found = file.json if file.suffix == ".json" else None
    first = found[0] if isinstance(found, list) and found else None
    return isinstance(first, dict) and "layout_dets" in first and "image_path" in str(first.get("page_info"))


def records(file: File) -> list[Record]:
    try:
        return TypeAdapter(list[Record]).validate_python(file.json)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            file.path, first["msg"], "at " + "/".join(map(str, first["loc"])) if first["loc"] else ""
        ) from None


def records_by_id(file: File) -> dict[str, Record]:
    found: dict[str, Record] = {}
    for record in records(file):
        if found.setdefault(record.id, record) is not record:
            raise InputError(file.path, f"two records are for {record.id!r}")
    return found


def read_all(file: File) -> dict[str, Document]:
    return {id: document(record) for id, record in records_by_id(file).items()}


def document(record: Record) -> Document:
    family = record.tied("parent_son")
    multipage = isinstance(record.width, list)
    levels = _levels(family) if multipage else None
    builder, added = DocumentBuilder(), {}
    placed = zip(record.regions, record.boxes(), strict=True)
    for region, box in sorted(placed, key=lambda item: (item[0].page, item[0].order is None, item[0].order or 0)):
        if region.is_body:
            kind = _kind(region)
            level = levels.get(region.id, 1) if levels is not None and kind is Kind.HEADING else None
            text, markup = _text_and_markup(region)
            added[id(region)] = builder.add(kind, text, region.page, box, level, markup)
    for owner, text_region in _links(family):
        builder.link(added.get(id(owner)), _role(text_region), added.get(id(text_region)))
    for first, second in record.tied("truncated"):
        builder.join(added.get(id(first)), added.get(id(second)))
    pages = len(record.width) if isinstance(record.width, list) else 1
    name = "mpdocbench" if multipage else "omnidocbench"
    return builder.build(record.id, name, pages=pages, has_links=True, labelled_by="people")


def _kind(region: Region) -> Kind:
    return _KINDS.get(region.category, Kind.PARAGRAPH)


def _text_and_markup(region: Region) -> tuple[str, str]:
    if (kind := _kind(region)) is Kind.TABLE:
        return table_text(html_rows(region.content("html"))), region.content("html")
    if kind is Kind.FORMULA:
        latex = region.content("latex").strip().strip("$").strip()
        return latex, latex
    return region.content() if kind is Kind.CODE else latex_to_text(region.content()), ""


def _box(corners: Sequence[float], width: float, height: float) -> Box | None:
    if len(corners) < 4 or width <= 0 or height <= 0:
        return None
    across, down = [1000 * x / width for x in corners[::2]], [1000 * y / height for y in corners[1::2]]
    return min(across), min(down), max(across), max(down)


def _levels(family: Sequence[tuple[Region, Region]]) -> dict[Id | None, int]:
    parent_of = {child.id: parent.id for parent, child in family if parent.category == child.category == "title"}
    levels: dict[Id | None, int] = {}
    for title in parent_of:
        line: dict[Id | None, None] = {}
        while title in parent_of and title not in levels and title not in line:
            line[title] = None
            title = parent_of[title]
        levels.update((below, level) for level, below in enumerate(reversed(line), levels.get(title, 1) + 1))
    return levels


def _links(family: Sequence[tuple[Region, Region]]) -> list[tuple[Region, Region]]:
    """OmniDocBench hangs a caption under its object; MPDocBench hangs the object and its notes under the caption."""
    objects, texts = (Kind.TABLE, Kind.FIGURE), (Kind.CAPTION, Kind.NOTE)
    links = [(parent, child) for parent, child in family if _kind(parent) in objects and _kind(child) in texts]
    notes = defaultdict(list)
    for parent, child in family:
        if _kind(child) is Kind.NOTE:
            notes[parent.id].append(child)
    for parent, child in family:
        if _kind(parent) in texts and _kind(child) in objects:
            links += [(child, text) for text in (parent, *notes[parent.id])]
    return links


def _role(region: Region) -> Role:
    return "caption" if _kind(region) is Kind.CAPTION else "source" if _SOURCE.match(region.content()) else "note"
