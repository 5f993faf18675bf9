"""The printed contents: runs of lines that end in rising page numbers."""

import re
from bisect import bisect_right
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from structlift.model import Document, Span
from structlift.recovery.outline import wording

# Matched against the reversed text, where a line's end follows a line break, which the regex engine finds fast.
_REVERSED_PAGE = re.compile(
    r"\n[ \t]{0,4}[)）]?(\d{1,4}|[ivx]{1,6}(?=[ .]))(?![\d,]|\.\d{1,9}[ (\-$\n])(\n{0,2}[ .…·|/_\t(（-]*)"
)
_RUN_TOGETHER = re.compile(r"(\. ?\. ?\. ?\d{1,4}) ")
_REFERS = re.compile(r"\b(?:pages?|pp?|see|figure|table|chapter|section|and|of|to|in|on|at)$", re.IGNORECASE)
_TITLE_END = re.compile(r"[^\W\d_][\W]{0,3}$|[^\W\d_][^\n|]{0,12}$")
_LONGEST_GAP = 400
_LONGEST_ENTRY = 300
_LONGEST_STEP = 60
_FEWEST_ENTRIES = 4
_RISING_SHARE = 0.7
_USUAL_TITLE = 12


class Entry(NamedTuple):
    """A printed line that ends in a page number. `page` is 0 for a Roman one."""

    span: Span
    text: str
    page: int
    has_leader: bool


def contents_spans(document: Document) -> list[Span]:
    """The printed lists of contents, figures and tables, in order, each with its title if it has the usual one."""
    return [_with_title(document.text, run) for run in paged_runs(document)]


def paged_runs(document: Document) -> list[list[Entry]]:
    """For each printed list, the lines that end in a page number."""
    text = _RUN_TOGETHER.sub("\\1\n", document.text)
    runs: list[list[Entry]] = []
    for found in _REVERSED_PAGE.finditer(f"{text}\n"[::-1]):
        end, title_end = len(text) - found.start(), len(text) + 1 - found.end()
        start = text.rfind("\n", 0, title_end) + 1
        title, gap = text[start:title_end], found[2]
        is_han = bool(title) and title[-1] >= "\u3400"
        if len(title) > _LONGEST_ENTRY or not (gap or is_han) or title.count("|") > 2 or _REFERS.search(title[-12:]):
            continue
        has_leader = len(gap.strip().replace(" ", "")) > 2 or "…" in gap
        if _TITLE_END.search(title[-16:]) or (title and (has_leader or gap == "\n.")):
            if not runs or runs[-1][-1].span.start - end > _LONGEST_GAP:
                runs.append([])
            page = int(found[1][::-1]) if found[1].isdigit() else 0
            runs[-1].append(Entry(Span(start, end), title, page, has_leader))
    lists: list[list[Entry]] = []
    for run in reversed(runs):
        run.reverse()
        if lists and _resumes(run, lists[-1]):
            lists[-1] += run
        elif _is_contents(run, document):
            lists.append(run)
    return lists


def _resumes(run: list[Entry], before: list[Entry]) -> bool:
    """After a page break, or a stretch whose page numbers were lost."""
    if len(run) < 3 or run[0].span.start - before[-1].span.end > 3 * _LONGEST_GAP:
        return False
    step = median(entry.page for entry in run[:3]) - median(entry.page for entry in before[-3:])
    rises = sum(0 < below.page - above.page < _LONGEST_STEP for above, below in pairwise(run))
    return 0 <= step < _LONGEST_STEP and rises >= max(2, len(run) / 4)


def _is_contents(run: list[Entry], document: Document) -> bool:
    """Unlike a column of figures or an index, the numbers rise, and the titles differ."""
    if len(run) < _FEWEST_ENTRIES:
        return False
    pages = [entry.page for entry in run]
    rising: list[int] = []
    for page in pages:
        place = bisect_right(rising, page)
        rising[place : place + 1] = [page]
    leaders = sum(entry.has_leader for entry in run) > len(run) / 2
    titled = _with_title(document.text, run).start < run[0].span.start
    if len(rising) < (0.5 if leaders or titled else _RISING_SHARE) * len(run) or len(set(rising)) < 3:
        return False
    if len({entry.text for entry in run}) < len(run) / 2 or rising[0] > 1500:
        return False
    written = sum(wording.length(entry.text) for entry in run)
    is_dense = written > max((run[-1].span.end - run[0].span.start) / 2.5, _USUAL_TITLE * len(run))
    return leaders or titled or (len(rising) >= 8 and is_dense)


def _with_title(text: str, run: list[Entry]) -> Span:
    start = run[0].span.start
    position = start
    for line in reversed(text[max(start - _LONGEST_GAP, 0) : start].splitlines(keepends=True)):
        position -= len(line)
        key = wording.letters(line)
        if (
            key in wording.CONTENTS | wording.OTHER_LISTS
            or (len(key) < 40 and key.endswith("tableofcontents"))
            or key.startswith("indexto")
        ):
            return Span(position, run[-1].span.end)
    return Span(start, run[-1].span.end)
