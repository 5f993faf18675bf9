import pickle
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift import limits
from structlift.errors import InputError
from structlift.readers import catalogue, pair_ids, qasper
from structlift.writing.files import safe_path
from support.command import structlift, structlift_json
from support.reading import read_as, write

CONTENT_LIST = [{"type": "text", "text": "listed", "page_idx": 0}]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            "x/a.b/auto/a.b_content_list.json x/a.b/auto/a.b_middle.json x/a.b/auto/a.b_model.json x/a.b/auto/a.b.md "
            "x/a.b/auto/a.b_layout.pdf x/a.b/auto/a.b_origin.pdf x/a.b/auto/images/1.jpg x/a.b.pdf",
            {"x/a.b": "a.b_middle.json"},
        ),
        ("a/vlm/a_middle.json a/auto/a_middle.json", {"a/auto/a": "a_middle.json", "a/vlm/a": "a_middle.json"}),
        ("a/middle_json.json a/markdown.md a/structured_content.json a/model_output.json", {"a": "middle_json.json"}),
        ("a/full.md a/layout.json a/9f_content_list.json a/9f_origin.pdf", {"a": "layout.json"}),
        ("a/middle_json.json a/other.md", {"a": "middle_json.json", "a/other": "other.md"}),
        ("a/result.mmd a/result_ori.mmd", {"a": "result_ori.mmd"}),
        ("a/full.md a/9f_content_list.json", {"a": "9f_content_list.json"}),
        ("a/result.json a/result.md b/result.mmd", {"a": "result.json", "b": "result.mmd"}),
        ("a.mmd a_det.mmd a_layouts.pdf", {"a": "a_det.mmd"}),
        ("a.pdf.json b.pdf.ocr.json", {"a": "a.pdf.json", "b": "b.pdf.ocr.json"}),
        ("site.pdf site_layout.pdf", {"site": "site.pdf", "site_layout": "site_layout.pdf"}),
        ("sales.json sales_model.json", {"sales": "sales.json", "sales_model": "sales_model.json"}),
        ("p_1_res.json p_2_res.json", {"p_1": "p_1_res.json", "p_2": "p_2_res.json"}),
        ("m/m.md m/n.md", {"m/m": "m.md", "m/n": "n.md"}),
        ("a.md a/a.md", {"a": "a.md", "a/a": "a.md"}),
        ("A.PDF README.md LICENSE.txt .hidden.md .git/b.md __MACOSX/c.md run.log", {"A": "A.PDF"}),
        ("a.md README.md", {"README": "README.md", "a": "a.md"}),
    ],
)
def test_one_entry_for_each_document(tmp_path, names, expected):
    for name in names.split():
        write(tmp_path, name, "not parsed")
    assert {id: entry.paths[0].name for id, entry in catalogue(tmp_path).items()} == expected


def test_questions_studies_and_run_notes_are_not_documents(tmp_path):
    write(tmp_path, "a b/a b.md", "text")
    write(tmp_path, "a b/a b_meta.json", {"table_of_contents": []})
    write(tmp_path, "q.jsonl", {"doc": "a b", "question": "?", "answer": "1"})
    write(tmp_path, "q.csv", "Title\rID;Doc;Question;Answer\r")
    write(tmp_path, "study.yaml", "documents: .\n")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert list(catalogue(tmp_path)) == ["a b"]


def test_a_structure_file_beside_a_document_is_its_structure(tmp_path):
    write(tmp_path, "a.md", "# Own")
    write(tmp_path, "a.csv", "level,title\n1,Checked\n1,Question\n1,Answer")
    entry = pickle.loads(pickle.dumps(catalogue(tmp_path)["a"]))
    assert (entry.document().text, entry.structure().outline[0].title) == ("Own", "Checked")


def test_unknown_json_yields_to_markdown_but_not_to_the_source_pdf(tmp_path):
    for name, content in {"a.json": {"kids": []}, "a.md": "text", "b.json": {"kids": []}, "b.pdf": "%PDF-"}.items():
        write(tmp_path, name, content)
    entries = catalogue(tmp_path)
    assert entries["a"].document().text == "text"
    with pytest.raises(InputError, match=r"b\.json: .*not in a known format .*kids"):
        entries["b"].load()


def test_formats_are_told_by_content(tmp_path):
    assert {read_as(tmp_path, name, CONTENT_LIST).format for name in ("a_middle.json", "b.out")} == {
        "mineru-content-list"
    }


@pytest.mark.parametrize(("name", "content"), [("a.md", ""), ("a.json", " \n"), ("a.json", "[[]]"), ("a.jsonl", "")])
def test_an_empty_file_is_an_empty_document(tmp_path, name, content):
    document = read_as(tmp_path, name, content)
    assert (document.id, document.text, document.structure.outline) == ("a", "", ())


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[{"type": "text", "page_idx": 0, "te', r"a\.json, line 1: not valid JSON.*cut short"),
        ("a.json", [{"type": "text", "page_idx": 0}], "lacks the key 'text'"),
        ("a.json", [{"type": "text", "text": "x", "page_idx": -4}], "page -3"),
        ("a.json", [{"type": "text", "text": "x", "page_idx": 10**9}], "pages; the limit"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.md", "é".encode("cp1252"), "save the file as UTF-8"),
        ("a.xml", "<TEI/>", "neither a JATS article"),
        ("a.png", b"\x89PNG", "this is an image"),
    ],
    ids=range(8),
)
def test_bad_files_are_named_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read_as(tmp_path, name, content)


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    path = write(tmp_path, "a.md", "text")
    with path.open("ab") as stream:
        stream.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match="bytes; the limit"):
        catalogue(path)["a"].load()


def test_a_file_of_many_documents_is_parsed_once_until_it_changes(tmp_path, monkeypatch):
    parses, read_all = [], qasper.read_all
    monkeypatch.setattr(qasper, "read_all", lambda file: parses.append(file) or read_all(file))
    path = write(tmp_path, "papers.json", {id: {"title": id, "full_text": []} for id in "abc"})
    assert [entry.document().text for entry in catalogue(path).values()] == ["a", "b", "c"]
    assert len(parses) == 1
    write(tmp_path, "papers.json", {"d": {"title": "d", "full_text": []}})
    assert list(catalogue(path)) == ["d"]


def test_another_package_can_add_a_reader(tmp_path):
    plugin = """
from structlift.model import DocumentBuilder, Kind
SUFFIXES = {".shout"}
def recognises(file): return True
def read(file, id):
    builder = DocumentBuilder()
    builder.add(Kind.HEADING, file.text, level=1)
    return builder.build(id, "shout")
"""
    write(tmp_path, "shout.py", plugin)
    write(tmp_path, "shout-1.dist-info/METADATA", "Name: shout\nVersion: 1\n")
    write(tmp_path, "shout-1.dist-info/entry_points.txt", "[structlift.readers]\nshout = shout\n")
    write(tmp_path, "documents/a.shout", "HELLO")
    found = structlift_json("inspect", "documents", cwd=tmp_path)  # `python -m` puts the current folder on the path.
    assert (found["format"], found["headings"]) == ("shout", 1)


def test_inspect_a_folder_reports_a_bad_file_beside_the_others(tmp_path):
    write(tmp_path, "a.md", "# Title\x1b[2J\n\n## Part")
    write(tmp_path, "b.json", "{")
    done = structlift("inspect", tmp_path, "--outline")
    assert done.returncode == 1
    assert done.stdout.splitlines()[1].split() == ["a", "markdown", "1", "2", "0", "0", "0", "0"]
    assert "\n  Part" in done.stdout and "\x1b" not in done.stdout
    assert "b.json" in done.stderr and "Traceback" not in done.stderr


def test_inspect_structures_and_questions(tmp_path):
    structure = structlift_json("inspect", write(tmp_path, "a.csv", "level,title,page\n1,A,7"))
    questions = structlift_json("inspect", write(tmp_path, "q.csv", "doc,question,answer\na,Why?,So"), "--text")
    assert (structure["format"], structure["headings"], structure["pages"]) == ("structure", 1, 7)
    assert (questions["questions"], questions["items"][0]["answers"]) == (1, ["So"])


@pytest.mark.parametrize(
    ("wanted", "available", "expected"),
    [
        (["a", "A.PDF", "a.md"], ["a"], {"a": "a", "A.PDF": "a", "a.md": "a"}),
        (["2303.05039"], ["2303.05040", "2303"], {}),
        (["x\\a.pdf"], ["x/a", "y/a"], {"x\\a.pdf": "x/a"}),
        ([unicodedata.normalize("NFD", "é")], ["é"], {unicodedata.normalize("NFD", "é"): "é"}),
        (["a", "pdfs/y/b.pdf"], ["x/a", "y/b"], {"a": "x/a", "pdfs/y/b.pdf": "y/b"}),
        (["a"], ["x/a", "y/a"], {}),
        (["x/a", "y/a"], ["a"], {}),
        (["x/a", "a"], ["a"], {"a": "a"}),
        (["2022/report"], ["2023/report"], {}),
        (["ab", "Ab"], ["Ab", "AB"], {"Ab": "Ab"}),
        ([""], ["a"], {}),
    ],
)
def test_pair_ids(wanted, available, expected):
    assert pair_ids(wanted, available) == expected


IDS = st.lists(st.sampled_from(["..", ".", "/", "\\", "a", "%2E", "%", "C:", "\0", "é" * 150]), max_size=5).map("".join)


@given(IDS, IDS)
def test_any_id_is_written_inside_the_folder_and_apart_from_others(tmp_path, one, other):
    path = safe_path(tmp_path, one, ".yaml")
    assert path.resolve().is_relative_to(tmp_path)
    assert (path == safe_path(tmp_path, other, ".yaml")) == (one == other)


@pytest.mark.skipif(sys.platform == "win32", reason="the colon is escaped there")
@pytest.mark.parametrize("id", ["x/a.b c", "100% sure: yes", "../up"])
def test_a_written_file_pairs_with_its_id(tmp_path, id):
    path = safe_path(tmp_path, id, ".yaml")
    write(path.parent, path.name, "outline: []")
    assert id in pair_ids([id], catalogue(tmp_path))
