"""A page's text as fragments: stretches of one line with no wide gap in them."""

import ctypes
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pypdfium2 import raw

from structlift.model import Box, Style

# PDFium writes this for a hyphen that ends a line, and leaves out the line break.
LINE_END_HYPHEN = "\ufffe"

_LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?(?:[ ]*\ufffe)?|\ufffe")
_WORD = re.compile(r"\S+")
LEADER = re.compile(r"\.{4}$")
_AMOUNT = re.compile(r"[$€£¥(—]|\d+[,.%]")
# Some typesetters give the dots of a leader no character code.
_UNMAPPED_LEADER = re.compile("\ufffd{4,}")
_DIGIT = re.compile(r"\d")
_BOLD = re.compile(r"(?i:bold|black|heavy|demi|-medi(?:ital)?$)|(?:CM|SF|EC)\w*BX|CMB\d|[a-z]T?BI?$|[-,.](?:Bd|B|SB)")
_ITALIC = re.compile(r"(?i:ital|oblique)|(?:CM|SF|EC)\w*(?:TI|SL)\d|[a-z]TB?I$|It$")
_WIDE_GAP_EMS = 0.9
_PROSE_EMS_PER_CHARACTER = 0.52
_SHORTEST_PROSE = 40


@dataclass(slots=True)
class Fragment:
    """Lengths are in points from the top left corner of the page as it is shown.

    `style` is that of most of the text. It has no size if the text does not run from left to right.
    """

    text: str
    left: float
    top: float
    right: float
    bottom: float
    style: Style
    first_style: Style
    last_style: Style

    @property
    def size(self) -> float:
        return self.style.size or self.right - self.left

    @property
    def box(self) -> Box:
        return self.left, self.top, self.right, self.bottom


class Frame:
    """Turns PDF coordinates into those of the page as it is shown: cropped, rotated, y downwards."""

    def __init__(self, page: Any) -> None:
        self.width, self.height = page.get_size()
        self.quarter_turns = page.get_rotation() // 90
        self._left, self._bottom, self._right, self._top = page.get_bbox()

    def box(self, left: float, bottom: float, right: float, top: float) -> Box:
        if self.quarter_turns == 0:
            return left - self._left, self._top - top, right - self._left, self._top - bottom
        if self.quarter_turns == 1:
            return bottom - self._bottom, left - self._left, top - self._bottom, right - self._left
        if self.quarter_turns == 2:
            return self._right - right, bottom - self._bottom, self._right - left, top - self._bottom
        return self._top - top, self._right - right, self._top - bottom, self._right - left


def read_fragments(textpage: Any, frame: Frame) -> list[Fragment]:
    """In the order in which the file draws them."""
    characters = _Characters(textpage, frame)
    fragments = []
    for line in _LINE.finditer(characters.text):
        whole = characters.prose(line.start(), line.end())
        fragments += [whole] if whole else characters.split(line.start(), line.end())
    return fragments


def read_words(textpage: Any, frame: Frame) -> list[tuple[str, Box]]:
    characters = _Characters(textpage, frame)
    words = (word for line in _LINE.finditer(characters.text) for word in _WORD.finditer(characters.text, *line.span()))
    return [
        (word[0].replace(LINE_END_HYPHEN, "-"), around(map(characters._box, (word.start(), word.end() - 1))))
        for word in words
    ]


class _Characters:
    """Each call into PDFium is dear, so prose is asked about by the line and other text by the word."""

    def __init__(self, textpage: Any, frame: Frame) -> None:
        self._page, self._frame = textpage.raw, frame
        self._rect, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._fonts: dict[bytes, tuple[bool, bool, str]] = {}
        self._styles: dict[bytes, Style] = {}
        self.text = _UNMAPPED_LEADER.sub(lambda found: "." * len(found[0]), self._read_text())

    def prose(self, start: int, end: int) -> Fragment | None:
        """The line as one fragment, if it is set in one style and too densely to hold a gap."""
        if end - start < _SHORTEST_PROSE or len(_DIGIT.findall(self.text, start, end)) * 8 > end - start:
            return None
        if self.text.find("....", start, end) >= 0:
            return None
        style, middle = self._style(start), (start + end) // 2
        if not style.size or style != self._style(end - 1) or style != self._style(middle - (self.text[middle] == " ")):
            return None
        (left, top, _, bottom), (_, last_top, right, _) = self._box(start), self._box(end - 1)
        if abs(top - last_top) > style.size / 2:
            return None
        if not 0 < right - left < _PROSE_EMS_PER_CHARACTER * style.size * (end - start):
            return None
        return Fragment(self.text[start:end], left, top, right, bottom, style, style, style)

    def split(self, start: int, end: int) -> list[Fragment]:
        groups: list[list[tuple[str, Box, Style]]] = []
        right = middle = size = 0.0
        for word in _WORD.finditer(self.text, start, end):
            first, last = word.start(), word.end() - 1
            style, box = self._style(first), self._box(first)
            if last > first:
                tail = self._box(last)
                if style.size:
                    box = min(box[0], tail[0]), box[1], max(box[2], tail[2]), box[3]
                else:
                    box = around([box, tail])
            em = max(size, style.size or 0)
            apart = box[0] - right > _WIDE_GAP_EMS * em or abs((box[1] + box[3]) / 2 - middle) > em
            after_leader = bool(groups) and LEADER.search(groups[-1][-1][0][-6:]) and _AMOUNT.match(word[0])
            if not groups or ((apart or after_leader) and style.size):
                groups.append([])
            groups[-1].append((word[0], box, style))
            right, middle, size = box[2], (box[1] + box[3]) / 2, style.size or 0
        return list(map(_fragment, groups))

    def _read_text(self) -> str:
        """One code unit for each of PDFium's characters, so that the two are indexed alike."""
        count = raw.FPDFText_CountChars(self._page)
        if count <= 0:
            return ""
        units = (ctypes.c_ushort * (count + 1))()
        if raw.FPDFText_GetText(self._page, 0, count, units) == count + 1:
            text = bytes(units)[:-2].decode("utf-16-le", "surrogatepass")
            if len(text) == count:
                return text
        codes = (raw.FPDFText_GetUnicode(self._page, index) for index in range(count))
        return "".join(LINE_END_HYPHEN if code == 2 else chr(min(code, 0x10FFFF)) for code in codes)

    def _box(self, index: int) -> Box:
        rect = self._rect
        raw.FPDFText_GetLooseCharBox(self._page, index, rect)
        return self._frame.box(rect.left, rect.bottom, rect.right, rect.top)

    def _style(self, index: int) -> Style:
        drawn = raw.FPDFText_GetTextObject(self._page, index)
        if not drawn:
            return Style()
        address = bytes(drawn)
        if address not in self._styles:
            self._styles[address] = self._new_style(drawn, index)
        return self._styles[address]

    def _new_style(self, drawn: Any, index: int) -> Style:
        matrix, font = self._matrix, raw.FPDFTextObj_GetFont(drawn)
        raw.FPDFText_GetMatrix(self._page, index, matrix)
        turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        if 0.1 < (turns - self._frame.quarter_turns) % 4 < 3.9:
            return Style()
        scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
        size = round(abs(raw.FPDFText_GetFontSize(self._page, index)) * scale, 1)
        address = bytes(font)
        if address not in self._fonts:
            self._fonts[address] = _face(font)
        bold, italic, name = self._fonts[address]
        # Fonts with no bold face, as most Chinese ones, are made bold by stroking their outlines.
        stroked = raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_FILL_STROKE
        return Style(size or None, bold or stroked, italic, name)


def _face(font: Any) -> tuple[bool, bool, str]:
    buffer = ctypes.create_string_buffer(256)
    raw.FPDFFont_GetBaseFontName(font, buffer, len(buffer))
    name = buffer.value.decode(errors="replace").rpartition("+")[2]
    flags = max(raw.FPDFFont_GetFlags(font), 0)
    force_bold, italic = flags & 1 << 18, flags & 1 << 6
    return bool(force_bold or _BOLD.search(name)), bool(italic or _ITALIC.search(name)), name


def _fragment(words: list[tuple[str, Box, Style]]) -> Fragment:
    if len(words) == 1:
        ((text, box, style),) = words
        return Fragment(text, *box, style, style, style)
    texts, boxes, styles = zip(*words, strict=True)
    style = commonest_style(zip(styles, texts, strict=True))
    left, top, right, bottom = around(boxes)
    if style.size:  # Raised marks and tall symbols must not move the line.
        _, top, _, bottom = boxes[styles.index(style)]
    return Fragment(" ".join(texts), left, top, right, bottom, style, styles[0], styles[-1])


def commonest_style(parts: Iterable[tuple[Style, str]]) -> Style:
    lengths: dict[Style, int] = {}
    for style, text in parts:
        lengths[style] = lengths.get(style, 0) + len(text)
    return max(lengths, key=lengths.__getitem__)


def around(boxes: Iterable[Box]) -> Box:
    left, top, right, bottom = zip(*boxes, strict=True)
    return min(left), min(top), max(right), max(bottom)
