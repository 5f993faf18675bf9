import pytest
import yaml

import structlift
from support.studies import gauge_study


@pytest.fixture
def run(tmp_path):
    """Runs the gauge study with these settings, and gives its rows by condition and question."""
    settings = yaml.safe_load(gauge_study(tmp_path).read_text())
    paths = {key: tmp_path / settings[key] for key in ("documents", "questions")} | {"structures": {}}

    def rows(**changes):
        result = structlift.run(settings | paths | changes, tmp_path / "out", force=True)
        return result.rows.set_index(["condition", "id"]).sort_index()

    return rows
