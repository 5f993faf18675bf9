"""A reference answer beside its question: what it adds to the question, and which kind of answer that is."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from structlift.answering.grading import stance
from structlift.answering.grading import vocabulary as known
from structlift.answering.grading.quantities import same
from structlift.answering.grading.terms import CONTENT, JOINS, Term, denies, read_terms, split, stem
from structlift.answering.grading.tokens import tidy

Kind = Literal["unanswerable", "yes_no", "change", "choice", "quantity", "phrase", "list", "prose"]

PHRASE_WORDS = 5  # An answer, or an item of a list, with more new words than this is prose.
_GLOSS = re.compile(r"(?<=\S) \([^()]{1,200}\)")
_WORKING = re.compile(r"^[-+*/×÷\d.,$%() ]{5,200}= ?(?=[-$(]{0,3}\d)")
# The X of "The ... is X", and the abbreviation of "Tidal Warning Network (TWN)".
_CORE = re.compile(r"(?:The|Its?|This|They|Their)\b[^,;]{0,200}? (?:is|are|was|were) (.+)|(.).* \((\2[A-Z]+)\)\.?")
_OPTIONS = re.compile(r"(\w+), (\w+)(?: \w+)?,? (?:and|or) (?:the )?(\w+)|(?<!\()\b(\w+) or (?:the )?(\w+)")


class Asked:
    """A question. A reply need not repeat its words and numbers, and may do so freely."""

    def __init__(self, text: str) -> None:
        terms = read_terms(tidy(text))
        self.words = {term.word for term in terms}
        self.keys: set[str] = {term.key for term in terms if term.role in CONTENT and term.key}
        question, mark, _ = text.partition("? ")  # Instructions may follow it.
        self.topic: set[str] = read_question(question).keys if mark else self.keys
        self.quantities = [term.quantity for term in terms if term.quantity]
        self.is_negative: bool = read_question(question).is_negative if mark else denies(terms)
        self.wants_name = not self.words.isdisjoint({"which", "who"})
        self.wants_several = not self.words.isdisjoint({"are", "were", "list"})
        offered = _OPTIONS.search(text) if self.wants_name or "or" in self.words else None
        self.options = {term.key for term in read_terms(" ".join(offered.groups("")))} & self.keys if offered else set()
        self.scale = max((known.SCALES[word] for word in self.words & known.SCALES.keys() if len(word) > 1), default=1)
        falls = "down" in self.keys or not self.words.isdisjoint(known.LOSSES)
        self.falling = falls and "up" not in self.keys and self.words.isdisjoint(known.PROFITS)

    def holds(self, term: Term) -> bool:
        return any(same(one, term.quantity) for one in self.quantities) if term.quantity else term.key in self.keys

    def new(self, terms: list[Term]) -> list[Term]:
        return [term for term in terms if term.role in CONTENT and not self.holds(term)]


class Reference(NamedTuple):
    """`needed` are the terms that a reply must give, and `items` the same by item of a list."""

    kind: Kind
    text: str
    terms: list[Term]
    needed: list[Term]
    items: list[list[Term]]


read_question = lru_cache(maxsize=1 << 12)(Asked)


@lru_cache(maxsize=1 << 12)  # Every condition of a study brings the same references.
def read_reference(reference: str, question: str) -> list[Reference]:
    """Each way to read the reference: whole, without its glosses, and its core alone."""
    text = _WORKING.sub("", tidy(reference))
    core = _CORE.fullmatch(text)
    readings = dict.fromkeys([text, _GLOSS.sub("", text), core[1] or core[3] if core else ""])
    return [_classify(reading, read_question(question)) for reading in readings if reading]


def _classify(text: str, asked: Asked) -> Reference:
    lowered, terms = text.casefold(), read_terms(text)
    needed = asked.new(terms) or [term for term in terms if term.role in CONTENT] or terms
    items = [item for run in split(terms, JOINS) if (item := asked.new(terms[run.start : run.stop]))] or [needed]
    roles = [term.role for term in terms]
    is_sentence = len(terms) > PHRASE_WORDS and roles.count("filler") >= 2 and roles.count("word") >= 3
    longest = max(sum(term.role != "character" for term in item) for item in items)
    kind: Kind = "phrase"
    if stance.abstains(stance.CLAUSE_END.split(lowered)[0]):
        kind = "unanswerable"
    elif stance.VERDICT.match(lowered):
        kind, needed = "yes_no", asked.new(terms[1:])
    elif stance.CHANGE_LABEL.fullmatch(lowered):
        kind = "change"
    elif is_sentence and len(chosen := [term for term in terms if term.key in asked.options]) == 1:
        kind, needed = "choice", chosen
    elif main := _main_quantity(needed, asked):
        kind, needed, items = "quantity", [main], [[main]]
    elif longest > PHRASE_WORDS or (is_sentence and len(needed) > 2):
        kind = "prose"
    elif len(items) > 2 or (len(items) == 2 and ("and" in roles or all(item[-1].quantity for item in items))):
        kind = "list"
    return Reference(kind, text, terms, needed, items)


def _main_quantity(needed: list[Term], asked: Asked) -> Term | None:
    """The one quantity that is the answer: of "14 vessels" or "Costs came to $4m", but not of "Gate 3" or "10 am"."""
    told = [term for term in needed if term.key not in ("up", "down", "=", stem("every"))]
    found = [(term, term.quantity) for term in told if term.quantity]
    if len(found) != 1 or any(term.word in known.SYMBOLS or term.word in ("am", "pm") for term in told):
        return None
    ((term, quantity),) = found
    if asked.scale > 1 and term.word.isdecimal():  # Asked for in millions, 1577 is no year.
        quantity.dates = ()
    is_measured = bool(quantity.measure or quantity.scale > 1) and not asked.wants_name
    return term if (term is told[0] and len(told) <= 3) or (is_measured and len(told) <= PHRASE_WORDS + 1) else None
