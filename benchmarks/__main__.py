"""Run the named benchmarks, or all of them, each in a process of its own."""

import subprocess
import sys

BENCHMARKS = """startup answering retrieval tables formulas matching readers pdf
embedded scale outlines links lift grading index shortcuts
unseen_outlines token_counts""".split()


def main(names: list[str]) -> None:
    if unknown := [name for name in names if name not in BENCHMARKS]:
        sys.exit(f"No benchmark is called {unknown[0]}. They are: {', '.join(BENCHMARKS)}.")
    failed = [name for name in names if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"]).returncode]
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main(sys.argv[1:] or BENCHMARKS)
