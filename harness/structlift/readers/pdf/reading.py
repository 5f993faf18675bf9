"""One pass through a PDF's pages, for its text, its author's structure or both."""

from contextlib import closing
from dataclasses import replace

from structlift.model import Document, Overlay, Structure
from structlift.readers.files import File
from structlift.readers.pdf.bookmarks import read_bookmarks
from structlift.readers.pdf.damage import is_undecodable
from structlift.readers.pdf.opening import opened
from structlift.readers.pdf.pages import TextLayer, read_page
from structlift.readers.pdf.structure import authors_structure
from structlift.readers.pdf.tags import Tags
from structlift.readers.pdf.text import to_document


def read_document(file: File, id: str) -> Document:
    with opened(file) as pdf:
        pages, tags = [], Tags(pdf)
        for number in range(1, len(pdf) + 1):
            with closing(pdf[number - 1]) as page:
                text = TextLayer(page)
                pages.append(read_page(page, text, tags.read(page, number, text)))
        blank = (number for number, page in enumerate(pages, 1) if not (page.fragments or page.turned or page.pictures))
        damaged = [number for number in blank if is_undecodable(pdf, number - 1)]
        structure = authors_structure(read_bookmarks(pdf), tags.found, len(pdf))
    return replace(to_document(pages, damaged, file, id), overlay=Overlay(), labelled_by="author", unplaced=structure)


def read_authors_structure(file: File) -> Structure:
    with opened(file) as pdf:
        tags = Tags(pdf)
        for number in filter(tags.wants, range(1, len(pdf) + 1)):
            with closing(pdf[number - 1]) as page:
                tags.read(page, number)
        return authors_structure(read_bookmarks(pdf), tags.found, len(pdf))
