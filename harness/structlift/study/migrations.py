"""Runs stored in an earlier format, as the present one has them. The files stay as they are."""

import re
from typing import Any

from structlift.study.rows import ANSWERED, NO_ANSWER

_CONTROL_NAME = re.compile(r"^(closed-book|gold-evidence)|(^|\+)shuffled[:+]")


def migrated_recipe(stored: dict[str, Any]) -> dict[str, Any]:
    if stored["format"] == 1:
        for condition in stored["conditions"]:
            condition["is_control"] = _CONTROL_NAME.search(condition["name"]) is not None
            condition |= {"parser": None, "pipeline": None}
    return stored


def migrated_row(row: dict[str, Any], format: int) -> dict[str, Any]:
    if format > 1:
        return row
    status, is_judged = row["status"], row.pop("judged")
    row |= {"decided_by": None, "judge_failure": "", "unplaced": 0, "need": ""}
    if status.startswith("judge_"):  # The judge was asked only about replies that the rules had rejected.
        row |= {"status": ANSWERED, "correct": False, "decided_by": "guess", "judge_failure": status[len("judge_") :]}
    elif status in NO_ANSWER:
        row |= {"correct": False, "decided_by": "rules", "exact_match": False, "f1": 0.0, "blame": "reply"}
    elif status == ANSWERED:
        row["decided_by"] = "judge" if is_judged else "rules"
    return row | {"accuracy": row["correct"]}
