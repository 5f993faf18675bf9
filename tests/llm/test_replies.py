"""What is sent, and what each kind of response becomes."""

import asyncio
import time
from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from structlift.llm.responses import other_model_served, retry_after
from structlift.llm.shortening import was_shortened
from support import scripted_server as faults
from support.scripted_server import Completion, Raw, ScriptedServer, count_tokens, error

LONG = "The harbour's revenue rose to 1,200 million in the year. " * 40


def ended_by_length(**usage):
    return Raw(200, {"choices": [{"message": {"content": "It opened in"}, "finish_reason": "length"}], "usage": usage})


@pytest.mark.parametrize(
    ("outcome", "status", "text", "advice"),
    [
        (" 1931\n", "ok", "1931", ""),
        (faults.thinking("1931"), "ok", "1931", ""),
        (Completion("The template opened the tag.</think>1931"), "ok", "1931", ""),
        (Completion("1931", reasoning="Perhaps 7"), "ok", "1931", ""),
        (Completion([{"type": "thinking"}, {"type": "text", "text": "1931"}]), "ok", "1931", ""),
        (Completion("1931, and also", "length"), "ok", "1931, and also", ""),
        (Completion("1931", "repetition"), "ok", "1931", ""),
        (Completion("1931", prompt_tokens=0), "ok", "1931", ""),
        (Raw(200, {"choices": [{"message": {"content": "1931"}}]}), "ok", "1931", ""),
        (faults.CUT_OFF, "cut_off", "", "Raise `max_tokens`"),
        (Completion(None, "length"), "cut_off", "", "Raise `max_tokens`"),
        (Completion("<think>It may be 1931", "length"), "cut_off", "", "Raise `max_tokens`"),
        (Completion("<think>1931</think>\n", "length"), "cut_off", "", "Raise `max_tokens`"),
        (faults.EMPTY, "empty", "", "no text"),
        (Completion("", reasoning="1931"), "empty", "", "reasoning parser"),
        (Completion("", "content_filter"), "refused", "", "filter"),
        (error(403, "Your input was flagged by moderation"), "refused", "", "filter"),
        (faults.shortened("1931", 256), "prompt_shortened", "1931", "Lower `budget`"),
        (ended_by_length(prompt_tokens=600, completion_tokens=3), "overflow", "It opened in", "window filled up"),
        (ended_by_length(prompt_tokens=600, completion_tokens=3, total_tokens=1110), "ok", "It opened in", ""),
        (ended_by_length(), "ok", "It opened in", ""),
        (faults.OVERFLOW, "overflow", "", "Lower `budget`"),
        (Raw(400, {"object": "error", "message": "over the maximum context length"}), "overflow", "", "maximum"),
        (Raw(400, {"error": "the input length exceeds the context length"}), "overflow", "", "exceeds"),
        (Raw(413, "<h1>Request Entity Too Large</h1>"), "overflow", "", "413"),
        (error(422, "bad\x1b[2J\nfield"), "failed", "", "HTTP 422: bad[2J field"),
        (error(400, f"Cannot parse: {LONG} unknown model"), "failed", "", "Cannot parse"),
    ],
)
def test_each_response_gets_its_status_without_a_retry(ask, outcome, status, text, advice):
    with ScriptedServer(lambda prompt: outcome) as server:
        (reply,) = ask(server, LONG)
    assert (reply.status, reply.text, reply.ok) == (status, text, status == "ok")
    assert advice in reply.detail
    assert len(server.requests) == 1


def test_the_check_for_shortened_prompts_can_be_turned_off(ask):
    with ScriptedServer(lambda prompt: faults.shortened("1931")) as server:
        assert ask(server, LONG, check_prompt_tokens=False)[0].ok


@pytest.mark.parametrize(
    ("text", "true_tokens"),
    [
        ("the cat sat on the mat " * 100, 600),
        ("North | 1,200.5 | 2019\n" * 100, 1300),
        ("выручка порта выросла " * 100, 500),
        ("港口的收入在这一年有所增长。" * 100, 800),
    ],
)
def test_a_whole_prompt_passes_and_a_quarter_of_it_does_not(text, true_tokens):
    assert not was_shortened(text, true_tokens)
    assert was_shortened(text, true_tokens // 4)


def test_rules_and_padding_that_tokenisers_merge_are_not_counted():
    assert not was_shortened("." * 6400 + " " * 6400 + "| - " * 50 + "end " * 40, 200)


@given(st.text())
def test_an_honest_count_is_never_taken_for_shortening(text):
    assert not was_shortened(text * 30, count_tokens(text * 30))


def test_the_request_holds_the_settings_and_nothing_else(connect):
    schema = {"type": "object"}
    with ScriptedServer() as server:
        with connect(server, seed=7, max_tokens=9, extra_body={"top_k": 1}) as model:
            model.submit("a")
        with connect(server, temperature=None, max_tokens_field="max_completion_tokens") as model:
            model.submit("b", schema, max_tokens=5)
    first, second = (request.body for request in server.requests)
    assert first.pop("messages") == [{"role": "user", "content": "a"}]
    assert first == {"model": "scripted", "max_tokens": 9, "temperature": 0, "seed": 7, "top_k": 1}
    assert second.keys() == {"model", "messages", "max_completion_tokens", "response_format"}
    assert second["max_completion_tokens"] == 5 and second["response_format"]["json_schema"]["schema"] == schema


def test_identical_prompts_are_asked_and_paid_for_once(connect):
    with ScriptedServer(str.upper, delay=0.02) as server, connect(server) as model:
        in_flight = [model.submit(prompt) for prompt in ("a b", "c", "a b", "a b")]
        assert not in_flight[0].cancel()
        assert [future.result().text for future in in_flight] == ["A B", "C", "A B", "A B"]
        assert model.submit("c").result().cached
    assert sorted(server.prompts) == ["a b", "c"]
    usage = model.usage
    assert (usage.requests, usage.cache_hits, usage.prompt_tokens, usage.completion_tokens) == (2, 3, 3, 3)


def test_works_inside_a_running_event_loop(ask):
    async def notebook_cell(server):
        return ask(server, "a")[0].text

    with ScriptedServer() as server:
        assert asyncio.run(notebook_cell(server)) == "42"


def test_retry_after_in_each_form():
    assert retry_after({"retry-after": "2.5"}) == 2.5
    assert retry_after({"retry-after-ms": "20", "retry-after": "1"}) == 0.02
    assert retry_after({"retry-after": formatdate(time.time() + 300, usegmt=True)}) == pytest.approx(300, abs=30)
    assert retry_after({"retry-after": "-1"}) == retry_after({"retry-after": "nan"}) == 0
    assert retry_after({"retry-after": "soon"}) is retry_after({}) is None


@pytest.mark.parametrize(
    ("listing", "other"),
    [
        (b'{"data": [{"id": "qwen:latest"}]}', None),
        (b'{"data": [{"id": "a.gguf", "aliases": ["qwen"]}]}', None),
        (b'{"data": [{"id": "a"}, {"id": "b"}]}', None),
        (b'{"data": null}', None),
        (b"<html>", None),
        (b'{"data": [{"id": "qwen-large"}]}', "qwen-large"),
    ],
)
def test_only_a_server_with_one_other_model_is_refused_from_its_list(listing, other):
    assert other_model_served(listing, "qwen") == other
