"""The files of a folder that may be documents, but that no reader takes."""

import os
from os import PathLike
from pathlib import Path

from structlift.readers.files import reading
from structlift.readers.folders import walk
from structlift.readers.formats import IMAGE_SUFFIXES, READERS, plugin_suffixes
from structlift.readers.strays import holds_questions

_NO_DOCUMENT = frozenset(
    ".log .out .err .lock .flag .tmp .bak .db .sqlite .ini .cfg .toml .py .pyc .sh .js .css .woff .woff2 .ttf".split()
)
_WITH_PICTURES = frozenset(".json .md .mmd .markdown .html .htm .xhtml .xml .nxml".split())
_NAMES_SHOWN = 10


def skipped_files(folder: str | PathLike[str]) -> list[Path]:
    """Not counted: another form of a file that is read, and the pictures that come with parsers' output and pages."""
    if not os.path.isdir(folder):
        return []
    with reading(Path(folder)):
        names = [(file.path, *os.path.splitext(file.path)) for _, files in walk(Path(folder)) for file in files]
    suffixes = {suffix.lower() for _, _, suffix in names}
    if not (unread := suffixes - READERS.keys() - _NO_DOCUMENT - {""}) or not (unread := unread - plugin_suffixes()):
        return []
    if suffixes & _WITH_PICTURES:
        unread -= IMAGE_SUFFIXES
    read = {stem for _, stem, suffix in names if suffix.lower() in READERS}
    paths = (Path(path) for path, stem, suffix in names if suffix.lower() in unread and read.isdisjoint((stem, path)))
    return sorted(path for path in paths if not (path.suffix.lower() == ".xlsx" and holds_questions(path)))


def skipped_notice(paths: list[Path]) -> str:
    more = f" and {len(paths) - _NAMES_SHOWN:,} more" if len(paths) > _NAMES_SHOWN else ""
    return f"skipped, as no reader takes the format: {', '.join(map(str, paths[:_NAMES_SHOWN]))}{more}"
