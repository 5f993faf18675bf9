"""Headings in a text that has no type or markup to go by: a line's shape, and what stands before and after it."""

import re

from structlift.model import Document, Kind, Span
from structlift.recovery.outline import wording
from structlift.recovery.outline.lines import Line, opens_text
from structlift.text import sections as names
from structlift.text.apparatus import ends_sentence
from structlift.text.scripts import weight

# In characters.
_SHORT_TITLE = 70
_LONG_PARAGRAPH = 200
_MOST_WORDS_IN_LABEL = 4
# A citation or an identifier has more digits than a title.
_MOST_DIGITS = 4
_CLAUSE = re.compile(r"[,;=<>]|\. ")


def document_title(document: Document, first_heading: int) -> Span | None:
    """A text with no pages has no cover: its title is its first heading, as it is in Markdown, HTML or JATS."""
    block = document.blocks[0]
    text = document.text_of(block)
    is_line = block.kind is Kind.PARAGRAPH and block.end < first_heading and "\n" not in text
    return block.span if is_line and wording.may_be_title(text) and not ends_sentence(text.rstrip("?")) else None


def is_plain_title(document: Document, line: Line) -> bool:
    title = line.title
    if not (line.plausible and wording.is_worded(line.text)) or line.block.kind is Kind.LIST_ITEM:
        return False
    if not line.alone:
        return wording.reads_as_title(title) and weight(line.text) <= _SHORT_TITLE and opens_text(document, line)
    after = document.block_at(line.span.end + 2)
    following = document.text_of(after) if after != line.block else ""
    if sum(map(str.isdigit, title)) > _MOST_DIGITS or _closes_a_section(line, following):
        return False
    if _follows_a_table(document, line) and _CLAUSE.search(title):
        return False
    is_label = len(title.split()) <= _MOST_WORDS_IN_LABEL and weight(title) <= _SHORT_TITLE / 2
    is_before_paragraph = after.kind is Kind.PARAGRAPH and following[:1].isalnum() and not following[0].islower()
    is_before_prose = is_before_paragraph and len(following) > _LONG_PARAGRAPH
    opens = opens_text(document, line) or (is_label and is_before_paragraph and following.endswith("."))
    if is_label and title.endswith((":", "：")):
        return wording.reads_as_title(title[:-1]) and opens
    if is_label and title.endswith("."):  # It may as well be a short sentence.
        return wording.reads_as_title(title[:-1]) and is_before_prose
    return wording.reads_as_title(title) and (opens if weight(line.text) <= _SHORT_TITLE else is_before_prose)


def _closes_a_section(line: Line, following: str) -> bool:
    """What stands right above "Introduction" or "References" ends the section before, unless it is a bare name."""
    is_bare_name = len(line.title.split()) <= 2 and line.key.isalpha()
    return len(following) < _SHORT_TITLE and names.section_name(following) in names.STOCK and not is_bare_name


def _follows_a_table(document: Document, line: Line) -> bool:
    return document.block_at(max(line.span.start - 2, 0)).kind is Kind.TABLE
