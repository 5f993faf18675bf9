"""Cached replies and embeddings, when the model behind a name may have been swapped."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path
from zlib import crc32

import pytest

from structlift import StructliftError
from support import scripted_server as faults
from support.scripted_server import Completion, ScriptedServer, bag_of_words

PROMPTS = [f"question {number}" for number in range(60)]


def old(prompt):
    return f"old {prompt}"


def new(prompt):
    return f"new {prompt}"


@pytest.fixture
def server():
    with ScriptedServer(old) as server:
        yield server


@pytest.fixture
def run(connect, server):
    """The texts of the replies, the number of requests, and the notices."""

    def run(prompts=PROMPTS, **settings):
        before = len(server.requests)
        with connect(server, **settings) as model:
            texts = [future.result().text for future in [model.submit(prompt) for prompt in prompts]]
        assert model.usage.requests + model.usage.retries == len(server.requests) - before or model.notices
        return texts, len(server.requests) - before, " ".join(model.notices)

    return run


def test_resuming_is_free_and_another_run_asks_a_few_again(run):
    expected = list(map(old, PROMPTS))
    assert run(run="first") == (expected, 60, "")
    assert run(run="first") == run(run="first", gated=True) == (expected, 0, "")
    assert run(run="second") == (expected, 7, "")
    assert run(run="second") == (expected, 0, "")


def test_none_of_a_swapped_models_replies_is_reused_then_or_later(run, server):
    run()
    server.script = new
    texts, requests, notice = run(PROMPTS[:30])
    assert texts == list(map(new, PROMPTS[:30])) and requests == 33 and "has changed" in notice
    # These ten are the same under both models, and so would vouch for the rest.
    server.script = lambda prompt: old(prompt) if prompt in PROMPTS[30:40] else new(prompt)
    assert run(PROMPTS[30:40])[1] == 10
    assert run()[0] == list(map(server.script, PROMPTS))


def test_a_swap_between_runs_that_share_no_prompt_is_found_by_the_run_that_uses_both(run, server):
    run(PROMPTS[:30])
    server.script = new
    run(PROMPTS[30:])
    texts, requests, _ = run()
    assert texts == list(map(new, PROMPTS)) and requests <= 30 + 10


def test_runs_that_checked_each_other_need_one_check_together(run):
    for end in range(10, 61, 5):
        assert run(PROMPTS[:end])[1] <= 5 + 10
    assert run()[1] == 7


def test_replies_that_any_model_gives_do_not_hide_a_swap(run, server):
    def mostly_unknown(script):
        return lambda prompt: script(prompt) if prompt in PROMPTS[50:52] else "unknown"

    server.script = mostly_unknown(old)
    run()
    server.script = mostly_unknown(new)
    assert run()[0] == list(map(server.script, PROMPTS))


def test_a_caller_that_waits_for_each_reply_gets_the_same_care(run, server, connect):
    run()
    server.script = lambda prompt: old(prompt) if prompt in PROMPTS[:4] else new(prompt)
    with connect(server) as model:
        assert [model.submit(prompt).result().text for prompt in PROMPTS] == list(map(server.script, PROMPTS))


def test_another_tokenizer_shows_a_swap_though_the_words_agree(run, server):
    run()
    server.script = lambda prompt: Completion(old(prompt), prompt_tokens=9)
    assert run()[1] == 60


def test_so_do_other_weights_in_llama_cpps_list(run, server):
    server.meta = {"n_params": 135, "size": 143}
    assert [run()[1], run()[1]] == [60, 7]
    server.meta = {"n_params": 1700, "size": 990}
    assert run()[1] == 60


def wordy(answer, seed):
    chance = random.Random(seed)
    openings = ["The figure in the report is", "The figure given in the report is", "In the report the figure is"]
    return lambda prompt: f"{chance.choice(openings)} {answer(prompt)}"


@pytest.mark.parametrize("seed", range(3))
def test_a_server_that_varies_its_wording_is_not_paid_twice_yet_its_swap_is_seen(run, server, seed):
    server.script = wordy(lambda prompt: crc32(prompt.encode()), seed)
    first = run()[0]
    texts, requests, _ = run()
    assert texts == first and requests <= 10
    server.script = wordy(lambda prompt: crc32(prompt.encode()) + 1, seed)
    assert not set(run()[0]) & set(first)


@pytest.mark.parametrize(("ending", "is_swap"), [("as it says in 1931", False), ("in 1932", True)])
def test_one_long_reply_that_drifts_is_no_swap_unless_its_figures_do(run, server, ending, is_swap):
    def script(last):
        return lambda prompt: "well " * 30 + (last if prompt == PROMPTS[0] else "in 1931")

    server.script = script("in 1931")
    first = run(PROMPTS[:4])[0]
    server.script = script(ending)
    texts, _, notice = run(PROMPTS[:4])
    assert (texts == first, "has changed" in notice) == (not is_swap, is_swap)


@pytest.mark.parametrize(("revision", "reused"), [("", False), ("v1", True)])
def test_replies_too_varied_to_compare_are_reused_only_if_the_model_is_pinned(run, server, revision, reused):
    chance = random.Random(0)
    server.script = lambda prompt: str(chance.random())
    first, (second, _, notice) = run(revision=revision)[0], run(revision=revision)
    assert (second == first, "`revision`" in notice) == (reused, not reused)


@pytest.mark.parametrize("fault", [None, faults.SERVER_ERROR, faults.BAD_KEY])
def test_with_the_endpoint_down_the_replies_are_reused_and_called_unchecked(run, server, fault):
    first = run()[0]
    server.script = lambda prompt: fault
    if fault is None:
        server.stop()
    texts, _, notice = run(concurrency=3)
    assert texts == first and "could not be checked" in notice


def test_a_check_waits_for_a_server_that_is_loading_its_new_model(run, server):
    run()
    server.script = lambda prompt: faults.LOADING if server.prompts.count(prompt) < 6 else new(prompt)
    assert run(PROMPTS[:10])[0] == list(map(new, PROMPTS[:10]))


def test_a_gate_reuses_other_runs_replies_only_if_the_model_is_pinned(run, server):
    run(), run(revision="v1")
    _, requests, notice = run(gated=True)
    assert requests == 60 and "`revision`" in notice
    assert run(gated=True, revision="v1")[1] == 7
    assert run(gated=True, revision="v2")[1] == 60
    server.script = new
    assert run(gated=True, revision="v1")[0] == list(map(new, PROMPTS))
    server.stop()
    with pytest.raises(StructliftError, match="No server answers"):
        run(gated=True)


def test_embeddings_get_the_same_care(connect, server):
    def embed(texts=PROMPTS, **settings):
        before = len(server.requests)
        with connect(server, **settings) as model:
            vectors = model.embed(texts)
        return vectors, sum(len(request.body["input"]) for request in server.requests[before:]), model.notices

    first = embed(run="first")[0]
    assert [embed(**settings)[1] for settings in ({"run": "first"}, {}, {"gated": True})] == [0, 2, 60]
    server.embed = lambda text: bag_of_words(text)[::-1]
    vectors, _, (notice,) = embed(PROMPTS[:30])
    assert vectors == pytest.approx(first[:30, ::-1]) and "has changed" in notice
    assert embed()[0] == pytest.approx(first[:, ::-1])
    server.stop()
    vectors, _, (notice,) = embed()
    assert vectors == pytest.approx(first[:, ::-1]) and "could not be checked" in notice


@pytest.mark.parametrize(("today", "cached"), [("1.10", True), ("2.5", False)])
def test_a_cache_of_format_1_opens_whole_and_is_checked(connect, server, cache, today, cached):
    with closing(sqlite3.connect(cache)) as db, db:
        db.executescript((Path(__file__).parents[1] / "stored/format-1/replies.sql").read_text())
        ((key, value),) = db.execute("SELECT key, value FROM replies")
        db.execute(
            "UPDATE replies SET servers = ?, checksum = ?", (server.url, crc32(key + server.url.encode() + value))
        )
    server.script = lambda prompt: today
    with connect(server) as model:
        assert model.is_cached("How deep?")
        reply = model.submit("How deep?").result()
    assert (reply.text, reply.cached) == (today, cached)
    with closing(sqlite3.connect(cache)) as db:
        assert (key, value) in db.execute("SELECT key, value FROM replies")
