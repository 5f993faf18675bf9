"""An answer as a row of terms: stemmed words, figures, and the small words that hold them together."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import Stemmer

from structlift.answering.grading import vocabulary as known
from structlift.answering.grading.figures import Amount, Quantity, read_date, read_quantity
from structlift.answering.grading.tokens import UNSPACED, tokens

CONTENT = frozenset({"word", "name", "character", "figure"})
JOINS = frozenset({"and", "or", "comma", "stop"})
BREAKS = JOINS | {"pause"}
_OPENS_FIGURE = frozenset(
    {"(", "+", "us", *known.MINUS_WORDS, *known.CURRENCIES, *known.NUMBER_WORDS, *known.MULTIPLIERS, *known.MONTHS}
)
_UNSPACED_WORDS = frozenset(
    word for table in (known.ROLES, known.DIRECTIONS, known.UNITS) for word in table if UNSPACED.match(word)
)
_BEFORE_CHANGE = frozenset("by of about approximately roughly around nearly some 了".split())
_ABBREVIATION = re.compile(r"\b(?:(?i:no)\.(?= ?\d)|(?:Mr|Mrs|Ms|Dr|St|Fig|vs|approx|al|[A-Z])\.(?= ))")
_INITIALS = re.compile(r"\b(?:[A-Za-z]\.){2,6}")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_stem = Stemmer.Stemmer("english", 0).stemWord


class Term(NamedTuple):
    """`role` is word, name (capitalised), character (of an unspaced script), figure, or one of `vocabulary.ROLES`."""

    role: str
    key: str
    word: str
    figure: Quantity | None = None


def read_terms(tidied: str) -> list[Term]:
    if "." in tidied[:-1]:
        tidied = _INITIALS.sub(lambda found: found[0].replace(".", ""), tidied)
        tidied = _ABBREVIATION.sub(lambda found: "" if found[0].lower() == "no." else found[0][:-1], tidied)
    written = tokens(tidied)
    if not tidied.isascii():
        written = _join_known(written)
    # The padding lets a reader look ahead, or behind the start, without minding the ends.
    words = [*map(str.casefold, written), *[""] * 6]
    terms: list[Term] = []
    at = 0
    while at < len(written):
        word = words[at]
        opens = word in _OPENS_FIGURE or word[-1].isdecimal()
        if opens and (found := read_date(words, at) or read_quantity(words, at)):
            figure, end = found
            if isinstance(figure, Amount) and not figure.is_year:
                _qualify(figure, words, at, end, terms)
            terms.append(Term("figure", "", word, figure))
            at = end
            continue
        if written[at] == "A" and (words[at + 1] in known.ROLES or not words[at + 1] or words[at - 1].isalpha()):
            terms.append(Term("name", "a", "A"))
        elif word == "am" and ":" in words[at - 1]:
            terms.append(Term("word", word, word))
        elif term := _term(written[at]):
            terms.append(term)
        at += 1
    return terms if tidied.isascii() else _pair_characters(terms)


@lru_cache(maxsize=1 << 14)
def _term(written: str) -> Term | None:
    word = written.casefold()
    is_name = written in {"May", "WHO", "IT", "CAN", "OR"}
    if word in known.ROLES and not is_name:
        return Term(known.ROLES[word], word, word)
    if word in known.DIRECTIONS:
        return Term("word", known.DIRECTIONS[word], word)
    if not word[0].isalnum() and word not in known.SYMBOLS:
        return None
    key = _stem(_ACCENTS.sub("", unicodedata.normalize("NFD", word)))
    return Term("name" if written[0].isupper() else "word", key, word)


def _qualify(quantity: Amount, words: list[str], start: int, end: int, terms: list[Term]) -> None:
    """Fold "fell by", "a loss of" or "more than" into the quantity, and take those words out of `terms`."""
    lead = start - 1
    bound_at = lead - (words[lead] == "than")
    quantity.bound = known.BOUNDS.get(words[bound_at], "")
    if quantity.bound or bound_at < lead:
        # "Not be deeper than 3 m" states a limit; it does not deny the figure.
        denial = next((at for at in range(bound_at - 1, bound_at - 3, -1) if words[at] in ("no", "not")), None)
        if denial is not None:
            quantity.bound = {"over": "under", "under": "over"}.get(quantity.bound, "")
            del terms[denial - start :]
        elif quantity.bound:
            del terms[bound_at - start :]
        return
    while words[lead] in _BEFORE_CHANGE:
        lead -= 1
    for word in (words[lead], words[end]):
        if direction := "down" if word in known.LOSSES else known.DIRECTIONS.get(word):
            quantity.direction = quantity.direction or direction
            quantity.number = -abs(quantity.number) if direction == "down" else quantity.number
            return


def _join_known(written: list[str]) -> list[str]:
    """Put the few known words of scripts without spaces back together."""
    joined: list[str] = []
    for token in written:
        joined.append(token)
        for length in (4, 3, 2):
            if (word := "".join(joined[-length:])) in _UNSPACED_WORDS:
                joined[-length:] = [word]
                break
    return joined


def _pair_characters(terms: list[Term]) -> list[Term]:
    """Key each unspaced character by itself and the one before, so that their order counts."""
    paired: list[Term] = []
    previous = ""
    for term in terms:
        character = term.word if term.role == "word" and UNSPACED.fullmatch(term.word) else ""
        if character and previous:
            paired.append(Term("character", previous + character, previous + character))
        paired.append(Term("character", character, character) if character else term)
        previous = character
    return paired
