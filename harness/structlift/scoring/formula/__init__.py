"""CDM: how alike two formulas look, as the F1 of their matched symbols."""

from structlift.scoring.formula.cdm import RENDERER, FormulaScore, compare_formulas, formula_cdm

__all__ = ["RENDERER", "FormulaScore", "compare_formulas", "formula_cdm"]
