"""Choosing the shared text, the structures, the reference and the questions."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from structlift.authoring.setup.folders import Folder, find_question_files, read_folders
from structlift.authoring.setup.pdfs import find_pdfs
from structlift.errors import InputError, StructliftError
from structlift.model import Structure
from structlift.readers import pair_ids, read_questions
from structlift.readers.files import File
from structlift.readers.pdf import read_structure
from structlift.study.settings import VERIFIED

_CHECKED = re.compile(r"(?:^|[\W_])(?:gt|gold|truth|reference|verified)(?:$|[\W_])", re.IGNORECASE)


@dataclass
class Plan:
    """`home` is the study file's folder. `structures` and `contents` hold the settings of those names.

    `bookmarks` are to be written as structure files, since a run cannot read them from their PDFs.
    """

    home: Path
    folders: list[Folder]
    text: Folder
    why_text: str
    questions: Path
    question_count: int = 0
    stray_questions: int = 0
    structures: dict[str, dict[str, Path | str]] = field(default_factory=dict)
    contents: dict[str, Path] = field(default_factory=dict)
    reference: str | None = None
    bookmarks: dict[str, Structure] = field(default_factory=dict)
    outside_pdfs: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def plan_study(
    paths: Sequence[Path], home: Path, text: Path | None, trusts_bookmarks: bool, progress: Callable[[int, int], None]
) -> Plan:
    paths = list(dict.fromkeys(path.resolve() for path in [*paths, *filter(None, [text])]))
    folders = [folder for folder in read_folders(paths, progress) if not _holds_corrections(folder, home)]
    for folder in folders:
        if folder.entries and home.is_relative_to(folder.path):
            remedy = "Run `structlift init` in another folder, such as the one above."
            raise InputError(folder.path, f"corrections and runs saved in here would be read as documents. {remedy}")
    shared, why = _choose_text([folder for folder in folders if folder.entries], text)
    plan = Plan(home, folders, shared, why, home / "questions.jsonl")
    _add_sources(plan, trusts_bookmarks)
    files = find_question_files([*paths, *(folder.path for folder in folders), plan.questions])
    if "qasper" in shared.formats:  # One file holds the papers and their questions.
        files += dict.fromkeys(entry.paths[0] for entry in shared.entries.values())
    _choose_questions(plan, files)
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
        return bool(compared), not folder.errors, _is_checked(folder), len(compared), folder.is_pdf, richness

    best = max(texts, key=merit)
    if len(texts) == 1:
        return best, "the only text"
    if _is_checked(best):
        return best, "its name or format says that it is no parser's reading"
    if best.is_pdf:
        return best, "the PDFs' own text favours no parser"
    return best, "the fullest parser output; it may favour that parser's structure"


def _add_sources(plan: Plan, trusts_bookmarks: bool) -> None:
    text, named = plan.text, dict[str, Folder]()
    for folder in plan.folders:
        if not (pairs := folder.pairs(text)) or not folder.formats:
            continue
        if folder.is_pdf:
            if folder is not text and not folder.errors:
                plan.contents[free_name("pdf", plan.contents)] = folder.path
            continue
        # Plain text, with a stray heading at most, is no structure to compare.
        if folder is text and folder.share(lambda r: r.headings or r.untitled or r.links) <= 0.5:
            continue
        name = free_name(folder.formats[0] if folder.path.is_file() else folder.path.name, [*named, *plan.contents])
        named[name], plan.structures[name] = folder, {"path": folder.path}
        if folder is not text and len(pairs) == len(text.entries) and folder.share(lambda reading: reading.has_text):
            plan.contents[name] = folder.path

    trusted = [name for name, folder in named.items() if _is_checked(folder)]
    by_people = [name for name in trusted if named[name].labelled_by == "people"]
    exported = [name for name in named if name.lower() == "bookmarks" and named[name].formats == ["structure"]]
    for name in exported:
        plan.structures[name]["labelled_by"] = "author"
    bookmarks = exported or _add_bookmarks(plan)
    plan.reference = next(iter([*by_people, *(bookmarks if trusts_bookmarks else ()), *trusted]), None)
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
    plan.outside_pdfs = [f.path for f in plan.folders if f.is_pdf and f.errors and f is not text and f.pairs(text)]


def _is_complete(folder: Folder, text: Folder) -> bool:
    """Whether it gives every document, and mostly with titles, levels and links."""
    is_rich = folder.share(lambda reading: reading.headings and reading.is_nested and reading.links) > 0.5
    return is_rich and len(folder.pairs(text)) == len(text.entries)


def _add_bookmarks(plan: Plan) -> list[str]:
    found, pdfs = {}, find_pdfs(plan.text.entries, [folder.path for folder in plan.folders])
    for id, path in pdfs.items():
        try:
            if (structure := read_structure(File(path))).outline:
                found[id] = structure
        except InputError:
            continue  # A damaged PDF has no bookmarks to offer.
    if not found:
        return []
    name = free_name("bookmarks", plan.structures)
    readable = (folder for folder in plan.folders if folder.entries and folder.is_pdf and not folder.errors)
    place = next((f.path for f in readable if all(pdfs[id].is_relative_to(f.path) for id in found)), None)
    if place is None:
        place, plan.bookmarks = plan.home / "pdf-bookmarks", found
    plan.structures = {name: {"path": place, "labelled_by": "author"}, **plan.structures}
    plan.notes.append(f"Documents whose PDF has bookmarks: {len(found):,} of {len(plan.text.entries):,}.")
    return [name]


def free_name(wanted: str, taken: Collection[str]) -> str:
    stem = re.sub(r"[^\w.-]+", "-", wanted).strip(".-") or "parser"
    names = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 4))
    return next(name for name in names if name not in taken and name not in {"rules", VERIFIED})


def _choose_questions(plan: Plan, files: list[Path]) -> None:
    """The file whose questions every source can be compared on, and then the one with the most."""
    covered = [set(folder.pairs(plan.text)) for folder in plan.folders]
    everywhere, best = set(plan.text.entries).intersection(*filter(None, covered)), (0.0, 0)
    for file in files:
        try:
            questions = read_questions(file)
        except InputError as error:
            plan.notes.append(f"These questions cannot be used: {error}")
            continue
        documents = pair_ids((question.doc for question in questions), plan.text.entries)
        if len(plan.text.entries) == 1:
            documents[""] = next(iter(plan.text.entries))
        usable = [documents[question.doc] for question in questions if question.doc in documents]
        if not usable:
            plan.notes.append(f"No question in {file.name} is on these documents.")
        elif (merit := (sum(id in everywhere for id in usable) / len(usable), len(usable))) > best:
            best, plan.questions = merit, file
            plan.question_count, plan.stray_questions = len(usable), len(questions) - len(usable)
