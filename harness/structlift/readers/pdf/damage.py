"""Telling a page that is blank from one that PDFium could not decode, which it shows blank without a word."""

import re
import zlib
from io import BytesIO
from typing import Any

import pypdfium2 as pdfium

_MOST_CHECKED = 10_000_000
_CONTENTS = re.compile(rb"/Contents\s*(\[[^\]]*\]|\d+ 0 R)")
_REFERENCE = re.compile(rb"(\d+) 0 R")
_STREAM = rb"(?s)\n%s 0 obj\r\n(<<.*?>>)stream\r\n(.*?)\r\nendstream"


def is_undecodable(pdf: Any, index: int) -> bool:
    """PDFium gives no access to a page's streams, but copies them as they are, less any encryption."""
    with pdfium.PdfDocument.new() as copy:
        copy.import_pages(pdf, [index])
        copy.save(saved := BytesIO())
    data = saved.getvalue()
    numbers = (number for contents in _CONTENTS.findall(data) for number in _REFERENCE.findall(contents))
    streams = (re.search(_STREAM % number, data) for number in numbers)
    return any(stream and _is_garbled(*stream.groups()) for stream in streams)


def _is_garbled(keys: bytes, content: bytes) -> bool:
    if not content or not re.search(rb"/Filter\s*\[?\s*/FlateDecode", keys):
        return False
    inflater = zlib.decompressobj()
    try:
        return len(inflater.decompress(content, _MOST_CHECKED)) < _MOST_CHECKED and not inflater.eof
    except zlib.error:
        return True
