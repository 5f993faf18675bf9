"""Which credentials go where, and that none is ever shown or stored. No request leaves this machine."""

import logging
import traceback
from base64 import b64encode

import pytest

from structlift import StructliftError
from structlift.llm.addresses import credentials_for
from support import scripted_server as faults
from support.scripted_server import Raw, ScriptedServer, error

KEY = "sk-test/0123456789abcdef"
OPENAI = {"OPENAI_API_KEY": KEY, "OPENAI_ORG_ID": "org-secret", "OPENAI_PROJECT_ID": "proj-secret"}


@pytest.mark.parametrize("url", ["https://api.openai.com/v1", "https://eu.api.openai.com:443/v1"])
def test_openai_gets_its_key_and_ids(url):
    assert credentials_for(url, None, OPENAI).headers == {
        "Authorization": f"Bearer {KEY}",
        "OpenAI-Organization": "org-secret",
        "OpenAI-Project": "proj-secret",
    }


@pytest.mark.parametrize(
    "url",
    [
        "http://api.openai.com/v1",
        "https://api.openai.com:8443/v1",
        "https://api.openai.com.example.test/v1",
        "https://myapi.openai.com/v1",
        "https://api.openai.com@example.test/v1",
        "https://example.test/api.openai.com",
    ],
)
def test_no_other_address_does(url):
    credentials = credentials_for(url, None, OPENAI)
    assert not {KEY, "org-secret", "proj-secret"} & set(" ".join(credentials.headers.values()).split())


def test_the_client_adds_nothing_from_the_environment(ask, monkeypatch):
    ambient = {**OPENAI, "OPENAI_ADMIN_KEY": "admin-secret", "OPENAI_CUSTOM_HEADERS": "X-Token: header-secret"}
    for name, value in ambient.items():
        monkeypatch.setenv(name, value)
    with ScriptedServer() as server:
        ask(server, "a")
        ask(server, "b", api_key_env="OPENAI_API_KEY")
    received = [server.listings[0], server.requests[0], server.listings[1], server.requests[1]]
    assert [request.headers.get("Authorization") for request in received] == [None] * 2 + [f"Bearer {KEY}"] * 2
    assert "secret" not in str([request.headers for request in received])


def test_a_password_in_the_url_is_sent_but_never_shown(ask, cache):
    with ScriptedServer(lambda prompt: "42" if prompt == "a" else faults.BAD_KEY) as server:
        endpoint = server.url.replace("//", "//me:hunter%402@")
        ask(server, "a", endpoint=endpoint)
        assert ask(server, "a")[0].cached
        with pytest.raises(StructliftError, match="password") as raised:
            ask(server, "b", endpoint=endpoint)
    assert server.requests[0].headers["Authorization"] == f"Basic {b64encode(b'me:hunter@2').decode()}"
    assert "hunter" not in str(raised.value) and b"hunter" not in cache.read_bytes()


@pytest.mark.parametrize(
    "echo",
    [
        f"Your key is {KEY}",
        error(400, f"Bad request from {KEY}"),
        error(400, "x" * 285 + KEY),
        error(401, f"Incorrect API key provided: {KEY[:12]}***cdef"),
        error(404, f"No model for {KEY}"),
        Raw(500, f"Authorization: Bearer {KEY}"),
        Raw(500, '{"detail": "%s"}' % KEY.replace("/", "\\/")),  # noqa: UP031
    ],
)
def test_a_key_that_the_server_echoes_goes_no_further(ask, cache, caplog, monkeypatch, echo):
    monkeypatch.setenv("MY_KEY", f"{KEY}\n")
    caplog.set_level(logging.DEBUG)
    with ScriptedServer(lambda prompt: echo) as server:
        try:
            shown = repr(ask(server, "a", api_key_env="MY_KEY", attempts=2))
        except StructliftError as raised:
            shown = "".join(traceback.format_exception(raised))
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert "/0123" not in shown + caplog.text + cache.read_bytes().decode("latin-1")


def test_a_stand_in_key_changes_no_answer_or_status(ask, monkeypatch):
    monkeypatch.setenv("MY_KEY", "x")
    with ScriptedServer(lambda prompt: "six" if prompt == "a" else faults.OVERFLOW) as server:
        answer, overflow = ask(server, "a", "b", api_key_env="MY_KEY")
    assert (answer.text, overflow.status) == ("six", "overflow")


def test_a_missing_key_is_named_before_any_request(ask):
    with ScriptedServer() as server:
        with pytest.raises(StructliftError, match="Set the environment variable UNSET_KEY"):
            ask(server, "a", api_key_env="UNSET_KEY")
        with pytest.raises(StructliftError) as raised:
            ask(server, "a", api_key_env="gsk_pastedKey123")
    assert "pasted" not in str(raised.value) and not server.listings
