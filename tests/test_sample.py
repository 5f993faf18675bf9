import json

import pytest

from structlift.answering.grading import grade
from structlift.bundled import bundled
from structlift.model import ROLES, UNANSWERABLE, Kind
from structlift.readers import read, read_questions
from structlift.recovery.anchoring import anchor

IDS = ["annual-report", "paper", "textbook-chapter"]
QUESTIONS = bundled("qa_sets", "sample.jsonl")


@pytest.fixture(params=IDS)
def sample(request):
    folder = bundled("structures")
    return read(folder / "documents" / f"{request.param}.md"), read(folder / "reference" / f"{request.param}.yaml")


def flat(text):
    return " ".join(text.split())


def blocks_on(document, page, kind=None):
    return [flat(document.text_of(one)) for one in document.blocks if one.page == page and kind in (None, one.kind)]


def test_documents_are_long_deep_and_do_not_give_their_outline_away(sample):
    document, reference = sample
    assert 3500 <= len(document.text.split()) <= 5000
    assert {heading.level for heading in reference.outline} >= {1, 2, 3, 4}
    assert {block.level for block in document.blocks} <= {None, 1}
    assert reference.labelled_by == "model"


def test_headings_are_on_their_pages_in_order(sample):
    document, reference = sample
    remaining = iter((block.page, document.text_of(block)) for block in document.blocks)
    for heading in reference.outline:
        assert (heading.page, heading.title) in remaining


def test_every_table_and_figure_is_linked_to_text_on_its_page_or_the_next_one_over(sample):
    document, reference = sample
    objects = [block for block in document.blocks if block.kind in (Kind.TABLE, Kind.FIGURE)]
    for link, block in zip(reference.links, objects, strict=True):
        assert (link.object, link.page) == (block.kind, block.page)
        assert flat(document.text_of(block)).startswith(link.starts)
        near = [text for page in range(link.page - 1, link.page + 2) for text in blocks_on(document, page)]
        for role in ROLES:
            assert set(link.texts(role)) <= set(near)
    for split in reference.continuations:
        assert blocks_on(document, split.page, Kind.TABLE)[-1].endswith(split.ends)
        assert blocks_on(document, split.next_page, Kind.TABLE)[0].startswith(split.starts)


def test_the_reference_anchors_in_full(sample):
    assert not anchor(sample[1], sample[0]).unanchored


def test_evidence_is_quoted_from_the_stated_pages(sample):
    document, _ = sample
    questions = [question for question in read_questions(QUESTIONS) if question.doc == document.id]
    assert len(questions) == 10
    for question in questions:
        assert bool(question.evidence) is (question.answers != (UNANSWERABLE,))
        text = " ".join(block for page in question.pages for block in blocks_on(document, page))
        for quotations in question.evidence:
            assert all(flat(quotation) in text for quotation in quotations), question.id


def test_an_answer_passes_its_own_question_and_no_other():
    questions = read_questions(QUESTIONS)
    for question in questions:
        for other in questions:
            for answer in other.answers:
                expected = other.answers == question.answers
                assert grade(answer, question.answers, question=question.text) is expected, (question.id, answer)


def test_questions_say_who_labelled_them():
    rows = [json.loads(line) for line in QUESTIONS.read_text(encoding="utf-8").splitlines()]
    assert len({row["id"] for row in rows}) == 30
    assert {row["labelled_by"] for row in rows} == {"model"}
