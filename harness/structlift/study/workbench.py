"""One document's texts and structures, each read, recovered or anchored at most once."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from structlift.errors import InputError, StructliftError
from structlift.llm import Model
from structlift.model import Block, Document, Kind, Overlay, Structure
from structlift.readers import Entry
from structlift.recovery.anchoring import Anchoring, anchor
from structlift.recovery.by_model import recover_by_model
from structlift.recovery.damage import add_noise, damage, shuffle_outline
from structlift.recovery.repair import with_reference_headings, with_reference_levels
from structlift.recovery.rules import recover_by_rules
from structlift.study.conditions import SHARED, Damaged, OwnText, Shuffled, StructureKey, TextKey
from structlift.study.inputs import Case, labeller
from structlift.study.settings import Study

Loaded = TypeVar("Loaded")


class Workbench:
    """Without a `model`, as in a dry run, the rules stand in for `recover: llm`.

    A file that cannot be read counts as absent, with the cause in `failures`, unless all else depends on it.
    """

    def __init__(self, study: Study, case: Case, model: Model | None = None) -> None:
        self._study, self._case, self._model = study, case, model
        self._loaded: dict[Entry | None, Document | Structure | None] = {}
        self.failures: dict[Entry, str] = {}
        self.notices: list[str] = []
        self._noisy: dict[Damaged, Document] = {}
        self._structures: dict[str, Structure | None] = {}
        self._anchorings: dict[tuple[TextKey, str], Anchoring] = {}

    def text(self, key: TextKey = SHARED) -> Document:
        """A source that has nothing for this document gives an empty text."""
        if isinstance(key, Damaged):
            if key not in self._noisy:
                self._noisy[key] = replace(self.text(), text=add_noise(self.text(), key.rate, self._study.seed))
            return self._noisy[key]
        if isinstance(key, OwnText):
            source = self._study.structures[key.structure]
            if source.recover:
                return self.text(self._starting_text(source.start))
            entry = self._case.structures.get(key.structure)
        else:
            entry = self._case.contents.get(key) if key else self._case.document
        loaded = self._load(entry) if entry else None
        if isinstance(loaded, Structure) and entry and not isinstance(key, OwnText):
            return entry.document()  # Raises the reader's own complaint.
        return loaded if isinstance(loaded, Document) else Document(self._case.document.id, "", (), "absent")

    def structure(self, name: str) -> Structure | None:
        """None when the source has nothing for this document."""
        if name not in self._structures:
            self._structures[name] = self._obtain(name)
        return self._structures[name]

    def anchoring(self, name: str, text: TextKey = SHARED) -> Anchoring:
        structure = self.structure(name)
        if (text, name) not in self._anchorings:
            self._anchorings[text, name] = anchor(structure or Structure(), self.text(text))
        return self._anchorings[text, name]

    def overlay(self, key: StructureKey, text: TextKey) -> Overlay:
        if isinstance(text, Damaged):
            text = SHARED  # Noise leaves every span where it was.
        if isinstance(key, str):
            return self.anchoring(key, text).overlay
        whole = self.overlay(key.structure, text)
        if isinstance(key, Damaged):
            return damage(whole, self.text(text), key.kind, key.rate, self._study.seed)
        if isinstance(key, Shuffled):
            return shuffle_outline(whole, self.text(text), self._study.seed)
        repair = with_reference_headings if key.aspect == "headings" else with_reference_levels
        return Overlay(repair(whole.sections or (), self.overlay(key.reference, text).sections or ()))

    def _obtain(self, name: str) -> Structure | None:
        source = self._study.structures[name]
        if source.recover:
            return self._recover(name, self._starting_text(source.start), source.recover == "llm")
        entry = self._case.structures.get(name)
        if entry is None:
            return self.structure(source.start) if source.start else None
        structure: Structure | None
        if len(entry.paths) == 1 and (entry == self._case.document or entry.paths[0].suffix.lower() != ".pdf"):
            loaded = self._load(entry)
            structure = loaded.structure if isinstance(loaded, Document) else loaded
        else:
            structure = self._read(entry, entry.structure)
        if structure is None:
            return None
        structure = replace(structure, labelled_by=labeller(source, entry, structure))
        if unsigned := len(structure.continuations) - len(structure.vouched().continuations):
            cause = f"{unsigned:,} continuations are not signed off, and are left out"
            self.notices.append(f"{entry.paths[0].name} of {name}: {cause}. `structlift review` shows them.")
        return structure.vouched()

    def _recover(self, name: str, start: TextKey, by_model: bool) -> Structure | None:
        document = self.text(start)
        if document.format == "absent":
            if isinstance(start, OwnText) and isinstance(
                self._loaded.get(self._case.structures.get(start.structure)), Structure
            ):
                raise StructliftError(f"{name!r} cannot be recovered from {start.structure!r}, which holds no text.")
            return None
        if self._holds_the_reference(start):
            document = _unmarked(document)
        if by_model and self._model:
            overlay = recover_by_model(document, self._model, self._study.replaced_prompts())
        else:
            overlay = recover_by_rules(document)
        self._anchorings[start, name] = Anchoring(overlay, ())
        return document.describe(overlay, "model" if by_model else "parser")

    def _holds_the_reference(self, text: TextKey) -> bool:
        return text == SHARED and self._case.structures.get(self._study.reference or "") == self._case.document

    def _starting_text(self, start: str | None) -> TextKey:
        return OwnText(start) if start in self._study.structures else start or SHARED

    def _load(self, entry: Entry) -> Document | Structure | None:
        if entry not in self._loaded:
            loaded = self._loaded[entry] = self._read(entry, entry.load)
            if isinstance(loaded, Document):
                self.notices += (f"{entry.paths[0].name}: {notice}" for notice in loaded.notices)
        return self._loaded[entry]

    def _read(self, entry: Entry, read: Callable[[], Loaded]) -> Loaded | None:
        try:
            return read()
        except InputError as error:
            if entry in (self._case.document, self._case.structures.get(self._study.reference or "")):
                raise
            # A run can be published, so it holds no path.
            self.failures[entry] = str(InputError(Path(error.path).name, error.cause, error.place))
            return None


def _unmarked(document: Document) -> Document:
    """A file that is its own reference, such as JATS, must not hand the recoverer its answers."""

    def plain(block: Block) -> Block:
        telling = block.kind in {Kind.HEADING, Kind.CAPTION, Kind.NOTE}
        return block._replace(kind=Kind.PARAGRAPH, level=None) if telling else block

    return replace(document, blocks=tuple(map(plain, document.blocks)), overlay=Overlay(), unplaced=None)
