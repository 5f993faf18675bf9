"""Noticing that a server read only part of a prompt.

The server's own token counts raise the suspicion: one is low for its text, or the highest is round or
shared by different prompts. A recount then settles it: the prompt's halves are sent apart, and their counts added.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from string import ascii_letters, digits
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from structlift.llm.token_model import Floats

MOST_RECOUNTS = 8
# Weaker suspicions may use only some of the recounts.
_RECOUNTS_IF_LONGEST, _RECOUNTS_IF_LOW = 6, 3
# No context window is this small. A count below the first is a gateway's placeholder.
_PLACEHOLDER_TOKENS, SMALLEST_WINDOW = 16, 100
_LOW, _FAR_TOO_LOW = 1.05, 1.3
_SAME_COUNT_TIMES, _OTHER_LENGTH = 3, 1.01
# Cutting a prompt in two can add a few tokens.
_RECOUNT_SLACK_TOKENS, _RECOUNT_SLACK = 4, 1.01
_MOST_REFITS, _ENOUGH_TO_PREDICT = 4, 20
_WINDOW_STEPS = (256, 1000)
_MARGIN = 0.8

# A character is classed by its first byte in UTF-8, which is ten times as fast as a regular expression.
_LATER_BYTES = bytes(range(0x80, 0xC0))
_CLASS_OF = {
    **dict.fromkeys([*ascii_letters.encode(), *range(0xC3, 0xE2), *range(0xEA, 0xEE)], "a"),  # Letters of any script
    **dict.fromkeys(digits.encode(), "0"),
    **dict.fromkeys(range(0xE3, 0xEA), "c"),  # Chinese and Japanese
}
_CLASSES = "".join(_CLASS_OF.get(byte, " ") for byte in range(256)).encode()


def was_shortened(prompt: str, prompt_tokens: int) -> bool:
    """Whether the count is too low for any tokenizer."""
    return _PLACEHOLDER_TOKENS < prompt_tokens < _MARGIN * fewest_tokens(prompt)


def fewest_tokens(text: str) -> int:
    """About the least that a tokenizer finds: a token for each word or number, and more for long ones."""
    classes = b" " + text.encode().translate(_CLASSES, _LATER_BYTES)
    starts = classes.count(b" a") + classes.count(b" 0")
    return starts + classes.count(b"a" * 16) + classes.count(b"0000") + classes.count(b"c") // 3


class Shortening:
    """`count` gives the server's token count for each of some prompts, or 0 where it gave none."""

    def __init__(self, count: Callable[[list[str]], list[int]]) -> None:
        from structlift.llm.token_model import TokenModel

        self._count, self._model = count, TokenModel()
        self._lengths: dict[int, list[int]] = defaultdict(list)
        self._seen = self._recounts = self._template_tokens = 0
        self._whole_counts: set[int] = set()
        # A server cuts every prompt that is too long to the same count.
        self.cut_counts: set[int] = set()

    def find(self, prompts: Sequence[str], counts: Sequence[int]) -> list[bool]:
        """Which of these prompts were cut, given the counts that the server reported."""
        import numpy as np

        from structlift.llm.token_model import features

        for prompt, count in zip(prompts, counts, strict=True):
            self._lengths[count].append(len(prompt))
        self._seen += len(prompts)
        reported, largest = np.array(counts), max(self._lengths)
        rows = np.array([features(prompt) for prompt in prompts]) / reported[:, None]
        verdicts: dict[int, bool] = {}

        def settle(index: int, allowance: int, otherwise: bool) -> None:
            true_count = self._recount(prompts[index]) if self._recounts < allowance else 0
            is_cut = true_count > _RECOUNT_SLACK * counts[index] + _RECOUNT_SLACK_TOKENS
            verdicts[index] = is_cut if true_count else otherwise
            if true_count:
                (self.cut_counts if is_cut else self._whole_counts).add(counts[index])
            if is_cut:
                self._model.learn(rows[index, None] * counts[index] / true_count)

        if self._is_ceiling(largest) and largest in counts:
            at_ceiling = (index for index, count in enumerate(counts) if count == largest)
            settle(max(at_ceiling, key=lambda index: len(prompts[index])), MOST_RECOUNTS, otherwise=False)
        excess = self._excess(rows, counts)
        for index in map(int, np.argsort(-excess)):
            if index in verdicts:
                continue
            if counts[index] in self.cut_counts:
                verdicts[index] = True
            elif excess[index] > _LOW:
                # A window that held a longer prompt whole has room for this one.
                is_longest = excess[index] * counts[index] > largest
                cuts_at_any_length = len(self.cut_counts) > 1
                is_likely = cuts_at_any_length or (is_longest and excess[index] > _FAR_TOO_LOW)
                settle(index, _RECOUNTS_IF_LONGEST if is_longest else _RECOUNTS_IF_LOW, otherwise=is_likely)
        cut = [bool(verdicts.get(index) or count in self.cut_counts) for index, count in enumerate(counts)]
        self._model.learn(rows[~np.array(cut)])
        return cut

    def _is_ceiling(self, count: int) -> bool:
        lengths = self._lengths[count]
        is_shared = len(lengths) >= min(_SAME_COUNT_TIMES, self._seen) and max(lengths) > _OTHER_LENGTH * min(lengths)
        is_round = any(count % step == 0 for step in _WINDOW_STEPS)
        return (is_shared or is_round) and count not in self.cut_counts | self._whole_counts

    def _excess(self, rows: "Floats", counts: Sequence[int]) -> "Floats":
        """Suspects are left out of the fit, where they would vouch for each other."""
        import numpy as np

        trusted = np.array([count not in self.cut_counts for count in counts])
        is_highest = (np.array(counts) == max(self._lengths)) & (self._seen >= _ENOUGH_TO_PREDICT)
        for _ in range(_MOST_REFITS):
            likeliest, margin = self._model.excess(rows, trusted)
            # A prompt that was cut to the window has the highest count, so that one is given no benefit of the doubt.
            excess = likeliest - np.where(is_highest, 0, margin)
            if not (suspects := trusted & (excess > (1 + _LOW) / 2)).any():
                break
            trusted &= ~suspects
        return excess

    def _recount(self, prompt: str) -> int:
        """At least the prompt's true count, or twice the window; 0 if the server does not say."""
        self._recounts += 1
        middle = len(prompt) // 2
        middle = max(prompt.rfind(" ", middle // 2, middle), 0) or middle
        first, second, *dot = self._count([prompt[:middle], prompt[middle:], *["."] * (not self._template_tokens)])
        self._template_tokens = self._template_tokens or dot[0]
        return first + second - self._template_tokens + 1 if first and second and self._template_tokens else 0
