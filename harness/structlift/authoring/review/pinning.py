"""Tying a heading to the place where a person sees it."""

from dataclasses import replace

from structlift.model import Document, Heading, Overlay, Section, Span


def pinned(heading: Heading, span: Span, document: Document) -> Heading:
    """`at` places it in this text, whatever its title; the page, box and words there place it in any other."""
    (there,) = document.describe(Overlay((Section(heading.level, heading.title, span),))).outline or ()
    printed = " ".join(document.text_of(span).split())
    return replace(
        heading,
        page=there.page or heading.page,
        bbox=there.bbox or heading.bbox,
        starts=there.starts,
        printed=None if printed == " ".join(heading.title.split()) else printed,
        at=span,
    )
