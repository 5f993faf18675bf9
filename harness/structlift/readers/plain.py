"""Plain text, in which no sign is markup."""

import re

from structlift.model import Document, DocumentBuilder, Kind
from structlift.readers.files import File

# Parsers' Markdown is often saved as .txt. These hardly occur in anything else.
_MARKDOWN = re.compile(
    r"""\A\s*(?:\#[ ][^\Wa-z].*\n[ ]*\n|```(?:markdown|md)\b) | ^\#{2,6}[ ]\w | ^\|(?:[ :]*-+[ :]*\|){2,}[ ]*$
    | <table[\s>] | <!--\s*(?i:page) | ^---[ ]end[ ]of[ ]page | ^\{\d+\}-{8} | \\begin\{tabular""",
    re.MULTILINE | re.VERBOSE,
)
_BLANK_LINE = re.compile(r"\n\s*\n")


def recognises(file: File) -> bool:
    return not _MARKDOWN.search(_text(file))


def read(file: File, id: str) -> Document:
    builder = DocumentBuilder()
    pages = _text(file).split("\f")
    is_paged = len(pages) > 1
    for page, text in enumerate(pages, 1):
        for paragraph in _BLANK_LINE.split(text):
            builder.add(Kind.PARAGRAPH, "\n".join(map(str.strip, paragraph.split("\n"))), page if is_paged else None)
    return builder.build(id, "text", pages=len(pages) - (not pages[-1].strip()) if is_paged else 0)


def _text(file: File) -> str:
    return file.text.replace("\r\n", "\n").replace("\r", "\n")
