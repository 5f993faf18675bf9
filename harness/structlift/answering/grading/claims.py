"""Whether a reply states a reference's words and figures, without denying them or offering others."""

from functools import cached_property

from structlift.answering.grading import vocabulary as known
from structlift.answering.grading.figures import Figure, Quantity, Setting, compete, same
from structlift.answering.grading.terms import CONTENT, Term, read_terms
from structlift.answering.grading.tokens import tidy

PHRASE_TERMS = 4  # A reference with more new terms than this, unless it is a list, is prose...
PROSE_SHARE = 0.75  # ...and this share of its plain words is enough.
SPARE_TERMS = 20  # What a reply may add, beyond twice the reference's length, before it is a dump.
_JOINS = frozenset({"and", "or", "comma", "stop"})
_BREAKS = _JOINS | {"pause"}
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
    keys = {term.key for term in reference if term.key}
    asserted = _asserted(reply, reference, asked)
    said = {term.key for term in asserted if term.key}
    if said.isdisjoint(keys) and not any(term.figure for term in content):
        return False
    required = [term for term in _essentials(reference) if not asked.holds(term)] or content
    roles = {term.role for term in reference}
    is_list = "comma" in roles or ("and" in roles and len(content) <= 2 * PHRASE_TERMS)
    is_prose = len(required) > PHRASE_TERMS and not (is_list and _all_items(reference))
    wanted = [term.figure for term in required if term.figure]
    setting = asked.setting if wanted else _EXACT
    if not _has_words(said, required, reference[0], is_prose):
        return False
    in_order = not (is_list and all(term.figure for term in required))
    if not _has_figures(asserted, wanted, setting, in_order) or not _agrees(reply, reference, asked):
        return False
    figures = [term.figure for term in content if term.figure]
    ours = [
        term.role in CONTENT
        and (any(same(term.figure, one, setting) for one in figures) if term.figure else term.key in keys)
        for term in reply
    ]
    extra = [at for at, term in enumerate(reply) if term.role in CONTENT and not ours[at] and not asked.holds(term)]
    if len(extra) > SPARE_TERMS + 2 * len(content) or _rival_figure(reply, ours, extra, wanted):
        return False
    if not is_prose and _rival_phrase(reply, ours, set(extra), "or" in roles):
        return False
    return not _other_thing(reply, ours, extra, content)


def _asserted(reply: list[Term], reference: list[Term], asked: Asked) -> list[Term]:
    """The reply less what it denies ("not Paris", "Paris is not") or sets aside ("more than Paris")."""
    muting = {term.role for term in reply} & {"not", "aside"}
    muting -= {term.role for term in reference}
    if not muting:
        return reply
    asked_in_negative = any(term.role == "not" for term in asked.terms)
    kept: list[Term] = []
    clause_start, muted = 0, False
    for term in reply:
        if term.role in _BREAKS:
            clause_start, muted = len(kept), muted and term.role == "or"
        elif term.role in muting:
            muted = True
            if term.role == "not" and not asked_in_negative:
                del kept[clause_start:]
        elif muted and asked_in_negative and term.key in asked.keys and term.key not in known.ARTICLES:
            muted = False
        if not muted:
            kept.append(term)
    return kept


def _essentials(reference: list[Term]) -> list[Term]:
    """The content, less what a figure already says: its direction, and the name of what it counts."""
    figures = [term.figure for term in reference if isinstance(term.figure, Quantity)]
    if not figures:
        return [term for term in reference if term.role in CONTENT]
    signed = any(figure.direction for figure in figures)
    kept = []
    counted = False
    for term in reference:
        implied = signed and (term.word in known.DIRECTIONS or term.word in known.LOSSES)
        is_noun = counted and (term.role == "word" or not term.word.isascii()) and term.word not in ("am", "pm")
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


def _has_figures(asserted: list[Term], wanted: list[Figure], setting: Setting, in_order: bool) -> bool:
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
    return " ".join(["", *(term.word for term in terms if term.role not in _BREAKS), ""])


def _rival_figure(reply: list[Term], ours: list[bool], extra: list[int], wanted: list[Figure]) -> bool:
    """Whether a figure that could also be the answer is put forward, and not as background to the right one."""
    matched = [at for at, term in enumerate(reply) if term.figure and ours[at]]
    if not wanted or not matched:
        return False
    for at in extra:
        figure = reply[at].figure
        if figure is None or reply[at].word in ("one", "first", "second", "一"):
            continue
        if not any(compete(figure, one) and compete(figure, reply[matched[0]].figure or one) for one in wanted):
            continue
        before = [term.word for term in reply[max(at - 3, 0) : at]]
        if before and (before[-1] in known.PLACES or not known.BACKGROUND.isdisjoint(before)):
            continue
        if at < matched[0] or not _is_comment(reply, matched[0], at):
            return True
    return False


def _is_comment(reply: list[Term], answer_at: int, at: int) -> bool:
    """Whether the figure at `at` explains the one before it: a change, a whole, or a part of a later sentence."""
    between = reply[answer_at + 1 : at]
    figure = reply[at].figure
    if any(term.role == "or" for term in between[-2:]):
        return False
    if isinstance(figure, Quantity) and figure.direction and any(term.key in ("up", "down") for term in between):
        return True
    if not any(term.role in _BREAKS for term in between):
        return any(term.role == "filler" and term.word != "to" for term in between)
    return any(term.word in ("(", "which", "because", "not") for term in between)


def _rival_phrase(reply: list[Term], ours: list[bool], extra: set[int], may_choose: bool) -> bool:
    """Whether something else is listed beside the reference's words."""
    last = max(at for at, term in enumerate(reply) if term.role in CONTENT)
    for at, join in enumerate(reply[:last]):
        if join.role not in _JOINS:
            continue
        left, right = _item(reply, at, -1), _item(reply, at, 1)
        near = [next((at for at in item if reply[at].role in CONTENT), None) for item in (left, right)]
        if near[0] is None or near[1] is None:
            continue
        if join.role == "or" and not may_choose and ours[near[0]] != ours[near[1]] and join.word != "/":
            return not (reply[near[0]].figure and reply[near[1]].figure) or False
        for mine, other, item in ((near[0], near[1], right), (near[1], near[0], left)):
            if ours[mine] and not any(ours[at] for at in item) and _is_peer(reply, mine, other, item, join, extra):
                return True
    return False


def _item(reply: list[Term], join: int, step: int) -> list[int]:
    """The places of the terms on one side of a join, nearest first, up to the next break."""
    at = join + step
    while 0 <= at < len(reply) and reply[at].role in _JOINS:
        at += step
    item = []
    while 0 <= at < len(reply) and reply[at].role not in _BREAKS:
        item.append(at)
        at += step
    return item


def _is_peer(reply: list[Term], mine: int, other: int, item: list[int], join: Term, extra: set[int]) -> bool:
    """Whether `item` reads as one more of the same kind, and not as a clause or a description."""
    if reply[mine].figure or reply[other].figure:
        return False
    opens_sentence = mine == 0 or reply[mine - 1].role == "stop"
    if reply[mine].role == "name" and not opens_sentence and reply[other].role != "name":
        return False
    if join.role in ("and", "or"):
        return all(reply[at].word in known.ARTICLES for at in item[: item.index(other)])
    bare = all(reply[at].role in CONTENT for at in item)
    both_names = join.role == "comma" and other == item[0] > mine and reply[mine].role == reply[other].role == "name"
    return (bare and (other in extra or len(item) == 1)) or (both_names and other in extra)


def _other_thing(reply: list[Term], ours: list[bool], extra: list[int], content: list[Term]) -> bool:
    """Whether a reply with no sentence around it is mostly other words: "13 dogs", "Rome Paris Oslo"."""
    if any(term.role not in CONTENT for term in reply[:-1]) or not all(term.word.isascii() for term in reply):
        return False
    words = [at for at in extra if not reply[at].figure]
    if any(term.figure for term in content):
        return bool(words) and sum(ours) < len(content) and all(reply[at].key not in ("up", "down") for at in words)
    return len(words) > len(content) + 1 or sum(reply[at].role == "name" for at in words) > len(content)
