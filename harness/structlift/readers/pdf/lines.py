"""Putting together the fragments of a line, which a file may draw apart or out of order."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import zip_longest

from structlift.readers.pdf.columns import by_column
from structlift.readers.pdf.fragments import (
    CURRENCY,
    FIGURE,
    Fragment,
    drawn_lines,
    ends_in_leader,
    follows_on_line,
    opens_cell,
)
from structlift.readers.pdf.marks import MARK
from structlift.text.captions import is_bare_label
from structlift.text.numbering import number_end
from structlift.text.typography import superscript

_BULLET = re.compile(r"[^\w$€£¥]")
_LONGEST_LABEL, _LONGEST_ROW_LABEL = 24, 70
_MOST_IN_A_ROW = 40
_OPENERS, _CLOSERS = frozenset({"(", "$(", "$ ("}), frozenset({")", "%", ")%", "%)", ") %"})
_FARTHEST_SIGN_EMS = 3
_WIDEST_ICON_EMS, _SHORTEST_PROSE = 2.5, 40
_LONGEST_PROMPT, _WIDEST_PROMPT_EMS = 40, 22


def in_lines(fragments: list[Fragment]) -> list[Fragment]:
    return _with_labels_attached(_with_figures_in_rows(by_column(fragments)))


def _with_figures_in_rows(fragments: list[Fragment]) -> list[Fragment]:
    """Move each number of a column that is drawn from top to bottom, or value of a form, to the end of its row."""
    rows = drawn_lines(fragments)
    by_height: defaultdict[int, list[list[Fragment]]] = defaultdict(list)
    is_figures = [all(FIGURE.fullmatch(fragment.text) for fragment in row) for row in rows]
    kept, has_prompts = [], False
    for index, row in enumerate(rows):
        height = round(row[0].bottom / 4)
        in_column = is_figures[index] and sum(is_figures[max(index - 1, 0) : index + 2]) > 1
        if in_column or (has_prompts and len(row) == 1 and not row[0].text.endswith(":")):
            near = (other for step in (-1, 0, 1) for other in by_height[height + step][-_MOST_IN_A_ROW:])
            left = max(
                (other for other in near if follows_on_line(other[-1], row[0])),
                key=lambda other: other[-1].right,
                default=None,
            )
            if left and (_is_row_label(left[-1]) if in_column else _is_answered_by(left[-1], row[0])):
                left += row
                continue
        kept.append(row)
        has_prompts |= _is_prompt(row[-1])
        by_height[height].append(row)
    return [fragment for row in kept for fragment in row]


def _is_row_label(text: Fragment) -> bool:
    return len(text.text) <= _LONGEST_ROW_LABEL or ends_in_leader(text.text)


def _is_prompt(text: Fragment) -> bool:
    return text.text[-1] == ":" and len(text.text) <= _LONGEST_PROMPT


def _is_answered_by(prompt: Fragment, value: Fragment) -> bool:
    """A filled form that was flattened draws its values last."""
    is_near = value.left - prompt.left < _WIDEST_PROMPT_EMS * prompt.size
    return _is_prompt(prompt) and is_near and len(value.text) <= _LONGEST_PROMPT


def _with_labels_attached(fragments: list[Fragment]) -> list[Fragment]:
    """A bullet, section number, run-in heading or currency sign belongs to the text after it."""
    lines: list[Fragment] = []
    for fragment, following in zip_longest(fragments, fragments[1:]):
        if lines and fragment.style.size and follows_on_line(before := lines[-1], fragment):
            gap = (fragment.left - before.right) / max(fragment.size, before.size)
            if (amount := _with_sign_or_mark(before, fragment, gap)) is not None:
                lines[-1:] = amount
                continue
            opens_line = len(lines) < 2 or not follows_on_line(lines[-2], before)
            leads = opens_line and _leads(before, fragment, following, gap)
            leads = leads or (gap < _WIDEST_ICON_EMS and _is_in_prose(before, fragment, [*lines[-2:-1], following]))
            if leads or (gap < 0.9 and not opens_cell(before.text, fragment.text, gap)) or before.text in CURRENCY:
                lines[-1] = _joined(before, fragment, " " if gap > 0.15 else "")
                continue
        elif (title := _title_drawn_first(fragment, lines)) is not None:
            lines[title] = _joined(fragment, lines[title], " ")
            continue
        lines.append(fragment)
    return lines


def _leads(first: Fragment, second: Fragment, third: Fragment | None, gap: float) -> bool:
    """Whether the first fragment of a line is the number, bullet or run-in heading of the second."""
    if gap >= 6 or FIGURE.fullmatch(second.text):
        return False
    if third and follows_on_line(second, third):
        return gap < 1.6 and _is_label(first.text)
    runs_in = gap < 1.3 and (first.style != second.style or first.text[-1] in ".:")
    return runs_in or _is_label(first.text)


def _is_in_prose(first: Fragment, second: Fragment, neighbours: list[Fragment | None]) -> bool:
    """A gap that an icon or loose justification leaves, unlike that between cells, has text above or below it."""
    if first.size != second.size or len(first.text + second.text) < _SHORTEST_PROSE or FIGURE.fullmatch(second.text):
        return False
    return any(
        line.left < first.right and second.left < line.right and abs(line.top - first.top) < 2 * first.size
        for line in neighbours
        if line and line.size == first.size and len(line.text) >= _SHORTEST_PROSE
    )


def _is_label(text: str) -> bool:
    return bool(_BULLET.fullmatch(text)) or number_end(text) == len(text) or is_bare_label(text)


def _with_sign_or_mark(before: Fragment, fragment: Fragment, gap: float) -> list[Fragment] | None:
    """Filings give a sign, a bracket or a raised mark a column of its own. None if neither of the two is one."""
    if fragment.text in _CLOSERS and gap < _FARTHEST_SIGN_EMS and FIGURE.fullmatch(before.text):
        return [_joined(before, fragment, "")]
    if before.text in _OPENERS and FIGURE.fullmatch(fragment.text):
        return [_joined(before, fragment, "")]
    if before.text[-1] in CURRENCY and before.text[-2:-1] == " " and FIGURE.fullmatch(fragment.text):
        sign = replace(before, text=before.text[-1], left=before.right - before.size / 2)
        return [replace(before, text=before.text[:-2], right=sign.left - 1), _joined(sign, fragment, " ")]
    if gap < _FARTHEST_SIGN_EMS and _is_mark(fragment, before):
        return [replace(before, text=before.text + superscript(fragment.text))]
    if gap < _FARTHEST_SIGN_EMS and _is_mark(before, fragment):
        return [replace(fragment, text=f"{superscript(before.text).lstrip()} {fragment.text}", left=before.left)]
    return None


def _is_mark(mark: Fragment, text: Fragment) -> bool:
    is_raised = mark.size < 0.85 * text.size and mark.bottom < text.bottom - 0.25 * text.size
    return is_raised and bool(MARK.fullmatch(mark.text))


def _title_drawn_first(label: Fragment, lines: list[Fragment]) -> int | None:
    """Some typesetters draw a number that hangs in the margin after the lines of its title."""
    if len(label.text) > _LONGEST_LABEL:
        return None
    for index in range(max(len(lines) - 3, 0), len(lines)):
        if follows_on_line(label, lines[index]) and lines[index].left - label.right < 4 * label.size:
            return index if _is_label(label.text) else None
    return None


def _joined(first: Fragment, second: Fragment, space: str) -> Fragment:
    main = first if len(first.text) > len(second.text) else second
    box = first.left, main.top, second.right, main.bottom
    return Fragment(first.text + space + second.text, *box, main.style, first.first_style, second.last_style, main.size)
