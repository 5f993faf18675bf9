"""An outline as retrieval uses it: each section's path, and the line that shows each heading."""

from collections.abc import Sequence

import numpy as np

from structlift.model import Section, parents
from structlift.retrieval.characters import Words
from structlift.retrieval.passages import LONGEST_TITLE
from structlift.retrieval.tokens import token_starts

_LONGEST_PATH = 8


class Headings:
    """`words` are those of all the lines as one text, where `spans` finds each; `costs` are in tokens.

    A path runs from the outermost titled ancestor kept to the section itself. The last one, `paths[-1]`, is that
    of the text before any heading.
    """

    def __init__(self, sections: Sequence[Section], tokenizer: str | None) -> None:
        self.parents = parents(section.level for section in sections)
        self.paths: list[tuple[int, ...]] = []
        self.lines: list[str] = []
        for number, (section, parent) in enumerate(zip(sections, self.parents, strict=True)):
            title = " ".join(section.title.split())[:LONGEST_TITLE]
            above = self.paths[parent] if parent >= 0 else ()
            self.paths.append((*above, number)[-_LONGEST_PATH:] if title else above)
            # Each heading is shown once, indented under its parent, so a shared ancestor is paid for once.
            self.lines.append(f"{' ' * len(above)}> {title}" if title else "")
        self.paths.append(())
        self.words = Words("".join(f"{line}\n" for line in self.lines))
        edges = np.cumsum([0, *(len(line) + 1 for line in self.lines)])
        self.spans = np.column_stack((edges[:-1], edges[1:]))
        self.costs: list[int] = np.diff(np.searchsorted(token_starts(self.words, tokenizer), edges)).tolist()
