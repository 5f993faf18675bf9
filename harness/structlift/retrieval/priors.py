"""What speaks for or against a passage before any question is asked."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from structlift.model import Span
from structlift.retrieval.layout import Layout
from structlift.text.sections import ABSTRACT, LONGEST_TITLE, points_elsewhere, restates_the_whole, section_name
from structlift.text.words import as_array

_LEAD_CHARACTERS = 600
_RESULTS, _METHODS = re.compile("result|findings|结果"), re.compile("method|方法")


def priors(layout: Layout, contents: Sequence[Span]) -> dict[str, NDArray[Any]]:
    """For some of the `Weights`, a value per passage."""
    starts, section_of = layout.spans[:, 0], layout.section_of
    documents = np.array([0, *layout.sections[layout.headings.is_document, 0].tolist(), len(layout.text) + 1])
    following = np.searchsorted(documents, starts, "right")
    first, last = documents[following - 1], documents[following]
    found = {
        "numbers": layout.numbers_in(layout.spans),
        "late": ((starts - first) / (last - first)) ** 2,
        "contents": np.searchsorted(as_array(contents).ravel(), layout.spans.mean(axis=1)) % 2,
        "table": layout.unit_of >= 0,
        "small_print": layout.is_small_print,
    }
    if not layout.has_outline:
        return found
    titles = (section.title[:LONGEST_TITLE] if section.level else "" for section in layout.passages.sections)
    names = list(map(section_name, titles))

    def under(is_named: Callable[[str], object]) -> NDArray[np.int8]:
        # A title over the whole text, such as "Results of a survey", tells no part from another.
        named = np.array([*(bool(is_named(name)) for name in names), False]) & ~layout.spans_its_document
        return np.asarray(named[layout.paths].any(axis=1), np.int8)[section_of]

    return found | {
        "section_numbers": layout.section_numbers[section_of],
        "lead": np.exp((layout.sections[section_of, 0] - starts).clip(max=0) / _LEAD_CHARACTERS),
        "elsewhere": under(points_elsewhere),
        "abstract": under(ABSTRACT.__contains__),
        "restating": under(restates_the_whole),
        "findings": under(_RESULTS.search) - under(_METHODS.search),
    }
