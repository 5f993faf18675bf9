"""A PDF's bookmarks: the outline that its author gave it."""

from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from structlift.model import Heading
from structlift.readers.pdf.opening import string_from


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
        headings.append(
            Heading(level, string_from(raw.FPDFBookmark_GetTitle, handle), None if index is None else index + 1)
        )
        pending.append((raw.FPDFBookmark_GetNextSibling(pdf, handle), level))
        pending.append((raw.FPDFBookmark_GetFirstChild(pdf, handle), level + 1))
    return tuple(headings) or None
