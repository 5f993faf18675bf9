"""A document's structure, recovered from its text and layout by rule."""

from structlift.model import Document, Overlay
from structlift.recovery.joins import find_joins, share_across_joins
from structlift.recovery.links import Layout, find_relations
from structlift.recovery.outline import recover_outline


def recover_by_rules(document: Document) -> Overlay:
    """The structure that the file came with plays no part."""
    sections = recover_outline(document)
    layout = Layout(document)
    relations = find_relations(layout)
    joins = find_joins(layout, sections, relations)
    return Overlay(sections, share_across_joins(relations, joins), joins)
