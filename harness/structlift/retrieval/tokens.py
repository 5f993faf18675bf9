"""Counting the tokens that a context costs."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from structlift.errors import StructliftError
from structlift.model import Span
from structlift.text.words import Class, Offsets, Words, as_array, in_pieces

# Characters per token in a word that starts with each class, near to what subword tokenizers give.
_CHARACTERS_PER_TOKEN = np.full(len(Class), 3)
_CHARACTERS_PER_TOKEN[[Class.LATIN, Class.LETTER]] = 9, 4


def token_starts(words: Words, tokenizer: str | None) -> Offsets:
    """The offset of each token, in order: by a Hugging Face tokenizer if one is named, else by estimate."""
    if tokenizer is not None and words.text:
        # A token's own start may lie in the space before its word, and so outside a span that begins with the word.
        offsets = _load(tokenizer).encode(words.text, add_special_tokens=False).offsets
        starts, ends = as_array(offsets).T
        return np.sort(starts + ((ends - starts > 1) & (words.classes.take(starts, mode="clip") == Class.SPACE)))
    starts_token = words.classes == Class.SYMBOL.value
    starts_token[words.starts] = True
    steps = _CHARACTERS_PER_TOKEN[words.classes[words.starts]]
    extra = (words.ends - words.starts - 1) // steps
    long = np.flatnonzero(extra)
    owners = np.repeat(long, extra[long])
    nth = np.arange(len(owners)) - np.searchsorted(owners, owners) + 1
    starts_token[words.starts[owners] + nth * steps[owners]] = True
    return np.flatnonzero(starts_token)


def count_tokens(text: str, tokenizer: str | None) -> int:
    return len(token_starts(Words(text), tokenizer))


class TokenCounter:
    """Prices spans of one text, which is tokenised once. A price includes the blank line that follows the span."""

    def __init__(self, text: str, tokenizer: str | None) -> None:
        self.text, self.tokenizer, starts, at = text, tokenizer, [], 0
        for piece in in_pieces(text):
            starts.append((token_starts(piece, tokenizer) + at).astype(np.int32))
            at += len(piece.text)
        self._starts = np.concatenate(starts)
        self._gap = count_tokens(".\n\n.", tokenizer) - count_tokens(". .", tokenizer) if tokenizer else 0

    def characters(self, tokens: int) -> int:
        """How long a stretch of this text with so many tokens is, on average."""
        return max(round(tokens * len(self.text) / max(len(self._starts), 1)), 1)

    def costs(self, spans: Sequence[Span]) -> list[int]:
        first, last = np.searchsorted(self._starts, as_array(spans).T.astype(np.int32))
        return list((last - first + self._gap).tolist())

    def head(self, span: Span, tokens: int) -> tuple[Span, int]:
        """As much of the start of a longer span as `tokens` pay for, with its price. No word or number is cut."""
        first = self._before(span.start)
        if tokens <= self._gap:
            return Span(span.start, span.start), 0
        end = min(int(self._starts[min(first + tokens - self._gap, len(self._starts) - 1)]), span.end)
        around = Words(self.text[span.start : end + 2])  # Enough to tell whether a number goes on.
        if len(split := around.starts[(around.starts < end - span.start) & (around.ends > end - span.start)]):
            end = span.start + int(split[0]) if split[0] else end
        end = span.start + len(self.text[span.start : end].rstrip())
        return Span(span.start, end), self._before(end) - first + self._gap

    def _before(self, offset: int) -> int:
        return int(self._starts.searchsorted(np.int32(offset)))  # A wider key would widen the whole array.


@cache
def _load(name: str) -> Any:
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_file(name) if Path(name).is_file() else Tokenizer.from_pretrained(name)
    except Exception as error:  # The library raises plain Exception.
        raise StructliftError(f"The tokenizer {name!r} cannot be loaded: {error}") from None
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer
