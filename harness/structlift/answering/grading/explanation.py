"""The signs by which an answer in free words is judged, and their weights in a long one."""

from structlift.answering.grading import stance
from structlift.answering.grading.quantities import SLIP, same
from structlift.answering.grading.reference import Reference
from structlift.answering.grading.reply import BRIEF, Reply
from structlift.answering.grading.terms import denies

# A logistic regression on FinanceBench's replies, which `python -m benchmarks grading` refits and cross-validates.
WEIGHTS = {"constant": 0.0, "figures": 1.8, "side": 1.3, "words": 2.8, "evasion": -1.5}
USUAL = 0.3  # The share of a reference's words or figures that tells neither way.


def signs(reply: Reply, reference: Reference) -> dict[str, float]:
    """Whether the reply has the reference's figures, takes its side, uses its words, or evades the question."""
    given = [term.quantity for term in reply.written if term.quantity]
    amounts = [term.quantity for term in reply.asked.new(reference.terms) if term.quantity and not term.quantity.dates]
    found = [any(same(one, it, 1e6, True, SLIP) for one in given) for it in amounts if it.measure or it.digits > 1]
    figures, side = sum(found) / len(found) - USUAL if found else 0, _side(reply, reference)
    used = [bool(reply.find(term)) for term in {term.key or term.word: term for term in reference.needed}.values()]
    words = sum(used) / len(used) - USUAL if used and not (side and reference.kind in ("yes_no", "choice")) else 0
    evasion = reply.abstains + bool(stance.DEFERS.search(reply.lowered))
    return {"constant": 1, "figures": figures, "side": side, "words": words, "evasion": evasion}


def _side(reply: Reply, reference: Reference) -> float:
    """From 1, if the reply says yes, chooses or denies as the reference does, to -1 if it does the opposite."""
    change = next((term.key for term in reference.needed if term.key in ("up", "down")), "")
    if {"up", "down"} - reply.places.keys() == {change}:  # It says that something fell, and nowhere that it rose.
        return -1
    if reference.kind == "choice":
        named = [at for at, term in enumerate(reply.terms) if term.key in reply.asked.options]
        alone = [reply.terms[at].key for at in named if not any(0 < abs(at - other) <= 3 for other in named)]
        return 1 if alone[:1] == [reference.needed[0].key] else -1  # The first option named outside a list of them.
    if reference.kind == "yes_no":
        given = stance.verdicts(reply.lowered)[:1] or [*reply.claims(reply.asked.topic)]
        return 2 * given.count(stance.verdicts(reference.text.casefold())[0]) / len(given) - 1 if given else 0
    denied = reply.asked.keys.intersection(term.key for term in reference.terms) or reply.asked.topic
    is_denied = False in reply.claims(denied) or (reply.length <= 2 * BRIEF and denies(reply.written))
    return (1 if is_denied else -1) if denies(reference.terms) else 0
