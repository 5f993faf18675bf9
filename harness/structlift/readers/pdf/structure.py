"""The structure that a PDF's author gave it, from its bookmarks and its tags."""

from itertools import pairwise

from structlift.model import Heading, Kind, Link, Structure
from structlift.readers.pdf.glyphs import mend
from structlift.readers.pdf.hyphens import Hyphenation, running_text
from structlift.readers.pdf.tags import Tagged
from structlift.text.captions import label_of
from structlift.text.folding import fold

_LONGEST_HEADING = 300
_MOST_PAGES_TO_A_HEADING = 20
_COVERED = 0.8
_FULLER = 4
_QUOTED_CHARACTERS = 100


def authors_structure(bookmarks: tuple[Heading, ...] | None, tagged: list[Tagged], pages: int) -> Structure:
    hyphenation = Hyphenation([line.text for part in tagged for line in part.lines])
    texts = {part: part.actual_text or mend(running_text(part.lines, hyphenation)) for part in tagged}
    headings = tuple(
        Heading(part.level, text, part.page, bbox=part.box)
        for part, text in texts.items()
        if part.kind is Kind.HEADING and 0 < len(text) <= _LONGEST_HEADING
    )
    outline = headings if _are_better(headings, bookmarks or (), pages) else bookmarks
    return Structure(outline, _links(texts), labelled_by="author")


def _are_better(headings: tuple[Heading, ...], bookmarks: tuple[Heading, ...], pages: int) -> bool:
    """Bookmarks often stop at the second or third level. Tags win if they hold what those do, or far more."""
    if len(headings) * _MOST_PAGES_TO_A_HEADING < pages or len(headings) <= len(bookmarks):
        return False
    titles: dict[int | None, list[str]] = {}
    for heading in headings:
        titles.setdefault(heading.page, []).append(fold(heading.title))
    covered = sum(
        any(title and (title in marked or marked in title) for title in titles.get(bookmark.page, ()))
        for bookmark, marked in ((bookmark, fold(bookmark.title)) for bookmark in bookmarks)
    )
    return covered >= _COVERED * len(bookmarks) or len(headings) >= _FULLER * len(bookmarks)


def _links(texts: dict[Tagged, str]) -> tuple[Link, ...] | None:
    """None if no caption is tagged: many programs tag one as a paragraph, so that says nothing about the document."""
    captions: dict[Tagged, list[str]] = {part: [] for part in texts if part.kind in (Kind.TABLE, Kind.FIGURE)}
    loose = [None, *(part for part in texts if part.kind is not Kind.HEADING and not part.owner), None]
    neighbours = {part: (before, after) for (before, part), (_, after) in pairwise(pairwise(loose))}
    for part, text in texts.items():
        if part.kind is Kind.CAPTION and text:
            owners = [owner for owner in neighbours.get(part, [part.owner]) if owner and owner in captions]
            if owners := [owner for owner in owners if abs(owner.page - part.page) <= 1]:
                captions[min(owners, key=lambda owner: _remoteness(owner, part, text))].append(text)
    if not any(captions.values()):
        return None
    return tuple(
        Link(
            "table" if part.kind is Kind.TABLE else "figure",
            part.page,
            texts[part][:_QUOTED_CHARACTERS],
            tuple(own),
            bbox=part.box,
        )
        for part, own in captions.items()
    )


def _remoteness(owner: Tagged, caption: Tagged, text: str) -> tuple[bool, bool, float]:
    """A caption that is no child of its object stands before or after it."""
    label = label_of(text)
    is_other_kind = label is not None and label.object not in (None, owner.kind)
    gap = max(owner.box[1] - caption.box[3], caption.box[1] - owner.box[3]) if owner.box and caption.box else 0
    return is_other_kind, owner.page != caption.page, gap
