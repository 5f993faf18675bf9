"""The score, under each protocol."""

import re

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from structlift import limits
from structlift.scoring.protocol_names import is_strict
from structlift.scoring.table.published import published_html
from structlift.scoring.table.strict import strict_html, strict_rows
from structlift.scoring.table.tree import TableTree, rows_tree, table_tree
from structlift.scoring.tree_distance import Forests


def table_teds(gold_html: str, pred_html: str, protocol: str = "strict", *, structure_only: bool = False) -> float:
    """TEDS of two tables as they were written; with `structure_only`, TEDS-S, which ignores the cells' text."""
    if is_strict(protocol):
        gold_rows, pred_rows = (strict_rows(_within_limits(html)) for html in (gold_html, pred_html))
        if gold_rows is None or pred_rows is None:
            return float(gold_html == pred_html)
        return (
            1.0
            if gold_rows == pred_rows
            else max(_teds(rows_tree(gold_rows), rows_tree(pred_rows), structure_only), 0.0)
        )
    gold, pred = normalise_table(gold_html, protocol), normalise_table(pred_html, protocol)
    return teds_of_normalised(gold or gold_html, pred or pred_html, protocol, structure_only)


def normalise_table(html: str, protocol: str) -> str:
    """The table in the form that the protocol compares, or the empty string if there is no table."""
    return strict_html(_within_limits(html)) if is_strict(protocol) else published_html(_within_limits(html), protocol)


def teds_of_normalised(gold: str, pred: str, protocol: str, structure_only: bool = False) -> float:
    """TEDS of two results of `normalise_table`."""
    strict = is_strict(protocol)
    if strict and gold == pred:
        return 1.0
    score = _teds(table_tree(gold), table_tree(pred), structure_only)
    return max(score, 0.0) if strict else score


def _within_limits(html: str) -> str:
    if html.count("<") > limits.TABLE_CELLS:
        for what, tag in (("cells", r"<t[dh]\b"), ("rows", r"<tr\b")):
            limits.require_within(len(re.findall(tag, html, re.IGNORECASE)), limits.TABLE_CELLS, f"{what} in a table")
    return html


def _teds(gold: TableTree | None, pred: TableTree | None, structure_only: bool) -> float:
    if gold is None or pred is None or not (elements := max(gold.elements, pred.elements)):
        return 0.0
    return 1.0 - _distance(gold, pred, structure_only) / elements


def _distance(gold: TableTree, pred: TableTree, structure_only: bool) -> float:
    if gold.labels == pred.labels and gold.sizes == pred.sizes and (structure_only or gold.texts == pred.texts):
        return 0.0
    numbers = {label: number for number, label in enumerate({*gold.labels, *pred.labels})}
    gold_labels, pred_labels = (np.array([numbers[label] for label in tree.labels]) for tree in (gold, pred))

    def rename_costs(rows: slice, columns: slice) -> NDArray[np.float64]:
        differ: NDArray[np.bool_] = gold_labels[rows, None] != pred_labels[columns]
        if structure_only:
            return differ.astype(np.float64)
        cost = cdist(gold.texts[rows], pred.texts[columns], scorer=Levenshtein.normalized_distance, dtype=np.float64)
        np.putmask(cost, differ, 1.0)
        return cost

    return Forests(np.array(gold.sizes, np.int64), np.array(pred.sizes, np.int64), rename_costs).distance()
