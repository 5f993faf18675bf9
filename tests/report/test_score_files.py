import csv
import json
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import ttest_rel
from typer.testing import CliRunner

from structlift.cli import app

CONFIG = """
end2end_eval:
  metrics: {text_block: {metric: [Edit_dist]}}
  dataset:
    dataset_name: md2md_dataset
    ground_truth: {data_path: gold}
    prediction: {data_path: pred}
    match_method: simple_match
"""


@pytest.fixture
def score(tmp_path, monkeypatch):
    def scored(*options, parsed="abcx"):
        for side, text in (("gold", "abcd"), ("pred", parsed)):
            Path(side).mkdir(exist_ok=True)
            Path(side, "=a.md").write_text(text)
        return CliRunner().invoke(app, ["score", "--gold", "gold", "--pred", "pred", *options])

    monkeypatch.chdir(tmp_path)
    return scored


def text_score(folder):
    return json.loads(Path(folder, "scores.json").read_bytes())["scores"]["text"]


def test_each_score_gets_a_new_folder_unless_it_is_printed_as_json(score):
    assert score("--json").exit_code == 0 and not Path("runs").exists()
    assert "Report: runs/score-1/report.html" in score().stderr
    score(parsed="abxx")
    assert [text_score(f"runs/score-{number}") for number in (1, 2)] == [0.75, 0.5]
    (row,) = csv.DictReader(Path("runs/score-1/scores.csv").read_text().splitlines())
    assert (row["document"], row["text"]) == ("'=a", "0.75")
    assert "| text | 0.750 |" in Path("runs/score-1/scores.md").read_text()
    assert "text & 0.750" in Path("runs/score-1/scores.tex").read_text()


def test_every_file_names_the_protocols_version(score):
    assert "OmniDocBench v1.5" in score("--protocol", "omnidocbench", "--out", "out").stdout
    assert all("OmniDocBench v1.5" in path.read_text() for path in Path("out").iterdir())


def test_parsers_are_compared_with_paired_intervals(score):
    wrong = {"good": [0, 1, 0, 1, 0, 1, 0, 1], "poor": [4, 6, 5, 5, 3, 6, 4, 7], "close": [1, 0, 0, 3, 0, 0, 1, 1]}
    for parser, counts in {"truth": [0] * 8, **wrong}.items():
        Path(parser).mkdir()
        for number, count in enumerate(counts):
            Path(parser, f"{number}.md").write_text("x" * count + "abcdefghijklmnopqrst"[count:])
    options = ["score", "--gold", "truth", *(word for parser in wrong for word in ("--pred", parser))]
    assert "good leads, but these documents do not tell it from close." in CliRunner().invoke(app, options).stdout
    stored = json.loads(Path("runs/score-1/scores.json").read_bytes())
    gaps = {gap["parser"]: gap for gap in stored["gaps"] if gap["score"] == "text"}
    paired = ttest_rel(*(1 - np.array(wrong[parser]) / 20 for parser in ("poor", "good")))
    assert gaps["poor"]["interval"] == pytest.approx(paired.confidence_interval(1 - 0.05 / 3))
    assert (gaps["poor"]["significant"], gaps["close"]["significant"]) == (True, False)
    assert text_score("runs/score-1/2-poor") == stored["scores"]["poor"]["text"] == pytest.approx(0.75)


def test_an_invented_table_counts_in_the_gap(score):
    table = "Tide\n\n<table><tr><td>6</td></tr></table>"
    for parser, second in (("truth", "Tide"), ("right", "Tide"), ("eager", table)):
        Path(parser).mkdir()
        Path(parser, "a.md").write_text(table)
        Path(parser, "b.md").write_text(second)
    done = CliRunner().invoke(app, "score --gold truth --pred eager --pred right --json")
    assert [gap["value"] for gap in json.loads(done.stdout)["gaps"] if gap["score"] == "table"] == [-0.5]


def test_scores_are_printed_where_no_report_can_be_written(score):
    Path("runs").write_text("mine")
    done = score()
    assert done.exit_code == 0 and "0.750" in done.stdout and "No report was written" in done.stderr


def test_an_earlier_result_is_kept_if_it_differs(score):
    for parsed in ("abcx", "abcx", "abxx"):
        assert score("--out", "out", parsed=parsed).exit_code == 0
    assert (text_score("out/earlier-1"), text_score("out")) == (0.75, 0.5)
    assert Path("out/earlier-1/report.html").exists() and not Path("out/earlier-2").exists()


def test_an_evaluators_own_metric_file_is_kept(score):
    Path("config.yaml").write_text(CONFIG)
    Path("result").mkdir()
    Path("result/pred_simple_match_metric_result.json").write_text("theirs")
    assert "kept in result/earlier-1" in score("--config", "config.yaml").stderr
    assert Path("result/earlier-1/pred_simple_match_metric_result.json").read_text() == "theirs"


@pytest.mark.parametrize("name", ["report.html", "scores.json", "scores.csv"])
def test_a_users_file_is_left_alone(score, name):
    Path(name).write_text("[1]")
    assert f"{name} exists" in str(score("--out", ".").exception)
    assert Path(name).read_text() == "[1]" and len(list(Path().iterdir())) == 3
