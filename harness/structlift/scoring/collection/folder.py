"""The folder that `score` writes into."""

from collections.abc import Collection, Sequence
from pathlib import Path

import orjson

from structlift.errors import StructliftError

RESULT_FILES = ("scores.json", "scores.csv", "scores.md", "scores.tex", "report.html")


def parser_names(paths: Sequence[Path]) -> dict[str, Path]:
    """A parser is named after its folder, or by the whole path where two folders share a name."""
    names = [path.absolute().name for path in paths]
    return {name if names.count(name) == 1 else str(path): path for name, path in zip(names, paths, strict=True)}


def parser_folders(names: Collection[str]) -> dict[str, str]:
    """Where each parser's own files go, inside the result's folder."""
    if len(names) == 1:
        return dict.fromkeys(names, "")
    return {name: f"{number}-{Path(name).name}" for number, name in enumerate(names, 1)}


def refuse_other_work(folder: Path) -> None:
    """The folder must hold an earlier score, or none of its names."""
    if folder.exists() and not folder.is_dir():
        raise StructliftError(f"{folder} is a file. Give --out a folder.")
    taken = [path for name in RESULT_FILES if (path := folder / name).exists()]
    if taken and not _is_a_result(folder / "scores.json"):
        raise StructliftError(f"{taken[0]} exists and is not part of an earlier score. Give another --out.")


def _is_a_result(path: Path) -> bool:
    try:
        stored = orjson.loads(path.read_bytes())
    except (OSError, orjson.JSONDecodeError):
        return False
    return isinstance(stored, dict) and {"format", "scores", "recipe"} <= stored.keys()
