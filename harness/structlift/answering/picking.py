"""A model reads the outline and picks the sections likely to hold an answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from structlift.llm import Model, Reply, fill
from structlift.model import Section, parents
from structlift.text.sections import LONGEST_TITLE

_MOST_PICKED = 5
_MOST_INDENT = 8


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
        return [_read(reply.result(), len(sections)) for reply in replies]


def _read(reply: Reply, count: int) -> Pick:
    if not reply.ok:
        return Pick(failure=reply.status, detail=reply.detail)
    # Titles carry numbers of their own, so bracketed ones are preferred.
    named = " ".join(re.findall(r"\[[\d, ]+\]", reply.text)) or reply.text
    numbers = [number - 1 for number in map(int, re.findall(r"\d{1,9}", named)) if 1 <= number <= count]
    if not numbers:
        return Pick(failure="unreadable", detail=f"The reply names no section: {reply.text[:100]!r}")
    return Pick(list(dict.fromkeys(numbers))[:_MOST_PICKED])
