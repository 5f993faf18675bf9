"""One rule for each kind of reference answer."""

from collections.abc import Callable
from dataclasses import dataclass

from structlift.answering.grading import stance
from structlift.answering.grading import vocabulary as known
from structlift.answering.grading.quantities import compete, same
from structlift.answering.grading.reference import Kind, Reference
from structlift.answering.grading.reply import BRIEF, Reply, concludes
from structlift.answering.grading.terms import BREAKS, CONTENT, JOINS, Term, split, stem

_PHRASE_SHARE, _PROSE_SHARE, _MOST = (
    0.5,
    0.35,
    0.6,
)  # Of a reference's new words, enough to guess that a reply is right.
_GIST_WORDS = 6  # So are this many, however long the reference.
_SLIP = 0.01  # How far rounding along the way may move the result of a calculation.
_OPPOSITES = {stem(word): {*map(stem, row)} for row in known.CONTRASTS for word in row}


@dataclass(frozen=True, slots=True)
class Assessment:
    """The rules' best guess, and whether it is firm enough to need no judge."""

    right: bool
    sure: bool = False


RIGHT, WRONG, LIKELY_WRONG = Assessment(True, sure=True), Assessment(False, sure=True), Assessment(False)


def _unanswerable(reply: Reply, reference: Reference) -> Assessment:
    return RIGHT if reply.abstains and not stance.slips_in_a_guess(reply.lowered) else WRONG


def _change(reply: Reply, reference: Reference) -> Assessment:
    given = stance.changes(reply.text.casefold())
    agrees = given == stance.changes(reference.text.casefold()) and not reply.buries(0, reference)
    return Assessment(agrees, sure=bool(given))


def _yes_no(reply: Reply, reference: Reference) -> Assessment:
    wanted, given = stance.verdicts(reference.text.casefold())[0], set(stance.verdicts(reply.lowered))
    if reply.buries(0, reference) or (reply.length > BRIEF and not reply.is_responsive and not given):
        return Assessment(False, sure=reply.is_dump and not (reply.is_responsive and reference.needed))
    if given:
        agrees = given == {wanted} and not _reverses(reply, reference)
        return Assessment(agrees, sure=not agrees or _share(reply, reference) > _MOST or reply.length <= BRIEF)
    # With no yes or no, a sentence may repeat the question as a claim or as a denial.
    sentences = [reply.written[one.start : one.stop] for one in split(reply.written, {"stop"})]
    by_weight = [*filter(concludes, sentences[-1:]), *sentences[:1], *sentences[:0:-1]]
    for sentence in () if reply.opens_by_abstaining else by_weight:
        if reply.echoes(sentence) and not any(term.word in ("whether", "if", "need") for term in sentence):
            denies = any(term.role == "not" for term in sentence[: len(sentence) // (1 + reply.asked.is_negative)])
            said = {term.key for term in sentence if term.role == "word"}
            turns = any(_OPPOSITES.get(key, set()) & said for key in reply.asked.keys - said)
            return Assessment((denies == turns) == wanted and not _reverses(reply, reference))
    return Assessment(bool(reference.needed) and _share(reply, reference) >= _PROSE_SHARE and not reply.abstains)


def _choice(reply: Reply, reference: Reference) -> Assessment:
    """The first option that the reply names outside a list of them is its choice."""
    for sentence in [one for one in reply.sentences[-1:] if concludes(reply.of(one))] + reply.sentences:
        named = [at for at in sentence if reply.terms[at].key in reply.asked.options]
        if alone := [at for at in named if not any(0 < abs(at - other) <= 3 for other in named)]:
            is_chosen = reply.terms[alone[0]].key == reference.needed[0].key and not reply.abstains
            return WRONG if reply.buries(alone[0], reference) else Assessment(is_chosen)
    return LIKELY_WRONG


def _quantity(reply: Reply, reference: Reference) -> Assessment:
    terms, asked, wanted = reply.terms, reply.asked, reference.needed[0].quantity
    assert wanted is not None
    ours, is_worked = reply.find(reference.needed[0]), "=" in reply.places
    alike = {at: one for at, term in enumerate(terms) if (one := term.quantity) and compete(one, wanted)}
    background = {at for at in alike if at and terms[at - 1].word in known.BACKGROUND and not wanted.dates}
    others = {at for at in alike if at not in ours and not asked.holds(terms[at])} - background
    stated = _stated(reply, others.union(ours) - background)
    nouns = [term for term in asked.new(reference.terms) if term.key not in ("", "up", "down")]
    if not ours:
        results = [alike[at] for at in stated[:1] if is_worked and wanted.step < 1]
        is_near = any(same(result, wanted, asked.scale, asked.falling, _SLIP) for result in results)
        is_coarser = bool(others) and "when" in asked.words and all(same(wanted, alike[at]) for at in others)
        is_plain = not (nouns or wanted.dates or "when" in asked.words) and len(reply.readings) == 1
        return Assessment(is_near or is_coarser, sure=bool(others) and is_plain and not is_near)
    at = next((at for at in stated if at in ours), ours[0])
    is_operand = any(term.word == "=" for term in terms[max(at - 1, 0) : at + 4])
    if reply.hedges(at) or (not is_operand and reply.joins_beside(at, at, lambda _, peer: peer in others | background)):
        return WRONG
    if reply.buries(at, reference):
        return Assessment(False, sure=reply.is_dump)
    if at == 0 and len(terms) <= len(reference.terms) and not all(map(reply.find, nouns)) and len(terms) > 1:
        return Assessment(all(term in nouns for term in asked.new(terms[1:])))  # As "14 ports", for "14 vessels".
    if stated[:1] == [at]:
        return Assessment(True, sure=others.isdisjoint(stated) and (reply.is_responsive or reply.length <= BRIEF))
    return Assessment(reply.is_responsive and not is_worked and at not in background)


def _stated(reply: Reply, candidates: set[int]) -> list[int]:
    """The quantities that the reply puts forward: those after its last "so" or "=", or else its first."""
    stated: list[int] = []
    for sentence in reply.sentences:
        if found := [at for at in sentence if at in candidates]:
            marks = [at for at in range(sentence.start, found[-1]) if reply.terms[at].word in ("=", *known.CONCLUDING)]
            if marks or not stated or ("=" in reply.places and reply.echoes(reply.of(sentence))):
                stated = [at for at in found if at > max(marks, default=-1)]
    return stated


def _phrases(reply: Reply, reference: Reference) -> Assessment:
    """A phrase or a list: every item, or most of each, with nothing enumerated beside it."""
    found, terms = [_locate(reply, item) for item in reference.items], reply.terms
    given = [_gives_most_of(reply, item, places) for item, places in zip(reference.items, found, strict=True)]
    if not (all(given) if reference.kind == "list" else any(given)) or _contradicts(reply, reference):
        return LIKELY_WRONG
    ours = [at for places in found for at in places.values()]
    first, last, numbers = min(ours), max(ours), [at for at in ours if terms[at].quantity]
    if numbers != sorted(numbers) and len({term.key for term in reference.needed}) > 2 * (reference.kind == "list"):
        return LIKELY_WRONG  # In "north 5, south 7" only the order says which is whose.
    if reply.hedges(first) or reply.buries(first, reference):
        return Assessment(False, sure=reply.hedges(first) or reply.is_dump)
    allowed = {term.key for one in reply.readings for term in one.terms} | reply.asked.keys - reply.asked.options
    roles = {term.role for term in reference.needed}

    def is_peer(edge: int, at: int) -> bool:
        is_alike = terms[at].role in roles or (0 in (edge, at) and terms[at].role in CONTENT)
        is_new = terms[at].key not in allowed or bool(numbers) or terms[at].role == "character"
        return is_alike and is_new and abs(at - edge) > 1

    inner = {term.role for term in terms[first:last]} - {term.role for term in reference.terms}
    joins = reply.joins_beside(first, last, is_peer) | (inner & {"or"})
    rest = terms[:first] + terms[last + 1 :]
    is_heap = len(rest) > len(reference.terms) and all(term.role == "name" for term in rest)
    has_strays = reference.kind == "list" and not rest and len(split(terms, JOINS)) > len(split(reference.terms, JOINS))
    count = sum(term.role in ("comma", "or") for term in rest)
    is_bare = count >= 2 and len(reply.asked.new(rest)) <= 2 * count and not reply.asked.wants_several
    is_sentence = reply.echoes(rest) and len(rest) > 2 and not is_bare
    is_listing = bool(joins) and not is_sentence and not (joins == {"comma"} and "where" in reply.asked.words)
    if is_heap or has_strays or is_listing or ("or" in joins and reply.length <= 2 * BRIEF):
        return Assessment(False, sure=is_heap or (not is_sentence and (count > 1 or joins != {"comma"})))
    is_whole, is_apt = len(ours) == len(reference.needed), reply.is_responsive or reply.length <= len(ours) + BRIEF / 2
    return Assessment(is_whole or is_apt, sure=is_whole and is_apt and not joins and first in reply.opening)


def _locate(reply: Reply, item: list[Term]) -> dict[int, int]:
    """Where each of a phrase's terms is, by its number, in the place where most of them stand closest."""
    places, reach = [reply.find(term) for term in item], 2 * len(item) + 2
    parts_names = {"and", "or"} if all(term.role == "name" for term in item) else set()

    def around(centre: int) -> dict[int, int]:
        nearest = {n: min(found, key=lambda at: abs(at - centre)) for n, found in enumerate(places) if found}
        gaps = {at: [term.role for term in reply.terms[min(at, centre) : max(at, centre)]] for at in nearest.values()}
        return {n: at for n, at in nearest.items() if len(gaps[at]) <= reach and parts_names.isdisjoint(gaps[at])}

    spots = map(around, sorted(at for found in places for at in found[:BRIEF]))
    return max(spots, key=lambda spot: (len(spot), min(spot.values()) - max(spot.values())), default={})


def _gives_most_of(reply: Reply, item: list[Term], found: dict[int, int]) -> bool:
    """Whether the terms that are missing were left out or cut to initials, and not replaced by others."""
    for number, term in ((n, term) for n, term in enumerate(item) if n not in found):
        slots = {found[number - step] + step for step in (1, -1) if number - step in found}.difference(found.values())
        taken = reply.asked.new([reply.terms[at] for at in slots if 0 <= at < len(reply.terms)])
        is_replaced = any(other.role == term.role == "name" or reply.length <= len(item) + 1 for other in taken)
        is_vital = term.role in ("quantity", "character") or term.word in known.SYMBOLS or term.word == "A"
        if is_vital or (is_replaced and not any(len(min(one.word, term.word, key=len)) == 1 for one in taken)):
            return False
    return bool(found) and len(found) >= _PHRASE_SHARE * len(item)


def _prose(reply: Reply, reference: Reference) -> Assessment:
    """Shared words only hint at shared meaning, so this is a guess unless all are shared."""
    share, said = _share(reply, reference), reply.asked.new(reply.terms)
    ours = sorted({at for term in reference.needed for at in reply.find(term)})
    if ours and reply.buries(ours[0], reference):
        return Assessment(False, sure=reply.is_dump)
    if not ours or reply.opens_by_abstaining or _reverses(reply, reference) or _contradicts(reply, reference):
        return LIKELY_WRONG
    amounts = [term for term in reference.needed if term.quantity and (term.quantity.measure or term.quantity.step < 1)]
    is_terse = len(said) <= 2 * len(reference.needed)
    strays = [reply.terms[at] for at in reply.places.get("", ()) if at not in ours]
    if is_terse and reply.asked.new(strays) and not all(map(reply.find, amounts)):
        return LIKELY_WRONG  # The words are there, around another number.
    is_excerpt = len(ours) >= len(said) > 0 and bool(reply.asked.words)
    has_gist = share >= _PROSE_SHARE or len({reply.terms[at].key for at in ours}) >= _GIST_WORDS
    is_right = is_excerpt or any(map(reply.find, amounts[:1])) or (has_gist if reply.is_responsive else share > _MOST)
    return Assessment(is_right, sure=share == 1 and is_terse)


def _share(reply: Reply, reference: Reference) -> float:
    distinct = {term.key or term.word: term for term in reference.needed}.values()
    return sum(bool(reply.find(term)) for term in distinct) / len(distinct) if distinct else 1


def _direction(terms: list[Term]) -> str:
    return next((term.key for term in terms if term.key in ("up", "down")), "")


def _reverses(reply: Reply, reference: Reference) -> bool:
    """Whether the reference says that something rose and the reply only that it fell, or the other way."""
    wanted = _direction(reference.needed)
    return bool(wanted and _direction(reply.terms)) and wanted not in reply.places


def _contradicts(reply: Reply, reference: Reference) -> bool:
    """Whether the reply has the opposite of one of the reference's words, turns its formula or lacks its denial."""
    both = reference.terms, reply.written
    wanted, given = ({term.key for term in terms} for terms in both)
    is_terse = reply.length <= len(reference.terms) + 1  # In a sentence, any "in" or "for" may be about something else.
    missing = [key for key in (wanted - given) & _OPPOSITES.keys() if is_terse or key not in ("in", "for")]
    if any(_OPPOSITES[key] & (given - wanted - reply.asked.keys) for key in missing):
        return True
    if not wanted.isdisjoint("<>≤≥≠") or "_{" in reference.text or "\\" in reference.text:
        formula, text = ("".join(term.word for term in terms if term.role not in BREAKS) for terms in both)
        return formula not in text
    denies = [any(term.role == "not" for term in terms) for terms in both]
    return denies == [True, False] and not reply.asked.is_negative and reference.kind != "prose"


RULES: dict[Kind, Callable[[Reply, Reference], Assessment]] = {"phrase": _phrases, "list": _phrases, "prose": _prose}
RULES |= {"unanswerable": _unanswerable, "yes_no": _yes_no, "change": _change, "choice": _choice, "quantity": _quantity}
