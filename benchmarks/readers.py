"""Each JSON reader beside bare JSON parsing, and listing a large folder beside walking it."""

import json
import math
import os
import tempfile
import time
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import orjson

from benchmarks.common import DATA, best_seconds, print_table
from structlift.readers import catalogue

FOLDER_FILES = 20_000


def cpu_seconds(work) -> float:
    work()
    return best_seconds(work, repeats=15, clock=time.process_time)


def format_row(folder: Path) -> tuple[object, ...]:
    """Both sides start from the path, so both pay for reading the file."""
    files = [path for path in sorted(folder.iterdir()) if path.suffix in {".json", ".jsonl"} or path.is_dir()]
    entries = [entry for path in files if "unclosed" not in path.name for entry in catalogue(path).values()]
    paths = [path for entry in entries for path in entry.paths]
    with patch.object(import_module(catalogue.__module__), "WORTH_REMEMBERING_BYTES", math.inf):  # A first reading.
        ours = cpu_seconds(lambda: [entry.load() and None for entry in entries])
    standard = cpu_seconds(lambda: [json.loads(path.read_bytes()) and None for path in paths])
    fastest = cpu_seconds(lambda: [orjson.loads(path.read_bytes()) and None for path in paths])
    megabytes = sum(entry.size for entry in entries) / 1e6
    return folder.name, megabytes, ours * 1000, standard * 1000, ours / standard, ours / fastest


def folder_row() -> tuple[object, ...]:
    with tempfile.TemporaryDirectory() as root:
        for number in range(FOLDER_FILES):
            path = Path(root, str(number % 100), f"{number}_content_list.json")
            path.parent.mkdir(exist_ok=True)
            path.write_text('[{"type": "text", "text": "A line.", "page_idx": 0}]')
        ours = best_seconds(lambda: catalogue(root), clock=time.process_time)
        walk = best_seconds(
            lambda: [os.stat(f"{folder}/{name}") for folder, _, names in os.walk(root) for name in names],
            clock=time.process_time,
        )
    return f"{FOLDER_FILES:,}", ours, walk, ours / walk


def main() -> None:
    folders = [folder for folder in sorted((DATA / "parsers").iterdir()) if any(folder.glob("*.json*"))]
    print_table(
        "Reading a parser's JSON, in CPU time",
        ("Format", "MB", "structlift, ms", "json.loads, ms", "Times json.loads", "Times orjson.loads"),
        map(format_row, folders),
    )
    print_table("Listing a folder", ("Files", "structlift, s", "os.walk and stat, s", "Times"), [folder_row()])


if __name__ == "__main__":
    main()
