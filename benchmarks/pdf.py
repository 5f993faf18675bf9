"""The PDF reader beside liteparse, pdf-inspector and pdf-oxide: time, evidence, table rows and outlines.

Of each corpus in order of name, the first, third, fifth... file shaped the reader. The others are scored, or with
`--tuning` those. Filings are cut down to the pages near their questions' evidence.
"""

import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import pdf_inspector
import pdf_oxide
import pypdfium2
from liteparse import LiteParse

from benchmarks.common import DATA, print_table
from structlift.model import Document, DocumentBuilder, Kind, Question, Style
from structlift.readers import markdown, pdf
from structlift.readers.files import File
from structlift.readers.questions import read_questions
from structlift.readers.tables import Cell, table_text
from structlift.recovery.outline import recover_outline
from structlift.retrieval.evidence import find_evidence
from structlift.scoring.outline import outline_teds

PAGES_AROUND = 4
# FinanceBench's evidence has a line for each cell, so a label and the figures after it are a row.
ROW = re.compile(r"^(.*[a-z]{3}.*)\n((?:[\s$]*\(?\d[\d,.]*\s*\)? *\n){2,})", re.MULTILINE)
FIGURE = re.compile(r"\(?\d[\d,.]*\)?")
YEAR = re.compile(r"\b20[012]\d\b")


def from_liteparse(result: Any) -> Document:
    builder = DocumentBuilder()
    for page in result.pages:
        for block in page.blocks:
            sizes: Counter[tuple[float, str]] = Counter()
            for item in (page.text_items[index] for index in block.text_item_indices):
                sizes[round(item.font_height or item.font_size or 0, 1), item.font_name or ""] += len(item.text)
            size, font = max(sizes, key=sizes.__getitem__, default=(None, ""))
            style = Style(size, block.bold or "bold" in font.lower(), block.italic, font.rpartition("+")[2])
            x, y, at = 1000 / page.width, 1000 / page.height, block.bbox
            box = at and (at.x * x, at.y * y, (at.x + at.width) * x, (at.y + at.height) * y)
            if block.kind == "table":
                rows = [
                    [Cell(markdown.inline_text(cell.text)) for cell in row] for row in [block.header or [], *block.rows]
                ]
                builder.add(Kind.TABLE, table_text(rows), page.page_num, box)
            else:
                text = markdown.inline_text(block.text or " ".join(block.lines or ()))
                builder.add(Kind.PARAGRAPH, f"{block.marker or ''} {text}", page.page_num, box, style=style)
    return builder.build("", "pdf")


def from_markdown(pages: list[str]) -> Document:
    builder = DocumentBuilder()
    for number, page in enumerate(pages, 1):
        markdown.add_markdown(builder, page, number)
    return builder.build("", "markdown")


def inspector(path: Path) -> list[str]:
    return [page.markdown for page in pdf_inspector.extract_pages_markdown(str(path)).pages]


def oxide(path: Path) -> list[str]:
    document = pdf_oxide.PdfDocument(str(path))
    return [document.to_markdown(index) for index in range(document.page_count())]


# Only the first step is timed: the peers are not charged for turning their output into a Document.
READERS: dict[str, tuple[Callable[[Path], Any], Callable[[Any], Document]]] = {
    "structlift": (lambda path: pdf.read(File(path), ""), lambda document: replace(document, unplaced=None)),
    "liteparse": (LiteParse(ocr_enabled=False, quiet=True, extract_blocks=True).parse, from_liteparse),
    "pdf-inspector": (inspector, from_markdown),
    "pdf-oxide": (oxide, from_markdown),
}


def part(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.pdf"), key=lambda path: path.name)["--tuning" not in sys.argv :: 2]


def copy_pages(source: Path, target: Path, keep: Callable[[int], bool]) -> int:
    """The copy has no bookmarks or tags, so that no tool can take its headings from them."""
    with pypdfium2.PdfDocument(source) as whole, pypdfium2.PdfDocument.new() as copy:
        copy.import_pages(whole, [index for index in range(len(whole)) if keep(index + 1)])
        copy.save(target)
        return len(copy)


def filings(folder: Path) -> Iterator[tuple[Path, int, list[Question]]]:
    questions = read_questions(DATA / "financebench" / "data" / "financebench_open_source.jsonl")
    for source in part(DATA / "financebench" / "pdfs"):
        asked = [question for question in questions if question.doc == source.stem]
        near = {page + step for one in asked for page in one.pages for step in range(-PAGES_AROUND, PAGES_AROUND + 1)}
        pages = copy_pages(source, folder / source.name, near.__contains__)
        yield folder / source.name, pages, [replace(question, pages=()) for question in asked]


def rows_intact(document: Document, questions: list[Question]) -> Iterator[tuple[bool, bool]]:
    """Whether each row has its label and then one figure to a cell, and whether its table also names the years."""
    found: dict[tuple[str, ...], list[tuple[str, bool]]] = defaultdict(list)
    for block in document.blocks:
        lines = document.text_of(block).splitlines() if block.kind is Kind.TABLE else []
        has_years = len(set(YEAR.findall(" ".join(lines[:4])))) > 1
        for line in lines:
            label, *cells = (re.sub(r"[\s$]", "", cell) for cell in line.split("|"))
            found[tuple(cell for cell in cells if FIGURE.search(cell))].append((letters(label), has_years))
    for quotation in {text for question in questions for texts in question.evidence for text in texts}:
        for label, cells in ROW.findall(quotation):
            figures = tuple(FIGURE.findall(re.sub(r"\s+\)", ")", cells)))
            if not all(map(YEAR.fullmatch, figures)):
                same = [has_years for ours, has_years in found[figures] if letters(label)[-15:] in ours]
                yield bool(same), any(same)


def letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def timed(name: str, path: Path) -> tuple[Document, float]:
    read, convert = READERS[name]
    started = time.process_time()
    result = read(path)
    seconds = time.process_time() - started
    return convert(result), seconds


def main() -> None:
    scores: dict[str, dict[str, list[float]]] = {name: defaultdict(list) for name in READERS}
    for name in READERS:  # Imports, and our dictionary, are loaded off the clock.
        timed(name, DATA / "parsers" / "source-pdf" / "afforestation.pdf")
    with TemporaryDirectory() as folder:
        for path, pages, questions in filings(Path(folder)):
            for name, score in scores.items():
                document, seconds = timed(name, path)
                score["Filings, CPU ms a page"] += [1000 * seconds / pages] * pages
                score["Evidence found"] += [one.found for one in find_evidence(document, questions) if one]
                for intact, has_years in rows_intact(document, questions):
                    score["Rows intact"].append(intact)
                    score["Rows intact under their years"].append(has_years)
        for source in part(DATA / "mmlongbench-doc" / "documents"):
            gold = [(one.level, one.title) for one in pdf.read_structure(File(source)).outline or ()]
            pages = copy_pages(source, path := Path(folder, source.name), bool)
            for name, score in scores.items():
                document, seconds = timed(name, path)
                score["Papers and manuals, CPU ms a page"] += [1000 * seconds / pages] * pages
                recovered = [(section.level, section.title) for section in recover_outline(document)]
                score["Outline TEDS after recovery"].append(outline_teds(gold, recovered))
    rows = [
        (measure, len(values), *(float(mean(score[measure])) for score in scores.values()))
        for measure, values in scores["structlift"].items()
    ]
    print_table("Reading PDFs", ("Measure", "Count", *READERS), rows)


if __name__ == "__main__":
    main()
