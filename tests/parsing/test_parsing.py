"""Parsers that are run for a study: real adapters, and commands that misbehave."""

import os
import signal
import subprocess
import sys
import time
from importlib.util import find_spec

import psutil
import pytest

from structlift import StructliftError
from structlift.parsing import parse_documents
from structlift.parsing.adapters import ADAPTERS
from structlift.parsing.settings import ParserSettings
from structlift.validation import validate
from support.command import COMMAND, structlift
from support.pdfs import Text, paragraph, write_pdf
from support.reading import write

# Does what its input says, and notes each call and each process.
PARSER = """
import os, pathlib, subprocess, sys, time
source, output = map(pathlib.Path, sys.argv[1:3])
said = source.read_text()
print(source.name, file=open("calls.log", "a"))
if said in ("hang", "leave a worker"):
    worker = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=True)
    print(os.getpid(), worker.pid, file=open("processes.log", "a"), flush=True)
if said == "hang":
    (output / "half.md").write_text("Half")
    time.sleep(600)
if said == "crash":
    os.kill(os.getpid(), 9)
if said == "fail" and "PARSER_KEY" not in os.environ:
    sys.exit("No key is set")
if said != "nothing":
    (output / f"{source.stem}.md").write_text(f"# Parsed\\n\\n{said}")
source.write_text("spoiled")
"""


def settings_in(folder, **settings):
    if not (folder / "parser.py").exists():
        write(folder, "parser.py", PARSER)
    command = [sys.executable, "parser.py", "{input}", "{output}"]
    return validate(ParserSettings, {"command": command} | settings, "study.yaml", context={"folder": folder})


def sources_in(folder, **texts):
    for name, text in texts.items():
        write(folder / "documents", f"{name}.txt", text)
    return {name: folder / "documents" / f"{name}.txt" for name in texts}


def calls(folder):
    return sorted((folder / "calls.log").read_text().split())


def processes(folder):
    log = folder / "processes.log"
    return list(map(int, log.read_text().split())) if log.exists() else []


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("name", ADAPTERS)
def test_each_adapter_keeps_the_text_on_its_pages_and_a_damaged_pdf_fails_alone(tmp_path, name):
    if not find_spec(ADAPTERS[name].module.partition(".")[0]):
        pytest.skip(f"{name} is not installed")
    pages = [[Text("Harbour dues", 60, 100, 20), *paragraph()], [], [Text("The quay was rebuilt in 1931.", 60, 300)]]
    write_pdf(tmp_path / "-sound é.pdf", pages)
    sources = {"a/sound": tmp_path / "-sound é.pdf"}
    if name in ("liteparse", "pdf-inspector", "pdf-oxide"):
        (tmp_path / "damaged.pdf").write_bytes(b"%PDF-1.4 cut short")
        sources["damaged"] = tmp_path / "damaged.pdf"
    sound, *damaged = parse_documents(ParserSettings(run=name), sources).values()
    assert not sound.failure and sound.pages == 3 and sound.seconds > 0
    document = sound.entry.document()
    assert document.id == "a/sound" and "Harbour dues" in document.text
    assert [block.page for block in document.blocks if "1931" in document.text[slice(*block.span)]] == [3]
    assert all(one.entry is None and "exit status 1" in one.failure for one in damaged)


def test_each_content_is_parsed_once_for_each_version_and_no_source_is_touched(tmp_path):
    sources, steps = sources_in(tmp_path, a="One", b="Two", copy="One"), []
    first = parse_documents(settings_in(tmp_path), sources, progress=lambda *step: steps.append(step))
    assert [one.entry.document().text for one in first.values()] == ["Parsed\n\nOne", "Parsed\n\nTwo", "Parsed\n\nOne"]
    assert steps == [(0, 2), (1, 2), (2, 2)] and sources["b"].read_text() == "Two"
    again = parse_documents(
        settings_in(tmp_path, timeout=5, price_per_page=1), sources_in(tmp_path, b="Two", c="Three")
    )
    assert [one.reused for one in again.values()] == [True, False] and again["b"].seconds == first["b"].seconds
    only = {"b": sources["b"]}
    assert not parse_documents(settings_in(tmp_path, version=2), only, offline=True)
    write(tmp_path, "parser.py", PARSER.replace("Parsed", "Edited"))
    assert parse_documents(settings_in(tmp_path), only)["b"].entry.document().text.startswith("Edited")
    assert len(calls(tmp_path)) == 4 and first["b"].entry.document().text.startswith("Parsed")


def test_a_failure_costs_its_document_alone_and_is_tried_again(tmp_path, monkeypatch):
    sources = sources_in(tmp_path, a="crash", b="fail", c="nothing", d="leave a worker")
    parsed = parse_documents(settings_in(tmp_path), sources)
    failures = ["crashed: Killed", "exit status 1: No key is set", "wrote nothing to {output}", ""]
    assert [one.failure for one in parsed.values()] == failures
    assert [bool(one.entry) for one in parsed.values()] == [False, False, False, True]
    assert "No key is set" in parsed["b"].log.read_text()
    assert not any(map(psutil.pid_exists, processes(tmp_path)))
    monkeypatch.setenv("PARSER_KEY", "set")
    assert parse_documents(settings_in(tmp_path), {"b": sources["b"]})["b"].entry


def test_a_hang_is_ended_with_its_workers_and_not_waited_for_again(tmp_path):
    sources = sources_in(tmp_path, a="hang")
    for timeout, reused in ((2, False), (2, True), (2.1, False)):
        (hung,) = parse_documents(settings_in(tmp_path, timeout=timeout), sources).values()
        assert (hung.entry, hung.reused) == (None, reused) and "raise `timeout`" in hung.failure
    assert not any(map(psutil.pid_exists, processes(tmp_path)))


@pytest.fixture
def study(tmp_path):
    command = f'[{sys.executable}, parser.py, {{input}}, "{{output}}", sk-secret]'
    write(tmp_path, "parser.py", PARSER)
    write(
        tmp_path, "study.yaml", f"documents: documents\nquestions: q.jsonl\nparsers:\n  mine:\n    command: {command}\n"
    )
    return tmp_path / "study.yaml"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_structlift_and_an_interruption_is_no_failure(tmp_path, study, ending):
    sources = sources_in(tmp_path, a="hang")
    default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen([*COMMAND, "parse", study, "--allow-code"], preexec_fn=default) as command:
        eventually(lambda: processes(tmp_path))
        command.send_signal(ending)
    eventually(lambda: not any(map(psutil.pid_exists, processes(tmp_path))))
    settings = settings_in(tmp_path, command=[sys.executable, "parser.py", "{input}", "{output}", "sk-secret"])
    assert not parse_documents(settings, sources, offline=True)


def test_the_command_line_runs_a_command_only_if_allowed_and_publishes_none_of_it(tmp_path, study):
    sources_in(tmp_path, a="One", b="fail")
    assert "--allow-code" in structlift("parse", study).stderr and not (tmp_path / "calls.log").exists()
    done = structlift("parse", study, "--allow-code")
    assert done.returncode == 0 and "mine: 1 of 2 documents parsed" in done.stdout and "b: exit status 1" in done.stdout
    recipe = str(settings_in(tmp_path, command=[sys.executable, "{input}", "--key=sk-secret"]).recipe())
    assert "secret" not in recipe and os.sep not in recipe


def test_a_command_with_no_output_folder_prints_its_result(tmp_path):
    (parsed,) = parse_documents(ParserSettings(command=["cat", "{input}"]), sources_in(tmp_path, a="# One")).values()
    assert [heading.title for heading in parsed.entry.structure().outline] == ["One"]


def test_parsing_on_a_cluster(tmp_path):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        sources = sources_in(tmp_path, a="One", b="crash")
        parsed = parse_documents(settings_in(tmp_path), sources, scheduler=cluster.scheduler_address)
    assert [bool(one.entry) for one in parsed.values()] == [True, False]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"run": "lightparse"}, "Did you mean 'liteparse'"),
        ({"command": "my-parser {input}"}, "a list of words"),
        ({"command": ["my-parser"]}, "must contain {input}"),
        ({"run": "liteparse", "path": "out"}, "one of"),
        ({"command": ["no-such-parser", "{input}"]}, "was not found"),
    ],
)
def test_bad_settings_get_a_message(typed, message):
    with pytest.raises(StructliftError, match=message):
        validate(ParserSettings, typed, "study.yaml").recipe()
