"""The ways in which a title may be printed other than as a line of its own, each with a rating from 0 to 1."""

import re
from collections.abc import Iterator
from itertools import islice

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Prefix

from structlift.model import Document, Kind
from structlift.recovery.anchoring.index import Stretch, TextIndex
from structlift.recovery.anchoring.lines import Lines, Title, number_length
from structlift.text.scripts import weight

# A rating of 0 is for words that only what follows them can show to be a heading.
Printed = tuple[Stretch, float]

_MOST_HITS = 200
_TELLING = 12
_DIGITS = re.compile(r"\d+")
_RUN_IN = re.compile(r"[.:—–。：(（]|\s-\s")
_ASIDE = re.compile(r" *[(（][^()\n]{1,40}[)）] *(?:\n|\Z)")
_LEADER = re.compile(r"[ .·…|]{0,300}(?:\d{1,4}|[ivx]{1,5})[ |]*(?:\n|\Z)")


def exact_printings(document: Document, title: Title, window: Stretch) -> Iterator[Printed]:
    index = TextIndex.of(document)
    for start, end in islice(index.occurrences(title.bare, window), _MOST_HITS):
        line = index.line_at(start)
        is_numbered = bool(title.number) and index.folded.endswith(title.key, 0, end)
        if is_numbered:
            start = end - len(title.key)
        elif start - line.start == number_length(index.text, index.offset(line.start)):
            if not numbers_agree(title.number, index.folded[line.start : start]):
                continue
            start = line.start
        hit = Stretch(start, end)
        if index.is_line_edge(start) and index.is_line_edge(end):
            yield hit, 0.98
        elif index.is_line_edge(start) and _ASIDE.match(index.text, index.span(hit).end):
            yield Stretch(start, line.end), 0.85
        else:
            yield hit, _apartness(index, hit, is_numbered)
        if (block := document.block_at(index.offset(start))).kind is Kind.HEADING:
            whole = index.stretch(block.span)
            is_most_of_it = whole.start == start and 5 * (end - start) >= 2 * (whole.end - start)
            yield (
                whole,
                0.35
                if is_most_of_it and index.is_word_edge(end) and not index.folded[end : end + 1].isdigit()
                else 0.0,
            )


def _apartness(index: TextIndex, hit: Stretch, is_numbered: bool) -> float:
    """How far words that share their line stand apart from the rest of it."""
    (start, end), span = hit, index.span(hit)
    printed, following = index.text[span.start : span.end], index.text[index.offset(end) : index.offset(end) + 1]
    is_glued_to_a_sentence = printed[-1].islower() and following.isupper()
    is_whole_words = index.is_word_edge(start) and (index.is_word_edge(end) or is_glued_to_a_sentence)
    if not is_whole_words or printed[0].islower() or _LEADER.match(index.text, span.end):
        return 0.0
    closes = index.is_line_edge(end)
    stops = closes or bool(_RUN_IN.search(index.gap_before(end)))
    is_marked = is_numbered or (printed.isupper() and not following.isdigit() and end - start > 4)
    if index.is_line_edge(start):
        return 0.7 if stops or is_marked else 0.5 if following.isupper() else 0.0
    begins = bool(_RUN_IN.search(index.gap_before(start)))
    return 0.45 if (begins and (stops or is_marked)) or (is_marked and closes) else 0.0


def inexact_printings(
    document: Document, lines: Lines, title: Title, window: Stretch, least: float
) -> Iterator[Printed]:
    """Lines, and runs of lines, that are at least `least` like the title, or that open as it does."""
    index, numbers, starts = TextIndex.of(document), lines.within(window), lines.starts
    keys = lines.keys[numbers.start : numbers.stop]
    for _, _, at in process.extract(title.key, keys, scorer=fuzz.ratio, score_cutoff=55, limit=5):
        line = numbers[at]
        for first, last in ((line, line + 1), (line, line + 2), (line - 1, line + 1), (line, line + 3)):
            if first >= 0 and last < len(starts):
                stretch = Stretch(starts[first], starts[last])
                if likeness := _likeness(title, Title.of(document.text_of(index.span(stretch)))):
                    yield stretch, 0.9 * likeness**2 if likeness >= least else 0.0
    # A bookmark often adds to, or shortens, the printed title.
    for key, _, at in process.extract(title.bare, keys, scorer=Prefix.similarity, score_cutoff=4, limit=5):
        shorter, longer = sorted((key, title.bare), key=len)
        is_opening = fuzz.ratio(shorter, longer[: len(shorter)]) >= 88
        if is_opening and weight(shorter) >= _TELLING and 5 * len(shorter) >= 2 * len(longer):
            stretch = Stretch(starts[numbers[at]], starts[numbers[at] + 1])
            printed = document.text_of(index.line_span(stretch))
            is_heading_like = not printed[0].islower() and printed[-1] not in ".,;。" and not printed[-1].isdigit()
            if is_heading_like and _likeness(title, Title.of(printed)):
                yield stretch, 0.5


def numbers_agree(one: str, other: str) -> bool:
    """`Chapter 2` agrees with `2`, and any number with none; `12` does not agree with `2`."""
    shorter, longer = sorted((one, other), key=len)
    return not shorter or shorter == longer or (longer.endswith(shorter) and not longer[-len(shorter) - 1].isdigit())


def _likeness(title: Title, printed: Title) -> float:
    """Titles that differ in a figure are different titles, however alike the rest is."""
    figures = [_DIGITS.findall(side.bare) for side in (title, printed)]
    if not numbers_agree(title.number, printed.number) or (all(figures) and figures[0][0] != figures[1][0]):
        return 0.0
    return max(fuzz.ratio(title.key, printed.key), fuzz.ratio(title.bare, printed.bare)) / 100
