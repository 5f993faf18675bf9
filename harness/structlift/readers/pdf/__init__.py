"""Born-digital PDF, through PDFium, which is imported only when there is one to read."""

from io import BytesIO
from pathlib import Path

from structlift.model import Box, Document, Structure
from structlift.readers.files import File

_TALLEST_IMAGE = 8_000


def recognises(file: File) -> bool:
    return file.suffix == ".pdf" or file.bytes.startswith(b"%PDF-")


def read(file: File, id: str) -> Document:
    """Blocks come from the layout alone, so they tell a recoverer nothing. The author's structure is `unplaced`."""
    from structlift.readers.pdf.reading import read_document

    return read_document(file, id)


def read_structure(file: File) -> Structure:
    """The author's structure alone, from bookmarks and tags. A scan may have bookmarks too."""
    from structlift.readers.pdf.reading import read_authors_structure

    return read_authors_structure(file)


def page_words(path: Path, page: int) -> list[tuple[str, Box]]:
    """The words of page `page`, counted from 1, each with its 0-1000 box on the image that `render_page` gives."""
    from structlift.readers.pdf.opening import opened_page
    from structlift.readers.pdf.pages import TextLayer

    with opened_page(path, page) as shown:
        return TextLayer(shown).words()


def render_page(path: Path, page: int, width: int) -> bytes:
    """Page `page`, counted from 1, as a PNG image `width` pixels wide."""
    from structlift.readers.pdf.opening import opened_page

    with opened_page(path, page) as shown:
        # PDFium rounds a size up.
        scale = min((width - 0.5) / shown.get_width(), _TALLEST_IMAGE / shown.get_height())
        image, bitmap = BytesIO(), shown.render(scale=scale)
        bitmap.to_pil().save(image, "PNG", compress_level=3)
        bitmap.close()
        return image.getvalue()
