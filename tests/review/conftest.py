import pytest

from support import studies
from support.browser import browser, page  # noqa: F401
from support.reviewing import reviewing

MARKUP = "<img src=x onerror=alert(1)>"
TABLE = "\n\nTable 1. Rainfall\n\n| Month | Depth |\n|---|---|\n| May | 41 |\n\nThe gauge was moved in spring.\n"


@pytest.fixture
def study(tmp_path):
    """Two parsers that disagree on one heading of each document."""
    texts = {f"d{doc}.md": f"{studies.document(doc)}\n\n# Last `{MARKUP}`{TABLE}" for doc in range(2)}
    files = {f"docs/{name}": text for name, text in texts.items()}
    files |= {f"other/{name}": text.replace("# Area bi2", "Area bi2") for name, text in texts.items()}
    questions = [studies.question(doc, number) | {"labelled_by": "model"} for doc in range(2) for number in range(3)]
    structures = {"one": "docs", "other": "other", "verified": {"path": "verified", "from": "one"}}
    return studies.write_study(tmp_path, files, questions, structures=structures, reference="verified")


@pytest.fixture
def review(study):
    with reviewing(study) as started:
        yield started
