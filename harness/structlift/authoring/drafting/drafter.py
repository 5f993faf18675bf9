"""Drafting one document's questions, in rounds: ask, check, ask closed book, and try again where one was dropped."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

from structlift.answering.grading import grade
from structlift.authoring.drafting.checks import (
    SCHEMA,
    Draft,
    copies,
    evidence_for_answer,
    gives_itself_away,
    is_supported,
    kind_of,
    leans_on_the_passage,
    locate_evidence,
    read_drafts,
    repeats,
)
from structlift.authoring.drafting.places import ATTEMPTS, Place, Prompts, choose_places
from structlift.authoring.question_file import DRAFT, pages_of
from structlift.llm import Model, Reply, fill
from structlift.model import Overlay, Question
from structlift.recovery.anchoring import Locator
from structlift.recovery.rules import recover_by_rules
from structlift.study.inputs import Case
from structlift.study.settings import Study
from structlift.study.workbench import Workbench

REASONS = {
    "unreadable": "the reply held no question with an answer and evidence",
    "evidence_not_found": "the evidence is not in the text",
    "answer_not_in_evidence": "a name or number of the answer is not in the evidence",
    "not_self_contained": "it speaks of the passage",
    "repeat": "it repeats another",
    "copied_wording": "it copies the evidence's wording",
    "closed_book": "it can be answered closed book",
}

_REPLY_TOKENS = 1_024


@dataclass
class Tally:
    """`dropped` counts drafts by reason. `failed` counts requests by status, and `details` explains each status."""

    dropped: Counter[str] = field(default_factory=Counter)
    failed: Counter[str] = field(default_factory=Counter)
    details: dict[str, str] = field(default_factory=dict)


def question_id(doc: str, number: int) -> str:
    """The same on every run, which is how a later run knows what is done."""
    return f"{DRAFT}{hashlib.sha256(doc.encode(errors='replace')).hexdigest()[:8]}-{number}"


def reply_cap(model: Model) -> int:
    return max(model.settings.max_tokens, _REPLY_TOKENS)


class Drafter:
    """`known` are the document's questions so far, rejected ones included."""

    def __init__(self, study: Study, case: Case, count: int, known: Sequence[Question], prompts: Prompts) -> None:
        bench = Workbench(study, case)
        self._document, self._known, self._prompts = bench.text(), list(known), prompts
        self._locator = Locator(self._document)
        places = choose_places(self._document, _neutral_overlay(study, bench), count, study.seed)
        ids, done = (question_id(case.document.id, n) for n in range(1, count + 1)), {item.id for item in known}
        self._wanted = {id: tries for id, tries in zip(ids, places, strict=False) if id not in done}
        self.tally = Tally()

    def prompts(self, attempt: int = 0) -> dict[str, str]:
        """By the id of each question that is still wanted."""
        wanted = self._wanted.items()
        return {id: self._prompts.of(tries[attempt], self._document) for id, tries in wanted if attempt < len(tries)}

    def all_prompts(self) -> Iterator[tuple[int, str]]:
        """Every draft that may be asked for, with the number of its attempt."""
        return ((attempt, text) for attempt in range(ATTEMPTS) for text in self.prompts(attempt).values())

    def rounds(self, model: Model) -> Iterator[list[Question]]:
        """The questions that each round keeps."""
        for attempt in range(ATTEMPTS):
            asked = {id: model.submit(text, SCHEMA, reply_cap(model)) for id, text in self.prompts(attempt).items()}
            probes = []
            for id, reply in asked.items():
                text = self._text(id, reply)
                if text is not None and (question := self._first_sound(id, text, self._wanted[id][attempt])):
                    probes.append((question, model.submit(fill(self._prompts.closed_book, question=question.text))))
            kept = []
            for question, reply in probes:
                if (text := self._text(question.id, reply)) is None:
                    continue
                if grade(text, question.answers, question=question.text):
                    self.tally.dropped["closed_book"] += 1
                else:
                    kept.append(question)
                    del self._wanted[question.id]
            yield kept

    def _text(self, id: str, asked: Future[Reply]) -> str | None:
        if (reply := asked.result()).ok:
            return reply.text
        self.tally.failed[reply.status] += 1
        self.tally.details[reply.status] = reply.detail
        if reply.status == "failed":  # The place is not at fault, so the next run asks the same again.
            del self._wanted[id]
        return None

    def _first_sound(self, id: str, reply: str, place: Place) -> Question | None:
        if not (drafts := read_drafts(reply)):
            self.tally.dropped["unreadable"] += 1
        for draft in drafts:
            if (question := self._as_question(id, draft, place)) is None:
                self.tally.dropped["evidence_not_found"] += 1
            elif not is_supported(question):
                self.tally.dropped["answer_not_in_evidence"] += 1
            elif leans_on_the_passage(question):
                self.tally.dropped["not_self_contained"] += 1
            elif repeats(question, self._known):
                self.tally.dropped["repeat"] += 1
            elif copies(question.text, question.evidence[0]):
                self.tally.dropped["copied_wording"] += 1
            elif gives_itself_away(question):
                self.tally.dropped["closed_book"] += 1
            else:
                self._known.append(question)
                return question
        return None

    def _as_question(self, id: str, draft: Draft, place: Place) -> Question | None:
        document = self._document
        spans = locate_evidence(draft, place, self._locator) or evidence_for_answer(draft, place, document)
        if spans is None:
            return None
        evidence = tuple(" ".join(document.text_of(span).split()) for span in spans)
        tags = {"kind": kind_of(draft, spans, place, document)}
        pages = pages_of(spans, document)
        return Question(id, document.id, draft.question, (draft.answer,), (evidence,), pages, tags, "model")


def _neutral_overlay(study: Study, bench: Workbench) -> Overlay:
    """The reference's, or else the rules': questions drawn from one parser's structure would favour it."""
    given = bench.anchoring(study.reference).overlay if study.reference else Overlay()
    recovered = given if given.sections and given.relations else recover_by_rules(bench.text())
    return Overlay(given.sections or recovered.sections, given.relations or recovered.relations)
