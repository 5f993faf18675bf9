"""One server serves all the tests. It reads its files afresh, so putting them back resets it."""

import shutil

import pytest

from support import studies
from support.browser import browser, page  # noqa: F401
from support.pdfs import Text, write_pdf
from support.reviewing import reviewing

MARKUP = "<img src=x onerror=alert(1)>"
TABLE = "\n\nTable 1. Rainfall\n\n| Month | Depth |\n|---|---|\n| May | 41 |\n\nThe gauge was moved in spring.\n"
SPLIT = (
    "\n<!-- page 5 -->\n\nThe 🌊 river rose and fell with the rains, as it does each year, and it stood highest in the"
    "\n\n<!-- page 6 -->\n\nsecond half of the year, when the snow had gone from the hills above the weir.\n"
)
RUN_IN = ("Annual staffing. We employed forty people", "at the weir, and nine at the gauge.")


def write_review_study(folder):
    """Two parsers that disagree on one heading; a long outline; and a text without boxes, beside its PDF."""
    texts = {f"d{doc}.md": f"{studies.document(doc)}\n\n# Last `{MARKUP}`{TABLE}{SPLIT}" for doc in range(2)}
    texts["long.md"] = "\n\n".join(f"# Topic {number}\n\n{studies.filler(number, 8)}" for number in range(70))
    texts["weir.md"] = f"<!-- page 1 -->\n\n# Weir\n\nIt is old.\n\n<!-- page 2 -->\n\n{' '.join(RUN_IN)}"
    files = {f"docs/{name}": text for name, text in texts.items()}
    files |= {f"other/{name}": text.replace("# Area bi2", "Area bi2") for name, text in texts.items()}
    questions = [studies.question(doc, number) | {"labelled_by": "model"} for doc in range(2) for number in range(3)]
    structures = {"one": "docs", "other": "other", "verified": {"path": "verified", "from": "one"}}
    (folder / "pdfs").mkdir()
    pages = [[Text("Weir"), Text("It is old.", y=200)], [Text(RUN_IN[0]), Text(RUN_IN[1], y=162)]]
    write_pdf(folder / "pdfs/weir.pdf", pages)
    return studies.write_study(folder, files, questions, structures=structures, reference="verified")


@pytest.fixture(scope="session")
def _served(tmp_path_factory):
    study = write_review_study(tmp_path_factory.mktemp("review"))
    with reviewing(study, "--pdfs", study.with_name("pdfs")) as started:
        yield study, started, study.with_name("questions.jsonl").read_bytes()


@pytest.fixture
def study(_served):
    study, _, questions = _served
    shutil.rmtree(study.with_name("verified"), ignore_errors=True)
    study.with_name("questions.jsonl").write_bytes(questions)
    return study


@pytest.fixture
def review(_served, study):
    return _served[1]


@pytest.fixture
def own_study(tmp_path):
    """For a test that ends its server."""
    return write_review_study(tmp_path)
