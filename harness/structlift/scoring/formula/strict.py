"""A formula as the strict protocol sees it: which symbols show, in what order, and where each one sits.

A symbol's place is the chain of scripts, fractions, roots and accents that holds it, and its alphabet. Places are
compared, not pixels, so spacing, line breaks and the size of brackets cost nothing and a misplaced script always does.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import LCSseq

from structlift.scoring.formula.layout import MATRIX_FENCES
from structlift.scoring.formula.syntax import BIG, Node, commands, parse

_ALPHABETS = {
    **dict.fromkeys(commands("mathbf boldsymbol bm pmb textbf symbf bold mathbfit bf boldmath"), "BOLD"),
    **dict.fromkeys(commands("mathbb Bbb mathds mathbbm"), "DOUBLE-STRUCK"),
    **dict.fromkeys(commands("mathcal mathscr cal"), "SCRIPT"),
    **dict.fromkeys(commands("mathfrak frak"), "FRAKTUR"),
}
_SWITCHES = commands("bf boldmath cal")
_UNSEEN = commands(
    r""", ; : ! > / ( ) [ ] \ cr quad qquad enspace thinspace medspace thickspace negthinspace space hspace hfill
    newline displaystyle textstyle scriptstyle scriptscriptstyle rm it sf tt tiny scriptsize footnotesize small
    normalsize large Large LARGE huge Huge nonumber notag hline strut mathstrut allowbreak middle end"""
) | {"~", "&", "$", "\\ ", "\\\n", "\\\t"}
_TRANSPARENT = commands(
    """mathrm mathit mathsf mathtt mathnormal text textrm textit textup textmd textnormal textsf texttt textsc emph mbox
    hbox operatorname mathop mathbin mathrel mathord mathopen mathclose mathpunct smash substack ensuremath ce"""
)
_SIZED = BIG | commands("left right")
_DISCARDED = commands("phantom vphantom hphantom label color textcolor vspace")
_MARKED = commands(
    """sqrt hat widehat tilde widetilde dot ddot dddot bar vec check widecheck breve mathring acute grave overline
    underline overbrace underbrace overrightarrow overleftarrow overleftrightarrow boxed fbox cancel"""
)
_ARROWS = {"\\xrightarrow": "→", "\\xleftarrow": "←", "\\xlongequal": "=", "\\xrightleftharpoons": "⇌"}
_STACKS = {"\\overset": "^", "\\stackrel": "^", "\\underset": "_"}
_FRACTIONS = commands("frac binom atop")
_ARITIES = {
    **dict.fromkeys(
        {*_ALPHABETS, *_TRANSPARENT, *_DISCARDED, *_MARKED, *_ARROWS, *commands("not tag pmod")} - _SWITCHES, 1
    ),
    **dict.fromkeys({*_STACKS, *_FRACTIONS}, 2),
}
_WORDS = commands(
    """arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log max
    min mod Pr sec sin sinh sup tan tanh"""
)
_SAME_SYMBOL = {
    **dict.fromkeys(commands("dots ldots cdots dotsb dotsc dotsi dotsm dotso hdots") | set("…⋯"), "..."),
    **dict.fromkeys("‖∥", "||"),
    "\\bmod": "mod",
    "\\bar": "\\overline",
    "\\widehat": "\\hat",
    "\\widetilde": "\\tilde",
    "\\dag": "†",
    "\\widecheck": "\\check",
    "\\overrightarrow": "\\vec",
    "\\fbox": "\\boxed",
    **dict(zip("−–∣⧵∖∗⋅∙⟂⟶⟵⟷⟹⟸⟺⟼⩽⩾'’△∆", "--|\\\\*··⊥→←↔⇒⇐⇔↦≤≥′′ΔΔ", strict=True)),
}
_RAISED = re.compile("([²³¹⁰-ⁿ]+)|[₀-ₜᵢ-ᵪⱼ]+")
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"```(?:latex|math|tex)?", " "),
        (r"\\[dtc](frac|binom)(?![A-Za-z])", r"\\\1"),
        (r"\\(operatorname|hspace)\s*\*", r"\\\1"),
        (r"\\tag\s*\*", " "),
        (r"\\(?:m?kern|[hm]skip)\s*-?[\d.]+\s*[a-z]{2}", " "),
        (r"\\cdot\s*\\cdot\s*\\cdot(?![A-Za-z])", "..."),
        (r"\\(?:text)?degree(?![A-Za-z])|°", r"^{\\circ}"),
        ("′", "'"),
        ("″", "''"),
    )
]
_RELATIONS = frozenset("=≠<>≤≥≈≡∈⊂⊆⇒⇔")
_GREEK_VARIANTS = "ϕϵϑϖϱϰ"  # NFKC folds them, but authors use both forms side by side
_WRAPPING = re.compile(r"\s+|\$|\\[][()]")


class Symbol(NamedTuple):
    name: str
    place: str


def strict_symbols(latex: str) -> list[Symbol] | None:
    """None if the braces do not balance, so that what holds each symbol cannot be told."""
    if not latex.isascii():
        latex = _RAISED.sub(_as_script, unicodedata.normalize("NFC", latex))
    for pattern, replacement in _RESPELLINGS:
        latex = pattern.sub(replacement, latex)
    formula, balanced = parse(latex, _ARITIES)
    if not balanced or any(node.name == "}" for node in formula.items):
        return None
    return list(_symbols(formula, "", ""))


def match_symbols(gold: list[Symbol], pred: list[Symbol]) -> float:
    """The F1 of symbols matched in order. Being there earns a symbol one half, and being in its place the other."""
    if gold == pred:
        return 1.0
    present = LCSseq.similarity([symbol.name for symbol in gold], [symbol.name for symbol in pred])
    return (present + LCSseq.similarity(gold, pred)) / (len(gold) + len(pred))


def same_source(gold: str, pred: str) -> bool:
    return _WRAPPING.sub("", gold) == _WRAPPING.sub("", pred)


def _as_script(found: re.Match[str]) -> str:
    return f"{'^' if found[1] else '_'}{{{unicodedata.normalize('NFKC', found[0])}}}"


def _symbols(node: Node, place: str, alphabet: str) -> Iterator[Symbol]:
    name, items = node.name, node.items
    if name in _SIZED and not items:
        yield from _delimiter(node.text, place)
    elif name in ("{", "\\left") or name in _ALPHABETS or name in _TRANSPARENT:
        inner = _ALPHABETS.get(name, alphabet)
        for item in items:
            if item.name in _SWITCHES:
                inner = _ALPHABETS[item.name]
            yield from _symbols(item, place, inner)
    elif name == "\\begin":
        yield from _environment(node, place, alphabet)
    elif not items:
        yield from _spelt(name, place, alphabet)
    elif name not in _DISCARDED:
        yield from _command(node, place, alphabet)
    if node.sub:
        yield from _symbols(node.sub, place + "_", alphabet)
    if node.sup:
        yield from _symbols(node.sup, place + "^", alphabet)


def _command(node: Node, place: str, alphabet: str) -> Iterator[Symbol]:
    name, first = _SAME_SYMBOL.get(node.name, node.name), node.items[0]
    if name in _FRACTIONS:
        yield from _symbols(first, place + "\\over", alphabet)
        yield Symbol(name, place)
        yield from _symbols(node.items[1], place + "\\under", alphabet)
    elif name in _STACKS:
        yield from _symbols(node.items[1], place, alphabet)
        yield from _symbols(first, place + _STACKS[name], alphabet)
    elif name in _ARROWS:
        yield from _symbols(Node(_ARROWS[name], node.at, sub=node.option, sup=first), place, alphabet)
    elif name == "\\not":
        for symbol in _symbols(first, place, alphabet):
            yield symbol._replace(name=unicodedata.normalize("NFC", symbol.name + "\u0338"))
    elif name in ("\\tag", "\\pmod"):
        yield from (Symbol(letter, place) for letter in ("(" if name == "\\tag" else "(mod"))
        yield from _symbols(first, place, alphabet)
        yield Symbol(")", place)
    else:
        yield Symbol(name, place)
        if node.option:
            yield from _symbols(node.option, place + "\\index", alphabet)
        # The first symbol under a mark follows it anyway. The rest must show how far the mark reaches.
        for number, symbol in enumerate(_symbols(first, "", alphabet)):
            yield Symbol(symbol.name, place + (name if number else "") + symbol.place)


def _environment(node: Node, place: str, alphabet: str) -> Iterator[Symbol]:
    """In a matrix the breaks between cells and rows are symbols. Where they only arrange equations, they are not."""
    name = node.text.rstrip("*")
    rows = [[list(_symbols(cell, place, alphabet)) for cell in row.items] for row in node.items]
    rows = [cells for cells in rows if any(cells)]
    opening, closing = MATRIX_FENCES.get("cases" if name == "dcases" else name, (".", "."))
    shown = {symbol.name for cells in rows for cell in cells for symbol in cell if symbol.place == place}
    matrix = name.endswith(("matrix", "array")) and shown.isdisjoint(_RELATIONS)
    yield from _delimiter(opening, place)
    for number, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if matrix and (number or column):
                yield Symbol("\\&" if column else "\\\\", place)
            yield from cell
    yield from _delimiter(closing, place)


def _delimiter(shape: str, place: str) -> tuple[Symbol, ...]:
    return () if shape in "." else _spelt({"<": "⟨", ">": "⟩"}.get(shape, shape), place, "")


@lru_cache(maxsize=4096)
def _spelt(name: str, place: str, alphabet: str) -> tuple[Symbol, ...]:
    """The characters that a command or character shows. An unknown command is a symbol of its own."""
    from latex2mathml.symbols_parser import convert_symbol

    if name in _UNSEEN:
        return ()
    if name in _WORDS:
        name = name[1:]
    elif name in _SAME_SYMBOL:
        name = _SAME_SYMBOL[name]
    elif name[0] == "\\" and name[1:]:
        if not (code := convert_symbol(name)):
            return (Symbol(name, place),)
        name = chr(int(code, 16))
    return tuple(symbol for character in name for symbol in _character(character, place, alphabet))


def _character(character: str, place: str, alphabet: str) -> Iterator[Symbol]:
    words = unicodedata.name(character, "").replace("BLACK-LETTER", "FRAKTUR").split()
    alphabet = next((each for each in _ALPHABETS.values() if each in words), alphabet)
    for plain in character if character in _GREEK_VARIANTS else unicodedata.normalize("NFKC", character):
        if not plain.isspace() and unicodedata.category(plain) != "Cf":
            yield from (Symbol(shown, place + alphabet * plain.isalnum()) for shown in _SAME_SYMBOL.get(plain, plain))
