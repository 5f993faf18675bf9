"""Folders scored from Python and from the command line."""

import json

import pytest

from structlift.errors import StructliftError
from structlift.scoring.collection.run import score
from support.command import structlift, structlift_json

PAGE = "# Report\n\nalpha one\n\n## Scope\n\nbravo two\n\n| a | b |\n|---|---|\n| 1 | 9:30 |\n\n$$x + y$$\n"
CONFIG = """end2end_eval:
  metrics:
    text_block: {metric: [Edit_dist]}
  dataset:
    dataset_name: md2md_dataset
    ground_truth: {data_path: ./gold}
    prediction: {data_path: ./pred}
"""


@pytest.fixture
def folders(tmp_path):
    def write(gold, pred):
        for side, files in (("gold", gold), ("pred", pred)):
            (tmp_path / side).mkdir()
            for name, text in files.items():
                (tmp_path / side / name).parent.mkdir(exist_ok=True)
                (tmp_path / side / name).write_text(text, encoding="utf-8")
        return tmp_path / "gold", tmp_path / "pred"

    return write


def measured(result):
    return {name: value for name, value in result.scores.items() if value is not None}


@pytest.mark.parametrize("protocol", ["strict", "more", "omnidocbench", "omnidocbench-1.6", "mpdocbench"])
def test_a_missing_prediction_scores_zero_and_stays_in_the_denominator(folders, protocol):
    result = score(*folders({"a.md": PAGE, "b.md": PAGE}, {"a.md": PAGE, "c.md": PAGE}), protocol=protocol)
    assert [result.scores[name] for name in ("text", "table", "formula", "reading_order")] == [0.5] * 4
    assert (dict(result.missing), result.unmatched) == ({"b": "no prediction"}, ("c",))
    assert (result.summaries["table"].scored, result.summaries["table"].failed) == (1, 1)


def test_an_unreadable_prediction_is_listed_with_its_cause(folders):
    result = score(*folders({"a.md": PAGE, "b.md": PAGE}, {"a.md": PAGE, "b.json": '[{"page_idx": 0, '}))
    assert result.scores["text"] == 0.5
    assert "b.json" in result.missing["b"]


@pytest.mark.parametrize(
    "name", ["omnidocbench/ground_truth.json", "parsers/docling", "parsers/mineru-middle", "ohr-bench/bookmarks"]
)
def test_the_reference_as_the_prediction_is_perfect(data, name):
    assert set(measured(score(data / name, data / name)).values()) == {1}


def test_one_table_of_five_missed_or_invented_costs_that_table_alone(folders):
    tables = [f"<table><tr><td>{name}</td><td>{name * 2}</td></tr></table>" for name in ("ab", "cd", "ef", "gh", "ij")]
    gold, pred = folders({"a.md": "\n\n".join(tables)}, {"a.md": "\n\n".join(tables[:1] + tables[2:])})
    assert score(gold, pred).scores["table"] == score(pred, gold).scores["table"] == pytest.approx(0.8)


def test_outlines_by_page_weight_domain_and_depth(folders):
    gold = {"x/a.csv": "level,title,page\n1,Report,1\n2,Scope,9\n", "y/b.csv": "level,title,page\n1,Notes,1\n"}
    result = score(*folders(gold, {"a.pdf.md": PAGE, "b.md": "plain"}))
    assert (result.scores["outline"], result.scores["outline_page_weighted"], result.scores["text"]) == (0.5, 0.9, None)
    assert [part["outline"] for part in result.breakdowns["domain"].values()] == [1, 0]
    assert result.breakdowns["depth"]["2"]["outline"] == 1


def test_predictions_that_are_structures_alone_have_no_text_score(folders):
    result = score(*folders({"a.md": PAGE, "b.md": PAGE}, {"a.csv": "level,title,page\n1,Report,1\n2,Scope,1\n"}))
    assert (result.scores["outline"], result.scores["text"]) == (0.5, None)


def test_a_structure_file_beside_its_document_is_the_reference(folders):
    links = "links:\n  - {object: table, starts: a b, caption: [Times], note: [Local]}\n"
    gold = {"a.md": PAGE, "a.yaml": f"format: 1\n{links}"}
    result = score(*folders(gold, {"a.md": PAGE, "a.yaml": "format: 1\n" + links.replace("Local", "")}))
    assert [result.scores[name] for name in ("text", "caption", "note", "links")] == [1, 1, 0, 0.5]
    assert result.links["note"] == {"right": 0, "wrong": 0, "missing": 1, "invented": 0}


def test_folders_with_no_name_in_common_are_refused(folders):
    gold, pred = folders({"a.md": PAGE}, {"b.md": PAGE})
    with pytest.raises(StructliftError, match="the gold has 'a', and this has 'b'"):
        score(gold, pred)
    assert score(gold / "a.md", pred / "b.md").scores["text"] == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Edit_dist", "Edit_dst", "Did you mean 'Edit_dist'"),
        ("text_block", "textblock", "Did you mean 'text_block'"),
        ("end2end_eval", "end2end", "Did you mean 'end2end_eval'"),
        ("md2md_dataset", "md", "dataset.dataset_name"),
        ("{data_path: ./pred}", "{}", "data_path is missing"),
    ],
)
def test_a_faulty_config_names_the_cause(tmp_path, old, new, message):
    (tmp_path / "config.yaml").write_text(CONFIG.replace(old, new))
    with pytest.raises(StructliftError, match=message):
        score(configs=[tmp_path / "config.yaml"])


def test_a_config_writes_the_metric_file_where_notebooks_look(folders, tmp_path):
    folders({"a.md": "abcd"}, {"a.md": "abcx"})
    (tmp_path / "config.yaml").write_text(CONFIG)
    done = structlift("score", "--config", "config.yaml", cwd=tmp_path)
    written = json.loads((tmp_path / "result/pred_simple_match_metric_result.json").read_text())
    assert written["text_block"]["all"]["Edit_dist"]["ALL_page_avg"] == 0.25
    assert "0.750" in done.stdout


def test_score_prints_and_stores_one_object(folders, tmp_path):
    gold, pred = folders({"a.md": "abcd"}, {"a.md": "abcx"})
    printed = structlift_json("score", "--gold", gold, "--pred", pred, "--out", tmp_path / "out")
    assert printed == json.loads((tmp_path / "out/scores.json").read_text())
    assert (printed["scores"]["text"], printed["scores"]["table"], printed["recipe"]["protocol"]) == (
        0.75,
        None,
        "strict",
    )


def test_nothing_scored_is_a_failure(folders):
    gold, pred = folders({"a.md": "abcd"}, {})
    done = structlift("score", "--gold", gold, "--pred", pred)
    assert (done.returncode, "nothing was scored" in done.stderr) == (1, True)


def test_namesakes_in_different_folders_are_not_paired(folders):
    result = score(*folders({"2022/report.md": PAGE, "a.md": PAGE}, {"2023/report.md": PAGE, "a.md": PAGE}))
    assert (list(result.missing), result.unmatched) == (["2022/report"], ("2023/report",))


def test_a_page_pairs_without_the_pdf_in_its_name(folders):
    assert score(*folders({"book.pdf_7.md": PAGE}, {"book_7.md": PAGE})).scores["text"] == 1


def test_a_file_skipped_for_its_format_is_named(folders):
    gold, pred = folders({"a.md": PAGE, "b.rtf": PAGE}, {"a.md": PAGE})
    assert "b.rtf" in structlift("score", "--gold", gold, "--pred", pred, "--json").stderr
    assert "b.rtf" in score(gold, pred).as_json()["notes"][0]["text"]


def test_a_limit_takes_the_same_documents_for_any_parser_and_a_larger_one_keeps_them(folders):
    names = [f"{number}.md" for number in range(30)]
    gold, pred = folders(dict.fromkeys(names, "tide"), dict.fromkeys(names[:20], "tile"))
    five, ten = (score(gold, pred, limit=limit) for limit in (5, 10))
    assert five.documents.keys() == score(gold, gold, limit=5).documents.keys() < ten.documents.keys()
    assert list(ten.documents) != sorted(name[:-3] for name in names)[:10]
    assert (five.recipe["sample"], five.unmatched) == ("5 of 30 documents", ())
    assert score(gold, pred, limit=30).recipe["sample"] is None
    with pytest.raises(StructliftError, match="1 or more"):
        score(gold, pred, limit=0)


TABLE = "<table><tr><td>High</td><td>6</td></tr></table>"


@pytest.mark.parametrize(
    ("protocol", "gold", "pred", "noted", "words"),
    [
        ("strict", "Tides.\n\n<table></table>", f"Tides.\n\n{TABLE}", "table", "reference table is empty"),
        ("more", "Tides.\n\n<table></table>", f"Tides.\n\n{TABLE}", "table", "reference table is empty"),
        ("more", "$$x + y$$", "$$x + y$$", "formula_edit", "the reference itself"),
        ("more", "$$x + y$$", "$$x+y$$", "formula_edit", "only the predicted formula"),
        ("omnidocbench", f"Tides.\n\n{TABLE}", "Tides.", "table", "left out and cost nothing"),
        ("more", "Tides.", f"Tides.\n\n{TABLE}", "table", "no reference cost nothing"),
        ("more", "Tides.\n\nBoats.", "Tides.\n\nzzz\n\nqqq", "text", "no reference cost nothing"),
        ("more", TABLE, "| High | 6:10 |\n|---|---|\n", "table", "hold a colon"),
    ],
)
def test_what_has_touched_a_score_is_said_beside_it(folders, protocol, gold, pred, noted, words):
    sides = folders({"a.md": gold, "b.md": "Calm."}, {"a.md": pred, "b.md": "Calm."})
    notes = score(*sides, protocol=protocol).notes
    assert [note.documents for note in notes if note.score == noted and words in note.text] == [("a",)]


@pytest.mark.parametrize("protocol", ["strict", "more", "mpdocbench"])
def test_an_ordinary_result_has_no_note(folders, protocol):
    page = f"Tides.\n\n{TABLE}"
    assert score(*folders({"a.md": page}, {"a.md": page.replace("6", "7")}), protocol=protocol).notes == ()


def test_blank_lines_alone_cost_nothing(folders):
    blocks = ["# Harbour", '<div style="text-align: center;">Figure 1. The quay</div>', "## Tides", "The water rises."]
    assert set(measured(score(*folders({"a.md": "\n\n".join(blocks)}, {"a.md": "\n".join(blocks)}))).values()) == {1}


def test_diff_lists_the_changes(folders):
    gold, pred = folders({"a.md": PAGE}, {"b.md": PAGE.replace("Scope", "[b]Scopes")})
    assert (
        "renamed  'Scope' (level 2) -> '[b]Scopes' (level 2)" in structlift("diff", gold / "a.md", pred / "b.md").stdout
    )
    assert structlift_json("diff", gold / "a.md", pred / "b.md")["counts"]["renamed"] == 1


def test_a_cluster_gives_the_local_result(folders):
    distributed = pytest.importorskip("distributed")
    names = [f"{number}.md" for number in range(250)]
    gold, pred = folders(dict.fromkeys(names, "alpha one"), {name: f"alpha {name}" for name in names[1:]})
    options = {"n_workers": 2, "processes": False, "protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**options, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}) as cluster:
        assert score(gold, pred, scheduler=cluster.scheduler_address) == score(gold, pred)
