"""A recovered structure's scores against a reference."""

from statistics import fmean

from structlift.model import ROLES, Structure
from structlift.scoring.links import score_links
from structlift.scoring.outline import outline_teds


def structure_scores(gold: Structure, pred: Structure) -> dict[str, float | None]:
    """Outline, caption, note and source, from 0 to 1. None where the gold lacks the part, or neither side has any."""
    scores = {"outline": outline_teds(gold.outline or (), pred.outline or ()) if has_outline(gold, pred) else None}
    links = score_links(gold.links, pred.links or ()) if gold.links is not None else []
    for role in ROLES:
        similarities = [link.similarity for link in links if link.role == role]
        scores[role] = fmean(similarities) if similarities else None
    return scores


def has_outline(gold: Structure, pred: Structure) -> bool:
    return gold.outline is not None and bool(gold.outline or pred.outline)
