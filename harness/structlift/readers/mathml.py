"""MathML as LaTeX, kept as close to plain text as it can be: `3/4` and `x^2`, but `\\frac{a+b}{c}`."""

import re
from typing import Any

from structlift.readers.latex import math_to_text

_ATOM = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_SCRIPTS = {"msup": "^", "msub": "_", "msubsup": "_^", "mover": "^", "munder": "_", "munderover": "_^"}
_ACCENTS = {
    **dict.fromkeys("¯‾_\u0304\u0305", "bar"),
    **dict.fromkeys("^ˆ\u0302", "hat"),
    **dict.fromkeys("~˜\u0303", "tilde"),
    **dict.fromkeys("˙\u0307", "dot"),
    **dict.fromkeys("→\u20d7", "vec"),
}
_FENCES = (("open", "("), ("close", ")"))
_UNSEEN = frozenset({"annotation", "annotation-xml", "mphantom"})
_SPELLINGS = str.maketrans({"{": r"\{", "}": r"\}", "\u2061": " ", "\u2062": " ", "\u2063": ",", "\u2064": " "})
# Marks a place where a space is needed if a letter or digit stands on both sides, as in "1 3/4" and "x^2 y".
_EDGE = "\ufdd2"
_EDGE_WITHIN_WORD = re.compile(rf"(?<=\w){_EDGE}+(?=\w)")


def mathml_latex(math: Any) -> str:
    return " ".join(_EDGE_WITHIN_WORD.sub(" ", _latex(math)).replace(_EDGE, "").split())


def inline_formula(latex: str) -> str:
    """What `mathml_latex` gave, for running text."""
    if "\\" not in latex and "{" not in latex:
        return latex
    return math_to_text(re.sub(r"(?<=\d) (?=\d)", r"\\quad ", latex))  # LaTeX would close up the gap of 1 3/4.


def _latex(element: Any) -> str:
    tag = element.tag.rpartition(":")[2]
    if tag in _UNSEEN:
        return ""
    if not len(element):
        text = (element.text or "").translate(_SPELLINGS)
        return " " if tag == "mspace" else text.strip() or text if tag in {"mi", "mn", "mo"} else text
    parts = list(map(_latex, element))
    bare = [_EDGE_WITHIN_WORD.sub(" ", part).replace(_EDGE, "").strip() for part in parts]
    if tag == "mfrac" and len(parts) == 2:
        if element.get("linethickness", "").rstrip("ptxem") == "0":
            return rf"{{{bare[0]} \atop {bare[1]}}}"
        is_plain = all(map(_ATOM.fullmatch, bare))
        return f"{_EDGE}{bare[0]}/{bare[1]}{_EDGE}" if is_plain else rf"\frac{{{bare[0]}}}{{{bare[1]}}}"
    if tag == "mover" and len(parts) == 2 and bare[1] in _ACCENTS:
        return rf"\{_ACCENTS[bare[1]]}{{{bare[0]}}}"
    if tag in _SCRIPTS and len(parts) == len(_SCRIPTS[tag]) + 1:
        base = f"{{{bare[0]}}}" if re.search(r"[\^_/]", bare[0]) else bare[0]
        return base + "".join(map(_script, _SCRIPTS[tag], bare[1:])) + _EDGE
    if tag == "mmultiscripts":
        cut = next((at for at, child in enumerate(element) if child.tag.endswith("mprescripts")), len(bare))
        before, after = ("".join(map(_script, "_^" * len(bare), side)) for side in (bare[cut + 1 :], bare[1:cut]))
        return f"{'{}' * bool(before)}{before}{_EDGE}{bare[0]}{after}{_EDGE}"
    if tag == "mroot" and len(parts) == 2:
        return rf"\sqrt[{bare[1]}]{{{bare[0]}}}"
    if tag == "mfenced":
        inside = (element.get("separators", ",").strip()[:1] or " ").join(bare)
        opener, closer = (element.get(side, usual).translate(_SPELLINGS) for side, usual in _FENCES)
        return f"{opener}{inside}{closer}"
    if tag == "mtable":
        return r"\begin{matrix}" + r" \\ ".join(bare) + r"\end{matrix}"
    if tag in {"mtr", "mlabeledtr"}:
        return " & ".join(bare)
    between = [text if text and text.strip() else "" for text in (element.text, *(child.tail for child in element))]
    row: str = between[0] + "".join(map(str.__add__, parts, between[1:]))
    return rf"\sqrt{{{row}}}" if tag == "msqrt" else row


def _script(sign: str, text: str) -> str:
    if not text.strip("′″"):
        return text
    return f"{sign}{text}" if len(text) == 1 else f"{sign}{{{text}}}"
