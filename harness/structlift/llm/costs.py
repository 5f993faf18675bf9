"""The most that some prompts can cost, whatever the server's tokenizer."""

import heapq
import unicodedata
from dataclasses import dataclass, fields

import orjson

from structlift.llm.model import Model, Schema
from structlift.llm.reuse import MOST_CHECKS
from structlift.llm.screening import RECOUNT_TOKENS, TRIAL_PROMPT, TRIAL_TOKENS
from structlift.llm.shortening import MOST_RECOUNTS

# The chat template's own tokens, with room for a system prompt of its own. A longer one is covered by the bytes of
# our instructions, which are four times their tokens.
TEMPLATE_TOKENS = 256


def most_tokens(text: str) -> int:
    """No token is shorter than a byte. Some tokenizers normalise the text first, which can lengthen it."""
    forms = [text] if text.isascii() else [text, *(unicodedata.normalize(form, text) for form in ("NFKC", "NFD"))]
    return max(len(form.encode()) for form in forms) + 1


@dataclass
class Bound:
    requests: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def add(self, prompt_tokens: int, completion_tokens: int, times: int = 1) -> None:
        self.requests += times
        self.prompt_tokens += times * (prompt_tokens + TEMPLATE_TOKENS)
        self.completion_tokens += times * completion_tokens

    def __add__(self, other: "Bound") -> "Bound":
        return Bound(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))


class CostBound:
    """Bounds what one model is asked, the requests that test the server included, but not retries."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._new, self._unchecked = Bound(), Bound()
        # The (prompt, reply) tokens of the largest prompts that may be recounted, and of those that may be checked.
        self._recountable: list[tuple[int, int]] = []
        self._checkable: list[tuple[int, int]] = []

    def add(self, prompt: str, schema: Schema | None = None, max_tokens: int | None = None) -> bool:
        """Count a prompt, and say whether its reply is cached."""
        reply, usable = self._model.cached(prompt, schema, max_tokens)
        size = most_tokens(prompt) + (len(orjson.dumps(schema)) if schema else 0)
        tokens = size, self._model.settings.reply_cap(max_tokens)
        if reply is None:
            self._new.add(*tokens)
        elif not usable:
            self._unchecked.add(*tokens)
            _keep_largest(self._checkable, tokens, 1)
        if reply is None or not reply.screened:
            _keep_largest(self._recountable, tokens, MOST_RECOUNTS)
        return reply is not None

    def add_unknown(self, prompt_tokens: int, max_tokens: int | None = None, times: int = 1) -> None:
        """Count prompts that depend on replies yet to come, given the most tokens that each can have."""
        tokens = prompt_tokens, self._model.settings.reply_cap(max_tokens)
        self._new.add(*tokens, times)
        for _ in range(min(times, MOST_RECOUNTS)):
            _keep_largest(self._recountable, tokens, MOST_RECOUNTS)

    def total(self, *, reusing: bool = True) -> Bound:
        """Without `reusing`, other runs' replies are taken to fail their check."""
        tests = Bound()
        if self._model.settings.embedded:
            return self._new
        for tokens in self._checkable:
            tests.add(*tokens, min(MOST_CHECKS, 2 * self._unchecked.requests))
        for prompt_tokens, _ in self._recountable:
            tests.add(prompt_tokens // 2 + 1, RECOUNT_TOKENS, times=2)
        if self._recountable:
            tests.add(most_tokens("."), RECOUNT_TOKENS)
            tests.add(most_tokens(TRIAL_PROMPT), TRIAL_TOKENS)
        return self._new + tests + (Bound() if reusing else self._unchecked)

    def cost(self, *, reusing: bool = True) -> float | None:
        total = self.total(reusing=reusing)
        return self._model.settings.cost(total.prompt_tokens, total.completion_tokens) if total.requests else 0.0


def _keep_largest(heap: list[tuple[int, int]], tokens: tuple[int, int], most: int) -> None:
    (heapq.heappush if len(heap) < most else heapq.heappushpop)(heap, tokens)
