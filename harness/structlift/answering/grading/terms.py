"""An answer as a row of terms: stemmed words, quantities, and the small words that hold them together."""

import re
from collections.abc import Container
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from unicodedata import normalize

import regex
import Stemmer

from structlift.answering.grading import vocabulary as known
from structlift.answering.grading.quantities import SIGNS, Quantity, read_quantity
from structlift.answering.grading.tokens import UNSPACED, tokens

CONTENT = frozenset({"word", "name", "character", "quantity"})
JOINS = frozenset({"and", "or", "comma", "stop"})
BREAKS = JOINS | {"pause"}
stem = Stemmer.Stemmer("english", 0).stemWord

_OPENS_QUANTITY = {*SIGNS, *known.NUMBER_WORDS, *known.MULTIPLIERS}
_BEFORE_CHANGE = frozenset("by of about approximately roughly around nearly some 了".split())
_CHARACTER = regex.compile(rf"{UNSPACED}\p{{M}}*", regex.VERSION1)
_UNSPACED_WORDS = sorted(filter(_CHARACTER.match, [*known.ROLES, *known.DIRECTIONS, *known.UNITS]), key=len)
_UNSPACED_WORD = re.compile(f"({'|'.join(reversed(_UNSPACED_WORDS))})")
_MONTHS = {name[:length]: n for n, name in enumerate(known.MONTHS, 1) for length in (9, 3, 4 if n == 9 else 3)}
_DAY = r"([0-3]?\d)(?:st|nd|rd|th)?\b"
_WRITTEN_DATE = re.compile(
    rf"\b(?=[\djfmasond])(?:{_DAY}(?: of|\.)? )?({'|'.join(_MONTHS)})\b"
    rf"(?:\.? +{_DAY})?(?:(?:[.,]| of)? +(\d{{4}})(?!\d))?",
    re.I,
)
_HAN_DATE = re.compile(r"(\d{4})年(\d\d?)月(\d\d?)[日号]")
_ABBREVIATION = re.compile(r"\b(?:(?:[A-Za-z]\.){2,6}|(?:Mrs?|Ms|Dr|St|Fig|vs|approx|al|[A-Z])\.(?= )|[Nn]o\.(?= ?\d))")
_SIGNED_NAME = re.compile(r"\b([A-Z][A-Z\d]{0,9})(?:([-+])(?![\w+]| ?[$\d])|\$)")  # HER2+ and HK$


class Term(NamedTuple):
    """`role` is word, name (capitalised), character (of an unspaced script), quantity, or one of `vocabulary.ROLES`."""

    role: str
    key: str
    word: str
    quantity: Quantity | None = None


def read_terms(tidied: str) -> list[Term]:
    text = _SIGNED_NAME.sub(_spell_sign, _WRITTEN_DATE.sub(_spell_date, tidied))
    text = _ABBREVIATION.sub(lambda found: found[0].replace(".", "") * (found[0].lower() != "no."), text)
    # The few known words of scripts without spaces stay whole.
    parts = [text] if text.isascii() else _UNSPACED_WORD.split(_HAN_DATE.sub(r" \1-\2-\3 ", text))
    written = [token for n, part in enumerate(parts) for token in ([part] if n % 2 else tokens(part))]
    # The padding lets a reader look ahead, or behind the start, without minding the ends.
    words, terms, at = [*map(str.casefold, written), *[""] * 6], list[Term](), 0
    for cased in (n for n, token in enumerate(written) if token in known.CASED):
        if len(written[cased]) > 1 or words[cased - 1] in known.LABELS:  # A lone I, V or X is seldom a numeral.
            words[cased] = known.CASED[written[cased]]
    while at < len(written):
        word, end = words[at], at + 1
        if (word in _OPENS_QUANTITY or word[-1].isdecimal()) and (found := read_quantity(words, at)):
            quantity, end = found
            _qualify(quantity, words, at, end, terms)
            terms.append(Term("quantity", "", word, quantity))
        elif word in known.PREFIXES and words[end].isalnum():
            terms.append(Term("word", stem(word + words[end]), word + words[end]))
            end += 1
        elif written[at] == "A" and (words[end] in known.ROLES or not words[end] or words[at - 1].isalpha()):
            terms.append(Term("name", "a", "A"))
        elif term := _term(written[at]):
            if term.role == "character" and terms and terms[-1].role == "character":  # So that their order counts.
                terms.append(Term("character", terms[-1].word + word, word))
            terms.append(term._replace(role="word") if word == "am" and words[at - 1][-1:].isdecimal() else term)
        at = end
    return terms


def split(terms: list[Term], roles: Container[str]) -> list[range]:
    """The runs of terms between those that have one of `roles`."""
    cuts = [-1, *(at for at, term in enumerate(terms) if term.role in roles), len(terms)]
    return [range(left + 1, right) for left, right in pairwise(cuts) if right > left + 1]


def denies(terms: list[Term]) -> bool:
    return any(term.role == "not" or term.word == "none" for term in terms)


def _spell_date(found: re.Match[str]) -> str:
    day, month, year = found[1] or found[3], _MONTHS.get(found[2].casefold()), found[4]
    return f"{year or '0000'}-{month}-{day or 0}" if month and (day or year) else found[0]


def _spell_sign(found: re.Match[str]) -> str:
    sign = {"+": "positive", "-": "negative"}.get(found[2])
    return f"{found[1]} {sign}" if sign else known.DOLLARS.get(found[1], found[0]) + " "


@lru_cache(maxsize=1 << 14)
def _term(written: str) -> Term | None:
    word = written.casefold()
    if word in known.ROLES and written not in {"May", "Will", "WHO", "IT", "CAN", "OR", "HER"}:
        return Term(known.ROLES[word], word, word)
    if word in known.DIRECTIONS:
        return Term("word", known.DIRECTIONS[word], word)
    if not word[0].isalnum() and word not in known.SYMBOLS:
        return None
    role = "character" if _CHARACTER.fullmatch(word) else "name" if written[0].isupper() else "word"
    return Term(role, stem(re.sub("(?<=[a-z])[\u0300-\u036f]+", "", normalize("NFD", word))), word)


def _qualify(quantity: Quantity, words: list[str], start: int, end: int, terms: list[Term]) -> None:
    """Fold "Table", "fell by", "a loss of" or "more than" into the quantity. A bound's words leave `terms`."""
    lead = start - 1
    quantity.is_label = words[lead] in known.LABELS and end == start + 1 and not quantity.dates
    bound_at = lead - (words[lead] == "than")
    quantity.bound = "" if quantity.dates else known.BOUNDS.get(words[bound_at], "")
    if quantity.bound or bound_at < lead:
        # "Not be deeper than 3 m" states a limit; it does not deny the quantity.
        if denials := [at for at in (bound_at - 1, bound_at - 2) if words[at] in ("no", "not")]:
            quantity.bound, bound_at = {"over": "under", "under": "over"}.get(quantity.bound, ""), denials[0]
        if denials or quantity.bound:
            del terms[bound_at - start :]
        return
    while words[lead] in _BEFORE_CHANGE:
        lead -= 1
    directions = ["down" if word in known.LOSSES else known.DIRECTIONS.get(word) for word in (words[lead], words[end])]
    if not quantity.dates and (direction := directions[0] or directions[1]):
        quantity.direction = quantity.direction or direction
        quantity.number = -abs(quantity.number) if direction == "down" else quantity.number
