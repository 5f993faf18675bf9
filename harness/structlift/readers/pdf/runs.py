"""Runs: characters in a row that share a font, a size and a baseline."""

import ctypes
import math
import re
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from structlift.model import Style
from structlift.readers.pdf import calls
from structlift.readers.pdf.frame import Frame
from structlift.readers.pdf.glyphs import Glyphs

_BOLD = re.compile(r"(?i:bold|black|heavy|demi|-medi(?:ital)?$)|(?:CM|SF|EC)\w*BX|CMB\d|[a-z]T?BI?$|[-,.](?:Bd|B|SB)")
_ITALIC = re.compile(r"(?i:ital|oblique)|(?:CM|SF|EC)\w*(?:TI|SL)\d|[a-z]TB?I$|It$")
_FORCE_BOLD_FLAG, _ITALIC_FLAG = 1 << 18, 1 << 6
# In heights of a character's box, which is a little over an em.
_GAP, _SHIFT = 0.42, 0.12
_DOTS = ord("."), 0xFFFD
_SLANTED = -1


class Run(NamedTuple):
    """`turns` are the quarter turns that would set it upright. Only upright text has a size in its `style`."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    baseline: float
    spaced: bool
    style: Style
    turns: int


class Fonts(dict[tuple[Any, ...], tuple[Style, int]]):
    """The style and direction for a font's address, size, render mode and matrix. Addresses hold for one page."""

    def __init__(self, frame: Frame) -> None:
        self._quarter_turns = frame.quarter_turns

    def __missing__(self, key: tuple[Any, ...]) -> tuple[Style, int]:
        font, size, mode, a, b, c, d = key
        turns = (math.atan2(b, a) / (math.pi / 2) - self._quarter_turns + 2 * (size < 0)) % 4
        size = round(abs(size * (a * d - b * c)) / (math.hypot(a, b) or 1), 1)
        if not math.isfinite(turns + size) or abs(turns - round(turns)) > 0.1:
            self[key] = Style(), _SLANTED
        elif round(turns) % 4:
            self[key] = Style(), round(turns)
        else:
            pointer, name = ctypes.cast(font, raw.FPDF_FONT), ctypes.create_string_buffer(256)
            raw.FPDFFont_GetBaseFontName(pointer, name, len(name))
            # Fonts with no bold face, as most Chinese ones, are made bold by stroking their outlines.
            is_stroked = mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
            self[key] = _style(name.value, max(raw.FPDFFont_GetFlags(pointer), 0), size, is_stroked), 0
        return self[key]


@lru_cache(maxsize=1024)
def _style(base_name: bytes, flags: int, size: float, is_stroked: bool) -> Style:
    name = base_name.decode(errors="replace").rpartition("+")[2]
    bold, italic = (
        is_stroked or flags & _FORCE_BOLD_FLAG or _BOLD.search(name),
        flags & _ITALIC_FLAG or _ITALIC.search(name),
    )
    return Style(size or None, bool(bold), bool(italic), name)


def read_runs(textpage: calls.Handle, glyphs: Glyphs, frame: Frame, fonts: Fonts) -> list[Run]:
    if not len(glyphs.codes):
        return []
    opens = _breaks(glyphs)
    # Fonts are asked for once a word.
    probes = (opens | glyphs.spaced).nonzero()[0]
    drawn = np.array(list(map(calls.character_object, [textpage] * len(probes), glyphs.indices[probes].tolist())))
    asked = opens[probes]
    asked[1:] |= drawn[1:] != drawn[:-1]
    probes, drawn = probes[asked], drawn[asked]
    addresses = np.array(list(map(calls.object_font, drawn.tolist())))
    chosen = opens[probes]
    chosen[1:] |= addresses[1:] != addresses[:-1]
    starts = probes[chosen]
    indices = glyphs.indices[starts].tolist()
    matrices = calls.gather(calls.character_matrix, textpage, indices, 6)
    keys = zip(
        addresses[chosen].tolist(),
        map(calls.character_size, [textpage] * len(indices), indices),
        map(calls.object_render_mode, drawn[chosen].tolist()),
        *matrices[:4].tolist(),
        strict=True,
    )
    styles, turns = zip(*map(fonts.__getitem__, keys), strict=True)
    left, top, right, bottom = glyphs.boxes
    x, y = matrices[4:]
    sides = np.minimum.reduceat(left, starts), top[starts], np.maximum.reduceat(right, starts), bottom[starts]
    numbers = (array.tolist() for array in (*sides, frame.box(x, y, x, y)[1], glyphs.spaced[starts]))
    return list(map(partial(tuple.__new__, Run), zip(glyphs.texts(starts), *numbers, styles, turns, strict=True)))


def _breaks(glyphs: Glyphs) -> NDArray[np.bool_]:
    """Where places alone show that a run opens. Too many do no harm, since fragments join runs again."""
    codes, (left, top, right, bottom) = glyphs.codes, glyphs.boxes
    heights = bottom - top
    height = np.minimum(np.minimum(heights[1:], heights[:-1]), 1.5 * heights.sum() / len(heights))
    opens = np.ones(len(codes), bool)
    opens[1:] = abs(left[1:] - right[:-1]) > _GAP * height
    opens[1:] |= abs(top[1:] - top[:-1]) + abs(bottom[1:] - bottom[:-1]) > _SHIFT * height
    opens |= glyphs.spaced & (codes == ord("$"))
    is_dot = (codes == _DOTS[0]) | (codes == _DOTS[1])
    opens[3:] |= is_dot[:-3] & is_dot[1:-2] & is_dot[2:-1] & ~is_dot[3:]
    return opens
