import json

import pytest

import structlift
from structlift import StructliftError
from structlift.study.settings import load_study
from support import studies
from support.command import structlift_json
from support.scripted_server import ScriptedServer
from support.studies import at, gauge_study, reader, rows_of, write_study


def test_demo_shows_eight_conditions_within_one_budget(tmp_path):
    conditions = structlift_json("demo", "--answerer", "none", cwd=tmp_path)["conditions"]
    uses = ("toc", "relations", "toc+relations")
    assert list(conditions) == ["fixed", *(f"{use}:{name}" for use in uses for name in ("reference", "rules")), "plain"]
    for outcome in conditions.values():
        assert (outcome["questions"], outcome["failed"], outcome["accuracy"]) == (30, 0, None)
        assert outcome["evidence_recall"] > 0.5 and 500 < outcome["context_tokens"] <= 512
    assert 0 < conditions["toc:rules"]["structure_scores"]["outline"] < 1
    assert conditions["toc:rules"]["reference"] == "toc:reference"
    assert {"rows.jsonl", "report.html", "summary.csv", "recipe.json"} <= {
        p.name for p in (tmp_path / "runs/demo-1").iterdir()
    }


def test_the_embedded_model_answers_by_default(tmp_path):
    text = "The Elm Bridge opened in 1931.\n\nThe Ash Tunnel is 400 metres long."
    question = {"id": "1", "doc": "town", "question": "When did the Elm Bridge open?", "answer": "1931"}
    study = write_study(tmp_path, {"docs/town.md": text}, [question], answerer=None)
    assert structlift.run(study, tmp_path / "out").conditions["fixed"].accuracy == 1


def test_controls_and_rows(tmp_path):
    with ScriptedServer(reader) as server:
        conditions = ["toc:marks", "shuffled:marks", "closed-book", "gold-evidence"]
        result = structlift.run(gauge_study(tmp_path, answerer=at(server), conditions=conditions), tmp_path / "out")
    accuracy = {name: outcome.accuracy for name, outcome in result.conditions.items()}
    assert accuracy == {"fixed": 1, "toc:marks": 1, "shuffled:marks": 1, "closed-book": 0, "gold-evidence": 1}
    assert result.conditions["closed-book"].lift["accuracy"].significant
    assert set(result.summary.by_tag["parity"]) == {"odd", "even"}
    assert len(server.prompts) == len(set(server.prompts)) == result.usage.requests
    assert not any("#" in prompt for prompt in server.prompts)
    rows = result.rows.set_index(["id", "condition"])
    assert rows.context["q1-2", "gold-evidence"] == studies.fact(1, 2)
    assert rows.xs("closed-book", level="condition").blame.isna().all()
    assert any(rows.context["q1-2", "toc:marks"] in prompt for prompt in server.prompts)


def test_retrieval_never_sees_answers_or_evidence(tmp_path):
    study = gauge_study(tmp_path)
    before = structlift.run(study, tmp_path / "a").rows.context
    path = tmp_path / "questions.jsonl"
    changed = [
        json.loads(line) | {"answer": "x", "evidence": [studies.fact(0, 0)], "pages": [4]} for line in path.open()
    ]
    path.write_text("\n".join(map(json.dumps, changed)))
    assert before.equals(structlift.run(study, tmp_path / "b").rows.context)


def test_a_dry_run_counts_what_the_run_then_asks(tmp_path):
    with ScriptedServer(reader) as server:
        study = gauge_study(tmp_path, answerer=at(server, check_prompt_tokens=False))
        structlift.run(study, tmp_path / "part", limit=3)
        asked = len(server.prompts)
        bill = structlift_json("run", study, "--dry-run", cwd=tmp_path)
        assert (bill["cache_hits"], bill["cost"], len(server.prompts)) == (asked, None, asked)
        assert not (tmp_path / "runs").exists()
        gauge_study(tmp_path, answerer=at(server, prompt_price=2, completion_price=0, check_prompt_tokens=False))
        cost = structlift_json("run", study, "--dry-run")["cost"]
        usage = structlift.run(study, tmp_path / "whole").usage
    assert len(set(server.prompts)) == asked + bill["requests"]
    assert usage.requests <= bill["most_requests"] and usage.prompt_tokens * 2e-6 <= cost


def test_unusable_questions_are_listed_before_any_request(tmp_path):
    good = studies.question(0, 0)
    bad = [
        good | {"id": "blank", "question": " "},
        good | {"id": "twice"},
        good | {"id": "twice"},
        good | {"id": "lost", "doc": "d9"},
    ]
    files = {"docs/d0.md": studies.document(0)}
    with ScriptedServer(reader) as server:
        with pytest.raises(StructliftError, match=r"(?s)questions: blank.*ids: twice.*documents: lost"):
            structlift.run(write_study(tmp_path, files, [good, *bad], answerer=at(server)), tmp_path / "out")
        assert not server.requests
    study = write_study(tmp_path, files, [good, *bad], skip_unusable_questions=True)
    assert structlift.run(study, tmp_path / "out").summary.questions == 1


def test_a_document_that_a_parser_missed_scores_zero_and_stays(tmp_path, capsys):
    (tmp_path / "parser").mkdir()
    (tmp_path / "parser/d0.md").write_text(studies.document(0))
    structures = {"marks": "docs", "parser": "parser"}
    study = gauge_study(tmp_path, 2, structures=structures, reference="marks", contents={"parser": "parser"})
    result = structlift.run(study, tmp_path / "out")
    assert result.summary.structure_scores["parser"]["outline"] == 0.5
    assert (result.conditions["fixed@parser"].questions, result.conditions["fixed@parser"].evidence_recall) == (8, 0.5)
    assert capsys.readouterr().err.count("nothing for d1") == 2


def test_flat_empty_and_unanchored_outlines_are_announced(tmp_path, capsys):
    text = studies.document(0)
    files = {
        "docs/d0.md": text,
        "flat/d0.md": text.replace("## ", "# "),
        "empty/d0.md": "\n".join("# " if line.startswith("#") else line for line in text.split("\n")),
        "wrong/d0.csv": "level,title,page\n1,Area ba0,1\n2,Quite another title,2\n",
    }
    structures = {name: name for name in ("flat", "empty", "wrong")}
    structlift.run(write_study(tmp_path, files, [studies.question(0, 0)], structures=structures), tmp_path / "out")
    said = capsys.readouterr().err
    assert "all headings are at level 1" in said and "all headings are empty" in said
    assert "failed to anchor: headings 1; such as 'Quite another title'" in said


def test_evidence_given_as_pages(tmp_path):
    questions = [studies.question(0, 1) | {"evidence": None, "pages": [2, 4]}]
    study = write_study(tmp_path, {"docs/d0.md": studies.document(0)}, questions, budget=16)
    assert structlift.run(study, tmp_path / "out").conditions["fixed"].evidence_recall == 0.5


def test_a_collection_is_searched_beyond_the_questions_document(tmp_path):
    files = {"docs/d0.md": studies.document(0), "docs/d1.md": studies.document(1)}
    questions = [studies.question(1, 2), studies.question(0, 1) | {"id": "misfiled", "doc": "d1"}]
    study = write_study(tmp_path, files, questions, scope="collection", structures={"marks": "docs"})
    rows = structlift.run(study, tmp_path / "out").rows
    assert rows.evidence_recall.tolist()[:2] == [1, 1]
    assert all(studies.fact(0, 1) in context for context in rows.context[rows.id == "misfiled"])


@pytest.mark.parametrize(("ranker", "recall"), [("bm25", 0), ("dense", 1), ("hybrid", 1)])
def test_embeddings_find_a_synonym_and_are_cached(tmp_path, ranker, recall):
    def embed(text):
        return [1.0, 0.1] if "automobile" in text or "car" in text.split() else [0.1, 1.0]

    fact = "An automobile is rather dear for those who would keep one all the year round, says the dealer."
    # Where no word matches, short and early text fills a context.
    text = "\n\n".join(["# Items", *(f"Item {n} is 9." for n in range(200)), *map(studies.filler, range(9)), fact])
    question = {"id": "1", "doc": "d", "question": "car price", "answer": "dear", "evidence": fact}
    with ScriptedServer(embed=embed) as server:
        study = write_study(
            tmp_path, {"docs/d.md": text}, [question], ranker=ranker, embedder=at(server), structures={"marks": "docs"}
        )
        structlift.run(study, tmp_path / "first")
    assert min(o.evidence_recall for o in structlift.run(study, tmp_path / "again").conditions.values()) == recall


def test_a_model_picks_sections_from_the_outline(tmp_path):
    questions = [
        studies.question(0, 3) | {"id": id, "question": id, "evidence": studies.filler("0 3 a")}
        for id in ("last", "nonsense")
    ]
    with ScriptedServer(lambda prompt: "[4]" if "Question: last" in prompt else "no idea") as server:
        settings = {"structures": {"marks": "docs"}, "conditions": ["pick:marks"], "assistant": at(server)}
        result = structlift.run(
            write_study(tmp_path, {"docs/d0.md": studies.document(0)}, questions, **settings), tmp_path / "out"
        )
    assert "\n  [4] Area bo3" in server.prompts[0]
    assert (result.conditions["fixed"].evidence_recall, result.conditions["pick:marks"].evidence_recall) == (0, 1)
    assert result.conditions["pick:marks"].failures == {"pick_unreadable": 1}


def test_a_replaced_prompt_is_used_and_document_text_stays_text(tmp_path):
    files = {"docs/d.md": "Braces {question} stay.", "mine.txt": "{question}|{context}"}
    question = {"id": "1", "doc": "d", "question": "Why {context}?", "answer": "42"}
    with ScriptedServer() as server:
        structlift.run(
            write_study(tmp_path, files, [question], answerer=at(server), prompts={"answer": "mine.txt"}),
            tmp_path / "out",
        )
    assert server.prompts == ["Why {context}?|Braces {question} stay."]


def test_no_key_or_path_reaches_the_run(tmp_path, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-very-secret")
    with ScriptedServer(reader) as server, ScriptedServer(reader) as other:
        study = gauge_study(tmp_path, answerer=at(server, api_key_env="MY_KEY"))
        structlift.run(study, tmp_path / "out")
        structlift.run(study, tmp_path / "other", endpoint=other.url)
    assert "sk-very-secret" in server.requests[0].headers["Authorization"]
    assert "sk-very-secret" not in other.requests[0].headers.get("Authorization", "")
    for path in (tmp_path / "out").iterdir():
        assert b"sk-very-secret" not in path.read_bytes() and str(tmp_path).encode() not in path.read_bytes()


def test_verified_only_keeps_to_what_people_labelled(tmp_path):
    files = {f"docs/d{doc}.md": studies.document(doc) for doc in range(2)}
    for doc, who in enumerate(("people", "model")):
        files[f"verified/d{doc}.yaml"] = f"format: 1\nlabelled_by: {who}\noutline: [{{level: 1, title: Area ba0}}]"
    questions = [
        studies.question(doc, n) | {"labelled_by": who} for doc in range(2) for n, who in enumerate(("people", "model"))
    ]
    structures = {"verified": {"path": "verified", "labelled_by": "people"}}
    structlift.run(
        write_study(tmp_path, files, questions, structures=structures, reference="verified", verified_only=True),
        tmp_path / "out",
    )
    assert {row["id"] for row in rows_of(tmp_path / "out")} == {"q0-0"}


def test_rules_do_not_see_the_marks_of_a_text_that_is_its_own_reference(tmp_path):
    files = {"docs/d0.md": f"# one that reads like a sentence, and ends.\n\n{studies.document(0)}"}
    settings = {"structures": {"marks": "docs", "rules": {"recover": "rules"}}, "reference": "marks"}
    result = structlift.run(write_study(tmp_path, files, [studies.question(0, 0)], **settings), tmp_path / "out")
    assert result.summary.structure_scores["rules"]["outline"] < 0.9


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"budgte": 5}, "`budgte` is not a setting. Did you mean 'budget'"),
        ({"answerer": {"endpiont": "x"}}, "Did you mean 'endpoint'"),
        ({"reference": "mark"}, "Did you mean 'marks'"),
        ({"conditions": ["toc:mark"]}, "Did you mean 'marks'"),
        ({"conditions": ["relations:marks"]}, "'marks' has no links"),
        ({"conditions": ["fixed@other"]}, "not in `contents`"),
        ({"language": "englsh"}, "Did you mean 'english'"),
        ({"ranker": "dense"}, "need `embedder"),
        ({"budget": 0}, "`budget`"),
        ({"format": 2}, "`format`"),
        ({"structures": {"a": {"recover": "rules", "from": "a"}}}, "circle"),
        ({"structures": {"a": {"recover": "llm"}}}, "need an endpoint"),
        ({"structures": {"a": "nowhere"}}, "no such file"),
        ({"structures": {"a": "$NO_SUCH_VARIABLE/a"}}, "NO_SUCH_VARIABLE is not set"),
        ({"budget": 64, "Budget": 32}, "given twice"),
    ],
)
def test_bad_settings_are_refused_with_the_remedy(tmp_path, settings, message):
    with pytest.raises(StructliftError, match=message):
        structlift.run(gauge_study(tmp_path, 1, **settings), tmp_path / "out")


def test_the_real_study(data, tmp_path, monkeypatch):
    from structlift.bundled import bundled

    monkeypatch.setenv("STRUCTLIFT_DATA", str(data))
    conditions = structlift.run(bundled("configs", "ohr-bench.yaml"), tmp_path, answerer="none").conditions
    assert {outcome.with_evidence for outcome in conditions.values()} == {389}
    assert 0.8 < conditions["fixed"].evidence_recall > conditions["fixed@mineru"].evidence_recall > 0.6
    assert conditions["toc:pymupdf4llm"].structure_scores["outline"] == pytest.approx(0.468, abs=0.01)


def test_a_study_as_people_type_it_is_the_clean_one(tmp_path):
    clean = "documents: d\nquestions: q\nstructures: {R: {recover: rules}}\nconditions: [toc:R]\nranker: bm25\n"
    typed = "\ufeffDocuments: .\\d\r\nQUESTIONS: q\r\nStructures:\r\n  R:\r\n    Recover: Rules\r\n"
    typed += "conditions:\r\n- toc: R\r\nranker: BM25\r\nbudget:\r\n"
    (tmp_path / "clean.yaml").write_text(clean)
    (tmp_path / "typed.yaml").write_bytes(typed.encode())
    assert load_study(tmp_path / "typed.yaml") == load_study(tmp_path / "clean.yaml")
