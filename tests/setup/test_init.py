import json

import pytest
import yaml

from support import studies
from support.command import structlift, structlift_json
from support.pdfs import Text, paragraph, write_pdf
from support.reading import write


def parsed(folder, name, documents=range(3)):
    for doc in documents:
        write(folder / name, f"d{doc}.md", studies.document(doc))


def study_in(folder):
    return yaml.safe_load((folder / "study.yaml").read_text(encoding="utf-8"))


def test_the_written_study_runs_and_says_what_each_folder_lacks(tmp_path):
    parsed(tmp_path, "gt")
    parsed(tmp_path, "parser: #1", documents=[0, 1, 7])
    write(tmp_path, "asked.jsonl", "\n".join(json.dumps(studies.question(doc, 1)) for doc in (1, 2)))
    found = structlift_json("init", "parser: #1", "gt", "asked.jsonl", cwd=tmp_path)["folders"]["parser: #1"]
    assert (found["paired"], found["missing"], found["unpaired"]) == (2, ["d2"], ["d7"])
    study = study_in(tmp_path)
    assert (study["documents"], study["questions"]) == ("gt", "asked.jsonl")
    assert study["structures"]["parser-1"] == {"path": "parser: #1"}
    conditions = structlift_json("run", "study.yaml", "--answerer", "none", cwd=tmp_path)["conditions"]
    assert conditions["toc:gt"]["evidence_recall"] == 1
    assert conditions["toc:parser-1"]["questions"] == 2


@pytest.mark.parametrize(("options", "reference"), [([], "verified"), (["--no-bookmarks"], None)])
def test_bookmarks_are_offered_as_the_reference(tmp_path, options, reference):
    (tmp_path / "pdfs").mkdir()
    write_pdf(tmp_path / "pdfs/d0.pdf", [[Text("Scope", 60, 100), *paragraph()]], bookmarks=[(1, "Scope", 1)])
    parsed(tmp_path, "parser", documents=[0])
    done = structlift("init", "pdfs", "parser", *options, cwd=tmp_path)
    study = study_in(tmp_path)
    assert "bookmarks: 1 of 1" in done.stdout
    assert study["structures"]["bookmarks"] == {"path": "pdfs", "labelled_by": "author"}
    assert study.get("reference") == reference
    assert (study["structures"]["verified"]["from"] == "bookmarks") == bool(reference)


def test_an_existing_study_is_replaced_only_when_asked(tmp_path):
    parsed(tmp_path, "parser")
    write(tmp_path, "study.yaml", "mine: 1")
    assert "--force" in structlift("init", "parser", cwd=tmp_path).stderr
    assert study_in(tmp_path) == {"mine": 1}
    structlift_json("init", "parser", "--force", cwd=tmp_path)
    assert study_in(tmp_path)["documents"] == "parser"


@pytest.mark.parametrize(("folder", "cause"), [("empty", "holds a document"), ("absent", "absent"), (".", "another")])
def test_a_folder_that_cannot_be_used_gets_a_message(tmp_path, folder, cause):
    (tmp_path / "empty").mkdir()
    write(tmp_path, "d0.md", studies.document(0))
    done = structlift("init", folder, cwd=tmp_path)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr
    assert not (tmp_path / "study.yaml").exists()


def test_a_corpus_with_one_folder_for_each_parser(data, tmp_path):
    structlift_json("init", data / "ohr-bench", cwd=tmp_path)
    study = study_in(tmp_path)
    assert study["documents"].endswith("gt")
    assert study["questions"].endswith("qas-bookmarked.json")
    assert {"bookmarks", "MinerU", "opendataloader", "pymupdf4llm"} <= study["structures"].keys()


def test_a_file_of_papers_gives_their_questions_too(data, tmp_path):
    structlift_json("init", data / "qasper", cwd=tmp_path)
    assert study_in(tmp_path)["questions"].endswith("qasper-test-v0.3.json")
