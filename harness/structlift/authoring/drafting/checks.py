"""Reading a model's drafts, and the reasons to drop one."""

import json
import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, field_validator

from structlift.answering.grading import contains_answer, exact_match, token_f1
from structlift.answering.grading.overlap import normal_form
from structlift.authoring.drafting.places import Place
from structlift.model import Document, Question, Span
from structlift.recovery.anchoring import Locator
from structlift.text.folding import fold
from structlift.text.scripts import weight

# A small model does not know where to stop quoting, so the evidence comes last, and is bounded.
SCHEMA = {
    "type": "object",
    "properties": {
        "question": {"type": "string"},
        "answer": {"type": "string"},
        "evidence": {"type": "array", "items": {"type": "string"}, "maxItems": 4},
    },
    "required": ["question", "answer", "evidence"],
    "additionalProperties": False,
}

# A question copies if one run of its letters is in the evidence, and is this long or this share of it.
_COPIED_LETTERS = 60
_COPIED_SHARE = 0.6
_TELLING_WORD = 4
_ALIKE = 0.5
_MOST_OPENINGS = 200
LONGEST_QUESTION = 500
_NAME_OR_NUMBER = re.compile(r"\b(?!The\b|An\b)[A-Z]\w+|\b\d+(?:[.,]\d+)*\b")
_SENTENCE = re.compile(r"\S.*?(?:(?<=[\w)%]{2}[.!?])(?=\s+[A-Z])|(?<=[。！？])|$)", re.MULTILINE)
_THE_PASSAGE = re.compile(r"\b(?:the|this) (?:given |above )?(?:passage|excerpt)\b(?! of\b)", re.IGNORECASE)
_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)

_Text = Annotated[str, Field(min_length=1, max_length=5_000)]


class Draft(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    question: Annotated[str, Field(min_length=1, max_length=LONGEST_QUESTION)]
    answer: _Text
    evidence: list[_Text] = Field(min_length=1, max_length=20, validation_alias=AliasChoices("evidence", "quote"))

    @field_validator("evidence", mode="before")
    @classmethod
    def _as_list(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @field_validator("answer", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) and all(isinstance(part, str) for part in value) else value


def read_drafts(reply: str) -> list[Draft]:
    """The well-formed drafts among a reply's JSON objects, whatever lists, fences or prose surround them."""
    drafts, end = [], 0
    for opening in list(re.finditer(r"\{", reply))[:_MOST_OPENINGS]:
        if opening.start() < end:
            continue
        try:
            value, after = _DECODER.raw_decode(reply, opening.start())
            drafts.append(Draft.model_validate({name.lower(): part for name, part in value.items()}))
            end = after
        except (ValueError, ValidationError, RecursionError):
            continue
    return drafts


def locate_evidence(draft: Draft, place: Place, locator: Locator) -> list[Span] | None:
    """None unless every quotation is in the text, to the letter: a near miss may be a changed figure."""
    spans: list[Span] = []
    for quotation in draft.evidence:
        whole = [located for located in locator.locate(quotation) if located.found == 1]
        if not whole:
            return None
        spans += min(whole, key=lambda located: _distance(located.spans[0], place)).spans
    return list(dict.fromkeys(spans))


def evidence_for_answer(draft: Draft, place: Place, document: Document) -> list[Span] | None:
    """The one sentence or row shown that holds the answer to the letter. A small model finds facts but misquotes."""
    answer = re.compile(rf"(?<![\w.,]){re.escape(draft.answer.rstrip('.'))}(?![.,]?\w)", re.IGNORECASE)
    parts = (
        Span(*part.span())
        for shown in (place.span, *place.linked)
        for part in _SENTENCE.finditer(document.text, *shown)
    )
    holding = [span for span in parts if answer.search(document.text_of(span))]
    asked = {word for word in normal_form(draft.question) if weight(word) >= _TELLING_WORD}
    # A word that merely occurs there is no evidence: the sentence must be about what is asked.
    is_on_topic = len(holding) == 1 and len(asked.intersection(normal_form(document.text_of(holding[0])))) >= 2
    return holding if is_on_topic else None


def is_supported(question: Question) -> bool:
    """Words may be the model's own, but each name and number of the answer must be in the evidence."""
    (answer,), evidence = question.answers, "\n".join(question.evidence[0])
    if contains_answer(evidence, answer, question=question.text) is not False:
        return True
    parts = _NAME_OR_NUMBER.findall(answer)
    return all(contains_answer(f"{evidence}\n{question.text}", part) is not False for part in parts)


def leans_on_the_passage(question: Question) -> bool:
    """Whoever asks it will not have seen the passage."""
    return _THE_PASSAGE.search(question.text) is not None


def gives_itself_away(question: Question) -> bool:
    """Whether the question holds its own answer, other than as one of two to choose from."""
    asked, answer = (f" {' '.join(normal_form(text))} " for text in (question.text, question.answers[0]))
    return answer in asked and " or " not in asked


def copies(question: str, evidence: Iterable[str]) -> bool:
    asked = fold(question)
    for quoted in map(fold, evidence):
        run = SequenceMatcher(None, asked, quoted, autojunk=False).find_longest_match()
        if weight(asked[run.a : run.a + run.size]) >= min(_COPIED_LETTERS, _COPIED_SHARE * weight(asked)):
            return True
    return False


def repeats(question: Question, others: Iterable[Question]) -> bool:
    """Like wording with another answer is another question, as when only the year differs."""
    return any(
        normal_form(question.text) == normal_form(other.text)
        or (
            exact_match(question.answers[0], other.answers)
            and (question.evidence == other.evidence or token_f1(question.text, other.text) >= _ALIKE)
        )
        for other in others
    )


def kind_of(draft: Draft, evidence: Sequence[Span], place: Place, document: Document) -> str:
    """The kind that was asked for, unless the draft makes no use of the headings or linked texts."""
    if place.kind == "section":
        scope = {word for word in normal_form(" ".join(place.headings)) if weight(word) > 2 and not word.isdigit()}
        scope -= set(normal_form(" ".join(map(document.text_of, evidence))))
        uses = bool(scope.intersection(normal_form(draft.question))) and any(_meet(at, place.span) for at in evidence)
    else:
        uses = any(_meet(span, linked) for span in evidence for linked in place.linked)
    return place.kind if uses else "lookup"


def _meet(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _distance(span: Span, place: Place) -> int:
    return min(max(shown.start - span.end, span.start - shown.end, 0) for shown in (place.span, *place.linked))
