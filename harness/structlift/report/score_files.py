"""The files of `structlift score`. None is written over: an earlier result that differs moves to a subfolder."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path

import orjson

from structlift.errors import StructliftError
from structlift.readers.files import write_atomically
from structlift.report import score_tables as tables
from structlift.report.exports import as_csv, as_latex, as_markdown
from structlift.report.page.score import score_page
from structlift.scoring.collection.result import Scores

_NAMES = ("scores.json", "scores.csv", "scores.md", "scores.tex", "report.html")


def report_files(result: Scores) -> dict[str, bytes]:
    shown = list(filter(None, [tables.scores_table(result), tables.links_table(result)]))
    recipe = tables.score_recipe_line(result)
    exports = (
        as_csv(tables.parts_table("document", result.documents, result.summaries)),
        as_markdown(shown, list(tables.score_findings(result)), recipe),
        as_latex(shown, recipe),
    )
    return dict(zip(_NAMES, (_json(result.as_json()), *map(str.encode, exports), score_page(result)), strict=True))


def metric_files(result: Scores) -> dict[str, bytes]:
    return {name: _json(content) for name, content in result.metric_files.items()}


def refuse_other_work(folder: Path) -> None:
    """The folder must hold an earlier score, or none of its names."""
    if folder.exists() and not folder.is_dir():
        raise StructliftError(f"{folder} is a file. Give --out a folder.")
    taken = [path for name in _NAMES if (path := folder / name).exists()]
    if taken and not _is_a_result(folder / "scores.json"):
        raise StructliftError(f"{taken[0]} exists and is not part of an earlier score. Give another --out.")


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


def _is_a_result(path: Path) -> bool:
    try:
        stored = orjson.loads(path.read_bytes())
    except (OSError, orjson.JSONDecodeError):
        return False
    return isinstance(stored, dict) and {"format", "scores", "recipe"} <= stored.keys()


def _json(value: object) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2)
