"""Which files of a folder make up which document, told from names and first bytes alone."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from structlift.readers.files import head_of
from structlift.readers.formats import IMAGE_SUFFIXES, READERS, STRUCTURE_SUFFIXES, plugin_suffixes

# Parsers' own endings, richest first.
_MINERU_ENDINGS = ("_middle.json", "_content_list_v2.json", "_content_list.json")
_ENDINGS = (*_MINERU_ENDINGS, "_res.json", "_det.mmd")
_RANKS = {ending: rank for rank, ending in enumerate((*_ENDINGS, *READERS))}
_MINERU_RANKS = range(len(_MINERU_ENDINGS))
# Outputs that are named only by their folder.
_NAMELESS = {"middle_json.json": 0, "layout.json": 0, "structured_content.json": 1}
_NAMELESS_COMPANIONS = {"markdown", "full", "model_output", "origin", "content_list", "content_list_v2"}
_MINERU_METHOD = re.compile(r"(?:hybrid_)?(?:auto|txt|ocr)|vlm|office")
_SOURCE_NAME = re.compile(r"\.(?:pdf|docx?|pptx?|xlsx?|png|jpe?g|tiff?)(?:\.ocr)?$", re.IGNORECASE)
_SIDE_FILE = re.compile(r"(.+)_(?:model|model_output|layouts?|spans?|origin|line_sort|nohf)")
_PAGE_MARKDOWN = re.compile(r"(.+?)_(?:page_)?\d+(?:_nohf)?")
_PADDLE_PAGE = re.compile(r'"page_index"\s*:\s*(\d+)')
_DOTS_PAGE = re.compile(r"(.+)_page_(?:0|[1-9]\d*)")
_README = re.compile(r"(?:readme|licen[cs]e)(?:[._-][a-z_-]{2,5})?\.(?:md|markdown|txt)", re.IGNORECASE)
_MANY_DOCUMENTS = re.compile(
    r'"(?:layout_dets|page_info|full_text)"\s*:|^\s*\{\s*"[^"]+"\s*:\s*\{\s*"(?:title|abstract|qas)"'
)
_QUESTION_KEY = r'"questions?"\s*:'
_QUESTION_COLUMN = (
    r'(?i)(?<![^\n\r])(?=(?:[^\n\r]*[,;\t|])?[ "]*(?:questions?|promptid)[ "]*(?![^,;\t|\n\r]))'
    r'(?:[^\n\r]*[,;\t|])?[ "]*(?:doc|answer|pmcid)'
)
# Questions, studies, and the notes that Marker and dots.ocr keep on their runs.
_NO_DOCUMENT = {
    ".json": re.compile(rf'{_QUESTION_KEY}|^\s*\{{\s*"table_of_contents"'),
    ".jsonl": re.compile(rf'{_QUESTION_KEY}|"input_height"\s*:'),
    **dict.fromkeys((".csv", ".tsv"), re.compile(_QUESTION_COLUMN)),
    **dict.fromkeys((".yaml", ".yml"), re.compile(r"(?m)^(?:documents|questions)\s*:")),
}


@dataclass(slots=True)
class Found:
    """The files of one document, as (rank, path); or with `many`, a file that may hold many documents."""

    id: str
    files: list[tuple[int, str]] = field(default_factory=list)
    pages: list[str] = field(default_factory=list)
    many: bool = False

    @property
    def paths(self) -> list[str]:
        """Richest first. A source PDF is no stand-in for a parser's output, so it is left out beside one."""
        if self.pages:
            return sorted(self.pages)
        ranked = sorted(self.files)
        return [path for rank, path in ranked if rank != _RANKS[".pdf"] or rank == ranked[0][0]]

    @property
    def rank(self) -> int:
        return _RANKS["_res.json"] if self.pages else min(self.files)[0]


def find_in_file(path: Path) -> Found:
    """A file that the user named is a document whatever it is called."""
    stem, suffix = os.path.splitext(path.name)
    if path.name in _NAMELESS:
        return Found(path.absolute().parent.name, [(0, str(path))])
    found = _classify(str(path), stem, suffix.lower(), head_of(path))
    return Found(found.id, [(0, str(path))], many=found.many)


def find_in_folder(root: Path) -> list[Found]:
    by_id: dict[str, list[Found]] = defaultdict(list)
    for parts, files in _walk(root):
        documents = _documents_of(files)
        for found in documents:
            name = found.id
            found.id = "/".join(filter(None, (*parts, name))) or root.resolve().name
            by_id[_without_own_folder(parts, name, found) if len(documents) == 1 else found.id].append(found)
    everything = []
    for id, namesakes in by_id.items():
        parsed = [found for found in namesakes if found.rank != _RANKS[".pdf"]] or namesakes
        if len(parsed) == 1:  # Otherwise each keeps its full path, as when one document was parsed in two ways.
            parsed[0].id = id
        everything += parsed
    others = [found for found in everything if not _is_readme(found)]
    is_text = all(_RANKS[".md"] <= found.rank <= _RANKS[".markdown"] for found in others)
    return everything if is_text else others


def _is_readme(found: Found) -> bool:
    return len(found.files) == 1 and _README.fullmatch(os.path.basename(found.files[0][1])) is not None


def _walk(root: Path) -> Iterator[tuple[tuple[str, ...], list[os.DirEntry[str]]]]:
    """Each folder's visible files. Links are followed, except back into a folder above."""
    pending: list[tuple[str, tuple[str, ...], tuple[str, ...]]] = [(str(root), (), (os.path.realpath(root),))]
    while pending:
        folder, parts, above = pending.pop()
        with os.scandir(folder) as listing:
            visible = [item for item in listing if not item.name.startswith((".", "~$", "__MACOSX"))]
        yield parts, [item for item in visible if item.is_file()]
        folders = {item.name: item for item in visible if item.is_dir()}
        if {"results", "markdown"} <= folders.keys() and any(Path(folder, "results").glob("output_*.jsonl")):
            del folders["markdown"]  # olmOCR's second copy of every document.
        for name, item in folders.items():
            real = os.path.realpath(item) if item.is_symlink() else os.path.join(above[-1], name)
            if real not in above:
                pending.append((item.path, (*parts, name), (*above, real)))


def _documents_of(files: list[os.DirEntry[str]]) -> list[Found]:
    """The documents of one folder, with their bare names as ids; the name is empty where the folder gives it."""
    documents: dict[str, Found] = {}
    for file in files:
        stem, suffix = os.path.splitext(file.name)
        suffix = suffix.lower()
        if suffix not in READERS and (suffix in IMAGE_SUFFIXES or suffix not in plugin_suffixes()):
            continue
        head = head_of(file.path) if suffix in _NO_DOCUMENT and not file.name.endswith(_MINERU_ENDINGS) else ""
        found = _classify(file.path, stem, suffix, head)
        if head and not (found.many and suffix == ".json") and _NO_DOCUMENT[suffix].search(head):
            continue
        if (known := documents.setdefault(found.id, found)) is not found:
            known.files += found.files
            known.pages += found.pages
            known.many |= found.many
    if "result" in documents and "result_ori" in documents:  # DeepSeek-OCR's tagged copy.
        documents["result"].files += [(_RANKS["_det.mmd"], path) for _, path in documents.pop("result_ori").files]
    kept = [found for found in documents.values() if not _is_side_file(found, documents)]
    return _with_nameless_as_one(kept, {file.name for file in files})


def _with_nameless_as_one(documents: list[Found], names: set[str]) -> list[Found]:
    """MinerU 4 gives its files fixed names. Its hosted service does too, or names them after the task."""
    listed = [found for found in documents if found.rank in _MINERU_RANKS]
    is_hosted = "full.md" in names and ("layout.json" in names or len(listed) == 1)
    if not (is_hosted or "middle_json.json" in names or "structured_content.json" in names):
        return documents
    nameless, others = Found(""), []
    for found in documents:
        if (rank := _NAMELESS.get(f"{found.id}.json")) is not None:
            nameless.files.append((rank, found.paths[0]))
        elif found.id in _NAMELESS_COMPANIONS or (is_hosted and [found] == listed):
            nameless.files += found.files
        else:
            others.append(found)
    return [nameless, *others] if nameless.files else others


def _classify(path: str, stem: str, suffix: str, head: str) -> Found:
    rank = _RANKS.get(suffix, -1)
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
    many = suffix == ".jsonl" or (suffix == ".json" and _MANY_DOCUMENTS.search(head) is not None)
    return Found(stem, [(rank, path)], many=many)


def _is_side_file(found: Found, documents: dict[str, Found]) -> bool:
    """`site_layout.pdf` is a document of its own, unless a parser's output for `site` lies beside it."""
    if found.pages or "_" not in found.id:
        return False
    if (page := _PAGE_MARKDOWN.fullmatch(found.id)) and page[1] in documents and documents[page[1]].pages:
        return True
    if not (side := _SIDE_FILE.fullmatch(found.id)) or (main := documents.get(side[1])) is None:
        return False
    if main.rank < len(_ENDINGS) or main.rank == _RANKS[".mmd"]:
        return found.rank >= len(_ENDINGS)
    return main.rank == _RANKS[".json"] and re.search(r'"(?:bbox_2d|category)"', head_of(main.paths[0])) is not None


def _without_own_folder(parts: tuple[str, ...], name: str, found: Found) -> str:
    """`reports/a/auto/a_middle.json` and `reports/a/a.json` are both the document `reports/a`."""
    if parts and found.rank in _MINERU_RANKS and _MINERU_METHOD.fullmatch(parts[-1]) and parts[-2:-1] in ((), (name,)):
        return "/".join(parts[:-1]) or name or found.id
    is_structure = os.path.splitext(found.paths[0])[1] in STRUCTURE_SUFFIXES
    if parts and (parts[-1] == name or (name == "result" and not is_structure)):
        return "/".join(parts)
    return found.id


def holds_questions(path: Path) -> bool:
    """Whether a file's first bytes are those of a question set and of no document."""
    suffix, head = path.suffix.lower(), head_of(path)
    pattern = _QUESTION_COLUMN if suffix in {".csv", ".tsv"} else _QUESTION_KEY
    return suffix in {".json", ".jsonl", ".csv", ".tsv"} and bool(
        re.search(pattern, head) and not _MANY_DOCUMENTS.search(head)
    )
