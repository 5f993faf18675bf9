"""The rows of a question file, whatever its notation, with every number kept as it was spelled."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from structlift.errors import InputError
from structlift.readers.fences import unfenced
from structlift.readers.files import File, invalid_json
from structlift.readers.questions import columns
from structlift.readers.questions.workbook import tables_of
from structlift.readers.sheets import column_name, find_sheet, rows_of

_DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda name: None)
_WRAPPERS = ("questions", "examples", "goldens")
_WORKBOOK_SIGNS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # The second is an .xls file, or an .xlsx with a password.


class Record(NamedTuple):
    place: str
    fields: dict[str, Any]


def read_records(file: File) -> list[Record]:
    if file.bytes.startswith(_WORKBOOK_SIGNS):
        return _workbook_records(file)
    opens_as_json = file.suffix not in {".csv", ".tsv"} and unfenced(file.text).lstrip().startswith(("{", "["))
    if opens_as_json or file.suffix in {".json", ".jsonl"}:
        return _json_records(file)
    return sheet_records(file, columns.is_header, "question and answer")


def sheet_records(file: File, is_header: Callable[[set[str]], bool], wanted: str) -> list[Record]:
    if not file.text.strip():
        return []
    if (sheet := find_sheet(file, is_header)) is None:
        raise InputError(file.path, f"no header row names the columns {wanted}")
    _refuse_repeats(file, sheet.header, f"line {sheet.start - 1}")
    records = []
    for place, cells in rows_of(file, sheet):
        if any(cells[len(sheet.header) :]):
            cause = (
                f"{len(cells)} cells under {len(sheet.header)} columns; quote any text with {sheet.separator!r} in it"
            )
            raise InputError(file.path, cause, place)
        records.append(_record(place, sheet.header, cells))
    return records


def _workbook_records(file: File) -> list[Record]:
    records = []
    for (top, header), *rows in tables_of(file.path):
        _refuse_repeats(file, header, top)
        records += [_record(place, header, cells) for place, cells in rows if cells != header]
    if not records:
        raise InputError(file.path, "no sheet has questions under a header row with the columns question and answer")
    return records


def _refuse_repeats(file: File, header: list[str], place: str) -> None:
    for name, times in Counter(filter(None, map(column_name, header))).items():
        if times > 1:
            raise InputError(file.path, f"the column {name!r} is there {times} times", place)


def _record(place: str, header: list[str], cells: list[str]) -> Record:
    return Record(place, {name: cell for name, cell in zip_longest(header, cells, fillvalue="") if name})


def json_values(path: Path, text: str, decoder: json.JSONDecoder = _DECODER) -> Iterator[tuple[int, Any]]:
    """One value after another, each with its line: JSON Lines, one JSON value, or objects spread over several lines."""
    position, line = 0, 1
    while (start := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        line += text.count("\n", position, start)
        try:
            value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise invalid_json(path, error) from None
        except RecursionError:
            raise InputError(path, "the JSON is nested too deeply", f"line {line}") from None
        yield line, value
        line += text.count("\n", start, position)


def _json_records(file: File) -> list[Record]:
    records = []
    for line, value in json_values(file.path, unfenced(file.text)):
        if isinstance(value, dict) and value.keys().isdisjoint({"answers", "question"}):
            value = next((value[key] for key in _WRAPPERS if isinstance(value.get(key), list)), value)
        if isinstance(value, list):
            records += [Record(f"item {number}", item) for number, item in enumerate(value, 1)]
        else:
            records.append(Record(f"line {line}", value))
    for record in records:
        if not isinstance(record.fields, dict):
            raise InputError(
                file.path, "a question must be an object, with fields such as question and answer", record.place
            )
    return records
