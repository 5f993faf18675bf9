"""From PDF to outline, beside pymupdf4llm. The peer is slow, so both read the first pages of each file.

`--all` gives both the whole files, which takes several minutes.
"""

import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pymupdf4llm
import pypdfium2

from benchmarks.common import DATA, best_seconds, print_table
from structlift.readers import pdf
from structlift.readers.files import File
from structlift.recovery.outline import recover_outline

FIRST_PAGES = 6


def ours(path: Path) -> None:
    recover_outline(pdf.read(File(path), path.stem))


def theirs(path: Path) -> None:
    pymupdf4llm.to_markdown(str(path), use_ocr=False, show_progress=False)


def copy_pages(source: Path, target: Path, most: int) -> int:
    """The copy has no bookmarks, so that neither tool can take its headings from them."""
    with pypdfium2.PdfDocument(source) as whole, pypdfium2.PdfDocument.new() as copy:
        copy.import_pages(whole, list(range(min(len(whole), most))))
        copy.save(target)
        return len(copy)


def main() -> None:
    most = sys.maxsize if "--all" in sys.argv else FIRST_PAGES
    rows = []
    with TemporaryDirectory() as folder:
        for source in sorted((DATA / "mmlongbench-doc" / "documents").glob("*.pdf")):
            path = Path(folder, source.name)
            pages = copy_pages(source, path, most)
            if not rows:  # Imports and the peer's models are loaded off the clock.
                ours(path)
                theirs(path)
            seconds = [best_seconds(partial(tool, path), 1, time.process_time) for tool in (ours, theirs)]
            rows.append((source.stem, pages, *seconds))
    rows.append(("All", *(sum(column) for column in list(zip(*rows, strict=True))[1:])))
    print_table(
        "PDF to outline (CPU seconds)",
        ("Document", "Pages", "structlift", "pymupdf4llm", "Times faster"),
        [(*row, row[3] / row[2]) for row in rows],
    )


if __name__ == "__main__":
    main()
