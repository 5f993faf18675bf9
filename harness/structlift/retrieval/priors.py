"""Places that match many questions and answer few, which count for less."""

import re
from collections.abc import Sequence

import numpy as np

from structlift.model import Span
from structlift.retrieval.bm25 import Scores
from structlift.retrieval.characters import as_array
from structlift.retrieval.headings import Headings
from structlift.retrieval.passages import Passages

CONTENTS = 0.5  # Found from the text alone, and so in every condition.
ELSEWHERE = 0.7
RESTATING = 0.75

_NUMBER = r"(?:[\dIVX.、 ]+|[一二三四五六七八九十]+、)?"
# Sections about other works, or that only point into this one, with all their subsections.
_ELSEWHERE = re.compile(
    rf"{_NUMBER}(?:(?:table of )?contents|index|references?|bibliography|works cited|acknowledge?ments?|background"
    r"|.*(?:related|previous|prior) works?.*|literature review|目\s*录|参考文献|致\s*谢|相关工作)\W*",
    re.IGNORECASE,
)
# Sections that restate the whole in brief.
_RESTATING = re.compile(
    rf"{_NUMBER}(?:abstract|introduction|summary|(?:\w+ and )?conclu(?:sions?|ding remarks)(?: and .*)?"
    r"|摘\s*要|引\s*言|结\s*论)\W*",
    re.IGNORECASE,
)


def priors(passages: Passages, headings: Headings, contents: Sequence[Span]) -> Scores:
    """A factor for each passage's score."""
    by_section = np.ones(len(passages.sections) + 1, np.float32)
    for number, (section, line) in enumerate(zip(passages.sections, headings.lines, strict=True)):
        if line and _ELSEWHERE.fullmatch(section.title[: len(line)]):
            by_section[number : headings.family_ends[number]] = ELSEWHERE
        elif line and _RESTATING.fullmatch(section.title[: len(line)]):
            by_section[number] = RESTATING
    factors = by_section[passages.section_of]
    if contents:
        edges_passed = np.searchsorted(as_array(contents).ravel(), as_array(passages.spans).mean(axis=1))
        factors[edges_passed % 2 == 1] = CONTENTS
    return factors
