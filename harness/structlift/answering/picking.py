"""A model reads the outline and picks the sections likely to hold an answer."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from structlift.llm import Model, Reply, fill
from structlift.model import Section, parents
from structlift.text.sections import LONGEST_TITLE, section_name

_MOST_PICKED = 5
_MOST_INDENT = 8
_BRACKETED = re.compile(r"\[[\d, ]+\]")
_LIST_ITEM = re.compile(r"^\s*(?:\d{1,2}[.)]|[-*•])\s+")
_ONLY_NUMBERS = re.compile(r"(?:sections?|and|[\d\W])*", re.IGNORECASE)
_SECTION_NUMBER = re.compile(r"\bsection (\d{1,9})\b(?!\.\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Pick:
    sections: Sequence[int] = ()
    failure: str = ""
    detail: str = ""


@dataclass(frozen=True)
class Picker:
    model: Model
    template: str

    def pick(self, sections: Sequence[Section], questions: Sequence[str]) -> list[Pick]:
        depths: list[int] = []
        for parent in parents(section.level for section in sections):
            depths.append(min(depths[parent] + 1, _MOST_INDENT) if parent >= 0 else 0)
        outline = "\n".join(
            f"{'  ' * depth}[{number}] {section.title[:LONGEST_TITLE]}"
            for number, (section, depth) in enumerate(zip(sections, depths, strict=True), 1)
        )
        replies = [self.model.submit(fill(self.template, outline=outline, question=asked)) for asked in questions]
        return [_read(reply.result(), sections) for reply in replies]


def _read(reply: Reply, sections: Sequence[Section]) -> Pick:
    if not reply.ok:
        return Pick(failure=reply.status, detail=reply.detail)
    titled = {section_name(section.title[:LONGEST_TITLE]): n for n, section in reversed(list(enumerate(sections, 1)))}
    named = (number for line in reply.text.splitlines() for number in _named(_LIST_ITEM.sub("", line), titled))
    numbers = [number - 1 for number in named if 1 <= number <= len(sections)]
    if not numbers:
        return Pick(failure="unreadable", detail=f"The reply names no section: {reply.text[:100]!r}")
    return Pick(list(dict.fromkeys(numbers))[:_MOST_PICKED])


def _named(line: str, titled: Mapping[str, int]) -> list[int]:
    """Titles and prose carry numbers of their own, so a bare one counts only where it cannot be anything else."""
    if numbered := " ".join(_BRACKETED.findall(line)) or (line if _ONLY_NUMBERS.fullmatch(line) else ""):
        return list(map(int, re.findall(r"\d{1,9}", numbered)))
    if (name := section_name(line)) and name in titled:
        return [titled[name]]
    return list(map(int, _SECTION_NUMBER.findall(line)))
