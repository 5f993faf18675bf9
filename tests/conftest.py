import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The research corpora, which belong to others and are read in place."""
    folder = os.environ.get("STRUCTLIFT_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("the research corpora are absent; point STRUCTLIFT_DATA at them")
    return Path(folder).resolve()


@pytest.fixture(autouse=True)
def private_reply_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("STRUCTLIFT_CACHE_DIR", str(tmp_path_factory.mktemp("replies")))
