"""Shapes that the makers document and that no real sample shows."""

import json

import pytest

from structlift.errors import InputError
from structlift.readers import catalogue, read
from support.reading import blocks, links, outline, read_as, write

TABLE = "<table><tr><td>a</td><td>1</td></tr></table>"


def spans(type, text, **more):
    return {"type": type, "content": [{"type": "text", "content": text}], **more}


def test_mineru_4_middle(tmp_path):
    table = [spans("table_caption", "Table 1"), {"type": "table_body", "content": TABLE}]
    table += [spans("table_footnote", "In euros."), spans("table_footnote", "Source: us")]
    first = [
        spans("header", "Running head"),
        spans("doc_title", "Report", level=1, bbox=[0.25, 0.125, 0.75, 0.5]),
        spans("text", "It goes"),
    ]
    second = [
        spans("text", "on here.", continues_prev=True),
        spans("paragraph_title", "Sales", level=2),
        {"type": "table", "content": table},
        {"type": "list", "content": [spans("text", "one"), {"type": "list", "content": [spans("text", "two")]}]},
    ]
    pages = [{"page_idx": 0, "blocks": first}, {"page_idx": 1, "blocks": second}, {"page_idx": 2}]
    document = read_as(tmp_path, "report/middle_json.json", {"schema": "docvortex.middle", "pages": pages})
    assert (document.id, document.pages, document.blocks[0].bbox) == ("report", 3, (250, 125, 750, 500))
    assert outline(document) == [(1, "Report"), (2, "Sales")]
    assert links(document) == [("table", ("Table 1",), ("In euros.",), ("Source: us",))]
    assert [(part.ends, part.starts) for part in document.structure.continuations] == [("It goes", "on here.")]
    assert blocks(document)[-1] == ("list_item", "one\ntwo")
    assert "Running" not in document.text


def test_mineru_4_keeps_raised_marks_and_number_signs_apart(tmp_path):
    raised = spans("text", "10")
    raised["content"].append({"type": "text", "content": "3", "styles": ["superscript"]})
    page = {"page_idx": 0, "blocks": [raised, {"type": "text", "content": "# of shares"}]}
    assert read_as(tmp_path, "a.json", {"pages": [page]}).text == "10^3\n\n# of shares"


def test_mineru_4_structured_content(tmp_path):
    table = {"type": "table", "content": "|a|1|\n|-|-|", "captions": [{"content": "**Table 1**"}], "footnotes": []}
    document = read_as(tmp_path, "structured_content.json", {"pages": [{"page_idx": 0, "blocks": [table]}]})
    assert blocks(document) == [("caption", "Table 1"), ("table", "a | 1")]
    assert links(document) == [("table", ("Table 1",), (), ())]


@pytest.mark.parametrize(
    "newer",
    [
        {"schema": "docvortex.middle", "schema_version": "3.0", "pages": []},
        {"schema_name": "DoclingDocument", "version": "2.0.0"},
    ],
)
def test_a_newer_schema_is_refused(tmp_path, newer):
    with pytest.raises(InputError, match=r"schema .* is not known"):
        read_as(tmp_path, "a.json", newer)


def test_docling_title_inline_runs_notes_and_a_cycle(tmp_path):
    def refer(*references):
        return [{"$ref": f"#/{reference}"} for reference in references]

    labelled = [("title", "T"), ("section_header", "S"), ("text", "a"), ("text", "b"), ("footnote", "Source: us")]
    texts = [{"self_ref": f"#/texts/{n}", "label": label, "text": text} for n, (label, text) in enumerate(labelled)]
    texts[1] |= {"level": 1, "children": refer("groups/0", "tables/0", "texts/1")}
    cell = {"start_row_offset_idx": 0, "start_col_offset_idx": 1, "text": "x"}
    stored = {
        "schema_name": "DoclingDocument",
        "body": {"children": refer("texts/0", "texts/1")},
        "texts": texts,
        "groups": [{"self_ref": "#/groups/0", "label": "inline", "children": refer("texts/2", "texts/3")}],
        "tables": [
            {"self_ref": "#/tables/0", "label": "table", "footnotes": refer("texts/4"), "data": {"table_cells": [cell]}}
        ],
    }
    document = read_as(tmp_path, "a.json", stored)
    assert document.text == "T\n\nS\n\na b\n\nx\n\nSource: us"
    assert outline(document) == [(1, "T"), (2, "S")]
    assert links(document) == [("table", (), (), ("Source: us",))]


def test_textin_elements(tmp_path):
    rows = [("Title", "T", {"category_depth": 1}), ("TableCaption", "C", {"ref_element_id": "2"}), ("Table", TABLE, {})]
    rows += [("Table", TABLE, {"continuation_of": "2"}), ("Footer", "F", {})]
    elements = [
        {"element_id": str(n), "type": type, "text": text, "metadata": metadata, "page_number": 1 + n // 3}
        for n, (type, text, metadata) in enumerate(rows)
    ]
    document = read_as(tmp_path, "a.json", {"data": {"elements": elements}})
    assert outline(document) == [(2, "T")]
    assert links(document)[0] == ("table", ("C",), (), ())
    assert [(part.object, part.next_page) for part in document.structure.continuations] == [("table", 2)]


def test_textin_elements_as_its_command_line_guide_spells_them(tmp_path):
    elements = [
        {"type": "Title", "level": 2, "text": "T", "page_number": 1},
        {"type": "Table", "html": TABLE, "page_number": 1},
    ]
    document = read_as(tmp_path, "a.json", {"data": {"metadata": {"page_count": 3}, "elements": elements}})
    assert (outline(document), document.text, document.pages) == ([(2, "T")], "T\n\na | 1", 3)


def test_paddle_pages_are_ordered_by_number_and_merged_tables_joined(tmp_path):
    for index in (2, 10):
        block = {"block_label": "table", "block_content": TABLE, "block_bbox": [0, 0, 5, 5], "global_group_id": 0}
        write(
            tmp_path,
            f"a_{index}_res.json",
            {"page_index": index, "width": 10, "height": 20, "parsing_res_list": [block]},
        )
        write(tmp_path, f"a_{index}.md", "the same page")
    document = read(tmp_path)
    assert [(block.page, block.bbox) for block in document.blocks] == [(3, (0, 0, 500, 250)), (11, (0, 0, 500, 250))]
    assert len(document.overlay.joins) == 1


def test_dots_pages_with_their_sizes_and_a_failed_page(tmp_path):
    write(tmp_path, "a/a_page_0.json", [{"bbox": [10, 10, 50, 50], "category": "Title", "text": "## T"}])
    write(tmp_path, "a/a_page_1.json", '"the model rambled"')
    write(tmp_path, "a/a_page_1.md", "What was salvaged")
    write(tmp_path, "a/a_page_0_nohf.md", "## T")
    write(tmp_path, "a.jsonl", {"page_no": 0, "input_height": 200, "input_width": 100})
    document = read(tmp_path)
    assert (document.id, document.pages, outline(document)) == ("a", 2, [(2, "T")])
    assert document.blocks[0].bbox == (100, 50, 500, 250)
    assert document.text_of(document.page_spans[2]) == "What was salvaged"


def test_each_line_of_olmocr_is_a_document(tmp_path):
    def line(name):
        pages = {"pdf_page_numbers": [[0, 2, 1], [2, 3, 2]]}
        metadata = {"Source-File": f"s3://bucket/{name}.pdf", "pdf-total-pages": 2}
        return json.dumps({"text": f"{name}\né", "source": "olmocr", "metadata": metadata, "attributes": pages})

    write(tmp_path, "results/output_1.jsonl", f"\ufeff{line('b')}\r\n\r\n{line('a')}")
    write(tmp_path, "markdown/a.md", "a copy")
    entries = catalogue(tmp_path)
    assert {id: entry.document().text for id, entry in entries.items()} == {"bucket/a": "a\n\né", "bucket/b": "b\n\né"}
    assert [block.page for block in entries["bucket/a"].document().blocks] == [1, 2]
    write(tmp_path, "results/output_2.jsonl", line("a"))
    with pytest.raises(InputError, match="'bucket/a' is also in"):
        catalogue(tmp_path)


def test_azure_without_paragraphs_says_what_to_run(tmp_path):
    with pytest.raises(InputError, match="layout model"):
        read_as(tmp_path, "a.json", {"analyzeResult": {"version": "2.1.0", "readResults": []}})
