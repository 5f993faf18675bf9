"""How the time and memory of `structlift run` grow with ten times the documents, pages or questions."""

import tempfile
from pathlib import Path

from benchmarks.commands import Timing, time_command
from benchmarks.common import print_table
from benchmarks.made_up import Size, write_study

GROWTH = {
    "Documents": (Size(200, 50, 25), Size(2000, 50, 25)),
    "Pages per document": (Size(20, 500, 25), Size(20, 5000, 25)),
    "Questions": (Size(100, 50, 50), Size(100, 50, 500)),
}


def measure(size: Size) -> Timing:
    with tempfile.TemporaryDirectory() as folder:
        study = write_study(Path(folder), size)
        return time_command("structlift", "run", study, "--answerer", "none", "--out", f"{folder}/out")


def rows(grown: str, small: Size, large: Size) -> list[list[object]]:
    measured = {size: measure(size) for size in (small, large)}
    return [
        [grown, *(f"{size.documents * each:,}" for each in (1, size.pages, size.questions)), seconds, megabytes, growth]
        for size, (_, seconds, megabytes) in measured.items()
        for growth in [seconds / measured[small].wall]
    ]


def main() -> None:
    header = ["Ten times the", "Documents", "Pages", "Questions", "Seconds", "Peak MB", "Growth in time"]
    table = (row for grown, sizes in GROWTH.items() for row in rows(grown, *sizes))
    print_table("Seven conditions with no answerer", header, table)


if __name__ == "__main__":
    main()
