"""What MPDocBench adds: split paragraphs and tables, figure boxes, and the heading tree."""

import re
from collections import defaultdict
from collections.abc import Sequence

from structlift.model import Box, Heading, iou
from structlift.readers.omnidocbench import Record, Region
from structlift.scoring.outline import depths, outline_distance
from structlift.scoring.protocols import Protocol
from structlift.scoring.published.elements import FORMULAS, TABLE, TEXT, Element, images
from structlift.scoring.published.matching import Match, items, simple_match
from structlift.scoring.published.pages import as_element, chains, match_tables, of_kind
from structlift.scoring.samples import Sample, edit_samples, outline_pair, table_samples

_FIGURE_NAME = re.compile(r"page(\d{1,9})_(\d{1,9})_(\d{1,9})_(\d{1,9})_(\d{1,9})\.\w")
_SAME_BOX = 0.5


def truncated_samples(record: Record, pred: Sequence[Element], protocol: Protocol) -> list[Sample]:
    """Each joined unit against the one prediction that is most like it."""
    units = sorted(chains(record, protocol), key=lambda chain: chain[0].order or 0)
    joined = [
        Element(chain[0].category, as_element(chain).raw, None, {"pages": len({region.page for region in chain})})
        for chain in units
        if chain[1:]
    ]
    _, cells = match_tables([as_element(chain) for chain in units if chain[0].category == TABLE], pred, protocol)

    def matches(gold_kind: str, given: Sequence[Element]) -> list[Match]:
        wanted = items(of_kind(joined, gold_kind), protocol, shifted=False)
        return simple_match(wanted, items(given, protocol))[: len(wanted)] if wanted else []

    samples = []
    for found in matches(TEXT, [*of_kind(pred, TEXT, *FORMULAS), *cells]):
        samples += edit_samples("truncated_text", *found.keys(), found.gold[0].element.attributes)
    for found in matches(TABLE, of_kind(pred, TABLE)):
        samples += table_samples(*found.raws(), protocol.name, found.gold[0].element.attributes, "truncated_table")
    return samples


def figure_samples(record: Record, markdown: str) -> list[Sample]:
    """F1 of the boxes; and for each label, the F1 of its recall and the precision of all boxes."""
    gold = [(r, box) for r, box in zip(record.regions, record.boxes(), strict=True) if r.category == "figure" and box]
    if not gold:
        return []
    pred: dict[int, list[Box]] = defaultdict(list)
    for image in images(markdown):
        if name := _FIGURE_NAME.search(image.inside):
            page, left, top, right, bottom = map(int, name.groups())
            pred[page].append((left, top, right, bottom))
    overlaps = [
        (-iou(box, other), row, (region.page, column))
        for row, (region, box) in enumerate(gold)
        for column, other in enumerate(pred[region.page])
    ]
    found, used = set(), set()
    for overlap, row, column in sorted(overlaps):
        if -overlap >= _SAME_BOX and row not in found and column not in used:
            found.add(row)
            used.add(column)
    predicted = sum(map(len, pred.values()))
    samples = [Sample("figure", 2 * len(found) / (len(gold) + predicted), len(gold) + predicted)]
    for label in sorted({region.label for region, _ in gold if region.label}):
        rows = {row for row, (region, _) in enumerate(gold) if region.label == label}
        recall, precision = len(rows & found) / len(rows), len(found) / max(predicted, 1)
        value = 2 * recall * precision / (recall + precision) if recall else 0.0
        samples.append(Sample("figure_by_label", value, len(rows), {"label": label}))
    return samples


def names_boxes(markdown: str) -> bool:
    return any(_FIGURE_NAME.search(image.inside) for image in images(markdown))


def heading_sample(gold: Sequence[Heading], pred: Sequence[Heading]) -> Sample:
    """Titles are compared raw, the root is counted, and the score is not clamped."""
    value = 1 - outline_distance(gold, pred) / (max(len(gold), len(pred)) + 1)
    return Sample("outline", value, 1, {"depth": max(depths(gold), default=0)}, pairs=[outline_pair(value, gold, pred)])


def markdown_headings(elements: Sequence[Element]) -> list[Heading]:
    headings = []
    for element in of_kind(elements, TEXT):
        if marks := re.match(r"(#+)(\s?)", element.raw):
            spaced = Heading(len(marks[1]), element.raw[marks.end() :].strip())
            headings.append(spaced if marks[2] else Heading(element.raw.count("#"), element.raw.replace("#", "")))
    return headings


def record_headings(record: Record) -> list[Heading]:
    """The titles that links tie into a tree, siblings by id."""
    titles = {region.id: region for region in record.regions if region.category == "title"}
    parent_of: dict[object, object] = {}
    for tie in record.ties:
        if tie.kind == "parent_son" and tie.target in titles and (tie.source in titles or tie.source == "root"):
            parent_of[tie.target] = tie.source
            if tie.source in titles:
                parent_of.setdefault(tie.source, "root")
    children: dict[object, list[Region]] = defaultdict(list)
    for region in sorted(titles.values(), key=lambda region: (isinstance(region.id, str), region.id or 0)):
        if region.id in parent_of:
            children[parent_of[region.id]].append(region)
    headings, waiting = [], [(1, region) for region in reversed(children.pop("root", []))]
    while waiting:
        level, region = waiting.pop()
        headings.append(Heading(level, region.content()))
        waiting += [(level + 1, child) for child in reversed(children.pop(region.id, []))]
    return headings
