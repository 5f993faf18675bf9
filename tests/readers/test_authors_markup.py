"""HTML, JATS and QASPER, whose structure is their authors'."""

import pytest
from lxml import etree

from structlift.errors import InputError
from structlift.model import Kind
from structlift.readers import catalogue
from structlift.text.apparatus import is_source
from support.reading import blocks, links, outline, read_as, write

ARTICLE = """<!DOCTYPE article SYSTEM "absent.dtd"><article><front><article-meta>
<title-group><article-title>A <italic>trial</italic></article-title></title-group>
<abstract><p>Short&nbsp;text.</p></abstract></article-meta></front><body>
<sec><label>1</label><title>Methods</title><sec><sec><title>Deep</title>
<p>See <xref rid="f">Figure 1</xref><table-wrap><label>Table 1</label><caption><title>Doses</title></caption>
<table><tr><td>a</td><td>1<sup>b</sup></td></tr></table>
<table-wrap-foot><fn><label>b</label><p>In mg.</p></fn><p>Source: us</p></table-wrap-foot></table-wrap> for more.</p>
<p>Last.</p></sec></sec></sec></body>
<floats-group><fig id="f"><label>Figure 1</label><caption><p>Flow</p></caption></fig></floats-group></article>"""


def test_html(tmp_path):
    page = """<html><head><title>tab</title><style>p{}</style></head><body><nav>Menu</nav>
    <h1>Guide <a href="#g">¶</a></h1>loose <b>words</b><p>two
    lines<br>and a <img alt="icon"> icon</p><ol start="3"><li><p>three</p><li>four</ol><pre>a\n  b</pre>
    <figure><img src="a"><img src="b"><figcaption>Figure 1. <p>Map</p></figcaption></figure>
    <table><caption>Table 1</caption><tr><td>$5</td><td>$6</td></tr></table><footer>Imprint</footer></body></html>"""
    document = read_as(tmp_path, "a.html", page)
    assert blocks(document) == [
        ("heading", "Guide"),
        ("paragraph", "loose words"),
        ("paragraph", "two lines\nand a icon"),
        ("list_item", "3. three"),
        ("list_item", "4. four"),
        ("code", "a\n  b"),
        ("figure", ""),
        ("caption", "Figure 1. Map"),
        ("caption", "Table 1"),
        ("table", "$5 | $6"),
    ]
    assert links(document) == [("figure", ("Figure 1. Map",), (), ()), ("table", ("Table 1",), (), ())]
    assert document.labelled_by == "author"


def test_html_too_deep_to_parse_is_refused_and_not_cut_short(tmp_path):
    with pytest.raises(InputError, match="nested too deeply"):
        read_as(tmp_path, "a.html", "<div>" * 5000 + "text")


def test_jats(tmp_path):
    document = read_as(tmp_path, "a.nxml", ARTICLE)
    assert outline(document) == [(1, "A trial"), (1, "Abstract"), (1, "1 Methods"), (2, "Deep")]
    assert [text for kind, text in blocks(document) if kind == "paragraph"] == [
        "Short text.",
        "See Figure 1 for more.",
        "Last.",
    ]
    assert links(document) == [
        ("table", ("Table 1 Doses",), ("b In mg.",), ("Source: us",)),
        ("figure", ("Figure 1 Flow",), (), ()),
    ]
    assert blocks(document)[-1] == ("paragraph", "Last.")


def test_xml_entities_are_neither_fetched_nor_expanded(tmp_path):
    secret = write(tmp_path, "secret", "password")
    entities = f'<!ENTITY file SYSTEM "{secret.as_uri()}"><!ENTITY a "ha"><!ENTITY b "&a;&a;">'
    article = f"<!DOCTYPE article [{entities}]><article><body><p>&file; &b;</p></body></article>"
    assert read_as(tmp_path, "a.xml", article).text == "&file; &b;"


def test_an_entity_bomb_is_refused(tmp_path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    with pytest.raises(InputError, match="not valid XML"):
        read_as(tmp_path, "a.xml", f'<!DOCTYPE article [<!ENTITY e0 "ha">{entities}]><article id="&e12;"/>')


def test_real_articles_have_the_publishers_figures_tables_and_notes(data):
    entries = catalogue(data / "evidence-inference")
    assert len(entries) == 100
    for entry in list(entries.values())[::3]:
        tree, found = etree.parse(entry.paths[0]), entry.structure().links
        assert sum(link.object == "figure" for link in found) == len(tree.xpath("//fig"))
        assert sum(link.object == "table" and bool(link.caption) for link in found) == len(tree.xpath("//table"))
        assert sum(bool(link.note) for link in found) == len(tree.xpath("//table-wrap[table-wrap-foot]//table"))


def test_qasper_infers_missing_parents(tmp_path):
    names = ["A ::: B", "A ::: C ::: D", None, "E"]
    paper = {
        "title": "T",
        "abstract": "Short.",
        "full_text": [{"section_name": name, "paragraphs": ["Text.", ""]} for name in names],
        "figures_and_tables": [{"file": "2-Table1-1.png", "caption": "Table 1: X"}],
    }
    document = read_as(tmp_path, "papers.json", {"1909.00091": paper})
    assert (document.id, document.labelled_by) == ("1909.00091", "author")
    assert outline(document) == [(1, "T"), (1, "Abstract"), (1, "A"), (2, "B"), (2, "C"), (3, "D"), (1, "E")]
    assert links(document) == [("table", ("Table 1: X",), (), ())]
    assert sum(block.kind is Kind.PARAGRAPH for block in document.blocks) == 5


@pytest.mark.parametrize(
    "text", ["Source: IEA", "(Sources: a, b)", "SOURCE. IEA", "资料来源：公司年报", "Adapted from Li"]
)
def test_source_lines(text):
    assert is_source(text)


@pytest.mark.parametrize(
    "text", ["Sources of revenue grew.", "Source code is free.", "Note: see the source: IEA", "来源于此"]
)
def test_other_lines(text):
    assert not is_source(text)
