"""LaTeX as parsers write it inside running text and table cells."""

import re
from functools import lru_cache

# Pandoc's rule (no digit after the closing sign) keeps "$5 or $6" from being a formula.
_INLINE_MATH = re.compile(r"(?<!\\)\$((?:\\.|[^$\\\n]){1,1000})\$(?!\d)|\\\((.{1,1000}?)\\\)")
_ESCAPE = re.compile(r"\\([$%&#_{}])")
_TEXT_STYLE = re.compile(r"\\(?:text(?:bf|it|rm|sf|tt|sc|normal)?|emph|underline|mbox|operatorname\*?)\s*\{([^{}]*)\}")
_MATH_STYLE = re.compile(r"\\(?:math(?:bf|rm|it|sf|tt)|boldsymbol)\s*\{([^{}]*)\}")
_MARKER = re.compile(r"(?:\{\s*\})?\s*\^\s*\{([^{}]*)\}")
_COMMAND = re.compile(r"\\([A-Za-z]+|[ ,;:!])")
_NUMBER_GAP = re.compile(r"(?<=\d) +(?=[\d%]|[.,] +\d)|(?<=\d [.,]) +(?=\d)|(?<=[$(]) +|(?<! ) +(?=\))")
_SYMBOLS = {
    **dict.fromkeys(("quad", "qquad", " ", ",", ";", ":"), " "),
    **dict.fromkeys(("left", "right", "!"), ""),
    **dict(
        pair.split()
        for pair in (
            "times ×, cdot ·, pm ±, leq ≤, le ≤, geq ≥, ge ≥, neq ≠, approx ≈, sim ~, mu μ, circ °, dagger †, "
            "ddagger ‡, ast *, star ⋆, bullet •, rightarrow →, to →, leftarrow ←, leftrightarrow ↔, uparrow ↑, "
            "downarrow ↓, square □, triangle △, triangleright ▷, checkmark ✓, S §, circledR ®, ldots …, dots …"
        ).split(", ")
    ),
}


def superscript(text: str) -> str:
    """A raised mark as plain text, kept apart from the word or number before it."""
    mark, gap = text.strip(), " " * text[-1:].isspace()
    if not mark or mark in {"st", "nd", "rd", "th"} or not (mark[0].isalnum() or mark[0] in "(["):
        return mark + gap
    return f" {mark}{gap}" if mark[0] in "([" else f"^{mark}{gap}"


@lru_cache(maxsize=4096)
def math_to_text(inside: str) -> str:
    """Plain text for mathematics that only dresses up numbers and words; real formulas stay LaTeX."""
    text = _MATH_STYLE.sub(lambda found: found[1].replace(" ", "").replace("~", " "), inside)
    text = without_fonts(text)
    text = _COMMAND.sub(lambda found: _SYMBOLS.get(found[1], found[0]), text)
    text = _MARKER.sub(lambda found: superscript(found[1].strip()), text).replace("{,}", ",")
    if re.search(r"[\\{}_]", _ESCAPE.sub("", text)):
        return f"${inside.strip()}$"
    return _NUMBER_GAP.sub("", _ESCAPE.sub(r"\1", text))


def latex_to_text(text: str) -> str:
    """Running text with its inline mathematics simplified, and its escapes and font commands removed."""
    if "\\" not in text and "$" not in text:
        return text
    pieces, position = [], 0
    for found in _INLINE_MATH.finditer(text):
        inside = found[1] or found[2]
        if inside == inside.strip() or re.search(r"[\\^_{]", inside):
            pieces += [_unstyled(text[position : found.start()]), math_to_text(inside)]
            position = found.end()
    return "".join([*pieces, _unstyled(text[position:])])


def without_fonts(text: str) -> str:
    return _TEXT_STYLE.sub(r"\1", text)


def _unstyled(text: str) -> str:
    return _ESCAPE.sub(r"\1", without_fonts(text)) if "\\" in text else text
