"""olmOCR's JSON Lines: a document on each line, as Markdown with the offsets of its pages."""

import codecs
import re
from pathlib import Path
from typing import Any

import orjson

from structlift import limits
from structlift.errors import InputError
from structlift.model import Document, DocumentBuilder
from structlift.readers.files import File, invalid_json
from structlift.readers.markdown import add_markdown
from structlift.readers.shapes import has_keys

_NOT_PART_OF_ID = re.compile(r"^(?:\w+://|\.?/)+|\.(?:pdf|png|jpe?g)$", re.IGNORECASE)


def recognises(file: File) -> bool:
    return (file.suffix != ".jsonl" or b"\n" not in file.bytes.strip()) and _is_record(file.json)


def read(file: File, id: str) -> Document:
    record, builder = file.json, DocumentBuilder()
    text = record["text"]
    pages = (record.get("attributes") or {}).get("pdf_page_numbers") or [(0, len(text), None)]
    for start, end, page in pages:
        add_markdown(builder, text[start:end], page)
    return builder.build(id, "olmocr", pages=record["metadata"].get("pdf-total-pages", 0))


def windows(path: Path) -> list[tuple[str, tuple[int, int]]]:
    """Each document's id and bytes, holding one line at a time. Empty if the file is not olmOCR's."""
    found: list[tuple[str, tuple[int, int]]] = []
    with path.open("rb") as stream:
        for number, line in enumerate(iter(lambda: stream.readline(limits.FILE_BYTES), b""), 1):
            if not (line := line.removeprefix(codecs.BOM_UTF8)).strip():
                continue
            try:
                record = orjson.loads(line.rstrip())
            except orjson.JSONDecodeError as error:
                raise invalid_json(path, error, number) from None
            if not _is_record(record):
                if not found:
                    break
                raise InputError(path, "this is not a record of olmOCR's", f"line {number}")
            id = _NOT_PART_OF_ID.sub("", record["metadata"].get("Source-File") or record["id"]).replace("::", "/")
            found.append((id, (stream.tell() - len(line), stream.tell())))
    return found


def _is_record(value: Any) -> bool:
    return has_keys(value, "text", "metadata", "source") and value["source"] == "olmocr"
