"""Recovery on documents that shaped no rule. Mend nothing by looking at them: that would make them a tuning set.

`$STRUCTLIFT_MANUALS` is a folder where the Debian 12 packages of `MANUALS` are unpacked, with their PDFs unzipped.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean

from benchmarks.common import DATA, print_table
from benchmarks.links import jats_case, link_scores
from benchmarks.outlines import Outline, recovered, unmarked
from structlift.model import Document
from structlift.readers import read
from structlift.recovery.outline import recover_outline
from structlift.scoring.outline import outline_teds
from structlift.text.folding import fold
from structlift.text.numbering import split_number

# Every PDF of these packages with 5 to 800 pages and 8 bookmarks or more, in English where there are translations.
MANUALS = {
    "bash-doc": "bashref",
    "debian-faq": "debian-faq.en",
    "developers-reference": "developers-reference",
    "gnuplot-doc": "gnuplot",
    "lammps-doc": "CG-DNA MACHDYN_LAMMPS_userguide PDLammps_overview colvars-refman-lammps",
    "maint-guide": "maint-guide.en",
    "packaging-tutorial": "packaging-tutorial",
    "sdcc-doc": "sdccman",
    "simh": "advmonsys architecture18b massbusmystery simh_faq simh_swre",
}
COMPANIES = "AMAZON AMERICANWATERWORKS COCACOLA KRAFTHEINZ MICROSOFT PEPSICO WALMART".split()
# Every third of the articles that have a usable question, which all but one do.
ARTICLES = sorted(path for path in (DATA / "evidence-inference-300/xml_files").glob("*") if path.stem != "PMC3653866")[
    1::3
]

# The rules know none of these words, so they give an independent check.
STATEMENTS = (
    "statements?of(income|earnings|operations)|(?<!comprehensive)incomestatements?",
    "statements?ofcomprehensive|comprehensiveincomestatements?",
    "balancesheets?",
    "statements?ofcashflows|cashflowsstatements?",
    "statements?of(changesin)?(share|stock)?(holders|owners)?equity|equitystatements?",
)
_FIGURE = re.compile(r"\d,\d{3}")


def statement_pages(document: Document) -> dict[str, int]:
    """Where the most statements lie close together, each the first page of figures that has its name at the top."""
    found: dict[str, list[int]] = {name: [] for name in STATEMENTS}
    for page, span in document.page_spans.items():
        text = document.text_of(span)
        top = [line for line in text.split("\n") if line][:6] if len(_FIGURE.findall(text)) >= 4 else []
        titles = [fold(line) for line in top if len(line) < 120 and "|" not in line and line[-1] not in ".:"]
        for name, pages in found.items():
            pages += [page] if any(re.search(name, title) for title in titles) else []

    def near(middle: int) -> dict[str, int]:
        return {
            name: close[0] for name, pages in found.items() if (close := [at for at in pages if abs(at - middle) <= 5])
        }

    return max(map(near, document.page_spans), key=len)


def filing_rows() -> Iterator[Sequence[object]]:
    for path in sorted((DATA / "financebench" / "pdfs").glob("*_10K.pdf")):
        if path.stem.split("_")[0] in COMPANIES:
            document = read(path)
            sections = [(document.block_at(one.span.start).page, fold(one.title)) for one in recover_outline(document)]
            pages = statement_pages(document)
            placed = sum(any(at == pages[name] and re.search(name, title) for at, title in sections) for name in pages)
            yield path.stem, len(pages), placed


def without_numbers(outline: Outline) -> Outline:
    return [(level, split_number(title)[1] or title) for level, title in outline]


def manual_rows(folder: Path) -> Iterator[tuple[str, float, float]]:
    for name in " ".join(MANUALS.values()).split():
        (path,) = (path for path in folder.rglob(f"{name}.pdf") if not path.is_symlink())
        document = read(path)
        gold, found = [(one.level, one.title) for one in document.structure.outline or ()], recovered(document)
        yield name, outline_teds(gold, found), outline_teds(without_numbers(gold), without_numbers(found))


def article_row() -> Sequence[object]:
    outlines = mean(outline_teds(gold, recovered(document)) for document, gold in unmarked(map(read, ARTICLES)))
    cases = list(map(jats_case, ARTICLES))
    return len(cases), outlines, link_scores(cases, "caption"), link_scores(cases, "note")


def main() -> None:
    print_table("Trial reports", ("Documents", "Outline TEDS", "Caption", "Note"), [article_row()])
    print_table("Annual filings", ("Document", "Statements", "In the outline, on their page"), filing_rows())
    if folder := os.environ.get("STRUCTLIFT_MANUALS"):
        rows = list(manual_rows(Path(folder)))
        rows.append(("mean", mean(row[1] for row in rows), mean(row[2] for row in rows)))
        print_table("Manuals, against their bookmarks", ("Document", "Outline TEDS", "Numbers ignored"), rows)


if __name__ == "__main__":
    main()
