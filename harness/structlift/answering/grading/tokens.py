"""Cutting an answer into words, numerals and marks, in any script."""

import re
import unicodedata
from collections.abc import Sequence

import regex

from structlift.text import scripts

UNSPACED = rf"[[{scripts.UNSPACED}{scripts.HANGUL}]--\d]"
_PATTERN = r"""\b[A-Za-z]\d\d?(?![.,]?\d) | LETTERS | (?=\d)(?:
        \d{4}[-/]\d\d?[-/]\d\d?(?!\d) | \d\d?[-/.]\d\d?[-/.]\d{4}(?!\d)                    # dates
      | \d{1,3}(?:,\d{2,3}){0,6},\d{3}(?!\d)(?:\.\d+)?                                     # 1,200.5 and 1,20,000
      | [1-9]\d{0,2}(?:(?:[ ']\d{3}){1,6}(?!\d)(?:[.,]\d+)? | (?:\.\d{3}){1,6},\d+)        # 1 200,5 and 1.200,5
      | (?<!\d,)\d+,\d\d?(?!,?\d) | (?<![/.])[1-9]/[1-9]\d?(?![\d/]|[.,]\d)                # 3,5 and 3/4
      | \d+:\d\d(?!\d) | \d+(?:\.\d+)*(?:[eE][-+]?\d\d?(?!\w))?)
    | (?<![\w.])\.\d+ | (?<![\w%)])(?<![\d%][ ])-(?=[$€£¥₹]?\.?\d)                         # a minus, not a dash
    | \.(?!\w) | [^\s\-.'"`*_\\{}] | \n"""
# The standard engine is twice as fast, but does not know scripts or combining marks.
_ASCII_TOKEN = re.compile(_PATTERN.replace("LETTERS", "[A-Za-z]+"), re.VERBOSE)
_LETTERS = rf"[[\p{{L}}\p{{M}}]--{UNSPACED}]+ | {UNSPACED}\p{{M}}*"
_TOKEN = regex.compile(_PATTERN.replace("LETTERS", _LETTERS), regex.VERBOSE | regex.VERSION1)
_LOOK_ALIKES = str.maketrans("−–‐‑—’‘“”。、،٫٬٪।⁄≈", "-----''\"\".,,.,%./=", "\u200b\u00ad\ufeff")
_POWER = re.compile(r"(?:(?<=\b10)|(?<=\b\w)|(?<=\b[ck]m))(⁻?[⁰¹²³⁴-⁹]+)|[⁰¹²³⁴-⁹]+")  # Or else a footnote mark.
# Each is tried only where the text holds its sign.
_RESPELLINGS = [
    ("[", r"(?<=\S) ?\[\^?(?:doc|source )?\d\d?\^?\]", ""),
    ("**", r"\*\*", ""),
    ("{,}", r"\{,\}", ","),
    ("\\", r"\\(?:text\w*|math\w+|boxed|left|right|[,!()\[\]])", ""),
    ("frac", r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2"),
    ("10^", r"(?<=\d) ?(?:\\times|\\cdot|[x×*]) ?10\^\{?(-?\d\d?)\}?", r"e\1"),
    ("10^", r"\b10\^\{?(-?\d\d?)\}?", r"1e\1"),
    ("\n", r"(?m)^[ \t]*(?:[-*•]|\d\d?[.)])[ \t]+(?=\S)", ""),
    ("'s", r"'s\b", ""),
    ("n't", r"n't\b", " not"),
    ("annot", r"(?<=\b[Cc]an)not\b", " not"),
]


def listed(references: str | Sequence[str]) -> Sequence[str]:
    return (references,) if isinstance(references, str) else references


def tidy(text: str) -> str:
    """One spelling for each character, with markup, citations and list markers gone and contractions opened."""
    if not text.isascii():
        text = _POWER.sub(lambda found: f"^{found[1]}" if found[1] else "", text.replace("。", ". "))
        text = unicodedata.normalize("NFKC", text).translate(_LOOK_ALIKES)
    for sign, pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text) if sign in text else text
    return text.strip()


def tokens(tidied: str) -> list[str]:
    """Scripts without spaces give one token for each character, with its marks."""
    return (_ASCII_TOKEN if tidied.isascii() else _TOKEN).findall(tidied)
