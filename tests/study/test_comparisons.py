"""Parsers as deployed, partial references, intervals, pages, blame, and two runs side by side."""

import re

import pytest

import structlift
from structlift.study.parser_choice import Pick
from support import studies
from support.command import structlift as command
from support.command import structlift_json
from support.planted_runs import at_rates, planted_summary
from support.scripted_server import ScriptedServer
from support.studies import at, document, gauge_study, question, rows_of, write_study

DOCUMENTS = 8


def two_parsers(folder, **settings):
    """`pretty` has every heading and none of the facts; `faithful` has the facts and no heading."""
    files = {}
    for doc in range(DOCUMENTS):
        files[f"docs/d{doc}.md"] = document(doc)
        files[f"pretty/d{doc}.md"] = re.sub(r"The gauge.*", "", document(doc))
        files[f"faithful/d{doc}.md"] = re.sub(r"(?m)^#+ ", "", document(doc))
    return write_study(folder, files, [question(d, n) for d in range(DOCUMENTS) for n in range(4)], **settings)


BOTH = {"pretty": "pretty", "faithful": "faithful"}
NO_PARSERS = {"rules": {"recover": "rules"}, "author": {"path": "docs", "labelled_by": "author"}}


@pytest.mark.parametrize(
    "settings",
    [
        {"parsers": BOTH, "structures": NO_PARSERS},
        {"structures": BOTH | NO_PARSERS},
        {"structures": BOTH | {"gold": "docs", "verified": {"path": "docs", "from": "gold"}}, "reference": "gold"},
        {"structures": BOTH, "contents": BOTH},
    ],
)
def test_the_pick_is_among_parsers_with_their_own_text(tmp_path, settings):
    result = structlift.run(two_parsers(tmp_path, **settings), tmp_path / "out")
    assert result.as_json()["pick"] == {"parser": "faithful", "significant": True}
    assert list(result.summary.parsers) == ["faithful", "pretty"]
    recalls = [result.conditions[name].evidence_recall for name in ("parser:faithful", "parser:pretty", "toc:pretty")]
    assert recalls == [1, 0, 1]


def test_with_no_parser_there_is_no_pick(tmp_path):
    assert structlift.run(gauge_study(tmp_path, structures=NO_PARSERS), tmp_path / "out").summary.pick == Pick(
        None, False
    )


def test_a_partial_reference_is_compared_only_where_it_exists(tmp_path):
    def outcome(row, document, question):
        has_outline = row.condition == "toc:good" or (row.condition == "toc:gold" and document < 10)
        row.correct = question < (8 if has_outline else 4) + document % 2

    summary = planted_summary(tmp_path, outcome, documents=100, labellers=lambda doc: "people" if doc < 10 else None)
    copy, reference = summary.conditions["toc:good"], summary.conditions["toc:gold"]
    assert (copy.gap["accuracy"].value, copy.gap["accuracy"].documents, copy.share_recovered["accuracy"]) == (0, 10, 1)
    assert reference.lift["accuracy"].value == pytest.approx(0.4) and copy.lift["accuracy"].documents == 100


def test_empty_and_identical_conditions_do_not_widen_the_others(tmp_path):
    def outcome(row, document, question):
        at_rates({"toc:gold": 0.7, "toc:twin": 0.7})(row, document, question)
        if row.condition == "toc:void":
            row.correct, row.context, row.context_tokens = False, [], 0

    def interval(*names):
        outlines = dict.fromkeys(names, ((1, "Results"),))
        summary = planted_summary(tmp_path / str(len(names)), outcome, outlines=outlines)
        return summary.conditions["toc:gold"].lift["accuracy"].interval

    assert interval("gold") == interval("gold", "twin", "like-fixed", "void")


def test_one_difference_has_one_interval(tmp_path):
    rates = at_rates({"toc:good": 0.7, "toc:good [budget 1024]": 0.7, "toc:gold": 0.9, "toc:gold [budget 64]": 0.2})
    conditions = planted_summary(tmp_path, rates, ablation={"sweep": {"budget": [64, 128]}}).conditions
    assert conditions["toc:good"].lift == conditions["toc:good [budget 1024]"].lift


@pytest.mark.parametrize("stray_mark", ["", "\f"])
def test_pages_are_carried_over_to_a_text_without_them(tmp_path, stray_mark):
    files = {"docs/d0.md": document(0, 8), "bare/d0.md": stray_mark + re.sub(r"<!--.*", "", document(0, 8))}
    # The last two questions name a page that has nothing to do with them.
    worded = [{"question": studies.filler(f"0 {n} a"), "pages": [n + 1 if n < 6 else 2]} for n in range(8)]
    asked = [question(0, n) | {"evidence": None} | fields for n, fields in enumerate(worded)]
    study = write_study(tmp_path, files, asked, parsers={"bare": "bare"}, budget=64)
    conditions = structlift.run(study, tmp_path / "out").conditions
    assert conditions["parser:bare"].evidence_recall == conditions["fixed"].evidence_recall == 6 / 8


def test_with_no_answerer_and_no_evidence_the_answer_is_looked_for(tmp_path):
    asked = [question(0, n) | {"evidence": None} | ({"answer": "98765"} if n == 3 else {}) for n in range(4)]
    printed = structlift_json("run", write_study(tmp_path, {"docs/d0.md": document(0)}, asked), cwd=tmp_path)
    assert (printed["headline"], printed["conditions"]["fixed"]["answer_in_context"]) == ("answer_in_context", 0.75)


def test_a_miss_is_the_structures_where_fixed_found_it_and_like_contexts_have_like_causes(tmp_path):
    from structlift.study.blame import Blamer
    from structlift.study.conditions import plan_conditions
    from structlift.study.rows import Row
    from structlift.study.settings import Study

    settings = {
        "structures": dict.fromkeys(("gold", "copy"), "s"),
        "reference": "gold",
        "conditions": ["defaults", "plain"],
    }
    conditions = plan_conditions(
        Study(documents="d", questions="q", **settings), {"gold": ["outline"], "copy": ["outline"]}
    )

    def causes(*finders):
        rows = [
            Row("q", "d", c.name, "?", [], {}, None, "", [], 1.0, [c.name * (c.name in finders)]) for c in conditions
        ]
        for row in rows:
            row.evidence_recall = float(row.condition in finders)
        Blamer(conditions).assign(rows)
        return {row.blame for row in rows} - {None}

    assert (causes("fixed"), causes("toc:copy")) == ({"structure"}, {"structure"})
    assert (causes("plain"), causes()) == ({"retriever"}, {"retrieval"})


def test_runs_are_paired_by_what_questions_ask(tmp_path):
    """The ids are row numbers, and the file is turned round."""
    asked = [question(doc, number) | {"id": None} for doc in range(2) for number in range(4)]
    files = {f"docs/d{doc}.md": document(doc) for doc in range(2)}

    def knows(*gauges):
        return lambda prompt: (
            studies.reader(prompt) if any(f"{g} reading?" in prompt for g in gauges) else "unanswerable"
        )

    with ScriptedServer(knows("x0", "x1")) as first, ScriptedServer(knows("0x0", "x2", "x3")) as second:
        structlift.run(write_study(tmp_path, files, asked, answerer=at(first)), tmp_path / "before")
        kept = [row for row in asked[::-1] if "x3" not in row["question"]]
        study = write_study(tmp_path, files, kept, answerer=at(second), budget=160)
        gated = command("run", study, "--against", "before", "--out", "after", cwd=tmp_path)
    assert gated.returncode == 3 and "fell by 0.167" in gated.stderr
    found = structlift_json("compare", "before", "after", cwd=tmp_path)
    assert (found["questions"], found["unpaired"]) == (6, [2, 0]) and "settings.budget: 128 then, 160 now" in found[
        "settings"
    ]
    changed = {re.search(r"\dx\d", q["question"])[0]: q["after"] for q in found["conditions"]["fixed"]["changed"]}
    assert changed == {"0x1": 0, "1x0": 0, "1x1": 0, "0x2": 1, "1x2": 1}
    assert "100% to 0%: What is the gauge0x1 reading?" in command("compare", "before", "after", cwd=tmp_path).stdout


def test_a_questions_document_is_found_from_its_evidence(tmp_path):
    files = {f"docs/d{doc}.md": document(doc) for doc in range(3)}
    asked = [
        {"question": f"Which {doc}?", "evidence": studies.filler(f"{doc} 1 a").replace(" ", "\n", 5)} for doc in (2, 0)
    ]
    structlift.run(write_study(tmp_path, files, asked), tmp_path / "out")
    assert {row["question"]: row["doc"] for row in rows_of(tmp_path / "out")} == {"Which 0?": "d0", "Which 2?": "d2"}
    with pytest.raises(structlift.StructliftError, match="scope: collection"):
        structlift.run(
            write_study(tmp_path, files, [{"question": "Why?", "evidence": "It is nowhere at all."}]), tmp_path / "b"
        )


def test_a_study_file_that_names_a_command_needs_allow_code(tmp_path):
    study = gauge_study(
        tmp_path, 1, parsers={"copy": {"command": ["cp", "{input}", "{output}"], "price_per_page": 0.5}}
    )
    refused = command("run", study, cwd=tmp_path)
    assert refused.returncode == 1 and "--allow-code" in refused.stderr
    with pytest.raises(structlift.StructliftError, match="--allow-code"):
        structlift.run(study, tmp_path / "out")
    result = structlift.run(study, tmp_path / "out", allow_code=True)
    assert (result.conditions["parser:copy"].evidence_recall, result.summary.parsers["copy"].price_per_page) == (1, 0.5)


def test_an_accepted_question_on_an_unsigned_document_is_named_when_dropped(tmp_path, capsys):
    files = {f"docs/d{doc}.md": document(doc) for doc in range(2)}
    files["verified/d0.yaml"] = "labelled_by: people\noutline: [{level: 1, title: Area ba0}]"
    asked = [question(doc, 0) | {"labelled_by": "people"} for doc in range(2)]
    settings = {"structures": {"verified": "verified"}, "reference": "verified", "verified_only": True}
    structlift.run(write_study(tmp_path, files, asked, **settings), tmp_path / "out")
    assert "Leaving out 1 accepted questions, on documents not signed off: d1" in capsys.readouterr().err


def test_only_what_people_signed_counts_as_verified(tmp_path, capsys):
    outline = "outline: [{level: 1, title: Area ba0}]\nlinks: []\n"
    files = {f"docs/d{doc}.md": document(doc) for doc in range(2)}
    files["verified/d0.yaml"] = (
        f"labelled_by: people\n{outline}continuations: [{{object: paragraph, ends: a, starts: b}}]"
    )
    labels = "{outline: people, links: parser, continuations: parser}"
    files["verified/d1.yaml"] = f"format: 2\nlabelled_by: {labels}\n{outline}"
    settings = {"structures": {"verified": {"path": "verified", "labelled_by": "people"}}, "reference": "verified"}
    study = write_study(tmp_path, files, [question(doc, 0) for doc in range(2)], **settings)
    source = structlift.run(study, tmp_path / "out").summary.structures["verified"]
    assert source.labelled_by == {"people": 1, "parser": 1} and "continuations" not in source.counts
    assert "1 continuations are not signed off" in capsys.readouterr().err
