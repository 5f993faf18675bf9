"""Which PDFs have an outline that their author meant as one."""

import re
from collections.abc import Mapping
from pathlib import Path

from structlift.errors import InputError
from structlift.model import Structure
from structlift.parallel import map_documents
from structlift.readers.files import File
from structlift.readers.pdf import read_structure

# What scanners, word processors and merging tools leave: page numbers, anchors and file names.
_NO_TITLE = re.compile(
    r"(?:(?:page|slide|sheet|scan|image|img|bookmark|p\.?)[\s_-]*)?\d*(?: of \d+)?"
    r"|(?:_toc|_hlk|_ref|ole_link)\d+|_goback|untitled|blank page"
    r"|.*\.(?:pdf|docx?|rtf|tiff?|jpe?g|png|indd|xlsx?|pptx?)",
    re.IGNORECASE,
)
# In a longer document, a lone bookmark is its title.
_PAGES_UNDER_ONE_HEADING = 2
_BYTES_WORTH_WORKERS = 100_000_000


def read_bookmarks(pdfs: Mapping[str, Path]) -> tuple[dict[str, Structure], int]:
    """The real outlines, and the number of PDFs whose bookmarks are none."""
    spread = sum(path.stat().st_size for path in pdfs.values()) > _BYTES_WORTH_WORKERS
    found = dict(zip(pdfs, map_documents(_read, list(pdfs.values()), spread=spread), strict=True))
    real = {id: structure for id, (structure, is_real) in found.items() if is_real}
    return real, sum(bool(structure.outline) for structure, _ in found.values()) - len(real)


def _read(path: Path) -> tuple[Structure, bool]:
    from structlift.readers.pdf.opening import opened

    try:
        structure = read_structure(file := File(path))
        outline = structure.outline or ()
        titled = sum(not _NO_TITLE.fullmatch(heading.title.strip()) for heading in outline)
        if len(outline) != 1:
            return structure, titled > len(outline) / 2
        with opened(file) as pdf:
            return structure, bool(titled) and len(pdf) <= _PAGES_UNDER_ONE_HEADING
    except InputError:
        return Structure(), False  # A damaged PDF has no bookmarks to offer.
