"""Is a reply right? Rules decide; exact match and token F1 stand beside them."""

from structlift.answering.grading.assessment import Assessment, assess, contains_answer
from structlift.answering.grading.overlap import exact_match, token_f1
from structlift.answering.grading.rules import grade

__all__ = ["Assessment", "assess", "contains_answer", "exact_match", "grade", "token_f1"]
