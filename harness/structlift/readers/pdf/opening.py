"""Opening a PDF, with errors that say why it cannot be used."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pypdfium2 as pdfium

from structlift.errors import InputError
from structlift.readers.files import File

# PDFium must never be entered by two threads at once, even for different files.
_ONE_AT_A_TIME = threading.RLock()
_LOCKED = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)


@contextmanager
def opened(file: File) -> Iterator[Any]:
    with _ONE_AT_A_TIME:
        try:
            with pdfium.PdfDocument(file.bytes) as pdf:
                # PDFium pieces together what it can of half a file, and leaves the rest blank without a word.
                is_pieced = not pdfium.raw.FPDF_DocumentHasValidCrossReferenceTable(pdf)
                if is_pieced and b"endobj" in file.bytes.rpartition(b"%%EOF")[2]:
                    raise InputError(file.path, "this PDF is damaged or cut short: its end is missing")
                pdf.init_forms()
                yield pdf
        except pdfium.PdfiumError as error:
            if error.err_code in _LOCKED:
                raise InputError(file.path, "this PDF is locked; save a copy without its password") from None
            raise InputError(file.path, f"this PDF is damaged or cut short: {error}") from None


@contextmanager
def opened_page(path: Path, page: int) -> Iterator[Any]:
    with opened(File(path)) as pdf:
        if not 1 <= page <= len(pdf):
            raise InputError(path, f"there is no page {page}; the last is {len(pdf)}")
        yield pdf[page - 1]


def string_from(getter: Any, *arguments: Any) -> str:
    """pypdfium2's own getters fail on half a surrogate pair, which a string cut short may end in."""
    buffer = bytearray(getter(*arguments, None, 0) + 2)
    getter(*arguments, ctypes.pointer(ctypes.c_ushort.from_buffer(buffer)), len(buffer))
    return " ".join(buffer.decode("utf-16-le", "replace").replace("\0", " ").split())
