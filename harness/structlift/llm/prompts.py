"""Prompt templates: text files with `{name}` placeholders."""

import re
from pathlib import Path

from structlift.bundled import bundled
from structlift.errors import InputError
from structlift.readers.files import File

_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


def load_prompt(name: str, override: Path | None = None) -> str:
    """The bundled prompt `name`, or the file that replaces it, which must have the same placeholders."""
    template = _read(bundled("prompts", f"{name}.txt"))
    if override is None:
        return template
    replacement = _read(override)
    if missing := sorted(placeholders(template) - placeholders(replacement)):
        raise InputError(override, f"the {name} prompt must contain {', '.join(f'{{{each}}}' for each in missing)}")
    return replacement


def fill(template: str, /, **values: object) -> str:
    """Replace placeholders in one pass, so that braces in the values, and any others in the template, stay text."""
    return _PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), template)


def _read(path: Path) -> str:
    # Line ends and a final newline depend on the editor, and must not change replies or miss the cache.
    return "\n".join(File(path).text.splitlines()).strip()
