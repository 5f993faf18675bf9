"""Real outputs of each parser, against counts that were taken independently."""

import json
import re
from collections import Counter

import pytest

from structlift.model import Kind
from structlift.readers import catalogue, read
from structlift.readers.census import count
from structlift.writing.structures import dump_structure

COUNTS = ("format", "pages", "headings", "tables", "figures", "captions", "notes", "page_footnotes", "linked_captions")
# One of Marker's captions holds no text, and nothing in olmOCR's Markdown names its parser.
DIFFERENCES = {
    ("marker/multicolcnn.json", "captions"): 9,
    ("olmocr/earnings-page.md", "format"): "markdown",
    ("olmocr/olmocr-paper.jsonl", "headings"): 2,
}


@pytest.fixture(scope="module")
def expected(data):
    return json.loads((data / "parsers/expected.json").read_text())


@pytest.fixture(scope="module")
def samples(data, expected):
    return {name: read(data / "parsers" / name) for name in expected}


def test_counts(samples, expected):
    found = {name: count(document) for name, document in samples.items()}
    assert {
        (name, key): found[name][key]
        for name, counts in expected.items()
        for key in COUNTS
        if counts.get(key) not in (None, found[name][key])
    } == DIFFERENCES


def test_heading_levels(samples, expected):
    for name, document in samples.items():
        stored = expected[name]["heading_levels"]
        if document.format == "textin":
            stored = {str(int(level) + 1): times for level, times in stored.items()}
        if (
            document.format not in {"azure-di", "paddleocr-vl", "pp-structurev3"}
            and (name, "headings") not in DIFFERENCES
        ):
            assert count(document)["heading_levels"] == stored, name
    assert [h.level for h in samples["azure-di/page-objects.json"].structure.outline] == [1, 2, 2, 3, 3, 2]


def test_boxes_are_on_one_scale_and_headings_are_plain(samples):
    for name, document in samples.items():
        for block in document.blocks:
            left, top, right, bottom = block.bbox or (0, 0, 0, 0)
            assert 0 <= left <= right <= 1000 and 0 <= top <= bottom <= 1000, name
            assert block.kind is not Kind.HEADING or not re.search(r"^#|\*\*|</", document.text_of(block)), name


def test_two_parsers_place_the_same_title_alike(samples):
    names = ("docling/doclaynet.json", "deepseek-ocr/doclaynet-page1.md")
    first, second = (samples[name].structure.outline[0] for name in names)
    assert first.title == second.title
    assert first.bbox == pytest.approx(second.bbox, abs=10)


def test_two_files_of_one_run_give_the_same_words_and_links(samples):
    listed = samples["mineru-content-list/worldbank_content_list.json"]
    middle = samples["mineru-middle/worldbank_middle.json"]
    one, other = (Counter(re.findall(r"\w+", document.text)) for document in (listed, middle))
    assert (one & other).total() > 0.995 * max(one.total(), other.total())
    shapes = [[(len(k.caption), len(k.note), len(k.source)) for k in d.structure.links] for d in (listed, middle)]
    assert shapes[0] == shapes[1]


def test_furniture_is_dropped_and_footnotes_are_kept(samples):
    assert "Zhang et al.\n" not in samples["mineru-middle/survey_middle.json"].text
    assert "PageHeader" not in samples["azure-di/page-objects.json"].text
    assert count(samples["unstructured/worldbank.json"])["page_footnotes"] > 0


def test_continuations_and_sources(samples):
    assert len(samples["mineru-content-list/smic-annual-2024_content_list.json"].overlay.joins) == 12
    split = samples["mineru-middle/afforestation_middle.json"].structure.continuations
    assert split and all(part.next_page == part.page + 1 for part in split)
    assert count(samples["mineru-content-list/broker-note_content_list.json"])["linked_sources"] > 0


def test_every_structure_survives_a_structure_file(samples, tmp_path):
    for document in samples.values():
        (tmp_path / "a.yaml").write_text(dump_structure(document.structure), encoding="utf-8")
        assert read(tmp_path / "a.yaml") == document.structure


def test_ids_pair_across_parsers(data):
    folders = ("mineru-content-list", "mineru-middle", "unstructured", "source-pdf")
    assert all("worldbank" in catalogue(data / "parsers" / folder) for folder in folders)
