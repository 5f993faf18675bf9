"""Structure files (`<id>.yaml`) and outline CSV."""

import csv
import io

import yaml
from pydantic import TypeAdapter

from structlift.model import Heading, Structure
from structlift.readers.files import File

FORMAT = 1


def recognises(file: File) -> bool:
    return file.suffix in {".yaml", ".yml", ".csv"}


def read(file: File, id: str) -> Structure:
    if file.suffix == ".csv":
        rows = csv.DictReader(io.StringIO(file.text))
        return Structure(tuple(Heading(int(row["level"]), row["title"], int(row["page"])) for row in rows))
    return TypeAdapter(Structure).validate_python(file.yaml)


def dump(structure: Structure) -> str:
    """The text of a structure file."""
    stored = TypeAdapter(Structure).dump_python(structure, mode="json", exclude_defaults=True)
    head = {"format": FORMAT, "labelled_by": structure.labelled_by}
    return yaml.safe_dump(head | stored, allow_unicode=True, sort_keys=False, default_flow_style=None, width=1000)
