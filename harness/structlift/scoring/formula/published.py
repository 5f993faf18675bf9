"""A formula as the benchmarks' CDM sees it: their respelling of it, their tokens and their page, oddities included."""

import re
from bisect import bisect_right
from itertools import repeat
from typing import NamedTuple

from structlift import limits
from structlift.scoring.formula.boxes import Mark
from structlift.scoring.formula.layout import ARITIES, DISPLAYS, MATRIX_FENCES, lay_out
from structlift.scoring.formula.syntax import BIG, Node, commands, parse

_MARGIN = 8
_LINE_WIDTHS = ((1300, 1171.0), (600, 828.0), (-1, 585.6))  # A3, A4 and A5 paper, by the number of tokens

_LETTERED = "log|exp|sin|cos|tan|sinh|cosh|tanh"
_WITH_LIMITS = "det|gcd|inf|lim|liminf|limsup|max|min|Pr|sup|arccos"
_NAMED = "arcsin|arctan|arg|cot|coth|csc|deg|dim|hom|ker|lg|ln|sec"
_LARGE = "i{1,3}nt|oint|sum|prod|coprod|big(?:vee|wedge|uplus|cap|cup|otimes|oplus|odot|sqcup)"
_OPERATOR = rf"\\(?:{_LETTERED}|{_WITH_LIMITS}|{_NAMED}|{_LARGE})(?![A-Za-z])"
_ACCENT = r"\\(?:sqrt|overline|underline|acute|grave|d?dot|tilde|bar|breve|check|hat|vec)(?![A-Za-z])"
_END = "(?![A-Za-z])"
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^%|\\[~>]|\\label\{[^}]*\}", " "),
        (r"(?<!\\)%.*", ""),
        (r"\$", " "),
        (r"\\(begin|end)\{(?:split|align|alignedat|alignat|eqnarray)\*?\}", r"\\\1{aligned}"),
        (r"\\(begin|end)\{smallmatrix\*?\}", r"\\\1{matrix}"),
        (rf"\{{ ?\\rm{_END}|\\rm\{{", r"\\mathrm{"),
        (rf"\\[dt](frac|binom){_END}", r"\\\1"),
        (rf"\\Bbb{_END}", r"\\mathbb"),
        (rf"\\(?:ldots|cdots|dots|dotsb){_END}", "..."),
        (r"\\operatorname\s*\*", r"\\operatorname"),
        (r"\\tag\s*\*", r"\\tag"),
        (r"\\textcolor\s*\{\w+\}", ""),
        (r"(?<!')'+\s*\^", "^"),
    )
]
_TEXT = re.compile(r"\\(?:text|[mhv]box)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_HAS_ROWS = re.compile("matrix|cases|array|begin")
_UNREADABLE = re.compile(rf"[_^]\s*(?:{_OPERATOR}|{_ACCENT})|\\color{_END}")
_ENVIRONMENTS = {"array", "matrix", "aligned", DISPLAYS, *MATRIX_FENCES}
_STRAYS = {"}", "&", "\\\\", *commands("cr end right over choose")}
_DELIMITERS = {
    *"()[]<>/|.",
    *commands("{ } | lbrack rbrack lbrace rbrace lfloor rfloor lceil rceil langle rangle lt gt vert Vert lvert rvert"),
    *commands("lVert rVert lgroup rgroup backslash uparrow Uparrow downarrow Downarrow updownarrow Updownarrow"),
}
_SPELT_OUT = {
    **dict.fromkeys(commands(_LETTERED.replace("|", " ")), "\\mathrm"),
    **dict.fromkeys(commands(_WITH_LIMITS.replace("|", " ")), "\\operatorname"),
}
_GREEK = commands(
    """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma tau
    upsilon phi varphi chi psi omega"""
)
_NO_TOKEN = re.compile(r"[{}^_]|[\[\]].|\\begin\{|\\end\{|\\(?!(?:over|under)line$).*(?:rule|line)")


class Picture(NamedTuple):
    """The cropped image's size, and each token with its left, top, right and bottom, all in pixels."""

    size: tuple[int, int]
    tokens: list[str]
    boxes: list[tuple[int, int, int, int]]


def published_picture(latex: str, dots_per_inch: int) -> Picture | None:
    """None if TeX would stop, or nothing of the formula would be seen."""
    source = latex.strip("$").strip().strip("$").strip().replace("\n", " ")
    if not source:
        return Picture((0, 0), [], [])
    respelt = _respelt(source)
    formula, balanced = parse(respelt, ARITIES)
    if not balanced:
        return None
    understood = not _UNREADABLE.search(respelt) and _spell_out(formula)
    if not understood:
        formula = parse(source, ARITIES)[0]
    marks = lay_out(formula, line_width := _LINE_WIDTHS[-1][1]).marks
    limits.require_within(len(marks), limits.FORMULA_SYMBOLS, "symbols in a formula")
    if (wider := next(width for tokens, width in _LINE_WIDTHS if len(marks) > tokens)) > line_width:
        marks = lay_out(formula, line_width := wider).marks
    page_edge = line_width * 0.99 / 0.98
    marks = [mark for mark in marks if mark[2] < page_edge]
    return _picture(marks if understood else _by_chunk(marks, source), dots_per_inch / 72.27)


def _respelt(source: str) -> str:
    for pattern, replacement in _RESPELLINGS:
        source = pattern.sub(replacement, source)
    source = _TEXT.sub(lambda found: "\\textup{" + re.sub(r"(?<!\\)\s+", "~", found[1]) + "}", source)
    if not _HAS_ROWS.search(source):
        source = source.replace("\\\\", "\\,")
    return _as_displays(source) if "\\]" in source else source


def _as_displays(source: str) -> str:
    r"""Each `\]` ends a display. TeX's recovery inside merged formulas leaves the first two on one line."""
    if merged := re.fullmatch(r"\\begin\{array\}\{l\} \{\\\[(.*)\\\]\} \\end\{array\}", source):
        first, *rest = merged[1].split(r"\]} \\ {\[")
        lines = [rf"\begin{{array}}{{l}}{first}\end{{array}}{''.join(rest[:1])}", *rest[1:]]
    else:
        lines = [line for line in source.split("\\]") if line.strip()]
        if len(lines) < 2 or any(line.count("{") != line.count("}") for line in lines):
            return source
    return rf"\begin{{{DISPLAYS}}}" + r" \\ {}".join(lines) + rf"\end{{{DISPLAYS}}}"


def _spell_out(node: Node, upright: bool = False) -> bool:
    """Spell out operators, and upright Greek by its name. False if the benchmarks' old KaTeX would fail."""
    name = node.name
    if name in _STRAYS or not node.closed or (node.limited and not re.match(_OPERATOR, name)):
        return False
    if (name == "\\begin" and node.text not in _ENVIRONMENTS) or (name in BIG and node.text not in _DELIMITERS):
        return False
    if name == "\\left" and not {node.items[0].text, node.items[2].text} <= _DELIMITERS:
        return False
    if name in _SPELT_OUT or (upright and name in _GREEK):
        letters = [Node(letter, node.at + place) for place, letter in enumerate(name[1:])]
        node.name, node.items = _SPELT_OUT.get(name, "\\mathrm"), [Node("{", node.at, letters)]
    inside = node.items[1:2] if name == "\\left" else node.items
    within = name == "\\mathrm" if name.startswith("\\math") else upright
    scripts = filter(None, (node.sub, node.sup, node.option))
    return all(map(_spell_out, inside, repeat(within))) and all(map(_spell_out, scripts, repeat(upright)))


def _by_chunk(marks: list[Mark], source: str) -> list[Mark]:
    """Where parsing fails, each run of the source between spaces is one token."""
    chunks = list(re.finditer("[^ ]+", source))
    starts = [chunk.start() for chunk in chunks]
    names = ["" if _NO_TOKEN.match(chunk[0]) else chunk[0] for chunk in chunks]
    owned = sorted((bisect_right(starts, mark[1]) - 1, mark[2:]) for mark in marks)
    return [(names[chunk], chunk, *edges) for chunk, edges in owned]


def _picture(marks: list[Mark], scale: float) -> Picture | None:
    owned: dict[tuple[str, int], tuple[float, float, float, float]] = {}
    for token, at, left, bottom, right, top in marks:
        if other := owned.get((token, at)):
            left, bottom, right, top = (
                min(left, other[0]),
                min(bottom, other[1]),
                max(right, other[2]),
                max(top, other[3]),
            )
        owned[token, at] = left, bottom, right, top
    tokens = [token for token, _ in owned if token]
    if not tokens:
        return None
    lefts, bottoms, rights, tops = zip(*owned.values(), strict=True)
    x, y = min(lefts), max(tops)
    boxes = [
        (
            round((left - x) * scale) + _MARGIN - 1,
            round((y - top) * scale) + _MARGIN - 1,
            round((right - x) * scale) + _MARGIN,
            round((y - bottom) * scale) + _MARGIN,
        )
        for (token, _), (left, bottom, right, top) in owned.items()
        if token
    ]
    width, height = round((max(rights) - x) * scale), round((y - min(bottoms)) * scale)
    return Picture((width + 2 * _MARGIN - 1, height + 2 * _MARGIN - 1), tokens, boxes)
