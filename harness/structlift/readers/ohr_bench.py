"""OHR-Bench's page JSON: a list of pages, each holding Markdown."""

from structlift.model import Document, DocumentBuilder
from structlift.readers.files import File
from structlift.readers.markdown import add_markdown


def recognises(file: File) -> bool:
    pages = file.json if file.suffix == ".json" else None
    first = pages[0] if isinstance(pages, list) and pages else None
    return isinstance(first, dict) and {"page_idx", "text"} <= first.keys() and "type" not in first


def read(file: File, id: str) -> Document:
    builder = DocumentBuilder()
    for page in sorted(file.json, key=lambda page: page["page_idx"]):
        add_markdown(builder, page["text"] or "", page["page_idx"] + 1)
    return builder.build(id, "ohr-bench", pages=max(page["page_idx"] for page in file.json) + 1)
