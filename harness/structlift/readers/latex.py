"""LaTeX as parsers write it inside running text and table cells."""

import re
from functools import lru_cache

from structlift.text.typography import superscript as superscript

_OPENS_MATH = re.compile(r"(?<!\\)\$|\\\((.{1,1000}?)\\\)")
_BETWEEN_DOLLARS = re.compile(r"\$((?:\\.|[^$\\\n]|\n(?![ ]*\n)){1,2000}+)\$")
_LATEX_SIGN = re.compile(r"\\[a-zA-Z]|\\%\s*$|[_^]\s*\{|\w\^\w")
_MONEY_SIGN = re.compile(r"[\n|]|\*\*|\s[(\[]$|^[),].|(?:^|\s)[^\W\d_]{2,}[,.;]?\s+[^\s=<>+-]|[，。、；]")
_RAISED_TEXT = re.compile(r"\\textsuperscript\s*\{([^{}]*)\}")
_ESCAPE = re.compile(r"\\([$%&#_{}])")
_TEXT_STYLE = re.compile(r"\\(?:text(?:bf|it|rm|sf|tt|sc|normal)?|emph|underline|mbox|operatorname\*?)\s*\{([^{}]*)\}")
_MATH_STYLE = re.compile(r"\\(?:math(?:bf|rm|it|sf|tt)|boldsymbol)\s*\{([^{}]*)\}")
_MARKER = re.compile(r"(?:\{\s*\})?\s*\^\s*(?:\{([^{}]*)\}|([°*†‡]))")
_COMMAND = re.compile(r"\\([A-Za-z]+|[ ,;:!])")
_NUMBER_GAP = re.compile(r"(?<=\d) +(?=[\d%]|[.,] +\d)|(?<=\d [.,]) +(?=\d)|(?<=[$(]) +|(?<! ) +(?=\))")
_WIDE_SPACE = "\u2003"
_SYMBOLS = {
    **dict.fromkeys((" ", ",", ";", ":"), " "),
    **dict.fromkeys(("quad", "qquad"), _WIDE_SPACE),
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


@lru_cache(maxsize=4096)
def math_to_text(inside: str) -> str:
    """Plain text for mathematics that only dresses up numbers and words; real formulas stay LaTeX."""
    text = _MATH_STYLE.sub(lambda found: found[1].replace(" ", "").replace("~", " "), inside)
    text = without_fonts(text)
    text = _COMMAND.sub(lambda found: _SYMBOLS.get(found[1], found[0]), text)
    text = _MARKER.sub(_raised, text).replace("{,}", ",")
    if re.search(r"[\\{}_]", _ESCAPE.sub("", text)):
        return f"${inside.strip()}$"
    text = _NUMBER_GAP.sub("", _ESCAPE.sub(r"\1", text))
    return " ".join(text.split()) if _WIDE_SPACE in text else text


def _raised(found: re.Match[str]) -> str:
    mark = superscript("".join((found[1] or found[2] or "").split()))
    return mark + _WIDE_SPACE * found.string[found.end() : found.end() + 9].lstrip()[:1].isdigit()


def formula_at(text: str, dollar: int) -> re.Match[str] | None:
    """The inline formula that the `$` at this offset opens, with its inside as group 1. None where it is money."""
    if not (found := _BETWEEN_DOLLARS.match(text, dollar)):
        return None
    inside, before, after = found[1], text[dollar - 1 : dollar], text[found.end() : found.end() + 1]
    is_spaced = inside[0].isspace() or inside[-1].isspace()
    if _LATEX_SIGN.search(inside):
        opens_amount = inside.lstrip()[0].isdigit() and (after.isdigit() or inside[-1].isspace() > inside[0].isspace())
        return None if opens_amount and _MONEY_SIGN.search(inside) else found
    is_range = after == "(" and inside[0].isdigit() and inside[-1] in "-–—/"
    is_currency = "A" <= before <= "Z" and inside[0] not in "^_"  # As in US$m.
    is_prose = _MONEY_SIGN.search(inside) and not (inside[0] == "|" or ("(" in inside and inside[-1] == ")"))
    return None if is_spaced or is_range or is_currency or is_prose or after.isdigit() else found


def latex_to_text(text: str) -> str:
    """Running text with its inline mathematics simplified, and its escapes and font commands removed."""
    if "\\" not in text and "$" not in text:
        return text
    pieces, taken, position = [], 0, 0
    while opener := _OPENS_MATH.search(text, position):
        position = opener.end()
        if found := opener if opener[1] else formula_at(text, opener.start()):
            pieces += [_unstyled(text[taken : found.start()]), math_to_text(found[1].strip())]
            taken = position = found.end()
    return "".join([*pieces, _unstyled(text[taken:])])


def without_fonts(text: str) -> str:
    return _TEXT_STYLE.sub(r"\1", text)


def _unstyled(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(r"\1", without_fonts(_RAISED_TEXT.sub(lambda found: superscript(found[1]), text)))
