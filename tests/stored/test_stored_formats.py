"""Files as each format version stored them. They are never regenerated: a new format gets a new folder."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import structlift
from structlift.llm import ModelSettings, open_model
from structlift.readers import read_questions
from support.command import structlift as command
from support.reading import write


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "stored")


def test_a_structure(stored):
    structure = structlift.read(stored / "verified/weir.yaml")
    assert [(h.level, h.title, h.page, h.ignorable) for h in structure.outline] == [
        (1, "Flow", 1, False),
        (2, "Depth", 2, True),
    ]
    (link,), (continuation,) = structure.links, structure.continuations
    assert (link.bbox, link.source) == ((100, 200, 900, 400), ("Source: water board.",))
    assert (continuation.ends, continuation.next_page) == ("rose in the", 2)


def test_questions(stored):
    first, second = read_questions(stored / "questions.jsonl")
    assert (first.answers, first.pages, dict(first.tags)) == (("1.10",), (2,), {"kind": "caption"})
    assert second.answers == ("water board", "the board")


def test_questions_of_a_later_format_are_refused(tmp_path):
    row = {"doc": "weir", "question": "How deep?", "answer": "1"}
    assert read_questions(write(tmp_path, "a.jsonl", row | {"format": "table"}))[0].tags == {"format": "table"}
    with pytest.raises(structlift.StructliftError, match=r"line 1.*upgrade structlift"):
        read_questions(write(tmp_path, "b.jsonl", row | {"format": 2}))


def test_a_study(stored):
    result = structlift.run(stored / "study.yaml", stored / "again", answerer="none")
    assert result.conditions["toc:verified"].evidence_recall == 1


def test_a_run(stored):
    assert command("report", stored / "run").returncode == 0
    assert "| toc:verified | 50.0 |" in (stored / "run/summary.md").read_text()
    assert "measured at noon" in (stored / "run/report.html").read_text(encoding="utf-8")


def test_a_reply_cache(stored):
    with closing(sqlite3.connect(stored / "replies.sqlite")) as db:
        db.executescript((stored / "replies.sql").read_text())
    settings = ModelSettings(endpoint="http://127.0.0.1:44897/v1", model="scripted")
    with open_model(settings, stored / "replies.sqlite") as model:
        assert model.is_cached("How deep?")


def test_a_run_is_compared_with_one_made_now(stored):
    structlift.run(stored / "study.yaml", stored / "again", answerer="none")
    done = command("compare", stored / "run", stored / "again")
    assert done.returncode == 0 and "Evidence recall on 2 questions" in done.stdout
