"""A page, or a whole document, against Markdown: from gold Markdown, or end to end from a labelled record."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import lxml.html
from lxml import etree

from structlift.readers.latex_tables import latex_rows
from structlift.readers.omnidocbench import Record, Region
from structlift.readers.tables import table_html
from structlift.scoring.protocols import Protocol
from structlift.scoring.published import oddities
from structlift.scoring.published.elements import DISPLAY, FORMULAS, INLINE, LATEX_TABLE, TABLE, TEXT, Element
from structlift.scoring.published.keys import formula_key, latex_as_text, word_characters
from structlift.scoring.published.matching import IGNORABLE, Match, items, match, simple_match
from structlift.scoring.samples import (
    Attributes,
    Note,
    Pair,
    Sample,
    edit_samples,
    formula_sample,
    table_samples,
    word_sample,
)

SCORED = (TEXT, "title", "code_txt", "code_txt_caption", "reference")
MATCHED = (*SCORED, *IGNORABLE, DISPLAY)


@dataclass(frozen=True)
class Scorer:
    """Turns one document's matches into samples, and collects `notes` on them.

    `extras` holds those of `formula`, `bleu` and `meteor` that are wanted.
    """

    protocol: Protocol
    extras: frozenset[str] = frozenset({"formula"})
    notes: set[Note] = field(default_factory=set)

    def text(self, keys: tuple[str, str], raws: tuple[str, str], attributes: Attributes) -> list[Sample]:
        words = [word_sample(score, *raws, attributes) for score in ("bleu", "meteor") if score in self.extras]
        edits = edit_samples("text", keys[0] or raws[0], keys[1] or raws[1], attributes)
        return [replace(edit, pairs=[Pair("paragraph", edit.value, *raws)]) for edit in edits] + words

    def formula(self, keys: tuple[str, str], raws: tuple[str, str], attributes: Attributes) -> list[Sample]:
        edits = edit_samples("formula_edit", keys[0] or raws[0], keys[1] or raws[1], attributes)
        if "formula" in self.extras:
            return [*edits, formula_sample(*raws, self.protocol.name, attributes)]
        return [replace(edit, pairs=[Pair("formula", edit.value, *raws)]) for edit in edits]

    def note_unscored(self, texts: Sequence[Match], tables: Sequence[Match]) -> None:
        if any(not found.gold and found.has_text for found in texts):
            self.notes.add(oddities.INVENTED_TEXT)
        if any(not found.gold for found in tables):
            self.notes.add(oddities.INVENTED_TABLE)

    def tables(self, matches: Sequence[Match], score: str = "table") -> Iterator[Sample]:
        for found in matches:
            if found.gold:
                yield from table_samples(*found.raws(), self.protocol.name, found.attributes, score)


def markdown_samples(
    gold: Sequence[Element], pred: Sequence[Element], scorer: Scorer, *, missing: bool
) -> list[Sample]:
    def matches(*kinds: str) -> list[Match]:
        wanted, given = of_kind(gold, *kinds), of_kind(pred, *kinds)
        if kinds == (LATEX_TABLE,):
            wanted, given = ([replace(e, raw=latex_as_html(e.raw)) for e in side] for side in (wanted, given))
        return match(wanted, given, scorer.protocol, markdown_gold=True) if wanted else []

    every_text = matches(TEXT)
    texts = [found for found in every_text if found.gold or not found.leftover]
    samples = [sample for found in texts for sample in scorer.text(found.keys(), found.raws(), {})]
    for found in matches(*FORMULAS):
        if found.gold and (found.kind != INLINE or found.separator):
            samples += scorer.formula(found.keys(), found.raws(), {})
            if found.pred and found.gold[0].key != formula_key(found.gold[0].key) and not scorer.protocol.is_v16:
                scorer.notes.add(oddities.RAW_GOLD_FORMULA)
    shared = [kind for kind in (LATEX_TABLE, TABLE) if of_kind(gold, kind) and (missing or of_kind(pred, kind))]
    tables = matches(shared[0]) if shared else []
    if sum(bool(found.gold) for found in tables) < len(of_kind(gold, LATEX_TABLE, TABLE)):
        scorer.notes.add(oddities.DROPPED_TABLE)
    if len(of_kind(pred, LATEX_TABLE, TABLE)) > len(of_kind(gold, LATEX_TABLE, TABLE)):
        scorer.notes.add(oddities.INVENTED_TABLE)
    if len(texts) < len(every_text) or (of_kind(pred, TEXT) and not texts):
        scorer.notes.add(oddities.INVENTED_TEXT)
    return [*samples, *scorer.tables(tables), *reading_order(texts)]


def record_samples(record: Record, pred: Sequence[Element], scorer: Scorer) -> list[Sample]:
    protocol = scorer.protocol
    gold = gold_elements(record, protocol)
    tables, cells = match_tables(of_kind(gold, TABLE), pred, protocol)
    wanted = of_kind(gold, *MATCHED)
    given = sorted([*of_kind(pred, TEXT, *FORMULAS), *cells], key=lambda element: element.position or 0)
    if protocol.method == "no_split":
        matches = [
            *match(of_kind(wanted, *SCORED), of_kind(given, TEXT), protocol, markdown_gold=False),
            *match(of_kind(wanted, DISPLAY), of_kind(given, DISPLAY), protocol, markdown_gold=False),
        ]
    else:
        matches = match(wanted, given, protocol, markdown_gold=False)
    scorer.note_unscored(matches, tables)
    if of_kind(pred, TABLE, LATEX_TABLE) and not tables:
        scorer.notes.add(oddities.INVENTED_TABLE)
    if any(region.ignore and region.category in (*SCORED, DISPLAY, TABLE) for region in record.regions):
        scorer.notes.add(oddities.IGNORED_BLOCK)
    if any(len(set(map(id, chain))) < len(chain) for chain in chains(record, protocol)):
        scorer.notes.add(oddities.REPEATED_BLOCK)
    texts = [found for found in matches if found.kind in SCORED]
    samples = [sample for found in texts for sample in scorer.text(found.keys(), found.raws(), found.attributes)]
    for found in matches:
        if found.kind != DISPLAY:
            continue
        keys, raws = found.keys(), found.raws()
        if found.first_pred and found.first_pred.kind not in FORMULAS:
            scorer.notes.add(oddities.FORMULA_AS_TEXT)
            spelt_out = word_characters(latex_as_text(raws[0]) or raws[0], underscores=not protocol.multipage)
            samples += scorer.text((spelt_out, keys[1]), raws, found.attributes)
        else:
            samples += scorer.formula(keys, raws, found.attributes)
    return [*samples, *scorer.tables(tables), *reading_order(texts)]


def gold_elements(record: Record, protocol: Protocol) -> list[Element]:
    found = chains(record, protocol)
    if protocol.is_v16:
        found = [chain for chain in found if not any(region.ignore for region in chain)]
    return [as_element(chain) for chain in _in_match_order(found)]


def of_kind(elements: Sequence[Element], *kinds: str) -> list[Element]:
    return [element for element in elements if element.kind in kinds]


def latex_as_html(latex: str) -> str:
    start, end = latex.find("\\begin{tabular}"), latex.rfind("\\end{tabular}")
    return table_html(latex_rows(latex[max(start, 0) : end + len("\\end{tabular}")]))


def chains(record: Record, protocol: Protocol) -> list[list[Region]]:
    """Each block alone, or with those that `truncated` links join to it, in order."""
    if protocol.is_v16:
        return _components(record)
    joined: list[list[Region]] = []
    holders: dict[int, list[list[Region]]] = {}
    for pair in record.tied("truncated"):
        found = list({id(chain): chain for region in pair for chain in holders.get(id(region), ())}.values())
        if not found:
            joined.append([])
            found = joined[-1:]
        for region in pair:
            for chain in found:
                is_new = all(chain is not held for held in holders.setdefault(id(region), []))
                if is_new:
                    holders[id(region)].append(chain)
                if is_new or not protocol.multipage:  # OmniDocBench repeats the middle one of three.
                    chain.append(region)
    singles = [[region] for region in record.regions if id(region) not in holders]
    return singles + [sorted(chain, key=lambda region: region.order or 0) for chain in joined]


def _components(record: Record) -> list[list[Region]]:
    chain_of = {id(region): [region] for region in record.regions}
    for pair in record.tied("truncated"):
        shorter, longer = sorted((chain_of[id(region)] for region in pair), key=len)
        if shorter is not longer:
            longer += shorter
            chain_of.update((id(region), longer) for region in shorter)
    distinct = {id(chain): chain for chain in chain_of.values()}
    return [sorted(chain, key=lambda region: region.order or 0) for chain in distinct.values()]


def as_element(chain: Sequence[Region]) -> Element:
    first = chain[0]
    if first.category == TABLE:
        raw = (chain[1:] and first.content("merged_html")) or "".join(region.content("html") for region in chain)
    else:
        raw = "".join(region.content("latex" if first.category == DISPLAY else "text") for region in chain)
    return Element(first.category, raw, first.order, {} if chain[1:] else first.attribute or {})


def match_tables(
    gold: Sequence[Element], pred: Sequence[Element], protocol: Protocol
) -> tuple[list[Match], list[Element]]:
    """The gold tables' matches, and as text the cells of the predicted tables that are left over."""
    if not gold:
        return [], []
    html, latex = of_kind(pred, TABLE), of_kind(pred, LATEX_TABLE)
    if len(latex) > len(html):
        return simple_match(items(gold, protocol), []), []
    matches = simple_match(items(gold, protocol), items(html, protocol))
    spare = [item.element for found in matches if not found.gold for item in found.pred]
    return matches, [Element(TEXT, text, table.position) for table in spare for text in _plain_cells(table.raw)]


def _in_match_order(found: list[list[Region]]) -> list[list[Region]]:
    rank = {category: place for place, category in enumerate(MATCHED)}
    return sorted(found, key=lambda chain: (chain[0].order or 0, rank.get(chain[0].category, 0)))


def _plain_cells(html: str) -> Iterator[str]:
    root = etree.HTML(html.encode(), lxml.html.HTMLParser(encoding="utf-8"))
    for cell in root.iter("td") if root is not None else ():
        while len(cell) == 1 and not cell.text and not cell[0].tail:
            cell = cell[0]
        if not len(cell) and cell.text:
            yield cell.text.replace("$\\cdot$", "").strip()


def reading_order(texts: Sequence[Match]) -> list[Sample]:
    def places(matches: Sequence[Match]) -> list[float]:
        return [item.listed.position for found in matches for item in found.gold if item.listed.position]

    if any(found.separator for found in texts):
        return []
    placed = [(found.first_pred.position or 0, index) for index, found in enumerate(texts) if found.first_pred]
    met = places([texts[index] for _, index in sorted(placed)])
    return edit_samples("reading_order", sorted(places(texts)), met, {})
