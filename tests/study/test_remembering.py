"""A second run does no work again, and is never given a stale result."""

import shutil

import pytest

import structlift
from structlift.remembering import cache_folder
from structlift.study import passes, runner
from support import studies
from support.studies import gauge_study, rows_of


def test_a_second_run_reads_and_searches_nothing(tmp_path, monkeypatch):
    structlift.run(study := gauge_study(tmp_path), tmp_path / "first")
    monkeypatch.setattr(passes, "prepare", lambda *_: pytest.fail("read again"))
    monkeypatch.setattr(runner, "search", lambda *_, **__: pytest.fail("searched again"))
    structlift.run(study, tmp_path / "second")
    assert rows_of(tmp_path / "first") == rows_of(tmp_path / "second")


def test_a_change_of_text_question_or_setting_is_seen(tmp_path):
    def recall():
        return structlift.run(study, tmp_path / "out", force=True).conditions["fixed"].evidence_recall

    def edit(path, old, new):
        path.write_text(path.read_text().replace(old, new))

    study = gauge_study(tmp_path, 1)
    assert recall() == 1
    edit(tmp_path / "docs/d0.md", studies.fact(0, 0), "x" * len(studies.fact(0, 0)))
    assert recall() < 1
    edit(tmp_path / "questions.jsonl", studies.fact(0, 0), studies.filler("0 3 b"))
    before = recall()
    edit(study, "budget: 128", "budget: 9999")
    assert before < recall() == 1


def test_the_folder_is_safe_to_damage_or_delete(tmp_path):
    first = structlift.run(study := gauge_study(tmp_path, sections=60), tmp_path / "first").conditions
    stored = list((cache_folder() / "documents").rglob("*.val"))
    for path in stored:
        path.write_bytes(path.read_bytes().replace(b"gauge", b"GAUZE"))
    assert stored and structlift.run(study, tmp_path / "damaged").conditions == first
    shutil.rmtree(cache_folder())
    assert structlift.run(study, tmp_path / "deleted").conditions == first
