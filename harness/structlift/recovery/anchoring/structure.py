"""Laying a whole structure over a text."""

from dataclasses import replace

from structlift.model import Document, Overlay, Structure
from structlift.recovery.anchoring.continuations import anchor_continuations
from structlift.recovery.anchoring.headings import anchor_headings
from structlift.recovery.anchoring.links import anchor_links
from structlift.recovery.anchoring.pages import page_shift
from structlift.recovery.anchoring.result import Anchoring, Unanchored


def anchor(structure: Structure, document: Document) -> Anchoring:
    """Find the structure's parts in the document's text. Titles and levels stay the structure's own."""
    own = document.structure
    if not document.unplaced and replace(structure, labelled_by=own.labelled_by) == own:
        return Anchoring(document.overlay)
    shift = page_shift(structure, document)
    sections = relations = None
    unanchored: list[Unanchored] = []
    if structure.outline is not None:
        sections, headings = anchor_headings(structure.outline, document, shift)
        unanchored += (Unanchored("heading", heading.title or heading.starts, heading.page) for heading in headings)
    if structure.links is not None:
        relations, missing = anchor_links(structure.links, document, shift)
        unanchored += missing
    joins, missing = anchor_continuations(structure.continuations, document, shift)
    return Anchoring(Overlay(sections, relations, joins), (*unanchored, *missing))
