"""Blame for planted faults; damage, repair and sweeps."""

from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

import structlift
from structlift.api import run_study
from structlift.bundled import bundled
from structlift.model import Section, Span
from structlift.recovery.anchoring import anchor
from structlift.recovery.damage import DamageKind, add_noise, damage, damaged_part
from structlift.recovery.repair import with_reference_headings, with_reference_levels
from structlift.study.runner import Options
from structlift.study.settings import load_study
from support.scripted_server import SERVER_ERROR, ScriptedServer
from support.studies import at, filler, gauge_study, reader, rows_of, write_study

PLAIN, BURIED, LOST, HIDDEN = "The toll is 11.", "It comes to 22.", "The fare is 33.", "That makes 44."


def long_text(seed):
    return "\n\n".join(filler(f"{seed} {number}", 30) for number in range(6))


@pytest.fixture
def planted(tmp_path):
    """Only its heading leads to BURIED, the parser's text lacks LOST, and nothing leads to HIDDEN."""
    decoys = [letter * 30 for letter in "bcdfghjk"]  # Where nothing matches, short and early text fills a context.
    parts = ["# Start", *decoys, long_text(1), PLAIN, long_text(2), LOST, long_text(3), HIDDEN, long_text(4)]
    text = "\n\n".join(
        [*parts, "# Walrus", long_text(5), "## Diet", BURIED, "# End", long_text(6), "## Diet", long_text(7)]
    )
    files = {
        "docs/d.md": text,
        "parser/d.md": text.replace(LOST, "").replace("# Walrus", "Walrus"),
        "flat/d.md": text.replace("## Diet", "# Diet"),
    }
    asked = {
        "misread": ("toll?", "99", PLAIN),
        "buried": ("walrus?", "22", BURIED),
        "lost": ("fare?", "33", LOST),
        "hidden": ("total?", "44", HIDDEN),
        "failing": ("failing?", "55", HIDDEN),
    }
    questions = [{"id": id, "doc": "d", "question": q, "answer": a, "evidence": e} for id, (q, a, e) in asked.items()]
    settings = {
        "structures": {"true": "docs", "parser": "parser", "flat": "flat"},
        "reference": "true",
        "contents": {"parser": "parser"},
    }
    return lambda **more: write_study(tmp_path, files, questions, budget=24, passage_size=32, **settings, **more)


def test_planted_faults_get_their_own_blame(planted, tmp_path):
    def script(prompt):
        context, question = prompt.split("Question: ")
        answers = {"toll": PLAIN, "walrus": BURIED, "fare": LOST, "total": HIDDEN}
        fact = next((fact for word, fact in answers.items() if question.startswith(word)), None)
        return SERVER_ERROR if fact is None else fact[-3:-1] if fact in context else "unanswerable"

    with ScriptedServer(script) as server:
        structlift.run(planted(answerer=at(server, attempts=1)), tmp_path / "out")
    blame = {(row["id"], row["condition"]): row["blame"] for row in rows_of(tmp_path / "out")}
    assert blame["misread", "toc:true"] == "reading"
    assert (blame["buried", "toc:true"], blame["buried", "toc:parser"]) == (None, "structure")
    assert (blame["lost", "fixed"], blame["lost", "fixed@parser"]) == (None, "parsing")
    assert {cause for (id, _), cause in blame.items() if id == "hidden"} == {"retrieval"}
    assert {cause for (id, _), cause in blame.items() if id == "failing"} == {None}


def ablate(study, folder):
    return run_study(load_study(study), folder, None, Options(), overwrite=False)


@pytest.mark.parametrize(("parser", "broken"), [("parser", {"text", "headings"}), ("flat", {"levels"})])
def test_repair_credits_the_parts_that_were_broken(planted, tmp_path, parser, broken):
    conditions = ablate(planted(ablation={"repair": [parser]}), tmp_path / "out").conditions
    for part in ("text", "headings", "levels"):
        gain = conditions[f"repair {parser}: {part}"].lift["evidence_recall"].value
        assert gain == pytest.approx(0.2 if part in broken else 0)


def test_damage_lowers_the_score_and_loses_what_only_the_outline_finds(planted, tmp_path):
    study = planted(ablation={"damage": {"kinds": ["drop-headings", "drop-links"], "rates": [1]}})
    conditions = ablate(study, tmp_path / "out").conditions
    intact, bare = conditions["damage drop-headings 0"], conditions["damage drop-headings 1"]
    assert (intact.structure_scores["outline"], bare.structure_scores["outline"]) == (1, 0)
    assert intact.evidence_recall == conditions["toc:true"].evidence_recall > bare.evidence_recall
    assert bare.evidence_recall == conditions["fixed"].evidence_recall
    assert "damage drop-links 1" not in conditions


def test_sweeps_equal_separate_runs_and_share_replies(tmp_path):
    with ScriptedServer(reader) as server, ScriptedServer(lambda prompt: "7") as other:
        sweep = {"budget": [16], "passage_size": [96], "answerer": [at(other)]}
        swept = ablate(
            gauge_study(tmp_path, answerer=at(server, check_prompt_tokens=False), ablation={"sweep": sweep}),
            tmp_path / "swept",
        )
        alone = structlift.run(
            gauge_study(tmp_path, answerer=at(server, check_prompt_tokens=False), budget=16), tmp_path / "alone"
        )
    assert len(server.prompts) - len(set(server.prompts)) == alone.usage.requests <= 10  # These check the model.
    assert swept.conditions["toc:marks [budget 16]"].accuracy == alone.conditions["toc:marks"].accuracy
    assert (
        swept.conditions["toc:marks [budget 16]"].context_tokens == alone.conditions["toc:marks"].context_tokens <= 16
    )
    assert swept.conditions["toc:marks [budget 16]"].baseline == "fixed [budget 16]"
    assert swept.conditions["fixed [answerer 2 scripted]"].accuracy == 0


@pytest.fixture(scope="module")
def sample():
    document = structlift.read(bundled("structures", "documents", "annual-report.md"))
    return document, anchor(structlift.read(bundled("structures", "reference", "annual-report.yaml")), document).overlay


@pytest.mark.parametrize("kind", [kind for kind in get_args(DamageKind) if kind != "noise"])
@given(seed=st.integers(0, 5))
def test_damage_is_seeded_and_touches_only_its_part(sample, kind, seed):
    document, overlay = sample
    assert damage(overlay, document, kind, 0, seed) == overlay
    assert damage(overlay, document, kind, 0.5, seed) == damage(overlay, document, kind, 0.5, seed)
    whole = damage(overlay, document, kind, 1, seed)
    fields = {"outline": "sections", "links": "relations", "continuations": "joins"}
    assert [part for part, name in fields.items() if getattr(whole, name) != getattr(overlay, name)] == [
        damaged_part(kind)
    ]


def test_more_damage_adds_to_less_and_noise_keeps_offsets(sample):
    document, overlay = sample
    few, many = (set(damage(overlay, document, "drop-headings", rate, 0).sections) for rate in (0.6, 0.3))
    assert few < many
    noisy = add_noise(document, 0.5, 0)
    changed = sum(a != b for a, b in zip(noisy, document.text, strict=True))
    assert changed / sum(map(str.isalnum, document.text)) == pytest.approx(0.1, abs=0.02)


def test_headings_and_levels_are_repaired_apart():
    def outline(*headings):
        return [Section(level, "", Span(start, start + 5)) for level, start in headings]

    parsed, reference = outline((1, 0), (1, 10), (1, 30)), outline((1, 0), (2, 10), (3, 20))
    assert with_reference_headings(parsed, reference) == tuple(outline((1, 0), (1, 10), (1, 20)))
    assert with_reference_levels(parsed, reference) == tuple(outline((1, 0), (2, 10), (4, 30)))


def test_the_lift_is_broken_down_by_what_a_question_needs(planted, tmp_path):
    by_need = structlift.run(planted(), tmp_path / "out").summary.by_need
    assert {need: found.questions for need, found in by_need.items()} == {"heading": 1, "none": 4}
    assert (by_need["heading"].lift["toc:true"].value, by_need["none"].lift["toc:true"].value) == (1, 0)
