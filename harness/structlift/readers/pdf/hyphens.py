"""Joining lines, and whether a hyphen at the end of one belongs to the word or only broke it."""

import re
from collections import Counter
from functools import cache, cached_property
from itertools import pairwise
from typing import Any

from structlift.readers.pdf.fragments import Fragment
from structlift.readers.pdf.glyphs import mend
from structlift.text.scripts import is_unspaced

HYPHENS = "-‐\xad"
_BREAKS = f"{HYPHENS}–—/"
_PUNCTUATION = "()[]“”‘’\"'.,;:!?"
_HEAD = re.compile(r"[^\W_]*$")
_TAIL = re.compile(r"[^\W_]*")
_CONJUNCTIONS = frozenset("and or to und oder bzw".split())
# Dictionaries list these, but at a line's end they are nearly always syllables.
_SYLLABLES = frozenset(
    "con de dis en er ers es ed in ing ion ions able per pro ties ted age ant ate ally ness ment".split()
)
_FEWEST_BREAKS = 8
_SELDOM = 0.2


class Hyphenation:
    """The document's own spelling decides. Where it has none, an English dictionary does."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines

    def join(self, above: str, below: str) -> str:
        """`above`, which ends in a hyphen, as it reads with `below` straight after it."""
        head, tail = _halves(above, below)
        if above[-1] == "\xad":
            return above[:-1] + "-" * (not tail.isalpha())
        is_one_case = tail[:1].islower() or (head + tail).isupper()
        if not (head.isalpha() and tail.isalpha() and is_one_case):
            return above
        head, tail = head.lower(), tail.lower()
        if (head, tail) in self._compounds:
            return above
        if head + tail in self._words:
            return above[:-1]
        if self._breaks_words and self._is_one_word(head, tail):
            return above[:-1]
        return above + " " * (tail in _CONJUNCTIONS and below[len(tail) :].startswith(" "))

    def _is_one_word(self, head: str, tail: str) -> bool:
        if head + tail in _english():
            return True
        are_words = all(half in _english() and half not in _SYLLABLES for half in (head, tail))
        return tail not in _CONJUNCTIONS and not (are_words and len(tail) > 1)

    @cached_property
    def _tokens(self) -> set[str]:
        return {token.strip(_PUNCTUATION) for token in set(" ".join(self._lines).lower().split())}

    @cached_property
    def _compounds(self) -> set[tuple[str, str]]:
        return {pair for token in self._tokens if "-" in token for pair in pairwise(token.split("-"))}

    @cached_property
    def _words(self) -> set[str]:
        return self._tokens.union(*self._compounds)

    @cached_property
    def _breaks_words(self) -> bool:
        """Browsers and word processors break lines only at hyphens that are there already."""
        breaks = (_halves(above, below) for above, below in pairwise(self._lines) if above[-1] in HYPHENS)
        known = Counter((head + tail).lower() in self._words for head, tail in breaks if head and tail[:1].islower())
        return known.total() < _FEWEST_BREAKS or known[True] > _SELDOM * known.total()


def running_text(lines: list[Fragment], hyphenation: Hyphenation) -> str:
    parts = []
    for line, following in pairwise(lines):
        text = line.text
        if text[-1] in _BREAKS and is_broken(text) and following.top > line.top + line.size / 2:
            parts.append(
                hyphenation.join(mend(text[:-1]) + text[-1], mend(following.text)) if text[-1] in HYPHENS else text
            )
        else:
            is_glued = not text[-1].isascii() and is_unspaced(text[-1]) and is_unspaced(following.text)
            parts.append(text if is_glued else f"{text} ")
    return "".join(parts + [line.text for line in lines[-1:]])


def is_broken(line: str) -> bool:
    """Whether it ends in the middle of a word, a range or an address."""
    return line[-1] in _BREAKS and len(line) > 1 and line[-2] not in _BREAKS and line[-2] != " "


def _halves(above: str, below: str) -> tuple[str, str]:
    return _HEAD.findall(above[-40:-1].rpartition(" ")[2])[0], _TAIL.findall(below[:40])[0]


@cache
def _english() -> Any:
    from spellchecker import SpellChecker

    return SpellChecker(language="en")
