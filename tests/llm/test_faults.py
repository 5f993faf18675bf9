"""Retries, replicas, and the failures that stop a run."""

import random
import signal
import socket
import subprocess
import sys
import threading
from collections import Counter
from itertools import pairwise

import pytest

from structlift import StructliftError
from support import scripted_server as faults
from support.scripted_server import Completion, Raw, ScriptedServer, error

PASSING_FAULTS = {
    "429": faults.rate_limited(0),
    "bare 429": Raw(429),
    "500": faults.SERVER_ERROR,
    "503 page": Raw(503, "<h1>Service Unavailable</h1>"),
    "dropped": faults.DROP,
    "dropped midway": faults.DROP_MIDWAY,
    "not JSON": faults.GARBAGE,
    "error as success": error(200, "upstream failed"),
    "no choices": Raw(200, {"choices": []}),
    "aborted": Completion("19", "abort"),
}
NUMBERS = [str(number) for number in range(40)]


def in_turn(*outcomes):
    remaining = iter(outcomes)
    return lambda prompt: next(remaining)


@pytest.fixture
def dead_url():
    """A port that is held but not listened on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/v1"


@pytest.mark.parametrize("fault", PASSING_FAULTS.values(), ids=PASSING_FAULTS)
def test_a_passing_fault_is_retried(connect, fault):
    with ScriptedServer(in_turn(fault, fault, "1931")) as server, connect(server) as model:
        assert model.submit("a").result().text == "1931"
    assert (model.usage.requests, model.usage.retries, len(server.requests)) == (1, 2, 3)


def test_a_request_that_hangs_is_dropped_at_its_deadline(ask):
    with ScriptedServer(in_turn(faults.HANG, "1931")) as server:
        assert ask(server, "a", timeout=1)[0].text == "1931"


def test_retry_after_is_obeyed(ask):
    with ScriptedServer(in_turn(faults.rate_limited(0.3), Raw(503, "", {"Retry-After": "0.3"}), "1931")) as server:
        assert ask(server, "a")[0].ok
    assert all(later.time - earlier.time >= 0.29 for earlier, later in pairwise(server.requests))


@pytest.mark.parametrize("fault", [faults.SERVER_ERROR, faults.DROP])
def test_a_request_that_keeps_failing_is_a_reply_and_only_the_next_run_asks_again(connect, ask, fault):
    with ScriptedServer(in_turn(fault, fault, fault, "1931")) as server:
        with connect(server, attempts=3) as model:
            assert model.submit("a").result().status == model.submit("a").result().status == "failed"
        assert len(server.requests) == 3
        assert ask(server, "a")[0].text == "1931"


def test_retries_end_once_every_request_fails(ask):
    with ScriptedServer(lambda prompt: faults.SERVER_ERROR) as server:
        replies = ask(server, *NUMBERS, attempts=3, concurrency=1)
    assert {reply.status for reply in replies} == {"failed"}
    assert [Counter(server.prompts)[prompt] for prompt in ("0", "39")] == [3, 1]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (faults.BAD_KEY, "No key was sent"),
        (error(400, "API key not valid."), "refused access"),
        (faults.NO_QUOTA, "no quota"),
        (error(429, "Stop", code="billing_hard_limit_reached"), "no quota"),
        (error(404, "The model `scripted` does not exist."), "does not serve the model 'scripted'"),
        (error(400, "'temperature' does not support 0", code="unsupported_value"), "`temperature`"),
        (faults.rate_limited(7200), "120 minutes"),
        (Raw(307, "", {"Location": "/v1/embeddings"}), "redirects"),
    ],
)
def test_a_fault_that_waiting_cannot_cure_stops_everything(connect, fault, message):
    with ScriptedServer(lambda prompt: fault) as server, connect(server, concurrency=2) as model:
        errors = {model_future.exception() for model_future in [model.submit(prompt) for prompt in NUMBERS]}
        errors.add(model.submit("later").exception())
    (raised,) = errors
    assert isinstance(raised, StructliftError) and message in str(raised)
    assert len(server.requests) <= 2


def test_the_model_name_is_checked_once_the_server_has_loaded(ask):
    def finish_loading(prompt):
        server.loading = False
        return faults.LOADING if len(server.requests) == 1 else "from another model"

    with ScriptedServer(finish_loading, model="gemma") as server:
        server.loading = True
        with pytest.raises(StructliftError, match="serves the model 'gemma', not 'qwen'"):
            ask(server, "a", model="qwen")


def test_an_endpoint_that_never_answers_stops_everything(ask, dead_url):
    with pytest.raises(StructliftError, match=f"No server answers at {dead_url}"):
        ask(ScriptedServer(), *NUMBERS, endpoint=dead_url, attempts=10**6)


def test_a_server_that_dies_stops_the_run_and_what_it_gave_is_kept(connect):
    with ScriptedServer() as server, connect(server) as model:
        model.submit("before").result()
        server.stop()
        with pytest.raises(StructliftError, match="stopped answering"):
            model.submit("after").result()
        assert model.submit("before").result().cached


def test_replicas_share_one_limit(ask):
    held, peak, lock = 0, 0, threading.Lock()

    class Counting(ScriptedServer):
        async def _chat(self, received):
            nonlocal held, peak
            with lock:
                held += 1
                peak = max(peak, held)
            outcome = await super()._chat(received)
            with lock:
                held -= 1
            return outcome

    def slow(prompt):
        return Completion(prompt, delay=0.05)

    with Counting(slow) as first, Counting(slow) as second:
        ask(first, *NUMBERS, endpoint=[first.url, second.url], concurrency=6)
    assert 3 < peak <= 6
    assert first.prompts and second.prompts and sorted(first.prompts + second.prompts) == sorted(NUMBERS)


def test_dead_and_broken_replicas_fail_no_request(ask, dead_url):
    with ScriptedServer(lambda prompt: faults.SERVER_ERROR) as broken, ScriptedServer(str) as sound:
        replies = ask(sound, *NUMBERS, endpoint=[dead_url, broken.url, sound.url], attempts=1, concurrency=4)
    assert [reply.text for reply in replies] == NUMBERS
    assert len(broken.requests) < len(NUMBERS) / 2


def test_with_three_in_ten_requests_failing_none_of_10_000_is_lost_or_counted_twice(connect):
    chance, answered = random.Random(0), Counter()
    mixed = list(PASSING_FAULTS.values())

    def flaky(prompt):
        if chance.random() < 0.3:
            return chance.choice(mixed)
        answered[prompt] += 1
        return prompt

    prompts = [str(number) for number in range(10_000)]
    with ScriptedServer(flaky, record=False) as server, connect(server, concurrency=64, attempts=20) as model:
        futures = [model.submit(prompt) for prompt in prompts]
    assert [future.result().text for future in futures] == prompts
    assert answered == Counter(prompts)
    assert model.usage.requests == 10_000 and model.usage.retries > 4_000


RUN = """
import signal, sys
from structlift.llm import ModelSettings, open_model
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    settings = ModelSettings(endpoint=sys.argv[1], model="scripted", concurrency=4)
    with open_model(settings, sys.argv[2], run="one") as model:
        for number in range(40):
            model.submit(str(number))
except KeyboardInterrupt:
    print("interrupted")
"""


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_after_a_kill_or_ctrl_c_only_the_requests_in_flight_are_repeated(ask, cache, ending):
    all_hanging = threading.Event()

    def hang_after_twenty(prompt):
        if len(server.requests) == 24:
            all_hanging.set()
        return faults.HANG if len(server.requests) > 20 else prompt

    with ScriptedServer(hang_after_twenty) as server:
        command = [sys.executable, "-X", "dev", "-c", RUN, server.url, cache]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
            hung = all_hanging.wait(120)
            run.send_signal(ending)
            printed, complaints = run.communicate(timeout=60)
        assert hung and "Traceback" not in complaints and "Unclosed" not in complaints
        assert printed == ("interrupted\n" if ending == signal.SIGINT else "")
        server.script = str
        assert [reply.text for reply in ask(server, *NUMBERS, run="one")] == NUMBERS
    assert {prompt for prompt, times in Counter(server.prompts).items() if times > 1} == set(server.prompts[20:24])
