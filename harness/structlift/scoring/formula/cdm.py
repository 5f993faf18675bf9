"""The score, under each protocol."""

from typing import NamedTuple

from structlift import limits
from structlift.scoring.formula.published import published_picture
from structlift.scoring.formula.strict import match_symbols, same_source, strict_symbols
from structlift.scoring.protocol_names import OMNIDOCBENCH_16, is_strict
from structlift.scoring.published.v16.latex import peeled, without_tags

RENDERER = "structlift-tex 1"

_DOTS_PER_INCH = {"more": 300, "omnidocbench": 200, OMNIDOCBENCH_16: 200, "mpdocbench": 200}


class FormulaScore(NamedTuple):
    """A blank formula is missing rather than malformed, so it counts as laid out."""

    value: float
    gold_laid_out: bool
    pred_laid_out: bool


def formula_cdm(gold_latex: str, pred_latex: str, protocol: str = "strict") -> float:
    """CDM of two LaTeX formulas, from 0 to 1."""
    return compare_formulas(gold_latex, pred_latex, protocol).value


def compare_formulas(gold: str, pred: str, protocol: str = "strict") -> FormulaScore:
    """CDM, and which sides could be laid out."""
    limits.require_within(max(len(gold), len(pred)), limits.FORMULA_CHARACTERS, "characters in a formula")
    if is_strict(protocol):
        gold_symbols, pred_symbols = strict_symbols(gold), strict_symbols(pred)
        if gold_symbols is None or pred_symbols is None:
            return FormulaScore(float(same_source(gold, pred)), gold_symbols is not None, pred_symbols is not None)
        return FormulaScore(match_symbols(gold_symbols, pred_symbols), True, True)
    if "```latex" in pred:
        pred = pred.rpartition("```latex")[2].partition("```")[0]
    if protocol == OMNIDOCBENCH_16:
        gold, pred = (without_tags(peeled(latex)) for latex in (gold, pred))
    gold_picture, pred_picture = (published_picture(latex, _DOTS_PER_INCH[protocol]) for latex in (gold, pred))
    if gold_picture is None or pred_picture is None:
        return FormulaScore(0.0, gold_picture is not None, pred_picture is not None)
    from structlift.scoring.formula.matching import match_pictures

    return FormulaScore(match_pictures(gold_picture, pred_picture), True, True)
