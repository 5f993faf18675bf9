"""Cutting text of any script into words, with array operations instead of a loop over characters."""

import re
import sys
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import chain

import numpy as np
import regex
from numpy.typing import NDArray

from structlift.text.folding import codes_of
from structlift.text.scripts import HANGUL, UNSPACED

Offsets = NDArray[np.intp]


class Class(IntEnum):
    UNKNOWN = 0
    SPACE = 1
    SYMBOL = 2
    UNSPACED = 3  # of a script that does not put spaces between words, or fuses many into one
    MARK = 4
    DIGIT = 5
    LATIN = 6
    LETTER = 7


_CLASSIFIER = regex.compile(
    r"(?P<SPACE>[\s\u200b])|(?P<MARK>[\p{M}\u200c\u200d\xad])|(?P<DIGIT>\p{Nd})|(?P<SYMBOL>[^\p{L}\p{Nl}])"
    f"|(?P<UNSPACED>[{UNSPACED}{HANGUL}])"
    r"|(?P<LATIN>\p{Latin})|(?P<LETTER>.)"
)
_PIECE_CHARACTERS = 1 << 18
# A stop before a lower-case letter or a digit is taken for an abbreviation's.
_BREAK = re.compile(r"[\n.?!。](?:(?<=[\n。])\s*|(?<!\bvs\.)(?<!\bal\.)(?<!Fig\.) +(?=[^\W\d_a-z]))")
# Filled in as characters are met.
_CLASSES = np.zeros(sys.maxunicode + 1, np.uint8)


def as_array(spans: Sequence[tuple[int, int]]) -> Offsets:
    return np.fromiter(chain.from_iterable(spans), np.intp, 2 * len(spans)).reshape(-1, 2)


def classify(codes: NDArray[np.uint32]) -> NDArray[np.uint8]:
    """Each character's class. A separator between two digits counts as a digit."""
    classes = _CLASSES.take(codes)
    if not classes.all():
        for code in np.unique(codes[classes == Class.UNKNOWN]).tolist():
            _CLASSES[code] = Class[regex.match(_CLASSIFIER, chr(code)).lastgroup]  # type: ignore[misc, union-attr]
        classes = _CLASSES.take(codes)
    separators = np.flatnonzero((codes[1:-1] == ord(",")) | (codes[1:-1] == ord("."))) + 1
    between_digits = (classes[separators - 1] == Class.DIGIT) & (classes[separators + 1] == Class.DIGIT)
    classes[separators[between_digits]] = Class.DIGIT
    return classes


def word_bounds(classes: NDArray[np.uint8]) -> tuple[Offsets, Offsets]:
    """Starts and ends of words. Each character of an unspaced script, with its marks, is a word of its own."""
    padded = np.concatenate(([Class.SPACE], classes, [Class.SPACE]), dtype=np.uint8, casting="unsafe")
    inside = padded >= Class.UNSPACED.value
    starts, ends = inside[1:] > inside[:-1], inside[1:] < inside[:-1]
    unspaced = padded == Class.UNSPACED.value
    if unspaced.any():
        bases = np.maximum.accumulate(np.arange(len(padded), dtype=np.uint32) * (padded != Class.MARK.value))
        breaks = (unspaced[1:] | unspaced[bases[:-1]]) & (padded[1:] != Class.MARK.value) & inside[1:] & inside[:-1]
        starts, ends = starts | breaks, ends | breaks
    return np.flatnonzero(starts), np.flatnonzero(ends)


class Words:
    """Where the words of a text lie."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._codes = codes_of(text)
        self.classes = classify(self._codes)
        self.starts, self.ends = word_bounds(self.classes)

    def with_signs(self) -> list[str]:
        """The words, and each sign between them, in order."""
        signs = np.flatnonzero(self.classes == Class.SYMBOL.value)
        starts, ends = (np.sort(np.append(*edges)).tolist() for edges in ((self.starts, signs), (self.ends, signs + 1)))
        return [self.text[start:end] for start, end in zip(starts, ends, strict=True)]

    def spelled(self) -> tuple[list[str], Offsets]:
        """Every word and its offset, then every pair of neighbouring characters of an unspaced script."""
        starts, ends = self.starts, self.ends
        touching = np.flatnonzero(ends[:-1] == starts[1:])
        # Blanking all else and splitting once is far faster than slicing each word out.
        blanked = np.where(self.classes >= Class.UNSPACED.value, self._codes, np.uint32(ord(" ")))
        parted = np.insert(blanked, ends[touching], ord(" ")) if len(touching) else blanked
        words = str(parted.data, "utf-32-le").split()
        unspaced = self.classes[starts] == Class.UNSPACED.value
        pairs = touching[unspaced[touching] & unspaced[touching + 1]]
        words += [words[first] + words[first + 1] for first in pairs.tolist()]
        return words, np.concatenate((starts, starts[pairs]))


def in_pieces(text: str) -> Iterator[Words]:
    """A text's words, some lines at a time, since finding them takes many times the memory of the text."""
    start = 0
    while end := text.find("\n", start + _PIECE_CHARACTERS) + 1:
        yield Words(text[start:end])
        start = end
    yield Words(text[start:])


def sentence_breaks(text: str) -> Offsets:
    """Where each sentence or line ends, and where the next one starts."""
    edges = ((found.start() + (found[0][0] != "\n"), found.end()) for found in _BREAK.finditer(text))
    return np.fromiter(chain.from_iterable(edges), np.intp).reshape(-1, 2)
