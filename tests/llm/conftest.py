import pytest
from tenacity import wait_none

from structlift.llm import ModelSettings, open_model


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "replies.sqlite"


@pytest.fixture
def connect(cache):
    """Opens a model on a scripted server and the test's cache."""
    return lambda server, run="", gated=False, **settings: open_model(
        ModelSettings(**{"endpoint": server.url, "model": server.model, **settings}), cache, run=run, gated=gated
    )


@pytest.fixture
def ask(connect):
    """The replies to some prompts, in a run of their own."""

    def ask(server, *prompts, **settings):
        with connect(server, **settings) as model:
            return [future.result() for future in [model.submit(prompt) for prompt in prompts]]

    return ask


@pytest.fixture(autouse=True)
def no_back_off(monkeypatch):
    monkeypatch.setattr("structlift.llm.endpoint._BACK_OFF", wait_none())
    monkeypatch.setattr("structlift.llm.endpoint._BACK_OFF_WHEN_THROTTLED", wait_none())
