"""Raised marks that a file draws after the rest of the page, as old browsers do, put back in their lines."""

import re
from itertools import pairwise

import numpy as np

from structlift.readers.pdf.glyphs import Glyphs
from structlift.readers.pdf.runs import Run

MARK = re.compile(r"(?:[(\[]\w{1,3}[)\]],? ?){1,5}|[-−+]?\w{1,2}(?:, ?\w{1,2}){0,5}|[*†‡§®™]{1,3}")
_SMALLER = 0.9
_REACH_EMS = 2
_MOST_MARKS = 200


def with_marks_in_place(glyphs: Glyphs, runs: list[Run]) -> Glyphs | None:
    """None if none was out of place."""
    sizes = [run.style.size or 0 for run in runs]
    small = _SMALLER * sorted(sizes)[len(sizes) * 3 // 4]
    strays = [at for at, size in enumerate(sizes) if 0 < size < small and _is_stray(runs, at)][:_MOST_MARKS]
    if not strays:
        return None
    (left, _, right, _, baseline), em = np.array([run[1:6] for run in runs]).T, np.array(sizes)
    x, y, size = (array[strays, None] for array in (left, baseline, em))
    is_raised = (size < _SMALLER * em) & (baseline - y > 0.12 * em) & (baseline - y < 0.7 * em)
    distances = np.where(is_raised, np.maximum(left - x, x - right) / (em + 0.01), np.inf)
    hosts = {at: row.argmin() for at, row in zip(strays, distances, strict=True) if row.min() < _REACH_EMS}
    if not hosts:
        return None
    starts = np.cumsum([0, *(len(run.text) - run.text.count(" ") for run in runs)])
    places = np.arange(len(glyphs.codes), dtype=float)
    for at, host in hosts.items():
        before = (glyphs.boxes[0, starts[host] : starts[host + 1]] < left[at]).sum()
        places[starts[at] : starts[at + 1]] = starts[host] + before - 0.5
    return glyphs.pick(np.argsort(places, kind="stable"))


def _is_stray(runs: list[Run], at: int) -> bool:
    mark = runs[at]
    if not MARK.fullmatch(mark.text):
        return False
    size = mark.style.size or 0
    return not any(
        abs(one.baseline - other.baseline) < size and -size < other.left - one.right < _REACH_EMS * size
        for one, other in pairwise(runs[max(at - 1, 0) : at + 2])
    )
