"""One rule for each kind of reference answer."""

from dataclasses import dataclass

from structlift.answering.grading import stance
from structlift.answering.grading import vocabulary as known
from structlift.answering.grading.explanation import USUAL, WEIGHTS, signs
from structlift.answering.grading.quantities import SLIP, same
from structlift.answering.grading.reference import Reference
from structlift.answering.grading.reply import BRIEF, OPPOSITES, Reply
from structlift.answering.grading.terms import BREAKS, CONTENT, JOINS, Term, denies, split

# Of a reference's new words, enough to guess that a reply is right.
_PHRASE_SHARE, _PROSE_SHARE, _MOST = 0.5, 0.35, 0.6
_PLAINLY_WRONG = -3  # In log odds.


@dataclass(frozen=True, slots=True)
class Assessment:
    """The rules' best guess, and whether it is firm enough to need no judge."""

    right: bool
    sure: bool = False


RIGHT, WRONG, LIKELY_WRONG = Assessment(True, sure=True), Assessment(False, sure=True), Assessment(False)


def _stance(reply: Reply, reference: Reference) -> Assessment:
    """A yes or a no, a choice, a direction of change, or that there is no answer."""
    if reference.kind == "unanswerable":
        return RIGHT if reply.abstains and not stance.slips_in_a_guess(reply.lowered) else WRONG
    if reference.kind == "change":
        given, wanted = stance.changes(reply.text.casefold()), stance.changes(reference.text.casefold())
        return Assessment(given == wanted and not reply.buries(0, reference), sure=bool(given))
    said, is_brief = set(stance.verdicts(reply.lowered)), reply.length <= BRIEF
    is_apt = (is_brief or reply.is_responsive or stance.VERDICT.match(reply.lowered)) and not reply.buries(0, reference)
    agrees = (
        bool(is_apt) and len(said) < 2 and signs(reply, reference)["side"] == 1 and bool(said or not reply.abstains)
    )
    return Assessment(agrees, sure=is_brief and bool(said) and reference.kind == "yes_no")


def _explanation(reply: Reply, reference: Reference) -> Assessment:
    """Whatever the odds, a reply must have something of the reference, and not say no for yes."""
    seen = signs(reply, reference)
    log_odds = sum(WEIGHTS[name] * value for name, value in seen.items())
    is_opposite = seen["side"] == -1 and reference.kind == "yes_no" and bool(stance.verdicts(reply.lowered))
    has_grounds = max(seen["figures"], seen["side"], seen["words"]) > 0 and not is_opposite
    return Assessment(log_odds > 0 and has_grounds, sure=log_odds < _PLAINLY_WRONG and not denies(reference.terms))


def _quantity(reply: Reply, reference: Reference) -> Assessment:
    terms, asked, wanted = reply.terms, reply.asked, reference.needed[0].quantity
    assert wanted is not None
    ours, is_worked = reply.find(reference.needed[0]), "=" in reply.places
    alike = {at: one for at, term in enumerate(terms) if (one := term.quantity) and one.competes_with(wanted)}
    background = {at for at in alike if at and terms[at - 1].word in known.BACKGROUND and not wanted.dates}
    others = {at for at in alike if at not in ours and not asked.holds(terms[at])} - background
    stated = _stated(reply, others.union(ours) - background)
    nouns = [term for term in asked.new(reference.terms) if term.key not in ("", "up", "down")]
    if not ours:
        results = [alike[at] for at in stated[:1] if is_worked and wanted.step < 1]
        is_near = any(same(result, wanted, asked.scale, asked.falling, SLIP) for result in results)
        is_near |= bool(others) and "when" in asked.words and all(same(wanted, alike[at]) for at in others)  # A year.
        is_plain = not (nouns or wanted.dates or "when" in asked.words) and len(reply.readings) == 1
        return Assessment(is_near, sure=bool(others) and is_plain and not is_near)
    at = next((at for at in stated if at in ours), ours[0])
    is_operand = any(term.word == "=" for term in terms[max(at - 1, 0) : at + 4])
    if reply.hedges(at) or (not is_operand and reply.joins_beside(at, at, lambda _, peer: peer in others | background)):
        return WRONG
    if reply.buries(at, reference):
        return LIKELY_WRONG
    if at == 0 and len(terms) <= len(reference.terms) and not all(map(reply.find, nouns)) and len(terms) > 1:
        return Assessment(all(term in nouns for term in asked.new(terms[1:])))  # As "14 ports", for "14 vessels".
    if stated[:1] == [at]:
        return Assessment(True, sure=others.isdisjoint(stated) and (reply.is_responsive or reply.length <= BRIEF))
    return Assessment(reply.is_responsive and at not in background and (not is_worked or at in reply.sentences[-1]))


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
        return Assessment(False, sure=reply.hedges(first))
    allowed = {term.key for one in reply.readings for term in one.terms} | reply.asked.keys - reply.asked.options

    def is_peer(edge: int, at: int) -> bool:
        is_alike = terms[at].role in (CONTENT if 0 in (edge, at) else {term.role for term in reference.needed})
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
        return Assessment(False, sure=not reply.is_responsive and (is_heap or count > 1 or joins != {"comma"}))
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
    ours, said = sorted({at for term in reference.needed for at in reply.find(term)}), reply.asked.new(reply.terms)
    if not ours or reply.buries(ours[0], reference) or _contradicts(reply, reference):
        return LIKELY_WRONG
    seen, is_excerpt = signs(reply, reference), len(ours) >= len(said) > 0 and bool(reply.asked.words)
    has_other_figures, share = seen["figures"] < 0 and any(term.quantity for term in said), seen["words"] + USUAL
    has_gist = is_excerpt or seen["figures"] > 0 or share > (_PROSE_SHARE if reply.is_responsive else _MOST)
    is_same = all(map(reply.find, reference.needed)) and len(said) <= 2 * len(reference.needed)
    return Assessment(has_gist and not (has_other_figures or reply.abstains or seen["side"] < 0), sure=is_same)


def _contradicts(reply: Reply, reference: Reference) -> bool:
    """Whether the reply has the opposite of one of the reference's words, turns its formula or lacks its denial."""
    both = reference.terms, reply.written
    wanted, given = ({term.key for term in terms} for terms in both)
    is_terse = reply.length <= len(reference.terms) + 1  # In a sentence, any "in" or "for" may be about something else.
    missing = [key for key in (wanted - given) & OPPOSITES.keys() if is_terse or key not in ("in", "for")]
    if any(OPPOSITES[key] & (given - wanted - reply.asked.keys) for key in missing):
        return True
    if not wanted.isdisjoint("<>≤≥≠") or "_{" in reference.text or "\\" in reference.text:
        formula, text = ("".join(term.word for term in terms if term.role not in BREAKS) for terms in both)
        return formula not in text
    return [*map(denies, both)] == [True, False] and not reply.asked.is_negative and reference.kind != "prose"


RULES = dict.fromkeys(("unanswerable", "yes_no", "choice", "change"), _stance)
RULES |= {"quantity": _quantity, "phrase": _phrases, "list": _phrases, "prose": _prose, "explanation": _explanation}
