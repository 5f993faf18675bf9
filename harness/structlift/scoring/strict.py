"""The default protocol's samples for one document: whatever is missing or invented is a sample that scores 0."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from structlift.model import Document, Kind, Structure
from structlift.scoring.joins import joined_blocks, joined_table
from structlift.scoring.links import score_links
from structlift.scoring.outline import depths, outline_teds
from structlift.scoring.pairing import pair_all, unpaired
from structlift.scoring.samples import Pair, Sample, formula_sample, outline_pair, table_samples
from structlift.scoring.structure import has_outline
from structlift.scoring.text import compare_texts, is_formula, running_text

_NUMBER_ALONE = re.compile(r"(?:\\tag\*?\{[^{}]*\})?")


def structure_samples(gold: Structure, pred: Structure, gold_document: Document | None) -> Iterator[Sample]:
    """An outline weighs as many pages as the gold has, or else as its last labelled page."""
    if gold_document and gold is gold_document.structure and pred.outline and _lacks_levels(gold_document):
        pred = replace(pred, outline=tuple(replace(heading, level=1) for heading in pred.outline))
    pages = gold_document.pages if gold_document else 0
    if has_outline(gold, pred):
        wanted, given = gold.outline or (), pred.outline or ()
        pages = pages or max([1, *(part.page or 1 for part in wanted), *(part.page or 1 for part in gold.links or ())])
        attributes = {"depth": max(depths(wanted), default=0)}
        excused = outline_teds(wanted, given)
        has_ignorable = any(heading.ignorable for heading in wanted)
        yield Sample("outline", excused, pages, attributes, pairs=[outline_pair(excused, wanted, given)])
        unexcused = outline_teds(wanted, given, excuse_ignorable=False) if has_ignorable else excused
        yield Sample("outline_unexcused", unexcused, pages, attributes)
    if gold.links is not None:
        for link in score_links(gold.links, pred.links or ()):
            yield Sample(
                link.role,
                link.similarity,
                1,
                {"verdict": link.verdict},
                pairs=[Pair(link.role, link.similarity, *link.texts)],
            )


def content_samples(gold: Document, pred: Document, excused: Sequence[str]) -> Iterator[Sample]:
    text = compare_texts(running_text(gold), running_text(pred), excused)
    if text.length:
        yield Sample("text", text.similarity, text.length, pairs=text.paragraphs)
    if text.blocks:
        yield Sample("reading_order", text.blocks_in_order / text.blocks, text.blocks)
    for wanted, given in _paired(_tables(gold), _tables(pred)):
        yield from table_samples(wanted, given, "strict", {})
    for wanted, given in _paired(_formulas(gold), _formulas(pred)):
        yield formula_sample(wanted, given, "strict", {})


def _lacks_levels(document: Document) -> bool:
    """A gold that marks headings but gives no levels cannot fault a prediction's nesting."""
    return all(block.level is None for block in document.blocks if block.kind is Kind.HEADING)


def _paired(gold: list[tuple[str, str]], pred: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Pairs of markup, by the likeness of their texts; one without a partner meets the empty string."""
    if gold == pred:
        return [(markup, markup) for _, markup in gold]
    pairs = pair_all([text for text, _ in gold], [text for text, _ in pred])
    missed, invented = unpaired(pairs, len(gold), len(pred))
    return [
        *((gold[row][1], pred[column][1]) for row, column in pairs),
        *((gold[row][1], "") for row in missed),
        *(("", pred[column][1]) for column in invented),
    ]


def _tables(document: Document) -> list[tuple[str, str]]:
    """The text and HTML of each table; the parts of one that the document says is split are put together."""
    tables = [parts for parts in joined_blocks(document) if parts[0].kind is Kind.TABLE]
    texts = ("\n".join(map(document.text_of, parts)) for parts in tables)
    return [
        (text, joined_table(document, parts))
        for text, parts in zip(texts, tables, strict=True)
        if text or parts[0].markup
    ]


def _formulas(document: Document) -> list[tuple[str, str]]:
    blocks = (block for block in document.blocks if is_formula(document, block))
    sources = (block.markup or document.text_of(block).strip("$") for block in blocks)
    return [("".join(latex.split()), latex) for latex in sources if not _NUMBER_ALONE.fullmatch(latex.strip())]
