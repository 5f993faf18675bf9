"""Numbered headings: lines whose numbers run in sequence through the document, unlike those of a list."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from structlift.model import Document, Style
from structlift.recovery.outline import wording
from structlift.recovery.outline.lines import LARGER, Line, leads_to_text, opens_text
from structlift.text.numbering import APPENDICES, RANKS, Number

_OPEN_RUNS = 6
_SHORTEST_SECTION = 60
_LONGEST_LIST_ITEM = 600
_LONGEST_LIST = 12_000
_DISTINCT_TITLES = 0.6
_SPREAD_OF_CHAPTERS = 0.15


@dataclass(slots=True)
class _Run:
    """Lines that are set alike, with numbers that follow one another."""

    lines: list[Line] = field(default_factory=list)
    numbers: list[Number] = field(default_factory=list)


def find_numbered(document: Document, lines: list[Line], listed: set[Line], body: Style, has_cues: bool) -> list[Line]:
    """Also settles `number` on each line that it gives. `has_cues` says that headings are set apart from the text."""
    candidates = [line for line in lines if line.readings and (line in listed or _is_candidate(document, line, body))]
    candidates = _without_mentions(candidates, listed)
    found: set[Line] = set()
    runs = _runs(candidates)
    decimals = sum(len(run.lines) for run in runs if run.numbers[1:] and len(run.numbers[0].path) > 1)
    for run in runs:
        if _is_of_headings(document, run, listed, has_cues, decimals > 2):
            for line, number in zip(run.lines, run.numbers, strict=True):
                line.number = number
            found.update(run.lines)
    found -= set(_points(runs, found, listed, body))
    _add_parents(candidates, found)
    for line in candidates:
        if line in found:
            continue
        is_named = not has_cues and line.alone and line.readings[0].scheme in RANKS and opens_text(document, line)
        if (line.prominent or line in listed or is_named) and _is_unmistakable(line, line in listed):
            line.number = line.readings[0]
            if RANKS.get(line.number.scheme, 0) > 0 or len(line.number.path) > 1:
                found.add(line)
    _promote_zeros(found)
    return [line for line in candidates if line in found]


def _points(runs: list[_Run], found: set[Line], listed: set[Line], body: Style) -> Iterator[Line]:
    """A list with titled items: counted afresh inside one section such as "2.1", in the size of the text."""
    decimal = (line for line in found if line.number and line.number.scheme == "1" and len(line.number.path) > 1)
    sections = sorted(decimal, key=lambda line: line.span)
    starts = [line.span.start for line in sections]
    for run in runs:
        first, last, number = run.lines[0], run.lines[-1], run.numbers[0]
        place = bisect_right(starts, first.span.start)
        if not place or place != bisect_right(starts, last.span.start) or not listed.isdisjoint(run.lines):
            continue
        is_lesser = 0 < first.look.size <= LARGER * (body.size or 0) and first.look < sections[place - 1].look
        is_short = last.span.start - first.span.start < _LONGEST_LIST
        if is_lesser and is_short and not first.marked and number.is_first and number.scheme not in ("1", *RANKS):
            yield from run.lines


def _promote_zeros(found: set[Line]) -> None:
    """Where no chapter is numbered "2", "2.0" is that chapter."""
    paths = {line.number.path for line in found if line.number}
    for line in found:
        if (number := line.number) and number.path[1:] == (0,) and number.path[:1] not in paths:
            line.number = number._replace(path=number.path[:1])


def _without_mentions(candidates: list[Line], listed: set[Line]) -> list[Line]:
    """A chapter may open with a list of its sections. Of lines with the same number and title, one is the heading."""
    alike: defaultdict[tuple[Number, str], list[Line]] = defaultdict(list)
    for line in candidates:
        if len(line.readings[0].path) > 1 or line.readings[0].scheme in ("chapter", "章"):
            alike[line.readings[0], line.key].append(line)
    mentions: set[Line] = set()
    for lines in alike.values():
        heading = max(lines, key=lambda line: (line in listed, line.prominent, line.alone, line.span))
        mentions.update(
            line
            for line in lines
            if line is not heading and line not in listed and not (line.prominent and line.look == heading.look)
        )
    return [line for line in candidates if line not in mentions]


def _is_candidate(document: Document, line: Line, body: Style) -> bool:
    if not line.plausible or (
        line.look.size and body.size and line.look.size < (0.8 if line.look.capitals else 0.88) * body.size
    ):
        return False
    number = line.readings[0]
    if line.marked:
        return True
    if number.kind == ("1", 1) and not (wording.is_worded(line.title) and leads_to_text(document, line)):
        return False
    is_large = line.look.size > 1.15 * (body.size or line.look.size)
    if line.prominent or (len(number.path) > 1 and line.alone and not line.title.endswith((".", ":"))):
        # A title may open with a name in lower case, if its number cannot be a quantity.
        title = line.title.rstrip(".:：") or "A"
        return wording.reads_as_title(title if number.kind == ("1", 1) and not is_large else f"A {title}")
    if "一" in number.scheme:  # Official Chinese titles often come in two clauses.
        return wording.reads_as_title(line.title.replace("，", "", 1))
    if line.title.endswith(".") and number.scheme not in RANKS and len(number.path) == 1 and not line.look.capitals:
        return False
    return not line.runs_on and wording.reads_as_title(line.title or "A")


def _is_unmistakable(line: Line, is_listed: bool) -> bool:
    """Out of sequence, "A Study" and "3 Ways" have no number."""
    number = line.readings[0]
    if len(number.path) > 1 or (is_listed and line.text[0].isdigit()):
        return True
    return number.scheme != "1" and not line.text.startswith("I ")


def _family(number: Number, line: Line) -> tuple[str, bool]:
    is_dotted = number.scheme == "1" and len(number.path) > 1
    return ("1.1", True) if is_dotted else (number.scheme, line.prominent or number.scheme in RANKS)


def _runs(candidates: list[Line]) -> list[_Run]:
    """Each line joins the recent run that it continues best, or opens one."""
    runs: defaultdict[tuple[str, bool], list[_Run]] = defaultdict(list)
    for line in candidates:
        options = [
            (_step(run, number, line), age, run, number)
            for number in line.readings
            for age, run in enumerate(reversed(runs[_family(number, line)][-_OPEN_RUNS:]))
            if number.follows(run.numbers[-1])
        ]
        if options and (options[0][0] <= 1 or not line.readings[0].is_first):
            _, _, run, number = min(options, key=lambda option: option[:2])
            family = runs[_family(number, line)]
            recent = family[-_OPEN_RUNS:]
            family[-_OPEN_RUNS:] = [*(other for other in recent if other is not run), run]
        else:
            run, number = _Run(), line.readings[0]
            runs[_family(number, line)].append(run)
        run.lines.append(line)
        run.numbers.append(number)
    return [run for family in runs.values() for run in family]


def _step(run: _Run, number: Number, line: Line) -> float:
    last = run.numbers[-1]
    if len(number.path) > 1:
        return 1
    unlike = line.look.size != run.lines[-1].look.size
    return max(min(number.path[0] - last.path[0], number.path[0] % APPENDICES), 1) + 2.5 * unlike


def _is_of_headings(document: Document, run: _Run, listed: set[Line], has_cues: bool, has_decimals: bool) -> bool:
    """Headings are vouched for, or set apart, or have text between them where the items of a list have little."""
    lines, first = run.lines, run.numbers[0]
    if len(lines) < 2:
        return False
    if sum(line in listed or line.marked for line in lines) * 2 > len(lines):
        return True
    if first.kind == ("1", 1) and len({line.key for line in lines}) < _DISTINCT_TITLES * len(lines):
        return False  # The numbers count lines or speeches.
    gaps = [below.span.start - above.span.end for above, below in pairwise(lines)]
    filled = sum(gap > _SHORTEST_SECTION for gap in gaps) / len(gaps)
    if len(first.path) > 1 and first.path[-1] > 2 and all(line.runs_in for line in lines):
        return median(gaps) > _LONGEST_LIST_ITEM  # The few items of a list that happen to open like a title.
    if first.scheme in RANKS or len(first.path) > 1 or lines[0].prominent:
        return filled >= 0.4 and (len(lines) > 2 or first.is_first or lines[0].prominent or len(first.path) > 1)
    steps = [after.path[0] - before.path[0] for before, after in pairwise(run.numbers)]
    if filled < 0.7 or first.path[0] % APPENDICES > 2 or steps.count(1) < 0.7 * len(steps):
        return False
    if all(line.runs_in for line in lines):
        return median(gaps) > _LONGEST_LIST_ITEM / 2
    if not (has_cues or has_decimals) and first.scheme != "1" and all(opens_text(document, line) for line in lines):
        return True
    spread = (lines[-1].span.start - lines[0].span.start) / len(document.text)
    if (first.scheme == "1" and first.path[0] < APPENDICES) or (first.scheme == "1." and has_decimals):
        return len(lines) >= 3 and spread > _SPREAD_OF_CHAPTERS
    if "一" in first.scheme or all(line.alone and (line.look.capitals or not line.look.upright) for line in lines):
        return len(lines) >= 3 or first.scheme != "1"
    if median(gaps) > _LONGEST_LIST_ITEM and all(line.alone for line in lines) and first.scheme != "1":
        return not (has_decimals and first.scheme[-1] == ")")
    return not has_cues and len(lines) >= 3 and first.scheme[-1] != ")"


def _add_parents(candidates: list[Line], found: set[Line]) -> None:
    """The "3" just before "3.1" is a heading, however it is set."""
    latest: dict[int, tuple[Line, Number]] = {}
    lead = 0
    for line in candidates:
        number = line.number
        if number and number.scheme == "1" and len(number.path) > 1:
            if number.path[0] != lead and number.path[0] in latest:
                parent, reading = latest[number.path[0]]
                parent.number = reading
                found.add(parent)
            lead, latest = number.path[0], {}
        elif len((reading := line.readings[0]).path) == 1 and reading.scheme in (
            "1",
            "1.",
            "chapter",
            "章",
            "appendix",
        ):
            rival = latest.get(reading.path[0])
            if not rival or (line in found, line.look) >= (rival[0] in found, rival[0].look):
                latest[reading.path[0]] = line, reading
