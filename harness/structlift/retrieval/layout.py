"""A text's passages with their sections and tables, as arrays."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from structlift.retrieval.bm25 import Items, Scores
from structlift.retrieval.headings import Headings
from structlift.retrieval.intents import is_number
from structlift.retrieval.passages import Passages
from structlift.retrieval.terms import Terms
from structlift.text.words import Offsets, as_array


class Layout:
    """Arrays by section have a last place for the text before any heading, which -1 reaches. So have those by unit.

    Headings are indexed as if their lines followed the text.
    """

    def __init__(self, text: str, terms: Terms, passages: Passages, headings: Headings) -> None:
        self.text, self.terms, self.passages, self.headings = text, terms, passages, headings
        self.spans = as_array(passages.spans)
        self.section_of = np.array(passages.section_of, np.intp)
        self.titles = np.vstack((headings.spans + len(text), [0, 0]))
        self.paths = headings.path_table
        self.has_outline = not headings.is_document[:-1].all()
        self.texts = [terms, *([Terms([headings.words], terms.language, len(text))] if passages.sections else [])]

    @cached_property
    def sections(self) -> Offsets:
        """Each section's own text, without its subsections."""
        edges = np.array([0, *(section.span.start for section in self.passages.sections), len(self.text)])
        return np.roll(np.column_stack((edges[:-1], edges[1:])), -1, axis=0)

    @cached_property
    def section_numbers(self) -> Scores:
        return self.numbers_in(self.sections)

    @cached_property
    def document_of(self) -> Offsets:
        """For each section, which of a collection's documents it lies in, counted from 0."""
        return np.asarray(np.maximum(np.cumsum(self.headings.is_document) - 1, 0))

    @property
    def document_names(self) -> Offsets:
        """Each document's line up to its title, whose many words would match by chance."""
        documents = np.flatnonzero(self.headings.is_document)
        starts = self.titles[documents, 0]
        lengths = [len(": ".join(self.headings.lines[number].split(": ")[:2])) for number in documents]
        return np.column_stack((starts, starts + lengths))

    @cached_property
    def spans_its_document(self) -> NDArray[np.bool_]:
        """For each section, whether all other headings of its document, and there are some, lie under it."""
        headings, is_document = self.headings, self.headings.is_document[:-1]
        counts = np.bincount(self.document_of[:-1], ~is_document)[self.document_of[:-1]]
        return np.append((np.array(headings.family_ends) - np.arange(len(counts)) >= counts) & (counts > 1), False)

    @cached_property
    def unit_of(self) -> Offsets:
        """For each passage, the table or figure whose body it is part of, or -1."""
        numbers, members = self.members("body")
        units = np.full(len(self.spans), -1)
        units[members] = numbers
        return units

    @cached_property
    def is_small_print(self) -> NDArray[np.bool_]:
        """For each passage, whether it is a caption, a table's header or a note."""
        return np.isin(np.arange(len(self.spans)), self.members("caption", "header", "footer")[1], kind="table")

    def members(self, *roles: str) -> Offsets:
        """Two rows: units, and the passages that have one of these roles in them."""
        units = enumerate(self.passages.units)
        return as_array([(n, member) for n, unit in units for role in roles for member in getattr(unit, role)]).T

    def units(self, *roles: str) -> Items:
        numbers, members = self.members(*roles)
        return Items(len(self.passages.units) + 1, self.spans[members], numbers)

    def with_paths(self, spans: Offsets, section_of: Offsets) -> Items:
        """Each span with the headings above it."""
        paths = self.paths.astype(np.int32)[section_of]
        under = np.repeat(np.arange(len(spans), dtype=np.int32), (paths >= 0).sum(axis=1))
        return Items.of(spans).adding(self.titles.astype(np.int32)[paths[paths >= 0]], under)

    def labelled(self) -> Items:
        """Each passage with its heading path and, for a table's rows, the caption and header."""
        parts, labels = as_array([(part, n) for part, labels in self.passages.labels.items() for n in labels]).T
        return self.with_paths(self.spans, self.section_of).adding(self.spans[labels], parts)

    def labelled_texts(self, numbers: Iterable[int]) -> list[str]:
        """The same as text, for a model to read."""
        passages, paths = self.passages, self.headings.paths

        def labelled(passage: int) -> str:
            path = [passages.sections[heading].title for heading in paths[passages.section_of[passage]]]
            spans = (passages.spans[number] for number in (*passages.labels.get(passage, ()), passage))
            return "\n".join([" > ".join(path), *(self.text[start:end] for start, end in spans)]).strip()

        return list(map(labelled, numbers))

    def numbers_in(self, spans: Offsets) -> Scores:
        """From 0 to 1: the root of the share of numbers among each span's terms."""
        return np.sqrt(self.terms.count(spans, is_number) / (self.terms.count(spans) + 1), dtype=np.float32)
