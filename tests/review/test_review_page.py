import random
from urllib.parse import urlsplit

import pytest

import structlift
from structlift.model.structure import PARTS
from structlift.recovery.anchoring import anchor
from support.browser import NARROW
from support.reviewing import (
    act,
    answer,
    current,
    line,
    lines_of,
    press,
    retype,
    reviewing,
    row,
    saved,
    sign,
    stored,
    visit,
)


def structure_of(study, doc="d0"):
    return structlift.read(study.parent / f"verified/{doc}.yaml")


def titles_of(study):
    return [heading.title for heading in structure_of(study).outline]


def verified_parts(study, doc="d0"):
    return [part for part in PARTS if structure_of(study, doc).is_verified(part)]


def printed_for_a_run(study, doc="d0"):
    """The words on which a run puts each title."""
    document = structlift.read(study.parent / f"docs/{doc}.md")
    sections = anchor(structure_of(study, doc), document).overlay.sections
    return {section.title: document.text_of(section.span) for section in sections}


def questions_of(study):
    return lines_of(study.with_name("questions.jsonl"))


@pytest.fixture
def opened(page, review):
    visit(page, review, "d0")
    yield page
    assert [error for error in page.errors if "409" not in error] == []


@pytest.fixture
def second(opened, review):
    """Another tab, which hears of changes only when it saves."""
    tab = opened.context.new_page()
    tab.add_init_script("Object.defineProperty(document, 'hidden', {value: true})")
    visit(tab, review, "d0")
    return tab


class TestOutline:
    def test_it_opens_where_the_parsers_disagree_and_shows_text_as_text(self, opened, review):
        assert "Area bi2" in current(opened).inner_text()
        assert "not a heading" in opened.inner_text("#detail")
        assert "<img src=x" in opened.inner_text("#rows")
        assert opened.locator("img[src=x]").count() == 0
        assert {urlsplit(url).port for url in opened.requested} == {review.port}

    def test_keys_and_undo(self, opened, study):
        press(opened, "l", "i", "e")
        retype(opened, "Third")
        press(opened, "k", "x")
        saved(opened)
        edited = structure_of(study).outline
        assert [(h.level, h.title, h.ignorable) for h in edited[:2]] == [(1, "Area ba0", False), (2, "Third", True)]
        press(opened, *"uuuu")
        saved(opened)
        undone = [(heading.level, heading.title) for heading in structure_of(study).outline[:3]]
        assert undone == [(1, "Area ba0"), (2, "Area be1"), (1, "Area bi2")]
        press(opened, *["Shift+U"] * 4)
        saved(opened)
        assert structure_of(study).outline == edited

    def test_a_retitled_heading_stays_where_it_was_and_is_never_blank(self, opened, study):
        press(opened, "e", "Control+a", "Space", "Enter")
        assert "Title cannot be blank" in opened.inner_text("dialog")
        retype(opened, "Staff")
        saved(opened)
        opened.reload()
        assert line(opened, "Area bi2").get_attribute("data-look") == "heading"
        assert printed_for_a_run(study)["Staff"] == "Area bi2"

    def test_a_heading_is_moved_past_another_to_the_cursor(self, opened, study):
        press(opened, "m", *["Shift+ArrowDown"] * 6, ".", ".", "m")
        saved(opened)
        assert titles_of(study)[2:4] == ["Area bo3", "Area bi2"]
        assert printed_for_a_run(study)["Area bi2"] == "The gauge0x3"

    def test_adding_a_misplaced_heading_moves_it(self, opened, study):
        line(opened, "The gauge0x1").click()
        press(opened, "m")
        row(opened, "Area bi2").and_(opened.locator(".suggested")).click()
        press(opened, "a", "Enter")
        saved(opened)
        assert titles_of(study).count("Area bi2") == 1
        assert printed_for_a_run(study)["Area bi2"] == "Area bi2"

    def test_words_after_an_emoji_are_selected_with_the_mouse(self, opened, study):
        words = line(opened, "river rose")
        words.scroll_into_view_if_needed()
        words.dblclick(position={"x": 75, "y": 12})
        act(opened, "add")
        saved(opened)
        assert printed_for_a_run(study)["river"] == "river"

    def test_starting_again_is_asked_for_and_defaults_to_no(self, opened, study):
        press(opened, "l", "r", "ArrowDown", "Enter")
        saved(opened)
        assert "Area bi2" in titles_of(study)
        act(opened, "restart")
        answer(opened, "other (4)")
        saved(opened)
        assert "Area bi2" not in titles_of(study)

    def test_a_row_out_of_view_is_shown_before_it_is_removed(self, page, review, study):
        visit(page, review, "long")
        page.evaluate("document.querySelector('#rows').scrollTop = 1000")
        press(page, "x")
        assert "out of view" in page.inner_text("#notice")
        assert not (study.parent / "verified/long.yaml").exists()
        press(page, "x")
        assert "Removed “Topic 0”" in page.inner_text("#notice")
        saved(page)


class TestSigning:
    def test_each_part_is_signed_and_withdrawn_apart(self, opened, study):
        sign(opened)
        assert (verified_parts(study), structure_of(study).labelled_by) == (["outline"], "parser")
        press(opened, "2")
        sign(opened)
        structure = structure_of(study)
        assert (structure.labelled_by, len(structure.continuations)) == ("people", 1)
        assert structure.vouched().continuations == ()
        press(opened, "3")
        assert "second half" in current(opened).inner_text()
        sign(opened)
        assert stored(study.parent / "verified/d0.yaml")["labelled_by"] == "people"
        press(opened, "1", "l")
        saved(opened)
        assert verified_parts(study) == ["links", "continuations"]

    def test_a_file_signed_in_format_1_has_its_continuations_still_to_sign(self, page, review, study):
        (study.parent / "verified").mkdir()
        (study.parent / "verified/d0.yaml").write_text(
            "format: 1\nlabelled_by: people\noutline: [{level: 1, title: Area ba0}]\nlinks: []\n"
            "continuations: [{object: paragraph, ends: highest in the, starts: second half}]"
        )
        visit(page, review, "d0")
        assert page.locator("#tabs button:has(.tick)").all_text_contents() == ["Outline✓", "Links✓"]
        press(page, "3", "x")
        line(page, "second half").click()
        press(page, "a")
        line(page, "moved in spring").click()
        press(page, "b")
        saved(page)
        (continuation,) = structure_of(study).continuations
        assert (continuation.ends, continuation.next_page) == ("The gauge was moved in spring.", 6)
        assert verified_parts(study) == ["outline", "links"]

    def test_rows_that_were_never_on_the_screen_cannot_be_signed(self, page, review, study):
        visit(page, review, "long")
        press(page, "Control+Enter")
        assert "of 70 headings have not been on the screen" in page.inner_text("dialog")
        assert page.locator("dialog >> text=Sign off").count() == 0
        press(page, "Escape")
        sign(page)
        assert verified_parts(study, "long") == ["outline"]

    def test_a_typed_caption_is_shown_whole_and_queried_if_the_text_lacks_it(self, opened, study):
        press(opened, "2", "e")
        retype(opened, "Made up " * 30 + "to the end")
        press(opened, "Control+Enter")
        assert "This caption is not in the text" in opened.inner_text("dialog")
        press(opened, "Enter")
        assert verified_parts(study) == []
        caption = current(opened).locator(".linked [dir]").first
        assert caption.evaluate("(text) => text.scrollWidth <= text.clientWidth && text.clientHeight > 30")

    def test_progress_counts_questions_and_every_document(self, opened):
        for tab in "123":
            press(opened, tab)
            sign(opened)
        assert opened.inner_text("#progress") == "0 of 4 documents done · 0 of 6 questions checked"
        press(opened, "4", "a", "x", "a")
        opened.wait_for_selector("text='1 of 4 documents done · 3 of 6 questions checked'")

    def test_a_sign_off_is_not_shown_until_it_is_saved_which_survives_a_restart(self, page, own_study):
        with reviewing(own_study) as review:
            visit(page, review, "d0")
            press(page, "Control+Enter")
            page.wait_for_selector("dialog")
        answer(page, "Sign off")
        page.wait_for_selector("#saving:text('Not saved')")
        assert "Signed off" not in page.inner_text("body")
        with reviewing(own_study, "--port", review.port) as again:
            visit(page.context.new_page(), again, "d1")
            page.wait_for_selector("#sign.signed")
        assert verified_parts(own_study) == ["outline"]


class TestQuestions:
    def test_they_are_accepted_rejected_and_edited(self, opened, study):
        press(opened, "4", "a", "x", "a", "e")
        retype(opened, "Reworded?")
        press(opened, "k", "Shift+ArrowDown", "q")
        saved(opened)
        rows = questions_of(study)[:3]
        labels = [(row["labelled_by"], "rejected" in row) for row in rows]
        assert labels == [("people", False), ("model", True), ("model", False)]
        assert (len(rows[1]["evidence"]), rows[2]["question"]) == (2, "Reworded?")

    def test_one_is_written_on_selected_evidence_and_undone(self, opened, study):
        press(opened, "4")
        line(opened, "moved in spring").click()
        press(opened, ">", ">", "n")
        opened.keyboard.type("When was it moved?")
        press(opened, "Tab", *"spring", "Enter")
        row(opened, "When was it moved?").locator("text=accepted").wait_for()
        saved(opened)
        (written,) = structlift.readers.read_questions(study.with_name("questions.jsonl"))[6:]
        assert (written.doc, written.answers, written.pages) == ("d0", ("spring",), (4,))
        assert (written.evidence, written.labelled_by) == ((("was moved in spring.",),), "people")
        press(opened, "u", "u")
        saved(opened)
        assert len(questions_of(study)) == 6

    def test_typed_evidence_that_the_text_lacks_is_queried(self, opened, study):
        press(opened, "4", "e", "Tab", "Tab", "Control+a")
        opened.keyboard.type("Nothing like this is printed anywhere.\na")
        assert "Not in the text" in opened.inner_text("dialog")
        press(opened, "Enter")
        saved(opened)
        assert questions_of(study)[0]["labelled_by"] == "model"


class TestTwoTabs:
    def test_edits_to_different_items_merge_and_reach_the_other_tab(self, opened, second, study):
        press(opened, "e")
        retype(opened, "Third")
        saved(opened)
        press(second, "2", "x")
        saved(second)
        assert ("Third" in titles_of(study), structure_of(study).links) == (True, ())
        opened.wait_for_selector("#tabs button:text('Links') >> text='0'")
        press(opened, "u")
        saved(opened)
        assert ("Third" in titles_of(study), structure_of(study).links) == (False, ())

    @pytest.mark.parametrize(("choice", "title"), [("Keep mine", "Mine"), ("Take theirs", "Theirs")])
    def test_only_the_item_that_both_changed_is_asked_about(self, opened, second, study, choice, title):
        press(opened, "k", "x", "j", "e")
        retype(opened, "Theirs")
        saved(opened)
        press(second, "e")
        retype(second, "Mine")
        second.wait_for_selector("dialog >> text=Changed elsewhere")
        press(second, "Enter", "Escape")
        assert [side.split(" on ")[0] for side in second.locator(".side .title").all_inner_texts()] == [
            "Mine",
            "Theirs",
        ]
        answer(second, choice)
        saved(second)
        assert titles_of(study)[:2] == ["Area ba0", title]

    def test_a_sign_off_does_not_cover_what_another_tab_changed_meanwhile(self, opened, second, study):
        press(opened, "l")
        saved(opened)
        press(second, "Control+Enter")
        answer(second, "Sign off")
        saved(second)
        assert verified_parts(study) == []
        assert second.inner_text("#sign") == "Sign off"

    def test_any_edits_to_different_headings_merge_alike_from_either_side(self, opened):
        chance, cases = random.Random(0), []
        for _ in range(200):
            drafts = [[], [], [], []]  # The base, mine, theirs, and what the merge must be.
            for number in range(8):
                before, after = (chance.choice([None, 1, 2]) for _ in range(2))
                sides = chance.choice([(after, before), (before, after), (after, after)])
                for draft, level in zip(drafts, (before, *sides, after), strict=True):
                    draft.extend([{"level": level, "title": "T", "line": number}] if level else [])
            cases.append(drafts)
        script = """async (cases) => {
            const { merge } = await import("/static/merging.js");
            const rest = { links: [], continuations: [], questions: [], signed: {}, origins: {} };
            const draft = (outline) => ({ outline, ...rest });
            return cases.map((outlines) => merge(...outlines.slice(0, 3).map(draft)))
                .map(({ draft, conflicts }) => [draft.outline, conflicts]);
        }"""
        assert opened.evaluate(script, cases) == [[drafts[-1], []] for drafts in cases]


class TestReading:
    def test_the_page_number_follows_scrolling(self, opened):
        opened.set_viewport_size(NARROW)
        line(opened, "The gauge0x0").evaluate("(line) => line.scrollIntoView()")
        opened.wait_for_selector("#page-number:text('Page 1 of 6')")
        assert opened.evaluate("document.documentElement.scrollWidth") <= NARROW["width"]

    def test_a_pdf_is_paged_zoomed_and_selected_in_with_the_mouse(self, page, review, study):
        visit(page, review, "weir")
        page.click("#next-page")
        page.wait_for_selector("#page img[alt='Page 2']")
        narrow = page.locator(".box").bounding_box()["width"]
        page.click("#zoom-in")
        box = page.locator(".box").bounding_box()
        assert box["width"] == pytest.approx(1.5 * narrow, abs=1)
        page.mouse.move(box["x"] + 2, box["y"] + 6)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] / 4, box["y"] + 6, steps=3)
        page.mouse.up()
        act(page, "add")
        saved(page)
        assert printed_for_a_run(study, "weir")["Annual staffing."] == "Annual staffing."
        assert page.errors == []
