"""Finding and levelling headings by rule."""

from structlift.model import Document, Kind, Section
from structlift.recovery.outline.contents import contents_spans

__all__ = ["contents_spans", "recover_outline"]


def recover_outline(document: Document) -> tuple[Section, ...]:
    """The document's headings, in text order."""
    sections = []
    for block in document.blocks:
        title = " ".join(document.text_of(block).split()) if block.kind is Kind.HEADING else ""
        if title:
            number = title.split()[0].rstrip(".")
            level = number.count(".") + 1 if number.replace(".", "").isdigit() else block.level or 1
            sections.append(Section(level, title, block.span))
    return tuple(sections)
