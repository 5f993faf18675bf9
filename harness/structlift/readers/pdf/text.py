"""A born-digital PDF's text, as blocks."""

from dataclasses import replace

from structlift.errors import InputError
from structlift.model import Document, DocumentBuilder
from structlift.readers.files import File
from structlift.readers.pdf.frame import area
from structlift.readers.pdf.furniture import drop_furniture
from structlift.readers.pdf.layout import arrange
from structlift.readers.pdf.pages import Page
from structlift.readers.pdf.paragraphs import Typesetting

# A scanner's stamp or a page number is not a text layer.
_FEWEST_CHARACTERS = 80
_SCANNED_SHARE = 0.8
_MOST_LISTED = 10


def to_document(pages: list[Page], file: File, id: str) -> Document:
    scanned = [number for number, page in enumerate(pages, 1) if _is_scanned(page)]
    if not any(page.fragments or page.turned for page in pages) or len(scanned) >= _SCANNED_SHARE * len(pages):
        raise InputError(
            file.path, "this PDF has no text layer, as with a scan; run an OCR parser on it and give its output"
        )
    typesetting = Typesetting(pages)
    drop_furniture(pages, typesetting.body_size)
    builder = DocumentBuilder()
    for number, page in enumerate(pages, 1):
        for item in arrange(page, typesetting):
            builder.add(item.kind, item.text, number, item.box, markup=item.markup, style=item.style)
    return replace(builder.build(id, "pdf", pages=len(pages)), notices=_notices(scanned))


def _notices(scanned: list[int]) -> tuple[str, ...]:
    listed = ", ".join(map(str, scanned[:_MOST_LISTED])) + ", ..." * (len(scanned) > _MOST_LISTED)
    return (f"pages that are pictures with no text layer were not read: {listed}",) if scanned else ()


def _is_scanned(page: Page) -> bool:
    pictured = sum(area(picture.box) for picture in page.pictures) > page.frame.width * page.frame.height / 2
    return pictured and not page.turned and sum(len(fragment.text) for fragment in page.fragments) < _FEWEST_CHARACTERS
