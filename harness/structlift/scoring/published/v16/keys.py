"""The strings that v1.6 compares, for text, formulas and cells."""

import re
import unicodedata
from functools import lru_cache

from structlift import limits
from structlift.scoring.published import keys
from structlift.scoring.published.v16.latex import peeled, without_command, without_tags

_CIRCLED = re.compile(r"[①-⑳Ⓐ-ⓩ]|\\textcircled\s*\{\s*([^{}]*?)\s*\}")
_LONGEST_SPAN = 128
_PHANTOM = re.compile(r"\\phantom\s*\{")
_SPACING = re.compile(r"\\[!,;:{}]|~|(?<!\\)&")
_BAR = re.compile(r"\\(?:mid|vert)")
_COLUMN_SPEC = re.compile(r"\{[lcr| ]+\}")
_IDLE_BRACES = (
    (re.compile(r"\{([A-Za-z0-9.+-]*)\}"), r"\1"),
    (re.compile(r"([{}])\1+"), r"\1"),
    (re.compile(r"\{(?=[^{}]{1,160}\})([^{}]*?(?:\\\\|[-=+^_\[\]()])[^{}]*)\}"), r"\1"),
)

_GREEK = "Delta alpha beta gamma delta epsilon eta theta lambda mu pi rho sigma tau phi omega".split()
_SPELLINGS = {
    "√": r"\checkmark \checked \surd ☑ ✅ ✓ ✔ 🗸",
    "×": r"\times \crossmark \xmark ╳ ☒ ✕ ✖ ✗ ✘ ❌ ⨯",
    "∅": r"\emptyset \varnothing Ø",
    "～": r"\sim ∼ 〜",
    "±": r"\pm",
    "∓": r"\mp",
    "∂": r"\partial",
    "ε": r"\varepsilon",
    "φ": r"\varphi",
    "γ": r"\gama",
    **{sign: f"\\{sign}" for sign in "#%&_"},
}
_SYMBOLS = {spelling: symbol for symbol, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_SYMBOLS |= {f"\\{name}": letter for name, letter in zip(_GREEK, "Δαβγδεηθλμπρστφω", strict=True)}
_SYMBOL = re.compile("|".join(map(re.escape, _SYMBOLS)))
_DASHES = frozenset("-–—−")


def text_key(text: str) -> str:
    return keys.text_key(_uncircled(text), render=_rendered)


@lru_cache(maxsize=4096)
def formula_key(latex: str) -> str:
    latex = without_tags(peeled(_uncircled(latex)))
    if inner := next(keys.enclosed(latex.replace("\\\\", "\0\0"), {"\\[": "\\]", "\\(": "\\)"}), None):
        latex = latex[inner.start + 2 : inner.end - 2].strip()
    latex = _BAR.sub("|", _SPACING.sub("", without_command(latex, _PHANTOM)))
    latex = keys.without_styles(_COLUMN_SPEC.sub("", keys.without_layout(latex)))
    for _ in range(limits.FORMULA_NESTING):
        before = latex
        for braces, inside in _IDLE_BRACES:
            latex = braces.sub(inside, latex)
        if latex == before:
            break
    return "".join(latex.lower().split())


def cell_text(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("\u200b", "")
    text = _SYMBOL.sub(lambda found: _SYMBOLS[found[0]], text).strip()
    if 0 < len(inside := peeled(text)) <= _LONGEST_SPAN and set("<>$").isdisjoint(inside):
        text = inside
    return "—" if text in _DASHES else " ".join(text.split())


def _uncircled(text: str) -> str:
    return _CIRCLED.sub(lambda found: unicodedata.normalize("NFKC", found[0]) if found[1] is None else found[1], text)


def _rendered(latex: str) -> str | None:
    has_layout = any(mark in latex for mark in ("&", "\\\\", "\\begin{", "\\end{"))
    if has_layout or len(latex) > _LONGEST_SPAN or latex.count("{") != latex.count("}"):
        return None
    is_plain = set("\\{}").isdisjoint(latex) or latex.count("\\left") != latex.count("\\right")
    return latex if is_plain or _is_prose(latex) else keys.latex_as_text(latex)


def _is_prose(latex: str) -> bool:
    words, commands = re.findall("[A-Za-z]{3,}", latex), re.findall(r"\\[A-Za-z]+", latex)
    return len(words) >= 4 and len(commands) <= 1 and sum(map(latex.count, "{}$^_=&%#")) <= 2
