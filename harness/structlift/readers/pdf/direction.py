"""Arabic and Hebrew: from the order in which letters stand on a line to the order in which they are read.

Files draw them in either order and PDFium guesses, so only their places count. A stretch that is turned round has its
boxes mirrored within it, and then looks like any other text.
"""

import re
import unicodedata
from itertools import pairwise

import numpy as np

from structlift.readers.pdf import calls
from structlift.readers.pdf.frame import Frame
from structlift.readers.pdf.glyphs import SPACE, Glyphs

# These match a line in which each character is replaced by its kind: R and L for the two directions' letters, 0 for a
# digit, "." and "%" for what may stand within and beside a number, and brackets for brackets.
_KINDS = {"R": "R", "AL": "R", "NSM": "R", "L": "L", "EN": "0", "AN": "0", "CS": "."}
_NUMBER = r"%*0+(?:\.0+)*%*"
_LEFT_TO_RIGHT = re.compile(rf"(?:{_NUMBER})?L(?:[^R()]*[L0]%?| ?\([^R()]*L[^R()]*\))*|{_NUMBER}")
_RIGHT_TO_LEFT = re.compile(r"R(?:[^L]*R)?")
_OPENING, _CLOSING = "([{«", ")]}»"
_BRACKET = re.compile(r"[()\[\]{}«»]")
_ALEFS, _LAM = "اأإآ", "ل"
_SPACE_HEIGHTS, _WIDE_GAP_HEIGHTS = 0.18, 0.7


def on_baselines(glyphs: Glyphs, textpage: calls.Handle, frame: Frame) -> Glyphs:
    """With boxes as tall as the type. PDFium gives many joined letters only the box of their ink."""
    indices = glyphs.indices.tolist()
    _, _, c, d, x, y = calls.gather(calls.character_matrix, textpage, indices, 6)
    sizes = np.hypot(c, d) * calls.bounded(np.abs(list(map(calls.character_size, [textpage] * len(indices), indices))))
    _, baseline, _, _ = frame.box(x, y, x, y)
    _, top, _, bottom = glyphs.boxes
    is_upright = (abs(top + bottom - 2 * baseline) < 2 * sizes) & ((abs(d) > abs(c)) != frame.quarter_turns % 2)
    top[is_upright], bottom[is_upright] = (baseline - 0.9 * sizes)[is_upright], (baseline + 0.25 * sizes)[is_upright]
    return glyphs


def in_reading_order(glyphs: Glyphs, blanks: Glyphs, page_is_right_to_left: bool) -> Glyphs:
    _, top, _, bottom = glyphs.boxes
    is_new_line = (top[1:] + bottom[1:] > 2 * bottom[:-1]) & (top[:-1] + bottom[:-1] < 2 * top[1:])
    is_new_line |= (top[1:] + bottom[1:] < 2 * top[:-1]) & (top[:-1] + bottom[:-1] > 2 * bottom[1:])
    blanks = blanks.pick(blanks.boxes[2] > blanks.boxes[0])
    parts = []
    for start, end in pairwise([0, *(is_new_line.nonzero()[0] + 1), len(top)]):
        line = glyphs.pick(slice(start, end))
        if line.are_right_to_left().any():
            parts += [_read(stretch, page_is_right_to_left) for stretch in _stretches(line, blanks)]
        else:
            parts.append(line)
    return Glyphs(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))


def _stretches(line: Glyphs, blanks: Glyphs) -> list[Glyphs]:
    """From left to right, parted at wide gaps."""
    letters = list(map(chr, line.codes))
    left, top, right, bottom = line.boxes
    places, height = (left + right) / 2, np.median(bottom - top)
    is_mark = np.array([unicodedata.combining(letter) > 0 for letter in letters])
    for at in is_mark.nonzero()[0]:
        if (bases := ((left <= places[at]) & (places[at] < right) & ~is_mark).nonzero()[0]).size:
            places[at] = places[bases[0]] - 0.02
    for index, (first, second) in enumerate(pairwise(letters)):
        if places[index] == places[index + 1]:  # The letters of one ligature
            places[index + 1] += 0.001 if first in _ALEFS and second == _LAM else -0.001
    line = line.pick(order := np.argsort(places, kind="stable"))
    gaps = line.boxes[0, 1:] - np.maximum.accumulate(line.boxes[2])[:-1]
    x, y = (blanks.boxes[:2] + blanks.boxes[2:]) / 2
    before = np.searchsorted(np.sort(x[(top.min() < y) & (y < bottom.max())]), places[order])
    line.spaced[1:] = (gaps > _SPACE_HEIGHTS * height) | (np.diff(before) > 0)
    starts = (gaps > _WIDE_GAP_HEIGHTS * height).nonzero()[0] + 1
    return [line.pick(slice(*bounds)) for bounds in pairwise([0, *starts, len(letters)])]


def _read(stretch: Glyphs, page_is_right_to_left: bool) -> Glyphs:
    # Spaces become characters for the time being, so that they turn with the rest.
    stretch.spaced[0] = False
    spelt = stretch.pick(np.repeat(np.arange(len(stretch.codes)), stretch.spaced + 1))
    spelt.codes[:-1][np.diff(spelt.indices) == 0] = SPACE
    kinds = _kinds(spelt)
    if "R" not in kinds:
        return stretch
    is_right_to_left = page_is_right_to_left or kinds.count("R") >= kinds.count("L")
    for start, end in [(0, len(kinds))] if is_right_to_left else map(re.Match.span, _RIGHT_TO_LEFT.finditer(kinds)):
        for found in _LEFT_TO_RIGHT.finditer(kinds, start, end):
            _turn(spelt, *found.span())
        _turn(spelt, start, end)
    text = _BRACKET.sub(_facing_its_text, "".join(map(chr, spelt.codes)))
    codes = np.array(list(map(ord, text)), np.uint32)
    return spelt._replace(codes=codes, spaced=np.append(True, codes[:-1] == SPACE)).pick(codes != SPACE)


def _kinds(glyphs: Glyphs) -> str:
    letters = list(map(chr, glyphs.codes))
    classes = list(map(unicodedata.bidirectional, letters))
    # Among Arabic letters, signs and dashes are laid out apart from their numbers.
    kinds = _KINDS if "AL" in classes else _KINDS | {"ES": ".", "ET": "%"}
    brackets = dict.fromkeys(_OPENING, "(") | dict.fromkeys(_CLOSING, ")")
    return "".join(brackets.get(letter) or kinds.get(name, " ") for letter, name in zip(letters, classes, strict=True))


def _turn(glyphs: Glyphs, start: int, end: int) -> None:
    for array in glyphs:
        array[..., start:end] = array[..., start:end][..., ::-1].copy()
    sides = glyphs.boxes[::2, start:end]
    sides[:] = sides.min() + sides.max() - sides[::-1]


def _facing_its_text(bracket: re.Match[str]) -> str:
    """Files disagree on whether a mirrored bracket has the code of its shape or of its meaning."""
    text, at = bracket.string, bracket.start()
    before, after = text[:at][-1:].strip(), text[at + 1 : at + 2].strip(" .,:;!?،؛؟")
    shape = (_OPENING + _CLOSING).index(bracket[0]) % len(_OPENING)
    if bool(before) != bool(after):
        return (_CLOSING if before else _OPENING)[shape]
    earlier = sum(map(text[:at].count, (_OPENING[shape], _CLOSING[shape])))
    return (_CLOSING if earlier % 2 else _OPENING)[shape]
