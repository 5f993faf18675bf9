"""A born-digital PDF's text, as blocks."""

from typing import Any

from structlift.errors import InputError
from structlift.model import Document, DocumentBuilder
from structlift.readers.files import File
from structlift.readers.pdf.frame import area
from structlift.readers.pdf.furniture import drop_furniture
from structlift.readers.pdf.layout import arrange
from structlift.readers.pdf.pages import Page, TextLayer, loaded_pages, read_page
from structlift.readers.pdf.paragraphs import Typesetting

# A scanner's stamp or a page number is not a text layer.
_FEWEST_CHARACTERS = 80
_SCANNED_SHARE = 0.8


def read_text(pdf: Any, file: File, id: str) -> Document:
    pages = [read_page(page, TextLayer(page)) for page in loaded_pages(pdf)]
    if not any(page.fragments or page.turned for page in pages) or sum(map(_is_scanned, pages)) >= _SCANNED_SHARE * len(
        pages
    ):
        raise InputError(
            file.path, "this PDF has no text layer, as with a scan; run an OCR parser on it and give its output"
        )
    typesetting = Typesetting(pages)
    drop_furniture(pages, typesetting.body_size)
    builder = DocumentBuilder()
    for number, page in enumerate(pages, 1):
        for item in arrange(page, typesetting):
            builder.add(item.kind, item.text, number, item.box, markup=item.markup, style=item.style)
    return builder.build(id, "pdf", pages=len(pages))


def _is_scanned(page: Page) -> bool:
    pictured = sum(area(picture.box) for picture in page.pictures) > page.frame.width * page.frame.height / 2
    return pictured and not page.turned and sum(len(fragment.text) for fragment in page.fragments) < _FEWEST_CHARACTERS
