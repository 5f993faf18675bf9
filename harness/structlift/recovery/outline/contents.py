"""The printed contents: runs of lines that end in rising page numbers."""

import re
from itertools import pairwise

from structlift.model import Document, Span

_PAGE_AT_END = re.compile(r"[ .…·\t](\d{1,4})$", re.MULTILINE)
_LONGEST_GAP = 400
_FEWEST_ENTRIES = 5


def contents_spans(document: Document) -> list[Span]:
    """The printed lists of contents, figures and tables, in order."""
    text = document.text
    runs: list[list[tuple[Span, int]]] = []
    for found in _PAGE_AT_END.finditer(text):
        start = text.rfind("\n", 0, found.start()) + 1
        title = text[start : found.start()].rstrip(" .…·|")
        if len(title) < 200 and title[-1:].isalpha():
            if not runs or start - runs[-1][-1][0].end > _LONGEST_GAP:
                runs.append([])
            runs[-1].append((Span(start, found.end()), int(found[1])))
    return [
        Span(run[0][0].start, run[-1][0].end)
        for run in runs
        if len(run) >= _FEWEST_ENTRIES and sum(a[1] <= b[1] for a, b in pairwise(run)) >= 0.85 * (len(run) - 1)
    ]
