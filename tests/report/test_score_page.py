"""The page of `structlift score`, in a real browser."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from structlift.cli import app
from support.browser import NARROW

HOSTILE = "a&b #1 <img src=x onerror=alert(1)>"
PAGE = """# Harbour

The water rises twice a day at the quay.

Boats leave on the ebb, and `</script><i>` is only text.

| Tide | Metres |
|---|---|
| High | 6.1 |

$$h = a + b$$
"""
MISREAD = PAGE.replace("twice", "thrice").replace("6.1", "8.7").replace("a + b", "a - b")
LINKS = "format: 1\nlinks:\n  - {object: table, starts: Tide Metres, caption: [Tides in May]}\n"


@pytest.fixture
def visit(page, tmp_path, monkeypatch):
    def opened(*parsers):
        options = [word for parser in parsers for word in ("--pred", parser)]
        assert CliRunner().invoke(app, ["score", "--gold", "gold", *options, "--out", "out"]).exit_code == 0
        page.goto((tmp_path / "out/report.html").as_uri())

    monkeypatch.chdir(tmp_path)
    for side, text, links in (("gold", PAGE, LINKS), ("ocr", MISREAD, LINKS.replace("May", "March"))):
        files = {"north/calm.md": PAGE, f"south/{HOSTILE}.md": text, f"south/{HOSTILE}.yaml": links}
        for name, content in (files | ({"south/lost.md": "Lost words."} if side == "gold" else {})).items():
            Path(side, name).parent.mkdir(parents=True, exist_ok=True)
            Path(side, name).write_text(content)
    yield opened
    assert page.errors == [] and all(url.startswith(tmp_path.as_uri()) for url in page.requested)


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_the_list_names_its_sides_and_shows_the_mean_it_is_sorted_by(page, visit):
    visit("ocr")
    assert "Scores of ocr" in page.inner_text("h1") and "against gold" in page.inner_text("header")
    assert "1 document had no usable prediction" in page.inner_text("#verdict")
    assert texts(page, "#documents tbody th") == ["south/lost", f"south/{HOSTILE}", "north/calm"]
    mean, *parts = map(float, filter(None, texts(page, "#documents tbody tr:nth-child(2) td")))
    assert mean == pytest.approx(sum(parts) / len(parts), abs=0.001)
    assert texts(page, "#breakdowns tbody td:nth-child(2)") == ["1", "2"]


def test_a_document_shows_its_pairs_worst_first_with_differences_marked(page, visit):
    visit("ocr")
    page.get_by_role("link", name=HOSTILE).click()
    scores = list(map(float, texts(page, ".pair-score")))
    assert scores == sorted(scores) and scores[0] < 1 == scores[-1]
    marks = {
        kind: (texts(page, f".pair-{kind} del"), texts(page, f".pair-{kind} ins"))
        for kind in ("paragraph", "table", "formula", "caption")
    }
    assert marks == {
        "paragraph": (["twice"], ["thrice"]),
        "table": (["6.1"], ["8.7"]),
        "formula": (["+"], ["-"]),
        "caption": (["may"], ["march"]),
    }
    assert "</script><i> is only text" in page.inner_text("#pairs")
    left, right = (side.bounding_box() for side in page.locator(".pair-table .pair-side").all())
    assert left["y"] == right["y"] and left["x"] < right["x"]
    page.set_viewport_size(NARROW)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_view_survives_reload_and_back(page, visit):
    visit("ocr")
    assert page.input_value("#pairs-document") == "south/lost" and "Nothing" in page.inner_text("#pairs")
    page.get_by_role("link", name=HOSTILE).press("Enter")
    page.select_option("#pairs-kind", "table")
    page.reload()
    assert (page.input_value("#pairs-document"), texts(page, ".pair-kind")) == (f"south/{HOSTILE}", ["table"])
    page.select_option("#pairs-document", "north/calm")
    assert texts(page, "#pairs del") == []
    page.go_back()
    page.locator("#pairs del").wait_for()
    assert page.input_value("#pairs-document") == f"south/{HOSTILE}"


def test_a_table_of_parsers_leads_to_each_ones_documents(page, visit):
    visit("ocr", "gold")
    assert texts(page, "#parsers tbody th") == ["ocr", "gold"] and texts(page, "#parsers td small")
    page.get_by_role("link", name="ocr").click()
    page.locator(".pair").first.wait_for()
    assert page.inner_text("h1") == "Scores of ocr"
