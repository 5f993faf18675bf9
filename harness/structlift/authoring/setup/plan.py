"""Choosing the shared text, the structures, the reference and the questions."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from structlift.authoring.setup.bookmarks import read_bookmarks
from structlift.authoring.setup.folders import Folder, read_folders
from structlift.authoring.setup.pdfs import find_pdfs
from structlift.authoring.setup.questions import Questions, choose_questions, is_question_file, question_files_in
from structlift.errors import InputError, StructliftError
from structlift.model import Structure
from structlift.parsing.adapters import ADAPTERS
from structlift.parsing.program import installed_version
from structlift.readers import skipped_files, skipped_notice
from structlift.study.settings import VERIFIED
from structlift.writing.files import safe_path

_CHECKED = re.compile(r"(?:^|[\W_])(?:gt|gold|truth|reference|verified)(?:$|[\W_])", re.IGNORECASE)
_FULLEST = "the fullest parser output; it may favour that parser's structure"
_EXPORTED = "pdf-bookmarks"
# A text that lacks more of its documents than this, and more than one, gives way to one that has them.
_LACKING_SHARE = 0.1


@dataclass
class Plan:
    """`home` is the study file's folder. `structures`, `parsers` and `contents` hold the settings of those names.

    `offered` are parsers that the study only mentions. `bookmarks` are to be written as structure files.
    """

    home: Path
    folders: list[Folder]
    text: Folder
    why_text: str
    questions: Questions
    structures: dict[str, dict[str, Path | str]] = field(default_factory=dict)
    parsers: dict[str, Path | dict[str, str]] = field(default_factory=dict)
    offered: dict[str, Path | dict[str, str]] = field(default_factory=dict)
    contents: dict[str, Path] = field(default_factory=dict)
    reference: str | None = None
    bookmarks: dict[Path, Structure] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [*self.structures, *self.parsers, *self.contents]


def plan_study(
    paths: Sequence[Path],
    home: Path,
    text: Path | None,
    trusts_bookmarks: bool | None,
    progress: Callable[[int, int], None],
) -> Plan:
    """With `trusts_bookmarks` None, bookmarks are the reference if most documents have them."""
    paths = list(dict.fromkeys(path.resolve() for path in [*paths, *filter(None, [text])]))
    files = list(filter(is_question_file, paths))
    places = [path for path in paths if path not in files]
    folders = [folder for folder in read_folders(places, progress) if not _holds_corrections(folder, home)]
    for folder in folders:
        if folder.entries and home.is_relative_to(folder.path):
            remedy = "Run `structlift init` in another folder, such as the one above."
            raise InputError(folder.path, f"corrections and runs saved in here would be read as documents. {remedy}")
    shared, why = _choose_text([folder for folder in folders if folder.entries], text)
    plan = Plan(home, folders, shared, why, Questions(home / "questions.jsonl"))
    plan.notes += (f"Some files were {skipped_notice(found)}" for found in map(skipped_files, places) if found)
    _add_sources(plan, trusts_bookmarks)
    if shared.is_pdf:
        _add_adapters(plan)
    files += question_files_in([*places, *(folder.path for folder in folders)])
    files += filter(is_question_file, [plan.questions.path])
    if "qasper" in shared.formats:  # One file holds the papers and their questions.
        files += dict.fromkeys(entry.paths[0] for entry in shared.entries.values())
    everywhere = set(shared.entries).intersection(*filter(None, (folder.pairs(shared) for folder in folders)))
    plan.questions = choose_questions(files, shared.entries, everywhere, plan.notes) or plan.questions
    if shared.errors:
        plan.notes.append(f"A run leaves out the documents that cannot be read ({len(shared.errors):,}).")
    return plan


def _holds_corrections(folder: Folder, home: Path) -> bool:
    return folder.path == home / VERIFIED and set(folder.formats) <= {"structure"}


def _is_checked(folder: Folder) -> bool:
    return not folder.is_pdf and (folder.labelled_by in {"people", "author"} or bool(_CHECKED.search(folder.path.name)))


def _choose_text(folders: list[Folder], wanted: Path | None) -> tuple[Folder, str]:
    texts = [folder for folder in folders if folder.share(lambda reading: reading.has_text)]
    if wanted:
        if chosen := next((folder for folder in texts if folder.path == wanted.resolve()), None):
            return chosen, "as --text asked"
        raise InputError(wanted, "--text must name a folder of documents with text")
    if not texts:
        errors = [error for folder in folders for error in folder.errors.values()]
        raise StructliftError("\n  ".join(["None of these folders holds a document with text.", *errors[:5]]))

    def merit(folder: Folder) -> tuple[object, ...]:
        compared = {id for other in folders if other is not folder for id in other.pairs(folder)}
        richness = sum(map(folder.share, (lambda r: r.has_text, lambda r: r.has_pages, lambda r: r.links)))
        lacking = sum(not reading.has_text for reading in folder.readings.values())
        is_whole = lacking <= max(1, _LACKING_SHARE * len(folder.readings))
        return bool(compared), is_whole, _is_checked(folder), len(compared), folder.is_pdf, -lacking, richness

    best = max(texts, key=merit)
    if len(texts) == 1:
        return best, "the only text"
    if _is_checked(best):
        return best, "its name or format says that it is no parser's reading"
    if best.is_pdf:
        return best, "the PDFs' own text favours no parser"
    return best, _FULLEST


def _add_sources(plan: Plan, trusts_bookmarks: bool | None) -> None:
    text, named = plan.text, dict[str, Folder]()
    for folder in plan.folders:
        if not folder.pairs(text) or not folder.formats:
            continue
        if folder.is_pdf:
            if folder is not text and folder.share(lambda reading: reading.has_text):
                plan.contents[free_name("pdf", plan.names)] = folder.path
            continue
        is_parsed = bool(folder.share(lambda reading: reading.has_text)) and not _is_checked(folder)
        # Plain text, with a stray heading at most, is no structure to compare, unless it is one parser's of several.
        is_plain = folder.share(lambda r: r.headings or r.untitled or r.links) <= 0.5
        if folder is text and is_plain and not (is_parsed and plan.why_text == _FULLEST):
            continue
        name = free_name(folder.formats[0] if folder.path.is_file() else folder.path.name, plan.names)
        named[name] = folder
        if is_parsed:
            plan.parsers[name] = folder.path
            continue
        plan.structures[name] = {"path": folder.path}
        if folder is not text and folder.share(lambda reading: reading.has_text):
            plan.contents[name] = folder.path

    trusted = [name for name, folder in named.items() if _is_checked(folder)]
    by_people = [name for name in trusted if named[name].labelled_by == "people"]
    exported = [name for name in named if name.lower() == "bookmarks" and named[name].formats == ["structure"]]
    for name in exported:
        plan.structures[name]["labelled_by"] = "author"
    bookmarks = exported or _add_bookmarks(plan, trusts_bookmarks)
    plan.reference = next(iter([*by_people, *(() if trusts_bookmarks is False else bookmarks), *trusted]), None)
    if plan.reference in bookmarks:
        plan.notes.append("The bookmarks are the reference until you correct them; --no-bookmarks declines that.")
    plan.structures["rules"] = {"recover": "rules"}
    start = plan.reference or next((name for name, folder in named.items() if _is_complete(folder, text)), "rules")
    is_taken = any(folder.path == plan.home / VERIFIED for folder in plan.folders)
    plan.structures[VERIFIED] = {"path": plan.home / (f"{VERIFIED}-edits" if is_taken else VERIFIED), "from": start}
    # A run keeps a text's own marks from the rules only if that text is named as the reference.
    if plan.reference and named.get(plan.reference) is not text:
        plan.reference = VERIFIED
    for name, folder in named.items():
        if name not in {*trusted, *bookmarks} and (lacking := len(text.entries) - len(folder.pairs(text))):
            plan.notes.append(f"{name} will score zero on the documents that it has nothing for ({lacking:,}).")


def _is_complete(folder: Folder, text: Folder) -> bool:
    """Whether it gives every document, and mostly with titles, levels and links."""
    is_rich = folder.share(lambda reading: reading.headings and reading.is_nested and reading.links) > 0.5
    return is_rich and len(folder.pairs(text)) == len(text.entries)


def _add_bookmarks(plan: Plan, wanted: bool | None) -> list[str]:
    pdfs = find_pdfs(plan.text.entries, [folder.path for folder in plan.folders])
    found, unreal = read_bookmarks(pdfs)
    if not found:
        return []
    plan.notes.append(f"Documents whose PDF has bookmarks: {len(found):,} of {len(plan.text.entries):,}.")
    if not wanted and len(found) <= len(plan.text.entries) / 2:
        plan.notes.append("That is too few for a reference; --bookmarks takes them all the same.")
        return []
    name = free_name("bookmarks", plan.names)
    readable = (f for f in plan.folders if f.entries and f.is_pdf and (f is plan.text or not f.errors))
    place = next((f.path for f in readable if all(pdfs[id].is_relative_to(f.path) for id in found)), None)
    exported = {safe_path(plan.home / _EXPORTED, id, ".yaml"): structure for id, structure in found.items()}
    kept = [path for path in exported if path.exists()]
    if place is None or unreal or kept:
        place, plan.bookmarks = plan.home / _EXPORTED, {p: s for p, s in exported.items() if p not in kept}
    if kept:
        plan.notes.append(f"The files that were already in {_EXPORTED}/ are kept as they are ({len(kept):,}).")
    plan.structures = {name: {"path": place, "labelled_by": "author"}, **plan.structures}
    return [name]


def _add_adapters(plan: Plan) -> None:
    """Someone who brings parsers' output has chosen the parsers, and is only shown the others."""
    installed = [name for name, adapter in ADAPTERS.items() if name == adapter.package and installed_version(name)]
    taken = {name.lower() for name in plan.names}
    chosen = plan.offered if plan.parsers else plan.parsers
    chosen.update({name: {"run": name} for name in installed if name not in taken})
    if not plan.parsers:
        plan.notes.append('No parser is installed. In the checkout, pip install ".[parsers]" adds four; then --force.')


def free_name(wanted: str, taken: Collection[str]) -> str:
    stem = re.sub(r"[^\w.-]+", "-", wanted).strip(".-") or "parser"
    names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 4))
    return next(name for name in names if name not in taken and name not in {"rules", VERIFIED})
