"""Whole output folders, with the file names that each maker's code writes and the litter that a run leaves."""

import pytest

from structlift.errors import InputError
from structlift.readers import catalogue, pair_ids
from support.command import structlift
from support.reading import write
from support.studies import gauge_study

BOX = [10, 10, 90, 90]
BATCH = "output_" + "0f" * 20
LITTER = {
    ".DS_Store": b"\0\0\0\1Bud1",
    "Thumbs.db": b"\xd0\xcf",
    "desktop.ini": "[.ShellClassInfo]",
    "nohup.out": "Loading",
    "run.log": "INFO",
    "error_log.txt": "Traceback",
    "config.json": {"dpi": 200},
    "config.yaml": "dpi: 200",
    "timings.csv": "file,seconds\na,1.5",
    "progress.jsonl": {"done": 1},
}
ONE = {"type": "text", "content": [{"type": "text", "content": "one"}]}
MINERU_4 = {"schema": "docvortex.middle", "pages": [{"page_idx": 0, "blocks": [ONE]}]}
CONTENT_LIST = [{"type": "text", "text": "one", "page_idx": 0}]
MARKER_TEXT = {"block_type": "Text", "html": "<p>one</p>", "bbox": BOX}
MARKER = {"block_type": "Document", "children": [{"id": "/page/0/Page/1", "bbox": BOX, "children": [MARKER_TEXT]}]}
DOCLING = {
    "schema_name": "DoclingDocument",
    "body": {"children": [{"$ref": "#/texts/0"}]},
    "texts": [{"self_ref": "#/texts/0", "label": "text", "text": "one"}],
}
TAGGED = "<|ref|>text<|/ref|><|det|>[[1, 1, 9, 9]]<|/det|>\none"
PAGES = {0: "one", 2: "two", 10: "three"}


def paddle(index, text):
    return {
        "page_index": index,
        "parsing_res_list": [{"block_label": "text", "block_content": text, "block_bbox": BOX}],
    }


def others(names):
    return dict.fromkeys(names.split(), "not the document")


# The files of the document N, the format that it is read as, and its text.
LAYOUTS = {
    "mineru": (
        {"N/auto/N_content_list.json": CONTENT_LIST}
        | others("N/auto/N.md N/auto/N_model.json N/auto/N_span.pdf N/auto/N_origin.pdf N/auto/images/0f.jpg"),
        "mineru-content-list",
    ),
    "mineru, Markdown only": (
        {"N/vlm/N.md": "one"} | others("N/vlm/N_layout.pdf N/vlm/N_origin.pdf N/vlm/N_model_output.txt"),
        "markdown",
    ),
    "mineru 4": (
        {"N/middle_json.json": MINERU_4}
        | others("N/markdown.md N/model_output.json N/source.pdf N/origin.pdf N/layout.pdf N/images/0f.jpg"),
        "mineru-4",
    ),
    "mineru 4 server": ({"N.pdf.middle.json": MINERU_4} | others("N.pdf.structured_content.json N.pdf.md"), "mineru-4"),
    "docling": (
        {"N.json": DOCLING, "N.yaml": "body:\n  children: []"} | others("N.md N.html N.doctags N_artifacts/i.png"),
        "docling",
    ),
    "marker": (
        {"N/N.json": MARKER, "N/N_meta.json": {"table_of_contents": []}} | others("N/_page_0_Picture_1.jpeg"),
        "marker",
    ),
    "paddle": (
        {f"N_{index}_res.json": paddle(index, text) for index, text in PAGES.items()}
        | others("N_0.md N_0_table_1.html N_0_table_1.xlsx N_0.tex N_0_layout_det_res.png imgs/i.jpg"),
        "paddleocr-vl",
    ),
    "paddle, an image": ({"N_res.json": paddle(None, "one")} | others("N.md N_table_1.html"), "paddleocr-vl"),
    "glm-ocr": (
        {"N/N.json": [[{"label": "text", "content": "one", "bbox_2d": BOX}]]}
        | others("N/N.md N/N_model.json N/imgs/i.jpg N/layout_vis/N_page0.jpg"),
        "glm-ocr",
    ),
    "dots.ocr": (
        {f"N/N_page_{index}.json": [{"bbox": BOX, "category": "Text", "text": text}] for index, text in PAGES.items()}
        | {"N.jsonl": {"page_no": 0, "input_height": 100, "input_width": 100}}
        | others("N/N_page_0.md N/N_page_0_nohf.md N/N_page_0.jpg"),
        "dots-ocr",
    ),
    "dots.ocr, text only": ({f"N/N_page_{index}.md": text for index, text in PAGES.items()}, "markdown"),
    "deepseek-ocr": ({"N_det.mmd": TAGGED} | others("N.mmd N_layouts.pdf images/0_0.jpg"), "deepseek-ocr"),
    "deepseek-ocr, a batch": ({"N_det.md": TAGGED} | others("N.md"), "deepseek-ocr"),
    "unstructured": (
        {"N.pdf.json": [{"type": "NarrativeText", "element_id": "1", "text": "one", "metadata": {}}]},
        "unstructured",
    ),
}
IDS = ["2023/Q1 v1.2", "2023/report_1", "2023/report", "2024/report", "年报"]


@pytest.mark.parametrize("is_littered", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_parsers_folder_gives_the_same_ids(tmp_path, layout, is_littered):
    files, format = LAYOUTS[layout]
    for id in IDS:
        folder, _, name = id.rpartition("/")
        for pattern, content in files.items():
            path = write(tmp_path / folder, pattern.replace("N", name), content)
            for stray in LITTER if is_littered else ():
                write(path.parent, stray, LITTER[stray])
    entries = catalogue(tmp_path)
    assert list(entries) == sorted(IDS)
    for entry in entries.values():
        document = entry.document()
        assert (document.format, document.text.split()) == (format, [*PAGES.values()] if entry.paged else ["one"])
        assert not entry.paged or [block.page for block in document.blocks] == [1, 3, 11]
        assert entry.structure().outline == ()


def test_an_olmocr_workspace_pairs_with_the_source_files(tmp_path):
    record = {"text": "one", "source": "olmocr", "metadata": {"Source-File": "/data/set.tar.gz::2023/report.pdf"}}
    write(tmp_path, f"results/{BATCH}.jsonl", record)
    for name in (f"results/output_{'1' * 40}.jsonl", f"worker_locks/{BATCH}.jsonl", "done_flags/done_0f.flag"):
        write(tmp_path, name, "")
    write(tmp_path, "markdown/set/2023/report.md", "one")
    entries = catalogue(tmp_path)
    assert len(entries) == 1
    assert list(pair_ids(["2023/report.pdf", "2024/report.pdf"], entries)) == ["2023/report.pdf"]


def test_a_document_named_like_a_run_note_is_kept(tmp_path):
    files = {"summary.json": CONTENT_LIST, "stats.csv": "1,Title,1", "log.txt": "a", "b.txt": "b", "errors.json": "[{"}
    for name, content in files.items():
        write(tmp_path, name, content)
    entries = catalogue(tmp_path)
    assert list(entries) == ["b", "errors", "log", "stats", "summary"]
    with pytest.raises(InputError, match="cut short"):
        entries["errors"].load()


def test_page_images_of_a_benchmark_stay_apart(tmp_path):
    for name in ("book_page_0.md", "book_page_1.md", "a.md", "a_det.md"):
        write(tmp_path / "pred", name, "text")
    assert len(catalogue(tmp_path)) == 4


def test_results_among_the_documents_are_not_documents(tmp_path):
    study = gauge_study(tmp_path)
    structlift("run", study, cwd=tmp_path / "docs")
    structlift("score", "--gold", "d0.md", "--pred", "d1.md", cwd=tmp_path / "docs")
    assert len(list(tmp_path.glob("docs/runs/*/report.html"))) == 2
    assert list(catalogue(tmp_path / "docs")) == ["d0", "d1", "d2"]
