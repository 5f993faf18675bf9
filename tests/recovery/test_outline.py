import dataclasses
from itertools import pairwise
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.model import DocumentBuilder, Kind, Overlay, Style
from structlift.readers import pdf, read
from structlift.readers.files import File
from structlift.readers.markdown import add_markdown
from structlift.recovery.outline import contents_spans, recover_outline
from structlift.scoring.outline import outline_teds
from support.pdfs import PROSE, Text, paragraph, write_pdf

TEXT = " ".join(PROSE)
CHINESE = "调查组沿着山谷走完全程，记下了每一口井的深度、所属农场的名称，以及它上一次在夏天干涸的年份。" * 2


def markdown(*pages):
    builder = DocumentBuilder()
    for number, page in enumerate(pages, 1):
        add_markdown(builder, page, number if len(pages) > 1 else None)
    return builder.build("a", "markdown")


def outline(document):
    return [(section.level, section.title) for section in recover_outline(document)]


def sections(titles, mark="", text=TEXT):
    return "".join(f"{mark}{title}\n\n{text}\n\n" for title in titles)


def levelled(listing):
    """From "Rivers; -Banks" to [(1, "Rivers"), (2, "Banks")]."""
    return [(len(item) - len(item.lstrip("-")) + 1, item.lstrip("-")) for item in listing.split("; ")]


NUMBERED = [
    "Abstract; 1 Rivers; -1.1 Banks; --1.1.1 Mud; --1.1.2 Sand; -1.2 Beds; 2 Lakes; 3 Wells; -3.1 Depth; References",
    "1 Rivers; 2 Lakes; 3 Wells; References; A Maps; -A.1 North; -A.2 South; B Soundings",
    "I. RIVERS; -A. Banks; -B. Beds; -C. Fords; II. LAKES; III. WELLS; IV. SPRINGS; V. SEAS",
    "PART I; -Item 1. Business; -Item 1A. Risks; -Item 2. Properties; PART II; -Item 3. Accounts; --Note 1. Debt; "
    "--Note 2. Leases; -Item 4. Controls",
    "Part One Water; -Chapter 1 Rivers; --1.1 Banks; --1.2 Beds; -Chapter 2 Lakes; Part Two Land; -Chapter 3 Hills",
    "第一章 河流; -第一节 河岸; --一、泥沙; ---（一）来源; ---（二）去向; --二、植被; -第二节 河床; 第二章 湖泊",
    "I. Rivers; II. Lakes; -II.1 Banks; -II.2 Beds; III. Wells; -III.1 Depth; -III.2 Yield",
    "; ".join(f"{number}、{number}号井" for number in [*"一二三四五六七八九十", "十一", "十二"]),
]


@pytest.mark.parametrize("listing", NUMBERED)
@pytest.mark.parametrize("mark", ["", "# ", "## "])
def test_numbering_gives_levels_to_plain_text_and_flat_outlines(listing, mark):
    expected = levelled(listing)
    text = TEXT if listing.isascii() else CHINESE
    assert outline(markdown(sections([title for _, title in expected], mark, text))) == expected


def test_a_heading_may_be_a_line_of_a_paragraph():
    titles = ["1 Rivers", "1.1 Banks", "1.2 Beds", "2 Lakes", "3 Wells"]
    document = markdown("\n".join(f"{title}\n{TEXT}" for title in titles))
    assert len(document.blocks) == 1
    assert [document.text_of(section.span) for section in recover_outline(document)] == titles


def test_a_heading_may_open_its_paragraph():
    body = f"{TEXT} {TEXT}"
    document = markdown(f"# 1 Rivers\n\n1.1 Steep Banks. {body}\n\n1.2 Beds. {body}\n\n# 2 Lakes\n\n{body}")
    assert outline(document) == levelled("1 Rivers; -1.1 Steep Banks; -1.2 Beds; 2 Lakes")


def test_lists_captions_dates_and_warnings_are_not_headings():
    noise = "1. Open the lid\n2. Lower the rope\n3. Read the mark\n\n"
    noise += "# Figure 2. Wells\n\n# WARNING\n\n# May 3, 2021\n\n#\n\n"
    titles = ["1 Rivers", "2 Lakes", "3 Wells", "4 Seas"]
    assert outline(markdown(sections(titles, "# ", f"{TEXT}\n\n{noise}{TEXT}"))) == [(1, title) for title in titles]


def test_a_chapters_own_list_of_sections_is_not_taken_for_them():
    opening = "# 1 Rivers\n\n1.1 Banks\n\n1.2 Beds\n\n"
    document = markdown(opening + sections(["1.1 Banks", "1.2 Beds", "2 Lakes"], "# "))
    assert outline(document) == levelled("1 Rivers; -1.1 Banks; -1.2 Beds; 2 Lakes")


def test_running_heads_are_not_headings():
    pages = [sections([title], "# ", TEXT * 2) for title in ("Rivers", "Rivers", "Lakes", "Lakes", "Lakes", "Wells")]
    assert outline(markdown(*pages)) == levelled("Rivers; Lakes; Wells")


CONTENTS = "Contents\n\nFresh water\nRivers{0}1\nLakes and ponds{0}2\nWells{0}2\nSalt water\nSeas{0}3\nMarshes{0}4"


@pytest.mark.parametrize("gap", [" ..... ", " . . . ", " ", "……", "\n"])
def test_the_contents_find_unmarked_headings_and_the_page_of_a_lost_one(gap):
    pages = [["Fresh water", "Rivers"], ["LAKES & PONDS", "Wells"], ["Salt water", "Seas"]]
    document = markdown("A survey", CONTENTS.format(gap), *map(sections, pages), TEXT)
    assert [document.text_of(span) for span in contents_spans(document)] == [CONTENTS.format(gap)]
    assert outline(document) == levelled(
        "Contents; Fresh water; -Rivers; -LAKES & PONDS; -Wells; Salt water; -Seas; -Marshes"
    )
    lost = recover_outline(document)[-1].span
    assert lost.start == lost.end == document.page_spans[6].start


def test_chinese_contents():
    listed = "目录\n\n第一节 释义..5\n第二节 河流..6\n第三节 湖泊..12\n第四节 水井..35"
    document = markdown(f"{listed}\n\n{CHINESE}")
    assert [document.text_of(span) for span in contents_spans(document)] == [listed]


@pytest.mark.parametrize(
    "rows",
    [
        [
            f"| Farms of the {name} valley | {number * 7} | {number * 11} |"
            for number, name in enumerate("abcdefghijk", 1)
        ],
        [
            f"Wells of the {name} valley ..... {number}"
            for name, number in zip("abcdef", (90, 12, 57, 8, 33, 4), strict=True)
        ],
        [f"Pin {name} {number}" for number, name in enumerate("abcdefghijk", 1)],
    ],
)
def test_figures_in_a_column_are_not_contents(rows):
    assert contents_spans(markdown("\n".join(rows))) == []


def test_size_and_weight_give_levels():
    builder = DocumentBuilder()
    builder.add(Kind.PARAGRAPH, "A Survey of the Valley", 1, style=Style(28, True))
    expected = levelled("Rivers; -Banks; --Mud; --Sand; -Beds; Lakes; -Shores; --Reeds")
    for level, title in expected:
        builder.add(Kind.PARAGRAPH, title, 1, style=Style({1: 18, 2: 13, 3: 10}[level], True))
        builder.add(Kind.PARAGRAPH, TEXT * 6, 1, style=Style(10))
    assert outline(builder.build("a", "pdf")) == expected


def test_boxes_give_levels_to_a_flat_outline():
    builder, expected = DocumentBuilder(), levelled("Rivers; -Banks; -Beds; Lakes; -Shores; -Islands; -Reeds")
    for page, (level, title) in enumerate(expected, 1):
        size = 30 if level == 1 else 16
        builder.add(Kind.HEADING, title, page, (100, 300, 100 + size * len(title) / 2, 300 + size), level=1)
        builder.add(Kind.PARAGRAPH, TEXT, page, (100, 350, 900, 450))
    assert outline(builder.build("a", "mineru")) == expected


def test_a_number_hanging_in_the_margin_joins_its_title():
    builder, titles = DocumentBuilder(), {"I.": "Rivers", "II.": "Lakes", "III.": "Wells"}
    for page, (number, title) in enumerate(titles.items(), 1):
        builder.add(Kind.PARAGRAPH, title, page, (150, 300, 300, 320), style=Style(14))
        builder.add(Kind.PARAGRAPH, TEXT, page, (100, 350, 900, 450), style=Style(10))
        builder.add(Kind.PARAGRAPH, number, page, (100, 300, 120, 320), style=Style(14))
    assert outline(builder.build("a", "pdf")) == [(1, " ".join(pair)) for pair in titles.items()]


def test_wrong_levels_are_repaired():
    marks = {"1 Rivers": "###", "1.1 Banks": "#", "1.2 Beds": "####", "2 Lakes": "##", "2.1 Shores": "##"}
    document = markdown("".join(sections([title], f"{mark} ") for title, mark in marks.items()))
    assert outline(document) == levelled("1 Rivers; -1.1 Banks; -1.2 Beds; 2 Lakes; -2.1 Shores")


@given(st.lists(st.tuples(st.integers(1, 4), st.sampled_from(["Usage", "Wells", "References", "Results"])), min_size=1))
def test_an_authors_sound_outline_is_left_alone(drawn):
    expected = [(1, "Survey"), (2, "Rivers")]
    for level, title in drawn:
        expected.append((min(level, expected[-1][0] + 1), title))
    body = f"**In bold**\n\n{TEXT}"
    assert (
        outline(markdown("".join(sections([title], "#" * level + " ", body) for level, title in expected))) == expected
    )


def test_bookmarks_are_never_read(tmp_path):
    titles = ["1 Rivers", "1.1 Banks", "1.2 Beds", "2 Lakes"]
    pages = [[Text(title, y=130, size=12 if "." in title else 16, font="bold"), *paragraph()] for title in titles]
    bare, marked = (
        pdf.read(File(write_pdf(tmp_path / "a.pdf", pages, bookmarks)), "a")
        for bookmarks in ([], [(1, "Other", 1), (2, "2 Lakes", 4)])
    )
    assert recover_outline(bare) == recover_outline(marked)
    assert recover_outline(dataclasses.replace(marked, overlay=Overlay())) == recover_outline(marked)
    assert outline(marked) == levelled("1 Rivers; -1.1 Banks; -1.2 Beds; 2 Lakes")


PIECES = [
    "1",
    "1.",
    "1.2",
    "A",
    "I.",
    "(a)",
    "第一章",
    "一、",
    "Part",
    "II",
    "Rivers",
    "Contents",
    "....",
    "7",
    "12",
    "²",
]
any_block = st.tuples(
    st.sampled_from(list(Kind)),
    st.lists(st.sampled_from([*PIECES, "\n", "\n", "|", TEXT]) | st.text(max_size=4), max_size=12).map(" ".join),
    st.none() | st.integers(1, 4),
    st.none() | st.just((100, 50, 300, 70)),
    st.none() | st.integers(1, 6),
    st.just(""),
    st.none() | st.builds(Style, st.sampled_from([None, 8, 10, 20]), st.booleans()),
)


@given(st.lists(any_block, max_size=30))
def test_any_document_gives_spans_in_order(blocks):
    builder = DocumentBuilder()
    for block in blocks:
        builder.add(*block)
    document = builder.build("a", "any")
    found = recover_outline(document)
    assert all(section.level >= 1 for section in found)
    for spans in ([section.span for section in found], contents_spans(document)):
        assert all(0 <= span.start <= span.end <= len(document.text) for span in spans)
        assert all(above.end <= below.start for above, below in pairwise(spans))


def typeset(*pages):
    """Each page is a list of (text, size, bold), set one below another. A size of 10 is the text's."""
    builder = DocumentBuilder()
    for number, page in enumerate(pages, 1):
        for row, (text, size, bold) in enumerate(page):
            box = (100, 150 + 60 * row, 600, 170 + 60 * row)
            builder.add(Kind.PARAGRAPH, text, number, box, style=Style(size, bold))
    return builder.build("a", "pdf", pages=len(pages))


BODY = (f"{TEXT} {TEXT}", 10, False)


def typeset_sections(expected, sizes):
    return typeset(*([(title, sizes[level - 1], True), BODY] for level, title in expected))


def test_without_contents_a_heading_style_counts_though_others_are_numbered():
    expected = levelled("1 Rivers; -Banks; -pH of the water; 2 Lakes; -Shores; -May 3, 2021; 3 Wells; -Depth.; 4 Seas")
    assert outline(typeset_sections(expected, (16, 13))) == expected


def test_a_page_title_needs_no_text_under_it_and_may_take_two_lines(tmp_path):
    labels = [Text(name, 80 + 90 * step, 300 + 70 * step, 7) for step, name in enumerate(("Mill", "Ford", "Weir"))]
    pages = [
        [Text("Valley Survey", y=100, size=40), *paragraph(y=400)],
        [Text("Rivers", y=100, size=24), *paragraph()],
        [Text("Maps", y=100, size=24), Text("Northern Valley District", y=128, size=24), *labels],
        [Text("Wells", y=100, size=24), *paragraph()],
        [Text("Lakes", y=100, size=24), *labels[::-1]],
    ]
    write_pdf(path := tmp_path / "a.pdf", pages)
    assert outline(read(path)) == levelled("Rivers; Maps Northern Valley District; Wells; Lakes")


def test_titled_items_of_a_list_and_counted_speeches_are_not_headings():
    expected = levelled("1 Rivers; -1.1 Banks; -1.2 Beds; 2 Lakes; -2.1 Shores")
    pages = [[(title, 18 - 2 * level, True), BODY] for level, title in expected]
    for place, titles in ((1, ["1. Mud", "2. Sand", "3. Clay"]), (4, ["1 Ann", "2 Bob", "3 Ann", "4 Bob", "5 Ann"])):
        pages[place] += [part for title in titles for part in ((title, 10, True), BODY)]
    assert outline(typeset(*pages)) == expected


def test_an_entry_with_a_leader_may_end_in_a_preposition():
    titles = ["Rivers", "Logging in", "Lakes", "Wells", "Seas"]
    listed = [(f"{title} ........ {page}", 10, False) for page, title in enumerate(titles, 2)]
    document = typeset(listed, *([(title, 14, True), BODY] for title in titles))
    assert outline(document) == [(1, title) for title in titles]


def test_an_outline_5000_levels_deep_is_kept():
    builder = DocumentBuilder()
    for level in range(1, 5001):
        builder.add(Kind.HEADING, "Wells", level=level)
    assert [level for level, _ in outline(builder.build("a", "any"))] == list(range(1, 5001))


def test_real_pdfs_come_near_their_bookmarks(data):
    documents = [read(path) for path in sorted((data / "mmlongbench-doc" / "documents").glob("*.pdf"))]
    assert mean(outline_teds(document.structure.outline, outline(document)) for document in documents) >= 0.73


def test_a_chinese_annual_report_is_levelled(data):
    found = outline(read(data / "parsers" / "mineru-content-list" / "smic-annual-2024_content_list.json"))
    assert [level for level, title in found if title.startswith("第") and "节" in title[:4]] == [1] * 10
    assert max(level for level, _ in found) >= 5


ROWS = "| | 2023 | 2022 |\n|---|---|---|\n| North | 1,200 | 1,100 |\n| South | 300 | 250 |\n| Total | 1,500 | 1,350 |"
DISPLAYS = ["RAINFALL BY DISTRICT", "PEAK RAINFALL BY DISTRICT", "RIVER LEVELS", "WELLS BY DEPTH"]


def test_tables_that_have_a_page_each_are_sections_that_hold_no_other():
    pages = [f"VALLEY WATER BOARD\n\n{title}\n\n(in millions)\n\nYear Ended May 31,\n\n{ROWS}" for title in DISPLAYS]
    parts, notes = ["Item 1. Aims", "Item 2. Sites", "Item 3. Readings"], ["Note 1. Gauges", "Note 2. Gaps"]
    document = markdown(*(sections([part]) for part in parts), *pages, sections(notes))
    assert outline(document) == [(1, part) for part in parts] + [(2, title) for title in DISPLAYS + notes]


def test_one_table_that_happens_to_open_a_page_is_no_section():
    parts = ["Item 1. Aims", "Item 2. Sites", "Item 3. Readings"]
    document = markdown(*(sections([part]) for part in parts), f"{DISPLAYS[0]}\n\n{ROWS}", TEXT)
    assert outline(document) == [(1, part) for part in parts]


def test_a_title_that_says_more_than_the_contents_is_found_on_its_own_page():
    """The later pages are one further on than the contents say."""
    items = [f"Item {number}. {name}" for number, name in enumerate(["Aims", "Sites", "Staff", "Costs", "Plans"], 2)]
    entries = [f"{title.title()} of the Valley {page}" for page, title in enumerate(DISPLAYS, 2)]
    entries += [f"{item} {page}" for page, item in enumerate(items, 6)]
    pages = [f"WATER BOARD {title} OF THE VALLEY (DRAFT)\n\n{TEXT}" for title in DISPLAYS]
    document = markdown("\n\n".join(["Contents", *entries]), *pages, TEXT, *(sections([item]) for item in items))
    found = [(document.block_at(one.span.start).page, document.text_of(one.span)) for one in recover_outline(document)]
    assert found[1:5] == [(number, page.split("\n")[0]) for number, page in enumerate(pages, 2)]


def test_a_section_of_many_pages_is_divided_even_in_a_numbered_outline():
    parts, minor = [f"Item {number}. Site {name}" for number, name in enumerate("ABCDEFGHIJKL", 1)], DISPLAYS
    long = sections(minor, text="\n\n".join([TEXT] * (6_000 // len(TEXT) + 1)))
    document = markdown(sections(parts[:6], "## "), long, sections(parts[6:], "## "))
    assert [entry for entry in outline(document) if entry[0] > 1] == [(2, title) for title in minor]


@pytest.mark.parametrize("colon", ["", ":"])
@pytest.mark.parametrize("numbers", [[""] * 4, ["1 ", "2 ", "3 ", "4 "]])
def test_the_parts_of_a_structured_abstract_are_found_in_plain_text(colon, numbers):
    parts = [f"{name}{colon}" for name in ("Aim", "Methods", "Results", "Conclusions")]
    names = ["Introduction", "Methods", "Results", "Discussion"]
    body = [number + name for number, name in zip(numbers, names, strict=True)]
    document = markdown(f"Abstract\n\n{sections(parts)}Registry entry WELL20240117\n\n{sections(body, text=TEXT * 3)}")
    assert outline(document) == [(1, "Abstract"), *((2, part) for part in parts), *((1, title) for title in body)]


def test_a_tables_note_above_a_usual_name_does_not_swallow_it():
    results = f"{sections(['Introduction', 'Methods', 'Results'])}{ROWS}\n\nWD well depth\n\n{sections(['Discussion'])}"
    assert outline(markdown(results)) == levelled("Introduction; Methods; Results; Discussion")


def test_a_numbered_listing_is_not_contents():
    listing = "".join(f"print the depth of well {chr(96 + number)}\n\n{number + 40}\n\n" for number in range(1, 15))
    assert contents_spans(markdown(listing)) == []


def test_an_entry_astray_from_the_contents_is_not_a_heading():
    titles = ["1 Rivers", "2 Lakes", "3 Wells"]
    document = markdown(sections(["2 Lakes 17", *titles], "## "))
    assert outline(document) == [(1, title) for title in titles]
