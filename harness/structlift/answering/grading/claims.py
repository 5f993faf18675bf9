"""Whether a reply states a reference's words and figures, and stands by them."""

from functools import cached_property

from structlift.answering.grading import vocabulary as known
from structlift.answering.grading.figures import Amount, Quantity, Setting, same
from structlift.answering.grading.rivals import Marked, other_thing, rival_figure, rival_phrase
from structlift.answering.grading.terms import BREAKS, CONTENT, Term, read_terms
from structlift.answering.grading.tokens import tidy

PHRASE_TERMS = 4  # A reference with more new terms than this, unless it is a list, is prose...
PROSE_SHARE = 0.75  # ...and this share of its plain words is enough.
SPARE_TERMS = 20  # What a reply may add, beyond twice the reference's length, before it is a dump.
_EXACT = Setting()


class Asked:
    """The question, read only if a rule needs it."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def terms(self) -> list[Term]:
        return read_terms(tidy(self.text))

    @cached_property
    def keys(self) -> set[str]:
        return {term.key for term in self.terms if term.key}

    @cached_property
    def setting(self) -> Setting:
        words = {term.word for term in self.terms}
        scale = max(
            (known.SCALES[word] for word in words & known.SCALES.keys() if word != "b" and word != "k"), default=1
        )
        falls = "down" in self.keys or not words.isdisjoint(known.LOSSES)
        return Setting(scale, falls and "up" not in self.keys and words.isdisjoint(known.PROFITS))

    def holds(self, term: Term) -> bool:
        if term.figure is None:
            return term.key in self.keys
        return any(other.figure and same(other.figure, term.figure, _EXACT) for other in self.terms)


def states(reply: list[Term], reference: list[Term], asked: Asked) -> bool:
    content = [term for term in reference if term.role in CONTENT]
    if not content or len(reply) > 10 * (len(reference) + SPARE_TERMS):
        return False
    asserted = _asserted(reply, reference, asked)
    said = {term.key for term in asserted if term.role in CONTENT}
    if not any(term.figure or term.key in said for term in content):
        return False
    new = [term for term in _essentials(reference) if not asked.holds(term)]
    required = new or content
    roles = {term.role for term in reference}
    is_list = "comma" in roles or ("and" in roles and len(content) <= 2 * PHRASE_TERMS)
    words = sum(term.role != "character" for term in required)
    is_prose = words > PHRASE_TERMS and not (is_list and _all_items(reference))
    wanted = [term.figure for term in required if term.figure]
    setting = asked.setting if wanted else _EXACT
    # In "north 5, south 7" only the order says which figure is whose.
    in_order = not is_list or len({term.key for term in required if term.key}) > 1
    if not (
        _has_words(said, required, reference[0], is_prose)
        and _has_figures(asserted, wanted, setting, in_order)
        and _agrees(reply, reference, asked)
    ):
        return False
    marked = _mark(reply, content, asked, setting)
    return not (
        _is_dump(marked, (SPARE_TERMS if new else SPARE_TERMS // 4) + 2 * len(content))
        or rival_figure(marked, wanted)
        or (not is_prose and rival_phrase(marked, "or" in roles, is_list))
        or other_thing(marked, content)
    )


def _mark(reply: list[Term], content: list[Term], asked: Asked, setting: Setting) -> Marked:
    keys = {term.key for term in content}
    figures = [term.figure for term in content if term.figure]
    given = [(at, term) for at, term in enumerate(reply) if term.role in CONTENT]
    ours = {
        at
        for at, term in given
        if (any(same(term.figure, one, setting) for one in figures) if term.figure else term.key in keys)
    }
    return Marked(reply, ours, {at for at, term in given if not asked.holds(term)})


def _is_dump(reply: Marked, spare: int) -> bool:
    """Whether the answer is buried: among too much else, or between other sentences."""
    if not reply.extra:
        return False
    terms, first, last = reply.terms, min(reply.ours), max(reply.ours)
    stops = [at for at, term in enumerate(terms) if term.role == "stop"]
    opening_end = next((at for at in stops if at > first), len(terms))
    start = max((at for at in stops if at < first), default=0)
    end = next((at for at in stops if at > last), len(terms))

    def added(low: int, high: int) -> float:
        return sum(0.25 if terms[at].role == "character" else 1 for at in reply.extra if low <= at < high)

    if added(0, opening_end) <= 2:
        return added(0, len(terms)) > 3 * spare  # The answer comes first, and the rest explains it.
    return added(0, len(terms)) > spare or min(added(0, start), added(end, len(terms))) > 2


def _asserted(reply: list[Term], reference: list[Term], asked: Asked) -> list[Term]:
    """The reply less what it denies ("not Paris", "Paris is not") or sets aside ("more than Paris")."""
    muting = {term.role for term in reply} & {"not", "aside"}
    muting -= {term.role for term in reference}
    if not muting:
        return reply
    asked_in_negative = any(term.role == "not" for term in asked.terms)
    kept: list[Term] = []
    clause_start, muted = 0, False
    for at, term in enumerate(reply):
        if term.role in BREAKS:
            clause_start, muted = len(kept), muted and term.role == "or"
        elif term.role in muting:
            muted = True
            if term.role == "not" and not asked_in_negative and _denies_answer(reply[at + 1 : at + 2], asked):
                del kept[clause_start:]
        elif muted and asked_in_negative and term.key in asked.keys and term.role in CONTENT:
            muted = False
        if not muted:
            kept.append(term)
    return kept


def _denies_answer(following: list[Term], asked: Asked) -> bool:
    """Whether a "not" withdraws its subject, unlike "Marl was not inspected" when asked which island is missing."""
    if not asked.text or not following or following[0].role != "word":
        return True
    return asked.holds(following[0]) or following[0].word in ("correct", "right", "true")


def _essentials(reference: list[Term]) -> list[Term]:
    """The content, less what a figure already says: its direction, and the name of what it counts."""
    figures = [term.figure for term in reference if isinstance(term.figure, Amount)]
    if not figures:
        return [term for term in reference if term.role in CONTENT]
    signed = any(figure.direction for figure in figures)
    kept = []
    counted = False
    for term in reference:
        implied = term.word in known.LEADS or (signed and (term.word in known.DIRECTIONS or term.word in known.LOSSES))
        is_noun = counted and term.role in ("word", "character") and term.word not in ("am", "pm")
        if term.role in CONTENT and not implied and not is_noun:
            kept.append(term)
        counted = is_noun or (len(figures) == 1 and term.figure is figures[0] and not figures[0].is_year)
    return kept


def _all_items(reference: list[Term]) -> bool:
    return 3 * sum(term.role == "filler" for term in reference) <= sum(term.role in CONTENT for term in reference)


def _has_words(said: set[str], required: list[Term], opening: Term, is_prose: bool) -> bool:
    missing = [term for term in required if not term.figure and term.key not in said]
    if not missing or not is_prose:
        return not missing
    vital = any((term.role == "name" and term is not opening) or term.key in ("up", "down") for term in missing)
    return not vital and len(missing) <= (1 - PROSE_SHARE) * len(required)


def _has_figures(asserted: list[Term], wanted: list[Quantity], setting: Setting, in_order: bool) -> bool:
    given = [term.figure for term in asserted if term.figure]
    position = 0
    for figure in wanted:
        at = next((at for at in range(position, len(given)) if same(given[at], figure, setting)), None)
        if at is None:
            return False
        position = at if in_order else 0
    return True


def _agrees(reply: list[Term], reference: list[Term], asked: Asked) -> bool:
    """No hedge of the reply's own, the reference's denial kept, and a formula's order kept."""
    given, wanted = {term.role for term in reply}, {term.role for term in reference}
    if "hedge" in given - wanted:
        return False
    if "not" in wanted - given and not any(term.role == "not" for term in asked.terms):
        return False
    if any(term.key in "<>=≤≥≠^" for term in reference if term.key):
        return _spelling(reference) in _spelling(reply)
    return True


def _spelling(terms: list[Term]) -> str:
    return " ".join(["", *(term.word for term in terms if term.role not in BREAKS), ""])
