"""MPDocBench's scores, and its ground truth as a document, on a document small enough to work by hand."""

import json

import pytest

from structlift.errors import InputError
from structlift.readers import omnidocbench
from structlift.readers.catalogue import catalogue
from structlift.readers.files import File
from structlift.scoring.collection.run import score
from structlift.scoring.published.elements import as_markdown, markdown_elements

OUTLINE = [(1, "Report"), (2, "Scope"), (2, "Method"), (3, "Data"), (2, "Results")]
FIRST, SECOND = "The survey covered every farm in the", " valley during the wet season."


def table(*rows):
    return "<table>" + "".join(f"<tr><td>{a}</td><td>{b}</td></tr>" for a, b in rows) + "</table>"


TOP, BOTTOM = table(("Farm", "Yield"), ("North", 12)), table(("South", 9))
WHOLE = table(("Farm", "Yield"), ("North", 12), ("South", 9))


def markdown(outline=OUTLINE, text=FIRST + SECOND, tables=WHOLE, figure="page2_100_100_500_300"):
    headings = [f"{'#' * level} {title}" for level, title in outline]
    return "\n\n".join(
        [*headings, text, "Table 1. Yields", tables, "Source: survey", f"![](i/{figure}.jpg)", "$$a+b$$"]
    )


@pytest.fixture
def gold(tmp_path):
    blocks = [("title", 1, {"text": title}) for _, title in OUTLINE]
    blocks += [
        ("text_block", 1, {"text": FIRST}),
        ("text_block", 2, {"text": SECOND}),
        ("table_caption", 2, {"text": "Table 1. Yields"}),
        ("table", 2, {"html": TOP, "merged_html": WHOLE}),
        ("table", 2, {"html": BOTTOM, "merged_html": WHOLE}),
        ("table_footnote", 2, {"text": "Source: survey"}),
        ("figure", 2, {"label": "chart", "poly": [[50, 200], [250, 200], [250, 600], [50, 600]]}),
        ("equation_isolated", 2, {"latex": "$$a+b$$"}),
        ("header", 2, {"text": "Ministry of Agriculture", "order": None}),
    ]
    ties = {"parent_son": [("root", 0), (0, 1), (0, 2), (2, 3), (0, 4), (7, 8), (7, 10)], "truncated": [(5, 6), (8, 9)]}
    record = {
        "page_info": {"image_path": "farms.pdf", "width": [1000, 500], "height": [1000, 2000]},
        "layout_dets": [
            {"anno_id": id, "order": id + 1, "category_type": kind, "page_id": page, **more}
            for id, (kind, page, more) in enumerate(blocks)
        ],
        "extra": {
            "relation": [
                {"relation_type": kind, "source_anno_id": source, "target_anno_id": target}
                for kind, pairs in ties.items()
                for source, target in pairs
            ]
        },
    }
    (tmp_path / "gold.json").write_text(json.dumps([record]))
    return tmp_path / "gold.json"


def scored(gold, text, protocol="mpdocbench"):
    (gold.parent / "farms.md").write_text(text)
    return score(gold, gold.parent / "farms.md", protocol=protocol)


def test_a_perfect_prediction(gold):
    result = scored(gold, markdown())
    assert {value for value in result.scores.values() if value is not None} == {1}
    assert result.scores["overall"] == result.scores["text_relation_across_pages"] == 1
    assert result.scores["table_relation_within_page"] == result.breakdowns["label"]["chart"]["figure_by_label"] == 1
    assert result.breakdowns["pages"]["2"] == {"truncated_text": 1}
    assert result.breakdowns["depth"] == {"3": {"outline": 1}}


@pytest.mark.parametrize(
    ("outline", "value"),
    [
        ([(level + 1, title) for level, title in OUTLINE], 1),
        (OUTLINE[1:], 0.8333),
        ([(1, title) for _, title in OUTLINE], 0.3333),
        ([(level, title.upper()) for level, title in OUTLINE], 0.3210),
        ([], 0.1667),
    ],
)
def test_heading_teds(gold, outline, value):
    assert round(scored(gold, markdown(outline)).scores["outline"], 4) == value


def test_heading_teds_is_negative_only_as_published(tmp_path):
    (tmp_path / "gold.md").write_text("\n\n".join(f"# {letter}" for letter in "abcde"))
    chain = "\n\n".join(f"{'#' * level} {letter}" for level, letter in enumerate("vwxyz", 1))
    assert scored(tmp_path / "gold.md", chain).scores["outline"] == -0.5
    assert scored(tmp_path / "gold.md", chain, "strict").scores["outline"] == 0


def test_fragments_left_apart(gold):
    scores = scored(gold, markdown(text=f"{FIRST}\n\n{SECOND}", tables=f"{TOP}\n\n{BOTTOM}")).scores
    assert (scores["text"], scores["text_relation"], scores["table_relation"]) == (1, 0, 0)
    assert scores["truncated_text"] == pytest.approx(30 / 54)
    assert scores["truncated_table"] == pytest.approx(1 - 3 / 9)


@pytest.mark.parametrize(
    ("figure", "value"),
    [("page2_100_100_500_210", 1), ("page2_100_100_500_190", 0), ("page1_100_100_500_300", 0), ("chart", 0)],
)
def test_a_figure_needs_its_page_and_half_its_box(gold, figure, value):
    assert scored(gold, markdown(figure=figure)).scores["figure"] == value


def mineru_folder(gold):
    """MinerU 4 keeps each fragment on its page, and marks the later one as a continuation."""
    pages = [
        [{"type": "text", "content": FIRST}, {"type": "table", "content": TOP}],
        [
            {"type": "table", "content": BOTTOM, "continues_prev": True},
            {"type": "text", "content": SECOND.strip(), "continues_prev": True},
            {"type": "image", "content": "", "bbox": [0.1, 0.1, 0.5, 0.3]},
        ],
    ]
    content = {"pages": [{"page_idx": number, "blocks": blocks} for number, blocks in enumerate(pages)]}
    (folder := gold.parent / "mineru/farms").mkdir(parents=True)
    (folder / "structured_content.json").write_text(json.dumps(content))
    return folder


def test_a_parsers_json_is_scored_with_its_joins(gold):
    scores = score(gold, mineru_folder(gold).parent, protocol="mpdocbench").scores
    names = ("truncated_text", "text_relation", "truncated_table", "table_relation", "table", "figure")
    assert [scores[name] for name in names] == [1] * 6


def test_a_folder_scores_as_the_markdown_in_it_with_the_jsons_boxes(gold):
    text = markdown(tables=f"{TOP}\n\n{BOTTOM}", figure="3fa9")
    (mineru_folder(gold) / "markdown.md").write_text(text)
    alone, whole = scored(gold, text).scores, score(gold, gold.parent / "mineru", protocol="mpdocbench").scores
    assert [name for name in alone if alone[name] != whole[name]] == ["figure", "overall"]
    assert (alone["figure"], whole["figure"]) == (0, 1)


def test_minerus_real_continuations_are_joined(data):
    document = catalogue(data / "parsers-2/mineru4")["afforestation"].document()
    paragraphs = [element.raw for element in markdown_elements(as_markdown(document))]
    ends = [(document.text_of(first)[-20:], document.text_of(second)[:20]) for first, second in document.overlay.joins]
    assert ends and all(any(f"{first} {second}" in text for text in paragraphs) for first, second in ends)


def test_strict_excuses_page_furniture_and_joins_split_tables(gold):
    scores = scored(gold, markdown() + "\n\nMinistry of Agriculture", "strict").scores
    assert [scores[name] for name in ("text", "table", "formula", "reading_order", "outline")] == [1] * 5


def test_the_ground_truth_as_a_document(gold):
    document = omnidocbench.read_all(File(gold))["farms"]
    structure = document.structure
    assert [(heading.level, heading.title) for heading in structure.outline] == OUTLINE
    assert (structure.links[0].caption, structure.links[0].source) == (("Table 1. Yields",), ("Source: survey",))
    assert structure.links[2].bbox == (100, 100, 500, 300)
    assert [part.object for part in structure.continuations] == ["paragraph", "table"]
    assert (document.pages, structure.labelled_by, "Ministry" in document.text) == (2, "people", False)


def test_real_boxes_lie_on_their_pages(data):
    documents = omnidocbench.read_all(File(data / "omnidocbench/ground_truth.json")).values()
    assert max(max(block.bbox) for document in documents for block in document.blocks) <= 1000
    assert sum(len(link.caption) for document in documents for link in document.structure.links) >= 9


def test_a_damaged_record_is_named(gold):
    gold.write_text(gold.read_text().replace('"page_id": 2', '"page_id": "two"', 1))
    with pytest.raises(InputError, match="0/layout_dets/6/page_id"):
        omnidocbench.read_all(File(gold))
