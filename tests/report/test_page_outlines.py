"""The report's view of outlines."""

from structlift.report.page import outlines
from support.browser import NARROW
from support.planted_runs import OUTLINE
from support.report_page import fits_the_window, groups, press

ROWS = "rows => rows.map(row => [...row.children].map(cell => (cell.querySelector('bdi') ?? cell).textContent))"


def rows(page):
    return page.locator("#outline-rows li").evaluate_all(ROWS)


def test_headings_stand_in_aligned_rows(page, visit):
    visit(outlines={"gold": OUTLINE, "poor": [(1, "Results"), (2, "Revenues"), (3, "Page 9")]})
    assert rows(page) == [
        ["Results", "", "Results"],
        ["Revenue", "renamed", "Revenues"],
        ["", "extra", "Page 9"],
        ["Outlook", "missing", ""],
    ]
    press(page, "Missing", "outline-groups")
    assert rows(page) == [["Outlook", "missing", ""]]


def test_moved_headings_are_marked_however_long_the_outline(page, visit):
    nested = [(2 if number % 10 else 1, f"Heading {number}") for number in range(300)]
    visit(outlines={"gold": nested, "flat": [(1, title) for _, title in nested]}, documents=2, questions=1)
    page.select_option("#outline-document", "doc-1")
    counts = groups(page, "outline-groups")
    assert (counts["Moved"], counts["Differences"], counts["All"]) == (270, 270, 300)
    last = page.locator("#outline-rows li").last
    assert last.locator("span small").all_text_contents() == ["under Heading 290", "at the top level"]
    page.set_viewport_size(NARROW)
    last.scroll_into_view_if_needed()
    left, right = (cell.bounding_box() for cell in last.locator("div").all())
    assert left["y"] == right["y"] and fits_the_window(page)


def test_after_back_the_selectors_name_what_is_shown(page, visit):
    def seen():
        return [page.input_value(f"#outline-{part}") for part in ("document", "source")], rows(page)

    visit()
    first = seen()
    page.select_option("#outline-document", "doc-3")
    page.select_option("#outline-source", "poor")
    second = seen()
    assert second[0] == ["doc-3", "poor"] and second[1] != first[1]
    page.goto("about:blank")
    page.go_back()
    assert seen() == second and page.inner_text("#outline-name").startswith("poor")
    page.go_back()
    page.go_back()
    assert seen() == first


def test_documents_that_are_left_out_are_told_of(page, visit, monkeypatch):
    monkeypatch.setattr(outlines, "MOST_DOCUMENTS", 2)
    visit(questions=1)
    assert "outlines of 2 documents" in page.inner_text("#outlines .notice")


def test_an_outline_thousands_of_levels_deep(page, visit):
    deep = [(level, f"Level {level}") for level in range(1, 5001)]
    visit(outlines={"gold": deep, "poor": deep[:1]}, documents=1, questions=1)
    assert groups(page, "outline-groups")["Missing"] == 4999
