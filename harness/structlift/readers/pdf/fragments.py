"""A page's text as fragments: stretches of one line with no wide gap in them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from structlift.model import Box, Style, around
from structlift.readers.pdf.runs import Run
from structlift.text.typography import off_the_line

FIGURE = re.compile(r"[\W\d]+")
CURRENCY = frozenset("$€£¥")
_AMOUNT = re.compile(r"[$€£¥(—]|\d+[,.%]")
_ENDS_AMOUNT = re.compile(r"[\d)%—–]")
# Some typesetters give the dots of a leader no character code.
_UNMAPPED_LEADER = re.compile("\ufffd{4,}")
_SPACE_EMS, _GAP_BETWEEN_FIGURES_EMS, _WIDE_GAP_EMS = 0.15, 0.5, 0.75
_LONGEST_MARK = 24


@dataclass(slots=True, eq=False)
class Fragment:
    """Lengths are those of the page's `Frame`.

    `style` is that of most of the text. It has no size if the text is not upright.
    """

    text: str
    left: float
    top: float
    right: float
    bottom: float
    style: Style
    first_style: Style
    last_style: Style
    size: float

    @property
    def box(self) -> Box:
        return self.left, self.top, self.right, self.bottom


def to_fragments(runs: list[Run]) -> list[Fragment]:
    """In the order in which the file draws them."""
    groups: list[list[Run]] = []
    right = baseline = size = 0.0
    for run in runs:
        text, left, _, run_right, _, run_baseline, _, (run_size, _, _, _), _ = run
        if run_size:
            em = size if size > run_size else run_size
            gap = (left - right) / em
            goes_on = size and -1.5 < gap < _WIDE_GAP_EMS and abs(run_baseline - baseline) < 0.65 * em
            goes_on = goes_on and not opens_cell(groups[-1][-1].text, text, gap)
        else:
            goes_on = bool(groups) and _follows_sideways(groups[-1][-1], run)
        if goes_on:
            groups[-1].append(run)
        else:
            groups.append([run])
        if not goes_on or (run_size or 0) >= 0.9 * size:
            baseline, size = run_baseline, run_size or 0
        right = run_right
    return list(map(_fragment, groups))


def ends_in_leader(text: str) -> bool:
    return text.endswith(("....", ". . . .", "\ufffd" * 4))


def opens_cell(before: str, text: str, gap: float) -> bool:
    """Whether `text` is the next amount in a row, although it stands only `gap` ems away."""
    least = _SPACE_EMS if text[0] in CURRENCY else _GAP_BETWEEN_FIGURES_EMS
    if gap > least and _ENDS_AMOUNT.match(before[-1]) and text[0] not in ")%":
        return bool(FIGURE.fullmatch(before) and FIGURE.fullmatch(text))
    return ends_in_leader(before) and bool(_AMOUNT.match(text))


def _follows_sideways(before: Run, run: Run) -> bool:
    reach = 2 * max(run.right - run.left, run.bottom - run.top)
    is_near = abs(run.left - before.left) < reach and abs(run.top - before.top) < reach
    return is_near and not before.style.size and before.turns == run.turns


def _fragment(runs: list[Run]) -> Fragment:
    text, left, top, right, bottom, _, _, style, _ = runs[0]
    first_style = last_style = style
    if len(runs) > 1 and style.size:
        style = commonest_style([(run.style, run.text) for run in runs])
        # Raised marks and tall symbols must not move the line.
        _, _, top, _, bottom, *_ = next(run for run in runs if run.style == style)
        right = max([run.right for run in runs])
        text, styles = _with_marks(runs)
        first_style, last_style = styles[0], styles[-1]
        style = style if style in styles else first_style
    elif len(runs) > 1:
        text = "".join([" " * run.spaced + run.text for run in runs]).lstrip()
        left, top, right, bottom = around([run[1:5] for run in runs])
    if "\ufffd" in text:
        text = _UNMAPPED_LEADER.sub(lambda found: "." * len(found[0]), text)
    return Fragment(text, left, top, right, bottom, style, first_style, last_style, style.size or right - left or 1)


def _with_marks(runs: list[Run]) -> tuple[str, list[Style]]:
    """The text with its raised marks spelt out, and the styles of the rest."""
    opens_with_mark = _is_raised(runs[0], runs[1])
    base = runs[opens_with_mark]
    text, mark, styles = "", "", []
    for before, run in zip([runs[0], *runs], runs, strict=False):
        gap = (run.left - before.right) / (base.style.size or 1)
        is_level = abs(run.baseline - before.baseline) < 0.5
        # PDFium takes a change of baseline for the end of a line.
        space = " " * (run is not before and (run.spaced or gap > 2 * _SPACE_EMS if is_level else gap > _SPACE_EMS))
        if (mark and is_level and run.style.size == before.style.size) or _is_raised(run, base):
            text, mark = (text, mark + space + run.text) if mark else (text + space, run.text)
            continue
        if mark:
            space = space if text else " "
            text, mark = _marked(text, mark, space + run.text), ""
        is_lowered = not space and _is_lowered(run, base)
        text += off_the_line(run.text, "sub", text, "") if is_lowered else space + run.text
        styles.append(run.style)
        if (run.style.size or 0) >= 0.9 * (base.style.size or 0) or is_level:
            base = run
    return (_marked(text, mark, "") if mark else text), styles or [base.style]


def _is_raised(run: Run, base: Run) -> bool:
    """The small type beside a dropped capital is not."""
    share = (run.style.size or 0) / (base.style.size or 1)
    rise = (base.baseline - run.baseline) / (base.style.size or 1)
    if share >= 0.9:  # Lines of a scan wobble, so only digits that touch their base count.
        is_exponent = run.text.lstrip("-−").isdecimal() and abs(run.left - base.right) < 1
        return is_exponent and share < 1.02 and 0.28 < rise < 0.7
    return share > 0.4 and 0.12 < rise < 0.7 and len(run.text) <= _LONGEST_MARK


def _is_lowered(run: Run, base: Run) -> bool:
    size = base.style.size or 1
    return (run.style.size or 0) < 0.9 * size and run.baseline - base.baseline > 0.08 * size


def _marked(text: str, mark: str, after: str) -> str:
    if len(mark) > _LONGEST_MARK:
        return text + mark
    spelt = off_the_line(mark, "sup", text, after)
    return (text.rstrip() + spelt if spelt.startswith(" ") else text + spelt).lstrip()


def commonest_style(parts: Iterable[tuple[Style, str]]) -> Style:
    lengths: dict[Style, int] = {}
    for style, text in parts:
        lengths[style] = lengths.get(style, 0) + len(text)
    return max(lengths, key=lengths.__getitem__)


def follows_on_line(first: Fragment, second: Fragment) -> bool:
    if second.left <= first.right - first.size / 2:
        return False
    least = (first.size if first.size < second.size else second.size) / 2
    return first.bottom - second.top > least and second.bottom - first.top > least


def drawn_lines(fragments: list[Fragment]) -> list[list[Fragment]]:
    """Fragments that are drawn one after another along a line."""
    lines: list[list[Fragment]] = []
    for fragment in fragments:
        if lines and follows_on_line(lines[-1][-1], fragment):
            lines[-1].append(fragment)
        else:
            lines.append([fragment])
    return lines
