"""Whether a reply is right, and whether the rules are sure of that."""

from collections.abc import Sequence

from structlift.answering.grading.kinds import RIGHT, RULES, WRONG, Assessment
from structlift.answering.grading.reference import read_question, read_reference
from structlift.answering.grading.reply import BRIEF, Reply
from structlift.answering.grading.tokens import listed, tidy

# In characters: what a reply may quote beyond its reference's length, and where a model has run away.
_QUOTATION, _RUNAWAY = 300, 20_000


def assess(answer: str, references: str | Sequence[str], *, question: str = "", context: str = "") -> Assessment:
    """Whether `answer` says what one of `references` says, and commits to it.

    What only repeats the `question` is neither required nor held against the answer. A copy of the `context` is wrong.
    """
    readings = [reading for text in listed(references) for reading in read_reference(text, question)]
    text, spellings = tidy(answer.rpartition("</think>")[2]), [reading.text.rstrip(".") for reading in readings]
    if text and text.removeprefix("The answer is ").rstrip(".") in spellings:
        return RIGHT
    if not text or not readings or len(text) > _RUNAWAY or _copies(answer, context, max(map(len, spellings))):
        return WRONG
    reply = Reply(text, read_question(question), readings)
    if reply.abstains and (not reply.written or reply.lowered.rstrip(".\"'").endswith("answerable")):
        readings = [reading for reading in readings if reading.kind == "unanswerable"]
    if not readings or any(map(reply.lists, spellings)):
        return WRONG
    verdicts = set()
    for reading in readings:
        verdicts.add(RULES[reading.kind](reply, reading))
        if RIGHT in verdicts:
            return Assessment(True, sure=not reply.abstains or reading.kind == "unanswerable")
    declines = reply.abstains and (readings[0].kind == "quantity" or len(reply.terms) <= BRIEF)
    is_hopeless = WRONG in verdicts or declines or (reply.is_dump and not reply.is_responsive)
    return Assessment(True) if Assessment(True) in verdicts else Assessment(False, sure=is_hopeless)


def grade(answer: str, references: str | Sequence[str], *, question: str = "") -> bool:
    """The best guess of `assess`."""
    return assess(answer, references, question=question).right


def _copies(answer: str, context: str, reference_length: int) -> bool:
    """Whether most of a long answer is in the context, word for word."""
    if len(answer) <= _QUOTATION + reference_length:
        return False
    answer, context = " ".join(answer.split()), " ".join(context.split())
    pieces = [answer[at : at + 60] in context for at in range(0, len(answer), 60)]
    return sum(pieces) > 0.8 * len(pieces)
