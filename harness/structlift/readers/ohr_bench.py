"""OHR-Bench's page JSON: a list of pages, each holding Markdown."""

from structlift.model import Document, DocumentBuilder
from structlift.readers.files import File
from structlift.readers.markdown import add_markdown
from structlift.readers.shapes import first_item, has_keys


def recognises(file: File) -> bool:
    return has_keys(first_item(file.json), "page_idx", "text") and "type" not in file.json[0]


def read(file: File, id: str) -> Document:
    builder = DocumentBuilder()
    for page in sorted(file.json, key=lambda page: page["page_idx"]):
        add_markdown(builder, page["text"] or "", page["page_idx"] + 1)
    return builder.build(id, "ohr-bench", pages=max(page["page_idx"] for page in file.json) + 1)
