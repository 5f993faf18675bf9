"""What a benchmark's evaluator does that its users would not expect. Each is reproduced, and said when it happens."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from structlift.scoring.samples import Note, Sample

RAW_GOLD_FORMULA = Note(
    "formula_edit", "the benchmark normalises only the predicted formula, so a right one scores under 1"
)
DROPPED_TABLE = Note(
    "table", "a reference table was left out and cost nothing, as the prediction has no table in its notation"
)
INVENTED_TABLE = Note("table", "a predicted table with no reference cost nothing")
INVENTED_TEXT = Note("text", "predicted text with no reference cost nothing")
FORMULA_AS_TEXT = Note("formula", "a formula that was matched with text counts as text, and cost this score nothing")
REPEATED_BLOCK = Note(
    "text", "the benchmark repeats the middle of a paragraph in three parts, so a right one scores under 1"
)
IGNORED_BLOCK = Note("text", "a block that the reference marks `ignore` was scored")
FIRST_TABLE_OUT_OF_ORDER = Note(
    "reading_order", "the benchmark counts a page's first table as out of order, so a right page scores under 1"
)

_BELOW_ITSELF = "the prediction is the reference itself, but the benchmark's rules score it under 1"
_NEGATIVE = "the benchmark lets a very poor prediction score under 0"
_CELL_WITH_COLON = Note("table", "the benchmark drops a Markdown table's cells that hold a colon")
_LINE_ABOVE_TABLE = Note("text", "the benchmark drops the line just above a Markdown table")
_ROW = re.compile(r"\|.*\|")


def of_values(samples: Iterable[Sample], *, is_the_reference: bool) -> Iterator[Note]:
    for sample in samples:
        if sample.value < 0:
            yield Note(sample.score, _NEGATIVE)
        if is_the_reference and sample.value < 1:
            yield Note(sample.score, _BELOW_ITSELF)


def of_pipe_tables(markdown: str) -> Iterator[Note]:
    lines = ["", *markdown.splitlines()] if markdown.count("|\n") > 1 else []
    for above, line in pairwise(lines):
        if _ROW.fullmatch(line):
            if above.strip() and "|" not in above:
                yield _LINE_ABOVE_TABLE
            if any(":" in cell and cell.strip(" :-") for cell in line.split("|")):
                yield _CELL_WITH_COLON
