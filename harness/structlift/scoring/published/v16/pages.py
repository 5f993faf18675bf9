"""A labelled page against Markdown, end to end."""

from collections.abc import Sequence
from dataclasses import replace

from structlift.readers.omnidocbench import Record
from structlift.scoring.published import oddities
from structlift.scoring.published.elements import DISPLAY, FORMULAS, LATEX_TABLE, RESCUED, TABLE, TEXT, Element
from structlift.scoring.published.matching import Item, Match, items, match, simple_match, split_rows
from structlift.scoring.published.pages import (
    MATCHED,
    SCORED,
    Scorer,
    gold_elements,
    latex_as_html,
    of_kind,
    reading_order,
)
from structlift.scoring.published.v16.formulas import match_formulas
from structlift.scoring.published.v16.repair import repaired
from structlift.scoring.samples import Sample
from structlift.scoring.table import normalise_table


def record_samples(record: Record, pred: Sequence[Element], scorer: Scorer) -> list[Sample]:
    protocol = scorer.protocol
    gold = gold_elements(record, protocol)
    wanted, given = of_kind(gold, *MATCHED), of_kind(pred, TEXT, *FORMULAS)
    mixed = repaired(match(wanted, given, protocol, markdown_gold=False), wanted, given, protocol)
    texts = [found for found in mixed if found.kind in SCORED]
    formulas = [found for found in mixed if found.kind == DISPLAY]
    if rows := items([row for whole in of_kind(gold, DISPLAY) for row in split_rows(whole, is_gold=True)], protocol):
        formulas = match_formulas(rows, of_kind(pred, *FORMULAS, RESCUED), formulas, protocol)
    tables = _match_tables(of_kind(gold, TABLE), of_kind(pred, TABLE, LATEX_TABLE), protocol.name)

    scorer.note_unscored(mixed, tables)
    if any(found.gold and found.pred and not found.placed for found in tables):
        scorer.notes.add(oddities.FIRST_TABLE_OUT_OF_ORDER)
    samples = [sample for found in texts for sample in scorer.text(found.keys(), found.raws(), found.attributes)]
    for found in formulas:
        samples += scorer.formula(found.keys(), found.raws(protocol), found.attributes)
    return [*samples, *scorer.tables(tables), *reading_order([*texts, *formulas, *tables])]


def _match_tables(gold: Sequence[Element], pred: Sequence[Element], protocol: str) -> list[Match]:
    def keyed(table: Element) -> Item:
        table = replace(table, raw=latex_as_html(table.raw)) if table.kind == LATEX_TABLE else table
        return Item(table, normalise_table(table.raw, protocol) or table.raw, table)

    return simple_match([keyed(table) for table in gold if table.raw], list(map(keyed, pred)))
