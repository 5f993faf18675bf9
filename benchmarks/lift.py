"""The reference outline's lift in evidence recall at 512 tokens, on tuning and held-out documents apart."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import DATA, print_table
from structlift.api import run_study
from structlift.study.folder import StoredRun
from structlift.study.metric_table import MetricTable
from structlift.study.runner import Options
from structlift.study.settings import Study
from structlift.study.statistics import estimate_difference

CORPORA = {
    "QASPER": ("qasper/qasper-test-v0.3.json",) * 3,
    "OHR-Bench": ("ohr-bench/gt", "ohr-bench/qas-bookmarked.json", "ohr-bench/bookmarks"),
    "Evidence Inference": tuple(
        f"evidence-inference/{name}" for name in ("xml_files", "prompts_merged.csv", "xml_files")
    ),
}
SIZES = (32, 64, 96, 128, 192, 256, 512)


def measure(documents: str, questions: str, reference: str) -> MetricTable:
    settings = {
        "documents": DATA / documents,
        "questions": DATA / questions,
        "structures": {"reference": DATA / reference},
        "conditions": ["toc:reference", "shuffled:reference"],
        "budget": 512,
        "answerer": "none",
        "skip_unusable_questions": True,
        "ablation": {"sweep": {"passage_size": SIZES}},
    }
    with tempfile.TemporaryDirectory() as folder:
        run_study(Study.model_validate(settings), Path(folder), None, Options(), overwrite=False)
        return MetricTable(StoredRun(Path(folder)))


def row(marks: MetricTable, half: int) -> list[object]:
    """Of the documents with evidence, sorted by id, the first, third and so on were tuned on."""
    documents = np.unique(marks.documents[~np.isnan(marks.of("fixed", "evidence_recall"))])[half::2]
    chosen = np.isin(marks.documents, documents)

    def recall(condition: str) -> np.ndarray:
        return marks.of(condition, "evidence_recall")[chosen]

    def percent(condition: str) -> str:
        return f"{100 * np.nanmean(recall(condition)):.1f}"

    lift = estimate_difference(recall("toc:reference"), recall("fixed"), marks.documents[chosen])
    assert lift and lift.interval
    best = max(SIZES, key=lambda size: np.nanmean(recall(f"fixed [passage_size {size}]")))
    return [
        f"{lift.documents} / {lift.questions}",
        percent("fixed"),
        percent("toc:reference"),
        f"{100 * lift.value:+.1f} ({100 * lift.interval[0]:+.1f} to {100 * lift.interval[1]:+.1f})",
        percent("shuffled:reference"),
        f"{percent(f'fixed [passage_size {best}]')} at {best}",
    ]


def main() -> None:
    measured = {name: measure(*paths) for name, paths in CORPORA.items()}
    header = [
        "Corpus",
        "Documents / questions",
        "fixed",
        "toc",
        "Lift (95%)",
        "Shuffled outline",
        "fixed at its best size",
    ]
    for half, title in ((1, "Held out"), (0, "Tuned on")):
        print_table(title, header, ([name, *row(marks, half)] for name, marks in measured.items()))


if __name__ == "__main__":
    main()
