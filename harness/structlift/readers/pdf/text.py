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


def to_document(pages: list[Page], damaged: list[int], file: File, id: str) -> Document:
    scanned = [number for number, page in enumerate(pages, 1) if _is_scanned(page)]
    has_text = any(page.fragments or page.turned for page in pages)
    if damaged and not has_text:
        raise InputError(file.path, "this PDF is damaged: the content of its pages cannot be decoded")
    if not has_text or len(scanned) >= _SCANNED_SHARE * len(pages):
        raise InputError(
            file.path, "this PDF has no text layer, as with a scan; run an OCR parser on it and give its output"
        )
    typesetting = Typesetting(pages)
    drop_furniture(pages, typesetting.body_size)
    builder = DocumentBuilder()
    for number, page in enumerate(pages, 1):
        for item in arrange(page, typesetting):
            builder.add(item.kind, item.text, number, item.box, markup=item.markup, style=item.style)
    unread = {"pictures with no text layer": scanned, "damaged": damaged}
    notices = (f"pages that are {why} were not read: {_listed(numbers)}" for why, numbers in unread.items() if numbers)
    return replace(builder.build(id, "pdf", pages=len(pages)), notices=tuple(notices))


def _listed(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers[:_MOST_LISTED])) + ", ..." * (len(numbers) > _MOST_LISTED)


def _is_scanned(page: Page) -> bool:
    pictured = sum(area(picture.box) for picture in page.pictures) > page.frame.width * page.frame.height / 2
    return pictured and not page.turned and sum(len(fragment.text) for fragment in page.fragments) < _FEWEST_CHARACTERS
