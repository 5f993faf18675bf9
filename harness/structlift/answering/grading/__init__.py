"""Is a reply right? Rules decide; exact match and token F1 stand beside them."""

from structlift.answering.grading.assessment import assess, grade
from structlift.answering.grading.kinds import Assessment
from structlift.answering.grading.overlap import exact_match, token_f1
from structlift.answering.grading.presence import contains_answer

__all__ = ["Assessment", "assess", "contains_answer", "exact_match", "grade", "token_f1"]
