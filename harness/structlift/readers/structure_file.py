"""Structure files: `<id>.yaml`, or the same keys in JSON."""

from dataclasses import dataclass, fields, replace
from typing import Any

from structlift.errors import InputError
from structlift.model import ROLES, Continuation, Heading, LabelledBy, Link, Structure
from structlift.model.geometry import on_page
from structlift.model.structure import Part
from structlift.readers.fields import counted_from_one
from structlift.readers.files import File
from structlift.readers.safe_yaml import load_yaml
from structlift.readers.shapes import has_keys
from structlift.readers.sheets import column_name, whole_number
from structlift.validation import not_a_mapping, unknown, validate, wrong

FORMAT = 2


@dataclass(frozen=True)
class _Labels:
    """`labelled_by`, where it names a labeller for each part."""

    outline: LabelledBy = "parser"
    links: LabelledBy = "parser"
    continuations: LabelledBy = "parser"


PARTS: dict[Part, type] = {"outline": Heading, "links": Link, "continuations": Continuation}
_KEYS = {noun: [field.name for field in fields(noun)] for noun in (_Labels, *PARTS.values())}
_KEYS[Structure] = [*PARTS, "labelled_by", "format"]
_TEXTS = {"title", "starts", "ends", "printed"}
_NOTHING = (None, "", "~", "null", "Null", "NULL", "None")


def recognises(file: File) -> bool:
    return file.suffix != ".json" or has_keys(file.json, "outline") or has_keys(file.json, "format", "links")


def read(file: File, id: str) -> Structure:
    stored = file.json if file.suffix == ".json" else load_yaml(file.path, file.text, as_typed=True)
    version = _version(file, stored)
    values = _tidy(file, stored, Structure, ())
    for part, noun in PARTS.items():
        if isinstance(values.get(part), list):
            values[part] = [_tidy(file, item, noun, (part, n)) for n, item in enumerate(values[part])]
    labels = values.pop("labelled_by") if isinstance(values.get("labelled_by"), dict) else None
    structure = validate(Structure, values, file.path)
    _check_ranges(file, structure)
    if labels is not None:
        named = validate(_Labels, _tidy(file, labels, _Labels, ("labelled_by",)), file.path)
        structure = structure.labelled({part: getattr(named, part) for part in PARTS})
    elif version == 1 and structure.labelled_by == "people":
        # The review page that wrote format 1 signed continuations off without showing them.
        structure = structure.labelled({"outline": "people", "links": "people", "continuations": "parser"})
    return replace(structure, outline=counted_from_one(structure.outline)) if structure.outline else structure


def _version(file: File, stored: Any) -> int:
    """Before the keys, which a newer format may have changed."""
    version = str(stored.get("format", 1)) if isinstance(stored, dict) else "1"
    if not (number := whole_number(version)) or not 1 <= number <= FORMAT:
        remedy = "upgrade structlift" if number and number > FORMAT else f"write `format: {FORMAT}`"
        raise InputError(file.path, f"this is format {version}, and this version reads up to format {FORMAT}; {remedy}")
    return number


def _tidy(file: File, stored: Any, noun: type, place: tuple[str | int, ...]) -> dict[str, Any]:
    """Known keys only, without the empty ones; a lone caption, note or source becomes a list of one."""
    keys = _KEYS[noun]
    if not isinstance(stored, dict):
        raise InputError(file.path, f"{not_a_mapping(place)} The names are: {', '.join(keys)}.")
    values = {}
    for typed_key, value in stored.items():
        if (key := typed_key if typed_key in keys else column_name(typed_key)) not in keys:
            hint = " If it is part of a text with a comma, put that text in quotes." if value == "" and place else ""
            raise InputError(file.path, unknown((*place, typed_key), keys, "key") + hint)
        if key in _TEXTS:
            values[key] = value
        elif value not in _NOTHING:
            if isinstance(value, str) and (noun is _Labels or key in {"object", "labelled_by"}):
                value = value.strip().lower()
            values[key] = [value] if isinstance(value, str) and key in ROLES else value
    return values


def _check_ranges(file: File, structure: Structure) -> None:
    for part in PARTS:
        for number, item in enumerate(getattr(structure, part) or ()):
            for key, least in (("level", 0), ("page", 1)):
                if (value := getattr(item, key, None)) is not None and value < least:
                    raise InputError(file.path, wrong((part, number, key), value, "a number from 1"))
            if (box := getattr(item, "bbox", None)) and on_page(box) is None:
                raise InputError(file.path, wrong((part, number, "bbox"), box, "four numbers from 0 to 1000"))
            if (at := getattr(item, "at", None)) and not 0 <= at.start <= at.end:
                raise InputError(file.path, wrong((part, number, "at"), list(at), "a start and an end, from 0"))
