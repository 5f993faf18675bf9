"""The folder that `score` writes into."""

from pathlib import Path

import orjson

from structlift.errors import StructliftError

RESULT_FILES = ("scores.json", "scores.csv", "scores.md", "scores.tex", "report.html")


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
