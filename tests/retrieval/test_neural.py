"""The embedded models, on the real weights."""

from dataclasses import fields, replace

import numpy as np
import pytest

import structlift
from structlift.llm import encoders
from structlift.model import DocumentBuilder
from structlift.readers.markdown import add_markdown
from structlift.retrieval.ranking import StructureRetriever
from structlift.retrieval.search import Search, Searcher
from structlift.retrieval.weights import NeuralWeights
from support.studies import write_study

PROSE = [
    "Invoices are filed by month.",
    "Paint dries in an hour.",
    "The physician healed the kitten.",
    "Trains run late.",
]
TITLED = [
    line for title in ("Invoices", "Paint", "Veterinary care", "Trains") for line in (f"# {title}", "About 12 or 14.")
]
QUESTION = "Which doctor cured a cat?"  # It shares no word with either.


def best(blocks, retriever):
    builder = DocumentBuilder()
    add_markdown(builder, "\n\n".join(blocks))
    document = builder.build("d", "markdown")
    searcher, search = Searcher(document.text), Search(0, 8, retriever)
    [ranked] = searcher.ranked([QUESTION], document.overlay, search)
    return searcher.passages(document.overlay, search).spans.index(next(ranked))


def test_the_conversion_gives_the_figures_of_the_makers_model_cards():
    [vector] = encoders.embed(["This is an example sentence"])
    np.testing.assert_allclose(vector[:4], [0.0677, 0.0635, 0.0487, 0.0793], atol=0.02)
    texts = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ]
    np.testing.assert_allclose(encoders.relevance("How many people live in Berlin?", texts), [8.61, -4.32], atol=0.3)


def test_a_vector_depends_on_no_other_text_and_is_remembered(monkeypatch):
    texts = [*PROSE, "", "[SEP] \ud800", "long " * 900]
    together = encoders.embed(texts)
    np.testing.assert_array_equal(together, [encoders.embed([text])[0] for text in texts])
    monkeypatch.setattr(encoders, "_loaded", None)
    np.testing.assert_array_equal(together, encoders.embed(texts))


@pytest.mark.parametrize("name", [field.name for field in fields(NeuralWeights)])
def test_the_weight_finds_what_shares_no_word_with_the_question(name):
    blocks, none = TITLED if "title" in name else PROSE, NeuralWeights((0, 0, 0), 0, 0)
    alone = replace(none, **{name: getattr(NeuralWeights(), name)})
    assert best(blocks, StructureRetriever("neural", neural_weights=none)) != 2
    assert best(blocks, StructureRetriever("neural", neural_weights=alone)) == 2


@pytest.mark.parametrize("text", ["今天天气晴朗适合出门散步。", "Der Umsatz ist mit den Preisen gestiegen."])
def test_a_language_that_the_models_do_not_know_is_left_to_bm25(text, monkeypatch):
    monkeypatch.setattr(encoders, "embed", None)
    assert best([text] * 3, StructureRetriever("neural")) == 0


@pytest.mark.parametrize(("ranker", "recall"), [("bm25", 0), ("neural", 1), ("dense", 1), ("hybrid", 1)])
def test_a_study_needs_no_server(tmp_path, ranker, recall):
    text = "\n\n".join(f"{sentence} " * 3 for sentence in PROSE)
    asked = [{"id": "q", "doc": "d", "question": QUESTION, "evidence": PROSE[2]}]
    study = write_study(
        tmp_path, {"docs/d.md": text}, asked, ranker=ranker, embedder="embedded", budget=16, passage_size=20
    )
    assert structlift.run(study, tmp_path / "out").conditions["fixed"].evidence_recall == recall
