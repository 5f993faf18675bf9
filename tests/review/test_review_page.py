from support.reviewing import current, lines_of, press, retype, saved, stored, visit


def outline_of(study):
    return stored(study.parent / "verified/d0.yaml")["outline"]


def test_it_opens_where_the_parsers_disagree_and_shows_text_as_text(page, review):
    visit(page, review)
    assert "Area bi2" in current(page).inner_text()
    assert "not a heading" in page.inner_text("#detail")
    assert "<img src=x" in page.inner_text("#rows")
    assert page.locator("img[src=x]").count() == 0
    assert all(url.startswith(review.url) for url in page.requested)
    assert page.errors == []


def test_outline_keys_and_undo(page, review, study):
    visit(page, review)
    press(page, "l", "i", "e")
    retype(page, "Third")
    press(page, "k", "x")
    saved(page)
    edited = outline_of(study)
    assert [(heading["level"], heading["title"]) for heading in edited[:2]] == [(1, "Area ba0"), (2, "Third")]
    assert edited[1]["ignorable"]
    press(page, *"uuuu")
    saved(page)
    undone = [(heading["level"], heading["title"]) for heading in outline_of(study)[:3]]
    assert undone == [(1, "Area ba0"), (2, "Area be1"), (1, "Area bi2")]
    press(page, *["Shift+U"] * 4)
    saved(page)
    assert outline_of(study) == edited


def test_only_a_sign_off_makes_a_structure_peoples(page, review, study):
    def label():
        saved(page)
        return stored(study.parent / "verified/d0.yaml")["labelled_by"]

    visit(page, review)
    press(page, "l")
    assert label() == "parser"
    press(page, "Control+Enter")
    page.click("dialog >> text='Sign off'")
    page.wait_for_selector("#sign.signed")
    assert label() == "people"
    press(page, "h")
    assert label() == "parser"


def test_questions_are_accepted_rejected_and_edited(page, review, study):
    visit(page, review)
    press(page, "3", "a", "x", "a", "e")
    retype(page, "Reworded?")
    saved(page)
    rows = lines_of(study.with_name("questions.jsonl"))[:3]
    assert [(row["labelled_by"], "rejected" in row) for row in rows] == [
        ("people", False),
        ("model", True),
        ("model", False),
    ]
    assert rows[2]["question"] == "Reworded?"


def test_a_second_tab_has_to_choose(page, review, study):
    second = page.context.new_page()
    visit(page, review)
    visit(second, review)
    press(page, "l")
    saved(page)
    press(second, "x")
    second.wait_for_selector("dialog >> text=Changed elsewhere")
    press(second, "Enter", "Escape")
    second.click("text=Load the other version")
    second.wait_for_selector("#rows .row:has-text('Area bi2') >> text=H2")
    assert (outline_of(study)[2]["title"], outline_of(study)[2]["level"]) == ("Area bi2", 2)


def test_an_edit_that_cannot_be_saved_says_so(page, review):
    visit(page, review)
    review.process.kill()
    review.process.wait()
    press(page, "l")
    page.wait_for_selector("#saving.failed")
    assert page.inner_text("#saving") == "Not saved"
