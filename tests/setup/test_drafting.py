import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.authoring.drafting.checks import read_drafts
from support import studies
from support.command import structlift, structlift_json
from support.drafting_model import drafts, is_drafting, shown, sound_draft
from support.reviewing import lines_of
from support.scripted_server import ScriptedServer, error

TABLES = "".join(
    f"\n\nTable {number}. Rainfall at station {number}\n\n| Month | Depth |\n|---|---|\n| May | 4{number} |\n\n"
    f"Note: gauge {number} was moved in spring.\n\nSource: water board {number}.\n\n{studies.filler(number)}"
    for number in range(1, 4)
)


@pytest.fixture
def study(tmp_path):
    return studies.write_study(tmp_path, {"docs/d0.md": studies.document(0, sections=24) + TABLES}, [])


def command(study, server, *options):
    return "draft-questions", study, "--endpoint", server.url, "--model", server.model, *options


def questions_of(study):
    return lines_of(study.with_name("questions.jsonl"))


def test_drafts_are_of_every_kind_model_labelled_and_usable_in_a_run(study):
    with ScriptedServer(drafts) as server:
        assert structlift_json(*command(study, server))["drafted"] == 10
    questions = questions_of(study)
    assert {question["kind"] for question in questions} == {"lookup", "section", "caption", "note", "source"}
    assert {question["labelled_by"] for question in questions} == {"model"}
    structlift_json("run", study, cwd=study.parent)
    assert "caption" in next(study.parent.glob("runs/*/report.html")).read_text(encoding="utf-8")


def spoilt(**changes):
    def script(prompt):
        if not is_drafting(prompt):
            return "The code is k42."
        return json.dumps(sound_draft(prompt) | {name: change(prompt) for name, change in changes.items()})

    return script


FAULTS = {
    "unreadable": lambda prompt: "I would rather not.",
    "evidence_not_found": spoilt(evidence=lambda prompt: [f"{shown(prompt, 'Passage')[:200]} 9,999"]),
    "answer_not_in_evidence": spoilt(answer=lambda prompt: "98,765 tonnes"),
    "copied_wording": spoilt(question=lambda prompt: f"Is it so that {sound_draft(prompt)['evidence'][0][:90]}?"),
    "closed_book": spoilt(answer=lambda prompt: "k42"),
    "not_self_contained": spoilt(question=lambda prompt: f"In the passage: {sound_draft(prompt)['question']}"),
    "repeat": spoilt(question=lambda prompt: "Which code is it?"),
}


@pytest.mark.parametrize("reason", FAULTS)
def test_each_fault_drops_a_draft(study, reason):
    with ScriptedServer(FAULTS[reason]) as server:
        done = structlift(*command(study, server, "--per-document", 3, "--json"))
    dropped = json.loads(done.stdout)["dropped"]
    assert dropped[reason] >= 2
    # Two tries may fall on one passage.
    assert {name for name, count in dropped.items() if count} <= {reason, "repeat"}
    assert len(questions_of(study)) == (reason == "repeat")


def test_misquoted_evidence_gives_way_to_the_sentence_that_holds_the_answer(tmp_path):
    text = f"{studies.filler(1, 20)} The weir was rebuilt in 1987. Its keeper left in 19870."
    study = studies.write_study(tmp_path, {"docs/d0.md": text}, [])
    draft = {
        "question": "When was work on the rebuilt weir done?",
        "answer": "1987",
        "evidence": ["Paragraph 1, line 2"],
    }
    with ScriptedServer(lambda prompt: json.dumps(draft) if is_drafting(prompt) else "No idea.") as server:
        structlift_json(*command(study, server, "--per-document", 1))
    assert questions_of(study)[0]["evidence"] == ["The weir was rebuilt in 1987."]


def test_a_dry_run_counts_the_first_drafts_and_asks_nothing(study):
    with ScriptedServer(drafts) as server:
        bill = structlift_json(*command(study, server, "--dry-run"))
        assert (server.prompts, questions_of(study)) == ([], [])
        structlift_json(*command(study, server))
    assert bill["most_requests"] >= len(server.prompts)
    assert bill["most_prompt_tokens"] >= sum(len(prompt.encode()) for prompt in server.prompts)
    assert bill["requests"] == sum(map(is_drafting, server.prompts)) == 10


def test_a_second_run_asks_only_for_what_is_lacking_and_keeps_edits(study):
    is_broken = True

    def script(prompt):
        return error(400) if is_broken and "Headings:" in prompt else drafts(prompt)

    with ScriptedServer(script) as server:
        structlift(*command(study, server))
        first = questions_of(study)
        first[0] |= {"question": "Reworded?", "rejected": True}
        study.with_name("questions.jsonl").write_text("\n".join(map(json.dumps, first)))
        is_broken, asked = False, len(server.prompts)
        outcome = structlift_json(*command(study, server))
    assert (len(first), outcome["drafted"], len(server.prompts) - asked) == (8, 2, 4)
    assert questions_of(study)[:8] == first


def test_nothing_is_drafted_from_a_bibliography(tmp_path):
    works = "".join(
        f"Holt, T. ({1900 + n}). On the silting of northern harbours, part {n}. Orle Press.\n\n" for n in range(80)
    )
    study = studies.write_study(tmp_path, {"docs/d0.md": f"{studies.document(0)}\n\n## References\n\n{works}"}, [])
    with ScriptedServer(drafts) as server:
        structlift_json(*command(study, server))
    assert not any(prompt.count("Orle Press") > 8 for prompt in server.prompts)


def test_drafting_needs_an_endpoint(study):
    done = structlift("draft-questions", study)
    assert (done.returncode, "--endpoint" in done.stderr) == (1, True)


@given(st.text(), st.text('{}[]":, aq\\'))
def test_a_draft_is_found_whatever_surrounds_it(prose, litter):
    draft = json.dumps({"Question": "How deep?", "answer": 1.10, "quote": "May | 41"}).replace("1.1", "1.10")
    found = read_drafts(f"{prose}\n```json\n[{draft}]\n```{litter}")[-1]
    assert (found.question, found.answer, found.evidence) == ("How deep?", "1.10", ["May | 41"])
