"""Cutting an answer into words, numerals and marks, in any script."""

import re
import unicodedata
from collections.abc import Sequence

import regex

from structlift.text import scripts

_UNSPACED = scripts.UNSPACED + scripts.HANGUL
UNSPACED = regex.compile(rf"[{_UNSPACED}]\p{{M}}*")
_PATTERN = r"""
      LETTERS
    | (?=\d)(?:
        \d{4}[-/]\d\d?[-/]\d\d?(?!\d) | \d\d?[-/.]\d\d?[-/.]\d{4}(?!\d)            # dates
      | \d{1,3}(?:,\d{2,3}){0,6},\d{3}(?!\d)(?:\.\d+)?                             # 1,200.5 and 1,20,000
      | [1-9]\d{0,2}(?:[ ']\d{3}){1,6}(?!\d)(?:[.,]\d+)?                           # 1 200,5
      | [1-9]\d{0,2}(?:\.\d{3}){1,6},\d+                                           # 1.200,5
      | (?<!\d,)\d+,\d\d?(?!,?\d)                                                  # 3,5
      | \d+:\d\d(?!\d) | \d+(?:\.\d+)*(?:[eE][-+]?\d\d?(?!\w))?
      )
    | (?<![\w.])\.\d+
    | (?<![\w%)])(?<![\d%][ ])-(?=[$€£¥₹]?\.?\d)                                   # a minus, not a dash
    | \.(?!\w) | [^\s\-.'"`*_\\{}] | \n
"""
# The standard engine is twice as fast, but does not know scripts or combining marks.
_ASCII_TOKEN = re.compile(_PATTERN.replace("LETTERS", "[A-Za-z]+"), re.VERBOSE)
_TOKEN = regex.compile(
    _PATTERN.replace("LETTERS", rf"[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+ | [[{_UNSPACED}]--\d]\p{{M}}*"),
    regex.VERBOSE | regex.VERSION1,
)
_LOOK_ALIKES = str.maketrans("−–‐‑—’‘“”。、،٫٬٪।⁄", "-----''\"\".,,.,%./", "\u200b\u00ad\ufeff")
_CONTRACTION = re.compile(r"n't\b|(?<=\bcan)not\b|'s\b", re.IGNORECASE)
_LIST_MARKER = re.compile(r"^[ \t]*(?:[-*•]|\d\d?[.)])[ \t]+(?=\S)", re.MULTILINE)


def listed(references: str | Sequence[str]) -> Sequence[str]:
    return (references,) if isinstance(references, str) else references


def tidy(text: str) -> str:
    """One spelling for each character, with list markers gone and contractions opened."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.replace("。", ". ")).translate(_LOOK_ALIKES)
    if "\n" in text:
        text = _LIST_MARKER.sub("", text)
    if "'" in text or "annot" in text:
        text = _CONTRACTION.sub(lambda found: "" if found[0].startswith("'") else " not", text)
    return text.strip()


def tokens(tidied: str) -> list[str]:
    """Scripts without spaces give one token for each character, with its marks."""
    return (_ASCII_TOKEN if tidied.isascii() else _TOKEN).findall(tidied)
