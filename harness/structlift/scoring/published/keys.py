"""The strings that the benchmarks compare, for text and for formulas."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from typing import Any, NamedTuple

from structlift import limits

_ESCAPES = re.compile(r"\\[\\_&%^]")
_NOT_WORD = re.compile(r"[^\w\u4e00-\u9fff]+")
_DROPPED_COMMANDS = (
    *r"""\mathbf \mathrm \mathnormal \mathit \mathbb \mathcal \mathscr \mathfrak \mathsf \mathtt \textbf \text \boldmath
    \boldsymbol \operatorname \bm \symbfit \mathbfcal \symbf \scriptscriptstyle \notag \setlength \coloneqq \space
    \thickspace \thinspace \medspace \nobreakspace \negmedspace \quad \qquad \enspace \substackw""".split(),
    " ",
    *r"$$ \left \right \displaystyle \text".split(),
)


class Enclosed(NamedTuple):
    start: int
    end: int
    opener: str
    inside: str


def enclosed(text: str, closers: Mapping[str, str], *, one_line: bool = False) -> Iterator[Enclosed]:
    """The shortest spans from an opener to its closer, left to right; linear even if openers are never closed."""
    next_seen: dict[str, int] = {}

    def find(mark: str, start: int) -> int:
        if next_seen.get(mark, -1) < start:
            next_seen[mark] = place if (place := text.find(mark, start)) >= 0 else len(text)
        return next_seen[mark]

    openers, position = re.compile("|".join(map(re.escape, closers))), 0
    while found := openers.search(text, position):
        position = found.start() + 1
        for opener, closer in closers.items():
            inside = found.start() + len(opener)
            if text.startswith(opener, found.start()):
                close = find(closer, inside)
                if close < len(text) and not (one_line and find("\n", inside) < close):
                    position = close + len(closer)
                    yield Enclosed(found.start(), position, opener, text[inside:close])
                    break


def rewritten(text: str, closers: Mapping[str, str], new: Callable[[Enclosed], str], *, one_line: bool = False) -> str:
    return spliced(text, [(span.start, span.end, new(span)) for span in enclosed(text, closers, one_line=one_line)])


def spliced(text: str, changes: list[tuple[int, int, str]]) -> str:
    parts, taken = [], 0
    for start, end, new in changes:
        parts += [text[taken:start], new]
        taken = end
    return "".join([*parts, text[taken:]])


def text_key(text: str, *, underscores: bool = True, render: Callable[[str], str | None] | None = None) -> str:
    def spelt_out(span: Enclosed) -> str:
        inside = _ESCAPES.sub("", span.inside)
        plain = (render or latex_as_text)(inside) if any(sign in inside for sign in "\\^_") else None
        return text[span.start : span.end] if plain is None else plain.strip()

    if "$" in text or "\\(" in text:
        text = rewritten(text, {"$": "$", "\\(": "\\)"}, spelt_out, one_line=True)
    return word_characters(text, underscores=underscores)


def word_characters(text: str, *, underscores: bool = True) -> str:
    for dropped in ("\\t", "\\n", "\t", "\n", "/t", "/n"):
        text = text.replace(dropped, "")
    return _NOT_WORD.sub("", text if underscores else text.replace("_", ""))


@lru_cache(maxsize=4096)
def latex_as_text(latex: str) -> str | None:
    if len(latex) > limits.FORMULA_CHARACTERS:
        return None
    try:
        return str(_converter().latex_to_text(latex + " " * latex.endswith("\\")))
    except Exception:  # pylatexenc fails in many ways on broken LaTeX; the benchmarks then keep the source.
        return None


@cache
def _converter() -> Any:
    import logging

    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)
    return LatexNodes2Text()


def formula_key(latex: str) -> str:
    latex = latex.strip().strip("$").strip("\n")
    # A `\]` after another backslash closes nothing; hiding it keeps every offset.
    for span in enclosed(latex.replace("\\\\]", "\\\\\0"), {"\\[": "\\]"}, one_line=True):
        if span.inside:
            latex = latex[span.start + 2 : span.end - 2].strip()
            break
    return without_styles(without_layout(latex)).lower()


def without_layout(latex: str) -> str:
    for opener in ("\\tag{", "\\hspace{", "\\begin{", "\\end{", "\\arraycolsep"):
        if opener in latex:
            latex = rewritten(latex, {opener: "}"}, lambda span: "", one_line=True)
    return latex


def without_styles(latex: str) -> str:
    latex = latex.strip(".")
    for command in _DROPPED_COMMANDS:
        latex = latex.replace(command, "")
    return latex
