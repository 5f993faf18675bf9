"""Sizes past which input is refused. They are counts, never clocks, so that every machine agrees."""

from structlift.errors import LimitError

FILE_BYTES = 1 << 30
DOCUMENT_CACHE_BYTES = 1 << 31
NESTING = 200
REVIEW_EDIT_BYTES = 1 << 26
TABLE_CELLS = 100_000
CELL_SPAN = 1_000
TABLE_GRID = 2_000_000
YAML_VALUES = 10_000_000
PAGES = 1_000_000
JOINED_PARAGRAPH_CHARACTERS = 20_000
FORMULA_CHARACTERS = 20_000
FORMULA_SYMBOLS = 5_000
FORMULA_NESTING = 100
CONCURRENT_REQUESTS = 4_096
EMBEDDED_PROMPT_TOKENS = 4_096
EMBEDDED_REPLY_TOKENS = 48
TREE_STEPS = 30_000_000_000
TREE_PAIRS = 200_000_000


def require_within(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(f"{count:,} {what}; the limit is {limit:,}")
