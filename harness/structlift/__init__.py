"""Measure how much a document's structure lifts RAG answers, and how much of that lift a parser delivers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from structlift.errors import StructliftError

if TYPE_CHECKING:
    from structlift.answering.grading import grade
    from structlift.api import run
    from structlift.integrations.from_study import index_from_study
    from structlift.readers import read
    from structlift.retrieval.index import Index
    from structlift.scoring.collection.run import score
    from structlift.scoring.formula import formula_cdm
    from structlift.scoring.outline import outline_teds
    from structlift.scoring.table import table_teds

__all__ = [
    "Index",
    "StructliftError",
    "formula_cdm",
    "grade",
    "index_from_study",
    "outline_teds",
    "read",
    "run",
    "score",
    "table_teds",
]

# Each name is imported on first use, so that the command line starts without the numeric libraries.
_HOMES = {
    "Index": "retrieval.index",
    "formula_cdm": "scoring.formula",
    "grade": "answering.grading",
    "index_from_study": "integrations.from_study",
    "outline_teds": "scoring.outline",
    "read": "readers",
    "run": "api",
    "score": "scoring.collection.run",
    "table_teds": "scoring.table",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("structlift")
    if name not in _HOMES:
        raise AttributeError(f"module 'structlift' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"structlift.{_HOMES[name]}"), name)
    return globals()[name]
