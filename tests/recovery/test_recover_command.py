"""`structlift recover`, as a user runs it."""

import json

import pytest

from structlift.readers import read
from support.command import structlift, structlift_json
from support.recovering_model import reader
from support.scripted_server import BAD_KEY, ScriptedServer

REPORT = "# 1 Results\n\nSales rose.\n\nTable 1. Revenue\n\n| Region | Revenue |\n|-|-|\n| North | 120 |\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in/2024").mkdir(parents=True)
    (tmp_path / "in/2024/report.v2.md").write_text(REPORT)
    return tmp_path / "in"


def test_a_corrected_file_is_replaced_only_when_asked(folder):
    out = folder / "structures"
    file = out / "2024/report.v2.yaml"
    (outcome,) = structlift_json("recover", folder, "--out", out)["documents"]
    assert (outcome["id"], outcome["file"], outcome["counts"]["captions"]) == ("2024/report.v2", str(file), 1)
    structure = read(file)
    assert (structure.labelled_by, structure.links[0].caption) == ("parser", ("Table 1. Revenue",))
    assert structlift_json("recover", folder, "--out", out)["unchanged"] == 1

    file.write_text(corrected := file.read_text().replace("Results", "Findings"))
    refused = structlift("recover", folder, "--out", out)
    assert (refused.returncode, "--force" in refused.stderr, file.read_text()) == (1, True, corrected)
    assert structlift("recover", folder, "--out", out, "--force").returncode == 0
    assert read(file) == structure


def test_an_unreadable_document_loses_no_other(folder, tmp_path):
    (folder / "0-broken.json").write_text('[{"page_idx": 0, "te')
    done = structlift("recover", folder, "--out", tmp_path / "out", "--json")
    assert (done.returncode, json.loads(done.stdout)["written"]) == (1, 1)
    assert "0-broken.json" in done.stderr and "Traceback" not in done.stderr


def test_a_model_s_structure_is_labelled_so_and_its_failure_loses_no_other(folder, tmp_path):
    (folder / "hard.md").write_text("Riddles")
    with ScriptedServer(lambda prompt: "?" if "Riddles" in prompt else reader(prompt)) as server:
        options = ["--method", "llm", "--endpoint", server.url, "--model", server.model, "--cache", tmp_path / "cache"]
        done = structlift("recover", folder, "--out", tmp_path / "out", *options)
    assert done.returncode == 1 and "hard: recovering the outline" in done.stderr
    (file,) = (tmp_path / "out").rglob("*.yaml")
    assert (read(file).labelled_by, read(file).outline[0].title) == ("model", "1 Results")


@pytest.mark.parametrize(
    ("options", "advice"), [(["--method", "llm"], "--endpoint"), (["--model", "m"], "--method llm")]
)
def test_options_that_do_not_fit_are_refused(folder, tmp_path, options, advice):
    done = structlift("recover", folder, "--out", tmp_path / "out", *options)
    assert done.returncode == 1 and advice in done.stderr and not (tmp_path / "out").exists()


def test_a_bad_key_stops_the_command_once(folder, tmp_path):
    (folder / "other.md").write_text(REPORT.replace("Sales", "Costs"))
    with ScriptedServer(lambda prompt: BAD_KEY) as server:
        options = ["--method", "llm", "--endpoint", server.url, "--model", server.model, "--cache", tmp_path / "cache"]
        done = structlift("recover", folder, "--out", tmp_path / "out", *options)
    assert (done.returncode, done.stderr.count("Error:"), "Traceback" in done.stderr) == (1, 1, False)
    assert not (tmp_path / "out").exists()


def test_a_box_far_off_the_page_does_no_harm(tmp_path):
    titles = [{"type": "text", "text": text, "text_level": 1} for text in ("1.", "Rivers", "2 Lakes")]
    table = {"type": "table", "table_body": "<table><tr><td>North</td><td>120</td></tr></table>"}
    blocks = [{**block, "page_idx": 0, "bbox": [-1e308, 1e308, 1e308, 1e308]} for block in (*titles, table)]
    (tmp_path / "report_content_list.json").write_text(json.dumps(blocks))
    assert structlift_json("recover", tmp_path / "report_content_list.json", "--out", tmp_path / "out")["written"] == 1


def test_a_cluster_gives_the_local_result(folder, tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}) as cluster:
        there = structlift_json("recover", folder, "--out", tmp_path / "out", "--scheduler", cluster.scheduler_address)
    assert (there["written"], structlift_json("recover", folder, "--out", tmp_path / "out")["unchanged"]) == (1, 1)
