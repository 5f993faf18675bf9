"""The named protocols against the scores of the benchmarks' own evaluator."""

import json
import random
from collections import Counter
from dataclasses import replace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from structlift.errors import StructliftError
from structlift.scoring.collection.run import score
from structlift.scoring.protocols import protocol_named
from structlift.scoring.published.elements import markdown_elements
from structlift.scoring.published.pages import Scorer, markdown_samples

EDITS = {"metric": ["Edit_dist"]}
PAGE_METRICS = {
    "text_block": EDITS,
    "display_formula": EDITS,
    "table": {"metric": ["TEDS", "Edit_dist"]},
    "reading_order": EDITS,
}
MARKS = [
    "$",
    "$$",
    "\\[",
    "\\]",
    "\\(",
    "\\)",
    "|",
    "|\n",
    "\n",
    "\n\n",
    "<table>",
    "</table>",
    "<td>",
    "a",
    "b c",
    "#",
]
MARKS += [
    "```",
    "\\begin{array}{l}",
    "\\end{array}",
    "\\\\",
    "\\begin{tabular}",
    "\\end{tabular}",
    "![",
    "](",
    ")",
    "^",
]
soup = st.lists(st.sampled_from(MARKS), max_size=40).map("".join)


def expected(data, name):
    return json.loads((data / name / "expected.json").read_text(encoding="utf-8"))


def run(folder, task, metrics, **dataset):
    (folder / "config.yaml").write_text(yaml.safe_dump({task: {"metrics": metrics, "dataset": dataset}}))
    return score(configs=[folder / "config.yaml"])


def recognition(folder, path, key, content, metrics):
    return run(
        folder,
        "recogition_eval",
        metrics,
        dataset_name="omnidocbench_single_module_dataset",
        ground_truth={"data_path": str(path), "data_key": key},
        prediction={"data_key": "pred"},
        category_type=content,
    )


def figures(tree, path=()):
    if not isinstance(tree, dict):
        return {} if "CDM" in path else {path: tree}
    return {key: value for name, branch in tree.items() for key, value in figures(branch, (*path, name)).items()}


def page_samples(gold, pred, method="quick_match"):
    scorer = Scorer(replace(protocol_named("more"), method=method), frozenset())
    return markdown_samples(markdown_elements(gold), markdown_elements(pred), scorer, missing=False)


@pytest.mark.parametrize(
    ("name", "key", "content"),
    [
        *((name, "text", "text") for name in ("paragraph", "code", "catalog")),
        ("formula", "latex", "formula"),
        ("table", "html", "table"),
        ("formula_pairs", "latex", "formula"),
        ("table_pairs", "html", "table"),
    ],
)
def test_recognition_by_sample(data, tmp_path, name, key, content):
    reference = expected(data, "more")
    reference = reference.get(name) or reference["recognition"][name]
    file = f"{name}.json" if name.endswith("pairs") else f"recognition/MORE_demo_{name}.json"
    result = recognition(tmp_path, data / "more" / file, key, content, ["Edit_dist", *["TEDS"] * (content == "table")])
    for sample in reference["samples"]:
        ours = result.documents[sample["id"].removesuffix(".jpg")]
        assert 1 - ours["text" if content == "text" else f"{content}_edit"] == pytest.approx(
            sample["Edit_dist"], abs=1e-6
        )
        if content == "table":
            wanted = sample["TEDS"], sample["TEDS_structure_only"]
            assert (ours["table"], ours["table_structure"]) == pytest.approx(wanted, abs=1e-6)
    if "aggregates" in reference:
        written = result.metric_files[f"MORE_demo_{name}_metric_result.json"]
        assert figures(written) == pytest.approx(figures(reference["aggregates"]), abs=1e-6)


@pytest.mark.parametrize(
    ("corpus", "mode", "gold", "pred", "run_name"),
    [
        ("more", "md2md", "md2md/gt", "md2md/pred", "quick_match"),
        ("more", "md2md", "md2md/gt", "md2md/pred", "simple_match_repaired"),
        ("more", "md2md", "md2md/gt", "md2md/pred", "no_split_repaired"),
        ("omnidocbench", "md2md", "gt_md", "pred", "quick_match"),
        ("omnidocbench", "end2end", "ground_truth.json", "pred", "quick_match"),
        ("omnidocbench", "end2end", "ground_truth.json", "pred", "simple_match_repaired"),
    ],
)
def test_every_figure_of_the_metric_file(data, tmp_path, corpus, mode, gold, pred, run_name):
    method = run_name.removesuffix("_repaired")
    paths = {
        "ground_truth": {"data_path": str(data / corpus / gold)},
        "prediction": {"data_path": str(data / corpus / pred)},
    }
    result = run(tmp_path, "end2end_eval", PAGE_METRICS, dataset_name=f"{mode}_dataset", match_method=method, **paths)
    ours = figures(result.metric_files[f"pred_{method}_metric_result.json"])
    wanted = figures(expected(data, corpus)[mode][run_name]["aggregates"])
    assert {key: ours.get(key) for key in wanted} == pytest.approx(wanted, abs=1e-6)


def test_tables_as_markdown_pages(data):
    pages = json.loads((data / "more/table_pairs.json").read_text(encoding="utf-8"))
    for page, sample in zip(pages, expected(data, "more")["table_pairs"]["samples"], strict=True):
        block = page["layout_dets"][0]
        ours = {found.score: found.value for found in page_samples(block["html"], block["pred"])}
        wanted = sample["as_md2md_page"]
        assert ("table" in ours) == bool(wanted), sample["id"]
        if wanted:
            assert (ours["table"], 1 - ours["table_edit"]) == pytest.approx((wanted["TEDS"], wanted["Edit_dist"]))


def test_omnidocbench_overall(data):
    corpus = data / "omnidocbench"
    scores = score(corpus / "ground_truth.json", corpus / "pred", protocol="omnidocbench").scores
    assert scores["overall"] == pytest.approx((1 - 0.44238 + 0.93038 + 0.77669) / 3, abs=0.007)


def test_more_overall_is_the_mean_of_its_six_tasks(data, tmp_path):
    tasks = [("paragraph", "text", "text"), ("code", "text", "text"), ("catalog", "text", "text")]
    tasks += [("formula", "latex", "formula"), ("table", "html", "table")]
    for name, key, content in tasks:
        truth = {"data_path": str(data / f"more/recognition/MORE_demo_{name}.json"), "data_key": key}
        dataset = {"dataset_name": "omnidocbench_single_module_dataset", "ground_truth": truth, "prediction": {}}
        metrics = [{"formula": "CDM", "table": "TEDS"}.get(name, "Edit_dist")]
        task = {"metrics": metrics, "dataset": dataset | {"category_type": content}}
        (tmp_path / f"{name}.yaml").write_text(yaml.safe_dump({"recogition_eval": task}))
    sides = {
        "ground_truth": {"data_path": str(data / "more/md2md/gt")},
        "prediction": {"data_path": str(data / "more/md2md/pred")},
    }
    run(tmp_path, "end2end_eval", PAGE_METRICS, dataset_name="md2md_dataset", match_method="quick_match", **sides)
    wanted = (1 - 0.05648) + (1 - 0.02533) + (1 - 0.52246) + (1 - 0.00926) + 0.9363 + 0.47825
    assert score(configs=sorted(tmp_path.glob("*.yaml"))).scores["overall"] == pytest.approx(wanted / 6, abs=0.004)


def test_a_missing_recognition_costs_and_bleu_and_meteor_run(tmp_path):
    blocks = [{"text": "one two three four", "pred": "one two three four"}, {"text": "xyz", "pred": None}]
    pages = [
        {"page_info": {"image_path": f"p{number}.jpeg"}, "layout_dets": [{"category_type": "text_block", **block}]}
        for number, block in enumerate(blocks)
    ]
    (tmp_path / "pages.json").write_text(json.dumps(pages))
    result = recognition(tmp_path, tmp_path / "pages.json", "text", "text", ["Edit_dist", "BLEU", "METEOR"])
    assert (result.scores["text"], result.scores["bleu"], list(result.missing)) == (0.5, 0.5, ["p1"])
    assert result.scores["meteor"] == pytest.approx((1 - 0.5 / 4**3) / 2)


def test_paragraphs_in_pieces_are_joined_however_many_there_are():
    chance = random.Random(0)
    gold = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=1200)) for _ in range(30)]
    pieces = [text[start : start + 100] for text in gold for start in range(0, 1200, 100)]
    samples = page_samples("\n\n".join(gold), "\n\n".join(pieces))
    assert Counter(sample.value for sample in samples if sample.score == "text") == {1: 30}


@given(soup, soup, st.sampled_from(["quick_match", "simple_match", "no_split"]))
def test_any_markdown_is_scored(gold, pred, method):
    assert all(sample.value <= 1 and sample.weight > 0 for sample in page_samples(gold, pred, method))


@pytest.mark.parametrize("mark", ["\\[", "\\(", "![", "<table>", "| ", "\\begin{table}", "\\text{", "```a "])
def test_openers_that_never_close_are_text(mark):
    assert [element.kind for element in markdown_elements(f"{mark}x" * 50_000)] == ["text_block"]


def test_a_gold_paragraph_too_long_to_join_is_refused():
    with pytest.raises(StructliftError, match="the limit is 20,000"):
        page_samples("abc " * 7000, "abc\n\n" * 7000)
