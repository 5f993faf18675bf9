"""Nothing that goes wrong may raise a figure or pass a gate."""

import json

import pytest

import structlift
from structlift.answering.grading import Assessment
from structlift.report.verdict import verdict
from structlift.study import asking
from support import studies
from support.command import structlift as command
from support.scripted_server import CUT_OFF, EMPTY, OVERFLOW, SERVER_ERROR, ScriptedServer
from support.studies import at, gauge_study, reader, rows_of


def with_faults(faults):
    return lambda prompt: next((fault for asked, fault in faults.items() if asked in prompt), None) or reader(prompt)


def test_no_answer_is_not_right_and_is_shown_by_cause(tmp_path):
    with ScriptedServer(with_faults({"x1 reading?": CUT_OFF, "x2 reading?": EMPTY})) as server:
        result = structlift.run(gauge_study(tmp_path, answerer=at(server)), tmp_path / "out")
    fixed = result.conditions["fixed"]
    assert (fixed.scored, fixed.failed, fixed.accuracy, fixed.exact_match) == (12, 0, 0.5, 0.5)
    assert (fixed.no_answer, fixed.blame) == ({"cut_off": 3, "empty": 3}, {"reply": 6})
    assert "max_tokens" in result.summary.failure_details["cut_off"]


def test_a_run_with_unasked_rows_fails_both_gates(tmp_path):
    with ScriptedServer(reader) as server:
        structlift.run(study := gauge_study(tmp_path, answerer=at(server)), tmp_path / "before")
        server.script = with_faults({"0x1 reading?": OVERFLOW})
        for gate in (["--fail-below", "0.5"], ["--against", "before"]):
            done = command("run", study, *gate, "--json", "--cache", "new.sqlite", cwd=tmp_path)
            assert done.returncode == 3 and "incomplete" in done.stderr
    fixed = json.loads(done.stdout)["conditions"]["fixed"]
    assert (fixed["scored"], fixed["failures"], fixed["possible"]["accuracy"]) == (11, {"overflow": 1}, [11 / 12, 1])


@pytest.fixture
def unsure_of_odd_questions(monkeypatch):
    """Their replies are guessed to be wrong; the others are surely right."""

    def assess(reply, references, question, context):
        is_even = not ("x1" in question or "x3" in question)
        return Assessment(right=is_even, sure=is_even)

    monkeypatch.setattr(asking, "assess", assess)


@pytest.mark.usefixtures("unsure_of_odd_questions")
@pytest.mark.parametrize(
    ("says", "accuracy", "decider"), [("correct", 1, "judge"), ("a banana", 0.5, "guess"), (SERVER_ERROR, 0.5, "guess")]
)
def test_the_judge_hears_the_unsure_and_a_failing_one_leaves_the_rules_verdict(tmp_path, says, accuracy, decider):
    with ScriptedServer(reader) as server, ScriptedServer(lambda prompt: says) as judge:
        study = gauge_study(tmp_path, 1, answerer=at(server), judge=at(judge, attempts=1))
        summary = structlift.run(study, tmp_path / "out").summary
    fixed = summary.conditions["fixed"]
    assert (fixed.accuracy, fixed.failed, fixed.decided_by) == (accuracy, 0, {"rules": 2, decider: 2})
    assert len(judge.prompts) == 2 and "unsure of 6 of 12 replies (50%)" in " ".join(verdict(summary))


@pytest.mark.usefixtures("unsure_of_odd_questions")
@pytest.mark.parametrize(("settings", "decider"), [({}, "judge"), ({"judge": "none"}, "guess")])
def test_the_judge_is_the_studys_endpoint_unless_declined(tmp_path, settings, decider):
    with ScriptedServer(lambda prompt: "correct") as server:
        structlift.run(gauge_study(tmp_path, 1, answerer=at(server), **settings), tmp_path / "out")
    assert {row["decided_by"] for row in rows_of(tmp_path / "out")} == {"rules", decider}


def test_a_truncated_parser_file_scores_zero_there(tmp_path):
    (tmp_path / "parser").mkdir()
    (tmp_path / "parser/d0.md").write_text(studies.document(0))
    (tmp_path / "parser/d1_content_list.json").write_text('[{"type": "text", "text": "The gau')
    summary = structlift.run(gauge_study(tmp_path, 2, structures={"mine": "parser"}), tmp_path / "out").summary
    assert summary.conditions["parser:mine"].evidence_recall == 0.5
    assert "cut short" in summary.parsers["mine"].failures["d1"] or "JSON" in summary.parsers["mine"].failures["d1"]
    assert "mine has nothing usable for 1 document, whose questions still count: d1." in verdict(summary)
    assert str(tmp_path) not in (tmp_path / "out/summary.json").read_text()


def test_a_shared_document_that_cannot_be_read_stops_the_run_unless_skipped(tmp_path):
    study = gauge_study(tmp_path, 2)
    (tmp_path / "docs/d1.md").rename(tmp_path / "docs/d1.pdf")
    with pytest.raises(structlift.StructliftError, match=r"d1\.pdf"):
        structlift.run(study, tmp_path / "out")
    study.write_text(study.read_text() + "skip_unusable_questions: true\n")
    assert structlift.run(study, tmp_path / "out").summary.questions == 4


def test_a_swapped_model_passes_no_gate_on_its_predecessors_replies(tmp_path):
    with ScriptedServer(reader) as server:
        structlift.run(study := gauge_study(tmp_path, answerer=at(server)), tmp_path / "before")
        server.script = lambda prompt: "7"
        assert command("run", study, "--fail-below", "0.9", cwd=tmp_path).returncode == 3
        assert structlift.run(study, tmp_path / "after").conditions["fixed"].accuracy == 0
