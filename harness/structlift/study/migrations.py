"""Runs stored in an earlier format, as the present one has them. The files stay as they are."""

import re
from typing import Any

_CONTROL_NAME = re.compile(r"^(closed-book|gold-evidence)|(^|\+)shuffled[:+]")


def migrated_recipe(stored: dict[str, Any]) -> dict[str, Any]:
    if stored["format"] == 1:
        for condition in stored["conditions"]:
            condition["is_control"] = _CONTROL_NAME.search(condition["name"]) is not None
    return stored


def migrated_row(row: dict[str, Any], format: int) -> dict[str, Any]:
    if format == 1:
        row["accuracy"] = row["correct"]
    return row
