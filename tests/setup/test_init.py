import json
import re

import pytest
import yaml

from structlift.authoring.setup.plan import plan_study
from structlift.authoring.setup.study_file import write_study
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
    assert study["parsers"] == {"parser-1": "parser: #1"}
    conditions = structlift_json("run", "study.yaml", "--answerer", "none", cwd=tmp_path)["conditions"]
    assert conditions["toc:gt"]["evidence_recall"] == 1
    assert conditions["parser:parser-1"]["questions"] == conditions["plain"]["questions"] == 2
    assert conditions["parser:parser-1"]["evidence_recall"] == 0.5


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


OUTLINE = [(1, "Scope", 1), (1, "Method", 2)]


def pdfs(folder, *bookmarks):
    folder.mkdir(exist_ok=True)
    for doc, marks in enumerate(bookmarks):
        pages = [
            [Text(title, 60, 100), *paragraph(), Text(f"Pier {doc}{n} opened in 19{doc}{n}.", 60, 400)]
            for n, title in enumerate(("Scope", "Method", "End"))
        ]
        write_pdf(folder / f"d{doc}.pdf", pages, bookmarks=marks)


def ask(folder, documents, **changes):
    questions = (
        {
            "doc": f"d{n}",
            "question": f"When did pier {n}1 open?",
            "answer": f"19{n}1",
            "evidence": [f"Pier {n}1 opened in 19{n}1."],
        }
        | changes
        for n in documents
    )
    write(folder, "asked.jsonl", "\n".join(json.dumps({k: v for k, v in q.items() if v}) for q in questions))


def planned(folder, *names, bookmarks=None):
    write_study(
        plan_study([folder / name for name in names], folder, None, bookmarks, lambda *_: None), folder / "study.yaml"
    )
    return study_in(folder)


@pytest.mark.parametrize(
    "others", [[], [(1, "Page 1", 1), (1, "Page 2", 2)], [(1, "Annual report", 1)], [(1, "a.pdf", 1), (1, "_Toc12", 2)]]
)
def test_bookmarks_are_no_reference_where_few_pdfs_have_real_ones(tmp_path, others):
    pdfs(tmp_path / "pdfs", OUTLINE, others, others)
    assert "reference" not in planned(tmp_path, "pdfs")
    assert planned(tmp_path, "pdfs", bookmarks=True)["structures"]["verified"]["from"] == "bookmarks"


def test_only_real_bookmarks_are_exported_and_an_edit_of_them_is_kept(tmp_path):
    pdfs(tmp_path / "pdfs", OUTLINE, OUTLINE, [(1, "Page 1", 1), (1, "Page 2", 2)])
    assert planned(tmp_path, "pdfs")["structures"]["bookmarks"]["path"] == "pdf-bookmarks"
    first, second = sorted((tmp_path / "pdf-bookmarks").iterdir())
    first.write_text(edited := first.read_text().replace("Method", "Methods"))
    second.unlink()
    planned(tmp_path, "pdfs")
    assert first.read_text() == edited and second.exists()


def test_one_damaged_pdf_costs_that_document_alone(tmp_path):
    pdfs(tmp_path / "pdfs", OUTLINE, OUTLINE, OUTLINE)
    (tmp_path / "pdfs/d2.pdf").write_bytes(b"%PDF-1.4 cut short")
    parsed(tmp_path, "parser")
    ask(tmp_path, range(3))
    study = planned(tmp_path, "pdfs", "parser", "asked.jsonl")
    assert (study["documents"], study["parsers"]) == ("pdfs", {"parser": "parser"})
    assert "# liteparse: {run: liteparse}" in (tmp_path / "study.yaml").read_text()
    conditions = structlift_json("run", "study.yaml", "--answerer", "none", cwd=tmp_path)["conditions"]
    assert conditions["fixed"]["evidence_recall"] == 1


def test_pdfs_and_questions_give_a_table_of_parsers_in_three_commands(tmp_path):
    pdfs(tmp_path / "pdfs", [])
    ask(tmp_path, [0])
    steps = structlift_json("init", "pdfs", "asked.jsonl", cwd=tmp_path)["next"]
    assert steps == ["structlift parse study.yaml", "structlift run study.yaml"]
    assert {"liteparse", "pdf-inspector", "pdf-oxide", "markitdown"} <= study_in(tmp_path)["parsers"].keys()
    # The slow ones are tested with the adapters.
    lines = (tmp_path / "study.yaml").read_text().splitlines(keepends=True)
    write(tmp_path, "study.yaml", "".join(line for line in lines if not re.search("run: (mark|pymu|docl)", line)))
    parsers = structlift_json("parse", "study.yaml", cwd=tmp_path)["parsers"]
    assert [(result["parsed"], result["pages"]) for result in parsers.values()] == [(1, 3)] * 3
    conditions = structlift_json("run", "study.yaml", "--answerer", "none", cwd=tmp_path)["conditions"]
    assert [conditions[f"parser:{name}"]["evidence_recall"] for name in parsers] == [1] * 3


@pytest.mark.parametrize(
    ("changes", "settings"),
    [({"doc": ""}, {}), ({"doc": "", "evidence": []}, {"scope": "collection"}), ({"answer": ""}, {"answerer": "none"})],
)
def test_the_study_has_the_settings_that_its_questions_need(tmp_path, changes, settings):
    pdfs(tmp_path / "pdfs", [], [])
    ask(tmp_path, range(2), **changes)
    study = planned(tmp_path, "pdfs", "asked.jsonl")
    assert study["questions"] == "asked.jsonl"
    assert {name: study[name] for name in ("scope", "answerer", "skip_unusable_questions") if name in study} == settings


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
    assert study["parsers"].keys() == {"MinerU", "opendataloader", "pymupdf4llm"} and "bookmarks" in study["structures"]


def test_a_file_of_papers_gives_their_questions_too(data, tmp_path):
    structlift_json("init", data / "qasper", cwd=tmp_path)
    assert study_in(tmp_path)["questions"].endswith("qasper-test-v0.3.json")
