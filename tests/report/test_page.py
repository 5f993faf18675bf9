"""A run's report.html as a whole: its verdict and its charts."""

import re
from datetime import date
from itertools import combinations

import pytest

from structlift.api import run_study
from structlift.bundled import bundled
from structlift.model import Span
from structlift.study.runner import Options
from structlift.study.settings import Ablation, load_study
from support.browser import NARROW
from support.planted_runs import OUTLINE, at_rates
from support.report_page import CONTEXTS, fits_the_window, groups, open_question
from support.scripted_server import CUT_OFF, ScriptedServer

HOSTILE = '</script><!--<script>window.ran=1</script><img src=x onerror="window.ran=1"></body>{{7*7}}&amp;'
BOXES = "all => all.map(one => one.getBoundingClientRect().toJSON())"


def overlap(one, other):
    across = min(one["right"], other["right"]) - max(one["left"], other["left"])
    return across > 0 and min(one["bottom"], other["bottom"]) - max(one["top"], other["top"]) > 1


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

    for number, (_, rows) in enumerate(result.rows.groupby("id", sort=False)):
        cards, contexts = (
            open_question(page, number).locator("article"),
            dict(zip(rows.condition, rows.context, strict=True)),
        )
        titles, shown = cards.locator("h4").all_text_contents(), cards.evaluate_all(CONTEXTS)
        words = {
            name: " ".join(pieces).split()
            for title, pieces in zip(titles, shown, strict=True)
            for name in title.split(", ")
        }
        assert words == {name: contexts[name].split() for name in result.summary.main}
    page.select_option("#condition", "damage flatten 1")
    page.locator("#groups button").last.click()
    (pieces,) = open_question(page, number).locator("article").evaluate_all(CONTEXTS)
    assert " ".join(pieces).split() == contexts["damage flatten 1"].split()

    plots = page.locator(".plot").all()
    scales = {tuple(plot.locator(".left").all_text_contents()) for plot in plots}
    assert len(plots) == 2 and len(scales) == 1
    assert all(plot.locator(".label").all_text_contents() == ["intact", "100%", "rules"] for plot in plots)
    assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash.split('?')[0]))")
    assert page.locator("nav a").count() == page.locator("section").count() == 9
    assert fits_the_window(page)
    page.set_viewport_size(NARROW)
    assert fits_the_window(page)
    for plot in plots:
        assert not any(overlap(*pair) for pair in combinations(plot.locator(".label").evaluate_all(BOXES), 2))
    assert page.errors == [] and len(page.requested) == 1


def test_the_page_opens_with_the_study_and_the_parser_to_pick(page, visit):
    visit(at_rates({"parser:good": 0.8, "parser:poor": 0.2}), parsed=["good", "poor"])
    assert page.inner_text("h1") == "planted" and str(date.today()) in page.inner_text("header")
    assert page.inner_text(".lead b") == "Pick good."
    first = page.locator("table").first
    assert first.locator("tbody th").all_inner_texts() == ["good", "poor"] and first.bounding_box()["y"] < 400
    first.get_by_role("link", name="poor").click()
    assert "parser:good is 60.0 points above parser:poor" in page.inner_text("#difference")


def test_words_are_explained_where_they_appear(page, tmp_path):
    study = load_study(bundled("configs", "demo.yaml"))
    changes = {"contents": {"copy": study.documents}, "conditions": ("toc+relations:rules", "fixed@copy")}
    run_study(study.model_copy(update=changes | {"answerer": None}), tmp_path, 3, Options(), False)
    page.goto((tmp_path / "report.html").as_uri())
    assert {"fixed", "toc:NAME", "relations:NAME", "@NAME", "rules"} < set(
        page.locator("#verdict dt").all_inner_texts()
    )
    assert page.inner_text(".lead + .note").startswith("Evidence recall is how much")
    assert page.locator("#conditions .name small").all_inner_texts() == [
        "Chunks of one size, with no structure: the baseline",
        "Headings and tables' captions and notes from structlift's built-in rules",
        "Chunks of one size, with no structure, on the text from copy",
    ]


def test_a_condition_that_rests_on_few_answers_is_marked(page, visit):
    def outcome(row, document, question):
        row.correct = question < 5
        if row.condition.endswith(":good") and (question or not document):
            row.status, row.correct = "timeout", None

    visit(outcome, documents=3, parsed=["good", "poor"])
    assert page.inner_text("#verdict > :first-child").startswith("This run is incomplete")
    for place in ("#verdict tr", "#conditions .name", "#conditions tr", "#breakdowns thead th"):
        assert "only 2 of 30 asked" in page.locator(place, has_text="good").first.text_content()
        assert "only" not in page.locator(place, has_text="poor").first.text_content()
    assert page.locator("#conditions .partial").count() == 2


def test_damage_and_repairs_are_ranked_with_their_ties(page, visit):
    lost = {"damage garble 0.5": 3, "damage flatten 1": 1, "damage reparent 0.25": 1, "repair poor: nothing": 2}

    def outcome(row, document, question):
        row.correct = document > 0 or question >= lost.get(row.condition, 0)

    kinds = ["drop-headings", "flatten", "garble", "reparent"]
    visit(outcome, documents=3, ablation={"damage": {"kinds": kinds}, "repair": ["poor"]})
    assert page.locator("#damage .name a").all_inner_texts() == ["garble", "flatten", "reparent", "drop-headings"]
    assert page.locator("#damage .rank").all_inner_texts() == ["1", "=2", "=2", "4"]
    assert page.locator("#damage .value").all_inner_texts() == ["-10.0", "-3.3", "-3.3", "0.0"]
    assert page.locator("#repair .rank").all_inner_texts() == ["=1", "=1"]
    assert re.search(r"costs most is garble.*not significant", page.inner_text("#verdict"))


def test_a_sweep_shows_equal_conditions_and_long_names_whole(page, visit):
    names = [f"an-organisation/A-Long-Model-Name-{size}-Instruct-Q4_K_M" for size in ("8B", "70B")]
    first, second = ({"endpoint": "http://127.0.0.1:1/v1", "model": name} for name in names)
    visit(at_rates({}), documents=3, answerer=first, ablation={"sweep": {"answerer": [second]}})
    page.set_viewport_size(NARROW)
    captions = page.locator("#sweeps figcaption")
    assert [caption.split()[-1] for caption in captions.all_text_contents()] == names and fits_the_window(page)
    assert captions.evaluate_all("all => all.every(one => one.scrollWidth <= one.clientWidth)")
    dots = page.locator("#sweeps circle").evaluate_all(BOXES)
    assert len(dots) == 8 and not any(overlap(*pair) for pair in combinations(dots, 2))
    assert len({round(dot["x"]) for dot in dots}) == 1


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
    assert question.locator("article").evaluate_all(CONTEXTS) == [[HOSTILE, HOSTILE]] * 2
    assert question.locator(".reply bdi, pre").all_text_contents() == [HOSTILE] * 2
    for place in ("#outline-rows", "#breakdowns", "#conditions", "#recipe", "#tag", ".asked"):
        assert HOSTILE in page.locator(place).first.text_content()
    assert page.evaluate("[window.ran ?? 0, document.images.length]") == [0, 0]
    page.set_viewport_size(NARROW)
    assert fits_the_window(page)


def test_the_forest_plot_is_drawn_to_its_axis(page, visit):
    visit(at_rates({"toc:gold": 0.8}))
    figure = page.locator("#conditions figure").first

    def centre(locator):
        box = locator.bounding_box()
        return box["x"] + box["width"] / 2

    ticks = [(float(tick.text_content()), centre(tick)) for tick in figure.locator(".ticks text").all()]
    (low, left), (high, right) = ticks[0], ticks[-1]
    read = [low + (centre(dot) - left) / (right - left) * (high - low) for dot in figure.locator("circle").all()]
    assert read == pytest.approx([45, 0, 0], abs=0.5)


@pytest.mark.parametrize(
    ("status", "recall", "options", "outcome"),
    [
        ("timeout", None, {"ablation": {"damage": {}, "repair": ["poor"], "sweep": {"budget": [64]}}}, "not asked"),
        ("unasked", None, {"answerer": "none"}, "missed"),
        ("unasked", 1.0, {"answerer": "none", "structures": {}, "reference": None}, "100% found"),
    ],
)
def test_a_run_with_little_to_show_still_has_a_page(page, visit, status, recall, options, outcome):
    def little(row, document, question):
        row.status, row.evidence_recall, row.reply, row.context, row.evidence = status, recall, None, [], []

    visit(little, documents=1, questions=1, **options)
    assert outcome in open_question(page).locator("article").first.inner_text()
    assert not re.search(r"\b(None|null|nan|NaN|undefined)\b", page.inner_text("main"))


def test_controls_are_not_blamed_and_do_not_count_as_disagreeing(page, visit):
    visit(at_rates({"closed-book": 0}), conditions=["toc:good", "closed-book"])
    assert page.locator("#blame .name").all_text_contents() == ["fixed", "toc:good"]
    row = page.locator("#conditions tr", has_text="toc:good").first
    assert row.locator("td").last.inner_text() == "0.500"
    assert groups(page)["Conditions disagree"] == 0
