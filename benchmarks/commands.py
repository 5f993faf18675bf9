"""Timing an installed command, start-up included."""

import os
import subprocess
import sysconfig
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Timing(NamedTuple):
    """`cpu` is user and system time, with that of the child processes. `megabytes` is the largest one's peak."""

    cpu: float
    wall: float
    megabytes: float = 0


def time_command(name: str, *arguments: object, folder: Path | None = None) -> Timing:
    """Bytecode may be written, so after one run a command starts as it does when installed.

    Each run has an empty cache, or a repeat would skip reading, recovering and searching.
    """
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    command = [Path(sysconfig.get_path("scripts"), name), *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryDirectory() as cache:
        environment["STRUCTLIFT_CACHE_DIR"] = cache
        started = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=output, stderr=output) as process:
            _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        if status:
            output.seek(0)
            raise RuntimeError(f"{name} failed:\n{output.read()}")
    return Timing(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)
