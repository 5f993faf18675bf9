"""CDM beside the MORE evaluator's recorded scores and its stated CPU time."""

import json
import time
from functools import partial
from statistics import mean
from typing import Any

from benchmarks.common import DATA, best_seconds, print_table
from structlift.scoring.formula import formula_cdm

REFERENCE_SECONDS = 3.0  # per real pair, with XeLaTeX, Ghostscript and Node; stated, not measured in this run

Pair = tuple[str, str, float]


def _load(name: str) -> Any:
    return json.loads((DATA / name).read_text(encoding="utf-8"))


def _recognition_pairs(name: str, results: Any) -> list[Pair]:
    blocks = [block for page in _load(f"more/{name}.json") for block in page["layout_dets"]]
    return [(block["latex"], block["pred"], sample["CDM"]) for block, sample in zip(blocks, results, strict=True)]


def _agreement(name: str, pairs: list[Pair]) -> list[object]:
    ours, theirs = [formula_cdm(gold, pred, "more") for gold, pred, _ in pairs], [pair[2] for pair in pairs]
    gaps = [abs(one - other) for one, other in zip(ours, theirs, strict=True)]
    return [
        name,
        len(pairs),
        gaps.count(0),
        *(f"{each:.3f}" for each in (mean(ours), mean(theirs), mean(gaps), max(gaps))),
    ]


def _score_all(pairs: list[Pair], protocol: str) -> list[float]:
    return [formula_cdm(gold, pred, protocol) for gold, pred, _ in pairs]


def main() -> None:
    expected = _load("more/expected.json")
    more = _recognition_pairs("recognition/MORE_demo_formula", expected["recognition"]["formula"]["samples"])
    probes = _recognition_pairs("formula_pairs", expected["formula_pairs"]["samples"])
    samples = _load("omnidocbench/expected.json")["end2end"]["quick_match"]["samples"]["display_formula"]
    omnidocbench = [(sample["gt"], sample["pred"], sample["CDM"]) for sample in samples]
    real, speeds = more + omnidocbench, []
    for protocol in ("more", "strict"):
        work = partial(_score_all, real, protocol)
        first, later = (best_seconds(work, repeats, time.process_time) / len(real) for repeats in (1, 5))
        speeds.append(
            [f"`{protocol}`", 1000 * first, 1000 * later, REFERENCE_SECONDS / first, REFERENCE_SECONDS / later]
        )
    print_table(
        f"CDM of {len(real)} real pairs, CPU time per pair, against the reference's stated {REFERENCE_SECONDS:g} s",
        ["Protocol", "First run with imports, ms", "Later runs, ms", "Times faster, first", "Times faster, later"],
        speeds,
    )
    sets = {
        "Real, used in development": more[::2],
        "Real, held out": more[1::2] + omnidocbench,
        "Model-written probes, used in development": probes,
    }
    print_table(
        "Agreement of `more` with the MORE evaluator",
        ["Formulas", "Pairs", "Equal", "Our mean", "Its mean", "Mean difference", "Largest"],
        (_agreement(name, pairs) for name, pairs in sets.items()),
    )


if __name__ == "__main__":
    main()
