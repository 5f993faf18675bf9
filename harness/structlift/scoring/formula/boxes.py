"""TeX's boxes and styles, and the measured sizes of its symbols. Lengths are in points, and y runs upwards."""

import unicodedata
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from structlift.scoring.formula.syntax import commands

DISPLAY, TEXT, SCRIPT, SCRIPTSCRIPT = range(4)
EM = 12.0

_SIZES = (EM, EM, 8.0, 6.0)
_QUADS = (EM, EM, 8.5, 7.67)  # the small fonts are wide for their size


class Style(NamedTuple):
    level: int = DISPLAY
    cramped: bool = False
    font: str = ""

    @property
    def em(self) -> float:
        return _SIZES[self.level]

    @property
    def mu(self) -> float:
        return _QUADS[self.level] / 18

    @property
    def axis(self) -> float:
        return _SIZES[self.level] / 4

    @property
    def rule(self) -> float:
        return _SIZES[self.level] * 0.04

    def script(self, *, lowered: bool) -> "Style":
        return Style(SCRIPT if self.level < SCRIPT else SCRIPTSCRIPT, self.cramped or lowered, self.font)


# The token that owns the ink, its offset in the source, and the ink's left, bottom, right and top.
Mark = tuple[str, int, float, float, float, float]


@dataclass(slots=True)
class Box:
    width: float = 0.0
    height: float = 0.0
    depth: float = 0.0
    marks: list[Mark] = field(default_factory=list)
    kind: str = "ord"  # the class that decides the space around it
    italic: float = 0.0  # how much of the width a subscript tucks under
    character: bool = False

    def put(self, box: "Box", x: float, y: float = 0.0) -> "Box":
        """Set another box with its reference point at (x, y), and grow to hold it."""
        for token, at, left, bottom, right, top in box.marks:
            self.marks.append((token, at, left + x, bottom + y, right + x, top + y))
        if x + box.width > self.width:
            self.width = x + box.width
        if y + box.height > self.height:
            self.height = y + box.height
        if box.depth - y > self.depth:
            self.depth = box.depth - y
        return self

    def on_axis(self, style: Style) -> "Box":
        return Box(kind=self.kind, italic=self.italic).put(self, 0, style.axis - (self.height - self.depth) / 2)


class Glyph(NamedTuple):
    kind: str
    width: float
    height: float
    depth: float
    italic: float
    left: float
    bottom: float
    right: float
    top: float
    script_width: float
    scriptscript_width: float


@cache
def glyphs() -> dict[str, Glyph]:
    """Computer Modern at 12 points, as `tools/measure_glyphs.py` measured it."""
    lines = files(__package__).joinpath("glyphs.tsv").read_text(encoding="utf-8").splitlines()[1:]
    rows = (line.split("\t") for line in lines)
    return {name: Glyph._make([kind, *(int(tenths) / 10 for tenths in lengths)]) for name, kind, *lengths in rows}


def _wide(left: float, bottom: float, right: float, top: float) -> Glyph:
    return Glyph("ord", EM, top, max(-bottom, 0), 0, left, bottom, right, top, _SIZES[SCRIPT], _SIZES[SCRIPTSCRIPT])


_GREEK_CAPITALS = commands("Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega")
_IDEOGRAPH = _wide(0.5, -0.9, 11.5, 10)
_WIDE_PUNCTUATION = {
    **dict.fromkeys("，。、；：．！？", _wide(1.5, -1, 4.2, 4)),
    **dict.fromkeys("（【《「〔［｛“‘", _wide(8, -1, 11.3, 10)),
    **dict.fromkeys("）】》」〕］｝”’", _wide(0.7, -1, 4, 10)),
}


def find_glyph(name: str, font: str = "") -> Glyph | None:
    """None for what the benchmarks' fonts cannot draw: an unknown command, or Cyrillic or Greek typed as such."""
    table = glyphs()
    if len(name) == 1 and not name.isascii():
        if name in _WIDE_PUNCTUATION or unicodedata.east_asian_width(name) in "WF":
            return _WIDE_PUNCTUATION.get(name, _IDEOGRAPH)
        if font == "\\mathrm" and unicodedata.name(name, "").startswith("LATIN"):
            return table.get(f"{font}{{{unicodedata.normalize('NFD', name)[0]}}}")
    if font in ("\\mathrm", "\\mathbf") and name in _GREEK_CAPITALS:
        return None  # under XeLaTeX these alphabets have nothing in TeX's slots for them
    return (table.get(f"{font}{{{name}}}") if font else None) or table.get(name)


def glyph_box(glyph: Glyph | None, token: str, at: int, level: int) -> Box:
    if glyph is None:
        return Box()
    kind, width, height, depth, italic, left, bottom, right, top, script_width, scriptscript_width = glyph
    if level >= SCRIPT:
        up = _SIZES[level] / EM
        across = (script_width if level == SCRIPT else scriptscript_width) / width if width else up
        width, italic, left, right = width * across, italic * across, left * across, right * across
        height, depth, bottom, top = height * up, depth * up, bottom * up, top * up
    return Box(width, height, depth, [(token, at, left, bottom, right, top)], kind, italic, character=True)
