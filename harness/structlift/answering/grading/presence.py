"""Whether a context holds a reference answer. Contexts are long, so only the text around a likely hit is read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from string import ascii_lowercase, digits

from structlift.answering.grading.quantities import same
from structlift.answering.grading.reference import Reference, read_question, read_reference
from structlift.answering.grading.terms import Term, read_terms
from structlift.answering.grading.tokens import listed, tidy

_PROSE_SHARE, _REACH, _MOST_HITS = 0.75, 14, 12  # The reach is in characters for each term.


def contains_answer(context: str, references: str | Sequence[str], *, question: str = "") -> bool | None:
    """Numbers match by value, phrases as whole words. None for answers such as "yes", which no text need spell."""
    readings = [one for text in listed(references) for one in read_reference(text, question) if one.needed]
    told = [one for one in readings if one.kind in ("quantity", "phrase", "list", "prose")]
    lowered, scale = context.lower(), read_question(question).scale

    def holds(reference: Reference) -> bool:
        if reference.kind == "prose":
            return sum(_start(term) in lowered for term in reference.needed) >= _PROSE_SHARE * len(reference.needed)
        return all(_has(context, lowered, item, scale) for item in reference.items)

    return any(map(holds, told)) if told else None


def _has(text: str, lowered: str, item: list[Term], scale: float) -> bool:
    """Whether all the item's terms stand, in order, near some place where its most telling one may begin."""
    anchor, reach = max(item, key=lambda term: len(_start(term))), _REACH * len(item)
    beginnings = [_start(anchor)]
    if (wanted := anchor.quantity) and not wanted.dates:  # Its first two digits, before and after rounding.
        leads = {f"{abs(wanted.number) + slip * wanted.step:.9e}"[0:3:2] for slip in (-0.5, 0, 0.49)}
        beginnings += [gap.join(lead[: wanted.digits]) for lead in sorted(leads) for gap in ("", ",", ".", " ")]
    for hit in islice((at for one in dict.fromkeys(beginnings) for at in _places(lowered, one)), _MOST_HITS):
        start = max(hit - 2 * reach, 0)
        start += text[start : max(hit - reach, 0)].rfind(" ") + 1
        near = iter(read_terms(tidy(text[start : hit + len(beginnings[0]) + 2 * reach])))
        if all(any(_is(one, term, scale) for one in near) for term in item):
            return True
    return False


def _places(text: str, beginning: str) -> Iterator[int]:
    """Where a word or a number begins so."""
    at, inside = -1, "123456789" if beginning[:1].isdecimal() else ascii_lowercase + digits
    while (at := text.find(beginning, at + 1)) >= 0:
        if not (at and text[at - 1] in inside) and (len(beginning) > 1 or not text[at + 1 : at + 2].isdecimal()):
            yield at


def _start(term: Term) -> str:
    if term.quantity and term.quantity.dates:
        return str(next(filter(None, term.quantity.dates[0][::2]), ""))
    return term.word if term.quantity else term.word.lower()[: max(len(term.key) - 1, 3)]


def _is(given: Term, wanted: Term, scale: float) -> bool:
    if not (given.quantity and wanted.quantity):
        return given.key == wanted.key
    lacks_scale = given.quantity.scale == 1 < max(wanted.quantity.scale, scale) and given.quantity.digits > 2
    in_table = [replace(given.quantity, scale=power, dates=()) for power in (1e3, 1e6, 1e9) if lacks_scale]
    return any(same(one, wanted.quantity, scale, wanted.quantity.number > 0) for one in (given.quantity, *in_table))
