"""What a run would ask and cost, found without making a request."""

from dataclasses import dataclass
from hashlib import sha256

from structlift.retrieval.tokens import count_tokens
from structlift.study.asking import Prompts
from structlift.study.runner import Runner
from structlift.study.settings import Study


@dataclass
class CostEstimate:
    """`requests` are those not yet cached. `cost` assumes every reply reaches its cap, and is None if unpriced.

    `not_counted` names the kinds of request whose number cannot be known without making them.
    """

    questions: int
    conditions: list[str]
    not_counted: list[str]
    prompts: int = 0
    requests: int = 0
    cache_hits: int = 0
    prompt_tokens: int = 0
    most_completion_tokens: int = 0
    cost: float | None = 0.0


def estimate(study: Study, runner: Runner) -> CostEstimate:
    runner.survey()
    uncounted = [*runner.preparing_requests, *(["the judge"] if study.judge else [])]
    expected = CostEstimate(runner.question_count, [condition.name for condition in runner.conditions], uncounted)
    models = [runner.model(condition.answerer) if condition.answerer else None for condition in runner.conditions]
    prompts, seen = Prompts(study), set()
    for searched in runner.searched():
        for rows in searched.rows:
            for row, condition, model in zip(rows, runner.conditions, models, strict=True):
                if model is None:
                    continue
                expected.prompts += 1
                prompt = prompts.of(row, condition, searched)
                if (key := (id(model), sha256(prompt.encode()).digest())) in seen:
                    continue
                seen.add(key)
                if model.is_cached(prompt):
                    expected.cache_hits += 1
                    continue
                read, written = count_tokens(prompt, study.tokenizer), model.settings.reply_cap()
                expected.requests += 1
                expected.prompt_tokens += read
                expected.most_completion_tokens += written
                cost = model.settings.cost(read, written)
                expected.cost = None if cost is None or expected.cost is None else expected.cost + cost
    return expected
