"""The verdict: which rule fits the reference, and which readings of it count."""

import re
from collections.abc import Iterator, Sequence

from structlift.answering.grading import stance
from structlift.answering.grading.claims import PHRASE_TERMS, Asked, states
from structlift.answering.grading.terms import CONTENT, read_terms
from structlift.answering.grading.tokens import listed, tidy

_THINKING_END = "</think>"
_FINAL = re.compile(r"(?:^|[.\n] ?)[ #]{0,4}(?:final |short )?answer ?:\s*", re.IGNORECASE)
_CITATION = re.compile(r"(?<=\S) ?\[\d\d?\]")
_ARITHMETIC = re.compile(r"[\d%)] ?[-+*/×÷] ?[$(]?\d[^=\n]{0,40}= ?(?=[-$(]{0,3}\d)")
_THEREFORE = re.compile(r"[.,;\n] ?(?:so|therefore|thus|hence)\b,?", re.IGNORECASE)
_GLOSS = re.compile(r"(?<=\w) \(([^()]{1,80})\)")
_STATEMENT = re.compile(r"(?:The|It|Its|This|They|Their|There)\b[^,;]{0,200}? (?:is|are|was|were) (.+)")


def grade(answer: str, references: str | Sequence[str], *, question: str = "") -> bool:
    """Whether `answer` says what one of `references` says, and commits to it.

    With `question`, words and numbers that only repeat it are neither required nor held against the answer.
    """
    whole = tidy(answer).replace("**", "")
    reply, asked = _final_answer(whole), Asked(question)
    for reference in listed(references):
        wanted = tidy(reference).replace("**", "")
        if reply and wanted and (whole.casefold() == wanted.casefold() or _passes(reply, wanted, asked)):
            return True
    return False


def _final_answer(reply: str) -> str:
    reply = reply.rpartition(_THINKING_END)[2]
    if ":" in reply and len(parts := _FINAL.split(reply)) == 2:
        reply = parts[1]
    return (_CITATION.sub("", reply) if "[" in reply else reply).strip()


def _passes(reply: str, reference: str, asked: Asked) -> bool:
    given, wanted = reply.casefold(), reference.casefold()
    if given.rstrip(".") == wanted.rstrip("."):
        return True
    if stance.abstains(wanted):
        return stance.only_abstains(given)
    if stance.abstains(given):
        return False
    if (verdict := stance.opening_verdict(wanted)) is not None:
        return stance.verdicts(given) == {verdict}
    if label := stance.label(wanted):
        return stance.changes(given) == {label}
    return _states(reply, reference, asked) or any(_states(end, reference, asked) for end in _conclusion(reply))


def _states(reply: str, reference: str, asked: Asked) -> bool:
    terms = read_terms(_result(reply))
    if any(states(terms, read_terms(reading), asked) for reading in _readings(reference)):
        return True
    # A terse reply may give just the X of "The ... is X".
    statement = _STATEMENT.fullmatch(reference)
    if not statement or sum(term.role in CONTENT for term in terms) > PHRASE_TERMS:
        return False
    return states(terms, read_terms(statement[1]), asked)


def _conclusion(reply: str) -> list[str]:
    """What follows the last "so" or "therefore", if there is one."""
    return _THEREFORE.split(reply)[1:][-1:]


def _result(text: str) -> str:
    """Of a worked sum, what follows the last equals sign."""
    sums = list(_ARITHMETIC.finditer(text)) if "=" in text else []
    return text[sums[-1].end() :] if sums else text


def _readings(reference: str) -> Iterator[str]:
    """The reference; then without its bracketed glosses; then the abbreviation that closes it."""
    yield _result(reference)
    if "(" in reference and (gloss := _GLOSS.search(reference)):
        yield _GLOSS.sub("", reference)
        if (
            gloss[1].isalpha()
            and gloss[1].isupper()
            and gloss[1][0] == reference[0]
            and gloss.end() >= len(reference) - 1
        ):
            yield gloss[1]
