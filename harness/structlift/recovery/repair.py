"""Swapping one aspect of a parser's outline for the reference's. Both lie over the same text."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from structlift.model import Section


def with_reference_headings(parsed: Sequence[Section], reference: Sequence[Section]) -> tuple[Section, ...]:
    """The right headings at the parser's levels. One that it missed is level with the heading before."""
    return tuple(
        replace(section, level=before.level if before else 1) for section, before in _preceding(reference, parsed)
    )


def with_reference_levels(parsed: Sequence[Section], reference: Sequence[Section]) -> tuple[Section, ...]:
    """The parser's headings at the right levels. One that the reference lacks goes under the section it is in."""
    return tuple(
        replace(section, level=before.level + (before.span.end < section.span.start) if before else 1)
        for section, before in _preceding(parsed, reference)
    )


def _preceding(sections: Sequence[Section], others: Sequence[Section]) -> Iterator[tuple[Section, Section | None]]:
    """Each section with the last of `others` that starts before its title ends."""
    starts = [other.span.start for other in others]
    for section in sections:
        index = bisect_right(starts, section.span.end) - 1
        yield section, others[index] if index >= 0 else None
