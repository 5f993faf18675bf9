"""Word documents, whose headings and captions are their author's structure."""

from structlift.model import Document
from structlift.readers.docx.body import Body
from structlift.readers.docx.package import Package
from structlift.readers.files import File


def recognises(file: File) -> bool:
    return True


def read(file: File, id: str) -> Document:
    body = Body(Package(file))
    body.run()
    return body.builder.build(id, "docx", has_links=True, labelled_by="author")
