import re
from urllib.parse import urlsplit

import pytest
from pydantic import ValidationError

from structlift.bundled import bundled
from structlift.llm import ModelSettings
from structlift.study.settings import load_study

URL = "http://localhost:8000/v1"


@pytest.mark.parametrize(
    "typed",
    [URL, f" {URL}/ ", "http://localhost:8000", f"{URL}/chat/completions", [URL, URL], "HTTP://localhost:8000/"],
)
def test_an_endpoint_as_people_type_it(typed):
    assert ModelSettings(endpoint=typed, model="m").endpoint == (URL,)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"endpoint": "localhost:8000", "model": "m"}, "a URL such as"),
        ({"endpoint": "http://me:secret@host:port/v1", "model": "m"}, "a URL such as"),
        ({"endpoint": f"{URL},{URL}", "model": "m"}, "a URL such as"),
        ({"endpoint": f"{URL}?key=secret", "model": "m"}, "api_key_env"),
        ({"endpoint": URL}, "needs `model`"),
        ({"model": "gpt-4.1"}, "needs an `endpoint`"),
        ({"api_key_env": "sk-secret"}, "not the key itself"),
        ({"api_key": "secret"}, "api_key_env"),
        ({"extra_body": {"stream": True}}, "sets stream itself"),
        ({"concurrency": 0}, "greater than or equal to 1"),
        ({"temprature": 0}, "temprature"),
    ],
)
def test_bad_settings_are_refused_without_quoting_secrets(settings, message):
    with pytest.raises(ValidationError, match=message) as raised:
        ModelSettings(**settings)
    assert "secret" not in str(raised.value)


def test_the_recipe_holds_what_affects_replies_and_no_secret():
    settings = ModelSettings(endpoint="http://me:secret@host/v1", model="m", api_key_env="SECRET", seed=1, timeout=5)
    expected = {"endpoint": ["http://host/v1"], "model": "m", "max_tokens": 512, "temperature": 0, "seed": 1}
    assert settings.recipe() == expected
    assert "secret" not in repr(settings).lower()
    assert ModelSettings().embedded and ModelSettings().recipe()["model"] == "google/flan-t5-base"


def test_openai_gets_the_newer_name_for_the_cap():
    assert ModelSettings(endpoint="https://api.openai.com/v1", model="m").recipe()["max_completion_tokens"] == 512


def test_an_unknown_price_is_unknown_not_zero():
    def cost(completion_tokens, **prices):
        return ModelSettings(endpoint=URL, model="m", **prices).cost(2_000_000, completion_tokens)

    assert cost(500_000, prompt_price=0.4, completion_price=1.6) == pytest.approx(1.6)
    assert cost(500_000) is cost(500_000, prompt_price=0.4) is None
    assert cost(0, prompt_price=0.4) == pytest.approx(0.8)
    assert ModelSettings().cost(1, 1) == 0


@pytest.mark.parametrize("server", ["vllm", "ollama", "llamacpp", "openai"])
def test_each_ready_config_loads_and_agrees_with_its_own_command(server):
    path = bundled("configs", f"{server}.yaml")
    study = load_study(path)
    assert study.documents.is_dir() and study.questions.is_file() and not study.answerer.embedded
    command = " ".join(re.findall(r"^#   (.*)", path.read_text(), re.MULTILINE)).split()
    if server != "openai":
        assert study.answerer.model in command
    if "--port" in command:
        assert urlsplit(study.answerer.endpoint[0]).port == int(command[command.index("--port") + 1])
