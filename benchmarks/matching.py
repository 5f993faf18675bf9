"""Matching and scoring a long Markdown pair: growth with length, beside comparing every pair of blocks."""

import re
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import orjson

from benchmarks.common import DATA, best_seconds, print_table
from structlift.scoring import pairing
from structlift.scoring.collection.run import score

FILINGS = ("finance/JPMORGAN_2021Q1_10Q", "finance/VERIZON_2021_10K")
PAGE_ENDS = re.compile(r"--- end of page\.page_number=\d+ ---")
# Tables have a benchmark of their own.
TABLE = re.compile(r"\\begin\{tabular\}.*?\\end\{tabular\}|^\|[^\n]*\n", re.DOTALL | re.MULTILINE)


def real_pages() -> list[tuple[str, str]]:
    """OHR-Bench's verified text beside pymupdf4llm's."""
    pages: list[tuple[str, str]] = []
    for name in FILINGS:
        gold = [page["text"] for page in orjson.loads((DATA / "ohr-bench/gt" / f"{name}.json").read_bytes())]
        pred = PAGE_ENDS.split((DATA / "ohr-bench/pymupdf4llm" / f"{name}.md").read_text(encoding="utf-8"))
        pages += zip(gold, pred, strict=False)
    return pages


def write_pair(folder: Path, pages: list[tuple[str, str]], count: int) -> tuple[Path, Path]:
    """Pages are drawn evenly, or repeated where there are too few: copies are the hard case for a matcher."""
    chosen = (
        (pages * (count // len(pages) + 1))[:count] if count > len(pages) else pages[:: len(pages) // count][:count]
    )
    paths = folder / f"gold-{count}.md", folder / f"pred-{count}.md"
    for path, texts in zip(paths, zip(*chosen, strict=True), strict=True):
        # The published protocols would take the text between two prices for a formula.
        path.write_text("\n\n".join(TABLE.sub("", text).replace("$", "USD") for text in texts), encoding="utf-8")
    return paths


def timed(pair: tuple[Path, Path], protocol: str) -> tuple[float, float | None]:
    results = []
    work = partial(score, *pair, protocol=protocol)
    return best_seconds(lambda: results.append(work()), 1, time.process_time), results[0].scores["text"]


def main() -> None:
    pages = real_pages()
    with TemporaryDirectory() as folder:
        pairs = {count: write_pair(Path(folder), pages, count) for count in (20, 100, 200, 2000)}
        rows = []
        for protocol in ("strict", "mpdocbench"):
            timed(pairs[100], protocol)
            seconds = {count: timed(pair, protocol)[0] for count, pair in pairs.items()}
            rows.append((protocol, *seconds.values(), seconds[2000] / seconds[200]))
        header = ("Protocol", *(f"{count:,} pages, CPU s" for count in pairs), "Growth at ten times")
        print_table("A Markdown pair by length", header, rows)

        ours, text = timed(pairs[200], "mpdocbench")
        with patch.multiple(pairing, EVERY_PAIR_TEXTS=10**30, EVERY_PAIR_CHARACTERS=10**30):
            slow, exhaustive = timed(pairs[200], "mpdocbench")
        rows = [("neighbours (ours)", ours, 1.0, f"{text:.4f}"), ("every pair", slow, slow / ours, f"{exhaustive:.4f}")]
        print_table("200 pages under mpdocbench", ("Blocks compared", "CPU s", "Ratio", "Text score"), rows)


if __name__ == "__main__":
    main()
