import csv
import io
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.errors import InputError
from structlift.model import UNANSWERABLE, Question
from structlift.readers import catalogue, read_questions
from support.reading import write

EXPECTED = [
    Question("007", "a", "How much, net?", ("1.10",), (("It was 1.10",),), (3, 5, 6), {"Kind": "sum"}, "people")
]
HEADER = "id,doc,question,answer,evidence,pages,Kind,labelled_by\n"
ROW = '007,a,"How much, net?",1.10,It was **1.10**,"3, 5-6",sum,people\n'
LINE = (
    '{"id": "007", "doc": "a", "question": "How much, net?", "answer": 1.10, "evidence": "It was **1.10**", '
    '"pages": [3, 5, 6], "Kind": "sum", "labelled_by": "people", "notes": {"a": 1}}'
)


@pytest.fixture
def questions(tmp_path):
    return lambda name, content: read_questions(write(tmp_path, name, content))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.jsonl", f"\ufeff\r\n{LINE}\r\n\r\n"),
        ("q.json", f"[{LINE}]"),
        ("q.json", f'{{"questions": [{LINE}]}}'),
        ("q.jsonl", LINE.replace(', "', ',\n "')),
        ("q.csv", HEADER + ROW),
        ("q.csv", (HEADER + ROW).encode("utf-16")),
        ("q.csv", f"Our questions,,,\n\n{HEADER},,,,,,,\n{ROW}{HEADER}"),
        (
            "q.csv",
            "sep=;\r\n ID ;Document;QUESTION;Answers;Evidence;Page;Kind;Labelled By;\r\n"
            "007;a;How much, net?;1.10;It was 1.10;[3, 5, 6];sum;People;\r\n",
        ),
        ("q.csv", f"```csv\n{HEADER}{ROW}```\n"),
        ("q.txt", f"```\n{LINE}\n```"),
    ],
    ids=range(10),
)
def test_every_notation_gives_the_same_question(questions, name, content):
    assert questions(name, content) == EXPECTED


def test_answers_and_evidence_as_lists(questions):
    row = {"doc": "a", "question": "?", "answers": [0, True, ["x", "y"]], "evidence": [["p", "q"], ["r"]]}
    (question,) = questions("q.jsonl", row)
    assert (question.id, question.answers, question.evidence) == ("1", ("0", "Yes", "x, y"), (("p", "q"), ("r",)))
    (question,) = questions("q.csv", "doc,question,answers,evidence\na,?,\"['x', 'y']\",[1] Smith wrote [2]")
    assert (question.answers, question.evidence) == (("x", "y"), (("[1] Smith wrote [2]",),))


def test_blank_and_repeated_rows_are_kept_and_rejected_ones_are_not(questions):
    found = questions("q.csv", "id,doc,question,answer,rejected\n1,a,,x,\n1,b,?,y,FALSE\n2,a,?,z,TRUE\n")
    assert [(question.id, question.text) for question in found] == [("1", ""), ("1", "?")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("q.csv", "id,doc,qeustion,answer\n1,a,?,x", "`qeustion` is not a field. Did you mean 'question'"),
        ("q.jsonl", {"doc": "a", "question": "?", "answer": "x", "evidense": "y"}, "Did you mean 'evidence'"),
        ("q.csv", "question,contexts,answer\n?,['x'],y", "line 2: beside `contexts`, `answer` may be what some system"),
        ("q.csv", "doc,question,answer\n\na,Well, why?,x", "line 3: 4 cells under 3 columns"),
        ("q.csv", 'doc,question,answer\na,"Why?,x\nb,How?,y', "line 2: a quotation mark is not closed"),
        ("q.csv", "doc,question,answer,Answer\n", "'answer' is there 2 times"),
        ("q.csv", "doc,question,answer,pages\na,?,x,0", "line 2: .*page numbers from 1"),
        ("q.csv", "doc,question,answer,pages\na,?,x,3-May", "page numbers from 1"),
        ("q.csv", "doc,question,answer,labelled_by\na,?,x,peple", "Did you mean 'people'"),
        ("q.jsonl", f"{LINE}\n\n{LINE[:-9]}", "line 3: not valid JSON"),
        ("q.jsonl", "[" * 100_000, "nested too deeply"),
        ("q.xlsx", b"PK\x03\x04", "cannot be opened as a workbook"),
        ("q.csv", "", "holds no questions"),
        ("q.jsonl", f"// ours\n{LINE}", "line 1: .*no comments"),
        ("q.jsonl", LINE[:-1] + ", }", "remove the comma"),
        ("q.jsonl", "{“doc”: “a”}", "straight double quotes"),
    ],
    ids=range(16),
)
def test_faults_are_named(questions, name, content, message):
    with pytest.raises(InputError, match=message):
        questions(name, content)


@given(st.lists(st.text(' ,;"\n\t|aé1\u2028').map(lambda text: f"a{text}?"), min_size=1), st.sampled_from(",;\t"))
def test_any_text_survives_csv(questions, texts, separator):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([("doc", "question", "answer"), *(("a", t, t) for t in texts)])
    assert [(q.text, *q.answers) for q in questions("q.csv", stream.getvalue())] == [(text, text) for text in texts]


@pytest.mark.parametrize(
    ("source", "quoted", "expected"),
    [
        ("table", r"\multirow[t]{2}{*}{Sales} & $\mathbf{1 , 0 5 6}$ \\ \hline R\&D & 7", "Sales | 1,056\nR&D | 7"),
        ("table", "a & 1 \\ \\hline b & 2\nc & $3 \times 4$", "a | 1\nb | 2\nc | 3 × 4"),
        ("table", "Table 1\n\\begin{tabular}{ll}\n\\hline a & 1 \\\\", "Table 1\n\na | 1"),
        ("text", "Smith & Sons", "Smith & Sons"),
    ],
)
def test_ohr_bench_quotations_are_cleaned_as_its_text_is(questions, source, quoted, expected):
    row = {"ID": "1", "doc_name": "a", "questions": "?", "answers": "x", "evidence_page_no": 0}
    (question,) = questions("q.json", [row | {"evidence_source": source, "evidence_context": quoted}])
    assert question.evidence == ((expected,),)


def test_financebench(questions):
    row = {"financebench_id": "f1", "doc_name": "3M_2018_10K", "company": "3M", "question": "Capex?", "answer": "$1.00"}
    (question,) = questions("f.jsonl", row | {"evidence": [{"evidence_text": "Cash flows", "evidence_page_num": 59}]})
    assert question == Question(
        "f1", "3M_2018_10K", "Capex?", ("$1.00",), (("Cash flows",),), (60,), {"company": "3M"}, "people"
    )


def test_qasper_evidence_is_in_its_documents(data):
    path = data / "qasper/qasper-test-v0.3.json"
    texts = {id: entry.document().text for id, entry in catalogue(path).items()}
    found = read_questions(path)
    assert (len(texts), len(found), sum(q.answers == (UNANSWERABLE,) for q in found)) == (100, 335, 14)
    assert all(quote in texts[q.doc] for q in found for quotes in q.evidence for quote in quotes)


def test_evidence_inference(data):
    found = read_questions(data / "evidence-inference/prompts_merged.csv")
    labels = Counter(q.answers[1] if len(q.answers) == 2 else "conflicting" for q in found)
    assert labels == {"no difference": 137, "increased": 85, "decreased": 77, "conflicting": 3}
    assert {q.doc for q in found} == catalogue(data / "evidence-inference/xml_files").keys()
    assert "result" not in found[0].text.lower()


def test_mmlongbench_doc(data):
    found = read_questions(data / "mmlongbench-doc/samples.json")
    assert (len(found), sum(q.answers == (UNANSWERABLE,) for q in found), sum(len(q.pages) > 1 for q in found)) == (
        89,
        19,
        33,
    )
    assert {q.doc for q in found} == catalogue(data / "mmlongbench-doc/documents").keys()


def test_ohr_bench_pages_count_from_one(data):
    path = data / "ohr-bench/qas-bookmarked.json"
    found = read_questions(path)
    assert (len(found), found[0].pages) == (389, (json.loads(path.read_bytes())[0]["evidence_page_no"] + 1,))
