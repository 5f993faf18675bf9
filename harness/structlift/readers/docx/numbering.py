"""The numbers that Word prints before headings and list items, and does not store."""

import re
from collections import defaultdict

from structlift.readers.docx.package import Package, is_on, value
from structlift.readers.list_numbers import spelled
from structlift.readers.trees import Element


class Numbering:
    """Lists that share an abstract definition count on together, until one that restarts a level is first used."""

    def __init__(self, package: Package) -> None:
        root = package.part("numbering")
        abstracts = {value(abstract, "abstractNumId"): abstract for abstract in root.iterfind("abstractNum")}
        by_style = {value(abstract.find("styleLink")): abstract for abstract in abstracts.values()}
        self._lists: dict[str | None, tuple[Element, dict[int, Element], dict[int, int]]] = {}
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        for listed in root.iterfind("num"):
            if (abstract := abstracts.get(value(listed.find("abstractNumId")))) is None:
                continue
            if linked := value(abstract.find("numStyleLink")):
                abstract = by_style.get(linked, abstract)
            levels = {_depth(level): level for level in (*abstract.iter("lvl"), *listed.iter("lvl"))}
            restarts = {_depth(start.getparent()): int(value(start) or 0) for start in listed.iter("startOverride")}
            self._lists[value(listed, "numId")] = abstract, levels, restarts

    def next(self, list_id: str | None, depth: int | None, style: str | None) -> str:
        """The marker of the next item. A paragraph that gives no depth has the one that names its style."""
        if list_id not in self._lists:
            return ""
        abstract, levels, restarts = self._lists[list_id]
        if depth is None:
            depth = next((at for at, level in levels.items() if style and value(level.find("pStyle")) == style), 0)
        if depth not in levels:
            return ""
        counts = self._counts[abstract]
        counts[depth] = restarts.pop(depth, counts[depth] + 1 if depth in counts else _start(levels[depth]))
        for at, level in levels.items():
            if at < depth:
                counts.setdefault(at, _start(level))
            elif at > depth and depth < int(value(level.find("lvlRestart")) or at):
                counts.pop(at, None)
        if _format(levels[depth]) == "bullet":
            return "-"

        def number(placeholder: re.Match[str]) -> str:
            at = int(placeholder[1]) - 1
            is_digits = at not in levels or is_on(levels[depth].find("isLgl"))
            return spelled(counts.get(at, 1), None if is_digits else _format(levels[at]))

        return re.sub(r"%([1-9])", number, value(levels[depth].find("lvlText")) or "")


def _depth(level: Element) -> int:
    return int(value(level, "ilvl") or 0)


def _start(level: Element) -> int:
    return int(value(level.find("start")) or 0)


def _format(level: Element) -> str | None:
    return value(level.find(".//numFmt"))
