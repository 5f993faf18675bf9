import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.errors import LimitError
from structlift.readers.latex_tables import latex_rows
from structlift.readers.tables import Cell, html_rows, table_html, table_text
from support.reading import blocks, links, read_as

TEXTS = st.lists(st.sampled_from(["a", "营", " ", "\n", "\u00a0", "&", "<", ">", "|", "$5", r"\%"]), max_size=3).map(
    "".join
)
SPANS = st.sampled_from([1, 1, 1, 2, 3])
ROWS = st.lists(st.lists(st.builds(Cell, TEXTS, SPANS, SPANS), min_size=1, max_size=4), min_size=1, max_size=4)


def html_text(html):
    return table_text(html_rows(html))


def test_spans_keep_cells_in_their_columns():
    html = '<table><tr><td rowspan="2">A</td><td colspan=2>B</td></tr><tr><td>c</td><td>|d|</td></tr></table>'
    assert html_text(html) == "A | B\n| c | |d|"


def test_sections_and_header_cells_change_nothing():
    dressed = "<table><thead><tr><th>a</th></tr></thead><tbody><tr><td><b>b</b></td></tr></tbody></table>"
    assert html_rows(dressed) == html_rows("<table><tr><td>a</td></tr><tr><td>b</td></tr></table>")


def test_cells_outside_rows_and_inside_cells_are_kept():
    html = "<table><thead><th>a</th><th>b</th></thead><tr><td><table><tr><td>c</td><td>d</td></tr></table></td></table>"
    assert html_text(html) == "a | b\nc d"


def test_latex_spans_become_html_spans():
    rows = latex_rows(r"\begin{tabular}{lll}\multirow{2}{*}{A} & \multicolumn{2}{c}{B}\\ & c & d\\\end{tabular}")
    assert rows == [[Cell("A", 1, 2), Cell("B", 2)], [Cell("c"), Cell("d")]]


def test_a_spanning_cell_that_lost_its_separator_leaves_no_markup():
    rows = latex_rows(r"\begin{tabular}{l} a \multicolumn{2}{|l|}{\multirow{2}{*}{b}} c \end{tabular}")
    assert rows == [[Cell("a b c")]]


@pytest.mark.parametrize("end", ["\\end{aligned}", ""])
def test_lines_of_mathematics_stay_in_their_cell_even_if_not_closed(end):
    cell = r"$$\begin{aligned} & \text{May } 3 1 \\ & 2020 " + end + "$$"
    assert (
        table_text(latex_rows(rf"\begin{{tabular}}{{ll}} {cell} & b \\ c & d \end{{tabular}}"))
        == "May 31 2020 | b\nc | d"
    )


@pytest.mark.parametrize(
    ("name", "wrapped"),
    [("a.html", str), ("a.json", lambda html: [[{"label": "table", "bbox_2d": None, "content": html}]])],
)
def test_text_outside_the_cells_is_kept(tmp_path, name, wrapped):
    html = f'Before<table class="{"x" * 300}"><tr><td>a</td></tr><caption>Table<br>1</caption>Loose</table>'
    document = read_as(tmp_path, name, wrapped(html))
    assert blocks(document) == [("paragraph", "Before"), ("caption", "Table 1"), ("table", "a"), ("paragraph", "Loose")]
    assert links(document) == [("table", ("Table 1",), (), ())]


@given(ROWS, st.sampled_from([("", ""), ("td", "th"), ("</td>", " </td>\n"), ('"', "")]))
def test_the_spelling_of_the_html_changes_nothing(rows, respelling):
    assert html_text(table_html(rows).replace(*respelling)) == html_text(table_html(rows))


def test_a_huge_span_is_capped():
    assert html_text('<table><tr><td colspan="999999999" rowspan="999999999">a</td><td>b</td></tr></table>') == "a | b"


@pytest.mark.parametrize(
    "rows",
    ["<tr>" + "<td>x</td>" * 100_001 + "</tr>", "<tr><td colspan=1000 rowspan=1000>x</td></tr>" * 5000],
    ids=["cells", "spans"],
)
def test_a_table_past_the_limits_is_refused(rows):
    with pytest.raises(LimitError, match="the limit is"):
        html_text(f"<table>{rows}</table>")
