"""Text with only its typography folded: letters, marks, signs and word breaks all count."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import groupby
from typing import Literal

from structlift.text.scripts import UNSPACED

Script = Literal["sup", "sub", ""]

# NFKC would turn 10² into 102 and 1½ into 11⁄2, so these are spelled out before it.
_OFF_THE_LINE = re.compile(r"(?P<sup>[²³¹⁰-ⁿᵃ-ᵛʰʲʳʷʸˡˢˣᶜᶠᶻ]+)|(?P<sub>[₀-ₜ]+)|[¼-¾⅐-⅟]")
_ORDINAL_ENDINGS = frozenset({"st", "nd", "rd", "th"})
_BRACKETED_MARK = re.compile(r"[(\[](?![-−–+])[^+/=]*")
_OPENS_EXPONENT = re.compile(r"[^\W_]|[-−–‐+±.(\[]\s*[-−–+]?[^\W_]|[^,;].*\d")
_EXPRESSION = re.compile(r"\w\s*[+/=×·]\s*\w|[^\W\d]\s*[-−]\s*\d")
_TYPOGRAPHY = str.maketrans("‘’“”‐‒–—−⁄", "''\"\"-----/", "\u00ad\u200b\ufeff")
_IDLE_SPACE = re.compile(f" (?:(?=[{UNSPACED}])|(?<=[{UNSPACED}] ))")
_EMPHASIS = re.compile(r"[*`]+|(?<![^\W_])_+|_+(?![^\W_])")


def superscript(text: str) -> str:
    """A raised mark as plain text, kept apart from the word or number before it."""
    mark, gap = text.strip(), " " * text[-1:].isspace()
    if _BRACKETED_MARK.fullmatch(mark):
        return f" {mark}{gap}"
    if mark in _ORDINAL_ENDINGS or not _OPENS_EXPONENT.match(mark):
        return mark + gap
    return f"^({mark}){gap}" if mark[0] != "(" and _EXPRESSION.search(mark) else f"^{mark}{gap}"


def off_the_line(text: str, script: Script, before: str, after: str) -> str:
    """Raised or lowered text between `before` and `after`. H₂O is one word, but no two numbers may run together."""
    if script == "sup":
        text = superscript(text)
    elif text[:1].isdigit() and before[-1:].isdigit():
        text = f"_{text}"
    return f"{text} " if text[-1:].isdigit() and after[:1].isdigit() else text


def join_runs(runs: Iterable[tuple[str, Script]]) -> str:
    """The plain text of a line that is given as runs, some of them raised or lowered."""
    groups = groupby((run for run in runs if run[0]), lambda run: run[1])
    merged = [("".join([text for text, _ in group]), script) for script, group in groups]
    texts = ["", *(text for text, _ in merged), ""]
    return "".join(
        [
            off_the_line(text, script, texts[at], texts[at + 2]) if script else text
            for at, (text, script) in enumerate(merged)
        ]
    )


def strict_text(text: str) -> str:
    if text.isascii():
        return " ".join(text.split())
    folded = unicodedata.normalize("NFKC", _OFF_THE_LINE.sub(_spelled_out, text))
    return without_idle_spaces(" ".join(folded.translate(_TYPOGRAPHY).split()))


def _spelled_out(found: re.Match[str]) -> str:
    """As the readers spell the same thing when it comes as markup."""
    plain = unicodedata.normalize("NFKC", found[0])
    before, after = found.string[found.start() - 1 : found.start()], found.string[found.end() : found.end() + 1]
    if found.lastgroup is None:
        return f" {plain}" if before.isdigit() else plain
    return off_the_line(plain, "sup" if found["sup"] else "sub", before, after)


def without_idle_spaces(text: str) -> str:
    """Beside a script that is written without spaces, a space only shows where a line happened to end."""
    return text if text.isascii() else _IDLE_SPACE.sub("", text)


def strict_title(title: str) -> str:
    return strict_text(_EMPHASIS.sub("", title)).casefold()
