"""Turning contexts into graded answers, with enough requests ahead to keep a model busy."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future

from structlift.answering.grading import assess
from structlift.answering.judge import judge_prompt, read_verdict
from structlift.llm import Model, ModelSettings, Reply, fill
from structlift.retrieval.packing import render
from structlift.study.conditions import Condition
from structlift.study.rows import ANSWERED, NO_ANSWER, Row
from structlift.study.searching import Searched
from structlift.study.settings import Study

Waiting = tuple[Searched, list[Row], list[tuple[Row, Future[Reply]]]]

# Rows leave in order, so a slow reply holds back the rest; this many may pass it meanwhile.
_ROWS_AHEAD = 8192


class Prompts:
    def __init__(self, study: Study) -> None:
        self._answer, self._closed_book = study.prompt("answer"), study.prompt("closed_book")

    def of(self, row: Row, condition: Condition, searched: Searched) -> str:
        if condition.mode == "closed-book":
            return fill(self._closed_book, question=row.question)
        return fill(self._answer, context=render(searched.texts[row.text], row.context), question=row.question)


def answer(
    study: Study, conditions: Sequence[Condition], documents: Iterable[Searched], open: Callable[[ModelSettings], Model]
) -> Iterator[tuple[Searched, list[Row]]]:
    """Each question's rows, in order. Asking begins with the first document, while later ones are searched."""
    prompts, judge_template = Prompts(study), study.prompt("judge")
    models = [open(condition.answerer) if condition.answerer else None for condition in conditions]
    judge = open(study.judge_model) if study.judge_model else None

    def ask(rows: list[Row], searched: Searched) -> Waiting:
        asked = zip(rows, conditions, models, strict=True)
        replies = [(r, model.submit(prompts.of(r, c, searched))) for r, c, model in asked if model and r.awaits_answer]
        return searched, rows, replies

    def grade_and_refer(searched: Searched, rows: list[Row], replies: list[tuple[Row, Future[Reply]]]) -> Waiting:
        verdicts = []
        for row, reply in replies:
            _grade(row, reply.result(), render(searched.texts[row.text], row.context))
            if judge and row.reply and row.decided_by == "guess":
                verdicts.append((row, judge.submit(judge_prompt(judge_template, row.question, row.reply, row.answers))))
        return searched, rows, verdicts

    ahead = max(_ROWS_AHEAD // len(conditions), 1)
    asked = _held_back((ask(rows, searched) for searched in documents for rows in searched.rows), ahead)
    for searched, rows, verdicts in _held_back((grade_and_refer(*waiting) for waiting in asked), ahead):
        for row, verdict in verdicts:
            _apply_verdict(row, verdict.result())
        yield searched, rows


def _held_back(items: Iterable[Waiting], most: int) -> Iterator[Waiting]:
    """Passes on each item once its replies are in, or when `most` others wait behind it."""
    waiting: deque[Waiting] = deque()
    for item in items:
        waiting.append(item)
        while waiting and (len(waiting) > most or all(reply.done() for _, reply in waiting[0][2])):
            yield waiting.popleft()
    yield from waiting


def _grade(row: Row, reply: Reply, context: str) -> None:
    row.status, row.detail = reply.status, reply.detail
    if row.status == ANSWERED:
        found = assess(reply.text, row.answers, question=row.question, context=context)
        row.reply, row.correct, row.decided_by = reply.text, found.right, "rules" if found.sure else "guess"
    elif row.status in NO_ANSWER:
        row.correct, row.decided_by = False, "rules"


def _apply_verdict(row: Row, reply: Reply) -> None:
    """A judge that fails leaves the rules' verdict."""
    if not reply.ok:
        row.judge_failure, row.detail = reply.status, reply.detail
    elif (verdict := read_verdict(reply.text)) is None:
        row.judge_failure, row.detail = "unreadable", f"The judge gave no verdict: {reply.text[:100]!r}"
    else:
        row.correct, row.decided_by = verdict, "judge"
