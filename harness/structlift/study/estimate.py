"""What a run would ask and cost, found without making a request."""

from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256

from structlift.answering.grading import assess
from structlift.answering.judge import judge_prompt
from structlift.llm import Model
from structlift.llm.costs import Bound, CostBound, most_tokens
from structlift.retrieval.packing import render
from structlift.retrieval.tokens import count_tokens
from structlift.study.asking import Prompts
from structlift.study.rows import Row
from structlift.study.runner import Runner
from structlift.study.settings import Study

# The judge's tokens for each token of a reply, which is quoted as JSON: with the same tokenizer, and with another.
_REQUOTED, _RETOKENIZED = 2, 8


@dataclass
class CostEstimate:
    """`requests` are the answers not yet cached, and `prompt_tokens` an estimate for them.

    `likely_cost` is theirs alone, at that estimate and with every reply at its cap.
    The `most_` fields and the other costs are upper bounds, which include the judge and the checks of the server.
    `cost` holds if other runs' cached replies pass their check, and `cost_if_model_changed` if they do not. Either is
    None if unpriced. `not_counted` names the kinds of request whose number cannot be known without making them.
    """

    questions: int
    conditions: list[str]
    not_counted: list[str]
    prompts: int = 0
    requests: int = 0
    cache_hits: int = 0
    prompt_tokens: int = 0
    most_judge_requests: int = 0
    most_requests: int = 0
    most_prompt_tokens: int = 0
    most_completion_tokens: int = 0
    likely_cost: float | None = 0.0
    cost: float | None = 0.0
    cost_if_model_changed: float | None = 0.0


def estimate(study: Study, runner: Runner) -> CostEstimate:
    runner.survey()
    names = [condition.name for condition in runner.conditions]
    expected = CostEstimate(runner.question_count, names, list(runner.preparing_requests))
    models = [runner.model(condition.answerer) if condition.answerer else None for condition in runner.conditions]
    judge = runner.model(study.judge_model) if study.judge_model else None
    bounds = {model: CostBound(model) for model in (*models, judge) if model}
    prompts, template, seen = Prompts(study), study.prompt("judge"), set[tuple[object, ...]]()
    # What the judge would be asked besides, if the cached answers were all asked again.
    rejudging = judge and CostBound(judge)

    def is_new(model: Model, *texts: str) -> bool:
        count = len(seen)
        seen.add((model, *(sha256(text.encode()).digest() for text in texts)))
        return len(seen) > count

    def add_judging(row: Row, model: Model, prompt: str, text: str) -> None:
        assert judge and rejudging
        frame = judge_prompt(template, row.question, "", row.answers)
        if not is_new(model, prompt, frame):
            return
        factor = _REQUOTED if judge.settings.model == model.settings.model else _RETOKENIZED
        reply, usable = model.cached(prompt)
        if not usable:
            (rejudging if reply else bounds[judge]).add_unknown(
                most_tokens(frame) + factor * model.settings.reply_cap()
            )
        if reply is None:
            expected.most_judge_requests += 1
        elif (
            reply.ok
            and not assess(reply.text, row.answers, question=row.question, context=render(text, row.context)).sure
        ):
            asked = judge_prompt(template, row.question, reply.text, row.answers)
            expected.most_judge_requests += is_new(judge, asked) and not bounds[judge].add(asked)

    for searched in runner.searched():
        for rows in searched.rows:
            for row, condition, model in zip(rows, runner.conditions, models, strict=True):
                if model is None or not row.awaits_answer:
                    continue
                expected.prompts += 1
                prompt = prompts.of(row, condition, searched)
                if judge:
                    add_judging(row, model, prompt, searched.texts[row.text])
                if not is_new(model, prompt):
                    continue
                if bounds[model].add(prompt):
                    expected.cache_hits += 1
                else:
                    expected.requests += 1
                    expected.prompt_tokens += (tokens := count_tokens(prompt, study.tokenizer))
                    cost = model.settings.cost(tokens, model.settings.reply_cap())
                    expected.likely_cost = _sum([expected.likely_cost, cost])
    most = sum((bound.total() for bound in bounds.values()), Bound())
    expected.most_requests = most.requests
    expected.most_prompt_tokens, expected.most_completion_tokens = most.prompt_tokens, most.completion_tokens
    expected.cost = _sum(bound.cost() for bound in bounds.values())
    expected.cost_if_model_changed = _sum(bound.cost(reusing=False) for bound in (*bounds.values(), rejudging) if bound)
    return expected


def _sum(costs: Iterable[float | None]) -> float | None:
    listed = list(costs)
    return None if None in listed else sum(filter(None, listed), 0.0)
