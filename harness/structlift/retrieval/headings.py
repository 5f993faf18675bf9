"""An outline as retrieval uses it: each section's path, and the line that shows each heading."""

from collections.abc import Sequence

import numpy as np

from structlift.model import Section, parents
from structlift.retrieval.tokens import token_starts
from structlift.text.sections import LONGEST_TITLE
from structlift.text.words import Offsets, Words

_LONGEST_PATH = 8


class Headings:
    """`words` are those of all the lines as one text, where `spans` finds each; `costs` are in tokens.

    A path runs from the outermost titled ancestor kept to the section itself. The last one, `paths[-1]`, is that
    of the text before any heading. `family_ends` gives the first section after each one's descendants.
    A section of level 0 is a document of a collection, and is never left off a path.
    """

    def __init__(self, sections: Sequence[Section], tokenizer: str | None) -> None:
        self.parents = parents(section.level for section in sections)
        self.is_document = np.array([section.level == 0 for section in sections] + [False])
        self.paths: list[tuple[int, ...]] = []
        self.lines: list[str] = []
        for number, (section, parent) in enumerate(zip(sections, self.parents, strict=True)):
            title = " ".join(section.title.split())[:LONGEST_TITLE]
            above = self.paths[parent] if parent >= 0 else ()
            self.paths.append(self._shortened((*above, number), _LONGEST_PATH) if title else above)
            # Each heading is shown once, indented under its parent, so a shared ancestor is paid for once.
            mark = "Document:" if section.level == 0 else f"{' ' * len(above)}>"
            self.lines.append(f"{mark} {title}" if title else "")
        self.paths.append(())
        self.family_ends = list(range(1, len(sections) + 1))
        for number in reversed(range(len(sections))):
            if (parent := self.parents[number]) >= 0:
                self.family_ends[parent] = max(self.family_ends[parent], self.family_ends[number])
        self.words = Words("".join(f"{line}\n" for line in self.lines))
        edges = np.cumsum([0, *(len(line) + 1 for line in self.lines)])
        self.spans = np.column_stack((edges[:-1], edges[1:]))
        self.costs: list[int] = np.diff(np.searchsorted(token_starts(self.words, tokenizer), edges)).tolist()

    @property
    def path_table(self) -> Offsets:
        """The paths as rows, padded with -1."""
        return np.array([path + (-1,) * (_LONGEST_PATH - len(path)) for path in self.paths], np.intp)

    def with_descendants(self, sections: Sequence[int]) -> list[int]:
        return [member for section in sections for member in range(section, self.family_ends[section])]

    def path_within(self, section: int, tokens: float) -> tuple[int, ...]:
        """Outer headings are left off a path that would crowd out the text."""
        path = self.paths[section]
        while len(path) > 1 and sum(self.costs[heading] for heading in path) > tokens:
            path = self._shortened(path, len(path) - 1)
        return path

    def _shortened(self, path: tuple[int, ...], length: int) -> tuple[int, ...]:
        kept = int(self.is_document[path[0]])
        return path[:kept] + path[kept + max(len(path) - length, 0) :]
