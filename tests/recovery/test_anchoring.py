"""Laying structures over texts other than their own."""

import pickle
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from structlift.model import Continuation, DocumentBuilder, Heading, Kind, Link, Overlay, Span, Structure, parents
from structlift.readers import catalogue, read
from structlift.recovery.anchoring import Unanchored, anchor
from support.documents_by_page import paged, unpaged

REVENUE = "| Region | Revenue |\n|---|---|\n| North | 120 |\n| South | 95 |"


def outline(*headings):
    return Structure(tuple(Heading(*heading) if isinstance(heading, tuple) else heading for heading in headings))


def openings(structure, document, width=12):
    """Each section as its printed title and the words after it."""
    return [
        (document.text_of(section.span), " ".join(document.text[section.span.end :].split())[:width].strip())
        for section in anchor(structure, document).overlay.sections
    ]


def texts(document, spans):
    return [document.text_of(span) for span in spans]


@pytest.mark.parametrize(
    ("title", "markdown", "printed"),
    [
        ("Results", "Some words.\nResults\nSales rose.", "Results"),
        ("Results", "Some words.\n\nResults. Sales rose.", "Results"),
        ("2.1 Results", "Some words.\n\nRESULTS\n\nSales rose.", "RESULTS"),
        ("Results", "Some words.\n\n2.1 Results\n\nSales rose.", "2.1 Results"),
        ("Results", "Some words.\n\nIV. Results: Sales rose.", "IV. Results"),
        ("Chapter 2 Results", "Some words.\n\n2 Results\n\nSales rose.", "2 Results"),
        ("Results of the year", "Some words.\nResults of\nthe year\nSales rose.", "Results of\nthe year"),
        ("Results of the year", "Some words.\n\nResu1ts of tne year\n\nSales rose.", "Resu1ts of tne year"),
        ("Results", "Some words.\n\nResults (unaudited)\n\nSales rose.", "Results (unaudited)"),
        ("Financial résumé", "Some words.\n\nﬁnancial RESUME\n\nSales rose.", "ﬁnancial RESUME"),
        ("经营情况", "公司的经营情况良好。\n\n第三节 经营情况\n\n收入增长。", "第三节 经营情况"),
    ],
)
def test_a_title_is_found_however_it_is_printed(title, markdown, printed):
    document = unpaged(markdown)
    (section,) = anchor(outline((1, title)), document).overlay.sections
    assert (section.title, document.text_of(section.span)) == (title, printed)


@pytest.mark.parametrize(
    ("title", "markdown"),
    [
        ("Results", "The results were good."),
        ("Results", "Results were good."),
        ("Note 12 Leases and rents", "Note 13 Leases and rents\n\nWords."),
        ("Outlook for 2023", "Outlook for 2024\n\nWords."),
        ("North", REVENUE),
        ("Results", "Contents\n\nResults ........ 4"),
        ("Results", ""),
    ],
)
def test_a_look_alike_is_not_the_heading(title, markdown):
    anchoring = anchor(outline((1, title)), unpaged(markdown))
    assert anchoring.overlay.sections == ()
    assert anchoring.unanchored == (Unanchored("heading", title, None),)


@pytest.mark.parametrize("entry", ["{} ..... 3", "{} 3", "{}"])
def test_the_printed_contents_are_passed_over(entry):
    titles = ["Aims", "Scope", "Methods", "Results"]
    contents = "\n".join(map(entry.format, titles))
    document = unpaged(f"Contents\n\n{contents}\n\n" + "".join(f"{title}\n\nBody {title}.\n\n" for title in titles))
    structure = outline(*zip([1, 2, 1, 1], titles, strict=True))
    assert openings(structure, document, 4) == [(title, "Body") for title in titles]


def test_a_chapter_s_own_list_of_sections_is_passed_over():
    document = paged("1 Use\n\n1.1 Start\n1.2 Stop\n\n1.1 Start\n\nPress it.\n\n1.2 Stop\n\nLet go.")
    structure = outline((1, "1 Use", 1), (2, "1.1 Start", 1), (2, "1.2 Stop", 1))
    assert openings(structure, document, 5) == [("1 Use", "1.1 S"), ("1.1 Start", "Press"), ("1.2 Stop", "Let g")]


@pytest.mark.parametrize("page", [2, None])
def test_a_running_header_is_passed_over(page):
    pages = ["Aims\n\nFirst.", "Methods\n\nStill aims.\n\nMore.\n\nMethods\n\nWe counted.\n\nOn."]
    document = paged(*pages, *["Methods\n\nAnd on.\n\nAnd so on."] * 3)
    assert openings(outline((1, "Methods", page)), document, 10) == [("Methods", "We counted")]


def test_repeated_titles_follow_the_order_of_the_outline():
    document = unpaged("Europe\n\nRisks\n\nRain.\n\nAsia\n\nWords.\n\nRisks\n\nHeat.\n\nAfrica\n\nRisks\n\nDust.")
    structure = outline((1, "Europe"), (1, "Asia"), (2, "Risks"), (1, "Africa"), (2, "Risks"))
    assert [after for title, after in openings(structure, document, 4) if title == "Risks"] == ["Heat", "Dust"]


@pytest.mark.parametrize("shift", [0, 3, -7])
def test_pages_may_be_offset(shift):
    document = paged("Aims\n\nOne.", "Notes\n\nTwo.", "Scope\n\nThree.", "Notes\n\nFour.", "Notes\n\nFive.")
    structure = outline((1, "Aims", 1 - shift), (1, "Scope", 3 - shift), (1, "Notes", 5 - shift))
    assert openings(structure, document, 4) == [("Aims", "One."), ("Scope", "Thre"), ("Notes", "Five")]


def test_pages_are_ignored_over_a_text_that_has_none():
    assert openings(outline((1, "Aims", 40)), unpaged("Aims\n\nOne.")) == [("Aims", "One.")]


def test_an_empty_title_is_placed_by_the_words_after_it():
    parsed = paged("# \n\nThe pump moves water uphill.\n\n# \n\nC1ean the fi1ter every second week of the year.")
    document = paged("Pump\nThe pump moves water uphill.\nCare\nClean the filter every second week of the year.")
    assert openings(parsed.structure, document, 8) == [("", "The pump"), ("", "Clean th")]


def test_children_of_a_missing_heading_keep_their_own_parent():
    document = unpaged("Europe\n\nMild.\n\nRisks\n\nHeat.")
    anchoring = anchor(outline((1, "Europe"), (1, "Asia"), (2, "Risks")), document)
    sections = anchoring.overlay.sections
    assert [section.title for section in sections] == ["Europe", "Asia", "Risks"]
    assert parents(section.level for section in sections) == [-1, -1, 1]
    assert sections[1].span == (sections[2].span.start,) * 2
    assert anchoring.unanchored == (Unanchored("heading", "Asia", None),)


def test_a_lost_title_opens_its_page_and_is_still_counted():
    document = paged("Europe\n\nMild.", "Hot and wet.", "Africa\n\nDry.")
    structure = outline((1, "Europe", 1), (1, "Asia", 2), (1, "Africa", 3))
    assert openings(structure, document, 3) == [("Europe", "Mil"), ("", "Hot"), ("Africa", "Dry")]
    assert anchor(structure, document).unanchored == (Unanchored("heading", "Asia", 2),)


def test_another_document_s_outline_places_nothing():
    anchoring = anchor(outline((1, "Asia", 1), (1, "Africa", 2)), paged("Pumps\n\nWater.", "Filters\n\nDirt."))
    assert (anchoring.overlay.sections, len(anchoring.unanchored)) == ((), 2)


def test_siblings_in_another_reading_order_are_all_placed():
    document = paged("Top\n\nWords.\n\nRight\n\nB.\n\nLeft\n\nA.")
    structure = outline((1, "Top", 1), (2, "Left", 1), (2, "Right", 1))
    assert [title for title, _ in openings(structure, document)] == ["Top", "Right", "Left"]


@pytest.mark.parametrize("title", ["Notes", "Level {}"])
def test_five_thousand_nested_headings(title):
    document = unpaged("".join(f"{title.format(at)}\n\nBody {at}.\n\n" for at in range(5000)))
    anchoring = anchor(outline(*((at + 1, title.format(at)) for at in range(5000))), document)
    assert [section.span for section in anchoring.overlay.sections] == [block.span for block in document.blocks[::2]]


def test_a_typed_link_finds_its_table_and_the_nearest_of_repeated_notes():
    first = f"Table 1. Last year\n\n{REVENUE}\n\nSource: accounts."
    document = paged(first, f"See Table 2. Revenue rose.\n\nTable 2. Revenue\n\n{REVENUE}\n\nSource: accounts.")
    link = Link("table", 2, "Region Revenue", ("Table 2. Revenue",), ("Absent words.",), ("Source: accounts.",))
    anchoring = anchor(Structure(links=(link,)), document)
    (relation,) = anchoring.overlay.relations
    assert [relation.caption[0], relation.span, relation.source[0]] == [block.span for block in document.blocks[-3:]]
    assert anchoring.unanchored == (Unanchored("note", "Absent words.", 2),)
    assert anchor(Structure(links=(replace(link, page=None),)), document).overlay == anchoring.overlay


@pytest.mark.parametrize("row_gap", ["\n", "\n\n"])
def test_a_table_anchors_to_plain_paragraphs(row_gap):
    rows = row_gap.join(["Region Revenue", "North 120", "South 95"])
    document = paged(f"Table 2. Revenue\n{rows}\nSource: accounts.\n\nSales rose.")
    link = Link("table", 1, "Region | Revenue", ("Table 2. Revenue",), source=("Source: accounts.",))
    (relation,) = anchor(Structure(links=(link,)), document).overlay.relations
    assert texts(document, [relation.span, *relation.source]) == [rows, "Source: accounts."]


def test_an_absent_figure_sits_at_its_caption_and_an_absent_table_is_counted():
    document = paged("Words.\n\nFigure 1. A pump, seen frorn above")
    links = (Link("figure", 1, caption=("Figure 1. A pump, seen from above",)), Link("table", 1, "Region Revenue"))
    anchoring = anchor(Structure(links=links), document)
    (relation,) = anchoring.overlay.relations
    caption = document.blocks[1].span
    assert (relation.span, relation.caption) == ((caption.start, caption.start), (caption,))
    assert anchoring.unanchored == (Unanchored("object", "Region Revenue", 1),)


def test_a_box_tells_wordless_figures_apart():
    builder = DocumentBuilder()
    for top in (100, 400, 700):
        builder.add(Kind.FIGURE, "", 1, (100, top, 900, top + 200))
    document = builder.build("", "")
    structure = Structure(links=(Link("figure", 1, bbox=(110, 390, 890, 610)),))
    assert [relation.span for relation in anchor(structure, document).overlay.relations] == [document.blocks[1].span]


def test_links_need_not_be_listed_in_order():
    document = unpaged(f"{REVENUE}\n\nWords.\n\n| Year | Staff |\n|---|---|\n| 2020 | 4 |")
    anchoring = anchor(Structure(links=(Link("table", starts="Year Staff"), Link("table", starts="Region"))), document)
    assert [relation.span for relation in anchoring.overlay.relations] == [b.span for b in document.blocks[::2]]


def test_a_continuation_is_joined_found_mended_or_counted():
    structure = Structure(continuations=(Continuation("paragraph", "the pump moves", "water up the hill", 1, 2),))
    split = paged("All day the pump moves", "water up the hill.")
    assert anchor(structure, split).overlay.joins == (tuple(block.span for block in split.blocks),)
    mended = anchor(structure, paged("All day the pump moves water up the hill."))
    assert (mended.overlay.joins, mended.unanchored) == ((), ())
    assert [missing.part for missing in anchor(structure, paged("Other words.")).unanchored] == ["continuation"]


def test_an_indexed_document_can_be_sent_to_another_process():
    document = paged("Aims\n\nOne.")
    anchoring = anchor(outline((1, "Aims")), document)
    assert anchor(outline((1, "Aims")), pickle.loads(pickle.dumps(document))) == anchoring


WORDS = st.sampled_from(["Notes", "risk", "2.1", "(a)", "Total:", "收入", "ﬁn", "İş", "and", "Table 1.", "$5", "Asia"])
PHRASES = st.lists(WORDS, min_size=1, max_size=4).map(" ".join)


@st.composite
def documents(draw):
    """Titles, captions and notes repeat freely; only body text and cells say where they are."""
    builder, page = DocumentBuilder(), draw(st.sampled_from([None, 1]))
    for at, part in enumerate(draw(st.lists(st.sampled_from(["heading", "table", "figure", "split"]), max_size=12))):
        if part == "heading":
            builder.add(
                Kind.HEADING, draw(PHRASES | st.sampled_from(["", "* * *"])), page, level=draw(st.integers(1, 4))
            )
        elif part == "split":
            first = builder.add(Kind.PARAGRAPH, f"Opening {at} {draw(PHRASES)}", page)
            page = page and page + 1
            builder.join(first, builder.add(Kind.PARAGRAPH, f"{draw(PHRASES)} closing {at}.", page))
        else:
            caption = builder.add(Kind.CAPTION, draw(PHRASES | st.just("")), page) if part == "table" else None
            cells = f"{draw(PHRASES)} | {at}" if part == "table" else ""
            target = builder.add(Kind(part), cells, page)
            if part == "figure":
                caption = builder.add(Kind.CAPTION, f"Figure {at}: {draw(PHRASES)}", page)
            builder.link(target, "caption", caption)
            builder.link(target, "note", builder.add(Kind.NOTE, draw(PHRASES | st.sampled_from(["", "†"])), page))
        builder.add(Kind.PARAGRAPH, f"Body {at} {draw(PHRASES)}.", page)
        page = page and page + draw(st.integers(0, 1))
    return builder.build("", "", has_links=True)


@settings(max_examples=300)
@given(documents())
def test_a_structure_comes_back_exactly_over_its_own_text(document):
    for text in (document, replace(document, overlay=Overlay())):
        anchoring = anchor(document.structure, text)
        assert (anchoring.overlay, anchoring.unanchored) == (document.overlay, ())


def test_real_bookmarks_anchor_to_their_own_pages(data):
    verified = catalogue(data / "ohr-bench/gt")
    found = 0
    for id, entry in catalogue(data / "ohr-bench/bookmarks").items():
        document, structure = verified[id].document(), entry.structure()
        anchoring = anchor(structure, document)
        found += len(structure.outline) - len(anchoring.unanchored)
        wanted = {(heading.title, heading.page + away) for heading in structure.outline for away in (-1, 0, 1)}
        for section in anchoring.overlay.sections:
            if section.span.end > section.span.start:
                assert (section.title, document.block_at(section.span.start).page) in wanted
    assert found >= 745


def test_two_parsers_structures_anchor_to_each_other_s_text(data):
    mineru = read(data / "parsers/mineru-middle/worldbank_middle.json")
    unstructured = read(data / "parsers/unstructured/worldbank.json")
    for source, text in ((mineru, unstructured), (unstructured, mineru)):
        assert len([part for part in anchor(source.structure, text).unanchored if part.part != "continuation"]) <= 2


@pytest.mark.parametrize("others", [(), (Heading(1, "Sites"),)])
def test_a_heading_stays_where_a_person_saw_it(others):
    text = "Staff\n\nAll were paid.\n\nEmployees\n\nAll were paid.\n\nSites\n\nTwo."
    seen = Span(text.index("Employees"), text.index("Employees") + len("Employees"))
    structure = outline(Heading(1, "Staff", starts="All were paid.", printed="Employees", at=seen), *others)
    anchoring = anchor(structure, unpaged(text))
    assert (anchoring.overlay.sections[0].title, anchoring.overlay.sections[0].span) == ("Staff", seen)
    assert not anchoring.unanchored
    assert openings(structure, unpaged(f"A new preface.\n\n{text}"))[0][0] == "Employees"


def test_nearly_all_real_bookmarks_are_found(data):
    documents = [read(path) for path in sorted((data / "mmlongbench-doc" / "documents").glob("*.pdf"))]
    assert sum(len(document.structure.outline) for document in documents) == 688
    assert sum(len(anchor(document.structure, document).unanchored) for document in documents) <= 8
