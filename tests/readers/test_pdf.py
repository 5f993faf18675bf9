import pickle
import re
from collections import Counter
from io import BytesIO

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image as Picture

from structlift.errors import InputError
from structlift.model import Kind, Style
from structlift.readers import catalogue, pdf
from structlift.readers.files import File
from structlift.recovery.anchoring import anchor
from structlift.text.folding import fold
from support.pdfs import PROSE, Image, Text, paragraph, write_pdf

SENTENCE = " ".join(PROSE)


@pytest.fixture
def read(tmp_path):
    return lambda *pages, **options: pdf.read(File(write_pdf(tmp_path / "a.pdf", pages, **options)), "a")


def texts(document):
    return [document.text_of(block) for block in document.blocks]


def outline(structure):
    return [(heading.level, heading.title, heading.page) for heading in structure.outline]


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_paragraphs_have_page_box_and_style(read, rotate):
    document = read([Text("Wells", y=130, size=16, font="bold"), *paragraph()], paragraph(y=400), rotate=rotate)
    assert texts(document) == ["Wells", SENTENCE, SENTENCE]
    assert [(block.kind, block.page) for block in document.blocks] == [(Kind.PARAGRAPH, page) for page in (1, 1, 2)]
    assert document.blocks[0].style == Style(16, True, False, "Helvetica-Bold")
    assert document.blocks[2].bbox == pytest.approx((100, 488, 625, 533), abs=10)


def test_gaps_indents_and_bullets_start_paragraphs(read):
    indented = [Text(PROSE[0], 75, 186), Text("and so it ends.", 60, 198)]
    bullets = [Text("• First point", y=300), Text("• Second point", y=312)]
    document = read([*paragraph(), *indented, *paragraph(y=230), *bullets])
    assert texts(document) == [SENTENCE, f"{PROSE[0]} and so it ends.", SENTENCE, "• First point", "• Second point"]
    assert document.blocks[-1].kind is Kind.LIST_ITEM


def test_columns_are_read_in_turn_and_a_title_drawn_last_comes_first(read):
    left, right = (
        paragraph([f"{side} column goes on", "for two lines."], x) for side, x in (("Left", 60), ("Right", 320))
    )
    below = paragraph(["More on the left."], 60, 200)
    document = read([*left, *below, *right, Text("A title across both of the columns of the page", y=120, size=16)])
    assert [text.split()[0] for text in texts(document)] == ["A", "Left", "More", "Right"]


def test_hyphens_and_ligatures_are_mended(read):
    lines = [
        "A long-term view of the \x01elds needs some under-",
        "standing of soils and of their equally long-",
        "term use.",
    ]
    assert texts(read(paragraph(lines))) == [
        "A long-term view of the fields needs some understanding of soils and of their equally long-term use."
    ]


def test_furniture_is_dropped_but_titles_at_the_top_are_kept(read):
    titles = ["Rivers", "Lakes", "Wells", "Springs"]
    pages = [
        [
            Text("Annual water report", y=40, size=8),
            Text(title, y=80, font="bold"),
            Text("Draft of 3 May", 20, 500, sideways=True),
            *paragraph(),
            Text(f"Page {number} of 4", 280, 770, 8),
        ]
        for number, title in enumerate(titles, 1)
    ]
    assert texts(read(*pages)) == [text for title in titles for text in (title, SENTENCE)]


def test_rows_of_figures_at_the_foot_of_each_page_are_not_furniture(read):
    pages = [[*paragraph(), Text(f"Total 1,{number}50 and {number * 37}", y=770)] for number in (4, 9, 2, 7)]
    assert read(*pages).text.count("Total") == 4


ROWS = [("Region", "2023", "2024"), ("North", "1,200", "(35)"), ("South <b>", "980", "1,010")]


@pytest.mark.parametrize("by_column", [False, True])
def test_a_table_is_one_block_however_it_is_drawn(read, by_column):
    cells = [Text(cell, 60 + 150 * x, 230 + 14 * y) for y, row in enumerate(ROWS) for x, cell in enumerate(row)]
    cells.sort(key=lambda cell: cell.x if by_column else cell.y)
    document = read([*paragraph(), Text("Table 1. Revenue", y=210), *cells, Text("Source: the survey.", y=280)])
    table = "\n".join(" | ".join(row) for row in ROWS)
    assert texts(document) == [SENTENCE, "Table 1. Revenue", table, "Source: the survey."]
    assert document.blocks[2].kind is Kind.TABLE
    assert "<td>South &lt;b&gt;</td><td>980</td>" in document.blocks[2].markup


def test_contents_are_lines_and_numbers_stay_with_their_titles(read):
    entries = [("1", "Rivers", "3"), ("2", "Lakes", "5"), ("3", "Wells", "8"), ("4", "Springs", "12")]
    page = [
        Text(cell, x, 150 + 14 * y) for y, row in enumerate(entries) for x, cell in zip((60, 90, 500), row, strict=True)
    ]
    assert texts(read(page, [Text("2.1"), Text("Deep wells", 100)])) == [*map(" ".join, entries), "2.1 Deep wells"]


def test_large_images_are_figures_but_icons_and_backgrounds_are_not(read):
    page = [Image(50, 135, 340, 50), *paragraph(), Text("Figure 1. Wells", y=420), Image(60, 200, 300, 200)]
    document = read([*page, Image(500, 600, 16, 16)])
    assert [block.kind for block in document.blocks] == [Kind.PARAGRAPH, Kind.FIGURE, Kind.PARAGRAPH]
    assert document.blocks[1].bbox == (100, 250, 600, 500)


def test_every_bookmark_is_kept_as_its_author_wrote_it(read, tmp_path):
    marks = [(1, "Wells", 3), (2, "未印出", 3), (2, "Blank page", 2), (1, "Nowhere", None), (1, "Rivers", 1)]
    pages = [Text("Rivers", y=130, size=16), *paragraph()], [], [Text("2 Wells", y=130, size=16), *paragraph()]
    document = pickle.loads(pickle.dumps(read(*pages, bookmarks=marks)))
    assert outline(document.structure) == marks == outline(catalogue(tmp_path)["a"].structure())
    assert document.structure.labelled_by == document.labelled_by == "author"
    anchoring = anchor(document.structure, document)
    sections = anchoring.overlay.sections
    assert "2 Wells" in [document.text_of(section.span) for section in sections]
    assert {"未印出", "Nowhere"} <= {lost.text for lost in anchoring.unanchored}
    assert [section.span.start for section in sections] == sorted(section.span.start for section in sections)
    assert read(*pages).blocks == document.blocks


def test_no_bookmarks_is_no_outline(read):
    document = read(paragraph())
    assert document.structure.outline is None
    assert document.overlay.sections is None


def test_a_bookmark_cut_in_the_middle_of_a_character(read):
    assert outline(read(paragraph(), bookmarks=[(1, "Wells \ud83d", 1)]).structure) == [(1, "Wells \ufffd", 1)]


def test_bookmarks_5000_deep(read):
    marks = [(level, f"Level {level}", 1) for level in range(1, 5001)]
    assert outline(read(paragraph(), bookmarks=marks).structure) == marks


@pytest.mark.parametrize("stamp", [[], [Text("Scanned with an app", y=780)]])
def test_a_scan_is_refused_but_its_bookmarks_can_be_read(read, tmp_path, stamp):
    with pytest.raises(InputError, match=r"a\.pdf: .*scan"):
        read([Image(0, 0, 600, 800), *stamp], bookmarks=[(1, "Wells", 1)])
    assert outline(pdf.read_structure(File(tmp_path / "a.pdf"))) == [(1, "Wells", 1)]


def test_a_locked_pdf_is_refused(read):
    with pytest.raises(InputError, match=r"a\.pdf: .*locked"):
        read(paragraph(), locked=True)


@pytest.mark.parametrize("content", [b"", b"plain words", b"%PDF-1.4\n1 0 obj\n<< /Type"])
def test_a_damaged_pdf_is_refused(tmp_path, content):
    (path := tmp_path / "a.PDF").write_bytes(content)
    assert pdf.recognises(File(path))
    with pytest.raises(InputError, match="damaged"):
        pdf.read(File(path), "a")


def test_render_page(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", [paragraph(), [Image(0, 0, 300, 400)]])
    image = Picture.open(BytesIO(pdf.render_page(path, 2, 300))).convert("L")
    assert (image.size, image.getpixel((50, 50)), image.getpixel((250, 350))) == ((300, 400), ord("A"), 255)
    with pytest.raises(InputError, match="no page 3"):
        pdf.render_page(path, 3, 300)


placed_text = st.builds(
    Text,
    st.text("abAB12 .()$•-", min_size=1, max_size=50),
    st.integers(60, 300),
    st.integers(150, 650),
    st.sampled_from([6, 10, 10, 18]),
    st.sampled_from(["regular", "bold"]),
    st.booleans(),
)


@given(st.lists(placed_text, max_size=25))
def test_no_letter_is_lost_or_made_up_wherever_it_stands(tmp_path, parts):
    path = write_pdf(tmp_path / "a.pdf", [[*paragraph(y=130), *parts]])
    document = pdf.read(File(path), "a")
    with pypdfium2.PdfDocument(path) as reference:
        drawn = reference[0].get_textpage().get_text_range()
    assert Counter(re.findall(r"[a-zA-Z]", document.text)) == Counter(re.findall(r"[a-zA-Z]", drawn))
    assert all(0 <= side <= 1000 for block in document.blocks for side in block.bbox)


def test_real_pdfs_keep_their_bookmarks_and_nearly_all_their_words(data):
    paths = sorted((data / "mmlongbench-doc" / "documents").glob("*.pdf"))
    assert sum(len(pdf.read_structure(File(path)).outline) for path in paths) == 688
    for path in [*paths[:2], data / "parsers" / "source-pdf" / "broker-note.pdf"]:
        with pypdfium2.PdfDocument(path) as reference:
            drawn = "".join(page.get_textpage().get_text_range() for page in reference)
        letters, kept = (Counter(filter(str.isalnum, text)) for text in (drawn, pdf.read(File(path), "a").text))
        assert (letters & kept).total() > 0.97 * letters.total()


def test_bookmarks_anchor_on_their_printed_titles(data):
    document = pdf.read(File(data / "mmlongbench-doc" / "documents" / "2312.10997v5.pdf"), "a")
    sections = anchor(document.structure, document).overlay.sections
    assert sum(fold(document.text_of(section.span)).endswith(fold(section.title)) for section in sections) >= 47
