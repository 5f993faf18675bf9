"""A document's structure, recovered from its text and layout by rule."""

from structlift.model import Document, Overlay
from structlift.recovery.joins import find_joins, share_across_joins
from structlift.recovery.links import Layout, find_relations
from structlift.recovery.outline import recover_outline
from structlift.remembering import WORTH_REMEMBERING_BYTES, remembered


def recover_by_rules(document: Document) -> Overlay:
    """The structure that the file came with plays no part."""
    if len(document.text) < WORTH_REMEMBERING_BYTES:
        return _recover(document)
    key = [b"recover", document.text.encode(errors="replace"), repr((document.pages, document.blocks)).encode()]
    return remembered(key, lambda: _recover(document))


def _recover(document: Document) -> Overlay:
    sections = recover_outline(document)
    layout = Layout(document)
    relations = find_relations(layout)
    joins = find_joins(layout, sections, relations)
    return Overlay(sections, share_across_joins(relations, joins), joins)
