import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.model import parents
from structlift.readers.markdown import plain_text
from support.reading import blocks, outline, read_as


@pytest.fixture
def markdown(tmp_path):
    return lambda text: read_as(tmp_path, "a.md", text)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("**Bold** and _leaning_ [link](http://x) `a*b`", [("paragraph", "Bold and leaning link a*b")]),
        ("```\n# not a heading\n<table></table>\n```", [("code", "# not a heading\n<table></table>")]),
        ("-   one\n- <b></b> two\n\n7) three", [("list_item", t) for t in ("- one", "- two", "7) three")]),
        ("---\ntitle: T\ntags:\n- a\n---\nBody", [("paragraph", "Body")]),
        ("---\nNote: kept\n\nBody text\n\n---\n", [("paragraph", "Note: kept"), ("paragraph", "Body text")]),
        ("|a|b|\n|-|-|\n|1|2|**3**|- 4|", [("table", "a | b\n1 | 2 | 3 | - 4")]),
        ("a|b\n-|-\n1|2|3\n4|", [("table", "a | b\n1 | 2 | 3\n4")]),
        ("|a|b|\n|-|-|\n|1|2|\nSource: us", [("table", "a | b\n1 | 2"), ("paragraph", "Source: us")]),
        ("<table><tr><td>a\n\n</td><td>b</td></tr></table>", [("table", "a | b")]),
        ("<table><tr><td>a</td><td>cut\n\n# Next", [("table", "a | cut"), ("heading", "Next")]),
        ("<table><caption>T</caption><tr><td>a</td></tr></table>", [("caption", "T"), ("table", "a")]),
        (r"\begin{tabular}{ll} a & $\mathbf{1 , 0 5 6}$ \\ \end{tabular}", [("table", "a | 1,056")]),
        (
            "$$\na\n$$ (1)\n\n# H\n\n$$\nb\n$$",
            [("formula", "a"), ("paragraph", "(1)"), ("heading", "H"), ("formula", "b")],
        ),
        ("\\[\nx^2\n\\]", [("formula", "x^2")]),
        ("It costs $5 or $6, and US$7-$8.", [("paragraph", "It costs $5 or $6, and US$7-$8.")]),
        ("2*3*4 is 24; 10~20，30~40", [("paragraph", "2*3*4 is 24; 10~20，30~40")]),
        ("if a<b and c>d use <bucket-name>", [("paragraph", "if a<b and c>d use <bucket-name>")]),
        ("<bucket-name>\nis yours", [("paragraph", "<bucket-name>\nis yours")]),
        ("10<sup>3</sup> m[^1]\n\n[^1]: Metres", [("paragraph", "10^3 m^1"), ("footnote", "1 Metres")]),
        ("<div><h2>T</h2><p>a</p><p>b</p></div>", [("heading", "T"), ("paragraph", "a"), ("paragraph", "b")]),
        ("m<sup>2 </sup>wide", [("paragraph", "m^2 wide")]),
        ("<sup>a</sup> Note", [("paragraph", "^a Note")]),
        ("**注意：**内容 `x**(y)**z`", [("paragraph", "注意：内容 x**(y)**z")]),
        ("<table>no cells</table>", [("table", "no cells")]),
        ("![Map](m.png)\n\n<!-- image -->", [("figure", "Map"), ("figure", "")]),
        ("#\u00a0Typed on a Mac", [("heading", "Typed on a Mac")]),
        ("```markdown\n# T\n\ntext```", [("heading", "T"), ("paragraph", "text")]),
        ("\n```md\n---\na: b\n---\n# Cut short", [("heading", "Cut short")]),
        (
            "```markdown\n# T\n```\n# a\n```\n```sh\n# b\n```\n```\n",
            [("heading", "T"), ("code", "# a"), ("code", "# b")],
        ),
        ("```markdown\n# Example\n```\n\nProse", [("code", "# Example"), ("paragraph", "Prose")]),
        ("```md\n# A\n```\nb\n```sh\nc\n```", [("code", "# A"), ("paragraph", "b"), ("code", "c")]),
        ("```tex\n\\section{A}\n```", [("code", "\\section{A}")]),
        ("\\footnotetext{\n${ }^{1}$ See\n}\nb", [("footnote", "^1 See"), ("paragraph", "b")]),
        ("\\author{\nA \\\\ B\n}\n\\begin{abstract}\nc\n\\end{abstract}", [("paragraph", "A B"), ("paragraph", "c")]),
        (
            "\\begin{figure}[h]\n\\includegraphics[width=1cm]{a.png}\n\\caption{Fig. 1}\n\\end{figure}",
            [("figure", ""), ("caption", "Fig. 1")],
        ),
        ("<chart>\n\\begin{tabular}{ll} a & b \\\\ c & cut\n\n</chart>", [("table", "a | b\nc | cut")]),
        (
            "<table>Unit: <b>k</b>m<tr><td>a</td></tr><p>Note</p><caption>T</caption></table>",
            [("paragraph", "Unit: km"), ("caption", "T"), ("table", "a"), ("paragraph", "Note")],
        ),
        ("# \n\ntext", [("heading", ""), ("paragraph", "text")]),
    ],
)
def test_blocks(markdown, source, expected):
    assert blocks(markdown(source)) == expected


@pytest.mark.parametrize(
    ("source", "pages", "count"),
    [
        ("<!-- page 1 -->\na\n\n<!-- page 3 -->\nb", [1, 3], 3),
        ("<!-- page 0 -->\na\n\n<!-- page 1 -->\nb", [1, 2], 2),
        ("a\n\n--- end of page.page_number=1 ---\n\nb\n\n--- end of page.page_number=2 ---\n", [1, 2], 2),
        ("a\n\n--- end of page=0 ---\n\nb\n\n--- end of page=1 ---\n", [1, 2], 2),
        ("{0}------------\n\na\n\n{1}------------\n\nb", [1, 2], 2),
        ("<!-- page 1 -->\n```markdown\na\n```\n<!-- page 2 -->\n```markdown\nb\n```", [1, 2], 2),
        ("a\fb\f", [1, 2], 2),
        ("a\n<!-- PageBreak -->\nb", [1, 2], 2),
        ("a\n\nb", [None, None], 0),
    ],
)
def test_page_marks(markdown, source, pages, count):
    document = markdown(source)
    assert ([block.page for block in document.blocks], document.pages, document.text) == (pages, count, "a\n\nb")


def test_latex_sections_are_headings(markdown):
    document = markdown("\\title{\nA\nstudy\n}\nText\n\\section*{1. \\textbf{R\\&D} in C#}\n\\subsection{Of $x^{2}$}")
    assert outline(document) == [(1, "A study"), (2, "1. R&D in C#"), (3, "Of x^2")]
    assert document.text == "A study\n\nText\n\n1. R&D in C#\n\nOf x^2"


def test_skipped_levels_get_the_right_ancestors(markdown):
    assert parents(level for level, _ in outline(markdown("# A\n### B\n## C"))) == [-1, 0, 0]


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_byte_order_marks_and_line_ends_change_nothing(markdown, encoding, line_end):
    source = "---\na: b\n---\n# Été\n\none\ntwo\n\n|a|\n|-|\n|1|\n"
    assert markdown(source.replace("\n", line_end).encode(encoding)) == markdown(source)


@pytest.mark.parametrize(
    "unit",
    [
        "> ",
        "- ",
        "a <table>",
        "<table ",
        "\\begin{tabular}",
        "\\(",
        "\n\\[",
        "$",
        "$$\n",
        "`",
        "*a ",
        "[",
        "<!-- ",
        "|",
        "```md\n",
        "\n\\title{",
    ],
)
def test_long_runs_of_markup_keep_the_text(markdown, unit):
    assert "end" in markdown(unit * 10_000 + " x\n\nend").text


@given(
    st.lists(st.sampled_from(["# ", "- ", "1. ", "> ", "**", "*", "|", "\n", "\n\n", "|-|-|\n", "$$", "$", "W", "W"]))
)
def test_no_word_is_lost_or_repeated(pieces):
    source = "".join(f" w{number} " if piece == "W" else piece for number, piece in enumerate(pieces))
    assert re.findall(r"w\d+", plain_text(source)) == re.findall(r"w\d+", source)
