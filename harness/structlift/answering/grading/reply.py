"""A reply as sentences: what it asserts, and whether it only lists candidates or copies text."""

import re
from collections.abc import Callable, Iterator

from structlift.answering.grading import stance
from structlift.answering.grading import vocabulary as known
from structlift.answering.grading.quantities import same
from structlift.answering.grading.reference import PHRASE_WORDS, Asked, Reference
from structlift.answering.grading.terms import BREAKS, CONTENT, JOINS, Term, denies, read_terms, split, stem

_FINAL = re.compile(r"(?:^|[.\n] ?)[ #]{0,4}(?:final |short )?answer ?:\s*", re.IGNORECASE)
_OPENER = re.compile(r"\W*(based on|according to|here (is|are)|as an ai|to (calc|determ|assess)|(yes|no|sure)[,.!])")
_INFERS = re.compile(r"therefore|in summary|in conclusion|this indicates|the provided|factors|(?:\d|illion) = \$?\d")
_EXPLAINS = re.compile(r"[a-z]+ \w+ |(?:This|That|These|It|They) |.*\b(?i:answer|context|because|according)\b")
_LEAD_IN = re.compile(r"^[^,;\0]{0,40}(?:(?:could|might|may) be|answer is|one of|:) (?!one of)")
_SEPARATORS = {" or ": 1, "; | / ": 2, "\n": 2, ", ": 2, ",? (?:or|and) |, ": 2}  # With the fewest rivals that tell.
_ECHO, _ECHO_WORDS = 0.4, 10  # A text with this share of a question's words, of ten at most, speaks to it.
# In content words: a reply that needs no shape, one that opens with its answer, one that also restates the question,
# and one that also reasons.
BRIEF, _DIRECT, _RESPONSIVE, _ESSAY = 8, 50, 70, 300
_DOUBTS = {"whether", "if", "need"}
OPPOSITES = {stem(word): {*map(stem, row)} for row in known.CONTRASTS for word in row}


class Reply:
    """`written` are its terms less abstentions; `terms` also lack whatever it denies or sets aside."""

    def __init__(self, text: str, asked: Asked, readings: list[Reference]) -> None:
        text = parts[1] if ":" in text and len(parts := _FINAL.split(text)) == 2 else text
        self.asked, self.lowered, self.readings = asked, text.casefold(), readings
        self.text = "".join(clause for clause in stance.CLAUSE_END.split(text) if not stance.abstains(clause.lower()))
        self.abstains, self.written = self.text != text, read_terms(self.text.strip())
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
        self.spoken = [self.written[one.start : one.stop] for one in split(self.written, {"stop"})]
        leads_in, returns = bool(_OPENER.match(self.lowered)), any(map(self.echoes, self.spoken[-2:]))
        self.is_responsive = leads_in or any(map(self.echoes, [self.of(self.opening), *self.spoken[:1]]))
        self.reasons = leads_in or (bool(_INFERS.search(self.lowered)) and (self.is_responsive or returns))
        self.is_dump = self.length > (_ESSAY if self.is_responsive or any(map(self.echoes, self.spoken)) else _DIRECT)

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
        return bool(shared) and len(shared) >= _ECHO * min(len(self.asked.topic), _ECHO_WORDS)

    def claims(self, keys: set[str]) -> Iterator[bool]:
        """For each sentence that repeats most of `keys`, whether it affirms them."""
        for sentence in self.spoken:
            said = [term.key for term in sentence]
            turns = any(OPPOSITES.get(key, set()).intersection(said) for key in keys.difference(said))
            shared = {key: at for at, key in enumerate(said) if key in keys}
            if shared and 2 * (len(shared) + turns) > min(len(keys), _ECHO_WORDS) and _DOUBTS.isdisjoint(said):
                yield (denies(sentence[: max(shared.values()) + 4]) and not self.asked.is_negative) == turns

    def explains(self, reference: Reference) -> bool:
        """Whether this is a long answer in the model's own words, to a reference that can be put in many ways."""
        is_wordy = reference.kind == "phrase" and (len(reference.terms) > PHRASE_WORDS or denies(reference.terms))
        is_open = is_wordy or reference.kind in ("yes_no", "choice", "list", "prose")
        is_apt = (self.reasons or self.is_responsive) and not self.buries(0, reference)
        return is_open and is_apt and self.length > 2 * BRIEF

    def hedges(self, at: int) -> bool:
        near = self.terms[max(at - BRIEF, 0) : at + 2]
        return any(term.role == "hedge" and term.word not in self.asked.words for term in near)

    def buries(self, at: int, reference: Reference) -> bool:
        """Whether the term at `at` merely occurs in a stretch of text, as when the context is copied."""
        unprompted = _DIRECT if at in self.opening else BRIEF
        limit = _ESSAY if self.reasons else _RESPONSIVE if self.is_responsive else unprompted
        return self.length > limit + len(reference.needed)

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

    def lists(self, reference: str, references: list[str]) -> bool:
        """Whether the reference stands as one item among others that neither explain it nor speak to the question."""
        text = _LEAD_IN.sub("", self.text.replace(reference, "\0"), count=1)
        is_wordy = reference.count(" ") >= BRIEF  # Nobody gives so many of a reference's words by answering.
        for separator, fewest in _SEPARATORS.items():
            parts = [part.strip(". ") for part in re.split(separator, text)]
            others = [part for part in parts if part and "\0" not in part] if "\0" in parts else []
            may_explain = "," in separator or (parts[0] == "\0" and separator != " or ")
            rivals = [part for part in others if part not in references and not (may_explain and _EXPLAINS.match(part))]
            foreign = sum(not self.echoes(read_terms(part)) for part in rivals)
            is_address = separator == ", " and parts[0] == "\0" and "where" in self.asked.words
            is_sentence = "and" in separator and (self.is_responsive or not re.search(" (?:and|or) ", text))
            is_sentence |= self.is_responsive and self.asked.wants_several
            is_outnumbered = foreign > len(others) / 2 and foreign >= fewest + is_address
            if (is_outnumbered and not is_sentence) or (is_wordy and foreign and len(others) > 1):
                return True
        return False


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
