"""A reader's loss would be charged to the parser. What cannot be read is named, and nothing stale is served."""

import json
import re
from collections import Counter

import pytest
from lxml import etree

from structlift.errors import InputError
from structlift.readers import catalogue, read, skipped_files
from structlift.readers.census import count
from structlift.readers.files import File
from structlift.readers.markdown import plain_text
from support.command import structlift_json
from support.reading import blocks, outline, read_as, write


def tokens(text):
    return Counter(re.findall(r"\d+(?:[.,]\d+)*|[a-zA-Z]+|[^\W\d_]", text))


def own_markdown(stored):
    """The Markdown, or else the plain text, that a parser's JSON holds beside its blocks."""
    if "result" in stored:
        return stored["result"].get("markdown")
    if "Blocks" in stored:
        by_id = {block["Id"]: block for block in stored["Blocks"]}
        layout = [b for b in stored["Blocks"] if re.match("LAYOUT_(?!HEADER|FOOTER|PAGE|LIST)", b["BlockType"])]
        return "\n\n".join(by_id[id]["Text"] for block in layout for id in block["Relationships"][0]["Ids"])
    if "mimeType" in stored:
        return stored["text"]
    if (azure := stored.get("analyzeResult", stored)).get("contentFormat") == "markdown":
        return re.sub(":(un)?selected:", "", azure["content"])
    pages = stored["pages"] if isinstance(stored.get("pages"), list) else []
    texts = [page.get("md") or page.get("markdown") or "" for page in pages]
    texts += [table.get("content", "") for page in pages for table in page.get("tables") or ()]
    return re.sub(r"\[(?:img|tbl)-\d+\.\w+\]\(.*?\)", "", "\n\n".join(texts)).strip()


def test_a_parsers_json_covers_its_own_markdown(data):
    pairs = {}
    for path in data.glob("parsers*/*/*.json"):
        stored = None if "unclosed" in path.name else json.loads(path.read_bytes())
        if isinstance(stored, dict) and (markdown := own_markdown(stored)):
            pairs[path] = plain_text(markdown)
    plain = data / "parsers/deepseek-ocr/deepseek-ocr-paper.mmd"
    pairs[plain.with_name("deepseek-ocr-paper_det.mmd")] = read(plain).text
    for structured in data.glob("parsers-2/mineru4/*/structured_content.json"):
        pairs[structured] = read(structured.with_name("middle_json.json")).text
    assert len(pairs) >= 11
    assert {path.name: lost for path, text in pairs.items() if (lost := tokens(text) - tokens(read(path).text))} == {}


def test_document_ai_covers_its_own_chunks(data):
    """They join blocks without a space, so only characters can be counted."""
    path = data / "parsers-2/google-docai/layout-parser-book.json"
    chunks = json.loads(path.read_bytes())["chunkedDocument"]["chunks"]
    assert not Counter(filter(str.isalnum, "".join(chunk["content"] for chunk in chunks))) - Counter(read(path).text)


def test_every_text_of_docling_and_grobid_is_read(data):
    for path in data.glob("parsers*/docling/*.json"):
        texts = json.loads(path.read_bytes())["texts"]
        body = [t["text"] for t in texts if t.get("content_layer", "body") == "body" and "page_" not in t["label"]]
        assert not tokens(" ".join(body)) - tokens(read(path).text), path.name
    for path in data.glob("parsers-2/grobid-tei/*.xml"):
        parts = etree.parse(path).find("{*}text").iter("{*}p", "{*}cell", "{*}figDesc", "{*}formula")
        assert not tokens(" ".join("".join(part.itertext()) for part in parts)) - tokens(read(path).text), path.name


def test_counts_of_the_second_set_of_samples(data):
    expected = json.loads((data / "parsers-2/expected.json").read_text())
    differences = {}
    for name, counts in expected.items():
        if not name.endswith(".pdf"):
            found = count(read(data / "parsers-2" / name))
            counts["tables"] -= counts.get("nested_tables", 0)  # Each is the text of its cell.
            keys = ("pages", "headings", "tables", "figures", "captions", "notes", "page_footnotes")
            differences |= {(name, key): found[key] for key in keys if counts[key] not in (None, found[key])}
    # One title is marked as furniture; and the three pages are numbered 2, 3 and 5.
    assert differences == {
        ("docling/field-items.json", "headings"): 1,
        ("docling/picture-description.json", "pages"): 5,
    }


def test_no_sample_has_a_type_that_is_unknown(data):
    for folder in data.glob("parsers*/*/"):
        for entry in catalogue(folder).values() if "pdf" not in folder.name else ():
            assert not any("unknown" in notice for notice in entry.document().notices), entry.id


def docling(*children, version="1.12.0"):
    """From items given as (list, fields, children)."""
    stored = {"schema_name": "DoclingDocument", "version": version}

    def add(name, fields, *inner):
        items = stored.setdefault(name, [])
        items.append(item := {"self_ref": f"#/{name}/{len(items)}", **fields})
        item["children"] = [add(*child) for child in inner]
        return {"$ref": item["self_ref"]}

    stored["body"] = {"children": [add(*child) for child in children]}
    return stored


def text(words, label="text", *inner, **more):
    return "texts", {"label": label, "text": words, **more}, *inner


def test_docling_runs_numbers_fields_ticks_and_descriptions(tmp_path):
    runs = "groups", {"label": "inline"}, text("Per m"), text("2", formatting={"script": "super"}), text(" of land")
    items = text("", "list_item", runs, enumerated=True), text("2.5 t", "list_item", marker="2.")
    graph = {
        "cells": [{"cell_id": 0, "text": "47"}, {"cell_id": 1, "text": "Berth"}],
        "links": [{"label": "to_value", "source_cell_id": 1, "target_cell_id": 0}],
    }
    stored = docling(
        text("", "section_header", runs),
        ("groups", {"label": "list"}, *items),
        ("field_items", {"label": "field_item"}, text("Vessel", "field_key"), text("Grey Heron", "field_value")),
        text("Power", "checkbox_selected"),
        (
            "pictures",
            {"label": "picture", "meta": {"description": {"text": "A quay"}}, "annotations": [{"text": "A quay"}]},
        ),
        ("key_value_items", {"label": "key_value_region", "graph": graph}),
    )
    assert blocks(read_as(tmp_path, "a.json", stored)) == [
        ("heading", "Per m^2 of land"),
        ("list_item", "1. Per m^2 of land"),
        ("list_item", "2. 2.5 t"),
        ("paragraph", "Vessel Grey Heron"),
        ("paragraph", "☒ Power"),
        ("figure", "A quay"),
        ("paragraph", "Berth 47"),
    ]


def test_docling_table_within_a_cell(tmp_path):
    def table(*cells):
        placed = [{"start_row_offset_idx": 0, "start_col_offset_idx": at, **cell} for at, cell in enumerate(cells)]
        return {"label": "table", "data": {"table_cells": placed}}

    inner = "groups", {"label": "unspecified"}, ("tables", table({"text": "Day"}, {"text": "12"}))
    outer = "tables", table({"text": "West"}, {"text": "", "ref": {"$ref": "#/groups/0"}}), inner
    assert blocks(read_as(tmp_path, "a.json", docling(outer))) == [("table", "West | Day 12")]


def paddle(*titles, **more):
    listed = [
        {"block_label": label, "block_content": title, "block_bbox": [0, 0, 1, 1], **more} for label, title in titles
    ]
    return {"page_index": 0, "parsing_res_list": listed}


def test_paddle_has_the_levels_of_its_markdown(tmp_path):
    page = paddle(
        ("doc_title", "T"), ("paragraph_title", "Aims"), ("paragraph_title", "2.1 Costs"), ("text", "a " * 11_000)
    )
    path = write(tmp_path, "a_0_res.json", page)
    assert [level for level, _ in outline(read(path))] == [1, 2, 3]
    write(tmp_path, "a_0.md", "# T\n\n### Aims\n\n#### 2.1 Costs")  # Not hidden by what was read before.
    assert [level for level, _ in outline(read(path))] == [1, 3, 4]
    assert outline(read_as(tmp_path, "b.json", paddle(("paragraph_title", "1.1 Costs"), title_level=1))) == [
        (2, "1.1 Costs")
    ]


def marker(type, html):
    block = {"id": "/page/0/X/0", "block_type": type, "html": html, "bbox": [0, 0, 1, 1]}
    return {"block_type": "Document", "children": [{"id": "/page/0/Page/1", "bbox": [0, 0, 9, 9], "children": [block]}]}


def azure(role, content, **page):
    paragraph = {"role": role, "content": content, "spans": [{"offset": 0, "length": len(content)}]}
    return {"apiVersion": "2024-11-30", "pages": [{"pageNumber": 1, **page}], "paragraphs": [paragraph]}


def test_newer_labels(tmp_path):
    formulas = [{"value": "E=mc^2", "span": {"offset": 4}}]
    assert blocks(read_as(tmp_path, "a.json", azure(None, "So, :formula:.", formulas=formulas)))[0][1] == "So, E=mc^2."
    assert blocks(read_as(tmp_path, "a.json", azure("formulaBlock", ":formula:", formulas=formulas))) == [
        ("formula", "E=mc^2")
    ]
    assert blocks(read_as(tmp_path, "a.json", marker("Diagram", ""))) == [("figure", "")]
    tagged = "<|ref|>figure_title<|/ref|><|det|>[[1, 2, 3, 4]]<|/det|>\nFigure 1"
    assert blocks(read_as(tmp_path, "a.mmd", tagged)) == [("caption", "Figure 1")]


SPANS = [{"type": "text", "content": "kept"}]


@pytest.mark.parametrize(
    "stored",
    [
        [{"type": "novel", "page_idx": 0, "novel_body": "kept"}],
        [[{"type": "novel", "content": {"other_content": SPANS}}]],
        {
            "pdf_info": [
                {
                    "page_idx": 0,
                    "page_size": [9, 9],
                    "para_blocks": [{"type": "novel", "bbox": None, "lines": [{"spans": SPANS}]}],
                }
            ]
        },
        {
            "pages": [
                {"page_idx": 0, "blocks": [{"type": "novel", "content": [{"type": "novel_body", "content": SPANS}]}]}
            ]
        },
        docling(text("kept", "novel")),
        docling(("novelties", {"label": "novel", "content": "kept"})),
        paddle(("novel", "kept")),
        marker("novel", "<p>kept</p>"),
        azure("novel", "kept"),
        [{"type": "novel", "element_id": "1", "text": "kept"}],
        [{"bbox": [0, 0, 1, 1], "category": "novel", "text": "kept"}],
        [[{"label": "novel", "bbox_2d": [0, 0, 1, 1], "content": "kept"}]],
        {"result": {"detail": [{"type": "novel", "outline_level": -1, "page_id": 1, "text": "kept"}]}},
        {"elements": [{"type": "novel", "page_number": 1, "text": "kept"}]},
        {"Blocks": [{"BlockType": "LAYOUT_novel", "Id": "1", "Text": "kept"}]},
        {"documentLayout": {"blocks": [{"novelBlock": {"text": "kept"}}]}},
        {"pages": [{"index": 0, "markdown": "kept", "blocks": [{"type": "novel", "content": "kept"}]}]},
        {"pages": [{"page": 1, "items": [{"type": "novel", "value": "kept"}]}]},
    ],
)
def test_an_unknown_type_keeps_its_text_and_is_reported(tmp_path, stored):
    document = read_as(tmp_path, "a.json", stored)
    assert blocks(document) == [("paragraph", "kept")]
    assert len(document.notices) == 1 and "novel" in document.notices[0]


def test_inspect_shows_notices_from_the_cache_too_and_skipped_files(tmp_path):
    write(tmp_path, "a.json", [{"type": "novel", "page_idx": 0, "text": "kept " * 5000}])
    for name in ("deck.pptx", "a.pptx", "images/1.png", "run.log"):
        write(tmp_path, name, "x")
    notices = read(tmp_path).notices
    shown = structlift_json("inspect", tmp_path)
    assert (shown["notices"], shown["skipped"]) == (list(notices), [str(tmp_path / "deck.pptx")]) and notices


def test_a_folder_of_scans_says_why_it_is_empty(tmp_path):
    scan = write(tmp_path, "scan.tiff", "x")
    assert skipped_files(tmp_path) == [scan]
    with pytest.raises(InputError, match=r"no reader takes the format: .*scan\.tiff"):
        read(tmp_path)


def test_a_file_that_changes_while_it_is_read_is_not_remembered(tmp_path, monkeypatch):
    before, path, original = "old " * 6000, tmp_path / "a.md", File.__init__

    def overwritten_first(file, *arguments):
        path.write_text("new")
        original(file, *arguments)

    path.write_text(before)
    with monkeypatch.context() as patch:
        entry = catalogue(path)["a"]
        patch.setattr(File, "__init__", overwritten_first)
        assert entry.document().text == "new"
    path.write_text(before)
    assert read(path).text == before.strip()


def test_a_page_that_is_salvaged_from_another_file_follows_that_file(tmp_path):
    write(tmp_path, "a/a_page_0.json", [{"bbox": [0, 0, 1, 1], "category": "Text", "text": "a " * 11_000}])
    write(tmp_path, "a/a_page_1.json", '"not blocks"')
    for salvaged in ("first", "second"):
        write(tmp_path, "a/a_page_1.md", salvaged)
        assert read(tmp_path).text.endswith(salvaged)
