"""What kind of answer a question asks for, from general words alone."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

import numpy as np

from structlift.retrieval.languages import search_term
from structlift.text.words import Offsets


class Intent(IntEnum):
    QUANTITY = 0
    COMPARISON = 1
    OTHER = 2


_QUANTITY = re.compile(
    r"""\bhow\s+(?:many|much)\b | 多少
    | \b(?:what|calculate|compute)\b.{0,400}?
      \b(?:amount|number|total|the\s+mean|average|median|ratio|rate|percent\w*|proportion|quantity|value|sum
        |millions?|billions?|thousands?)\b""",
    re.VERBOSE | re.DOTALL,
)
_COMPARISON = re.compile(
    r"""\b(?:compar\w+|differ|differen\w+|increas\w+|decreas\w+|higher|lower|better|worse|than|improv\w+|outperform\w*
    |chang\w+|gr[eo]w\w*|versus|vs|largest|biggest|highest|lowest|best)\b | 相比|差异|变化""",
    re.VERBOSE,
)
_COMPARING = frozenset(
    search_term(word, "english")
    for word in """compared differ increase decrease reduce reduction higher lower greater less more fewer better worse
    improve outperform versus vs similar whereas while""".split()
)


def intents_of(questions: Sequence[str]) -> Offsets:
    return np.fromiter(map(_intent, questions), np.intp, len(questions))


def compares(term: str) -> bool:
    return term in _COMPARING


def is_number(term: str) -> bool:
    return term[:1].isdigit()


@lru_cache(1 << 14)
def _intent(question: str) -> Intent:
    if _QUANTITY.search(question.lower()):
        return Intent.QUANTITY
    return Intent.COMPARISON if _COMPARISON.search(question.lower()) else Intent.OTHER
