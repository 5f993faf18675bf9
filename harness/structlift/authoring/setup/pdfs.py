"""The PDFs behind the documents, including those that lie beside a parser's output."""

from collections.abc import Collection, Iterable
from pathlib import Path

from structlift.readers import pair_ids


def find_pdfs(ids: Collection[str], places: Iterable[Path]) -> dict[str, Path]:
    """Each document's PDF, from the first place that has one."""
    found: dict[str, Path] = {}
    for place in places:
        root, paths = (place, place.rglob("*.[pP][dD][fF]")) if place.is_dir() else (place.parent, [place])
        named = {
            # MinerU keeps the source as NAME_origin.pdf.
            path.relative_to(root).with_suffix("").as_posix().removesuffix("_origin"): path
            for path in paths
            if path.suffix.lower() == ".pdf" and path.is_file()
        }
        found = {id: named[name] for id, name in pair_ids(ids, named).items()} | found
    return found
