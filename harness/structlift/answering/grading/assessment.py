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
    if not readings or any(reply.lists(one, spellings) for one in spellings if one in reply.text):
        return Assessment(False, sure=not (readings and reply.is_responsive))
    verdicts = {RULES["explanation" if reply.explains(one) else one.kind](reply, one) for one in readings}
    if RIGHT in verdicts or Assessment(True) in verdicts:
        return Assessment(True, sure=RIGHT in verdicts and (not reply.abstains or readings[0].kind == "unanswerable"))
    declines = reply.abstains and (readings[0].kind == "quantity" or len(reply.terms) <= BRIEF)
    return Assessment(False, sure=WRONG in verdicts or declines or reply.is_dump)


def grade(answer: str, references: str | Sequence[str], *, question: str = "", context: str = "") -> bool:
    """The best guess of `assess`."""
    return assess(answer, references, question=question, context=context).right


def _copies(answer: str, context: str, reference_length: int) -> bool:
    """Whether most of a long answer is in the context, word for word."""
    answer, context = " ".join(answer.split()), " ".join(context.split()) if len(answer) > _QUOTATION else ""
    pieces = [answer[at : at + 60] in context for at in range(0, len(answer), 60)]
    return len(answer) > _QUOTATION + reference_length and sum(pieces) > 0.8 * len(pieces)
