"""Another package adds a retriever and a metric, with no edit to structlift."""

import json
import os
import subprocess
import sys

from support.studies import gauge_study, rows_of

PLUGIN = """
import numpy as np
from structlift.study.metrics import Metric

class LastFirst:
    def index(self, searchable, passages, headings):
        return lambda questions: np.tile(np.arange(len(passages.spans), dtype=np.float32), (len(questions), 1))

last_first = LastFirst()
has_gauge = Metric("Shows a gauge", lambda row, context: "gauge" in context)
"""
ENTRY_POINTS = """
[structlift.retrievers]
last-first = outside:last_first
[structlift.metrics]
has_gauge = outside:has_gauge
"""


def test_a_retriever_and_a_metric_from_outside(tmp_path):
    (installed := tmp_path / "site" / "outside-1.dist-info").mkdir(parents=True)
    (installed / "METADATA").write_text("Name: outside\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(ENTRY_POINTS)
    (tmp_path / "site" / "outside.py").write_text(PLUGIN)
    study = gauge_study(tmp_path, ranker="last-first", budget=150)
    command = [sys.executable, "-m", "structlift", "run", study, "--out", tmp_path / "run", "--json"]
    search_path = os.pathsep.join([str(tmp_path / "site"), *sys.path])
    printed = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": search_path})
    fixed = json.loads(printed)["conditions"]["fixed"]
    assert fixed["evidence_recall"] == 0.25  # Only the last of each document's four facts is reached.
    assert fixed["has_gauge"] == 1 and all(row["has_gauge"] for row in rows_of(tmp_path / "run"))
    assert "has_gauge" in (tmp_path / "run" / "summary.csv").read_text()
