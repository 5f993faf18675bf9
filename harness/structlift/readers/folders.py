"""Which files of a folder make up which document, told from names and first bytes."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from structlift.readers.files import head_of
from structlift.readers.formats import IMAGE_SUFFIXES, READERS, STRUCTURE_SUFFIXES, plugin_suffixes
from structlift.readers.services import TEXTRACT_CONSOLE_REPLIES, split_replies, without_companions
from structlift.readers.strays import MANY_DOCUMENTS, TOLD_BY_OPENING, is_log, is_readme, is_result_folder, is_stray

# Parsers' own endings, richest first.
_MINERU_ENDINGS = (
    "_middle.json",
    ".middle.json",
    ".structured_content.json",
    "_content_list_v2.json",
    "_content_list.json",
)
_ENDINGS = (*_MINERU_ENDINGS, "_res.json", "_det.mmd", ".grobid.tei.xml", ".tei.xml")
_RANKS = {ending: rank for rank, ending in enumerate((*_ENDINGS, *READERS))}
_SOURCE_RANKS = (_RANKS[".pdf"], _RANKS[".docx"])
_MINERU_RANKS = range(len(_MINERU_ENDINGS))
# Outputs that are named only by their folder.
_NAMELESS = {"middle_json.json": 0, "layout.json": 0, "structured_content.json": 1}
_NAMELESS_COMPANIONS = {
    "markdown",
    "full",
    "model_output",
    "origin",
    "source",
    "layout",
    "content_list",
    "content_list_v2",
}
_MINERU_METHOD = re.compile(r"(?:hybrid_)?(?:auto|txt|ocr)|vlm|office")
_SOURCE_NAME = re.compile(r"\.(?:pdf|docx?|pptx?|xlsx?|png|jpe?g|tiff?)(?:\.ocr)?$", re.IGNORECASE)
_SIDE_FILE = re.compile(r"(.+)_(?:model|model_output|layouts?|spans?|origin|line_sort|nohf|table_\d+)")
_PAGE_MARKDOWN = re.compile(r"(.+?)_(?:page_)?\d+(?:_nohf|_table_\d+)?")
_PADDLE_PAGE = re.compile(r'"page_index"\s*:\s*(\d+)')
_DOTS_PAGE = re.compile(r"(.+)_page_(?:0|[1-9]\d*)")


@dataclass(slots=True)
class Found:
    """The files of one document, as (rank, path); or with `many`, a file that may hold many documents."""

    id: str
    files: list[tuple[int, str]] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)
    many: bool = False

    @property
    def paths(self) -> list[str]:
        """Richest first. A source PDF or DOCX is no stand-in for a parser's output, so it is left out beside one."""
        if self.pages:
            return sorted(self.pages)
        ranked = sorted(self.files)
        return [path for rank, path in ranked if rank not in _SOURCE_RANKS or rank == ranked[0][0]]

    @property
    def rank(self) -> int:
        return _RANKS["_res.json"] if self.pages else min(self.files)[0]


def find_in_file(path: Path) -> Found:
    """A file that the user named is a document whatever it is called."""
    stem, suffix = os.path.splitext(path.name)
    if path.name in _NAMELESS or path.name in TEXTRACT_CONSOLE_REPLIES:
        return Found(path.absolute().parent.name, [(0, str(path))])
    found = _classify(str(path), stem, suffix.lower(), head_of(path))
    return Found(found.id, [(0, str(path))], many=found.many)


def find_in_folder(root: Path) -> list[Found]:
    by_id: dict[str, list[Found]] = defaultdict(list)
    for parts, files in walk(root):
        documents = _documents_of(files, parts)
        is_alone = sum(not _is_aside(found) for found in documents) <= 1
        for found in documents:
            name = found.id
            found.id = "/".join(filter(None, (*parts, name))) or root.resolve().name
            is_own = _is_mineru_run(parts, name) or (is_alone and not _is_aside(found))
            by_id[_without_own_folder(parts, name, found) if is_own else found.id].append(found)
    everything = []
    for id, namesakes in by_id.items():
        parsed = [found for found in namesakes if found.rank not in _SOURCE_RANKS] or namesakes
        if len(parsed) == 1:  # Otherwise each keeps its full path, as when one document was parsed in two ways.
            parsed[0].id = id
        everything += parsed
    ranks = {found.rank for found in everything if not _is_aside(found)}
    keeps_readme = all(_RANKS[".md"] <= rank <= _RANKS[".markdown"] for rank in ranks)
    keeps_logs = not ranks or _RANKS[".txt"] in ranks
    return [
        found
        for found in everything
        if not _is_aside(found) or (keeps_logs if is_log(found.paths[0]) else keeps_readme)
    ]


def _is_aside(found: Found) -> bool:
    """A README or a log: a document only among others of its format."""
    return len(found.files) == 1 and not found.pages and (is_readme(path := found.files[0][1]) or is_log(path))


def _is_mineru_run(parts: tuple[str, ...], name: str) -> bool:
    return parts[-2:-1] == (name,) and _MINERU_METHOD.fullmatch(parts[-1]) is not None


def walk(root: Path) -> Iterator[tuple[tuple[str, ...], list[os.DirEntry[str]]]]:
    """Each folder's visible files. Links are followed, except back into a folder above."""
    pending: list[tuple[str, tuple[str, ...], tuple[str, ...]]] = [(str(root), (), (os.path.realpath(root),))]
    while pending:
        folder, parts, above = pending.pop()
        with os.scandir(folder) as listing:
            visible = [item for item in listing if not item.name.startswith((".", "~$", "__MACOSX"))]
        if is_result_folder({item.name for item in visible}):
            continue
        yield parts, [item for item in visible if item.is_file()]
        folders = {item.name: item for item in visible if item.is_dir()}
        if {"results", "markdown"} <= folders.keys() and any(Path(folder, "results").glob("output_*.jsonl")):
            del folders["markdown"]  # olmOCR's second copy of every document.
        for name, item in folders.items():
            real = os.path.realpath(item) if item.is_symlink() else os.path.join(above[-1], name)
            if real not in above:
                pending.append((item.path, (*parts, name), (*above, real)))


def _documents_of(files: list[os.DirEntry[str]], parts: tuple[str, ...]) -> list[Found]:
    """The documents of one folder, with their bare names as ids; the name is empty where the folder gives it."""
    documents = {id: Found(id, pages=paths) for id, paths in split_replies(files).items()}
    taken = {path for found in documents.values() for path in found.pages}
    for file in without_companions([file for file in files if file.path not in taken]):
        stem, suffix = os.path.splitext(file.name)
        suffix = suffix.lower()
        if suffix not in READERS and (suffix in IMAGE_SUFFIXES or suffix not in plugin_suffixes()):
            continue
        head = ""
        if suffix in TOLD_BY_OPENING and not file.name.endswith(_MINERU_ENDINGS):
            head = head_of(file.path)
            if is_stray(file.path, stem, suffix, head):
                continue
        found = _classify(file.path, stem, suffix, head)
        if (known := documents.setdefault(found.id, found)) is not found:
            known.files += found.files
            known.pages += found.pages
            known.many |= found.many
    for id in [id for id in documents if id.endswith("_det") or id == "result_ori"]:  # DeepSeek-OCR's tagged copies.
        path = documents[id].paths[0]
        if (plain := documents.get(id[:-4])) and (id == "result_ori" or "<|ref|>" in head_of(path)):
            plain.files.append((_RANKS["_det.mmd"], path))
            del documents[id]
    if parts and f"{parts[-1]}_page_0" in documents and parts[-1] not in documents:  # dots.ocr asked for text alone.
        ids = [id for id in documents if (page := _DOTS_PAGE.fullmatch(id)) and page[1] == parts[-1]]
        if all(documents[id].rank == _RANKS[".md"] for id in ids):
            documents[parts[-1]] = Found(parts[-1], pages=[documents.pop(id).paths[0] for id in ids])
    kept = [found for found in documents.values() if not _is_side_file(found, documents, parts)]
    return _with_nameless_as_one(kept, {file.name for file in files})


def _with_nameless_as_one(documents: list[Found], names: set[str]) -> list[Found]:
    """MinerU 4 gives its files fixed names. Its hosted service does too, or names them after the task."""
    listed = [found for found in documents if found.rank in _MINERU_RANKS]
    is_hosted = "full.md" in names and ("layout.json" in names or len(listed) == 1)
    if not (is_hosted or "middle_json.json" in names or "structured_content.json" in names):
        return documents
    nameless, others = Found(""), []
    for found in documents:
        if (rank := _NAMELESS.get(os.path.basename(found.paths[0]))) is not None:
            nameless.files.append((rank, found.paths[0]))
        elif found.id in _NAMELESS_COMPANIONS or (is_hosted and [found] == listed):
            nameless.files += found.files
        else:
            others.append(found)
    return [nameless, *others] if nameless.files else others


def _classify(path: str, stem: str, suffix: str, head: str) -> Found:
    rank = _RANKS.get(suffix, -1)
    if stem + suffix in TEXTRACT_CONSOLE_REPLIES:
        return Found("", [(rank, path)])
    if suffix == ".json":
        if (page := _PADDLE_PAGE.search(head)) and stem.endswith(ending := f"_{page[1]}_res"):
            return Found(stem.removesuffix(ending), pages=[path])
        is_dots = '"category"' in head or head.startswith('"') or head.strip() == "[]"
        if is_dots and (page := _DOTS_PAGE.fullmatch(stem)) and os.path.basename(os.path.dirname(path)) != stem:
            return Found(page[1], pages=[path])
    if (name := stem + suffix).endswith(_ENDINGS):
        ending = next(filter(name.endswith, _ENDINGS))
        stem, rank = name.removesuffix(ending), _RANKS[ending]
    if suffix == ".json":
        stem = _SOURCE_NAME.sub("", stem)
    many = suffix == ".jsonl" or (suffix == ".json" and MANY_DOCUMENTS.search(head) is not None)
    return Found(stem, [(rank, path)], many=many)


def _is_side_file(found: Found, documents: dict[str, Found], parts: tuple[str, ...]) -> bool:
    """`site_layout.pdf` is a document of its own, unless a parser's output for `site` lies beside it."""
    if found.rank < len(_ENDINGS):
        return False
    if (source := documents.get(_SOURCE_NAME.sub("", found.id))) and source.rank in _MINERU_RANKS:
        return True
    if (page := _PAGE_MARKDOWN.fullmatch(found.id)) and page[1] in documents and documents[page[1]].pages:
        return True
    if not (side := _SIDE_FILE.fullmatch(found.id)) or (main := documents.get(side[1])) is None:
        return False
    if main.rank < len(_ENDINGS) or main.rank == _RANKS[".mmd"] or _is_mineru_run(parts, main.id):
        return True
    return main.rank == _RANKS[".json"] and re.search(r'"(?:bbox_2d|category)"', head_of(main.paths[0])) is not None


def _without_own_folder(parts: tuple[str, ...], name: str, found: Found) -> str:
    """`reports/a/auto/a_middle.json` and `reports/a/a.json` are both the document `reports/a`."""
    if _is_mineru_run(parts, name) or (found.rank in _MINERU_RANKS and _MINERU_METHOD.fullmatch("/".join(parts))):
        return "/".join(parts[:-1]) or name or found.id
    is_structure = os.path.splitext(found.paths[0])[1] in STRUCTURE_SUFFIXES
    if parts and (parts[-1] == name or (name == "result" and not is_structure)):
        return "/".join(parts)
    return found.id
