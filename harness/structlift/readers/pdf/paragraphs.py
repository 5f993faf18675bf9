"""Fragments joined into paragraphs, with hyphenation and ligatures mended."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest

from structlift.model import Box, Style
from structlift.readers.pdf.fragments import LINE_END_HYPHEN, Fragment, around, commonest_style
from structlift.readers.pdf.lines import follows_on_line, in_lines
from structlift.readers.pdf.pages import Page
from structlift.text.numbering import opens_with_number
from structlift.text.scripts import is_unspaced

BULLET = re.compile(r"[•●○◦▪■□◆◇►▶➢✓·\ue000-\uf8ff\ufffe]|[-–*] ")
_ENDS_IN_PAGE_NUMBER = re.compile(r"[.…·] ?[.…·] ?[.…·] ?[.…·] ?\w{0,5}$")
_MENDED = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_UNPRINTABLE = re.compile(r"[\x00-\x1f\xad\ufb00-\ufb06\uffff\ud800-\udfff]")
_USUAL_LEADING = 1.2


@dataclass(slots=True)
class Paragraph:
    lines: list[Fragment]
    box: Box = field(init=False)

    def __post_init__(self) -> None:
        self.box = around(line.box for line in self.lines)

    @property
    def style(self) -> Style:
        return commonest_style((line.style, line.text) for line in self.lines)

    @property
    def text(self) -> str:
        parts = [self.lines[0].text]
        for above, line in pairwise(self.lines):
            unspaced = is_unspaced(above.text[-1]) and is_unspaced(line.text)
            parts.append(line.text if unspaced else f" {line.text}")
        return "".join(parts)


class Typesetting:
    """The habits of one document: its body type, its line spacing and how it spells compounds."""

    def __init__(self, pages: list[Page]) -> None:
        fragments = [fragment for page in pages for fragment in page.fragments]
        self.body_size = commonest_style((part.style, part.text) for part in fragments).size or 10
        steps = Counter(
            round((below.bottom - above.bottom) / self.body_size, 1)
            for above, below in pairwise(fragments)
            if above.size == self.body_size == below.size and len(above.text) > 25
        )
        self.leading = next((step for step, _ in steps.most_common() if 0.9 < step < 3), _USUAL_LEADING)
        words = " ".join(part.text for part in fragments if "-" in part.text).lower().split()
        self._compounds = {
            pair for word in words if "-" in word for pair in pairwise(word.strip("()“”\"'.,;:").split("-"))
        }

    def mend(self, text: str) -> str:
        if _UNPRINTABLE.search(text):
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            text = _UNPRINTABLE.sub("", text.translate(_MENDED))
        if LINE_END_HYPHEN not in text:
            return text
        return " ".join(map(self._rejoin, text.replace(f"{LINE_END_HYPHEN} ", LINE_END_HYPHEN).split(" ")))

    def _rejoin(self, word: str) -> str:
        """Drop a line's last hyphen, unless the word is evidently a compound."""
        joined, *tails = word.split(LINE_END_HYPHEN)
        for tail in tails:
            pair = joined[-40:].lower().lstrip("(“").rpartition("-")[2], tail.lower().rstrip(").,;:”").partition("-")[0]
            is_break = joined[-1:].isalpha() and (tail[:1].islower() or (joined[-2:] + tail[:2]).isupper())
            joined += tail if is_break and tail and pair not in self._compounds else f"-{tail}"
        return joined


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
        width = max(width, line.right - line.left)
    return list(map(Paragraph, groups))


def _opens_item(line: Fragment, lines: list[Fragment]) -> bool:
    is_next_number = opens_with_number(line.text) and opens_with_number(lines[0].text)
    return bool(is_next_number or BULLET.match(line.text))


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
    if above.text.endswith(LINE_END_HYPHEN):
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
    first_word = 2 if is_unspaced(line.text) else len(line.text.partition(" ")[0]) + 1
    needed = (line.right - line.left) * first_word / len(line.text)
    room = max(line.right - above.right, width - (above.right - above.left) - 2 * size)
    return room < needed + 1.5 * size or (line.text[0].islower() and above.text[-1] not in ".:;")
