"""Input that is easily read as another figure, or not at all. Each kind is tried in every format that can hold it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.model import DocumentBuilder, Kind
from structlift.readers.markdown import inline_text, plain_text
from structlift.scoring.table.strict import strict_html
from structlift.text.typography import strict_text
from support.reading import blocks, outline, read_as


def cell(html):
    return f"<table><tr><td>{html}</td><td>end</td></tr></table>"


def marker(html):
    block = {"id": "/page/0/Text/0", "block_type": "Text", "html": f"<p>{html}</p>", "bbox": [0, 0, 1, 1]}
    page = {"id": "/page/0/Page/1", "block_type": "Page", "bbox": [0, 0, 9, 9], "children": [block]}
    return {"block_type": "Document", "children": [page]}


def paddle(label, content):
    return {"parsing_res_list": [{"block_label": label, "block_content": content, "block_bbox": [0, 0, 1, 1]}]}


HOLDERS = {
    "markdown": ("a.md", lambda html: f"{html} | end"),
    "pipe table": ("a.md", lambda html: f"|{html}|end|\n|-|-|"),
    "table in markdown": ("a.md", cell),
    "div in markdown": ("a.md", lambda html: f"<div>{html} | end</div>"),
    "html": ("a.html", lambda html: f"<p>{html} | end</p>"),
    "html heading": ("a.html", lambda html: f"<h2>{html} | end</h2>"),
    "html table": ("a.html", cell),
    "marker": ("a.json", lambda html: marker(f"{html} | end")),
    "paddle text": ("a.json", lambda html: paddle("text", f"{html} | end")),
    "paddle table": ("a.json", lambda html: paddle("table", cell(html))),
}
RAISED = [
    ("3 × 10<sup>-4</sup> l", "3 × 10^-4 l"),
    ("10<sup>−</sup><sup>4</sup> l", "10^−4 l"),
    ("10<sup><i>+3</i></sup>", "10^+3"),
    ("2<sup>n+1</sup>", "2^(n+1)"),
    ("470<sup>(2)</sup>, 4<sup>th</sup>, Na<sup>+</sup>", "470 (2), 4th, Na+"),
    ("H<sub>2</sub>O, 101<sub>2</sub>, log<sub>10</sub>5", "H2O, 101_2, log10 5"),
]
MATHML = [
    ("<mfrac><mn>3</mn><mn>4</mn></mfrac>", "3/4"),
    ("<mn>1</mn><mfrac><mn>3</mn><mn>4</mn></mfrac>", "1 3/4"),
    ("<mi>y</mi><mo>=</mo><msup><mi>x</mi><mn>2</mn></msup>", "y=x^2"),
    ("<msup><mn>10</mn><mrow><mo>-</mo><mn>4</mn></mrow></msup>", "10^-4"),
    ("<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac>", r"$\frac{a+1}{2}$"),
    ("<mn>1</mn><mfrac><mn>3</mn><mn>4</mn></mfrac><msup><mi>m</mi><mn>10</mn></msup>", "1 3/4 m^10"),
    ("<msqrt><mn>2</mn></msqrt>", r"$\sqrt{2}$"),
    ("<mfenced><mn>1</mn><mn>2</mn></mfenced>", "(1,2)"),
]
INLINE = [
    *RAISED,
    *((f"is <math>{mathml}</math>", f"is {text}") for mathml, text in MATHML),
    *((text, text) for text in ("<LOD", "a<b", "x<y and y>z", "<LOQ or >ULOQ", "p<0.05", "the <unk> token")),
    ('is <span style="DISPLAY: none">000<b>815</b></span>815', "is 815"),
    ('10<span style="vertical-align: super">2</span> m', "10^2 m"),
    ("3<sup>1</sup>/<sub>2</sub>%", "3 1/2%"),
    ("was <del>10</del>12", "was 10 12"),
    ("a<style>p {}</style> b", "a b"),
    ("is <span hidden>9</span>8<span style='visibility:hidden'>)</span>", "is 8"),
    ('is <span title="none hidden here">9</span>', "is 9"),
    ('a <input type="checkbox" checked> b <input type="checkbox"> c <input value="47">', "a ☒ b ☐ c 47"),
]


@pytest.mark.parametrize("holder", HOLDERS)
def test_inline_html(tmp_path, holder):
    name, wrapped = HOLDERS[holder]
    for html, expected in INLINE:
        assert " ".join(read_as(tmp_path, name, wrapped(html)).text.split()) == f"{expected} | end"


def test_jats_formulas(tmp_path):
    def article(body):
        return read_as(tmp_path, "a.nxml", f'<article xmlns:m="urn:m"><body>{body}</body></article>')

    for mathml, text in MATHML:
        assert article(f"<p><inline-formula><m:math>{mathml}</m:math></inline-formula></p>").text == text
    for html, text in RAISED:
        assert article(f"<p>{html}</p>").text == text
    numbered = f"<disp-formula><label>(1)</label><m:math>{MATHML[2][0]}</m:math></disp-formula>"
    assert blocks(article(numbered)) == [("formula", "y=x^2"), ("paragraph", "(1)")]


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"$3 \times 1 0^{- 4}$", "3 × 10^-4"),
        ("470 $ ^{2} $", "470 ^2"),
        (r"$5 \quad 6$", "5 6"),
        (r"$30^\circ$", "30°"),
        ("$x$ and $f(a, b)$", "x and f(a, b)"),
    ],
)
def test_latex(tmp_path, latex, expected):
    for source in (f"{latex} | end", cell(latex), rf"\begin{{tabular}}{{ll}}{latex} & end\end{{tabular}}"):
        assert " ".join(read_as(tmp_path, "a.md", source).text.split()) == f"{expected} | end"


def test_strict_scores_compare_what_is_raised_and_not_its_notation():
    assert strict_html(cell("10<sup>-4</sup>")) == strict_html(cell("10⁻⁴")) != strict_html(cell("10-4"))
    assert strict_html(cell("10<sup>2</sup>")) == strict_html(cell("10²")) != strict_html(cell("102"))
    assert strict_html(cell("CO<sub>2</sub>")) == strict_html(cell("CO₂"))
    assert strict_text("1½") == strict_text("1 1/2") != strict_text("11/2")


def test_style_sheets(tmp_path):
    page = """<style>.key, .tab {display: none} .tab.open {display: block} .wide {display: none} p::after {display:none}
    @media (min-width: 9em) {.wide {display: inline}} @media print {p {display: none}} body {display: none}</style>
    <p><span class=key>0</span>1 <i class=tab>x</i><i class="tab open">2</i> <i class=wide>3</i>
    <i class=key style="display:inline">4</i> 5<span style="position:relative;top:-3pt">6</span></p>
    <table><tr><td style="display:none">x<td style="visibility:hidden">y<td>7<script>z</script><tr><td>8<td>9</table>"""
    assert read_as(tmp_path, "a.html", page).text == "1 2 3 4 5^6\n\n| 7\n8 | 9"


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<div data-x>a</div><div itemprop>b <a download>c</a></div>", "a\n\nb c"),
        ('<p><i style="position:absolute;left:-9999px">Skip</i>a</p>', "a"),
        ('<p style="visibility:hidden">a<i style="visibility:visible">b</i>c</p>', "b"),
        ('<i style="display:none"><math alttext="x^{2}"></math></i>', "x^2"),
        ('<i><b><math alttext="x^{2}"></math></b><b aria-hidden="true">x2</b></i>', "x^2"),
        ("<ol type=a start=2><li>x</ol><ol reversed><li>y<li>z</ol>", "b. x\n\n2. y\n\n1. z"),
        ("<select><option>a<option selected>b</select>", "b"),
    ],
)
def test_what_a_browser_shows(tmp_path, page, text):
    assert read_as(tmp_path, "a.html", page).text == text


def test_display_formulas_and_images_within_a_paragraph(tmp_path):
    found = blocks(read_as(tmp_path, "a.md", 'So $$x$$ and\n<img src="a">\n![10<sup>2</sup>](b)'))
    assert found == [("paragraph", "So"), ("formula", "x"), ("paragraph", "and"), ("figure", ""), ("figure", "10^2")]


def test_a_hidden_stretch_of_markdown(tmp_path):
    assert read_as(tmp_path, "a.md", "a\n\n<div hidden>\n\n# b\n\n<div>c</div>\n</div>\n\nd").text == "a\n\nd"


SIGNS = [
    "Net\n1,798\n-\n1,798\n(688)\n-\n-",
    "Age\n> 65\n+ 5%\n>=3",
    "US$5 million (C$ 6), or US$m and HK$m",
    "from $5-$(6), in ($) and ($)",
    "5%~10%，20%~30%",
    "a*b*c and snake_case_name",
    "* p<0.05",
    "Loss[a](1,200)",
    "[1]: Estimated",
    "p<0.05 and n>3, <LOD",
]


@pytest.mark.parametrize("text", SIGNS)
def test_signs_that_only_look_like_markup(tmp_path, text):
    assert inline_text(text) == plain_text(text) == read_as(tmp_path, "a.txt", text).text == text
    assert outline(read_as(tmp_path, "a.md", text)) == []


def test_money_in_bold_and_in_cells():
    assert plain_text("**$5** and **$6**, $7 for $x^{2}$") == "$5 and $6, $7 for x^2"
    assert plain_text("|$|1|$|2|\n|-|-|-|-|\n|$5|a|6$|b|") == "$ | 1 | $ | 2\n$5 | a | 6$ | b"


@given(
    st.lists(st.sampled_from(["$5", "$ 6", "US$7", "(8)", "-", "+", ">", "<", "a_b", "9%", "and", "1."]), min_size=1),
    st.data(),
)
def test_a_parsers_block_keeps_every_sign(words, drawn):
    text = "".join(word + drawn.draw(st.sampled_from(" \n")) for word in words)
    assert inline_text(text).split() == text.split()


def test_a_text_file_is_plain_unless_it_is_plainly_markdown(tmp_path):
    text = "Total\n-----\n# of shares\n* 2 __a__ <b>\n\nNext"
    document = read_as(tmp_path, "a.txt", f"{text}\fLast\f")
    assert (document.format, document.text, document.pages, outline(document)) == ("text", f"{text}\n\nLast", 2, [])
    assert outline(read_as(tmp_path, "a.txt", "Text\n\n## Costs\n\nMore")) == [(2, "Costs")]


def test_headings_below_the_sixth_level(tmp_path):
    assert outline(read_as(tmp_path, "a.md", "###### A\ntext\n####### *B*\n```\n####### c\n```")) == [
        (6, "A"),
        (7, "B"),
    ]
    assert outline(read_as(tmp_path, "a.html", "<h6>A</h6><h7>B</h7>")) == [(6, "A"), (7, "B")]


@pytest.mark.parametrize(
    "html",
    ['<div style="a: b">Figure 1</div>', '<img src="a.png">', "<center>A</center>", "<p>A</p>", "<br>", "</div>"],
)
@pytest.mark.parametrize("after", ["## Tides", "|a|b|\n|-|-|\n|1|2|", "- **one**", "$$\nx\n$$"])
def test_markdown_goes_on_right_after_a_line_of_html(tmp_path, html, after):
    tight, loose = (read_as(tmp_path, "a.md", gap.join(["# A", html, after])) for gap in ("\n", "\n\n"))
    assert tight == loose


def test_an_html_heading_over_several_lines_stays_whole(tmp_path):
    assert outline(read_as(tmp_path, "a.md", "<h1>\n<b></b>\nTitle\n</h1>\n## Next")) == [(1, "Title"), (2, "Next")]


@pytest.mark.parametrize(
    ("box", "kept"),
    [((0, 0, 1e308, 5), None), ((0, float("nan"), 1, 1), None), ((-3, 9, 1002, 2), (0, 2, 1000, 9))],
)
def test_boxes_off_the_page(box, kept):
    builder = DocumentBuilder()
    builder.add(Kind.PARAGRAPH, "text", 1, box)
    assert builder.build("a", "a").blocks[0].bbox == kept
