"""Runs that are killed, interrupted, repeated, starved of disk, or spread over a cluster."""

import random
import resource
import signal
import subprocess
import sys
import threading
import time
from collections import Counter

import pytest

import structlift
from structlift import StructliftError
from structlift.study import runner
from support.command import COMMAND, structlift_json
from support.command import structlift as command
from support.scripted_server import DROP, DROP_MIDWAY, GARBAGE, HANG, SERVER_ERROR, ScriptedServer, rate_limited
from support.studies import at, gauge_study, reader, rows_of


class Gate:
    """Answers so many prompts, then leaves every request hanging until it is opened."""

    def __init__(self, answers):
        self.left, self.hung, self.reached = answers, 0, threading.Event()

    def __call__(self, prompt):
        self.left -= 1
        if self.left >= 0:
            return reader(prompt)
        self.hung += 1
        if self.hung == 4:
            self.reached.set()
        return HANG

    def open(self):
        self.left = 10**9


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_repeats_only_the_requests_in_flight(tmp_path, stop):
    with ScriptedServer(gate := Gate(20)) as server:
        arguments = [
            "run",
            str(gauge_study(tmp_path, 6, answerer=at(server, concurrency=4, check_prompt_tokens=False))),
            "--out",
            str(tmp_path / "out"),
        ]
        with subprocess.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE, text=True) as process:
            assert gate.reached.wait(120)
            rival = command(*arguments)
            process.send_signal(stop)
            said = process.communicate(timeout=60)[1]
        assert rival.returncode == 1 and "Another run is writing" in rival.stderr
        assert process.returncode != 0 and "Traceback" not in said
        assert stop == signal.SIGKILL or "same command" in said
        gate.open()
        resumed = structlift_json(*arguments)
        assert Counter(Counter(server.prompts).values()) == {1: 44, 2: 4}
        whole = structlift_json(*arguments[:2], "--out", tmp_path / "whole", "--cache", tmp_path / "new.sqlite")
    assert resumed["conditions"] == whole["conditions"]


def test_a_cached_run_needs_no_server_whatever_the_concurrency(tmp_path):
    with ScriptedServer(reader) as server:
        study = gauge_study(tmp_path, answerer=at(server))
        first = structlift.run(study, tmp_path / "out")
    again = structlift.run(study, tmp_path / "out", concurrency=3)
    assert again.conditions == first.conditions and again.usage.requests == 0
    assert not (tmp_path / "out/earlier-1").exists()


def test_an_earlier_run_is_never_lost_unasked(tmp_path):
    out = tmp_path / "out"
    with ScriptedServer(reader) as server:
        structlift.run(gauge_study(tmp_path, answerer=at(server)), out)
        earlier = rows_of(out)
        with pytest.raises(StructliftError, match=r"settings\.budget: 128 then, 256 now"):
            structlift.run(gauge_study(tmp_path, answerer=at(server), budget=256), out)
        server.script = lambda prompt: "another answer"
        structlift.run(gauge_study(tmp_path, answerer=at(server)), out, cache=tmp_path / "new.sqlite")
    assert rows_of(out / "earlier-1") == earlier != rows_of(out)
    assert structlift.run(gauge_study(tmp_path), out, force=True).summary.headline == "evidence_recall"


def test_someone_elses_file_is_not_overwritten(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(StructliftError, match="--force"):
        structlift.run(gauge_study(tmp_path), tmp_path)
    assert (tmp_path / "report.html").read_text() == "mine"


def test_a_full_disk_keeps_the_earlier_run(tmp_path):
    study, out = gauge_study(tmp_path, 10), tmp_path / "out"
    structlift.run(study, out, limit=2)
    earlier = rows_of(out)
    done = command(
        "run",
        study,
        "--out",
        out,
        "--force",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr and "same command" in done.stderr
    assert rows_of(out) == earlier


def test_a_report_is_rebuilt_from_the_folder_alone(tmp_path):
    first = structlift.run(gauge_study(tmp_path / "inputs"), tmp_path / "out")
    (tmp_path / "inputs").rename(tmp_path / "gone")
    (tmp_path / "out/report.html").unlink()
    assert structlift_json("report", tmp_path / "out") == first.summary.as_json()
    assert (tmp_path / "out/report.html").exists()
    recipe = tmp_path / "out/recipe.json"
    recipe.write_text(recipe.read_text().replace('"format": 2', '"format": 99'))
    assert "upgrade structlift" in command("report", tmp_path / "out").stderr


def test_gates_fail_a_build(tmp_path):
    with ScriptedServer(reader) as server:
        study = gauge_study(tmp_path, answerer=at(server), conditions=["closed-book"])
        assert command("run", study, "--out", tmp_path / "good", "--fail-below", "fixed=0.9").returncode == 0
        low = command("run", study, "--fail-below", "90%", cwd=tmp_path)
        assert low.returncode == 3 and "closed-book: accuracy 0.000 is below 0.9" in low.stderr
        gauge_study(tmp_path, answerer=at(server), conditions=["closed-book"], budget=16)
        (tmp_path / "docs/d0.md").write_text("It has lost its facts.")
        worse = command("run", study, "--against", tmp_path / "good", cwd=tmp_path)
    assert worse.returncode == 3 and "fixed: accuracy fell" in worse.stderr
    assert "settings.budget: 128 then, 16 now" in worse.stderr


def test_no_question_is_lost_or_doubled_when_30_percent_of_requests_fail(tmp_path):
    chance, faults = random.Random(0), [SERVER_ERROR, rate_limited(0), DROP, DROP_MIDWAY, GARBAGE]
    with ScriptedServer(lambda prompt: chance.choice(faults) if chance.random() < 0.3 else reader(prompt)) as server:
        study = gauge_study(tmp_path, 200, 50, structures={}, answerer=at(server, concurrency=512, attempts=4))
        fixed = structlift.run(study, tmp_path / "out").conditions["fixed"]
    rows = rows_of(tmp_path / "out")
    assert len(rows) == len({row["id"] for row in rows}) == fixed.scored + fixed.failed == 10_000
    assert fixed.accuracy == 1 and 0 < fixed.failed < 200


def test_local_workers_give_the_same_rows(tmp_path, monkeypatch):
    study = gauge_study(tmp_path, 8)
    structlift.run(study, tmp_path / "alone")
    monkeypatch.setattr(runner, "_WORTH_STARTING_WORKERS", 0)
    structlift.run(study, tmp_path / "spread")
    assert rows_of(tmp_path / "spread") == rows_of(tmp_path / "alone")


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler on loopback with two worker processes, and a client to watch it."""
    from distributed import Client, LocalCluster

    with (
        LocalCluster(
            n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_kwargs={"dashboard_address": "127.0.0.1:0"}
        ) as local,
        Client(local, set_as_default=False) as client,
    ):
        start = [sys.executable, "-m", "distributed.cli.dask_worker", local.scheduler_address, "--host", "127.0.0.1"]
        start += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        workers = [
            subprocess.Popen([*start, "--local-directory", tmp_path], stderr=subprocess.DEVNULL) for _ in range(2)
        ]
        try:
            client.wait_for_workers(2, timeout=120)
            yield local, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_a_cluster_gives_the_local_results_even_when_a_worker_is_killed(tmp_path, cluster):
    local, workers = cluster
    on_cluster = ("--scheduler", local.scheduler_address)
    with ScriptedServer(reader) as first, ScriptedServer(reader) as second:
        answerer = at(first) | {"endpoint": [first.url, second.url]}
        structures = {"marks": "docs", "rules": {"recover": "rules"}}
        study = gauge_study(tmp_path, 30, answerer=answerer, structures=structures, reference="marks")

        def kill_a_busy_worker():
            while not all(worker.processing for worker in list(local.scheduler.workers.values())):
                time.sleep(0.005)
            workers[0].kill()

        threading.Thread(target=kill_a_busy_worker, daemon=True).start()
        structlift.run(study, tmp_path / "cluster", scheduler=local.scheduler_address)
        assert workers[0].poll() is not None and first.prompts and second.prompts
        structlift.run(study, tmp_path / "local", cache=tmp_path / "other.sqlite")
    assert rows_of(tmp_path / "cluster") == rows_of(tmp_path / "local")

    ablate = ("ablate", study, "--answerer", "none", "--limit", "3")
    assert (
        structlift_json(*ablate, *on_cluster, cwd=tmp_path)["conditions"]
        == structlift_json(*ablate, cwd=tmp_path)["conditions"]
    )
    structlift_json("recover", tmp_path / "docs", "--out", tmp_path / "recovered", *on_cluster)
    score = ("score", "--gold", tmp_path / "docs", "--pred", tmp_path / "recovered")
    assert structlift_json(*score, *on_cluster)["scores"] == structlift_json(*score)["scores"]
