"""What a person sees on the page is what is read. Chromium prints the pages whose source is the oracle."""

import re
import textwrap
import zlib
from itertools import chain
from pathlib import Path

import pypdfium2
import pytest

from structlift.errors import InputError
from structlift.model import Kind
from structlift.readers import pdf
from structlift.readers.files import File
from structlift.recovery.anchoring import anchor
from support.browser import browser  # noqa: F401
from support.pdfs import PROSE, Field, Image, Raw, Text, paragraph, write_pdf

CASES = Path(__file__).with_name("pdf_cases")
COUNTS = "Route | 2021 | 2022\nNorth | 120 | 135\nSouth | 88\nEast |  | 41"
COUNTS_ROWS = "<tr><th>Route<th>2021<th>2022<tr><td>North<td>120<td>135<tr><td>South<td>88<td><tr><td>East<td><td>41"
STORIES = [
    "The ferry left the quay at dawn and crossed the bay in forty minutes. Its cargo was mostly timber and salt, with "
    "a few crates of tools for the island. The crew of five slept on board during the winter months and went home each "
    "spring.",
    "The railway opened much later and took most of the trade away. Within ten years the ferry ran only on market "
    "days. It was sold in the end to a family of boat builders who kept it afloat as a workshop for many more seasons.",
    " ".join(PROSE),
]


def texts(document):
    return [document.text_of(block) for block in document.blocks]


@pytest.fixture
def drawn(tmp_path):
    return lambda *pages: pdf.read(File(write_pdf(tmp_path / "a.pdf", pages)), "a")


@pytest.fixture(scope="module")
def tab(browser):  # noqa: F811
    return browser.new_page()


@pytest.fixture
def printed(tab, tmp_path):
    def read(html, **options):
        tab.set_content(f"<body style=\"font-family:'DejaVu Sans';margin:100px 40px\">{html}")
        tab.pdf(path=tmp_path / "a.pdf", **options)
        return pdf.read(File(tmp_path / "a.pdf"), "a")

    return read


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("raised-digits", ["The mooring fee was $470^2 in all.", "Each flask held 4 x 10^6 cells."]),
        ("columns-by-row", STORIES[:2]),
        ("rtl", ["افتتحت المكتبة الجديدة في وسط المدينة", "הספרייה (הישנה) נסגרה בקיץ"]),
        ("sideways-table", ["Table 1. Yearly counts", COUNTS]),
        ("form-values", ["Vessel name: Grey Heron", "Berth number: 47"]),
        ("loose-accents", ["Notes", "The café in Zürich closed early."]),
        (
            "line-end-hyphen",
            [
                "The board wanted a plan for the quay that was cost-effective and that covered the whole of the years "
                "2019-2021, when the port was shut for weeks by the COVID-19 rules."
            ],
        ),
    ],
)
def test_reported_misreads(case, expected):
    assert texts(pdf.read(File(CASES / f"{case}.pdf"), "a")) == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("It held 3 × 10<sup>-4</sup> mol in 5 m<sup>2</sup>.", "It held 3 × 10^-4 mol in 5 m^2."),
        ("As shown<sup>12,13</sup> on the 3<sup>rd</sup>, 1,200<sup>(a)</sup>", "As shown^12,13 on the 3rd, 1,200 (a)"),
        ("<sup>1</sup>See the note.", "^1 See the note."),
        ("H<sub>2</sub>O is not 101<sub>2</sub>", "H2O is not 101_2"),
        ("It cost 470<sup style='position:relative'>2</sup> in all, or so.", "It cost 470^2 in all, or so."),
        ("A <small>smaller 12</small>3 and <b>4</b>5", "A smaller 123 and 45"),
    ],
)
def test_raised_and_lowered_marks(printed, html, expected):
    assert texts(printed(html)) == [expected]


def test_a_mark_drawn_last_goes_back_into_its_line(drawn):
    page = [Text("It was the 53"), Text("week", 125), *paragraph(y=200), Text("rd", 116.8, 146.5, 6)]
    assert texts(drawn(page))[0] == "It was the 53rd week"


@pytest.mark.parametrize(
    "line",
    [
        "افتتحت المكتبة عام 2019 بتكلفة 3.5 مليون دولار (حوالي 12%)",
        "ولا يزال نظام Open Library يعمل في الفترة 2019-2021.",
        "السلام على مُحَمَّد (PDF file) ١٢٣",
        'המחיר הוא 45.5% או $30 (כולל מע"מ) ב-2020, לפי IBM.',
        "שָׁלוֹם [א] 1,250 ספרים",
    ],
)
def test_right_to_left_lines(printed, line):
    assert texts(printed(f"<p dir=rtl>{line}")) == [line]


def test_right_to_left_words_in_english_and_a_table_from_the_right(printed):
    line = "The words שלום עולם mean (سلام) peace in everyday speech."
    assert texts(printed(line)) == [line]
    rows = "<tr><td>المدينة<td>2021<td>2022<tr><td>الشمال الكبير<td>1,200<td>135"
    table = printed(f"<table dir=rtl width=400>{rows}</table>")
    assert texts(table) == ["المدينة | 2021 | 2022\nالشمال الكبير | 1,200 | 135"]
    assert table.blocks[0].bbox[0] < 300 < 500 < table.blocks[0].bbox[2] < 600


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turned_table_below_upright_text(printed, degrees):
    table = f"<table width=400 style='margin-top:200px;transform:rotate({degrees}deg)'>{COUNTS_ROWS}</table>"
    document = printed(f"<p>{STORIES[0]}</p>{table}")
    assert texts(document) == [STORIES[0], COUNTS]
    left, top, right, bottom = document.blocks[1].bbox
    assert top > document.blocks[0].bbox[3]
    assert (bottom - top > right - left) == (degrees != 180)


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("(caf) -110 (\xb4) 443 (e au lait)", "café au lait"),
        ("(gar) (c) 416 (\xb8) -83 (on)", "garçon"),
        ("(na) 28 (\xa8) 305 (\x02ve man) 445 (~) 139 (ana)", "naïve mañana"),
        ("(x^2 ~ 5 and `code` isn\xb4t)", "x^2 ~ 5 and `code` isn´t"),
    ],
)
def test_an_accent_joins_only_a_letter_that_it_stands_on(drawn, shown, expected):
    assert texts(drawn([Raw(f"BT /regular 10 Tf 60 600 Td [{shown}] TJ ET")])) == [expected]


def test_an_accent_raised_over_a_capital(drawn):
    assert texts(drawn([Text("An"), Text("\xb4", 77, 147.5), Text("Etude", 75)])) == ["An Étude"]


@pytest.mark.parametrize(
    ("ends", "starts", "expected"),
    [
        ("well-", "known", "well-known"),
        ("decision-", "making", "decision-making"),
        ("non-", "GAAP", "non-GAAP"),
        ("12-", "month", "12-month"),
        ("Baden-", "Baden", "Baden-Baden"),
        ("10–", "15", "10–15"),
        ("short-", "and long-term", "short- and long-term"),
        ("one -", "two", "one - two"),
        ("infor-", "mation", "information"),
        ("with-", "out", "without"),
        ("tokeni-", "zers", "tokenizers"),
        ("Ver-", "waltung", "Verwaltung"),
    ],
)
def test_hyphens_at_the_ends_of_lines(drawn, ends, starts, expected):
    lines = [f"{PROSE[0]} {ends}", f"{starts} {PROSE[1]}"]
    assert texts(drawn(paragraph(lines))) == [f"{PROSE[0]} {expected} {PROSE[1]}"]


@pytest.mark.parametrize(("count", "width", "offset"), [(2, 230, 0), (2, 205, 5), (3, 170, 0)])
def test_columns_drawn_by_row(drawn, count, width, offset):
    columns = [
        paragraph(textwrap.wrap(story, width // 5), 40 + width * index, 150 + offset * index)
        for index, story in enumerate(STORIES[:count])
    ]
    title, below = "Two ways of crossing the bay, and what became of them both", f"{PROSE[0]} it all."
    page = [Text(title, 40, 125, 14), *sorted(chain(*columns), key=lambda line: line.y), Text(below, 40, 270)]
    assert texts(drawn(page)) == [title, *STORIES[:count], below]


def test_an_icon_in_a_line_does_not_end_its_paragraph(drawn):
    page = [Text(PROSE[0]), Text("the depth, touched", y=162), Text("and went on along with the name of the", 162, 162)]
    assert texts(drawn(page)) == [f"{PROSE[0]} the depth, touched and went on along with the name of the"]


def test_a_table_of_phrases_is_not_taken_for_columns(drawn):
    rows = [(f"The {name} survey of the wells", f"Carried out by the {name} team") for name in ("old", "new", "last")]
    page = [Text(cell, 60 + 220 * x, 150 + 12 * y) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    assert texts(drawn(page)) == ["\n".join(map(" | ".join, rows))]


def test_form_fields_stand_beside_their_labels(drawn):
    box = "/FT /Btn /V /{0} /AS /{0} /AP << /N << /Yes 4 0 R >> >>"
    page = [
        Text("Port:"),
        Text("Name of the master", y=200),
        Text("Insured", 80, 300),
        Text("Laid up", 80, 350),
        Text("Signed at", y=400),
        Field("/FT /Ch /Ff 131072 /V (b) /Opt [[(a) (Oban)] [(b) (Wick)]]", 120, 154),
        Field("/FT /Tx /V <feff005a006f00eb>", 60, 222),
        Field(box.format("Yes"), 60, 304, 14),
        Field(box.format("Off"), 60, 354, 14),
        Field("/Contents (Leith)", 120, 404, subtype="FreeText"),
        Field("/FT /Tx /V (unseen) /F 2", 300, 154),
        Field("/FT /Tx /V (secret) /Ff 8192", 300, 204),
        Field("/FT /Tx", 300, 304),
    ]
    expected = ["Port: Wick", "Name of the master", "Zoë", "☑ Insured", "☐ Laid up", "Signed at Leith"]
    assert texts(drawn(page)) == expected


def test_the_values_of_a_flattened_form(drawn):
    page = [Text("Vessel:"), Text("Berth:", y=190), Text("Grey Heron", 160), Text("47", 160, 190)]
    assert texts(drawn(page)) == ["Vessel: Grey Heron", "Berth: 47"]


def statement_row(label, *amounts):
    def cells(amount):
        sign, number, closing = amount.startswith("$"), amount.strip("$)"), amount.endswith(")")
        return (
            f"<td>{'$' * sign}<td align=right width=70>{number}<td width=30 style='padding-left:14px'>{')' * closing}"
        )

    return f"<tr><td>{label}{''.join(map(cells, amounts))}"


def test_a_statement_is_one_table_under_its_title_on_every_page(printed):
    long = "Adjustments to reconcile net income to the net cash that was provided by operating activities in the year:"
    rows = [
        "<tr><td><td colspan=6 align=center>Year ended June 30,",
        "<tr><td><td colspan=3 align=center>2023<td colspan=3 align=center>2022",
        *map(statement_row, ["Operations", "Continuing", "Domestic"]),
        statement_row("Net income", "$1,200", "$(35)"),
        statement_row(long),
        statement_row("Depreciation", "(980)", "1,010"),
    ]
    head = "<center>STATEMENTS OF {}<br>(In millions)</center>"
    table = f"<table width=100% style='break-after:page'>{''.join(rows)}</table>"
    names = ["INCOME", "EQUITY", "CASH FLOWS", "RESERVES"]
    pages = "".join(head.format(name) + table for name in names)
    document = printed(f"<div style='font-size:12px;margin-top:-100px'>{pages}", margin={"top": "40px"})
    lines = ["| Year ended June 30,", "| 2023 | 2022", "Operations", "Continuing", "Domestic"]
    lines += ["Net income | $ 1,200 | $ (35)", long, "Depreciation | (980) | 1,010"]
    expected = [(f"STATEMENTS OF {name}", "(In millions)", "\n".join(lines)) for name in names]
    assert texts(document) == [text for page in expected for text in page]
    assert '<td colspan="2">Year ended June 30,</td>' in document.blocks[2].markup


def test_page_numbers_are_dropped_wherever_the_text_ends(drawn):
    pages = [[*paragraph(y=y), Text(str(number), 300, y + 60)] for number, y in enumerate((150, 400, 250), 7)]
    assert texts(drawn(*pages)) == [STORIES[2]] * 3


def test_scanned_pages_among_others_are_named(drawn):
    assert drawn(paragraph(), [Image(0, 0, 600, 800)]).notices[0].endswith("not read: 2")
    assert not drawn(paragraph(), []).notices


def test_a_page_that_cannot_be_decoded_is_named_and_a_blank_one_is_not(tmp_path):
    def compressed(pages, damaged):
        with pypdfium2.PdfDocument(write_pdf(tmp_path / "plain.pdf", pages)) as document:
            document.save(path := tmp_path / "a.pdf")  # PDFium compresses the streams.
        data = bytearray(path.read_bytes())
        streams = re.finditer(rb"(?s)stream\r\n(x.*?)\r\nendstream", data)
        (start,) = (one.start(1) for one in streams if damaged in zlib.decompress(one[1]))
        data[start + 2 : start + 12] = b"\xff" * 10
        path.write_bytes(data)
        return pdf.read(File(path), "a")

    document = compressed([paragraph(), [], [Text("Herons")]], b"Herons")
    assert document.notices == ("pages that are damaged were not read: 3",)
    with pytest.raises(InputError, match="damaged"):
        compressed([[Text("Herons")]], b"Herons")


REPORT = f"""<h1>Harbours</h1><p>{STORIES[0]}
<h2>A heading that is long enough to run on to a second line of the page</h2>
<table width=400><caption>Yearly counts</caption>{COUNTS_ROWS}</table><h3>Boats</h3>
<figure><canvas id=c></canvas><figcaption>A red square</figcaption></figure>
<script>c.getContext('2d').fillRect(0, 0, 300, 150)</script>"""


def test_tags_are_the_authors_structure_and_tell_the_blocks_no_heading(printed, tmp_path):
    document = printed(REPORT, tagged=True)
    assert [(one.level, one.title[:9], one.title[-4:]) for one in document.structure.outline] == [
        (1, "Harbours", "ours"),
        (2, "A heading", "page"),
        (3, "Boats", "oats"),
    ]
    links = [(link.object, link.caption) for link in document.structure.links]
    assert links == [("table", ("Yearly counts",)), ("figure", ("A red square",))]
    assert document.structure == pdf.read_structure(File(tmp_path / "a.pdf"))
    assert not anchor(document.structure, document).unanchored
    assert not {Kind.HEADING, Kind.CAPTION} & {block.kind for block in document.blocks}
    assert document.blocks == printed(REPORT, tagged=False).blocks


def test_tags_that_name_no_heading_or_caption_are_no_structure(printed):
    document = printed(f"<div><b>Harbours</b></div><table width=400>{COUNTS_ROWS}</table>", tagged=True)
    assert (document.structure.outline, document.structure.links) == (None, None)


def test_a_tagged_table_has_its_authors_cells(printed):
    rows = f"<tr><th>Term<th>Meaning<tr><td>Survey<td><p>{STORIES[2]}<p>It ended."
    assert texts(printed(f"<table width=500 cellpadding=9>{rows}</table>", tagged=True)) == [
        f"Term | Meaning\nSurvey | {STORIES[2]} It ended."
    ]


def test_tags_that_go_deeper_than_the_bookmarks_win(data):
    structure = pdf.read_structure(File(data / "parsers-2" / "tagged-pdf" / "book-chapter-de.pdf"))
    assert (len(structure.outline), max(one.level for one in structure.outline)) == (47, 4)
    assert [(link.object, len(link.caption)) for link in structure.links] == [("table", 0), ("figure", 1)]


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_page_words(tmp_path, rotate):
    path = write_pdf(tmp_path / "a.pdf", [[], [Text("Deep wells", 60, 400), Text("run dry", 300, 600)]], rotate=rotate)
    words = dict(pdf.page_words(path, 2))
    assert sorted(words) == ["Deep", "dry", "run", "wells"]
    assert words["run"] == pytest.approx((500, 738, 524, 753), abs=3)
    assert pdf.page_words(path, 1) == []
