"""The endpoint client against a real llama.cpp server."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

from structlift import StructliftError
from support.llama_server import MODEL, WINDOW, llama_server

QUESTION = "The Elm Bridge opened in 1931.\n\nIn which year did the Elm Bridge open?"
YEAR = {"type": "object", "properties": {"year": {"type": "integer"}}, "required": ["year"]}


@pytest.fixture(scope="module")
def server():
    with llama_server() as url:
        yield SimpleNamespace(url=url, model=MODEL)


def test_answers_and_counts_tokens(server, ask):
    (reply,) = ask(server, QUESTION, max_tokens=24)
    assert reply.ok and "1931" in reply.text
    assert reply.prompt_tokens > len(QUESTION.split()) and 0 < reply.completion_tokens <= 24


@pytest.mark.parametrize("field", ["max_tokens", "max_completion_tokens"])
def test_text_that_reaches_the_cap_is_an_answer(server, ask, field):
    (reply,) = ask(server, "Tell a long story.", max_tokens=4, max_tokens_field=field)
    assert reply.ok and reply.completion_tokens == 4


def test_a_prompt_past_the_window_overflows(server, ask):
    (reply,) = ask(server, "word " * 2 * WINDOW)
    assert reply.status == "overflow" and "`budget`" in reply.detail


def test_a_reply_that_the_window_cuts_short_is_neither_an_answer_nor_kept(server, connect):
    prompt = "word " * (WINDOW - 50) + "Tell a long story."
    with connect(server, extra_body={"ignore_eos": True}) as model:
        reply = model.submit(prompt).result()
        assert reply.status == "overflow" and reply.completion_tokens > 0 and not model.is_cached(prompt)


def test_a_schema_gives_json_unless_it_is_cut_off(server, connect):
    with connect(server) as model:
        whole, cut = model.submit(QUESTION, YEAR, max_tokens=40), model.submit(QUESTION, YEAR, max_tokens=3)
    assert json.loads(whole.result().text)["year"] == 1931
    assert cut.result().status == "cut_off"


def test_another_model_name_is_refused_though_the_server_would_answer(server, ask):
    with pytest.raises(StructliftError, match="serves the model 'smol', not 'qwen'"):
        ask(server, QUESTION, model="qwen")


def test_a_server_without_embeddings_says_how_to_start_it(server, connect):
    with connect(server) as model, pytest.raises(StructliftError, match="--embeddings"):
        model.embed(["text"])


def test_embeddings_put_like_texts_together(connect):
    texts = ["The cat sat on the mat.", "A cat was sitting on a mat.", "Revenue fell 3.5% in Q4 2019"]
    with llama_server(embeddings=True) as url, connect(SimpleNamespace(url=url, model=MODEL)) as model:
        cat, like, unlike = vectors = model.embed(texts)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert cat @ like > cat @ unlike
