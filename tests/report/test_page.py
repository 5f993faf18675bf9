import random
import re
from pathlib import Path

import pytest

from structlift.api import rebuild_reports, run_study
from structlift.bundled import bundled
from structlift.model import Span
from structlift.report.page import outlines, questions
from structlift.report.page.score import score_page
from structlift.scoring.collection.run import score
from structlift.study.runner import Options
from structlift.study.settings import Ablation, load_study
from support.browser import NARROW
from support.planted_runs import OUTLINE, at_rates, plant_run
from support.scripted_server import CUT_OFF, ScriptedServer

HOSTILE = '</script><!--<script>window.ran=1</script><img src=x onerror="window.ran=1"></body>{{7*7}}&amp;'
CONTEXTS = "cards => cards.map(card => [...card.querySelectorAll('.context p')].map(p => p.textContent))"


@pytest.fixture
def visit(page, tmp_path):
    def opened(outcome=None, **options):
        plant_run(tmp_path, outcome, **options)
        rebuild_reports(tmp_path)
        page.goto((tmp_path / "report.html").as_uri())

    yield opened
    assert page.errors == [] and len(page.requested) == 1


def open_question(page, number=0):
    question = page.locator(".question").nth(number)
    question.locator("summary").click()
    question.locator(".body").wait_for()
    return question


def matches(page):
    return page.inner_text("#count").rpartition(" of ")[2]


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("scope", ["document", "collection"])
def test_a_real_ablation_shows_each_context_as_the_model_saw_it(page, tmp_path, scope):
    ablation = {"damage": {"kinds": ["flatten", "drop-links"], "rates": [1]}, "repair": ["rules"]}
    ablation = Ablation.model_validate(ablation | {"sweep": {"budget": [128]}})
    with ScriptedServer(lambda prompt: CUT_OFF if len(prompt) % 17 == 0 else "Priya Oduya") as server:
        study = load_study(bundled("configs", "demo.yaml")).answered_by(None, server.url, server.model)
        result = run_study(
            study.model_copy(update={"ablation": ablation, "scope": scope}), tmp_path, 6, Options(), False
        )
    page.goto((tmp_path / "report.html").as_uri())

    seen = result.rows[result.rows.condition.isin(result.summary.main)]
    for number, (_, rows) in enumerate(seen.groupby("id", sort=False)):
        shown = open_question(page, number).locator("article").evaluate_all(CONTEXTS)
        assert [" ".join(pieces).split() for pieces in shown] == [context.split() for context in rows.context]
    assert page.locator(".plot").count() == 6 and page.locator(".spot").count() == 4
    assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
    assert page.locator("nav a").count() == page.locator("section").count() == 9
    assert fits_the_window(page)
    page.set_viewport_size(NARROW)
    assert fits_the_window(page)
    assert page.errors == [] and len(page.requested) == 1


def test_hostile_text_stays_text(page, visit):
    def hostile(row, document, question):
        row.question, row.answers, row.id = HOSTILE, [HOSTILE], HOSTILE
        row.tags = {HOSTILE: f"{HOSTILE}{question}", "__proto__": "x" * 300 * question}
        row.context, row.evidence = [HOSTILE, Span(0, len(HOSTILE))], [Span(9, 30)]
        if row.condition == "toc:poor":
            row.status, row.detail, row.reply = "error", HOSTILE, None
        else:
            row.reply, row.correct = HOSTILE, False

    model = {"endpoint": "http://127.0.0.1:1/v1", "model": HOSTILE}
    titles = {"gold": [(1, HOSTILE)], "poor": OUTLINE}
    visit(
        hostile, text=HOSTILE, questions=2, outlines=titles, answerer=model, ablation={"sweep": {"answerer": [model]}}
    )
    question = open_question(page)
    assert question.locator("article").evaluate_all(CONTEXTS) == [[HOSTILE, HOSTILE]] * 3
    assert question.locator(".reply bdi").all_text_contents() == [HOSTILE] * 3
    for place in ("#outline-gold", "#breakdowns", "#conditions", "#recipe", "#tag", ".asked"):
        assert HOSTILE in page.locator(place).first.text_content()
    assert page.evaluate("[window.ran ?? 0, document.images.length]") == [0, 0]
    page.set_viewport_size(NARROW)
    assert fits_the_window(page)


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


def test_filters_combine(page, visit):
    def outcome(row, document, question):
        row.correct = question < {"fixed": 4, "toc:poor": 2}.get(row.condition, 7)
        if row.condition == "toc:poor" and question in (2, 3):
            row.blame = "structure"
        if (row.condition, document, question) == ("toc:good", 0, 0):
            row.status, row.correct = "timeout", None

    visit(outcome)
    steps = [
        ({"outcome": "failed"}, "1"),
        ({"outcome": "wrong"}, "96"),
        ({"condition": "toc:gold"}, "36"),
        ({"outcome": "right"}, "84"),
        ({"tag": "kind: table"}, "36"),
        ({"document": "doc-11"}, "3"),
        ({"outcome": "Any", "cause": "missed because of the structure"}, "No question matches."),
        ({"condition": "toc:poor"}, "1"),
    ]
    for choices, expected in steps:
        for id, label in choices.items():
            page.select_option(f"#{id}", label=label)
        assert matches(page) == expected, choices
    assert "toc:poor" in open_question(page).locator("h4").first.inner_text()
    for id in ("tag", "document", "condition", "cause"):
        page.select_option(f"#{id}", label="Any")
    page.check("#disagree")
    assert matches(page) == "60"
    page.click("#next")
    assert page.inner_text("#count") == "26 to 50 of 60"
    page.fill("#search", "DOC-7-Q3  item")
    assert page.inner_text("#count") == "1 to 1 of 1"


def test_the_forest_plot_is_drawn_to_its_axis(page, visit):
    visit(at_rates({"toc:gold": 0.8}))
    figure = page.locator("#conditions figure").first

    def centre(locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2

    ticks = [(float(tick.text_content()), centre(tick)) for tick in figure.locator(".ticks text").all()]
    (low, left), (high, right) = ticks[0], ticks[-1]
    read = [low + (centre(dot) - left) / (right - left) * (high - low) for dot in figure.locator("circle").all()]
    assert read == pytest.approx([40, 85, 40, 40], abs=0.5)


def test_outline_differences_say_how_they_were_found(page, visit, monkeypatch):
    monkeypatch.setattr(outlines, "MOST_PAIRS", 600)
    monkeypatch.setattr(outlines, "MOST_DOCUMENTS", 2)
    visit(outlines={"gold": OUTLINE, "poor": [(1, "Results"), (2, "Revenues"), (1, "Outlook"), (1, "Page 9")]})
    assert "0 missing, 1 extra, 1 renamed, 0 moved" in page.inner_text("#outline-counts")
    assert page.is_hidden("#outline-rough")
    page.select_option("#outline-document", label="doc-1")
    page.check("#outline-changes")
    assert page.locator("#outline-pred bdi").all_text_contents() == ["Revenues", "Page 9"]
    assert page.is_visible("#outline-rough")
    assert "outlines of 2 documents" in page.inner_text("#outlines .notice")


def test_an_outline_thousands_of_levels_deep(page, visit):
    deep = [(level, f"Level {level}") for level in range(1, 5001)]
    visit(outlines={"gold": deep, "poor": deep[:1]}, documents=1, questions=1)
    assert "4999 missing" in page.inner_text("#outline-counts")


@pytest.mark.parametrize(
    ("status", "recall", "options", "outcome"),
    [
        ("timeout", None, {"ablation": {"damage": {}, "repair": ["poor"], "sweep": {"budget": [64]}}}, "failed"),
        ("unasked", None, {"answerer": "none"}, "not scored"),
        ("unasked", 1.0, {"answerer": "none", "structures": {}, "reference": None}, "evidence found"),
    ],
)
def test_a_run_with_little_to_show_still_has_a_page(page, visit, status, recall, options, outcome):
    def little(row, document, question):
        row.status, row.evidence_recall, row.reply, row.context, row.evidence = status, recall, None, [], []

    visit(little, documents=1, questions=1, **options)
    assert outcome in open_question(page).locator("article").first.inner_text()
    assert not re.search(r"\b(None|null|nan|NaN|undefined)\b", page.inner_text("main"))


def test_past_its_limits_the_page_says_so_and_samples_the_whole_run(page, visit, monkeypatch):
    monkeypatch.setattr(questions, "MOST_LISTED", 24)
    monkeypatch.setattr(questions, "MOST_DETAIL_BYTES", 3_000)
    visit()
    assert "lists 24 of the 120 questions" in page.inner_text("#questions > .notice")
    assert page.locator("#document option").count() == 1 + 12
    page.locator(".question").evaluate_all("all => all.forEach(question => question.open = true)")
    page.locator(".body").nth(23).wait_for()
    held = page.locator(".question").evaluate_all("all => all.map(question => !!question.querySelector('mark'))")
    assert f"replies of {sum(held)}." in page.inner_text("#questions > .notice")
    assert any(held[16:]) and page.locator(".body .notice").count() == held.count(False) > 0


def test_ten_thousand_questions_keep_the_document_small(page, visit):
    visit(documents=20, questions=500)
    assert matches(page) == "10,000"
    page.fill("#search", "doc-19-q499")
    assert open_question(page).locator("mark").all_text_contents() == ["The evidence is here."] * 4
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
    monkeypatch.setattr(questions, "MOST_DETAIL_BYTES", 24_000)
    visit(at_rates({}, otherwise=0.9))
    page.fill("#search", "doc-11")
    assert "contexts left out" in page.inner_text("#list")
    page.fill("#search", "")
    page.select_option("#outcome", label="wrong")
    assert matches(page) == "12" and "contexts left out" not in page.inner_text("#list")


def test_controls_are_not_blamed_and_do_not_count_as_disagreeing(page, visit):
    visit(at_rates({"closed-book": 0}), conditions=["toc:good", "closed-book"])
    assert page.locator("#blame .name").all_text_contents() == ["fixed", "toc:good"]
    row = page.locator("#conditions tr", has_text="toc:good").first
    assert row.locator("td").last.inner_text() == "0.500"
    page.check("#disagree")
    assert matches(page) == "No question matches."


def test_the_page_of_a_score(page, tmp_path):
    for side, name, text in [("gold", "a", "# T\n\nWords."), ("gold", "<b>x", "Lost."), ("pred", "a", "# T\n\nWords.")]:
        Path(tmp_path, side).mkdir(exist_ok=True)
        Path(tmp_path, side, f"{name}.md").write_text(text)
    (tmp_path / "report.html").write_bytes(score_page(score(tmp_path / "gold", tmp_path / "pred")))
    page.goto((tmp_path / "report.html").as_uri())
    names, values = (page.locator(f"#scores .{part}").all_text_contents() for part in ("name", "value"))
    assert dict(zip(names, values, strict=True))["text"] == "0.500"
    assert page.locator("#documents tbody th").all_text_contents() == ["<b>x", "a"]
    assert "The weakest part is text, at 0.500" in page.inner_text("#verdict")
    assert "1 document had no usable prediction" in page.inner_text("#verdict")
    assert page.errors == [] and len(page.requested) == 1
