"""A headless Chromium for tests of pages. Import the fixtures into a test module or a conftest.py:

    from support.browser import browser, page  # noqa: F401

`page.requested` lists every URL that the page asked for, and `page.errors` its script and console errors.
"""

import shutil
from contextlib import contextmanager

import pytest

WIDE, NARROW = {"width": 1280, "height": 900}, {"width": 390, "height": 800}


@contextmanager
def chromium():
    executable = shutil.which("chromium")
    if executable is None:
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        with playwright.chromium.launch(executable_path=executable, args=flags) as launched:
            yield launched


# Playwright keeps an event loop running in this thread, which would break `asyncio.run` in later modules.
@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    with browser.new_context(viewport=WIDE) as context:
        opened = context.new_page()
        opened.requested, opened.errors = [], []
        opened.on("request", lambda request: opened.requested.append(request.url))
        opened.on("pageerror", lambda error: opened.errors.append(str(error)))
        opened.on("console", lambda message: message.type == "error" and opened.errors.append(message.text))
        yield opened
