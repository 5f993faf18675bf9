"""What is taken from PDFium for each page: text fragments, and the places of pictures."""

import ctypes
from dataclasses import dataclass
from typing import Any, NamedTuple

from pypdfium2 import raw

from structlift.model import Box
from structlift.readers.pdf.fragments import Fragment, Frame, read_fragments

_SMALLEST_PICTURE_SIDE = 40
_SMALLEST_PICTURE_SHARE = 0.015
_LARGEST_DRAWING_SHARE = 0.6


class Picture(NamedTuple):
    """An image, or else an embedded drawing, which may hold text of its own."""

    box: Box
    is_image: bool


@dataclass(slots=True)
class Page:
    width: float
    height: float
    fragments: list[Fragment]
    pictures: list[Picture]

    def scaled(self, box: Box) -> Box:
        left, top, right, bottom = (
            round(min(max(1000 * length / side, 0), 1000), 1)
            for length, side in zip(box, (self.width, self.height) * 2, strict=True)
        )
        return left, top, right, bottom


def read_page(pdf: Any, index: int) -> Page:
    page = pdf[index]
    try:
        frame = Frame(page)
        return Page(frame.width, frame.height, read_fragments(page.get_textpage(), frame), _pictures(page.raw, frame))
    finally:
        page.close()


def area(box: Box) -> float:
    return (box[2] - box[0]) * (box[3] - box[1])


def _pictures(page: Any, frame: Frame) -> list[Picture]:
    pictures = []
    bounds = [ctypes.c_float() for _ in range(4)]
    for index in range(raw.FPDFPage_CountObjects(page)):
        drawn = raw.FPDFPage_GetObject(page, index)
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM) and raw.FPDFPageObj_GetBounds(drawn, *bounds):
            box = frame.box(*(bound.value for bound in bounds))
            share, is_image = area(box) / (frame.width * frame.height), kind == raw.FPDF_PAGEOBJ_IMAGE
            large = min(box[2] - box[0], box[3] - box[1]) >= _SMALLEST_PICTURE_SIDE and share >= _SMALLEST_PICTURE_SHARE
            if large and (is_image or share <= _LARGEST_DRAWING_SHARE):
                pictures.append(Picture(box, is_image))
    return pictures
