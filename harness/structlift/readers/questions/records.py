"""The rows of a question file, whatever its notation, with every number kept as it was spelled."""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from structlift.errors import InputError
from structlift.readers.fences import unfenced
from structlift.readers.files import File, invalid_json
from structlift.readers.sheets import column_name, find_sheet, rows_of

_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda name: None)
_TELLING_COLUMNS = {"id", "doc", "document", "doc_id", "doc_name", "question", "questions", "answer", "answers"}


class Record(NamedTuple):
    place: str
    fields: dict[str, Any]


def read_records(file: File) -> list[Record]:
    if file.bytes.startswith(b"PK\x03\x04"):
        raise InputError(file.path, "this is a workbook or an archive; save the questions as CSV UTF-8")
    opens_as_json = file.suffix not in {".csv", ".tsv"} and unfenced(file.text).lstrip().startswith(("{", "["))
    if opens_as_json or file.suffix in {".json", ".jsonl"}:
        return _json_records(file)
    return sheet_records(file, lambda names: len(names & _TELLING_COLUMNS) > 1, "id, doc, question and answer")


def sheet_records(file: File, is_header: Callable[[set[str]], bool], columns: str) -> list[Record]:
    if not file.text.strip():
        return []
    if (sheet := find_sheet(file, is_header)) is None:
        raise InputError(file.path, f"no header row names the columns {columns}")
    for name, times in Counter(filter(None, map(column_name, sheet.header))).items():
        if times > 1:
            raise InputError(file.path, f"the column {name!r} is there {times} times", f"line {sheet.start - 1}")
    records = []
    for place, cells in rows_of(file, sheet):
        if any(cells[len(sheet.header) :]):
            cause = (
                f"{len(cells)} cells under {len(sheet.header)} columns; quote any text with {sheet.separator!r} in it"
            )
            raise InputError(file.path, cause, place)
        cells += [""] * (len(sheet.header) - len(cells))
        records.append(Record(place, {name: cell for name, cell in zip(sheet.header, cells, strict=False) if name}))
    return records


def _json_records(file: File) -> list[Record]:
    """One value after another, which covers JSON Lines, a JSON list, and objects spread over several lines."""
    text, records = unfenced(file.text), []
    position, line = 0, 1
    while (start := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        line += text.count("\n", position, start)
        try:
            value, position = _DECODER.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise invalid_json(file.path, error) from None
        except RecursionError:
            raise InputError(file.path, "the JSON is nested too deeply", f"line {line}") from None
        if isinstance(value, dict) and isinstance(listed := value.get("questions"), list) and "answers" not in value:
            value = listed
        if isinstance(value, list):
            records += [Record(f"item {number}", item) for number, item in enumerate(value, 1)]
        else:
            records.append(Record(f"line {line}", value))
        line += text.count("\n", start, position)
    for record in records:
        if not isinstance(record.fields, dict):
            raise InputError(file.path, "a question must be an object with doc, question and answer", record.place)
    return records
