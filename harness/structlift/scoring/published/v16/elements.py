"""What v1.6 makes of Markdown's elements: it trims and splits formulas, and looks for more in text and cells."""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from typing import NamedTuple

from structlift.readers.tables import html_rows
from structlift.scoring.published.elements import DISPLAY, INLINE, RESCUED, TABLE, TEXT, Element, images
from structlift.scoring.published.elements import markdown_elements as plain_elements
from structlift.scoring.published.keys import rewritten, spliced
from structlift.scoring.published.v16.latex import INLINE_SPANS, peeled

_DESCRIPTION = re.compile(
    r"(?:\A|(?<=\n\n))(?=(?s:(?!\n\n).){24})"
    r"(?:The (?:image|figure|diagram) shows|\[?Diagram:|\[Image:|QR code).*(?:\n.+)*"
)
_LONG_ARROW = re.compile(r"\\(?:x|long)rightarrow")
_ARROW_LABEL = re.compile(r"(\\xrightarrow)\{([^{}\\]+)\}")
_MERE_NAME = re.compile(r"[A-Za-z0-9._,Γγλμν]{0,24}")
_NUMBER = re.compile(r"(\((?:\d+|[ivxIVX]+)\))(?:\s|\\q?quad|\\[,; ])*(?=\S)")
_REMARK = re.compile(r"\\(?:q?quad|[,; ])\s*(\\text\{[^{}]*\}|\([^()]*\))$")
_QUAD = re.compile(r"\\q?quad")
_NO_SUM = re.compile(r"\\(?:begin|left|right|text|cdot|mathbf|lambda|Gamma)")
_RELATION = re.compile(r"[=<>≤≥≈]|\\(?:[lg]eq?|approx|neq?)\b")
_ARITHMETIC = re.compile(r"[-+=×÷]|\\(?:times|div|frac)")
_OPERATOR = re.compile(
    r"[-=<>≤≥≈÷×±∑∫√→^_□△…%/+]|\\(?:frac|sqrt|sum|int|prod|times|div|square|cdots|left|right|approx|(?:x|long)rightarrow)"
)
_COMMANDS = str.maketrans(
    {"%": "\\%"}
    | {
        sign: f" \\{name} "
        for sign, name in zip("×÷□△≤≥≈±…", "times div square triangle leq geq approx pm cdots".split(), strict=True)
    }
)
_LONGEST_PIECE, _LONGEST_CELL, _LONGEST_RESCUE, _LETTERS_BESIDE_A_SPAN = 160, 120, 220, 18


class _Likeness(NamedTuple):
    """Text with this sign is like a formula, given at least so many operators and at most so much of the rest."""

    sign: str
    operators: int
    words: int
    han: int
    length: int


_LIKENESSES = (
    _Likeness(r"□|\\square", 1, 1, _LONGEST_RESCUE, 80),
    _Likeness(rf"→|{_LONG_ARROW.pattern}", 0, _LONGEST_RESCUE, 24, 120),
    _Likeness(r"\d", 2, 2, 12, 100),
    _Likeness("", 3, 0, 18, 80),
)


def markdown_elements(markdown: str) -> list[Element]:
    pictures = list(images(markdown))
    labels = ((image.inside.partition("](")[0], image.start) for image in pictures)
    found = [_copied(RESCUED, label, start) for label, start in labels if _is_like_a_formula(label)]
    text = spliced(markdown, [(image.start, image.end, " " * (image.end - image.start)) for image in pictures])
    text = _DESCRIPTION.sub(lambda paragraph: rewritten(paragraph[0], INLINE_SPANS, lambda span: span.inside), text)
    found += [part for element in plain_elements(text, pieces_are_text=True) for part in _revised(element)]
    return sorted(found, key=lambda element: element.position or 0)


def _revised(element: Element) -> Iterator[Element]:
    if element.kind == DISPLAY:
        yield from _formula_parts(element)
    elif element.kind == INLINE:
        inside = "".join(peeled(element.raw).split())
        if not _MERE_NAME.fullmatch(inside) and not _LONG_ARROW.match(inside):
            yield from _formula_parts(element)
    elif element.kind == TEXT:
        text = _text_lines(element.raw) if element.raw.startswith(("<div", "<dir")) else element.raw
        yield replace(element, raw=text)
        if _is_like_a_formula(text):
            yield _copied(DISPLAY if _LONG_ARROW.search(text) else RESCUED, text, element.position)
    else:
        yield element
        cells = (cell.text for row in html_rows(element.raw) for cell in row) if element.kind == TABLE else ()
        yield from (_copied(DISPLAY, text, element.position) for text in cells if _is_sum_in_a_cell(text))


def _formula_parts(formula: Element) -> Iterator[Element]:
    latex = whole = peeled(formula.raw)
    start = formula.position or 0
    if number := _NUMBER.match(latex):
        yield Element(TEXT, number[1], start)
        latex = latex[number.end() :]
    if (remark := _REMARK.search(latex)) and _is_prose(remark[1]):
        yield Element(TEXT, remark[1], start + remark.start(1))
        latex = latex[: remark.start()]
    pieces = _QUAD.split(latex)
    if not all(map(_is_worked_sum, pieces)):
        pieces = [latex]
    for piece in pieces:
        raw = formula.raw if piece == whole else f"\\[ {piece.strip()} \\]"
        yield Element(formula.kind, raw, start + latex.find(piece))


def _text_lines(html: str) -> str:
    lines = unescape(re.sub(r"<[^<>]*>", "", re.sub(r"<br\s*/?>|</(?:div|dir|p|li)>", "\n", html))).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))


def _copied(kind: str, text: str, position: float | None) -> Element:
    latex = _ARROW_LABEL.sub(r"\1{\\text{\2}}", rewritten(peeled(text), INLINE_SPANS, lambda span: span.inside))
    return Element(kind, f"\\[ {' '.join(latex.translate(_COMMANDS).split())} \\]", position)


def _is_prose(latex: str) -> bool:
    words = re.findall(r"[A-Za-z]+", re.sub(r"\\[A-Za-z]+", " ", latex))
    return len(words) >= 2 and sum(map(len, words)) >= 10 and len(re.findall(r"[\\{}=^_+<>]", latex)) <= 6


def _has_numbers(latex: str) -> bool:
    return "\\frac" in latex or sum(map(str.isdigit, latex)) >= 2


def _is_worked_sum(latex: str) -> bool:
    is_simple = len(latex) <= _LONGEST_PIECE and not _NO_SUM.search(latex)
    return is_simple and _has_numbers(latex) and bool(_RELATION.search(latex))


def _is_sum_in_a_cell(text: str) -> bool:
    return (
        len(text) <= _LONGEST_CELL
        and bool(_ARITHMETIC.search(text))
        and _has_numbers(text)
        and _is_like_a_formula(text)
    )


def _is_like_a_formula(text: str) -> bool:
    if len(text) > _LONGEST_RESCUE or not (operators := len(_OPERATOR.findall(text))):
        return False
    inside = rewritten(text, INLINE_SPANS, lambda span: span.inside)
    bare = "".join(inside.split())
    rest = re.sub(r"[\s\d()]", "", _OPERATOR.sub("", re.sub(r"\\[A-Za-z]+", "", inside)))
    if inside != text and len(rest) <= _LETTERS_BESIDE_A_SPAN:
        return True
    words, han = len(re.findall("[A-Za-z]{4,}", text)), len(re.findall("[\u4e00-\u9fff]", text))
    return any(
        operators >= row.operators and words <= row.words and han <= row.han and len(bare) <= row.length
        for row in _LIKENESSES
        if re.search(row.sign, text)
    )
