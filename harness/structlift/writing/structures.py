"""Structure files, as `readers.structure_file` reads them."""

from dataclasses import fields
from typing import Any

import yaml

from structlift.model import Span, Structure
from structlift.readers.structure_file import FORMAT, PARTS


def dump_structure(structure: Structure) -> str:
    """The text of a structure file, with one heading or link to a line."""
    labels = _Line({part: structure.labeller(part) for part in PARTS})
    stored: dict[str, Any] = {
        "format": FORMAT,
        "labelled_by": labels if structure.part_labels else structure.labelled_by,
    }
    for part, noun in PARTS.items():
        items = getattr(structure, part)
        if items or (items is not None and part != "continuations"):
            defaults = [(field.name, field.default) for field in fields(noun)]
            stored[part] = [
                _Line({key: value for key, default in defaults if (value := getattr(item, key)) != default})
                for item in items
            ]
    return yaml.dump(stored, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1 << 30)


class _Line(dict[str, Any]):
    pass


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(_Line, lambda dumper, line: dumper.represent_mapping("tag:yaml.org,2002:map", line, True))
_Dumper.add_representer(Span, lambda dumper, span: dumper.represent_list([int(offset) for offset in span]))
# Boxes may come as NumPy's floats.
_Dumper.add_multi_representer(float, lambda dumper, number: dumper.represent_float(float(number)))
