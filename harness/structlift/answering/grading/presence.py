"""Whether a context holds a reference answer. Contexts are long, so only the text around a likely hit is read."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from structlift.answering.grading.quantities import same
from structlift.answering.grading.reference import Reference, read_question, read_reference
from structlift.answering.grading.terms import Term, read_terms
from structlift.answering.grading.tokens import listed, tidy

_PROSE_SHARE, _REACH, _MOST_HITS = 0.75, 14, 12  # The reach is in characters for each term.


def contains_answer(context: str, references: str | Sequence[str], *, question: str = "") -> bool | None:
    """Numbers match by value, phrases as whole words. None for answers such as "yes", which no text need spell."""
    readings = [one for text in listed(references) for one in read_reference(text, question) if one.needed]
    told = [one for one in readings if one.kind in ("quantity", "phrase", "list", "prose")]
    return any(_holds(context, one, read_question(question).scale) for one in told) if told else None


def _holds(text: str, reference: Reference, scale: float) -> bool:
    if reference.kind == "prose":
        lowered = text.lower()
        return sum(_start(term) in lowered for term in reference.needed) >= _PROSE_SHARE * len(reference.needed)
    return all(_has(text, item, scale) for item in reference.items)


def _has(text: str, item: list[Term], scale: float) -> bool:
    """Whether all the item's terms stand, in order, near some place where its most telling one may begin."""
    anchor, reach = max(item, key=lambda term: len(_start(term))), _REACH * len(item)
    spelled = re.escape(_start(anchor))
    patterns = [rf"{spelled}(?<![a-z\d]{spelled})" + r"(?![,.]?\d)" * bool(anchor.quantity)]
    if (wanted := anchor.quantity) and not wanted.dates:  # Its first two digits, before and after rounding.
        leads = {tuple(f"{abs(wanted.number) + slip * wanted.step:.9e}"[0:3:2]) for slip in (-0.5, 0, 0.49)}
        patterns += [
            rf"{a}(?<![1-9].)[,. ]?{b}" if wanted.digits > 1 else rf"{a}(?<![1-9].)(?![\d,])" for a, b in leads
        ]
    for hit in islice(re.finditer("|".join(patterns), text.lower()), _MOST_HITS):
        start = max(hit.start() - 2 * reach, 0)
        start += text[start : max(hit.start() - reach, 0)].rfind(" ") + 1
        near = iter(read_terms(tidy(text[start : hit.end() + 2 * reach])))
        if all(any(_is(one, term, scale) for one in near) for term in item):
            return True
    return False


def _start(term: Term) -> str:
    if term.quantity and term.quantity.dates:
        return str(next(filter(None, term.quantity.dates[0][::2]), ""))
    return term.word if term.quantity else term.word.lower()[: max(len(term.key) - 1, 3)]


def _is(given: Term, wanted: Term, scale: float) -> bool:
    if not (given.quantity and wanted.quantity):
        return given.key == wanted.key
    found, spellings = given.quantity, [given.quantity]
    if found.scale == 1 < max(wanted.quantity.scale, scale) and found.digits > 2:  # A table's heading has its scale.
        spellings += [replace(found, scale=power, dates=()) for power in (1e3, 1e6, 1e9)]
    return any(same(one, wanted.quantity, scale, falling=wanted.quantity.number > 0) for one in spellings)
