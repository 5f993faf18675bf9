"""Faults that show only when a reply is set beside the run's other replies."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

from structlift.llm.batches import Held
from structlift.llm.reply import PASSING, Reply
from structlift.llm.responses import as_cut_off, as_shortened, opens_as_a_thought
from structlift.llm.settings import ModelSettings
from structlift.llm.shortening import SMALLEST_WINDOW, Shortening

# A model that thinks does so even about this, and soon finishes.
TRIAL_PROMPT, TRIAL_TOKENS = "Reply with the word OK.", 1024
# Only the count is wanted, but some servers refuse a smaller cap.
RECOUNT_TOKENS = 16
_CAPPED_WORTH_A_TRIAL = 3
_FIRST_BATCH, _BATCH = 24, 128
_SECONDS_WHILE_BUSY, _SECONDS_WHILE_IDLE = 0.25, 1.0


class Screen:
    """`ask` sends prompts with a cap on their replies, past the cache."""

    def __init__(self, settings: ModelSettings, ask: Callable[[list[str], int], list[Reply]]) -> None:
        self._settings, self._ask = settings, ask
        self._shortening: Shortening | None = None
        self._passed: dict[int, list[bytes]] = defaultdict(list)
        self._screened = self._capped = 0
        # Whether the chat template opens a thought for the model, which is unknown until a reply has ended.
        self._thinks: bool | None = None

    def note(self, reply: Reply) -> None:
        if reply.ending == "after_thoughts":
            self._thinks = True
        elif reply.ok and reply.ending != "at_cap":
            self._thinks = bool(self._thinks)

    def concerns(self, reply: Reply) -> bool:
        return not self._settings.embedded and (self._may_be_cut(reply) or (reply.ok and reply.ending == "at_cap"))

    def patience(self, gathered: int, awaited: bool, in_flight: int) -> float:
        """The first replies have nothing to be compared with but each other."""
        if not in_flight:
            return 0 if awaited else _SECONDS_WHILE_IDLE
        if self._screened + gathered < _FIRST_BATCH:
            return math.inf
        return 0 if gathered >= _BATCH else _SECONDS_WHILE_BUSY

    def run(self, held: Sequence[Held]) -> list[Reply]:
        self._screened += len(held)
        self._capped += sum(one.reply.ending == "at_cap" for one in held)
        if self._thinks is None and self._capped >= _CAPPED_WORTH_A_TRIAL:
            self._thinks = self._ask([TRIAL_PROMPT], TRIAL_TOKENS)[0].ending == "after_thoughts"
        cut = self._shortened([one for one in held if self._may_be_cut(one.reply)])
        return [as_shortened(one.reply) if one.key in cut else self._unless_thought(one) for one in held]

    def passed_wrongly(self) -> list[bytes]:
        """The keys of replies that were passed on before their count was known for that of a cut prompt."""
        counts = self._shortening.cut_counts if self._shortening else ()
        return [key for count in counts for key in self._passed.pop(count, ())]

    def _may_be_cut(self, reply: Reply) -> bool:
        is_counted = self._settings.check_prompt_tokens and reply.prompt_tokens >= SMALLEST_WINDOW
        return is_counted and reply.status not in PASSING

    def _shortened(self, held: Sequence[Held]) -> set[bytes]:
        if not held:
            return set()
        self._shortening = self._shortening or Shortening(self._count)
        verdicts = self._shortening.find(
            [one.request.prompt for one in held], [one.reply.prompt_tokens for one in held]
        )
        for one, is_cut in zip(held, verdicts, strict=True):
            if not is_cut:
                self._passed[one.reply.prompt_tokens].append(one.key)
        return {one.key for one, is_cut in zip(held, verdicts, strict=True) if is_cut}

    def _count(self, prompts: list[str]) -> list[int]:
        return [reply.prompt_tokens for reply in self._ask(prompts, RECOUNT_TOKENS)]

    def _unless_thought(self, one: Held) -> Reply:
        reply = one.reply
        if reply.ok and reply.ending == "at_cap" and (self._thinks or opens_as_a_thought(reply.text)):
            return as_cut_off(reply, one.request)
        return reply
