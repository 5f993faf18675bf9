"""What answering costs beside Inspect AI, and how busy it keeps a server.

structlift runs a whole study with an empty reply cache: it reads, indexes, searches, asks, grades and writes its
report. Inspect AI is handed the finished prompts, and asks, scores and writes its log.
"""

import asyncio
import json
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median
from unittest.mock import patch

import openai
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
# A run of a few seconds is repeated, and its median taken; Inspect's are long enough to even out.
REPEATS = 5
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


def run_bare_client(prompts: Sequence[str], delay: float) -> tuple[Timing, Traffic]:
    """The requests alone, in this process: no start-up, retrieval, cache, grading or report."""
    waiting = iter(prompts)

    async def work(client: openai.AsyncOpenAI) -> None:
        for prompt in waiting:
            await client.chat.completions.create(model=MODEL, messages=[{"role": "user", "content": prompt}])

    async def ask(url: str) -> None:
        async with openai.AsyncOpenAI(
            base_url=url, api_key="none", http_client=openai.DefaultAioHttpClient()
        ) as client:
            await asyncio.gather(*(work(client) for _ in range(CONCURRENCY)))

    with loopback_server(delay) as traffic:
        cpu, wall = time.process_time(), time.perf_counter()
        asyncio.run(ask(traffic.url))
        return Timing(time.process_time() - cpu, time.perf_counter() - wall), traffic


def print_cpu(study: Path) -> list[str]:
    """Gives the study's prompts."""
    # These two short runs compile the bytecode.
    run_inspect(run_ours(study, 0, "--limit", 2)[1].prompts, 0)
    ours, traffic = sorted((run_ours(study, 0) for _ in range(REPEATS)), key=lambda run: run[0].cpu)[REPEATS // 2]
    assert len(set(traffic.prompts)) == len(traffic.prompts) == REQUESTS
    timings = {name: run_inspect(traffic.prompts, 0, *options)[0] for name, options in _INSPECT_RUNS.items()}
    timings["The `openai` client, requests alone"] = run_bare_client(traffic.prompts, 0)[0]
    characters = sum(map(len, traffic.prompts)) // REQUESTS
    print_table(
        f"An instant server: {REQUESTS:,} prompts of {characters:,} characters, {CONCURRENCY} at once",
        ["Whole command", "CPU ms per question", "Times structlift's", "Seconds"],
        [
            (name, 1000 * cpu / REQUESTS, cpu / ours.cpu, wall)
            for name, (cpu, wall, _) in {"structlift": ours, **timings}.items()
        ],
    )
    return traffic.prompts


def print_rate(study: Path, prompts: Sequence[str]) -> None:
    runs = {
        "structlift": [run_ours(study, SLOW_REPLY_SECONDS) for _ in range(REPEATS)],
        "Inspect AI, tuned": [run_inspect(prompts, SLOW_REPLY_SECONDS, *_TUNED)],
        "The `openai` client, requests alone": [run_bare_client(prompts, SLOW_REPLY_SECONDS) for _ in range(REPEATS)],
    }
    shares = {name: [percent_of_ideal(traffic) for _, traffic in repeats] for name, repeats in runs.items()}
    print_table(
        f"Share of the ideal rate: the same prompts, with replies that take {SLOW_REPLY_SECONDS:g} s",
        ["Harness", "First request to last reply, %", "Lowest", "Highest"],
        [(name, median(each), min(each), max(each)) for name, each in shares.items()],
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
        ["First request, s", "Documents indexed by then", "Indexing ends, s", "Share of the ideal rate, %"],
        [(first - started, sum(at < first for at in indexed_at), indexed_at[-1] - started, percent_of_ideal(traffic))],
    )


def percent_of_ideal(traffic: Traffic) -> float:
    """Ideally requests go in full rounds, with no time between a reply and the next request."""
    rounds = -(-len(traffic.prompts) // CONCURRENCY)
    return 100 * rounds * SLOW_REPLY_SECONDS / (traffic.departures[-1] - traffic.arrivals[0])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        study = write_study(Path(folder, "few"), STUDY)
        # Inspect's scorer asks no judge either.
        study.write_text(yaml.dump({"documents": "documents", "questions": "questions.jsonl", "judge": "none"}))
        print_rate(study, print_cpu(study))
        print_overlap(write_study(Path(folder, "many"), MANY_DOCUMENTS))


if __name__ == "__main__":
    main()
