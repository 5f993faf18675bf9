"""What answering costs beside Inspect AI, and how busy it keeps a server.

structlift runs a whole study with an empty reply cache: it reads, indexes, searches, asks, grades and writes its
report. Inspect AI is handed the finished prompts, and asks, scores and writes its log.
"""

import json
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from unittest.mock import patch

import yaml

from benchmarks.commands import Timing, time_command
from benchmarks.common import print_table
from benchmarks.loopback import MODEL, Traffic, loopback_server
from benchmarks.made_up import Size, write_study
from structlift.api import run_study
from structlift.study.runner import Options, Runner
from structlift.study.searching import Searched
from structlift.study.settings import load_study

CONCURRENCY = 64
SLOW_REPLY_SECONDS = 0.2
# With one condition, each request bears the whole cost of its question.
STUDY = Size(documents=40, pages=20, questions=50)
REQUESTS = STUDY.documents * STUDY.questions
MANY_DOCUMENTS = Size(documents=500, pages=20, questions=2)

_INSPECT_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import match

@task
def answer():
    return Task(json_dataset("prompts.jsonl"), scorer=match())
"""
# Each of these makes Inspect cheaper than its default: no live view or control server, and one write of a plain log.
_TUNED = f"""
    --no-score-display --no-log-realtime --ctl-server false --no-log-model-api --log-format json --log-buffer {REQUESTS}
""".split()
_INSPECT_RUNS = {
    "Inspect AI, default settings": [],
    "Inspect AI, tuned": _TUNED,
    "Inspect AI, tuned and keeping no replies": [*_TUNED, "--no-log-samples"],
}


def run_ours(study: Path, delay: float, *options: object) -> tuple[Timing, Traffic]:
    with tempfile.TemporaryDirectory() as folder, loopback_server(delay) as traffic:
        model = ["--endpoint", traffic.url, "--model", MODEL, "--concurrency", CONCURRENCY]
        timing = time_command("structlift", "run", study, *model, "--cache", "cache", *options, folder=Path(folder))
    return timing, traffic


def run_inspect(prompts: Sequence[str], delay: float, *options: object) -> tuple[Timing, Traffic]:
    with tempfile.TemporaryDirectory() as folder, loopback_server(delay) as traffic:
        Path(folder, "task.py").write_text(_INSPECT_TASK)
        samples = (json.dumps({"input": prompt, "target": "word"}) for prompt in prompts)
        Path(folder, "prompts.jsonl").write_text("\n".join(samples))
        model = ["--model", f"openai-api/local/{MODEL}", "--model-base-url", traffic.url, "--env", "LOCAL_API_KEY=none"]
        settings = [*model, "--max-connections", CONCURRENCY, "--display", "none", *options]
        timing = time_command("inspect", "eval", "task.py", *settings, folder=Path(folder))
    assert sorted(traffic.prompts) == sorted(prompts)
    return timing, traffic


def print_cpu(study: Path) -> list[str]:
    """Gives the study's prompts."""
    # These two short runs compile the bytecode.
    run_inspect(run_ours(study, 0, "--limit", 2)[1].prompts, 0)
    ours, traffic = run_ours(study, 0)
    assert len(set(traffic.prompts)) == len(traffic.prompts) == REQUESTS
    timings = {name: run_inspect(traffic.prompts, 0, *options)[0] for name, options in _INSPECT_RUNS.items()}
    characters = sum(map(len, traffic.prompts)) // REQUESTS
    print_table(
        f"An instant server: {REQUESTS:,} prompts of {characters:,} characters, {CONCURRENCY} at once",
        ["Whole command", "CPU ms per question", "Times structlift's", "Seconds"],
        [
            (name, 1000 * cpu / REQUESTS, cpu / ours.cpu, wall)
            for name, (cpu, wall) in {"structlift": ours, **timings}.items()
        ],
    )
    return traffic.prompts


def print_rate(study: Path, prompts: Sequence[str]) -> None:
    runs = {
        "structlift": run_ours(study, SLOW_REPLY_SECONDS),
        "Inspect AI, tuned": run_inspect(prompts, SLOW_REPLY_SECONDS, *_TUNED),
    }
    print_table(
        f"Share of the ideal rate: the same prompts, with replies that take {SLOW_REPLY_SECONDS:g} s",
        ["Harness", "First request to last reply", "Whole command"],
        [
            (name, share_of_ideal(traffic), share_of_ideal(traffic, timing.wall))
            for name, (timing, traffic) in runs.items()
        ],
    )


def print_overlap(study: Path) -> None:
    searched, indexed_at = Runner.searched, []

    def timed(runner: Runner) -> Iterator[Searched]:
        for document in searched(runner):
            indexed_at.append(time.monotonic())
            yield document

    with loopback_server(SLOW_REPLY_SECONDS) as traffic, patch.object(Runner, "searched", timed):
        started = time.monotonic()
        settings = load_study(study).answered_by(None, traffic.url, MODEL)
        run_study(settings, study.with_name("out"), None, Options(study.with_name("cache"), CONCURRENCY), False)
    first = traffic.arrivals[0]
    print_table(
        f"Asking while indexing: {len(indexed_at):,} documents, seven conditions, {len(traffic.prompts):,} requests",
        ["First request, s", "Documents indexed by then", "Indexing ends, s", "Share of the ideal rate"],
        [(first - started, sum(at < first for at in indexed_at), indexed_at[-1] - started, share_of_ideal(traffic))],
    )


def share_of_ideal(traffic: Traffic, seconds: float | None = None) -> str:
    """Ideally requests go in full rounds, with no time between a reply and the next request."""
    rounds = -(-len(traffic.prompts) // CONCURRENCY)
    return f"{rounds * SLOW_REPLY_SECONDS / (seconds or traffic.departures[-1] - traffic.arrivals[0]):.1%}"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        study = write_study(Path(folder, "few"), STUDY)
        study.write_text(yaml.dump({"documents": "documents", "questions": "questions.jsonl"}))
        print_rate(study, print_cpu(study))
        print_overlap(write_study(Path(folder, "many"), MANY_DOCUMENTS))


if __name__ == "__main__":
    main()
