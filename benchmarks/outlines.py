"""Outline TEDS on the corpora that shaped the rules, to check a change against. `--each` lists every document.

These figures flatter the rules: `unseen_outlines` measures their quality.
"""

import csv
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.common import DATA, print_table
from structlift.model import Document, DocumentBuilder, Kind, Style
from structlift.readers import markdown, ohr_bench, pdf, qasper, read
from structlift.readers.files import File
from structlift.recovery.outline import recover_outline
from structlift.scoring.outline import outline_teds

Outline = list[tuple[int, str]]
PDFS = sorted((DATA / "mmlongbench-doc" / "documents").glob("*.pdf"), key=lambda path: path.name)
HIPS = DATA / "headings" / "hips"


class Case(NamedTuple):
    document: Document
    gold: Outline


def pdfs() -> Iterator[Case]:
    for path in PDFS:
        document = pdf.read(File(path), path.stem)
        yield Case(document, [(one.level, one.title) for one in document.structure.outline or ()])


def ohr(folder: str) -> Iterator[Case]:
    root = DATA / "ohr-bench"
    for path in sorted((root / "bookmarks").glob("*/*.csv")):
        (source,) = (root / folder / path.parent.name).glob(f"{path.stem}.*")
        document = (ohr_bench if source.suffix == ".json" else markdown).read(File(source), path.stem)
        gold = [(int(row["level"]), row["title"]) for row in csv.DictReader(File(path).text.splitlines())]
        yield Case(document, gold)


def hips_outline(path: Path) -> Outline:
    """Read line by line, so that a stray quote spoils one heading at most."""
    rows = (next(csv.reader([line]), []) for line in File(path).text.splitlines())
    return [(int(row[0]), ",".join(row[1:-1] or row[1:])) for row in rows if row[1:] and row[0].strip().isdigit()]


def hips_blocks() -> Iterator[Case]:
    """The corpus keeps only the start of a long block, which is filled out to its length."""
    for path in sorted(HIPS.glob("*/blocks.jsonl")):
        builder, blocks = DocumentBuilder(), list(map(json.loads, File(path).text.split("\n")[:-1]))
        # The size of the page is not kept; its margins are taken to be even.
        width, height = (
            min(one["bbox"][axis] for one in blocks) + max(one["bbox"][axis + 2] for one in blocks) for axis in (0, 1)
        )
        for block in blocks:
            left, top, right, bottom = block["bbox"]
            box = 1000 * left / width, 1000 * top / height, 1000 * right / width, 1000 * bottom / height
            style = Style(block["size"], block["bold"], block["italic"])
            builder.add(Kind.PARAGRAPH, block["text"].ljust(block["chars"], "_"), block["page"], box, style=style)
        yield Case(builder.build(path.parent.name, "hips"), hips_outline(path.with_name("gold.csv")))


def hrdoc() -> Iterator[Case]:
    """Bare lines with their labels hidden."""
    for path in sorted((DATA / "headings" / "hrdoc").glob("*.json")):
        builder, lines = DocumentBuilder(), File(path).json
        for line in lines:
            builder.add(Kind.PARAGRAPH, line["text"], line["page"] + 1)
        gold = [(int(line["class"][3]), line["text"]) for line in lines if line["class"] in ("sec1", "sec2", "sec3")]
        yield Case(builder.build(path.stem, "hrdoc"), gold)


def unmarked(documents: Iterable[Document]) -> Iterator[Case]:
    """Headings and captions become paragraphs like any other."""
    for document in documents:
        builder = DocumentBuilder()
        for block in document.blocks:
            builder.add(block.kind if block.kind is Kind.TABLE else Kind.PARAGRAPH, document.text_of(block))
        yield Case(builder.build(document.id, "text"), marked(document))


def articles() -> Iterator[Case]:
    return unmarked(map(read, sorted((DATA / "evidence-inference" / "xml_files").iterdir())))


def papers() -> Iterator[Case]:
    by_id = qasper.read_all(File(DATA / "qasper" / "qasper-test-v0.3.json"))
    return unmarked(by_id[id] for id in sorted(by_id))


CORPORA: dict[str, Callable[[], Iterator[Case]]] = {
    "MMLongBench-Doc, PDF": pdfs,
    "OHR-Bench, pymupdf4llm": lambda: ohr("pymupdf4llm"),
    "OHR-Bench, opendataloader": lambda: ohr("opendataloader"),
    "OHR-Bench, verified text": lambda: ohr("gt"),
    "HiPS, text blocks": hips_blocks,
    "HRDoc, bare lines": hrdoc,
    "Evidence Inference, plain text": articles,
    "QASPER, plain text": papers,
}


def marked(document: Document) -> Outline:
    return [(block.level or 1, document.text_of(block)) for block in document.blocks if block.kind is Kind.HEADING]


def recovered(document: Document) -> Outline:
    return [(section.level, section.title) for section in recover_outline(document)]


def main() -> None:
    rows, each = [], []
    for name, cases in CORPORA.items():
        scores = []
        for document, gold in cases():
            theirs = hips_outline(HIPS / document.id / "candidates.csv") if document.format == "hips" else None
            scores.append((outline_teds(gold, theirs or marked(document)), outline_teds(gold, recovered(document))))
            each.append((name, document.id, *scores[-1]))
        rows.append((name, len(scores), *map(mean, zip(*scores, strict=True))))
    print_table("Outline TEDS", ("Input", "Documents", "Parser's own", "Rules"), rows)
    if "--each" in sys.argv:
        print_table("Outline TEDS by document", ("Input", "Document", "Parser's own", "Rules"), each)


if __name__ == "__main__":
    main()
