"""Is a reply right? Rules decide; exact match and token F1 stand beside them."""

from structlift.answering.grading.overlap import exact_match, token_f1
from structlift.answering.grading.rules import grade

__all__ = ["exact_match", "grade", "token_f1"]
