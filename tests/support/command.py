"""Run the installed command as a user does."""

import json
import subprocess
import sys

COMMAND = [sys.executable, "-m", "structlift"]


def structlift(*arguments, **options):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options)


def structlift_json(*arguments, **options):
    done = structlift(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
