import json
import subprocess
import sys
from collections import defaultdict
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.answering.grading import exact_match, grade, token_f1
from structlift.model import UNANSWERABLE

PIECES = "1 2,000 3.5 - ( ) $ % no not yes or and million May twenty 万 三 是 , . than more by fell = A m \n".split(" ")
texts = st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join)
amounts = st.decimals(-(10**9), 10**9, places=2).filter(bool)
names = st.lists(st.sampled_from("Orle Harwick Marn Tessaly Brandt Quill".split()), min_size=3, max_size=5, unique=True)


def test_any_reference_may_match():
    assert grade("Marn", ["Orle", "Marn"])
    assert not grade("Quill", ["Orle", "Marn"])
    assert not grade("Marn", [])


@pytest.mark.parametrize("blank", ["", "  \n"])
def test_a_blank_is_never_right(blank):
    assert not any(grade(blank, reference) or exact_match(blank, reference) for reference in ("", "No", UNANSWERABLE))


@pytest.mark.parametrize(
    ("answer", "reference", "f1"),
    [
        ("The Red Door.", "red door", 1),
        ("1,200", "1200", 1),
        ("−1.5", "-1.5", 1),
        ("(1,200)", "-1200", 1),
        ("-1.5", "15", 0),
        ("-1.5", "1.5", 0),
        ("किताब", "कुतुब", 0),
        ("a<b", "a>b", 1 / 2),
        ("red red door", "red gate", 2 / 5),
        ("北京市", "北京", 4 / 5),
        ("A", "a", 1),
        ("?", "!", 0),
    ],
)
def test_overlap(answer, reference, f1):
    assert token_f1(answer, ["unrelated", reference]) == pytest.approx(f1)
    assert exact_match(answer, ["unrelated", reference]) is (f1 == 1)


@given(texts, texts, texts)
def test_any_text_gets_a_verdict_and_passes_against_itself(answer, reference, question):
    assert grade(answer, reference, question=question) in (True, False)
    assert token_f1(answer, reference) == token_f1(reference, answer) <= 1
    if any(map(str.isalnum, reference)):
        assert grade(reference, reference, question=question)
        assert exact_match(reference, reference)


@given(amounts)
def test_an_amount_keeps_its_sign_and_digits_in_every_spelling(amount):
    english = f"{amount:,}"
    german = english.translate(str.maketrans(",.", ".,"))
    accounting = f"({-amount:,})" if amount < 0 else english
    for spelling in (english, german, accounting, f"The balance was {english} euros."):
        assert grade(spelling, str(amount))
        assert not grade(spelling, str(-amount))
        assert not grade(spelling, str(amount + Decimal("0.01")))


@given(st.dates(date(1900, 1, 1), date(2099, 1, 1)), st.sampled_from(["%d %B %Y", "%b %d, %Y", "%m/%d/%Y", "%d.%m.%Y"]))
def test_a_date_matches_itself_and_not_the_next_day(day, form):
    assert grade(day.strftime(form), day.isoformat())
    assert not grade(day.strftime(form), date.fromordinal(day.toordinal() + 1).isoformat())


@given(names, st.sampled_from([", ", " or ", " and ", "; ", "\n", " / ", " "]))
def test_listing_candidates_wins_none_of_them(candidates, separator):
    assert not any(grade(separator.join(candidates), one) for one in candidates)


@given(st.lists(st.integers(1, 99), min_size=2, max_size=5, unique=True), st.sampled_from([", ", " or ", "\n", " "]))
def test_listing_numbers_wins_none_of_them(numbers, separator):
    assert not any(grade(separator.join(map(str, numbers)), str(one)) for one in numbers)


@given(names)
def test_a_list_needs_all_its_items_in_any_order(items):
    assert grade(", ".join(sorted(items)), ", ".join(items))
    assert not grade(", ".join(items[1:]), ", ".join(items))
    assert not grade(", ".join(items), ", ".join(items[1:]))


@pytest.mark.parametrize(
    "piece", ["1", "1,", "1 ", "(", " ", "not ", "no, ", "one ", "万", "a.", "1+1=", "\n", "of 1 "]
)
def test_a_runaway_reply_is_wrong(piece):
    assert not grade(f"x{piece * 20_000}x", ["7 days", "Yes", "increased", UNANSWERABLE])


def test_importing_is_light():
    code = "import sys, structlift.answering.grading; print({'numpy', 'pandas', 'openai'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def real_answers(data, corpus):
    if corpus == "ohr-bench":
        rows = json.loads((data / corpus / "qas.json").read_bytes())
        return [(row["doc_name"], row["questions"], str(row["answers"])) for row in rows]
    if corpus == "mmlongbench-doc":
        rows = json.loads((data / corpus / "samples.json").read_bytes())
        return [(row["doc_id"], row["question"], row["answer"]) for row in rows]
    papers = json.loads((data / corpus / "qasper-test-v0.3.json").read_bytes())
    rows = [(id, qa["question"], qa["answers"][0]["answer"]) for id, paper in papers.items() for qa in paper["qas"]]
    texts = [(id, asked, ", ".join(one["extractive_spans"]) or one["free_form_answer"]) for id, asked, one in rows]
    return [row for row in texts if row[2]]


@pytest.mark.parametrize(("corpus", "most"), [("ohr-bench", 0.005), ("mmlongbench-doc", 0.005), ("qasper", 0.02)])
def test_real_answers_pass_their_own_question_and_seldom_another(data, corpus, most):
    by_document = defaultdict(list)
    for document, question, answer in real_answers(data, corpus):
        assert grade(answer, answer, question=question)
        assert grade(UNANSWERABLE, answer, question=question) is (answer == UNANSWERABLE)
        if any(map(str.isalnum, answer)):
            assert grade(f"The answer is {answer}", answer, question=question)
        by_document[document].append((question, answer))
    verdicts = [
        grade(other, answer, question=question)
        for rows in by_document.values()
        for question, answer in rows
        for _, other in rows
        if not exact_match(other, answer) and not exact_match(other.split(",")[0], answer.split(",")[0])
    ]
    print(f"\n{corpus}: {sum(verdicts)} of {len(verdicts)} accepted")
    assert sum(verdicts) <= most * len(verdicts)
