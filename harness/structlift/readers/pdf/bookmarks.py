"""A PDF's bookmarks: the outline that its author gave it."""

import ctypes
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from structlift.model import Heading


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
