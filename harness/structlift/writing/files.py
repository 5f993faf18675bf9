"""Where a file goes, and putting it there."""

import hashlib
import os
import re
from collections.abc import Mapping
from itertools import count
from pathlib import Path

_NAME_BYTES = 200
# What would leave the folder or hide the file, what Windows forbids, and a `%` that would read as one of these.
_UNSAFE = re.compile(
    r"^\.|[\\\x00-\x1f]|%(?=2[EF5]|5C|[01][0-9A-F])" + (r'|[:*?"<>|]' if os.name == "nt" else ""), re.IGNORECASE
)


def safe_path(folder: Path, id: str, suffix: str) -> Path:
    """Where to write a document's file: always under `folder`, and different for different ids."""
    *folders, name = map(_safe_name, id.split("/"))
    return folder.joinpath(*folders, name + suffix)


def _safe_name(name: str) -> str:
    safe = _UNSAFE.sub(lambda found: f"%{ord(found[0]):02X}", name) or "%2F"
    if len(encoded := os.fsencode(safe)) <= _NAME_BYTES:
        return safe
    return f"{encoded[: _NAME_BYTES - 20].decode(errors='ignore')}-{hashlib.sha256(encoded).hexdigest()[:16]}"


def write_atomically(path: Path, content: str | bytes) -> None:
    """Readers see the old file or the new one, whenever the process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("wb") as stream:
            stream.write(content.encode() if isinstance(content, str) else content)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def new_folder(parent: Path, name: str) -> Path:
    """Make the first of NAME-1, NAME-2... that does not exist."""
    parent.mkdir(parents=True, exist_ok=True)
    numbers = count(1)
    while True:
        try:
            (folder := parent / f"{name}-{next(numbers)}").mkdir()
        except FileExistsError:
            continue
        return folder


def write_keeping_earlier(folder: Path, files: Mapping[str, bytes]) -> Path | None:
    """Gives the subfolder to which the earlier files moved, if any differed."""
    earlier, kept = [name for name in files if (folder / name).exists()], None
    if any((folder / name).read_bytes() != files[name] for name in earlier):
        kept = new_folder(folder, "earlier")
        for name in earlier:
            (folder / name).replace(kept / name)
    for name, content in files.items():
        write_atomically(folder / name, content)
    return kept
