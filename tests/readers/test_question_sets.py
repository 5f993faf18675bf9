"""Question files that other tools saved: workbooks, Ragas, DeepEval and LlamaIndex."""

import json
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from structlift.errors import InputError
from structlift.model import Question
from structlift.readers import read_questions
from structlift.readers.questions.own import listed
from structlift.readers.questions.workbook import holds_questions
from support.reading import write

PASSAGES = ["It opened in 1902.", "Water drives it."]
HOPS = [f"<{number}-hop>\n\n{passage}" for number, passage in enumerate(PASSAGES, 1)]
DEEPEVAL = "input,actual_output,expected_output,retrieval_context,context,source_file"
LLAMAINDEX = {"query": "When?", "query_by": None, "reference_answer": "1902", "reference_contexts": PASSAGES}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.jsonl", {"user_input": "When?", "reference": "1902", "reference_contexts": HOPS, "response": "1920"}),
        ("q.csv", f'user_input,reference_contexts,response,reference,faithfulness\nWhen?,"{HOPS}",1920,1902,0.5'),
        ("q.csv", f'question,contexts,answer,ground_truth,evidence\nWhen?,[],1920,1902,"{PASSAGES}"'),
        ("q.jsonl", {"question": "When?", "answer": "1920", "ground_truths": ["1902"], "evidence": PASSAGES}),
        ("q.csv", f"{DEEPEVAL}\nWhen?,1920,1902,x|y,{'|'.join(PASSAGES)},"),
        ("q.json", [{"input": "When?", "actual_output": "1920", "expected_output": "1902", "context": PASSAGES}]),
        ("q.json", {"examples": [LLAMAINDEX]}),
    ],
    ids=range(7),
)
def test_a_systems_reply_is_neither_the_reference_nor_a_tag(tmp_path, name, content):
    assert read_questions(write(tmp_path, name, content)) == [Question("1", "", "When?", ("1902",), (tuple(PASSAGES),))]


@pytest.mark.parametrize(
    "tags",
    [
        {"reference": "Annex 2"},
        {"contexts": "mills", "response": "none yet", "prediction": "hard"},
        {"input": "scan", "context": "a|b", "reference_contexts": "p. 4", "file": "mill.pdf"},
        {"format": "1", "ground_truth": "checked", "reference": "Annex 2", "contexts": "mills"},
    ],
    ids=range(4),
)
def test_in_our_own_form_every_other_column_is_a_tag(tmp_path, tags):
    row = {"doc": "mill", "question": "When?", "answer": "1902"} | tags
    expected = Question("1", "mill", "When?", ("1902",), tags={name: tags[name] for name in tags.keys() - {"format"}})
    assert read_questions(write(tmp_path, "q.jsonl", row)) == [expected]
    assert read_questions(write(tmp_path, "q.csv", f"{','.join(row)}\n{','.join(row.values())}")) == [expected]


def test_naming_the_document_does_not_make_a_systems_reply_the_reference(tmp_path):
    file = write(tmp_path, "q.csv", "doc,question,contexts,answer,ground_truth\nmill,When?,['x'],1920,1902")
    assert read_questions(file) == [Question("1", "mill", "When?", ("1902",))]


def test_without_a_reference_there_is_no_answer(tmp_path):
    (question,) = read_questions(write(tmp_path, "q.jsonl", {"user_input": "When?", "response": "1920"}))
    assert question == Question("1", "", "When?", ())


def test_a_table_in_a_deepeval_passage_stays_whole(tmp_path):
    file = write(tmp_path, "q.csv", 'input,context\nWhen?,"| a | b |\n|---|---|\n| 1 | 2 |"')
    assert read_questions(file)[0].evidence == (("a | b\n1 | 2",),)


def test_a_question_may_name_several_documents(tmp_path):
    (question,) = read_questions(write(tmp_path, "q.csv", "docs,question\n\"['a', 'b', 'a']\",When?"))
    assert (question.doc, question.other_docs) == ("a", ("b",))


@given(st.lists(st.text("a '\"\\\n],1", min_size=1), min_size=1, max_size=20))
def test_a_list_is_read_as_python_numpy_and_json_print_it(items):
    assert [listed(text) for text in (str(items), str(np.array(items)), json.dumps(items))] == [items] * 3


def workbook(tmp_path, rows, formats=(), merged=()):
    book = Workbook()
    book.active.append(["How to fill this in"])
    sheet = book.create_sheet("Ours")
    for row in rows:
        sheet.append(row)
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    for cells in merged:
        sheet.merge_cells(cells)
    book.save(tmp_path / "q.xlsx")
    return tmp_path / "q.xlsx"


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    answers = [0.125, 1.1, 1200, date(2032, 6, 17), date(2032, 6, 1), 0.1 + 0.2, True]
    rows = [["Our questions"], [], ["ID", "Document", "Question", "Answer", "Pages"]]
    rows += [[number, "mill" if number == 1 else None, "?", answer, 3] for number, answer in enumerate(answers, 1)]
    formats = [("A4", "000"), ("D4", "0.0%"), ("D5", "0.00"), ("D6", '"$"#,##0'), ("D8", "mmm-yy")]
    file = workbook(tmp_path, rows, formats, ["B4:B10"])
    found = read_questions(file)
    assert [q.answers[0] for q in found] == ["12.5%", "1.10", "1200", "2032-06-17", "June 2032", "0.3", "True"]
    assert (found[0].id, {(q.doc, q.pages) for q in found}) == ("001", {("mill", (3,))})
    assert holds_questions(file)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["?", "=1+1", 1], "sheet Ours, cell B2: this formula has no value"),
        (["?", "#REF!", 1], "sheet Ours, cell B2"),
        (["?", "x", date(2032, 5, 3)], "sheet Ours, row 2: .*page numbers"),
    ],
)
def test_a_workbooks_faults_are_named(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        read_questions(workbook(tmp_path, [["question", "answer", "pages"], row]))


def test_other_workbooks_hold_no_questions(tmp_path):
    assert not holds_questions(workbook(tmp_path, [["id", "file"], [1, "a"]]))
    assert not holds_questions(write(tmp_path, "broken.xlsx", b"PK\x03\x04"))


def test_real_sets(data):
    files = [file for name in ("ragas", "deepeval", "llamaindex") for file in (data / "question-sets" / name).iterdir()]
    assert len(files) == 5
    for file in files:
        found = read_questions(file)
        assert len(found) == 4
        assert all(q.text and q.answers and q.evidence and "-hop>" not in str(q.evidence) for q in found)


def test_financebench_counts_pages_from_zero(data):
    file = data / "financebench/data/financebench_open_source.jsonl"
    rows = [json.loads(line) for line in file.read_bytes().splitlines()]
    expected = [(row["doc_name"], {item["evidence_page_num"] + 1 for item in row["evidence"]}) for row in rows]
    assert [(question.doc, set(question.pages)) for question in read_questions(file)] == expected
