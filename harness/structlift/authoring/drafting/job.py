"""Drafting for a whole study, into a question file that may already hold questions and people's edits."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path

from structlift.authoring.drafting.checks import LONGEST_QUESTION, SCHEMA
from structlift.authoring.drafting.drafter import REASONS, Drafter, Tally, question_id, reply_cap
from structlift.authoring.drafting.places import Prompts
from structlift.authoring.question_file import (
    as_text,
    is_editable,
    line_of,
    locked,
    own_fields,
    parse_lines,
    read_lines,
)
from structlift.errors import InputError
from structlift.llm import Model, ModelSettings, open_model
from structlift.llm.costs import CostBound, most_tokens
from structlift.model import Question
from structlift.readers import pair_ids
from structlift.retrieval.tokens import count_tokens
from structlift.study.inputs import Case, find_cases
from structlift.study.settings import Study
from structlift.writing.files import write_atomically

_MOST_DOCUMENTS_AT_ONCE = 32
_BYTES_A_CHARACTER = 4


@dataclass
class Outcome:
    """`drafted` are new; `already_drafted` were in the file. `short` says how many each document still lacks."""

    file: str
    drafted: int = 0
    already_drafted: int = 0
    kinds: Counter[str] = field(default_factory=Counter)
    dropped: dict[str, int] = field(default_factory=lambda: dict.fromkeys(REASONS, 0))
    failed: Counter[str] = field(default_factory=Counter)
    failure_details: dict[str, str] = field(default_factory=dict)
    short: dict[str, int] = field(default_factory=dict)
    unreadable: dict[str, str] = field(default_factory=dict)
    requests: int = 0
    cache_hits: int = 0
    notices: list[str] = field(default_factory=list)


@dataclass
class CostEstimate:
    """`requests` and `prompt_tokens` are the first drafts'. The rest are bounds, with every check and further try."""

    questions: int = 0
    requests: int = 0
    cache_hits: int = 0
    most_requests: int = 0
    prompt_tokens: int = 0
    most_prompt_tokens: int = 0
    most_completion_tokens: int = 0
    cost: float | None = None


class Job:
    def __init__(self, study: Study, out: Path, per_document: int, documents: int | None) -> None:
        if not is_editable(out):
            cause = "drafts are added only to JSON Lines in structlift's own fields; give a new --out FILE.jsonl"
            raise InputError(out, cause)
        self._study, self._out, self._count = study, out, per_document
        self._run = f"draft {out}"  # Resuming into the same file reuses replies without asking again.
        cases, self._prompts = find_cases(study), Prompts(study)
        # A larger sample contains a smaller one.
        drawn = set(sorted(cases, key=lambda id: random.Random(f"{study.seed} sample {id}").random())[:documents])
        self._cases = {id: case for id, case in cases.items() if id in drawn}
        questions = [question for _, question, _ in parse_lines(out, read_lines(out))]
        paired = pair_ids((question.doc for question in questions), cases)
        self._known: dict[str, list[Question]] = {id: [] for id in cases}
        for question in questions:
            if question.doc in paired:
                self._known[paired[question.doc]].append(question)
        self._unreadable: dict[str, str] = {}
        self._ids = {question.id for question in questions}

    def estimate(self, settings: ModelSettings, cache: Path | None) -> CostEstimate:
        expected = CostEstimate()
        probe = most_tokens(self._prompts.closed_book) + _BYTES_A_CHARACTER * LONGEST_QUESTION
        with open_model(settings, cache, run=self._run) as model:
            bound = CostBound(model)
            for case in self._unfinished():
                drafter = self._drafter(case)
                for attempt, prompt in drafter.all_prompts() if drafter else ():
                    is_cached = bound.add(prompt, SCHEMA, reply_cap(model))
                    bound.add_unknown(probe)
                    if attempt == 0:
                        expected.questions += 1
                        expected.cache_hits += is_cached
                        expected.prompt_tokens += 0 if is_cached else count_tokens(prompt, self._study.tokenizer)
        total = bound.total(reusing=False)
        expected.requests, expected.most_requests = expected.questions - expected.cache_hits, total.requests
        expected.most_prompt_tokens, expected.most_completion_tokens = total.prompt_tokens, total.completion_tokens
        expected.cost = bound.cost(reusing=False)
        return expected

    def run(self, settings: ModelSettings, cache: Path | None, progress: Callable[[int, int], None]) -> Outcome:
        cases = list(self._unfinished())
        outcome = Outcome(str(self._out), already_drafted=sum(self._count - self._lacks(id) for id in self._cases))
        threads = ThreadPoolExecutor(min(settings.concurrency // self._count + 2, _MOST_DOCUMENTS_AT_ONCE))
        try:
            # The model closes first, which releases the threads that wait for it.
            with open_model(settings, cache, run=self._run) as model:
                jobs = [threads.submit(self._draft, case, model) for case in cases]
                for done, job in enumerate(as_completed(jobs), 1):
                    _add(outcome, *job.result())
                    progress(done, len(jobs))
        finally:
            threads.shutdown(cancel_futures=True)
        outcome.short = {id: self._lacks(id) for id in self._cases if self._lacks(id)}
        outcome.unreadable, outcome.notices = self._unreadable, model.notices
        outcome.requests, outcome.cache_hits = model.usage.requests, model.usage.cache_hits
        return outcome

    def _lacks(self, doc: str) -> int:
        return sum(question_id(doc, number) not in self._ids for number in range(1, self._count + 1))

    def _unfinished(self) -> Iterator[Case]:
        return (case for id, case in self._cases.items() if self._lacks(id))

    def _drafter(self, case: Case) -> Drafter | None:
        """One document that cannot be read does not hold up the others."""
        try:
            return Drafter(self._study, case, self._count, self._known[case.document.id], self._prompts)
        except InputError as error:
            self._unreadable[case.document.id] = str(error)
            return None

    def _draft(self, case: Case, model: Model) -> tuple[list[Question], Tally]:
        if (drafter := self._drafter(case)) is None:
            return [], Tally()
        return [question for kept in drafter.rounds(model) if kept for question in self._append(kept)], drafter.tally

    def _append(self, questions: list[Question]) -> list[Question]:
        """The file is read afresh, as someone may be reviewing or drafting meanwhile."""
        with locked(self._out.parent):
            text = as_text(read_lines(self._out))
            new = [question for question in questions if f'"{question.id}"' not in text]
            write_atomically(self._out, text + as_text([line_of(own_fields(question)) for question in new]))
            self._ids.update(question.id for question in questions)
        return new


def _add(outcome: Outcome, questions: list[Question], tally: Tally) -> None:
    outcome.drafted += len(questions)
    outcome.kinds.update(question.tags["kind"] for question in questions)
    for reason, count in tally.dropped.items():
        outcome.dropped[reason] += count
    outcome.failed.update(tally.failed)
    outcome.failure_details.update(tally.details)
