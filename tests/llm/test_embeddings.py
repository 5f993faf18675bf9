import numpy as np
import pytest

from structlift import StructliftError
from support import scripted_server as faults
from support.scripted_server import ScriptedServer, bag_of_words

TEXTS = [f"passage {number} of {number % 7}" for number in range(100)]


def test_rows_are_unit_vectors_in_the_order_asked(connect):
    texts = [*TEXTS, "", *TEXTS[:5]]
    with ScriptedServer() as server, connect(server) as model:
        vectors = model.embed(texts)
        assert len(model.embed([])) == 0
    expected = np.array([bag_of_words(text) for text in texts])
    np.testing.assert_allclose(vectors, expected / np.linalg.norm(expected, axis=1, keepdims=True), atol=1e-6)
    assert sorted(len(request.body["input"]) for request in server.requests) == [5, 32, 32, 32]


def test_each_text_is_cached_by_itself(connect):
    with ScriptedServer() as server:
        with connect(server) as model:
            before = model.embed(TEXTS[:10])
        with connect(server, temperature=1) as model:
            after = model.embed(TEXTS[5:12])
    assert server.requests[-1].body == {"model": "scripted", "input": TEXTS[10:12]}
    assert (after[:5] == before[5:]).all() and model.usage.cache_hits == 5


@pytest.mark.parametrize("fault", [faults.SERVER_ERROR, faults.OVERFLOW, [0.0] * 256, [None] * 256, [1.0]])
def test_a_text_without_a_vector_is_an_error_not_a_wrong_row(connect, fault):
    with ScriptedServer(embed=lambda text: fault if text == "bad" else bag_of_words(text)) as server:
        with connect(server, attempts=2) as model, pytest.raises(StructliftError, match="Embedding with scripted"):
            model.embed(["good", "bad"])
        server.embed = bag_of_words
        with connect(server) as model:
            assert model.embed(["good", "bad"]).any(axis=1).all()
    assert "bad" in server.requests[-1].body["input"]


def test_a_model_changed_behind_its_name_is_noticed(connect):
    with ScriptedServer() as server, connect(server) as model:
        model.embed(["a"])
        server.embed = lambda text: [1.0, 2.0]
        with pytest.raises(StructliftError, match="differ in length"):
            model.embed(["a", "b"])
