"""A planted run's report.html, opened in the browser. Import `visit` as the fixtures of `support.browser` are."""

import pytest

from structlift.api import rebuild_reports
from support.planted_runs import plant_run

CONTEXTS = "cards => cards.map(card => [...card.querySelectorAll('.context p')].map(p => p.textContent))"


@pytest.fixture
def visit(page, tmp_path):
    def opened(outcome=None, at="", **options):
        plant_run(tmp_path, outcome, **options)
        rebuild_reports(tmp_path)
        page.goto((tmp_path / "report.html").as_uri() + at)

    yield opened
    assert page.errors == [] and all(url.startswith((tmp_path / "report.html").as_uri()) for url in page.requested)


def open_question(page, number=0):
    question = page.locator(".question").nth(number)
    question.locator("summary").click()
    question.locator(".body").wait_for()
    return question


def groups(page, id="groups"):
    """The count on each button above a list."""
    labelled = (text.rpartition(" ") for text in page.locator(f"#{id} button").all_text_contents())
    return {label: int(count.replace(",", "")) for label, _, count in labelled}


def press(page, label, id="groups"):
    page.locator(f"#{id} button", has_text=label).click()


def fits_the_window(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
