"""Places that match many questions and answer few, which count for less."""

from collections.abc import Sequence

import numpy as np

from structlift.model import Span
from structlift.retrieval.bm25 import Scores
from structlift.retrieval.headings import Headings
from structlift.retrieval.passages import Passages
from structlift.retrieval.weights import Weights
from structlift.text.sections import LONGEST_TITLE, points_elsewhere, restates_the_whole, section_name
from structlift.text.words import as_array


def priors(passages: Passages, headings: Headings, contents: Sequence[Span], weights: Weights) -> Scores:
    """A factor for each passage's score."""
    by_section = np.ones(len(passages.sections) + 1, np.float32)
    for number, section in enumerate(passages.sections):
        name = section_name(section.title[:LONGEST_TITLE]) if section.level else ""
        if points_elsewhere(name):
            by_section[number : headings.family_ends[number]] = weights.elsewhere
        elif restates_the_whole(name):
            by_section[number] = weights.restating
    factors = by_section[passages.section_of]
    if contents:
        edges_passed = np.searchsorted(as_array(contents).ravel(), as_array(passages.spans).mean(axis=1))
        factors[edges_passed % 2 == 1] = weights.contents
    return factors
