import random
import re
import zipfile
from contextlib import suppress

import pytest

from structlift.errors import InputError
from structlift.model import Kind
from structlift.readers import read
from structlift.readers.docx import package
from structlift.readers.list_numbers import spelled
from support.reading import blocks, links, outline, read_as
from support.word_files import STRICT, TRANSITIONAL, docx, paragraph, run

STYLES = """<style styleId="a"><name val="heading 1"/><pPr><numPr><numId val="1"/></numPr></pPr></style>
<style styleId="b"><name val="Mine"/><pPr><outlineLvl val="1"/><numPr><numId val="1"/></numPr></pPr></style>
<style styleId="toc"><name val="TOC Heading"/><basedOn val="a"/><pPr><outlineLvl val="9"/>
<numPr><numId val="0"/></numPr>
</pPr></style><style styleId="c"><name val="caption"/><basedOn val="c"/></style>
<style styleId="up"><rPr><vertAlign val="superscript"/></rPr></style>"""
NUMBERING = """<abstractNum abstractNumId="0"><lvl ilvl="0"><start val="1"/><numFmt val="upperRoman"/>
<lvlText val="%1."/></lvl>
<lvl ilvl="1"><start val="1"/><numFmt val="lowerLetter"/><pStyle val="b"/><lvlText val="%1.%2"/></lvl>
</abstractNum><num numId="1"><abstractNumId val="0"/></num>
<num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="9"/></lvlOverride></num>"""


def styled(text, style, more=""):
    return paragraph(text, f'<pStyle val="{style}"/>{more}')


def cell(content, settings=""):
    return f"<tc><tcPr>{settings}</tcPr>{content if '<' in content else paragraph(content)}</tc>"


@pytest.fixture
def word(tmp_path):
    return lambda body, **parts: read_as(tmp_path, "a.docx", docx(body, styles=STYLES, numbering=NUMBERING, **parts))


@pytest.mark.parametrize("namespace", [TRANSITIONAL, STRICT])
def test_headings_have_their_levels_and_printed_numbers(word, namespace):
    body = "".join(map(styled, ("Contents", "A", "B", "C", "D", "E"), ("toc", "a", "b", "b", "a", "b")))
    document = word(body + styled("F", "a", '<numPr><numId val="2"/></numPr>') * 2, namespace=namespace)
    titles = ["I. A", "I.a B", "I.b C", "II. D", "II.a E", "IX. F", "X. F"]
    assert outline(document) == list(zip([1, 2, 2, 1, 2, 1, 1], titles, strict=True))
    assert (blocks(document)[0], document.labelled_by) == (("paragraph", "Contents"), "author")


def test_number_formats():
    formats = ["lowerLetter", "lowerRoman", "chineseCounting", "decimal", "none"]
    assert [spelled(28, format) for format in formats] == ["bb", "xxviii", "二十八", "28", ""]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (run("10") + run("-", '<rStyle val="up"/>') + run("4", '<vertAlign val="superscript"/>'), "10^-4"),
        (f"<del>{run('1')}</del><ins>{run('2')}</ins><moveFrom>{run('3')}</moveFrom>", "2"),
        (run("1", "<vanish/>") + run("2", '<vanish val="0"/>'), "2"),
        (f"<r><instrText>SEQ Table</instrText></r><sdt><sdtContent>{run('7')}</sdtContent></sdt>", "7"),
        (
            '<r><t>5</t><sym font="Symbol" char="F0B3"/><noBreakHyphen/></r>' + run("m", '<rFonts ascii="Symbol"/>'),
            "5≥-μ",
        ),
        ('<r><fldChar><ffData><checkBox><default val="0"/><checked/></checkBox></ffData></fldChar></r>', "☒"),
        (f"{run('1 ')}<oMath><f><num>{run('3')}</num><den>{run('4')}</den></f></oMath>", "1 3/4"),
        (f"{run('1')}<oMath><f><num>{run('3')}</num><den>{run('4')}</den></f></oMath>", "1 3/4"),
        (f"<oMath><sSup><e>{run('x')}</e><sup>{run('2')}</sup></sSup></oMath>", "x^2"),
        (f"<AlternateContent><Choice>{run('a')}</Choice><Fallback>{run('a')}</Fallback></AlternateContent>", "a"),
    ],
)
def test_a_line_is_what_word_shows(word, content, expected):
    assert word(paragraph(content)).text == expected
    assert word(f"<tbl><tr>{cell(paragraph(content))}</tr></tbl>").text == expected


def test_footnotes_and_text_boxes_follow_their_paragraph(word):
    box = f"<r><drawing><txbxContent>{paragraph('Boxed')}</txbxContent></drawing></r>"
    body = paragraph(f'{run("$470")}<r><footnoteReference id="7"/></r>{box}')
    document = word(body, footnotes=f'<footnote id="7">{paragraph("Net.")}</footnote>')
    assert blocks(document) == [("paragraph", "$470^1"), ("paragraph", "Boxed"), ("footnote", "1 Net.")]


def test_merged_cells_inner_tables_and_captions(word):
    inner = f"<tbl><tr>{cell('x')}{cell('y')}</tr></tbl>"
    rows = [
        cell("a", '<vMerge val="restart"/>') + cell("b", '<gridSpan val="2"/>'),
        cell("", "<vMerge/>") + cell(inner) + cell("c"),
        '<trPr><gridBefore val="2"/></trPr>' + cell("d"),
        "<trPr><del/></trPr>" + cell("gone"),
    ]
    table = f"<tbl>{''.join(f'<tr>{row}</tr>' for row in rows)}</tbl>"
    document = word("<p><r><drawing/></r></p>" + styled("Table 1. Fees", "c") + table)
    assert blocks(document)[-1] == ("table", "a | b\n| x y | c\n|  | d")
    assert document.blocks[-1].markup.startswith('<table><tr><td rowspan="2">a</td><td colspan="2">b</td>')
    assert links(document) == [("figure", (), (), ()), ("table", ("Table 1. Fees",), (), ())]


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"\xd0\xcf\x11\xe0 and more", "password"), (docx("<p/>")[:-30], "damaged"), (docx("<p>"), "not valid XML")],
    ids=range(3),
)
def test_bad_files_are_named_with_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"a.docx.*{cause}"):
        read_as(tmp_path, "a.docx", content)


def test_a_part_that_unpacks_past_the_limit_is_refused(word, monkeypatch):
    monkeypatch.setattr(package, "_PART_BYTES", 10_000)
    with pytest.raises(InputError, match="the limit is 10,000"):
        word("<p/>" * 5000)


def test_computed_numbers_agree_with_the_contents_list_that_word_wrote(data):
    document = read(data / "parsers-2/docx/mineru-demo.docx")
    headings = [title.split()[0] for _, title in outline(document)[1:]]
    body = next(block for block in document.blocks[1:] if block.kind is Kind.HEADING)
    listed = re.findall(r"^\d[\d.]*(?= .* \w+$)", document.text[: body.start], re.MULTILINE)
    assert len(listed) > 30
    assert [number for number in headings if number[0].isdigit()] == listed


def test_damaged_files(data, tmp_path, rounds=10):
    chance = random.Random(0)
    with zipfile.ZipFile(data / "parsers-2/docx/mineru-demo.docx") as archive:
        parts = {name: archive.read(f"word/{name}.xml").decode() for name in ("document", "styles", "numbering")}
    for _ in range(rounds):
        with zipfile.ZipFile(tmp_path / "a.docx", "w") as archive:
            for name, xml in parts.items():
                pieces = re.split(r'(?<=:val=")([^"]*)', xml)
                for at in chance.sample(range(1, len(pieces), 2), 8):
                    pieces[at] = chance.choice(["", "x", "-1", "0", "99999999999"])
                archive.writestr(f"word/{name}.xml", "".join(pieces))
        with suppress(InputError):
            assert read(tmp_path / "a.docx").blocks
        whole = bytearray(docx(paragraph("text")))
        whole[chance.randrange(len(whole))] = chance.randrange(256)
        with suppress(InputError):
            assert read_as(tmp_path, "b.docx", bytes(whole)).text == "text"
