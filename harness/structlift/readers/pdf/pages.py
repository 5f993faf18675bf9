"""What is taken from PDFium for each page: text fragments, and the places of pictures."""

import ctypes
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from pypdfium2 import raw

from structlift.model import Box, around
from structlift.readers.pdf import calls
from structlift.readers.pdf.direction import in_reading_order, on_baselines
from structlift.readers.pdf.forms import with_form_values
from structlift.readers.pdf.fragments import Fragment, drawn_lines, to_fragments
from structlift.readers.pdf.frame import Frame, area, holds
from structlift.readers.pdf.glyphs import Glyphs, mend, read_glyphs
from structlift.readers.pdf.marks import with_marks_in_place
from structlift.readers.pdf.runs import Fonts, Run, read_runs

_SMALLEST_PICTURE_SIDE = 40
_SMALLEST_PICTURE_SHARE = 0.015
_LARGEST_DRAWING_SHARE = 0.6
PICTURES = frozenset({raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM})
_FEWEST_TURNED_CHARACTERS = 12
_FEWEST_TURNED_ROWS = 3

# The box of each cell with text in it, row by row.
CellBoxes = list[list[Box]]


class Picture(NamedTuple):
    """An image, or else an embedded drawing, which may hold text of its own."""

    box: Box
    is_image: bool


@dataclass(slots=True)
class Page:
    """`turned` is what is read with the page on its side or its head, such as a wide table."""

    frame: Frame
    fragments: list[Fragment]
    pictures: list[Picture] = field(default_factory=list)
    turned: list["Page"] = field(default_factory=list)
    tagged_tables: list[CellBoxes] = field(default_factory=list)


class TextLayer:
    """The text of a page that PDFium has loaded, for as long as that stays open."""

    def __init__(self, page: Any, extra_turns: int = 0) -> None:
        self.frame, self._textpage = Frame(page, extra_turns), page.get_textpage()
        self.handle, self._fonts = calls.handle(self._textpage), Fonts(self.frame)
        self.glyphs, self._blanks = read_glyphs(self._textpage, self.frame)
        if self._blanks:
            self.glyphs = on_baselines(self.glyphs, self.handle, self.frame)
            self.frame.mirrored = bool(self.glyphs.are_right_to_left().mean() > 0.4)

    @cached_property
    def object_kinds(self) -> list[int]:
        """Whether each thing that the page draws is text, a stroke, an image and so on."""
        page, count = self._textpage.page, raw.FPDFPage_CountObjects(self._textpage.page)
        return list(map(calls.object_type, map(calls.page_object, [calls.handle(page)] * count, range(count))))

    @property
    def has_turned_text(self) -> bool:
        """Among the runs read so far."""
        return any(turns > 0 for _, turns in self._fonts.values())

    def runs(self, glyphs: Glyphs) -> list[Run]:
        if self._blanks and len(glyphs.codes):
            glyphs = in_reading_order(glyphs, self._blanks, self.frame.mirrored)
        runs = read_runs(self.handle, glyphs, self.frame, self._fonts)
        if runs and (moved := with_marks_in_place(glyphs, runs)):
            return read_runs(self.handle, moved, self.frame, self._fonts)
        return runs

    def fragments(self, runs: list[Run]) -> list[Fragment]:
        fragments = to_fragments(runs)
        if not self.frame.mirrored:
            return fragments
        fragments = [fragment for line in drawn_lines(fragments) for fragment in reversed(line)]
        for fragment in fragments:
            fragment.left, _, fragment.right, _ = self.frame.as_read(fragment.box)
        return fragments

    def words(self) -> list[tuple[str, Box]]:
        """With their boxes on the page as it is shown."""
        if not len(self.glyphs.codes):
            return []
        glyphs = in_reading_order(self.glyphs, self._blanks, self.frame.mirrored) if self._blanks else self.glyphs
        boxes = self.glyphs.boxes[:, np.searchsorted(self.glyphs.indices, glyphs.indices)]
        left, top, right, bottom = glyphs.boxes
        is_apart = (
            np.hypot(left[1:] - left[:-1], top[1:] - top[:-1]) > 1.5 * np.maximum(bottom - top, right - left)[:-1]
        )
        starts = np.append(True, glyphs.spaced[1:] | is_apart).nonzero()[0]
        shown = map(self.frame.shown, map(self.frame.as_read, glyphs._replace(boxes=boxes).boxes_from(starts)))
        return list(zip(map(mend, glyphs.texts(starts)), shown, strict=True))


def read_page(page: Any, text: TextLayer, tagged_tables: list[CellBoxes]) -> Page:
    runs = text.runs(text.glyphs)
    turned = []
    if text.has_turned_text:
        turned = list(_turned(page, runs))
        taken = {part.frame.extra_turns for part in turned}
        runs = [run for run in runs if run.turns not in taken]
    fragments = with_form_values(text.fragments(runs), page, text.frame)
    pictures = _pictures(page, text.object_kinds, text.frame)
    for part in turned:  # A browser draws what it turns as a drawing of its own.
        box = part.frame.shown(around(fragment.box for fragment in part.fragments))
        pictures = [one for one in pictures if one.is_image or not holds(text.frame.shown(one.box), box)]
    return Page(text.frame, fragments, pictures, turned, tagged_tables)


def _turned(page: Any, runs: list[Run]) -> Iterator[Page]:
    """Text in another direction, if it is most of the page or stands in rows. The labels of a chart do neither."""
    lengths: Counter[int] = Counter()
    for run in runs:
        lengths[run.turns] += len(run.text)
    rotation = page.get_rotation()
    for turns in (1, 2, 3):
        is_most = lengths[turns] > lengths.total() / 2
        if is_most or lengths[turns] >= _FEWEST_TURNED_CHARACTERS:
            # PDFium finds lines and spaces in the page as it is shown.
            page.set_rotation((rotation + 90 * turns) % 360)
            text = TextLayer(page, turns)
            fragments = text.fragments([run for run in text.runs(text.glyphs) if run.turns == 0])
            page.set_rotation(rotation)
            rows = sum(len(line) > 1 for line in drawn_lines(fragments))
            if (is_most and fragments) or rows >= _FEWEST_TURNED_ROWS:
                yield Page(text.frame, fragments)


def _pictures(page: Any, kinds: list[int], frame: Frame) -> list[Picture]:
    if PICTURES.isdisjoint(kinds):
        return []
    pictures = []
    for index, kind in enumerate(kinds):
        if kind in PICTURES:
            box = frame.as_read(object_box(raw.FPDFPage_GetObject(page, index), frame))
            share, is_image = area(box) / (frame.width * frame.height), kind == raw.FPDF_PAGEOBJ_IMAGE
            large = min(box[2] - box[0], box[3] - box[1]) >= _SMALLEST_PICTURE_SIDE and share >= _SMALLEST_PICTURE_SHARE
            if large and (is_image or share <= _LARGEST_DRAWING_SHARE):
                pictures.append(Picture(box, is_image))
    return pictures


def object_box(drawn: Any, frame: Frame) -> Box:
    bounds = [ctypes.c_float() for _ in range(4)]
    raw.FPDFPageObj_GetBounds(drawn, *bounds)
    return frame.box(*(bound.value if abs(bound.value) < 1e6 else 0.0 for bound in bounds))
