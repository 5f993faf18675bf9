"""Exact match and token F1, as in SQuAD but with signs, decimals and every script kept."""

import re
from collections import Counter
from collections.abc import Sequence

from structlift.answering.grading.tokens import listed, tidy, tokens
from structlift.answering.grading.vocabulary import ARTICLES

_SIGNS = frozenset("<>=≤≥≠+")
_BRACKETED = re.compile(r"(?:^|(?<=[$€£¥]))\(([$€£¥]?\d[\d,.]*%?)\)")
_THOUSANDS = re.compile(r",(?=\d{3}(?!\d))")


def exact_match(answer: str, references: str | Sequence[str]) -> bool:
    """Whether the answer is one of the references, but for letter case, articles and punctuation."""
    given = normal_form(answer)
    return bool(given) and any(given == normal_form(reference) for reference in listed(references))


def token_f1(answer: str, references: str | Sequence[str]) -> float:
    """The best F1, over the references, of the answer's tokens."""
    given = Counter(normal_form(answer))
    wanted = [Counter(normal_form(reference)) for reference in listed(references)]
    return max((2 * (given & one).total() / (given.total() + one.total()) for one in wanted if one), default=0.0)


def normal_form(text: str) -> list[str]:
    kept, sign = list[str](), ""
    for token in tokens(_BRACKETED.sub(r"-\1", tidy(text).casefold())):
        if token == "-":
            sign = token
        elif token[-1].isdecimal():
            kept.append(sign + _THOUSANDS.sub("", token))
            sign = ""
        elif token[0].isalpha() or token in _SIGNS:
            kept.append(token)
    return [token for token in kept if token not in ARTICLES] or kept or list(text.strip())
