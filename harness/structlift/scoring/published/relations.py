"""MPDocBench's Relation F1: which gold fragments did the prediction join?"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from structlift.readers.omnidocbench import Record, Region
from structlift.readers.tables import Cell, Rows, html_rows, table_html
from structlift.scoring.pairing import candidates, ned
from structlift.scoring.published.elements import TABLE, TEXT, Element
from structlift.scoring.published.pages import of_kind
from structlift.scoring.samples import Sample
from structlift.text.typography import strict_text

_LONGEST_RUN = 8
_EXACT = 0.005
_ACCEPTED = 0.15
_REPEATED_ROWS = 5


def relation_samples(record: Record, pred: Sequence[Element]) -> Iterator[Sample]:
    """Weighted by the pairs of both sides, so that the pooled mean is the F1 of the pooled counts."""
    for kind, score in ((TEXT, "text_relation"), (TABLE, "table_relation")):
        blocks = sorted((r for r in record.regions if r.category == kind), key=lambda r: (r.page, r.order or 0))
        places = {id(block): place for place, block in enumerate(blocks)}
        links = record.tied("truncated")
        gold = {(places[id(a)], places[id(b)]) for a, b in links if a.category == b.category == kind}
        found = _joined_pairs(kind, blocks, [element.raw for element in of_kind(pred, kind)])
        within = {pair for pair in gold | found if blocks[pair[0]].page == blocks[pair[1]].page}
        for suffix, scope in (("", gold | found), ("_within_page", within), ("_across_pages", (gold | found) - within)):
            if total := len(gold & scope) + len(found & scope):
                yield Sample(score + suffix, 2 * len(gold & found & scope) / total, total)


def _joined_pairs(kind: str, blocks: Sequence[Region], pred: Sequence[str]) -> set[tuple[int, int]]:
    if kind == TEXT:
        texts = [block.content() for block in blocks]
        given = [" ".join(text.split()) for text in pred]
        return _runs(len(blocks), given, lambda start, stop: " ".join("".join(texts[start:stop]).split()))
    tables = [html_rows(block.content("html")) for block in blocks]
    given = [table_html(html_rows(html)) for html in pred]
    return _runs(len(blocks), given, lambda start, stop: table_html(_joined_tables(tables[start:stop])))


def _runs(count: int, pred: Sequence[str], joined: Callable[[int, int], str]) -> set[tuple[int, int]]:
    """Each prediction takes the run of unused blocks that is most like it."""
    singles = [joined(start, start + 1) for start in range(count)]
    unused, pairs = set(range(count)), set[tuple[int, int]]()
    for text, starts in zip(pred, candidates(pred, singles), strict=True):
        best, best_run = 1.0, range(0)
        # An exact copy is where the search would end, and most predictions have one.
        exact = [start for start in starts if start in unused and singles[start] == text]
        for start in exact[:1] or filter(unused.__contains__, starts):
            cost, stop = ned(singles[start], text), start + 1
            while (
                stop in unused and stop - start < _LONGEST_RUN and (lower := ned(joined(start, stop + 1), text)) < cost
            ):
                cost, stop = lower, stop + 1
            if cost < best:
                best, best_run = cost, range(start, stop)
            if best <= _EXACT:
                break
        if best <= _ACCEPTED:
            unused.difference_update(best_run)
            pairs.update(pairwise(best_run))
    return pairs


def _joined_tables(tables: Sequence[Rows]) -> Rows:
    """From the last fragment backwards; one that does not fit is left out."""
    whole = tables[-1]
    for earlier in reversed(tables[:-1]):
        repeated = 0
        while repeated < min(_REPEATED_ROWS, len(earlier), len(whole)) and _same(earlier[repeated], whole[repeated]):
            repeated += 1
        body = whole[repeated:]
        same_width = max(map(_width, earlier), default=0) == max(map(_width, whole), default=0)
        rows_meet = earlier and body and (len(earlier[-1]) == len(body[0]) or _width(earlier[-1]) == _width(body[0]))
        if same_width or rows_meet:
            whole = [*earlier, *body]
    return whole


def _width(row: Sequence[Cell]) -> int:
    return sum(cell.colspan for cell in row)


def _same(*rows: Sequence[Cell]) -> bool:
    first, second = ([(cell.colspan, strict_text(cell.text).replace(" ", "")) for cell in row] for row in rows)
    return first == second
