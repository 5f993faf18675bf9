"""The index gives the contexts that a study measured, and `chunks` loses no text."""

import json
import random
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import structlift
from structlift import Index, StructliftError
from support.command import structlift as command
from support.scripted_server import ScriptedServer
from support.studies import at, fact, filler, gauge_study, write_study

ROWS = "\n".join(f"| {filler(row, 3)} | {100 + row} |" for row in range(30))
REPORT = f"""<!-- page 1 -->

# Harbour report

Ships came and went.

## Cargo

<!-- page 2 -->

Table 1. Tonnes by berth

| Berth | Tonnes |
|---|---|
{ROWS}

Note: Figures leave out ballast.

## Outlook
"""


def made_up(seed):
    chance, parts = random.Random(seed), []
    for number in range(chance.randint(1, 6)):
        parts += [f"<!-- page {number + 1} -->", f"{'#' * chance.randint(1, 3)} {filler(chance.random(), 2)[:-1]}"]
        parts += [filler(chance.random(), chance.randint(3, 90)) for _ in range(chance.randint(0, 3))]
        if chance.random() < 0.5:
            parts += [f"Table {number}. {filler(number, 4)}", f"| a | b |\n|---|---|\n{ROWS}", "Source: A survey."]
    return "\n\n".join([*parts, "The end."])


@settings(max_examples=12)
@given(
    st.lists(st.integers(0, 999), min_size=1, max_size=3, unique=True),
    st.sampled_from(["document", "collection"]),
    st.integers(16, 400),
    st.integers(16, 100),
)
def test_an_index_gives_the_studys_contexts_also_once_saved(seeds, scope, budget, passage_size):
    files = {f"docs/{seed}.md": made_up(seed) for seed in seeds}
    questions = [
        {
            "id": f"{seed}-{n}",
            "doc": str(seed),
            "answer": "x",
            "question": " ".join(random.Random(n).choices(text.split(), k=5)),
        }
        for seed, text in zip(seeds, files.values(), strict=True)
        for n in range(3)
    ]
    structures = {"own": "docs", "rules": {"recover": "rules"}}
    chosen = {"auto": "toc:own+relations:rules", "rules": "toc+relations:rules"}
    sizes = {"budget": budget, "passage_size": passage_size}
    with tempfile.TemporaryDirectory() as name:
        folder, conditions = Path(name), list(chosen.values())
        study = write_study(
            folder, files, questions, structures=structures, scope=scope, conditions=conditions, **sizes
        )
        rows = structlift.run(study, folder / "out").rows
        indices = [(name, Index(folder / "docs", way, passage_size=passage_size)) for way, name in chosen.items()]
        for condition in ("fixed", *conditions):
            structlift.index_from_study(study, condition).save(folder / "saved")
            indices.append((condition, Index.load(folder / "saved")))
        for condition, index in indices:
            for row in rows[rows.condition == condition].itertuples():
                found = index.search(row.question, budget, doc=row.doc if scope == "document" else None)
                assert (found.text, found.tokens) == (row.context, row.context_tokens)
                assert not found.passages or "\n\n".join(passage.shown for passage in found.passages) == found.text
                if scope == "document" and condition == chosen["auto"]:
                    alone = Index(folder / f"docs/{row.doc}.md", passage_size=passage_size)
                    assert alone.search(row.question, budget=budget).text == row.context


@pytest.fixture
def folder(tmp_path):
    gauge_study(tmp_path)
    (tmp_path / "docs/harbour.md").write_text(REPORT)
    return tmp_path / "docs"


@pytest.mark.parametrize("doc", [None, "d1.md"])
def test_passages_say_where_they_are_from(folder, doc):
    [passage] = [p for p in Index(folder).search("gauge1x3 reading", 200, doc=doc).passages if fact(1, 3) in p.text]
    assert (passage.doc, passage.headings, passage.pages) == ("d1", ["Area bi2", "Area bo3"], [4])


def test_the_retrievers_hand_their_libraries_the_same_context(folder):
    pytest.importorskip("llama_index.core")
    from structlift.integrations import langchain, llamaindex

    index, asked = Index(folder), "Tonnes by berth"
    context = index.search(asked, 300).text
    documents = langchain.StructliftRetriever(index=index, budget=300).invoke(asked)
    nodes = llamaindex.StructliftRetriever(index, budget=300).retrieve(asked)
    assert "\n\n".join(document.page_content for document in documents) == context
    assert "\n\n".join(node.node.get_content("llm") for node in nodes) == context
    assert {"doc": "harbour", "headings": ["Harbour report", "Cargo"], "pages": [2]} in [d.metadata for d in documents]


def test_an_embedders_address_is_not_saved(folder, tmp_path):
    with ScriptedServer(lambda prompt: "") as server:
        index = Index(folder, ranker="hybrid", embedder=at(server))
        index.save(tmp_path / "saved")
        assert server.url not in (tmp_path / "saved").read_text()
        assert Index.load(tmp_path / "saved", embedder=at(server)).search("berth") == index.search("berth")
    with pytest.raises(StructliftError, match="another embedder"):
        Index.load(tmp_path / "saved")


def test_a_damaged_or_newer_file_is_refused_and_no_other_file_is_replaced(folder, tmp_path):
    index, saved = Index(folder), tmp_path / "saved"
    index.save(saved)
    whole = saved.read_text()
    faults = {
        whole[:-40]: "line 5: this line is damaged",
        "".join(whole.splitlines(True)[:-1]): "3 of its 4 documents",
        whole.replace(":1,", ":2,", 1): "upgrade structlift",
        "{}": "not a saved index",
    }
    for content, cause in faults.items():
        saved.write_text(content)
        with pytest.raises(StructliftError, match=cause):
            Index.load(saved)
    with pytest.raises(StructliftError, match="not a saved index"):
        index.save(folder / "harbour.md")


def test_each_chunk_of_a_table_stands_alone(folder, tmp_path):
    out = tmp_path / "chunks.jsonl"
    assert command("chunks", folder / "harbour.md", "--out", out).returncode == 0
    first, *table, last = map(json.loads, out.read_text().splitlines())
    assert first == {"doc": "harbour", "text": "Ships came and went.", "headings": ["Harbour report"], "pages": [1]}
    assert (last["text"], len(table) > 1) == ("Outlook", True)
    for chunk in table:
        assert (chunk["caption"], chunk["notes"]) == ("Table 1. Tonnes by berth", ["Note: Figures leave out ballast."])
        assert (chunk["headings"], chunk["pages"]) == (["Harbour report", "Cargo"], [2])
        assert all(part in chunk["text"] for part in (chunk["caption"], "Berth | Tonnes", *chunk["notes"]))
    assert "--force" in command("chunks", folder, "--out", out).stderr


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(16, 200))
def test_chunks_hold_every_word(seed, passage_size):
    with tempfile.TemporaryDirectory() as name:
        (path := Path(name, "report.md")).write_text(made_up(seed))
        chunks = Index(path, passage_size=passage_size).chunks()
        held = {word for chunk in chunks for text in (chunk["text"], *chunk["headings"]) for word in text.split()}
        assert held == set(structlift.read(path).text.split())
