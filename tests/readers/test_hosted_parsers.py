"""Textract, Document AI, Mistral OCR, LlamaParse and GROBID, in shapes that their makers document."""

import pytest

from structlift.errors import InputError
from structlift.readers import catalogue, read
from support.reading import blocks, links, outline, read_as, write


def node(type, id, children="", **more):
    related = {"CHILD": children, **more.pop("related", {})}
    relationships = [{"Type": name, "Ids": ids.split()} for name, ids in related.items() if ids]
    return {"BlockType": type, "Id": id, "Relationships": relationships, **more}


def words(text):
    return [node("WORD", word, Text=word) for word in text.split()]


def reply(blocks, pages=1):
    return {"DocumentMetadata": {"Pages": pages}, "Blocks": blocks}


def test_textract_reads_each_word_once(tmp_path):
    lines = {"l0": "Running", "l1": "Fees", "l2": "Table 1", "l3": "Quay dues", "l4": "West 12", "l5": "Paid"}
    places = [(1, 1, "Quay"), (1, 2, "dues"), (2, 1, "West"), (2, 2, "12")]
    listed = [
        node("PAGE", "page"),
        *(node("LINE", id, text, Text=text) for id, text in lines.items()),
        *words(" ".join(lines.values())),
        node("TABLE", "t", "cQuay cdues cWest c12", related={"MERGED_CELL": "m", "TABLE_TITLE": "tt"}),
        *(node("CELL", f"c{word}", word, RowIndex=row, ColumnIndex=column) for row, column, word in places),
        node("MERGED_CELL", "m", "cQuay cdues", RowIndex=1, ColumnIndex=1, ColumnSpan=2, RowSpan=1),
        node("TABLE_TITLE", "tt", "Table 1"),
        node("KEY_VALUE_SET", "k", "Paid", related={"VALUE": "v"}),
        node("KEY_VALUE_SET", "v", "s"),
        node("SELECTION_ELEMENT", "s", SelectionStatus="SELECTED"),
    ]
    types = {"HEADER": "l0", "TITLE": "l1", "TEXT": "l2", "TABLE": "l3 l4", "KEY_VALUE": "l5"}
    layout = [node(f"LAYOUT_{type}", type, children) for type, children in types.items()]
    rest = [("caption", "Table 1"), ("table", "Quay dues\nWest | 12"), ("paragraph", "Paid ☒")]
    document = read_as(tmp_path, "a.json", reply(listed + layout))
    assert (blocks(document), links(document)) == ([("heading", "Fees"), *rest], [("table", ("Table 1",), (), ())])
    assert blocks(read_as(tmp_path, "a.json", reply(listed))) == [
        ("paragraph", "Running"),
        ("paragraph", "Fees"),
        *rest,
    ]


def test_a_textract_job_in_several_replies(tmp_path):
    for page in range(1, 12):
        listed = [node("PAGE", f"p{page}", Page=page), node("LINE", f"l{page}", Text=str(page), Page=page)]
        write(tmp_path, f"job/{page}", reply(listed, pages=12))
    write(tmp_path, "job/.s3_access_check", "")
    document = read(tmp_path)
    assert (document.id, document.pages, document.text.split()) == ("job", 12, list(map(str, range(1, 12))))
    assert "11 of 12 pages" in document.notices[0]


def test_textracts_console_download(tmp_path):
    write(tmp_path, "a/analyzeDocResponse.json", reply([node("LINE", "l", Text="text")]))
    for name in ("rawText.txt", "layout.csv", "table-1.csv", "keyValues.csv"):
        write(tmp_path, f"a/{name}", "export")
    assert {id: entry.document().text for id, entry in catalogue(tmp_path).items()} == {"a": "text"}


def text_block(text, type="paragraph", *inner):
    return {"text_block": {"text": text, "type_": type, "blocks": list(inner)}, "page_span": {"page_start": 2}}


def test_document_ai_layout(tmp_path):
    rows = {
        "header_rows": [{"cells": [{"blocks": [text_block("Dues")], "col_span": 2}]}],
        "body_rows": [{"cells": [{}, {"blocks": [text_block("12")]}]}],
    }
    listed = {"list_block": {"list_entries": [{"blocks": [text_block("one")]}]}}
    inner = [text_block("7", "footer"), {"table_block": {"caption": "Table 1", **rows}}, listed]
    document = read_as(
        tmp_path, "a.json", {"document": {"document_layout": {"blocks": [text_block("Fees", "heading-2", *inner)]}}}
    )
    assert blocks(document) == [
        ("heading", "Fees"),
        ("caption", "Table 1"),
        ("table", "Dues\n| 12"),
        ("list_item", "one"),
    ]
    assert (outline(document), {block.page for block in document.blocks}) == ([(2, "Fees")], {2})
    assert links(document) == [("table", ("Table 1",), (), ())]


def test_document_ai_shards(tmp_path):
    def anchored(start, end):
        return {"layout": {"textAnchor": {"textSegments": [{"startIndex": str(start), "endIndex": str(end)}]}}}

    table = {"bodyRows": [{"cells": [anchored(2, 4), anchored(4, 6)]}]}
    for shard in (0, 1):
        page = {"pageNumber": shard + 1, **anchored(0, 8), "paragraphs": [anchored(0, 8)], "tables": [table]}
        write(
            tmp_path,
            f"a-{shard}.json",
            {"text": f"é\n{shard}\nb\nz\n", "pages": [page], "shardInfo": {"shardCount": "2"}},
        )
    write(tmp_path, "report-0.json", [{"page_idx": 0, "text": "other"}])
    entries = catalogue(tmp_path)
    assert list(entries) == ["a", "report-0"]
    assert entries["a"].document().text.split("\n\n") == ["é", "0 | b", "z", "é", "1 | b", "z"]
    assert "1 of 2 shards" in read(tmp_path / "a-1.json").notices[0]


def test_mistral_tables_and_images_take_the_place_of_their_links(tmp_path):
    markdown = "## Fees\n![img-0.jpeg](img-0.jpeg)\n\n[tbl-0.md](tbl-0.md)\nAfter"
    page = {"index": 1, "markdown": markdown, "tables": [{"id": "tbl-0.md", "content": "|a|1|\n|-|-|"}]}
    document = read_as(tmp_path, "a.json", {"pages": [page]})
    assert blocks(document) == [("heading", "Fees"), ("figure", ""), ("table", "a | 1"), ("paragraph", "After")]
    assert document.pages == 2


def test_llamaparse_2(tmp_path):
    def page(number, *items):
        return {"page_number": number, "success": True, "page_width": 10, "page_height": 20, "items": items}

    heading = {"type": "heading", "level": 3, "md": "### Fees", "bbox": [{"x": 1, "y": 1, "w": 4, "h": 9}]}
    pages = [
        page(1, {"type": "header", "md": "Running"}, heading, {"type": "table", "rows": [["a", 1.5]]}),
        page(2, {"type": "table", "md": "|b|2|\n|-|-|", "merged_into_page": 1}, {"type": "list", "md": "1. x\n2. y"}),
        {"page_number": 3, "success": False, "error": "timeout"},
    ]
    document = read_as(tmp_path, "a.json", {"job": {}, "items": {"pages": pages}})
    assert document.text == "Fees\n\na | 1.5\n\nb | 2\n\n1. x\n2. y"
    assert (outline(document), document.blocks[0].bbox) == ([(3, "Fees")], (100, 50, 500, 500))
    assert (document.pages, len(document.overlay.joins), document.notices) == (3, 1, ("LlamaParse failed on page 3",))


def test_llamaparse_results_for_several_files_are_not_merged(tmp_path):
    result = {"pages": [{"page": 1, "md": "text", "items": []}]}
    assert read_as(tmp_path, "a.json", [result]).text == "text"
    with pytest.raises(InputError, match="2 files"):
        read_as(tmp_path, "a.json", [result, result])


def test_grobid(tmp_path):
    tei = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Ponds</title></titleStmt>
    </fileDesc></teiHeader><facsimile><surface n="2" lrx="100" lry="200"/></facsimile><text><body>
    <div><head n="2.3." coords="2,10,20,30,40">Leaks</head>
    <p><s>See <ref>[1]</ref> for 10<hi rend="superscript">-4</hi>.</s><s>More.</s></p></div>
    <figure type="table"><head>Table 1 :</head><label>1</label><figDesc>Dues</figDesc>
    <table><row><cell cols="2">a</cell><cell>1</cell></row></table><note>Source: us</note></figure>
    <note place="foot" n="4">Net.</note></body></text></TEI>"""
    write(tmp_path, "a.grobid.tei.xml", tei)
    write(tmp_path, "b_500.txt", "An exception occurred")
    document = read(tmp_path)
    assert (document.id, outline(document)) == ("a", [(1, "Ponds"), (2, "2.3. Leaks")])
    assert blocks(document)[2] == ("paragraph", "See [1] for 10^-4. More.")
    assert (document.blocks[1].page, document.blocks[1].bbox) == (2, (100, 100, 400, 300))
    assert links(document) == [("table", ("Table 1 : Dues",), (), ("Source: us",))]
    assert blocks(document)[-1] == ("footnote", "4 Net.")
