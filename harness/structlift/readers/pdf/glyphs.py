"""A page's characters with their boxes, as arrays: there are thousands, and Python is slow to visit each."""

import ctypes
import re
import unicodedata
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import raw

from structlift.model import Box
from structlift.readers.pdf import calls
from structlift.readers.pdf.frame import Frame

SPACE = 32
# PDFium writes one of these for a hyphen that ends a line.
_LINE_END_HYPHENS = "\x02", "\ufffe"
_BLANK, _ACCENT, _RIGHT_TO_LEFT = 1, 2, 4
_SPACING = {
    "GRAVE ACCENT": "`ˋ", "ACUTE ACCENT": "´ˊ", "CIRCUMFLEX ACCENT": "^ˆ", "TILDE": "~˜", "MACRON": "¯ˉ", "BREVE": "˘",
    "DOT ABOVE": "˙", "DIAERESIS": "¨", "RING ABOVE": "˚", "DOUBLE ACUTE ACCENT": "˝", "CARON": "ˇ", "CEDILLA": "¸",
    "OGONEK": "˛",
}  # fmt: skip
_COMBINING = {sign: unicodedata.lookup(f"COMBINING {name}") for name, signs in _SPACING.items() for sign in signs}
_COMBINING |= {mark: mark for mark in _COMBINING.values()}
_DOTTED = {"ı": "i", "ȷ": "j"}
_MOST_ACCENTS = 2_000
_SHAPES = re.compile(r"[\ufb00-\ufdff\ufe70-\ufefc]+")
_UNPRINTABLE = re.compile(r"[\xad\u200b\u200e\u200f\u202a-\u202e\ufeff\uffff]")
_MENDABLE = re.compile(f"[\\ud800-\\udfff{_SHAPES.pattern[1:-2]}{_UNPRINTABLE.pattern[1:]}")

_CLASSES = np.zeros(0x10000, np.uint8)
_CLASSES[[*range(SPACE + 1), 0xA0, *range(0x2000, 0x200B), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000]] = _BLANK
_CLASSES[list(map(ord, _COMBINING))] = _ACCENT
_CLASSES[0x590:0x900] = _CLASSES[0xFB1D:0xFE00] = _CLASSES[0xFE70:0xFEFD] = _RIGHT_TO_LEFT


class Glyphs(NamedTuple):
    """For each character: PDFium's index, its code, whether a space comes before it, and a column of `boxes`."""

    indices: NDArray[np.intp]
    codes: NDArray[np.uint32]
    spaced: NDArray[np.bool_]
    boxes: NDArray[np.float64]

    def pick(self, which: Any) -> "Glyphs":
        return Glyphs(self.indices[which], self.codes[which], self.spaced[which], self.boxes[:, which])

    def texts(self, starts: NDArray[np.intp]) -> list[str]:
        """The text from each of `starts`, of which the first is 0, to the next."""
        parted = self.spaced.copy()
        parted[starts] = True
        places = np.cumsum(parted + 1) - 1
        codes = np.full(places[-1] + 1, SPACE, np.uint32)
        codes[places], codes[places[starts] - 1] = self.codes, ord("\n")
        return codes.tobytes().decode("utf-32-le", "surrogatepass").split("\n")[1:]

    def boxes_from(self, starts: NDArray[np.intp]) -> list[Box]:
        """The box around the characters from each of `starts` to the next."""
        lows, highs = np.minimum.reduceat(self.boxes[:2], starts, 1), np.maximum.reduceat(self.boxes[2:], starts, 1)
        return list(zip(*lows.tolist(), *highs.tolist(), strict=True))

    def are_right_to_left(self) -> NDArray[np.bool_]:
        found: NDArray[np.bool_] = _CLASSES.take(self.codes, mode="clip") == _RIGHT_TO_LEFT
        return found


def read_glyphs(textpage: Any, frame: Frame) -> tuple[Glyphs, Glyphs | None]:
    """The characters that show, in the order of drawing; and the blanks, if any text runs from right to left."""
    text = _text(textpage.raw)
    for hyphen in _LINE_END_HYPHENS:
        text = text.replace(hyphen, "-")
    codes = np.frombuffer(text.replace("\r\n", "  ").encode("utf-32-le", "surrogatepass"), np.uint32)
    classes = _CLASSES.take(codes, mode="clip")
    present = np.bitwise_or.reduce(classes)

    def located(indices: NDArray[np.intp]) -> Glyphs:
        left, top, right, bottom = calls.gather(calls.character_box, calls.handle(textpage), indices.tolist(), 4)
        boxes = np.array(frame.box(left, bottom, right, top))
        return Glyphs(indices, codes[indices], classes[indices - 1] == _BLANK, boxes)

    glyphs = located((classes != _BLANK).nonzero()[0])
    blanks = located((classes == _BLANK).nonzero()[0]) if present & _RIGHT_TO_LEFT else None
    return _with_accents_on_letters(glyphs) if present & _ACCENT else glyphs, blanks


def mend(text: str) -> str:
    """With ligatures and Arabic letter shapes as plain letters, and without what cannot be printed."""
    if text.isascii() or not _MENDABLE.search(text):
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _SHAPES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), _UNPRINTABLE.sub("", text))


def _text(textpage: Any) -> str:
    """One code unit for each of PDFium's characters, so that the two are indexed alike."""
    count = raw.FPDFText_CountChars(textpage)
    if count <= 0:
        return ""
    units = bytearray(2 * count + 2)
    if raw.FPDFText_GetText(textpage, 0, count, ctypes.c_ushort.from_buffer(units)) == count + 1:
        text = units[:-2].decode("utf-16-le", "surrogatepass")
        if len(text) == count:
            return text
    return "".join([chr(min(raw.FPDFText_GetUnicode(textpage, index), 0x10FFFF)) for index in range(count)])


def _with_accents_on_letters(glyphs: Glyphs) -> Glyphs:
    """TeX draws é as an accent and an e in one place. An accent that stands by itself is left alone."""
    codes, (left, top, right, bottom) = glyphs.codes, glyphs.boxes
    is_accent = _CLASSES.take(codes, mode="clip") == _ACCENT
    kept = np.ones(len(codes), bool)
    for at in is_accent.nonzero()[0][:_MOST_ACCENTS]:
        x, y, mark = (left[at] + right[at]) / 2, (top[at] + bottom[at]) / 2, _COMBINING[chr(codes[at])]
        under = ((left < x) & (x <= right) & (top < y) & (y < bottom) & ~is_accent).nonzero()[0]
        for base in sorted(under, key=lambda base: abs(left[base] + right[base] - 2 * x)):
            letter = unicodedata.normalize("NFC", _DOTTED.get(chr(codes[base]), chr(codes[base])) + mark)
            if len(letter) == 1:
                codes[base], kept[at] = ord(letter), False
                break
    glyphs = glyphs.pick(kept)
    # PDFium took the moves to and from an accent for spaces, so the gap that is left decides.
    after = np.diff(kept.nonzero()[0]) > 1
    left, top, right, bottom = glyphs.boxes
    glyphs.spaced[1:][after] = (abs(left[1:] - right[:-1]) > 0.12 * (bottom - top)[1:])[after]
    return glyphs
