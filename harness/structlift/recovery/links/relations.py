"""One relation for every table and figure."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from structlift.model import ROLES, Kind, ObjectKind, Relation, Role, Span
from structlift.recovery.anchoring.objects import rows_end
from structlift.recovery.links.captions import Caption, assign_captions, find_captions
from structlift.recovery.links.layout import Layout, Line
from structlift.recovery.links.notes import footnotes_of, notes_under
from structlift.recovery.links.unlabelled import unlabelled_caption
from structlift.text import apparatus

_Texts = dict[Role, list[Line]]


def find_relations(layout: Layout) -> tuple[Relation, ...]:
    captions = find_captions(layout)
    assigned = assign_captions(layout, captions)
    placed = {line.span for lines in assigned.values() for line in lines}
    taken = placed | {line.span for caption in captions if caption.label for line in caption.lines}
    texts = {at: _texts(layout, at, assigned.get(at, []), taken) for at in layout.objects}
    taken |= {line.span for found in texts.values() for role in ROLES for line in found[role]}
    _share_with_neighbours(layout, texts)
    for at, found in texts.items():
        found["caption"] = found["caption"] or unlabelled_caption(layout, at, taken)
    relations = [
        _relation(layout, "table" if layout.blocks[at].kind is Kind.TABLE else "figure", layout.blocks[at].span, found)
        for at, found in texts.items()
    ]
    relations += _absent_objects(layout, captions, placed, taken)
    return tuple(sorted(relations, key=lambda relation: relation.span))


def _texts(layout: Layout, at: int, caption: list[Line], taken: set[Span]) -> _Texts:
    found: _Texts = {"caption": caption, "note": list(footnotes_of(layout, at)), "source": []}
    for role, line in notes_under(layout, at, caption, taken):
        found[role].append(line)
    return found


def _share_with_neighbours(layout: Layout, texts: dict[int, _Texts]) -> None:
    """The panels of a figure share its texts; stacked tables share the notes whose marks they carry."""
    pairs = list(pairwise(layout.objects))
    for upper, lower in reversed(pairs):
        mine, theirs = texts[upper], texts[lower]
        if _are_panels(layout, upper, lower) and not mine["caption"]:
            texts[upper] = dict(theirs) if theirs["caption"] and theirs["caption"][-1].at > lower else mine
        elif layout.blocks[upper].kind is Kind.TABLE and not mine["note"] and lower - upper <= 3:
            cells = layout.document.text_of(layout.blocks[upper])
            marked = ((line, apparatus.marker_of(line.text)) for line in theirs["note"])
            mine["note"] = [line for line, marker in marked if marker and apparatus.is_marked(cells, marker.mark)]
    for upper, lower in pairs:
        caption = texts[upper]["caption"]
        if caption and caption[0].at < upper and not texts[lower]["caption"] and _are_panels(layout, upper, lower):
            texts[lower]["caption"] = caption


def _are_panels(layout: Layout, upper: int, lower: int) -> bool:
    first, second = layout.blocks[upper], layout.blocks[lower]
    if not (first.kind is second.kind is Kind.FIGURE and first.page == second.page and lower - upper <= 3):
        return False
    return all(apparatus.is_panel(layout.lines(at)[0].text) for at in range(upper + 1, lower))


def _absent_objects(layout: Layout, captions: list[Caption], placed: set[Span], taken: set[Span]) -> Iterator[Relation]:
    """A numbered caption shows that its object exists, also where the text lacks it or holds it as plain lines."""
    later = Counter(caption.label.name for caption in captions if caption.label)
    starts = {caption.lines[0].span.start for caption in captions}
    for number, caption in enumerate(captions):
        label, first, last = caption.label, caption.lines[0], caption.lines[-1]
        if label is None:
            continue
        later[label.name] -= 1
        is_listed = (
            last.span.end + 1 in starts
            or last.span.end + 2 in starts
            or (number and first.span.start - captions[number - 1].lines[-1].span.end <= 2)
        )
        if label.needs_object or first.span in placed or (later[label.name] and is_listed):
            continue
        span, at = Span(first.span.start, first.span.start), last.at
        if label.object == "table":
            stop = captions[number + 1].lines[0].span.start if number + 1 < len(captions) else len(layout.document.text)
            span = _plain_rows(layout, last, stop) or span
            at = layout.number_at(max(span.end - 1, last.span.start))
        yield _relation(layout, label.object or "figure", span, _texts(layout, at, caption.lines, taken))


def _plain_rows(layout: Layout, caption: Line, stop: int) -> Span | None:
    """The rows under a caption, in a text that has no table blocks. The first may be a header without figures."""
    at = caption.at + (caption.span.end == layout.blocks[caption.at].end)
    if at == len(layout.blocks) or layout.blocks[at].kind is not Kind.PARAGRAPH:
        return None
    block = layout.blocks[at]
    start = max(block.start, caption.span.end + 1)
    words = layout.document.text[start : block.end].split()
    has_figures = 4 * sum(any(map(str.isdigit, word)) for word in words) >= len(words)
    if block.end > stop or not words or apparatus.ends_sentence(words[-1]) or not (has_figures or len(words) <= 20):
        return None
    end = rows_end(layout.document, block.end, stop)
    return Span(start, end) if has_figures or end > block.end else None


def _relation(layout: Layout, kind: ObjectKind, span: Span, texts: _Texts) -> Relation:
    return Relation(kind, span, *(text_spans(layout, texts[role], role) for role in ROLES))


def text_spans(layout: Layout, lines: Iterable[Line], role: Role) -> tuple[Span, ...]:
    """Consecutive lines of one block make one text, unless each is a note with its own mark."""
    spans: list[Span] = []
    ordered = sorted(set(lines))
    for before, line in zip([None, *ordered], ordered, strict=False):
        is_adjacent = (
            before and before.at == line.at and not layout.document.text[before.span.end : line.span.start].strip()
        )
        if is_adjacent and not (role == "note" and apparatus.marker_of(line.text)):
            spans[-1] = Span(spans[-1].start, line.span.end)
        else:
            spans.append(line.span)
    return tuple(span for span in spans if not apparatus.is_bare_mark(layout.document.text_of(span)))
