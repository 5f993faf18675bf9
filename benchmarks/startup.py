"""`structlift --help` beside Inspect AI's `inspect --help`, both with compiled bytecode."""

from statistics import median

from benchmarks.commands import Timing, time_command
from benchmarks.common import print_table

COMMANDS = ("structlift", "inspect")
RUNS = 7


def main() -> None:
    # The commands take turns, so that a change in the machine's load falls on both. The first round compiles.
    _, *rounds = ([time_command(name, "--help") for name in COMMANDS] for _ in range(RUNS + 1))
    medians = [Timing(*map(median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]
    ours = medians[0]
    print_table(
        f"Start-up: the median of {RUNS} runs",
        ["Command", "Milliseconds", "Times structlift's", "CPU milliseconds", "Times structlift's"],
        [
            (f"`{name} --help`", 1000 * wall, wall / ours.wall, 1000 * cpu, cpu / ours.cpu)
            for name, (cpu, wall, _) in zip(COMMANDS, medians, strict=True)
        ],
    )


if __name__ == "__main__":
    main()
