"""Opening a PDF, with errors that say why it cannot be used."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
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
                yield pdf
        except pdfium.PdfiumError as error:
            if error.err_code in _LOCKED:
                raise InputError(file.path, "this PDF is locked; save a copy without its password") from None
            raise InputError(file.path, f"this PDF is damaged or cut short: {error}") from None
