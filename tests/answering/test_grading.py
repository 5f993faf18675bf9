import json
import subprocess
import sys
from collections import defaultdict
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.answering.grading import Assessment, assess, contains_answer, exact_match, grade, token_f1
from structlift.answering.grading.explanation import WEIGHTS
from structlift.model import UNANSWERABLE

PIECES = "1 2,000 3.5 - ( ) $ % no not yes or and million May ten 万 三 是 , . than by fell = A m 1/2/2020 \n".split(
    " "
)
texts = st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join)
amounts = st.decimals(-(10**9), 10**9, places=2).filter(bool)
names = st.lists(st.sampled_from("Orle Harwick Marn Tessaly Brandt Quill".split()), min_size=3, max_size=5, unique=True)
SURELY_WRONG = Assessment(right=False, sure=True)
PAIRS = [json.loads(line) for line in Path(__file__).with_name("grading_pairs.jsonl").read_bytes().splitlines()]
REPORT = (
    "The harbour board met nine times. Its chair is Ines Varga. Berth fees came to $1,204 million, and dredging cost "
    "rose sharply after the spring storms. Pilots board ships beyond the outer buoy, in all weathers. Cranes on "
    "the east quay lift forty boxes an hour. Members retire by rotation every third year, and may stand again. Tugs "
    "are leased from a northern yard under a contract which ends on June 17, 2032. Visitors wear helmets on the pier."
)


@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair["reply"])
def test_opposites_fail_and_other_spellings_pass(pair):
    assert grade(pair["reply"], pair["reference"], question=pair.get("question", "")) is pair["expected"]


@pytest.mark.parametrize("reply", ["unanswerable", '"Unanswerable."', "The context does not say.", ""])
@pytest.mark.parametrize(
    "reference", ["No", "12", "Marn", "decreased", "a, b and c", "It closed after the floods came."]
)
def test_declining_an_answerable_question_needs_no_judge(reply, reference):
    assert assess(reply, reference, question="What happened?") == SURELY_WRONG


@pytest.mark.parametrize(
    ("reply", "reference", "verdict"),
    [
        ("$1.2 billion", "1,200 million", Assessment(True, sure=True)),
        ("$1.3 billion", "1,200 million", SURELY_WRONG),
        ("The chair is Ines Varga.", "Ines Varga", Assessment(True, sure=True)),
        ("Ines Varga", "Ines Maria Varga", Assessment(True, sure=False)),
        ("a lorry", "a truck", Assessment(False, sure=False)),
        ("700 / 203 = 3.44", "3.45", Assessment(True, sure=False)),
        ("3.44", "3.45", SURELY_WRONG),
        ("It could be Orle, Marn or Quill.", "Marn", SURELY_WRONG),
    ],
)
def test_the_rules_are_sure_only_where_wording_cannot_explain_a_difference(reply, reference, verdict):
    assert assess(reply, reference) == verdict


@pytest.mark.parametrize("reference", ["Ines Varga", "$1,204 million", "Yes", "increased", "17 June 2032"])
def test_copying_the_context_surely_fails(reference):
    assert assess(REPORT, reference, question="What did the auditor find?") == SURELY_WRONG
    assert assess(REPORT, reference, question="When has the harbour board met?", context=REPORT * 2) == SURELY_WRONG


PREAMBLE = (
    "Based on the annual report, which covers berths, pilots, cranes, tugs, dredging, pensions, insurance, rents, "
    "customs duties and the board's plans for coming winters, "
)
GREW, WHY = "Did harbour traffic increase?", "Why did the east quay close?"
STORMS = "Spring storms silted the channel and toppled two cranes."


@pytest.mark.parametrize(
    ("question", "reference", "conclusion", "right"),
    [
        (GREW, "Yes, by 12%.", "harbour traffic increased.", True),
        (GREW, "Yes, by 12%.", "yes, and you can see 12% more ships.", True),
        (GREW, "Yes, by 12%.", "harbour traffic did not increase.", False),
        (GREW, "Yes, by 12%.", "harbour traffic fell.", False),
        (GREW, "Yes, by 12%.", "no, though fees gained 12%.", False),
        (GREW, "No", "harbour traffic fell.", True),
        (GREW, "No", "the year was eventful.", False),
        (GREW, "Yes", "the year was eventful.", False),
        (GREW, "Yes", "you would need to check whether harbour traffic increased.", False),
        (WHY, STORMS, "the east quay closed once storms had silted its channel.", True),
        (WHY, STORMS, "the east quay closed because dockers went on strike.", False),
        ("Which bonds are listed?", "There are none", "no bonds are listed.", True),
        ("Which bonds are listed?", "There are none", "green bonds are listed.", False),
    ],
)
def test_an_explanation_needs_the_references_side_figures_or_words(question, reference, conclusion, right):
    assert assess(PREAMBLE + conclusion, reference, question=question) == Assessment(right, sure=False)


@pytest.mark.parametrize("separator", ["; ", "\n", " or ", ", "])
def test_a_sentence_among_other_sentences_is_a_candidate(separator):
    reply = separator.join(["The east quay will close for repairs", STORMS, "Ines Varga"])
    assert not grade(reply, STORMS, question=WHY)


def test_a_digit_is_found_after_many_numbers_that_begin_with_it():
    assert contains_answer("71 72 73 74 75 76 77 78 79 " * 9 + "and 7 tugs", "7")


def test_quoting_one_sentence_of_the_context_is_an_answer():
    assert assess("Its chair is Ines Varga.", "Ines Varga", question="Who is the chair?", context=REPORT).right


@pytest.mark.parametrize(
    ("context", "reference", "held"),
    [
        (REPORT, "ines varga", True),
        (REPORT, "Varg", False),
        (REPORT, "Varga Ines", False),
        (REPORT, "$1.2 billion", True),
        (REPORT, "1,204", True),
        (REPORT, "204", False),
        (REPORT, "€1,204 million", False),
        (REPORT, "2032-06-17", True),
        (REPORT, "18 June 2032", False),
        (REPORT, "pilots, tugs and cranes", True),
        (REPORT, "pilots, tugs and ferries", False),
        ("In millions\nPurchases | (1,198.6) | (997)", "$1.2 billion", True),
        ("Mean age | 40.6 | 41.0", "0.6", False),
        ("Mean age | 40.6 | 41.0", "41", True),
        ("首都是北京。", "北京", True),
        (REPORT, "Yes", None),
        (REPORT, "increased", None),
        (REPORT, UNANSWERABLE, None),
    ],
)
def test_whether_a_context_holds_the_answer(context, reference, held):
    assert contains_answer(context, reference) is held


@given(amounts)
def test_an_amount_is_found_in_a_table_of_others(amount):
    table = " | ".join(f"{amount + step:,}" for step in (-7, 0, 7))
    assert contains_answer(table, str(amount))
    assert not contains_answer(table, str(amount + Decimal("0.61")))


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
    assert contains_answer(answer, reference, question=question) in (True, False, None)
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
    assert {assess(separator.join(candidates), one) for one in candidates} == {SURELY_WRONG}


@given(st.lists(st.integers(1, 99), min_size=2, max_size=5, unique=True), st.sampled_from([", ", " or ", "\n", " "]))
def test_listing_numbers_wins_none_of_them(numbers, separator):
    assert {assess(separator.join(map(str, numbers)), str(one)) for one in numbers} == {SURELY_WRONG}


@given(names, st.sampled_from(["It could be {}, {} or {}.", "{} / {} / {}", "{}, {} and {}", "One of: {}; {}; {}"]))
def test_listing_candidates_in_a_sentence_wins_none_of_them(candidates, form):
    assert {assess(form.format(*candidates), one, question="Who won?") for one in candidates[:3]} == {SURELY_WRONG}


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


@pytest.mark.parametrize(("corpus", "most"), [("ohr-bench", 0.006), ("mmlongbench-doc", 0.005), ("qasper", 0.033)])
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


@pytest.fixture
def benchmark(data, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    from benchmarks import grading

    return grading


@pytest.mark.parametrize(("name", "least"), [("FinanceBench", 89), ("NQ", 87), ("TQ", 93.5)])
def test_the_rules_agree_with_people(benchmark, name, least):
    replies = benchmark.financebench() if name == "FinanceBench" else benchmark.evouna(name)
    scores = benchmark.agreement(benchmark.graded_by_rules(list(replies)))
    assert scores["Agreement %"] >= least
    assert scores["Agreement when sure %"] >= 97


def test_the_weights_are_those_that_the_replies_give(benchmark):
    assert benchmark.fit(list(benchmark.financebench())) == WEIGHTS
