"""A reply as sentences: what it asserts, and whether it only lists candidates or copies text."""

import re
from collections.abc import Callable

from structlift.answering.grading import stance
from structlift.answering.grading import vocabulary as known
from structlift.answering.grading.quantities import same
from structlift.answering.grading.reference import Asked, Reference
from structlift.answering.grading.terms import BREAKS, CONTENT, JOINS, Term, read_terms, split

_FINAL = re.compile(r"(?:^|[.\n] ?)[ #]{0,4}(?:final |short )?answer ?:\s*", re.IGNORECASE)
_REASONS = re.compile(r"\W*(?:based on|according to|here is|as an ai|to (?:calc|determ|assess)|(?:yes|no|sure)[,.!])")
_EXPLAINS = re.compile(r"[a-z]+ \w+ |(?:This|That|These|It|They) |.*\b(?i:answer|context|because|according)\b")
_LEAD_IN = re.compile(r"^[^,;\0]{0,40}(?:(?:could|might|may) be|answer is|one of|:) (?!one of)")
_SEPARATORS = {" or ": 1, "; | / ": 2, "\n": 2, ", ": 2, ",? (?:or|and) |, ": 2}  # With the fewest rivals that tell.
_ECHO, _ECHO_WORDS = 0.4, 10  # A text with this share of a question's words, of ten at most, speaks to it.
# In content words: a reply that needs no shape, one that opens with its answer, one that also restates the question,
# and one that also reasons.
BRIEF, _DIRECT, _RESPONSIVE, _ESSAY = 8, 50, 75, 300


class Reply:
    """`written` are its terms less abstentions; `terms` also lack whatever it denies or sets aside."""

    def __init__(self, text: str, asked: Asked, readings: list[Reference]) -> None:
        text = parts[1] if ":" in text and len(parts := _FINAL.split(text)) == 2 else text
        self.asked, self.lowered, self.readings = asked, text.casefold(), readings
        clauses = stance.CLAUSE_END.split(text)
        self.text = "".join(clause for clause in clauses if not stance.abstains(clause.lower()))
        self.abstains, self.opens_by_abstaining = self.text != text, not self.text.startswith(clauses[0])
        self.written = read_terms(self.text.strip())
        may_deny = readings[0].kind != "yes_no" and any(term.role in ("not", "aside") for term in readings[0].terms)
        self.terms = self.written if may_deny else _asserted(self.written, asked)
        self.sentences = split(self.terms, {"stop"})
        self.length = sum(0.25 if term.role == "character" else term.role in CONTENT for term in self.written)
        self.places: dict[str, list[int]] = {}
        for at, term in enumerate(self.terms):
            self.places.setdefault(term.key, []).append(at)
        # The opening ends with the first sentence that says something new and is no lead-in.
        telling = (one for one in self.sentences if self.terms[one[-1]].word != ":" and asked.new(self.of(one)))
        self.opening = range(next(telling, range(len(self.terms))).stop)
        self.is_responsive = bool(_REASONS.match(self.lowered)) or self.echoes(self.of(self.opening))
        self.is_dump = self.length > (2 * _RESPONSIVE if self.is_responsive else _DIRECT)

    def of(self, run: range) -> list[Term]:
        return self.terms[run.start : run.stop]

    def find(self, term: Term) -> list[int]:
        places, asked = self.places.get(term.key, []), self.asked
        if wanted := term.quantity:
            given = ((at, self.terms[at].quantity) for at in places)
            return [at for at, one in given if one and same(one, wanted, asked.scale, asked.falling)]
        return [at for at in places if term.word != "A" or self.terms[at].word == "A" or len(self.terms) == 1]

    def echoes(self, terms: list[Term]) -> bool:
        shared = self.asked.keys.intersection(term.key for term in terms)
        return bool(shared) and len(shared) >= _ECHO * min(len(self.asked.keys), _ECHO_WORDS)

    def hedges(self, at: int) -> bool:
        near = self.terms[max(at - BRIEF, 0) : at + 2]
        return any(term.role == "hedge" and term.word not in self.asked.words for term in near)

    def buries(self, at: int, reference: Reference) -> bool:
        """Whether the term at `at` merely occurs in a stretch of text, as when the context is copied."""
        sentence = next((one for one in self.sentences if at < one.stop), range(0))
        is_conclusion = concludes(self.of(sentence)) and (self.is_responsive or sentence in self.sentences[-1:])
        returns = self.is_responsive and any(self.echoes(self.of(one)) for one in self.sentences[-2:])
        if is_conclusion or returns or _REASONS.match(self.lowered):
            limit = _ESSAY
        elif self.is_responsive or at in self.opening:
            limit = _RESPONSIVE if self.is_responsive else _DIRECT
        else:
            limit = _DIRECT // 2 if self.echoes(self.of(sentence)) else BRIEF
        return self.length > limit + 2 * len(reference.needed)

    def joins_beside(self, first: int, last: int, is_peer: Callable[[int, int], bool]) -> set[str]:
        """How the terms from `first` to `last` are joined to a peer on either side; "" if by nothing."""
        joins = set[str]()
        for edge, step in ((first, -1), (last, 1)):
            at, between = edge + step, set[str]()
            while 0 <= at < len(self.terms) and (self.terms[at].role in JOINS or self.terms[at].word in known.ARTICLES):
                at, between = at + step, between | {self.terms[at].role} & JOINS
            if 0 <= at < len(self.terms) and is_peer(edge, at):
                joins |= between or {""}
        return joins

    def lists(self, reference: str) -> bool:
        """Whether the reference stands as one item among others that neither explain it nor speak to the question."""
        if reference not in self.text or (self.is_responsive and self.asked.wants_several):
            return False
        text = _LEAD_IN.sub("", self.text.replace(reference, "\0"), count=1)
        for separator, fewest in _SEPARATORS.items():
            parts = [part.strip(". ") for part in re.split(separator, text)]
            others = [part for part in parts if part and "\0" not in part] if "\0" in parts else []
            may_explain = "," in separator or (parts[0] == "\0" and separator != " or ")
            foreign = sum(self._is_foreign(part) and not (may_explain and _EXPLAINS.match(part)) for part in others)
            is_address = separator == ", " and parts[0] == "\0" and "where" in self.asked.words
            is_sentence = "and" in separator and (self.is_responsive or not re.search(" (?:and|or) ", text))
            if foreign > len(others) / 2 and foreign >= fewest + is_address and not is_sentence:
                return True
        return False

    def _is_foreign(self, text: str) -> bool:
        return all(text != reading.text for reading in self.readings) and not self.echoes(read_terms(text))


def concludes(sentence: list[Term]) -> bool:
    return any(term.word in known.CONCLUDING for term in sentence)


def _asserted(terms: list[Term], asked: Asked) -> list[Term]:
    """The terms less what they deny ("not Paris", "Paris is not") or set aside ("more than Paris")."""
    kept, clause_start, muted = list[Term](), 0, False
    for at, term in enumerate(terms):
        if term.role in BREAKS:
            clause_start, muted = len(kept) + 1, muted and term.role == "or"
        elif term.role in ("not", "aside"):
            # "Marl was not inspected" does not withdraw Marl, when asked which island is missing.
            denied = [one for one in terms[at + 1 : at + 3] if one.role == "word" and one.word != "correct"]
            muted = True
            if term.role == "not" and not asked.is_negative and not (asked.words and asked.new(denied[:1])):
                del kept[clause_start:]
        elif muted and asked.is_negative and term.key in asked.keys:
            muted = False
        if not muted:
            kept.append(term)
    return kept
