"""What a review reads, and the only places where it writes."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from structlift.authoring.question_file import is_bundled, is_editable
from structlift.authoring.setup.pdfs import find_pdfs
from structlift.authoring.setup.plan import free_name
from structlift.authoring.setup.study_file import relative, setting
from structlift.errors import InputError, StructliftError
from structlift.readers import Entry, catalogue, pair_ids
from structlift.readers.formats import STRUCTURE_SUFFIXES
from structlift.study.inputs import find_cases
from structlift.study.settings import VERIFIED, Source, Study, load_study
from structlift.writing.files import safe_path


class Conflict(StructliftError):
    """The file changed after the page read it. The page merges that change, and tries again."""

    def __init__(self) -> None:
        super().__init__("This was changed in another tab or program.")


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


class Workspace:
    """Structures are saved in `folder`, which the study uses under the name `own`, or not at all.

    Questions are saved in `questions`: the study's file if that can be edited in place, or else a copy.
    """

    def __init__(self, path: Path, pdfs: Sequence[Path] = ()) -> None:
        self.path = path.resolve()
        self.given = study = load_study(self.path)
        self._home = Path.cwd().resolve() if is_bundled(self.path) else self.path.parent
        if is_bundled(self._home):
            raise InputError(self._home, "this folder is part of structlift; start the review from one of your own")
        self.own, self.folder = self._corrections(study)
        self.study = _without_files(study, self.own)
        self.cases = find_cases(self.study)
        self.pdfs = find_pdfs(self.cases, [*pdfs, *_places(self.study)])
        for place in pdfs:
            if not find_pdfs(self.cases, [place]):
                raise InputError(place, "no PDF here is named like a document of the study")
        in_place = is_editable(study.questions) and not is_bundled(study.questions)
        self.questions = study.questions if in_place else self._home / f"{study.questions.stem}.reviewed.jsonl"
        saved = catalogue(self.folder) if self.folder.exists() else {}
        self.earlier: dict[str, Entry] = {id: saved[name] for id, name in pair_ids(self.cases, saved).items()}

    def file_of(self, doc: str) -> Path:
        if (entry := self.earlier.get(doc)) and entry.paths[0].suffix.lower() in {".yaml", ".yml"}:
            return entry.paths[0]
        return safe_path(self.folder, entry.id if entry else doc, ".yaml")

    def advice(self) -> list[str]:
        """Where edits go, and what the study file lacks for a run to use them."""
        study, here = self.given, Path.cwd().resolve()
        lines = [f"Edits are saved in {relative(self.folder, here)}/ and {relative(self.questions, here)}."]
        # A copy of a bundled study may lie anywhere, so it is given whole paths.
        bundled = is_bundled(self.path)
        which, name = "a copy of the study" if bundled else self.path.name, self.own

        def place(path: Path) -> Path | str:
            return str(path) if bundled else path

        if name is None:
            name, start = free_name("reviewed", study.structures), study.reference or next(iter(study.structures), "")
            name = name if VERIFIED in study.structures else VERIFIED
            source = setting(name, {"path": place(self.folder), **({"from": start} if start else {})}, self._home)
            lines.append(f"To use the structures, add this under `structures:` in {which}: `{source}`")
        if self.questions != study.questions:
            lines.append(f"To use the questions, set `{setting('questions', place(self.questions), self._home)}`")
        if study.reference != name:
            lines.append(f"To score against what you sign off, set `reference: {name}` and `verified_only: true`")
        return lines

    def _corrections(self, study: Study) -> tuple[str | None, Path]:
        for name, source in study.structures.items():
            # Under a label for the whole folder, an edit that nobody signed off would pass as people's.
            is_meant = source.path and VERIFIED in (name, source.path.name) and source.labelled_by is None
            if is_meant and source.path and _is_free(source.path, _places(_without_files(study, name))):
                return name, source.path
        for name in (VERIFIED, f"{VERIFIED}-edits", f".{VERIFIED}"):
            if _is_free(self._home / name, _places(study)):
                return None, self._home / name
        raise InputError(self._home / VERIFIED, "corrections cannot be saved here, as the study reads it already")


def _places(study: Study) -> list[Path]:
    return [study.documents, *study.contents.values(), *filter(None, (s.path for s in study.structures.values()))]


def _without_files(study: Study, name: str | None) -> Study:
    """The review reads its own folder afresh each time. What is left of that structure is its `from`."""
    structures: dict[str, Source] = {
        key: source.model_copy(update={"path": None}) if key == name else source
        for key, source in study.structures.items()
    }
    return study.model_copy(update={"structures": structures})


def _is_free(folder: Path, places: list[Path]) -> bool:
    """Whether it holds nothing but structure files, and no other source reads it."""
    is_hidden = folder.name.startswith(".")
    if is_bundled(folder) or folder.is_file():
        return False
    if any(place.is_relative_to(folder) or (folder.is_relative_to(place) and not is_hidden) for place in places):
        return False
    entries = catalogue(folder).values() if folder.exists() else ()
    return all(path.suffix.lower() in STRUCTURE_SUFFIXES for entry in entries for path in entry.paths)
