"""What the one shortcut in front of a library gains a whole command. It stays while that is at least a fifth."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.common import best_seconds, print_table
from benchmarks.tables import pair

DOCUMENTS, ROWS, COLUMNS = 100, 50, 10
WITHOUT = "from structlift.scoring.table import published, soup; published.rewritten = soup.by_soup"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(DOCUMENTS):
            for side, table in zip(("gold", "pred"), pair(ROWS + number % 5, COLUMNS, True), strict=True):
                Path(folder, side).mkdir(exist_ok=True)
                Path(folder, side, f"{number}.md").write_text(table)
        seconds = []
        for setup in ("pass", WITHOUT):
            command = [sys.executable, "-c", f"{setup}; from structlift.cli import main; main()", "score", "--json"]
            command += ["--gold", "gold", "--pred", "pred", "--protocol", "omnidocbench"]
            seconds.append(best_seconds(partial(subprocess.run, command, cwd=folder, capture_output=True, check=True)))
    title = f"`score --protocol omnidocbench` on {DOCUMENTS} tables of {ROWS * COLUMNS} cells"
    print_table(title, ["Tag by tag, s", "Whole tables through BeautifulSoup, s"], [seconds])


if __name__ == "__main__":
    main()
