"""Where the structures disagree, told by line, as they all lie over one text."""

from collections.abc import Callable, Collection, Mapping

from structlift.authoring.review.placing import Item
from structlift.model import ROLES, parents
from structlift.model.structure import Part

# What each source says of one part, by the source's name.
Parts = Mapping[str, list[Item]]


def disputed_headings(outlines: Parts) -> list[int]:
    """Lines that only some call a heading, or that they nest differently.

    A flat outline has no say on nesting, and a parent that some lack moves none of its children.
    """
    outlines = {name: outline for name, outline in outlines.items() if outline}
    marked = [_placed(outline) for outline in outlines.values()]
    agreed = set.intersection(*marked) if marked else set()
    nestings = [_nesting(outline, agreed) for outline in outlines.values() if _is_nested(outline)]
    moved = {line for line in agreed if len({nesting[line] for nesting in nestings}) > 1}
    return sorted(set().union(*marked) - agreed | moved)


def disputed_links(sources: Parts) -> list[int]:
    """Tables and figures to which they link different lines. To miss one that has none is no dispute."""
    linked = [_linked(links) for links in sources.values() if links]
    lines = set[int]().union(*linked)
    return sorted(line for line in lines if len({texts.get(line, frozenset()) for texts in linked}) > 1)


def disputed_continuations(sources: Parts) -> list[int]:
    """Lines that only some take to go on from an earlier one."""
    marked = [_placed(continuations) for continuations in sources.values() if continuations]
    return sorted(set.union(*marked) - set.intersection(*marked)) if marked else []


DISPUTES: dict[Part, Callable[[Parts], list[int]]] = {
    "outline": disputed_headings,
    "links": disputed_links,
    "continuations": disputed_continuations,
}


def best_source(sources: Parts, part: Part, preferred: str | None) -> str | None:
    """The one that agrees most with the others. An outline with titles and levels comes before any without."""
    claims = {
        name: _placed(items) if part != "links" else {(at, t) for at, texts in _linked(items).items() for t in texts}
        for name, items in sources.items()
        if items
    }

    def merit(name: str) -> tuple[bool, bool, float, bool, int]:
        items = sources[name] if part == "outline" else []
        agreement = sum(_overlap(claims[name], claims[other]) for other in claims if other != name)
        is_titled = any(item["title"] for item in items)
        return is_titled, _is_nested(items), round(agreement, 6), name == preferred, len(claims[name])

    return max(claims, key=merit, default=None)


def _overlap(one: Collection[object], other: Collection[object]) -> float:
    return len({*one} & {*other}) / max(len({*one} | {*other}), 1)


def _placed(items: list[Item]) -> set[int]:
    return {item["line"] for item in items if item["line"] is not None}


def _is_nested(outline: list[Item]) -> bool:
    return len({heading["level"] for heading in outline}) > 1


def _nesting(outline: list[Item], agreed: set[int]) -> dict[int, int | None]:
    """For each line, that of its nearest ancestor that all agree to be a heading."""
    above: list[int | None] = []
    for parent in parents(heading["level"] for heading in outline):
        line = outline[parent]["line"] if parent >= 0 else None
        above.append(line if parent < 0 or line in agreed else above[parent])
    return {heading["line"]: line for heading, line in zip(reversed(outline), reversed(above), strict=True)}


def _linked(links: list[Item]) -> dict[int, frozenset[tuple[str, int]]]:
    return {
        link["line"]: frozenset((role, line) for role in ROLES for line in _placed(link[role]))
        for link in links
        if link["line"] is not None
    }
