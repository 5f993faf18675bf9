"""OmniDocBench v1.6 against the scores and steps of the benchmark's own evaluator."""

import json

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from structlift.readers.omnidocbench import Record
from structlift.scoring.collection.run import score
from structlift.scoring.protocols import protocol_named
from structlift.scoring.published.pages import Scorer
from structlift.scoring.published.v16 import keys, latex
from structlift.scoring.published.v16.elements import markdown_elements
from structlift.scoring.published.v16.pages import record_samples
from structlift.scoring.table import normalise_table

NAME = "omnidocbench-1.6"
EDITS = {"metric": ["Edit_dist"]}
METRICS = {
    "text_block": EDITS,
    "display_formula": EDITS,
    "table": {"metric": ["TEDS", "Edit_dist"]},
    "reading_order": EDITS,
}
MARKS = (
    r"$ $$ \[ \] \\ & { } \tag{ \quad \left\{ \right. \Rightarrow (1) 1+2=3 a <div> <table><tr><td> </table>".split()
)
MARKS += ["\n\n", *(f"\\{edge}{{{name}}}" for edge in ("begin", "end") for name in ("cases", "aligned", "array"))]
soup = st.lists(st.sampled_from(MARKS), max_size=25).map("".join)


@pytest.fixture
def cases(data):
    return json.loads((data / "omnidocbench/v1.6/cases.json").read_bytes())


def figures(tree, path=()):
    if not isinstance(tree, dict):
        return {path: tree}
    return {key: value for name, branch in tree.items() for key, value in figures(branch, (*path, name)).items()}


def run(folder, gold, pred, metrics=METRICS, protocol=None, **more):
    sides = {"ground_truth": {"data_path": str(gold)}, "prediction": {"data_path": str(pred)}}
    task = {"metrics": metrics, "dataset": {"dataset_name": "end2end_dataset", **sides, **more}}
    (folder / "config.yaml").write_text(yaml.safe_dump({"end2end_eval": task}))
    return score(configs=[folder / "config.yaml"], protocol=protocol)


def page(*blocks):
    regions = [{"category_type": kind, "order": order, **more} for order, (kind, more) in enumerate(blocks, 1)]
    return {"page_info": {"image_path": "p.jpg"}, "layout_dets": regions}


def written(folder, record, markdown):
    (folder / "gold.json").write_text(json.dumps([record]))
    (folder / "pred").mkdir(exist_ok=True)
    (folder / "pred" / record["page_info"]["image_path"]).with_suffix(".md").write_text(markdown, encoding="utf-8")
    return folder / "gold.json", folder / "pred"


@pytest.mark.parametrize("version", ["v1.5", "v1.6"])
@pytest.mark.parametrize("pred", ["pred", "v1.6/pred_merged", "v1.6/pred_split"])
def test_every_figure_of_the_metric_file(data, tmp_path, version, pred):
    corpus, name = data / "omnidocbench", pred.rpartition("/")[2]
    result = run(tmp_path, corpus / "ground_truth.json", corpus / pred, protocol=NAME if version == "v1.6" else None)
    ours = figures(result.metric_files[f"{name}_quick_match_metric_result.json"])
    wanted = figures(json.loads((corpus / "v1.6/expected.json").read_bytes())[version][name]["aggregates"])
    assert {key: ours.get(key) for key in wanted} == pytest.approx(wanted, abs=1e-6)
    assert result.recipe["protocol_version"] == f"OmniDocBench {version}"


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("text_key", keys.text_key),
        ("formula_key", keys.formula_key),
        ("cell_text", keys.cell_text),
        ("table_key", lambda html: normalise_table(html, NAME)),
        ("rows", lambda formula: latex.rows_of(formula) or None),
        ("logic_marker", lambda mark: bool(latex.rows_of(f"\\begin{{cases}} a \\\\ {mark} b \\end{{cases}}"))),
        ("cases_rewrite", latex.cases_as_arrays),
    ],
)
def test_single_steps(cases, name, step):
    assert {given: step(given) for given in cases[name]} == cases[name]


def test_extraction(cases):
    pools = {"text_block": "text_all", "table": "html_table", "equation_inline": "equation_isolated"}
    for case in cases["extraction"]:
        ours = [(pools.get(found.kind, found.kind), found.raw) for found in markdown_elements(case["markdown"])]
        assert sorted(ours) == sorted((found["pool"], found["content"]) for found in case["elements"])


def test_small_pages(cases, tmp_path):
    for number, case in enumerate(cases["pages"]):
        (folder := tmp_path / str(number)).mkdir()
        gold, pred = written(folder, case["page"], case["markdown"] or "")
        ours = run(folder, gold, pred, protocol=NAME).metric_files["pred_quick_match_metric_result.json"]
        edits = {element: ours[element]["all"]["Edit_dist"]["ALL_page_avg"] for element in case["edit"]}
        assert edits == pytest.approx(case["edit"]), case["name"]


@pytest.mark.parametrize(
    ("metrics", "more", "version"),
    [
        ({"text_block": EDITS}, {}, "v1.5"),
        ({"text_block": EDITS}, {"match_workers": 4}, "v1.6"),
        ({"text_block": EDITS}, {"timeout_fallback_max_chunk_span": 10}, "v1.6"),
        ({"text_block": EDITS, "table": {"metric": ["TEDS"], "teds_workers": 2}}, {}, "v1.6"),
        ({"text_block": EDITS, "cdm_workers": 2}, {}, "v1.6"),
    ],
)
def test_a_config_chooses_its_version_and_says_when_it_could_be_either(tmp_path, metrics, more, version):
    result = run(tmp_path, *written(tmp_path, page(("text_block", {"text": "Tide"})), "Tide"), metrics, **more)
    assert result.recipe["protocol_version"] == f"OmniDocBench {version}"
    assert any("was scored as v1.5" in note.text for note in result.notes) == (version == "v1.5")


def test_what_was_not_checked_and_the_first_tables_place_are_said(tmp_path):
    table = "<table><tr><td>6</td></tr></table>"
    record = page(("equation_isolated", {"latex": "$$h=6$$"}), ("table", {"html": table}))
    result = score(*written(tmp_path, record, f"$$h=6 \\tag{{1}}$$\n\n{table}"), protocol=NAME)
    assert [result.scores[name] for name in ("formula", "table", "reading_order")] == [1, 1, 0.5]
    assert [note.score for note in result.notes] == ["formula", "reading_order"]


@given(soup, soup, soup)
def test_any_page_is_scored(text, formula, markdown):
    record = Record.model_validate(page(("title", {"text": text}), ("equation_isolated", {"latex": formula})))
    samples = record_samples(record, markdown_elements(markdown), Scorer(protocol_named(NAME), frozenset()))
    assert all(0 <= sample.value <= 1 for sample in samples)
