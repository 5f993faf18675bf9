"""The score, under each protocol."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

from structlift import limits
from structlift.errors import LimitError
from structlift.scoring.formula.matching import match_pictures
from structlift.scoring.formula.published import published_picture
from structlift.scoring.formula.strict import match_symbols, same_source, strict_symbols
from structlift.scoring.protocol_names import is_strict

RENDERER = "structlift-tex 1"

_DOTS_PER_INCH = {"more": 300, "omnidocbench": 200, "mpdocbench": 200}

Layout = TypeVar("Layout")


class FormulaScore(NamedTuple):
    """A blank formula is missing rather than malformed, so it counts as laid out."""

    value: float
    gold_laid_out: bool
    pred_laid_out: bool


def formula_cdm(gold_latex: str, pred_latex: str, protocol: str = "strict") -> float:
    """CDM of two LaTeX formulas, from 0 to 1. A formula past the limits is refused."""
    return _compare(gold_latex, pred_latex, protocol, refuse=True).value


def compare_formulas(gold: str, pred: str, protocol: str = "strict") -> FormulaScore:
    """CDM, and which sides were laid out. A formula past the limits is counted as not laid out, so a run goes on."""
    return _compare(gold, pred, protocol, refuse=False)


def _compare(gold: str, pred: str, protocol: str, *, refuse: bool) -> FormulaScore:
    if is_strict(protocol):
        score = _score(gold, pred, strict_symbols, match_symbols, refuse)
        malformed = not (score.gold_laid_out and score.pred_laid_out)
        return score._replace(value=1.0) if malformed and same_source(gold, pred) else score
    pred = pred.rpartition("```latex")[2].partition("```")[0]
    draw = partial(published_picture, dots_per_inch=_DOTS_PER_INCH[protocol])
    return _score(gold, pred, draw, match_pictures, refuse)


def _score(
    gold: str,
    pred: str,
    lay_out: Callable[[str], Layout | None],
    match: Callable[[Layout, Layout], float],
    refuse: bool,
) -> FormulaScore:
    def within_limits(latex: str) -> Layout | None:
        try:
            limits.require_within(len(latex), limits.FORMULA_CHARACTERS, "characters in a formula")
            return lay_out(latex)
        except LimitError:
            if refuse:
                raise
            return None

    gold_layout = within_limits(gold)
    pred_layout = gold_layout if pred == gold else within_limits(pred)
    value = 0.0 if gold_layout is None or pred_layout is None else match(gold_layout, pred_layout)
    return FormulaScore(value, gold_layout is not None, pred_layout is not None)
