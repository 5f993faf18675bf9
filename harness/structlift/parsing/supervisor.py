"""Runs one command within a time limit, and ends every process that it started.

The limit is kept by a small process between structlift and the parser, which also ends the parser when its own
standard input closes. So nothing is left behind even if structlift is killed. That process is this file, run as a
script, so it imports nothing of structlift's.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_SET_CHILD_SUBREAPER = 36


class Ended(NamedTuple):
    """`status` is None if time ran out, and negative for a signal."""

    status: int | None
    seconds: float
    cpu_seconds: float


def start(command: Sequence[str], timeout: float, folder: Path, out: Path, log: Path) -> "subprocess.Popen[bytes]":
    """Closing the result's `stdin` ends the command early."""
    with log.open("ab") as errors:
        return subprocess.Popen(
            [sys.executable, "-P", __file__, str(timeout), str(out), *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            cwd=folder,
            # Ctrl-C is for structlift, which then closes the pipe.
            start_new_session=True,
        )


def wait(process: "subprocess.Popen[bytes]") -> Ended:
    assert process.stdout
    with process:
        report = process.stdout.read()
    return Ended(*json.loads(report)) if report else Ended(process.returncode, 0, 0)


def _supervise(timeout: str, out: str, *command: str) -> None:
    if sys.platform == "linux":
        import ctypes

        # A worker that outlives its parent, or leaves its session, then stays this process's descendant.
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    over, started = threading.Event(), time.perf_counter()
    with open(out, "ab") as stream:
        try:
            parser = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=stream, start_new_session=True)
        except OSError as error:
            sys.exit(f"It cannot be started: {error.strerror}")

    def end_after(event: Callable[[], object]) -> None:
        event()
        over.set()

    for event in (parser.wait, lambda: os.read(0, 1)):
        threading.Thread(target=end_after, args=[event], daemon=True).start()
    over.wait(float(timeout))
    status, seconds = parser.returncode, time.perf_counter() - started
    _end_descendants(parser.pid)
    spent = os.times()
    print(json.dumps(Ended(status, seconds, spent.children_user + spent.children_system)))


def _end_descendants(group: int) -> None:
    import psutil

    while left := psutil.Process().children(recursive=True):
        for process in left:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        psutil.wait_procs(left, 1)
    if sys.platform == "darwin":
        with suppress(OSError):
            os.killpg(group, 9)


if __name__ == "__main__":
    _supervise(*sys.argv[1:])
