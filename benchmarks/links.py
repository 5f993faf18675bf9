"""The quality of anchoring, of locating evidence, and of the rule linker."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from rapidfuzz import fuzz, process

from benchmarks.common import DATA, print_table
from structlift.model import Block, Document, DocumentBuilder, Heading, Kind, Link, Structure
from structlift.readers import catalogue, read, read_questions
from structlift.readers.markdown import add_markdown
from structlift.recovery.anchoring import Locator, anchor
from structlift.recovery.rules import recover_by_rules
from structlift.scoring.structure import structure_scores

OHR = DATA / "ohr-bench"
_HRDOC_OBJECTS = {"tab": Kind.TABLE, "fig": Kind.FIGURE}
_A4_POINTS = (595, 842)

Case = tuple[Structure, Document]


def hrdoc_case(path: Path) -> Case:
    """One plain block per printed line. Objects keep their box and lose their text, which repeats the caption."""
    lines = json.loads(path.read_text("utf-8"))
    builder = DocumentBuilder()
    boxes = [tuple(1000 * edge / _A4_POINTS[at % 2] for at, edge in enumerate(line["box"])) for line in lines]
    captions: dict[int, list[str]] = defaultdict(list)
    owner: dict[int, int] = {}
    for at, line in enumerate(lines):
        kind, parent = _HRDOC_OBJECTS.get(line["class"]), line["parent_id"]
        builder.add(kind or Kind.PARAGRAPH, "" if kind else line["text"], line["page"] + 1, boxes[at])
        if line["relation"] == "contain" and parent >= 0:
            if kind and lines[parent]["class"].endswith("cap"):
                owner[parent] = at
            elif line["class"].endswith("cap") and lines[parent]["class"] in _HRDOC_OBJECTS:
                owner[at] = parent
    for at, line in enumerate(lines):
        if line["relation"] == "connect" and line["parent_id"] in owner:
            owner[at] = owner[line["parent_id"]]
        if at in owner:
            captions[owner[at]].append(line["text"])
    links = tuple(
        Link(_HRDOC_OBJECTS[line["class"]].value, line["page"] + 1, caption=tuple(captions[at]), bbox=boxes[at])
        for at, line in enumerate(lines)
        if line["class"] in _HRDOC_OBJECTS
    )
    return Structure(links=links), builder.build(path.stem, "hrdoc")


def jats_case(path: Path, images: bool = True) -> Case:
    """The article written as Markdown and read back, so that captions and notes are paragraphs like any other."""
    article = read(path)
    builder = DocumentBuilder()
    add_markdown(builder, "\n\n".join(_markdown(article, block, images) for block in article.blocks))
    return Structure(links=article.structure.links), builder.build(article.id, "markdown")


def _markdown(article: Document, block: Block, images: bool) -> str:
    text = re.sub(r"[\\`*_<>#|$~&+.-]", r"\\\g<0>", article.text_of(block))
    if block.kind is Kind.TABLE:
        return block.markup or "<table></table>"
    if block.kind is Kind.FIGURE:
        return "![](figure.png)" if images else ""
    return f"{'#' * min(block.level or 1, 6)} {text}" if block.kind is Kind.HEADING else text


def link_scores(cases: Sequence[Case], role: str) -> float:
    """The mean over documents. Notes are scored on tables alone."""
    scores = []
    for gold, document in cases:
        pred = document.describe(recover_by_rules(document))
        if role == "note":
            gold, pred = _tables(gold), _tables(pred)
        scores.append(structure_scores(gold, pred)[role])
    return fmean(score for score in scores if score is not None)


def _tables(structure: Structure) -> Structure:
    return Structure(links=tuple(link for link in structure.links or () if link.object == "table"))


def link_rows() -> Iterator[Sequence[object]]:
    """These documents shaped the rules. `unseen_outlines` scores the links of others."""
    articles = sorted((DATA / "evidence-inference/xml_files").iterdir())
    with_images = list(map(jats_case, articles))
    for name, role, cases in (
        ("HRDoc lines", "caption", list(map(hrdoc_case, sorted((DATA / "headings/hrdoc").iterdir())))),
        ("JATS as Markdown", "caption", with_images),
        ("JATS as Markdown, images left out", "caption", [jats_case(path, images=False) for path in articles]),
        ("JATS as Markdown", "note", with_images),
    ):
        yield name, role, len(cases), link_scores(cases, role)


def nearest_line_finds(heading: Heading, document: Document) -> bool:
    """The baseline: some line of the heading's page is 70% like its title."""
    page = document.page_spans.get(heading.page)
    lines = document.text_of(page).lower().split("\n") if page else []
    return bool(process.extractOne(heading.title.lower(), lines, scorer=fuzz.ratio, score_cutoff=70))


def anchoring_row(name: str, cases: Sequence[Case]) -> Sequence[object]:
    headings = found = placed = baseline = texts = lost_texts = 0
    for structure, document in cases:
        anchoring = anchor(structure, document)
        missing = [part.part for part in anchoring.unanchored]
        headings += len(structure.outline)
        found += len(structure.outline) - missing.count("heading")
        placed += len(anchoring.overlay.sections)
        baseline += sum(bool(each.title) and nearest_line_finds(each, document) for each in structure.outline)
        texts += sum(1 + len(link.caption + link.note + link.source) for link in structure.links or ())
        lost_texts += sum(part not in ("heading", "continuation") for part in missing)
    return name, headings, found, placed, baseline, f"{texts - lost_texts} of {texts}" if texts else ""


def anchoring_rows() -> Iterator[Sequence[object]]:
    verified = catalogue(OHR / "gt")
    documents = {id: verified[id].document() for id in catalogue(OHR / "bookmarks")}
    for source in ("bookmarks", "pymupdf4llm", "opendataloader", "MinerU"):
        entries = catalogue(OHR / source)
        yield anchoring_row(f"{source} on gt", [(entries[id].structure(), text) for id, text in documents.items()])
    mineru = read(DATA / "parsers/mineru-middle/worldbank_middle.json")
    unstructured = read(DATA / "parsers/unstructured/worldbank.json")
    yield anchoring_row("World Bank: MinerU on Unstructured", [(mineru.structure, unstructured)])
    yield anchoring_row("World Bank: Unstructured on MinerU", [(unstructured.structure, mineru)])


def evidence_rows() -> Iterator[Sequence[object]]:
    qasper, trials = DATA / "qasper/qasper-test-v0.3.json", DATA / "evidence-inference"
    for name, documents, questions in (
        ("OHR-Bench, gt", OHR / "gt", OHR / "qas.json"),
        ("OHR-Bench, MinerU", OHR / "MinerU", OHR / "qas.json"),
        ("QASPER", qasper, qasper),
        ("Evidence Inference", trials / "xml_files", trials / "prompts_merged.csv"),
    ):
        locators = {id: Locator(entry.document()) for id, entry in catalogue(documents).items()}
        others = dict(zip(locators, [*list(locators.values())[1:], next(iter(locators.values()))], strict=True))
        quoted = [(each, text) for each in read_questions(questions) for texts in each.evidence for text in texts]
        found = [locators[question.doc].locate(text, question.pages) for question, text in quoted]
        whole = sum(bool(places) and places[0].found == 1 for places in found)
        elsewhere = sum(bool(others[question.doc].locate(text)) for question, text in quoted)
        yield name, len(quoted), whole, sum(map(bool, found)) - whole, found.count([]), elsewhere


def main() -> None:
    header = ("Structure and text", "Headings", "Found", "Placed", "Nearest line at 70%", "Objects and their texts")
    print_table("Anchoring", header, anchoring_rows())
    header = ("Evidence", "Quotations", "Whole", "In part", "Not found", "Found in the next document")
    print_table("Locating evidence", header, evidence_rows())
    print_table("Links by rule", ("Input", "Score", "Documents", "Mean"), link_rows())


if __name__ == "__main__":
    main()
