"""The report's list of questions: comparing, filtering, linking, and what a large run leaves out."""

import random

import pytest

from structlift.api import rebuild_reports, run_study
from structlift.bundled import bundled
from structlift.model import Span
from structlift.report.page import questions
from structlift.study.runner import Options
from structlift.study.settings import Study
from support.planted_runs import at_rates, plant_run
from support.report_page import groups, open_question, press

PAIR = "#questions?condition=toc:good&against=fixed"


def matches(page):
    return page.inner_text("#count").rpartition(" of ")[2]


def crossing(row, document, question):
    """Of 30 questions, 7 are right only with toc:good, 4 only with fixed, and 14 with both."""
    number = 10 * document + question
    row.correct = number in {"toc:good": range(21), "fixed": range(7, 25)}.get(row.condition, range(3))
    row.reply = f"{row.condition} says {number}"


def test_two_conditions_are_compared_side_by_side(page, visit):
    visit(crossing, documents=3)
    page.select_option("#condition", "toc:good")
    assert matches(page) == "9"
    page.select_option("#against", "fixed")
    differing = {"They differ": 11, "Better with toc:good": 7, "Better with fixed": 4}
    assert groups(page) == differing | {"Both right": 14, "Both wrong": 5, "All": 30}
    assert page.locator(".question").count() == 11
    press(page, "Better with fixed")
    question = open_question(page)
    assert question.locator("summary .mark").all_text_contents() == ["✕ wrong with toc:good", "✓ right with fixed"]
    assert question.locator(".reply bdi").all_text_contents() == ["toc:good says 21", "fixed says 21"]
    left, right = (card.bounding_box() for card in question.locator("article").all())
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]


def test_a_pair_has_the_interval_of_the_tables_or_none(page, visit):
    visit(crossing, PAIR, documents=3)
    low, high = page.locator("#conditions tr", has_text="toc:good").first.locator("small").nth(1).inner_text().split()
    assert f"10.0 points above fixed (interval {low[1:-1]} to {high[:-1]})" in page.inner_text("#difference")
    page.select_option("#against", "toc:poor")
    assert "no interval" in page.inner_text("#difference") and groups(page)["They differ"] == 18


def test_a_question_that_was_not_asked_is_no_difference(page, visit):
    def outcome(row, document, question):
        row.correct = True
        if row.condition == "toc:good" and question == 0:
            row.status, row.correct, row.reply, row.detail = "pipeline_failed", None, None, "Traceback\n  KeyError"
        if row.condition == "toc:good" and question == 1:
            row.status, row.correct, row.reply, row.blame = "cut_off", False, None, "reply"

    visit(outcome, PAIR, documents=3)
    assert (groups(page)["They differ"], groups(page)["Not asked"], groups(page)["Both right"]) == (3, 3, 24)
    assert "the model gave no answer · cut off" in open_question(page).locator(".facts").first.inner_text()
    press(page, "Not asked")
    assert open_question(page).locator("pre").inner_text() == "Traceback\n  KeyError"


def test_with_no_model_conditions_are_compared_by_how_much_they_found(page, visit):
    def outcome(row, document, question):
        row.status, row.reply = "unasked", None
        row.evidence_recall = {"toc:good": [1, 0.8, 0.1][question], "closed-book": 0}.get(row.condition, 1)
        row.blame = "structure" if row.evidence_recall == 0.1 else None

    visit(outcome, PAIR, documents=1, questions=3, answerer="none", conditions=["toc:good", "closed-book"])
    marks = page.locator(".question .mark:first-child")
    assert marks.all_text_contents() == ["✕ 10% found with toc:good", "✓ 80% found with toc:good"]
    page.select_option("#against", "")
    page.select_option("#condition", "closed-book")
    assert groups(page) == {"Missed": 3, "Found": 0, "All": 3}


@pytest.mark.parametrize(
    ("part", "name", "baseline"),
    [("damage", "damage flatten 1", "damage flatten 0"), ("repair", "repair poor: levels", "repair poor: nothing")],
)
def test_damage_and_repair_open_from_their_charts(page, visit, part, name, baseline):
    def outcome(row, document, question):
        row.correct = question > 1 if row.condition == name else question > 0
        if part == "repair" and row.condition == name:
            row.correct = True

    visit(outcome, documents=3, ablation={"damage": {"kinds": ["flatten"]}, "repair": ["poor"]})
    page.locator(f"#{part} .name a").first.click()
    assert matches(page) == "3" and open_question(page).locator("h4").all_text_contents() == [name, baseline]


def test_every_mark_names_its_conditions(page, visit):
    visit(crossing, documents=3)
    marks = page.locator(".question").first.locator(".mark")
    assert marks.all_text_contents() == ["✓ right with 3 of 4 conditions", "✕ wrong with fixed"]


def test_the_view_survives_a_reload_and_back(page, visit):
    def seen():
        chosen = page.locator("#questions select, #search").evaluate_all("all => all.map(field => field.value)")
        return chosen, page.inner_text("#count"), page.locator(".question[open] .reply").all_text_contents()

    visit(crossing)
    start = seen()
    page.select_option("#condition", "toc:poor")
    page.select_option("#tag", "kind: table")
    page.locator("#search").press_sequentially("item")
    page.click("#next")
    open_question(page, 3)
    chosen = seen()
    assert chosen[1] == "26 to 50 of 59" and len(chosen[2]) == 1
    page.click("nav a[href='#outlines']")
    page.reload()
    assert seen() == chosen
    page.go_back()
    link = page.url
    for _ in range(4):
        page.go_back()
    assert seen() == start
    page.goto("about:blank")
    page.goto(link)
    assert seen() == chosen and 0 <= page.locator(".question[open]").bounding_box()["y"] < 100


def test_an_address_that_names_nothing_shows_everything(page, visit):
    visit(at="#questions?condition=gone&tag=__proto__&show=x&page=-4&open=%&outline=gone&from=gone")
    assert page.inner_text("#count") == "1 to 25 of 120" and page.locator("#outline-rows li").count() == 3


def test_a_comparison_by_keyboard_alone(page, visit):
    def tab_to(selector):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab does not reach {selector}")

    visit(crossing, documents=3)
    tab_to("#conditions a[href*='good']")
    page.keyboard.press("Enter")
    tab_to("#groups button:nth-child(3)")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.textContent") == "Better with fixed 4"
    tab_to(".question summary")
    page.keyboard.press("Enter")
    page.locator(".reply", has_text="fixed says 21").wait_for()


def test_filters_combine(page, visit):
    def outcome(row, document, question):
        row.correct = question < {"fixed": 4, "toc:poor": 2}.get(row.condition, 7)
        row.need = "table" if question < 5 else "none"
        if row.condition == "toc:poor" and question in (2, 3):
            row.blame = "structure"

    visit(outcome)
    assert groups(page) == {"All": 120, "Conditions disagree": 60, "Wrong with any": 96}
    steps = [
        ("condition", "toc:poor", "96"),
        ("tag", "kind: table", "48"),
        ("document", "doc-11", "4"),
        ("need", "table", "1"),
        ("cause", "reading", "No question matches."),
        ("cause", "structure", "1"),
    ]
    for id, value, expected in steps:
        page.select_option(f"#{id}", value)
        assert matches(page) == expected, id
    for id in ("tag", "document", "need", "cause"):
        page.select_option(f"#{id}", "")
    page.fill("#search", "DOC-7-Q3  item")
    assert page.inner_text("#count") == "1 to 1 of 1"


def test_a_card_says_who_graded_and_what_is_not_in_the_document(page, visit):
    def outcome(row, document, question):
        row.correct = True
        if row.condition == "toc:good":
            row.decided_by, row.context = "guess", ["> Results", "A summary of it.\n"]

    visit(outcome, documents=1, questions=1)
    shared, own = open_question(page).locator("article").all()
    assert shared.locator("h4").inner_text() == "fixed, toc:gold, toc:poor" and "graded by rule" in shared.inner_text()
    assert "a guess" in own.inner_text() and own.locator(".path").all_text_contents() == ["> Results"]
    assert own.locator(".reworded").all_text_contents() == ["A summary of it.\n"]


def test_a_question_on_a_whole_collection_names_no_document(page, tmp_path):
    (tmp_path / "questions.jsonl").write_text('{"question": "Who became finance director?", "answer": "Priya Oduya"}')
    documents = bundled("structures", "documents")
    study = Study(documents=documents, questions=tmp_path / "questions.jsonl", scope="collection", answerer="none")
    run_study(study, tmp_path / "run", None, Options(), False)
    page.goto((tmp_path / "run/report.html").as_uri())
    question = open_question(page)
    assert "Priya Oduya" in question.locator(".context").inner_text() and question.locator(".facts .right").count() == 1
    assert page.inner_text(".lead + .note").startswith("Answer in context is")
    assert page.is_hidden("#document") and page.errors == []


def test_evidence_is_marked_by_code_points(page, visit):
    dice = random.Random(0)
    text = "".join(dice.choices("ab 😀𠮷é中", k=400))
    planted = []

    def spans(count):
        return [Span(*sorted(dice.sample(range(len(text) + 1), 2))) for _ in range(count)]

    def scattered(row, document, question):
        row.context, row.evidence, row.correct = spans(2), spans(3), True
        planted.append(row)

    visit(scattered, text=text, documents=3, questions=1)
    for number in range(3):
        for card, row in zip(open_question(page, number).locator("article").all(), planted[4 * number :], strict=False):
            assert card.locator(".context p").all_text_contents() == [text[slice(*span)] for span in row.context]
            evidence = {at for span in row.evidence for at in range(*span)}
            marked = [text[at] for span in row.context for at in range(*span) if at in evidence]
            assert "".join(card.locator("mark").all_text_contents()) == "".join(marked)


def test_text_that_no_context_shows_is_not_handed_over(visit, tmp_path):
    visit(text="Opening words. The evidence is here. Closing words. A private appendix.")
    report = (tmp_path / "report.html").read_text()
    assert "Closing words." in report and "private appendix" not in report


def test_past_its_limits_the_page_says_so_and_samples_the_whole_run(page, visit, monkeypatch):
    monkeypatch.setattr(questions, "MOST_LISTED", 24)
    monkeypatch.setattr(questions, "MOST_DETAIL_BYTES", 1_500)
    visit()
    assert "lists 24 of the 120 questions" in page.inner_text("#questions > .notice")
    assert page.locator("#document option").count() == 1 + 12
    page.locator(".question").evaluate_all("all => all.forEach(question => question.open = true)")
    page.locator(".body").nth(23).wait_for()
    held = page.locator(".question").evaluate_all("all => all.map(question => !!question.querySelector('mark'))")
    assert f"replies of {sum(held)}." in page.inner_text("#questions > .notice")
    assert any(held[16:]) and page.locator(".body .notice").count() == held.count(False) > 0


def test_ten_thousand_questions_keep_the_document_small(page, visit):
    visit(documents=20, questions=500, conditions=["toc:good"])
    assert matches(page) == "10,000"
    page.fill("#search", "doc-19-q499")
    assert open_question(page).locator("mark").all_text_contents() == ["The evidence is here."]
    page.fill("#search", "")
    assert page.evaluate("document.querySelectorAll('*').length") < 2_000


@pytest.mark.parametrize("letter", ["中", "<"])
def test_the_size_of_the_page_is_bounded_in_bytes(tmp_path, monkeypatch, letter):
    def wordy(row, document, question):
        row.question, row.context = letter * 500, [Span(1000 * question, 1000 * question + 1000)]
        row.correct = False

    def size(limit):
        monkeypatch.setattr(questions, "MOST_LIST_BYTES", limit)
        monkeypatch.setattr(questions, "MOST_DETAIL_BYTES", limit)
        rebuild_reports(tmp_path)
        return (tmp_path / "report.html").stat().st_size

    plant_run(tmp_path, wordy, text=letter * 10_000)
    assert size(100_000) - size(1) == pytest.approx(200_000, rel=0.1)


def test_when_room_is_short_wrong_answers_keep_their_contexts(page, visit, monkeypatch):
    monkeypatch.setattr(questions, "MOST_DETAIL_BYTES", 8_000)
    visit(at_rates({}, otherwise=0.9))
    page.fill("#search", "doc-11")
    assert "contexts left out" in page.inner_text("#list")
    page.fill("#search", "")
    press(page, "Wrong with any")
    assert matches(page) == "12" and "contexts left out" not in page.inner_text("#list")
