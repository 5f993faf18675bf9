"""Rules about text give one answer, whichever part asks."""

import pytest

from structlift.model import DocumentBuilder, Kind
from structlift.recovery.rules import recover_by_rules
from structlift.text.furniture import is_page_number
from structlift.text.numbering import opens_with_number
from structlift.text.sections import points_elsewhere, restates_the_whole, section_name
from structlift.text.words import Words
from support.studies import filler


@pytest.mark.parametrize("kind", [Kind.HEADING, Kind.PARAGRAPH])
@pytest.mark.parametrize(
    "caption",
    ["Graph 2 Revenue by Region", "Abbildung 2: Umsatz nach Region", "Figura 3. Ingresos", "図2 地域別の売上"],
)
def test_a_labelled_caption_is_linked_and_is_no_heading(caption, kind):
    builder = DocumentBuilder()
    for title in ("Results", "Outlook"):
        builder.add(Kind.HEADING, title, level=1)
        builder.add(Kind.PARAGRAPH, filler(title).capitalize())
    builder.add(Kind.FIGURE, "")
    builder.add(kind, caption, level=1)
    builder.add(Kind.PARAGRAPH, filler(0).capitalize())
    document = builder.build("d", "test")
    overlay = recover_by_rules(document)
    assert [section.title for section in overlay.sections] == ["Results", "Outlook"]
    assert [document.text_of(span) for relation in overlay.relations for span in relation.caption] == [caption]


def test_numbers_that_open_an_item():
    assert all(map(opens_with_number, ["2.1 Scope", "(a) the buyer", "iv. Fees", "三、风险", "第二章 总则"]))
    assert not any(map(opens_with_number, ["3 ways", "A study", "1.5 million", "e.g. this"]))


def test_page_numbers():
    assert all(map(is_page_number, ["7", "- 7 -", "Page 7 of 20", "7/20", "xii", "第 7 页 共 20 页"]))
    assert not any(map(is_page_number, ["7 Results", "Note 7"]))


def test_section_names_ignore_number_case_and_language():
    assert all(points_elsewhere(section_name(title)) for title in ["7. REFERENCES", "II Related Work", "Références"])
    assert all(restates_the_whole(section_name(title)) for title in ["1 Einleitung", "Summary & Conclusions"])
    assert not any(rule(section_name("2 Methods")) for rule in (points_elsewhere, restates_the_whole))


def test_words_with_their_signs():
    assert Words("up 1,056.5%, 北京").with_signs() == ["up", "1,056.5", "%", ",", "北", "京"]
