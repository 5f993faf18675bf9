import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from hashlib import sha256

import pytest

from structlift import StructliftError
from structlift.llm import default_cache_path
from structlift.llm.cache import VERSION, Cache
from support import scripted_server as faults
from support.scripted_server import ScriptedServer

ENTRIES = {sha256(b"%d" % number).digest(): b"reply %d " % number * 10 for number in range(600)}


def store(path, entries=ENTRIES):
    with closing(Cache(path, ["server"])) as cache:
        cache.put(entries.items())


def recall(path):
    with closing(Cache(path, ["server"])) as cache:
        return {key: value for key in ENTRIES if (value := cache.get(key))}


def test_a_resumed_runs_replies_need_no_server_key_or_heavy_import(ask, cache):
    with ScriptedServer(str.upper) as server:
        ask(server, "a", run="one")
    script = f"""
import sys
from structlift.llm import *
settings = ModelSettings(endpoint="{server.url}", model="scripted", concurrency=3, timeout=1, attempts=1,
                         api_key_env="UNSET_KEY", prompt_price=1)
with open_model(settings, sys.argv[1], run="one") as model:
    reply = model.submit("a").result()
    print(reply.text, reply.cached, model.is_cached("a"), model.is_cached("b"), model.usage.requests)
with open_model(ModelSettings(), sys.argv[1]) as model:
    print(model.is_cached("a"), sorted({{"openai", "aiohttp", "numpy", "ctranslate2"}} & set(sys.modules)))
"""
    printed = subprocess.check_output([sys.executable, "-c", script, cache], text=True)
    assert printed == "A True True False 0\nFalse []\n"


def test_whatever_affects_a_reply_misses_the_cache(ask, connect):
    changes = [{"model": "m"}, {"max_tokens": 9}, {"temperature": None}, {"seed": 1}, {"extra_body": {"top_k": 1}}]
    with ScriptedServer() as server:
        ask(server, "a")
    for change in changes:
        with connect(server, **change) as model:
            assert not model.is_cached("a"), change
    with connect(server) as model:
        assert model.is_cached("a")
        assert not (model.is_cached("a ") or model.is_cached("a", {}) or model.is_cached("a", max_tokens=9))


def test_two_servers_with_one_model_name_share_nothing(ask):
    with ScriptedServer(lambda prompt: "first") as first, ScriptedServer(lambda prompt: "second") as second:
        assert [ask(server, "a")[0].text for server in (first, second, first)] == ["first", "second", "first"]


def test_replicas_come_and_go_without_losing_hits(ask):
    with ScriptedServer() as first, ScriptedServer() as second:
        ask(first, "a")
        old, new = ask(first, "a", "b", endpoint=[second.url, first.url])
        assert old.cached and not new.cached
        assert ask(first, "b")[0].cached and ask(second, "b")[0].cached


@pytest.mark.parametrize(
    ("outcome", "kept"),
    [(faults.CUT_OFF, True), (faults.EMPTY, True), (faults.OVERFLOW, False), (faults.shortened("a"), False)],
)
def test_faults_that_a_restarted_server_could_cure_are_not_kept(ask, outcome, kept):
    with ScriptedServer(lambda prompt: outcome) as server:
        (first,), (second,) = ask(server, "word " * 200), ask(server, "word " * 200)
    assert (second.status, second.detail, second.cached) == (first.status, first.detail, kept)


def test_several_processes_share_a_new_cache(cache):
    script = """
import pathlib, sys
from structlift.llm.cache import Cache
cache = Cache(pathlib.Path(sys.argv[1]), ["server"])
for number in range(300):
    cache.put([(f"{sys.argv[2]}{number}".encode(), b"reply")])
"""
    runs = [subprocess.Popen([sys.executable, "-c", script, cache, name]) for name in "ab"]
    assert [run.wait() for run in runs] == [0, 0]
    with closing(Cache(cache, ["server"])) as shared:
        assert all(shared.get(f"{name}{number}".encode()) == b"reply" for name in "ab" for number in range(300))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:20480] + b"\xff" * 4096 + data[24576:],
        lambda data: b"not a database" * 100,
    ],
    ids=["cut short", "a bad page", "overwritten"],
)
def test_a_damaged_cache_is_kept_and_a_new_one_begun(cache, caplog, damage):
    store(cache)
    damaged = damage(cache.read_bytes())
    cache.write_bytes(damaged)
    assert recall(cache).items() <= ENTRIES.items()
    assert "damaged" in caplog.text and "replies.sqlite.damaged-1" in caplog.text
    assert cache.with_name("replies.sqlite.damaged-1").read_bytes() == damaged
    store(cache)
    assert recall(cache) == ENTRIES


def test_an_altered_reply_is_never_served(cache, caplog):
    store(cache)
    cache.write_bytes(cache.read_bytes().replace(b"reply 77 ", b"reply 78 "))
    assert ENTRIES.keys() - recall(cache).keys() == {sha256(b"77").digest()}
    assert "damaged" in caplog.text


def test_an_index_that_leads_to_another_row_serves_nothing(cache):
    first, second = list(ENTRIES)[:2]
    store(cache, {first: b"reply"})
    before, _, after = cache.read_bytes().rpartition(first)
    cache.write_bytes(before + second + after)
    assert recall(cache) == {}


def test_random_damage_gives_no_wrong_reply_and_no_crash(tmp_path):
    few = dict(list(ENTRIES.items())[:60])
    store(tmp_path / "sound", few)
    sound, chance = (tmp_path / "sound").read_bytes(), random.Random(0)
    for trial in range(25):
        data = bytearray(sound)
        for _ in range(chance.choice([5, 100])):
            data[chance.randrange(100, len(data))] = chance.randrange(256)
        (path := tmp_path / str(trial)).write_bytes(data)
        assert recall(path).items() <= few.items()


def test_a_full_disk_stops_the_requests_and_keeps_what_was_stored(ask, connect):
    prompts = [f"{number} {'long ' * 200}" for number in range(100)]
    with ScriptedServer(str) as server:
        with connect(server, concurrency=1, check_prompt_tokens=False) as model:
            model.submit("first").result()
            model._cache._db.execute("PRAGMA max_page_count = 10")
            futures = [model.submit(prompt) for prompt in prompts]
        arrived = [future.exception() is None for future in futures]
        assert "disk is full" in str(futures[-1].exception()) and isinstance(futures[-1].exception(), StructliftError)
        assert 0 < sum(arrived) == len(server.requests) - 2
        assert [reply.cached for reply in ask(server, *prompts)] == arrived


@pytest.mark.parametrize(
    ("change", "message"),
    [(f"PRAGMA user_version = {VERSION + 1}", "upgrade structlift"), ("PRAGMA application_id = 0", "not a structlift")],
)
def test_a_newer_cache_or_another_database_is_refused_untouched(cache, change, message):
    store(cache)
    with closing(sqlite3.connect(cache)) as db:
        db.execute(change)
    before = cache.read_bytes()
    with pytest.raises(StructliftError, match=message):
        recall(cache)
    assert cache.read_bytes() == before


def test_a_place_that_cannot_hold_a_cache_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StructliftError, match="this is a folder"):
        recall(tmp_path)
    with pytest.raises(StructliftError, match=r"file.cache: the reply cache cannot be used"):
        recall(tmp_path / "file" / "cache")


def test_the_environment_moves_the_default_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("STRUCTLIFT_CACHE_DIR", str(tmp_path))
    assert default_cache_path() == tmp_path / "replies.sqlite"
