"""The printed contents: runs of lines that end in rising page numbers."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from structlift.model import Document, Span
from structlift.text import sections as names
from structlift.text.folding import title_key
from structlift.text.scripts import is_dense, weight

# Matched against the reversed text, where a line's end follows a line break, which the regex engine finds fast.
_REVERSED_PAGE = re.compile(
    r"\n[ \t]{0,4}[)）]?(\d{1,4}|[ivx]{1,6}(?=[ .]))(?![\d,]|\.\d{1,9}[ (\-$\n])(\n{0,2}[ .…·|/_\t(（-]*)"
)
_RUN_TOGETHER = re.compile(r"(\. ?\. ?\. ?\d{1,4}) ")
_LEADER = re.compile(r"[.·_] ?[.·_]|…")
_REFERS = re.compile(r"(?:page|\b(?:pages|pp?|see|figure|table|chapter|section|and|of|to|in|on|at))$", re.IGNORECASE)
_ENDS_IN_WORDS = re.compile(r"[^\W\d_][^|]{0,12}$")
_HAS_FIGURES = re.compile(r"\w.*\| *[-$(\d]")
_LONGEST_GAP = 400
_LONGEST_ENTRY = 300
_LONGEST_STEP = 60
_FEWEST_ENTRIES = 4
_USUAL_TITLE = range(12, 100)


class Entry(NamedTuple):
    """A printed line that ends in a page number. `page` is 0 for a Roman one; `gap` is what stands before it."""

    span: Span
    text: str
    page: int
    gap: str

    @property
    def has_leader(self) -> bool:
        return bool(_LEADER.search(self.gap))


class Contents(NamedTuple):
    """One printed list. `span` takes in its title, if it has the usual one."""

    span: Span
    entries: list[Entry]


def contents_spans(document: Document) -> list[Span]:
    """The printed lists of contents, figures and tables, in order."""
    return [contents.span for contents in find_contents(document.text)]


def find_contents(text: str) -> list[Contents]:
    runs: list[list[Entry]] = []
    for entry in reversed(list(_entries_backwards(text))):
        if not runs or entry.span.start - runs[-1][-1].span.end > _LONGEST_GAP:
            runs.append([])
        runs[-1].append(entry)
    lists: list[list[Entry]] = []
    for run in map(_without_strays, runs):
        if lists and _resumes(run, lists[-1]):
            lists[-1] += run
        elif _is_contents(run, text):
            lists.append(run)
    return [Contents(Span(_title_start(text, run), run[-1].span.end), run) for run in lists]


def _entries_backwards(text: str) -> Iterator[Entry]:
    text = _RUN_TOGETHER.sub("\\1\n", text)
    for found in _REVERSED_PAGE.finditer(f"{text}\n"[::-1]):
        end, title_end = len(text) - found.start(), len(text) + 1 - found.end()
        start = text.rfind("\n", 0, title_end) + 1
        title, gap = text[start:title_end], found[2]
        if not 0 < len(title) <= _LONGEST_ENTRY or not (gap or is_dense(title[-1])):
            continue
        if _REFERS.search(title[-12:]) and not _LEADER.search(gap):
            continue
        is_number_of_title = gap == "\n."
        if (_ENDS_IN_WORDS.search(title[-16:]) or _LEADER.search(gap) or is_number_of_title) and not (
            "|" in title and _HAS_FIGURES.search(title)
        ):
            yield Entry(Span(start, end), title, int(found[1][::-1]) if found[1].isdigit() else 0, gap)


def _without_strays(run: list[Entry]) -> list[Entry]:
    """The numbers of the pages that the list is printed on, and lines before or after it that end in a number."""
    if sum("\n" in entry.gap for entry in run) < len(run) / 3:
        run = [entry for entry in run if "\n" not in entry.gap]
    led = [index for index, entry in enumerate(run) if entry.has_leader]
    if len(led) <= len(run) / 2:
        return run
    first, last = led[0], led[-1]
    while first and run[first].span.start - run[first - 1].span.end < 20 and run[first - 1].page <= run[first].page:
        first -= 1
    while last + 1 < len(run) and run[last + 1].page >= run[last].page > run[last + 1].page - _LONGEST_STEP:
        last += 1
    return run[first : last + 1]


def _resumes(run: list[Entry], before: list[Entry]) -> bool:
    """After a page break, or a stretch whose page numbers were lost."""
    if len(run) < 3 or run[0].span.start - before[-1].span.end > 3 * _LONGEST_GAP:
        return False
    step = median(entry.page for entry in run[:3]) - median(entry.page for entry in before[-3:])
    rises = sum(0 < below.page - above.page < _LONGEST_STEP for above, below in pairwise(run))
    return 0 <= step < _LONGEST_STEP and rises >= max(2, len(run) / 4)


def _is_contents(run: list[Entry], text: str) -> bool:
    """Unlike a column of figures or an index, the numbers rise, and the titles differ."""
    if len(run) < _FEWEST_ENTRIES or len({entry.text for entry in run}) < len(run) / 2:
        return False
    rising: list[int] = []
    for entry in run:
        place = bisect_right(rising, entry.page)
        rising[place : place + 1] = [entry.page]
    if len(set(rising)) < 3 or median(rising) > 1500:
        return False
    share = len(rising) / len(run)
    if _title_start(text, run) < run[0].span.start:
        return share >= 0.5
    if sum(entry.has_leader for entry in run) > len(run) / 2:
        return share >= (0.5 if len(rising) >= 8 else 0.8)
    if _counts_lines(run):
        return False
    written = sum(weight(entry.text) for entry in run)
    is_dense = written > (run[-1].span.end - run[0].span.start) / 2.5 and written // len(run) in _USUAL_TITLE
    return share >= 0.7 and len(rising) >= 8 and is_dense


def _counts_lines(run: list[Entry]) -> bool:
    """The numbers beside a listing or a transcript stand apart from their lines, rise by little and never repeat."""
    steps = [below.page - above.page for above, below in pairwise(run)]
    stand_apart = sum("\n" in entry.gap for entry in run) > len(run) / 2
    return stand_apart and 0 < median(steps) <= 2 and 0 not in steps


def _title_start(text: str, run: list[Entry]) -> int:
    """Where the list's title starts, or else its first entry."""
    position = start = run[0].span.start
    for line in reversed(text[max(start - _LONGEST_GAP, 0) : start].splitlines(keepends=True)):
        position -= len(line)
        key = title_key(line)
        if len(key) < 50 and (names.names_contents(key) or key in names.OTHER_LISTS or key.startswith("indexto")):
            return position
    return start
