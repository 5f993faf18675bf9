"""A PDF's bookmarks: the outline that its author gave it."""

import ctypes
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from structlift.model import Document, Heading, Overlay, Section, Span, Structure

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_LONGEST_NUMBER = 12
_LONGEST_TITLE = 400


@dataclass(frozen=True)
class BookmarkedDocument(Document):
    """Spans cannot say that a bookmark is out of order, or on a blank page or none, so the bookmarks are kept too."""

    bookmarks: tuple[Heading, ...] | None = field(default=None, repr=False)

    @cached_property
    def structure(self) -> Structure:
        return Structure(self.bookmarks, labelled_by="author")


def read_bookmarks(pdf: Any) -> tuple[Heading, ...] | None:
    """Walked here because pypdfium2's `get_toc` recurses, and drops what lies deep."""
    headings = []
    seen: set[bytes] = set()
    pending = [(raw.FPDFBookmark_GetFirstChild(pdf, None), 1)]
    while pending:
        handle, level = pending.pop()
        if not handle or bytes(handle) in seen:
            continue
        seen.add(bytes(handle))
        target = pdfium.PdfBookmark(handle, pdf, level - 1).get_dest()
        index = target.get_index() if target else None
        headings.append(Heading(level, _title(handle), None if index is None else index + 1))
        pending.append((raw.FPDFBookmark_GetNextSibling(pdf, handle), level))
        pending.append((raw.FPDFBookmark_GetFirstChild(pdf, handle), level + 1))
    return tuple(headings) or None


def _title(handle: Any) -> str:
    """pypdfium2's `get_title` fails on half a surrogate pair, which a title cut short may end in."""
    buffer = ctypes.create_string_buffer(raw.FPDFBookmark_GetTitle(handle, None, 0))
    raw.FPDFBookmark_GetTitle(handle, buffer, len(buffer))
    return " ".join(buffer.raw.decode("utf-16-le", "replace").replace("\0", " ").split())


def with_bookmarks(document: Document, bookmarks: tuple[Heading, ...] | None) -> Document:
    overlay = Overlay(_placed(document, bookmarks) if bookmarks else None)
    text, blocks = document.text, document.blocks
    return BookmarkedDocument(document.id, text, blocks, document.format, document.pages, overlay, "author", bookmarks)


def _placed(document: Document, bookmarks: tuple[Heading, ...]) -> tuple[Section, ...]:
    """Each on the block of its page that prints its title, or else on an empty span as early as it can be."""
    printed: defaultdict[int | None, list[tuple[str, Span]]] = defaultdict(list)
    for block in document.blocks:
        if block.end - block.start <= _LONGEST_TITLE:
            printed[block.page].append((_letters(document.text_of(block)), block.span))
    starts = [len(document.text)] * (document.pages + 2)
    for number in range(document.pages, 0, -1):
        starts[number] = document.page_spans[number].start if number in document.page_spans else starts[number + 1]
    sections: list[Section] = []
    span, previous_page = Span(0, 0), None
    for bookmark in bookmarks:
        page, title = bookmark.page, _letters(bookmark.title)
        start = span.end if page in (None, previous_page) else starts[min(page or 0, document.pages + 1)]
        matches = [
            (place.start < start, len(text), place)
            for text, place in printed[page]
            if title and text.endswith(title) and len(text) - len(title) <= _LONGEST_NUMBER
        ]
        span, previous_page = min(matches)[2] if matches else Span(start, start), page
        printed[page] = [pair for pair in printed[page] if pair[1] != span]
        sections.append(Section(bookmark.level, bookmark.title, span))
    return tuple(sorted(sections, key=lambda section: section.span.start))


def _letters(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", text.casefold())
