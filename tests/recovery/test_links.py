"""Links and joins by rule."""

import re
from dataclasses import replace
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.model import ROLES, DocumentBuilder, Kind, Overlay, Relation, Span, Style
from structlift.readers import read
from structlift.recovery.anchoring import anchor
from structlift.recovery.rules import recover_by_rules
from structlift.scoring.structure import structure_scores
from support.documents_by_page import paged, unpaged

TABLE = "| Region | Revenue |\n|---|---|\n| North (a) | 120 |\n| South* | 95 |"
STAFF = "| Site | Staff | BMI |\n|---|---|---|\n| Port | 12 | 21 |"
IMAGE = "![](picture.png)"
BODY = "Sales rose in every region, and we expect them to rise again, as they did in each of the last five years."


def links(document):
    return [(link.caption, link.note, link.source) for link in document.describe(recover_by_rules(document)).links]


def captions(*blocks):
    return [" ".join(caption) for caption, _, _ in links(unpaged("\n\n".join(blocks)))]


def joined(document):
    return [tuple(map(document.text_of, join)) for join in recover_by_rules(document).joins]


def laid_out(*blocks):
    builder = DocumentBuilder()
    for kind, text, box in blocks:
        builder.add(kind, text, 1, box)
    return builder.build("", "")


@pytest.mark.parametrize(
    "caption",
    [
        "Table 2. Revenue",
        "TABLE IV Revenue",
        "Table A-3: Revenue",
        "Exhibit 7 Revenue",
        "表 3-1 营业收入",
        "图表5：营业收入",
    ],
)
def test_a_caption_is_found_on_either_side(caption):
    assert captions(BODY, caption, TABLE, BODY) == captions(BODY, TABLE, caption, BODY) == [caption]


@pytest.mark.parametrize(
    "sentence", ["Table 2 shows that revenue rose.", "Figure 1, like the last, is new.", "表2显示，收入有所增长。"]
)
def test_a_sentence_about_an_object_is_not_its_caption(sentence):
    assert captions(sentence, TABLE) == [""]


def test_captions_between_stacked_tables_go_where_each_table_gets_one():
    expected = ["Table 1. Revenue", "Table 2. Staff"]
    assert captions(BODY, expected[0], TABLE, expected[1], STAFF, BODY) == expected
    assert captions(BODY, TABLE, expected[0], STAFF, expected[1], BODY) == expected


@pytest.mark.parametrize(
    ("lines", "caption"),
    [
        (["Table 1", "Revenue by region"], "Table 1 Revenue by region"),
        (["Table 1. Revenue", "(in millions)"], "Table 1. Revenue (in millions)"),
        (["Revenue by region", "单位：万元"], "Revenue by region 单位：万元"),
        (["Sales rose. The following table shows revenue by region."], "The following table shows revenue by region."),
        (["## Outlook"], ""),
        (["## 管理费用", "√适用 □不适用", "单位：元"], "管理费用 单位：元"),
    ],
)
def test_what_else_makes_a_caption(lines, caption):
    assert captions(BODY, *lines, TABLE) == [caption]


def test_captions_notes_and_sources_may_be_lines_of_a_paragraph():
    notes = ("(a) Includes the islands.", "† Estimated.")
    document = unpaged(f"{BODY}\nTable 2. Revenue\n\n{TABLE}\n\n{notes[0]}\n{notes[1]}\nSource: accounts.\n{BODY}")
    assert links(document) == [(("Table 2. Revenue",), notes, ("Source: accounts.",))]


@pytest.mark.parametrize(
    ("line", "is_note"),
    [
        ("BMI, body mass index.", True),
        ("Values are means (SD).", True),
        ("Note: rounded.", True),
        ("注：数据未经审计。", True),
        (BODY, False),
        ("2 Outlook", False),
        ("Note 12 - Leases", False),
        ("The following table shows costs:", False),
    ],
)
def test_what_follows_a_table(line, is_note):
    assert links(unpaged(f"{STAFF}\n\n{line}"))[0][1] == ((line,) if is_note else ())


def test_an_asterisk_that_markdown_took_for_a_bullet():
    assert links(unpaged(f"{TABLE}\n\n* Estimated"))[0][1] == ("- Estimated",)
    assert links(unpaged(f"{STAFF}\n\n* Costs fell"))[0][1] == ()


def test_a_note_and_a_source_on_one_line():
    assert links(unpaged(f"{STAFF}\n\nSource: accounts. Note: rounded.")) == [
        ((), ("Note: rounded.",), ("Source: accounts.",))
    ]


def test_chinese_notes_and_sources():
    document = unpaged(f"图1：收入走势\n\n{IMAGE}\n\n注：按不变价计算。\n\n资料来源：公司公告\n\n公司收入持续增长。")
    assert links(document) == [(("图1：收入走势",), ("注：按不变价计算。",), ("资料来源：公司公告",))]


def test_links_cross_pages_and_their_numbers():
    document = paged(f"{BODY}\n\nTable 2. Revenue\n\n7", f"{TABLE}\n\n8", f"(a) Includes the islands.\n\n{BODY}")
    assert links(document) == [(("Table 2. Revenue",), ("(a) Includes the islands.",), ())]


def test_panels_share_a_caption_and_stacked_tables_their_marked_notes():
    assert captions(IMAGE, "(a) Front", IMAGE, "Figure 1. The pump") == ["Figure 1. The pump"] * 2
    note = "(a) Includes the islands."
    assert links(unpaged(f"{TABLE}\n\n{STAFF}\n\n{note}"))[0][1] == (note,)


def test_a_caption_without_its_figure_makes_a_relation_but_a_list_of_figures_does_not():
    listing = "Figure 1. The pump ..... 3\nFigure 2. The mill ..... 4"
    document = unpaged(f"{listing}\n\n{BODY}\n\nFigure 1. The pump\n\nSource: maker.\n\nExhibit 31.1\n\n{BODY}")
    caption, source = (block.span for block in document.blocks[2:4])
    empty = Span(caption.start, caption.start)
    assert recover_by_rules(document).relations == (Relation("figure", empty, (caption,), (), (source,)),)


def test_a_table_of_plain_lines_is_found_under_its_caption():
    document = unpaged(f"Table 1. Revenue\n\nRegion Revenue\n\nNorth 120\n\nSouth 95\n\nSource: accounts.\n\n{BODY}")
    (relation,) = recover_by_rules(document).relations
    assert document.text_of(relation.span) == "Region Revenue\n\nNorth 120\n\nSouth 95"
    assert document.text_of(relation.source[0]) == "Source: accounts."


def test_boxes_settle_charts_that_stand_side_by_side():
    rows = [(Kind.PARAGRAPH, "Figure {}. Sales", 100, 115), (Kind.FIGURE, "", 120, 300)]
    rows.append((Kind.PARAGRAPH, "Source: survey {}", 305, 320))
    blocks = [
        (kind, text.format(at), (450 * at - 400, top, 450 * at, low)) for kind, text, top, low in rows for at in (1, 2)
    ]
    assert links(laid_out(*blocks)) == [((f"Figure {at}. Sales",), (), (f"Source: survey {at}",)) for at in (1, 2)]


def test_a_parser_s_kinds_and_small_print_are_cues():
    builder = DocumentBuilder()
    builder.add(Kind.CAPTION, "Who works where.")
    builder.add(Kind.TABLE, "Port | 12")
    builder.add(Kind.NOTE, "Counted in May")
    builder.add(Kind.PARAGRAPH, "The port closed in June.", style=Style(7))
    builder.add(Kind.PARAGRAPH, BODY, style=Style(10))
    assert links(builder.build("", "")) == [(("Who works where.",), ("Counted in May", "The port closed in June."), ())]


@pytest.mark.parametrize(
    ("text", "size"), [("The port closed in June.", 8), ("Harbour dues and pilotage, by quarter", 7)]
)
def test_small_print_in_the_table_s_own_type_or_with_no_sentence_is_no_note(text, size):
    builder = DocumentBuilder()
    builder.add(Kind.TABLE, "Port | 12", style=Style(8))
    builder.add(Kind.PARAGRAPH, text, style=Style(size))
    builder.add(Kind.PARAGRAPH, BODY, style=Style(10))
    assert links(builder.build("", "")) == [((), (), ())]


def test_the_file_s_own_links_are_never_read(data):
    document = read(data / "parsers/docling/doclaynet.json")
    assert recover_by_rules(document) == recover_by_rules(replace(document, overlay=Overlay()))


OPENING = "The northern pump lifts water from the river to the"


@pytest.mark.parametrize(
    ("before", "after", "is_joined"),
    [
        (OPENING, "fields above.", True),
        (OPENING, "Eastern Fields.", True),
        (f"{OPENING} fields.", "pumps need oil.", False),
        ("Care of the pump", "oil it weekly.", False),
        ("报告期内，公司持续加大研发投入，主要产品的市场份额稳步提", "升，盈利能力有所改善。", True),
        ("报告期内，公司持续加大研发投入，主要产品的市场份额稳步提升", "二、主要风险", False),
    ],
)
def test_a_paragraph_split_by_a_page(before, after, is_joined):
    assert joined(paged(f"{before}\n\n7", after)) == ([(before, after)] if is_joined else [])


def test_a_paragraph_split_by_a_float_or_a_column():
    assert joined(unpaged(f"{OPENING}\n\n{IMAGE}\n\nFigure 1. A pump\n\nfields.")) == [(OPENING, "fields.")]
    columns = laid_out((Kind.PARAGRAPH, OPENING, (50, 800, 480, 900)), (Kind.PARAGRAPH, "fields.", (520, 90, 950, 110)))
    assert joined(columns) == [(OPENING, "fields.")]


@pytest.mark.parametrize(
    ("second", "is_joined"),
    [
        ("| Region | Revenue |\n|-|-|\n| East | 40 |", True),
        ("| East | 40 |\n|-|-|\n| West | 10 |", True),
        ("Table 1 (continued)\n\n| East | 40 |\n|-|-|", True),
        ("Table 2. Costs\n\n| Region | Revenue |\n|-|-|\n| East | 40 |", False),
        ("| Site | Staff |\n|-|-|\n| Port | 4 |", False),
    ],
)
def test_a_table_split_by_a_page_shares_its_texts(second, is_joined):
    document = paged(f"Table 1. Revenue\n\n{TABLE}", f"{second}\n\nSource: accounts.")
    first, last = links(document)
    assert bool(joined(document)) == ("Table 1. Revenue" in last[0]) == bool(first[2]) == is_joined


PARTS = [TABLE, STAFF, IMAGE, BODY, OPENING, "Table 1", "Figure 2. A", "(a) Note.", "Source: x", "# ", "7", "表1 收入"]


@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=6).map("\n\n".join), max_size=4))
def test_every_object_gets_one_relation_with_texts_outside_it(pages):
    document = paged(*pages)
    relations = recover_by_rules(document).relations
    spans = [relation.span for relation in relations]
    assert spans == sorted(set(spans))
    assert {block.span for block in document.blocks if block.kind in (Kind.TABLE, Kind.FIGURE)} <= set(spans)
    for span in (span for relation in relations for role in ROLES for span in relation.spans(role)):
        assert re.fullmatch(r"\S(.*\S)?", document.text_of(span), re.DOTALL)
        assert document.block_at(span.start).kind is not Kind.TABLE


@pytest.mark.parametrize("name", ["finance/JPMORGAN_2021Q1_10Q", "manual/obs-productdesc-en", "paper/2405.14831v1"])
def test_recovered_links_and_joins_come_back_exactly(data, name):
    document = read(data / f"ohr-bench/gt/{name}.json")
    overlay = recover_by_rules(document)
    anchored = anchor(document.describe(overlay), document).overlay
    assert (anchored.relations, anchored.joins) == (overlay.relations, overlay.joins)


def test_publishers_links_are_recovered_from_plain_blocks(data):
    scores = []
    for path in sorted((data / "evidence-inference/xml_files").iterdir())[::5]:
        article = read(path)
        blocks = [b._replace(kind=Kind.PARAGRAPH) if b.kind in (Kind.CAPTION, Kind.NOTE) else b for b in article.blocks]
        plain = replace(article, blocks=tuple(blocks), overlay=Overlay())
        scores.append(structure_scores(article.structure, plain.describe(recover_by_rules(plain))))
    assert fmean(score["caption"] for score in scores) >= 0.9
    assert fmean(score["note"] for score in scores if score["note"] is not None) >= 0.8


@pytest.mark.parametrize("first_row", ["Coastal towns", "Coastal:"])
@pytest.mark.parametrize("caption", ["Wells by District", "Die Brunnen verteilen sich so auf die Bezirke:"])
def test_rows_left_outside_a_table_are_not_its_caption(caption, first_row):
    document = laid_out(
        (Kind.PARAGRAPH, caption, (50, 100, 400, 112)),
        (Kind.PARAGRAPH, "Dry Season", (750, 125, 850, 137)),
        (Kind.PARAGRAPH, "2021 2020", (700, 140, 900, 152)),
        (Kind.PARAGRAPH, first_row, (50, 155, 150, 167)),
        (Kind.TABLE, "Port | 12 | 21\nBay | 3 | 4", (50, 170, 900, 300)),
    )
    assert links(document) == [((caption,), (), ())]


def test_a_printed_rule_is_not_a_note():
    document = unpaged(f"Table 1. Revenue\n\n{TABLE}\n\n\\_\\_\\_\\_\\_\\_\n\n(a) Restated.\n\n{BODY}")
    assert links(document) == [(("Table 1. Revenue",), ("(a) Restated.",), ())]
