"""Fragments joined into paragraphs, with hyphenation and ligatures mended."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from structlift.model import Box, Style, around
from structlift.readers.pdf.fragments import Fragment, commonest_style, follows_on_line
from structlift.readers.pdf.glyphs import mend
from structlift.readers.pdf.hyphens import HYPHENS, Hyphenation, is_broken, running_text
from structlift.readers.pdf.lines import in_lines
from structlift.readers.pdf.pages import Page
from structlift.text.numbering import opens_with_number
from structlift.text.scripts import is_unspaced

BULLET = re.compile(r"[•●○◦▪■□◆◇►▶➢✓·\ue000-\uf8ff]|[-–*] ")
_ENDS_IN_PAGE_NUMBER = re.compile(r"[.…·] ?[.…·] ?[.…·] ?[.…·] ?\w{0,5}$")
_USUAL_LEADING = 1.2
_FULL = 0.8


@dataclass(slots=True)
class Paragraph:
    lines: list[Fragment]
    text: str
    box: Box

    @property
    def style(self) -> Style:
        lines = self.lines
        return commonest_style([(line.style, line.text) for line in lines]) if lines[1:] else lines[0].style


class Typesetting:
    """The habits of one document: its body type, its line spacing and how it spells compounds."""

    def __init__(self, pages: list[Page]) -> None:
        fragments = [fragment for page in pages for part in (page, *page.turned) for fragment in part.fragments]
        self.body_size = commonest_style((part.style, part.text) for part in fragments).size or 10
        steps = Counter(
            round((below.bottom - above.bottom) / self.body_size, 1)
            for above, below in pairwise(fragments)
            if above.size == self.body_size == below.size and len(above.text) > 25
        )
        usual = (step for step, count in steps.most_common() if 0.9 < step < 3 and (count > 1 or step < 2))
        self.leading = next(usual, _USUAL_LEADING)
        self._hyphenation = Hyphenation([part.text for part in fragments])

    def paragraph(self, lines: list[Fragment]) -> Paragraph:
        if len(lines) == 1:
            return Paragraph(lines, mend(lines[0].text), lines[0].box)
        return Paragraph(lines, mend(running_text(lines, self._hyphenation)), around([line.box for line in lines]))

    def unwrapped(self, paragraph: Paragraph, width: float) -> list[Paragraph]:
        """Short lines that only looked like a paragraph until the `width` that they had was known."""
        groups = [paragraph.lines[:1]]
        for above, line in pairwise(paragraph.lines):
            had_room = above.right - above.left + _first_word_width(line) < _FULL * width
            if had_room and (line.text[0].isupper() or line.text[0] == "(") and not is_broken(above.text):
                groups.append([])
            groups[-1].append(line)
        return list(map(self.paragraph, groups)) if groups[1:] else [paragraph]


def paragraphs(fragments: list[Fragment], typesetting: Typesetting) -> list[Paragraph]:
    groups: list[list[Fragment]] = []
    width = 0.0
    lines = in_lines(fragments)
    for line, following in zip_longest(lines, lines[1:]):
        opens_row = following and follows_on_line(line, following) and not line.text[0].islower()
        if not groups or opens_row or not _continues(groups[-1], line, width, typesetting):
            groups.append([])
            width = 0.0
        groups[-1].append(line)
        if line.right - line.left > width:
            width = line.right - line.left
    return list(map(typesetting.paragraph, groups))


def _opens_item(line: Fragment, lines: list[Fragment]) -> bool:
    is_next_number = opens_with_number(line.text) and opens_with_number(lines[0].text)
    return bool(is_next_number or BULLET.match(line.text) or line.text[0] == "^")


def _first_word_width(line: Fragment) -> float:
    characters = 2 if is_unspaced(line.text) else len(line.text.partition(" ")[0]) + 1
    return (line.right - line.left) * characters / len(line.text)


def _breaks_mid_sentence(above: Fragment, line: Fragment) -> bool:
    """A full line of several styles is prose, so a change of font at its end means nothing."""
    is_full = len(above.text) > 25 and above.right > line.right - line.size
    return is_full and abs(above.size - line.size) < 0.6 and above.last_style != above.style and not line.style.bold


def _continues(lines: list[Fragment], line: Fragment, width: float, typesetting: Typesetting) -> bool:
    above, size = lines[-1], line.size
    if above.style.size is None or line.style.size is None:
        return above.style.size == line.style.size
    step = (line.bottom - above.bottom) / size
    if not 0.5 < step < max(typesetting.leading, _USUAL_LEADING) * (1.35 if size > typesetting.body_size else 1.2):
        return False
    if line.left > above.right or line.right < above.left or _opens_item(line, lines):
        return False
    if above.text[-1] in HYPHENS and is_broken(above.text):
        return True
    if above.style != line.style and above.last_style != line.first_style and not _breaks_mid_sentence(above, line):
        if abs(above.size - size) > 0.6 or above.last_style.bold != line.first_style.bold:
            return False
        if len(lines) == 1 and above.first_style == above.last_style and not line.text[0].islower():
            return False
    if _ENDS_IN_PAGE_NUMBER.search(above.text[-16:]) or (above.text.isdecimal() and line.left < above.left - 4 * size):
        return False
    if len(lines) > 1 and line.left - above.left > 0.8 * size and abs(above.left - lines[-2].left) < 0.3 * size:
        return line.text[0].islower()
    # A line that had room for the next word was ended on purpose.
    room = max(line.right - above.right, width - (above.right - above.left) - 2 * size)
    return room < _first_word_width(line) + 1.5 * size or (line.text[0].islower() and above.text[-1] not in ".:;")
