"""Hosted providers' ways of saying no, Azure's URLs, and this machine's certificate and proxy settings."""

import ssl

import pytest
import trustme

from structlift import StructliftError
from support.scripted_server import Raw, ScriptedServer, error

DEPLOYMENT = "/openai/deployments/my-gpt"
OUTCOMES = {
    "OpenRouter moderation": (
        error(403, "Input was rejected", metadata={"reasons": ["x"], "flagged_input": "credit balance is too low"}),
        "refused",
    ),
    "OpenRouter guardrail": (error(403, "Request blocked: prompt injection patterns detected", code=403), "refused"),
    "Azure": (error(400, "The response was filtered", param="prompt", code="content_filter"), "refused"),
    "Gemini filter": (Raw(200, {"choices": [{"finish_reason": "content_filter", "index": 0}]}), "refused"),
    "Gemini filter with a reason": (Raw(200, {"choices": [{"finish_reason": "content_filter: OTHER"}]}), "refused"),
    "Gemini cap": (Raw(200, {"choices": [{"finish_reason": "length"}]}), "cut_off"),
    "Gemini overflow": (
        Raw(
            400, [{"error": {"message": "The input token count (9) exceeds the maximum number of tokens allowed (8)."}}]
        ),
        "overflow",
    ),
}


@pytest.mark.parametrize(("outcome", "status"), OUTCOMES.values(), ids=OUTCOMES)
def test_what_concerns_one_prompt_costs_that_prompt_alone(ask, outcome, status):
    with ScriptedServer(lambda prompt: outcome if prompt == "b" else "42") as server:
        assert [reply.status for reply in ask(server, *"abc")] == ["ok", status, "ok"]
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        (error(400, "Budget has been exceeded! Current cost: 2", type="budget_exceeded"), "spent its budget"),
        (error(429, "Over", type="budget_exceeded"), "spent its budget"),
        (Raw(403, "<h1>403</h1> Request blocked."), "refused access"),
    ],
)
def test_what_concerns_every_prompt_stops_the_run(ask, outcome, message):
    with ScriptedServer(lambda prompt: outcome) as server, pytest.raises(StructliftError, match=message):
        ask(server, *"abc", concurrency=1)
    assert len(server.requests) == 1


def test_a_text_too_long_to_embed_names_the_setting_that_shortens_it(connect):
    too_long = error(400, "This model's maximum context length is 8192 tokens")
    with ScriptedServer(embed=lambda text: too_long) as server, connect(server) as model:  # noqa: SIM117
        with pytest.raises(StructliftError, match="`passage_size`") as raised:
            model.embed(["text"])
    assert "budget" not in str(raised.value)


@pytest.mark.parametrize("ending", ["", "/chat/completions"])
def test_an_azure_deployment(ask, connect, monkeypatch, ending):
    monkeypatch.setenv("AZURE_KEY", "0123456789abcdef")
    with ScriptedServer(base=DEPLOYMENT) as server:
        settings = {
            "endpoint": f"{server.url}{ending}?api-version=2024-10-21",
            "api_key_env": "AZURE_KEY",
            "model": "x",
        }
        assert ask(server, "a", **settings)[0].text == "42"
        with connect(server, **settings) as model:
            model.embed(["a"])
    paths = [f"{DEPLOYMENT}/{path}?api-version=2024-10-21" for path in ("chat/completions", "embeddings")]
    assert [request.path for request in server.requests] == paths
    assert server.requests[0].headers["api-key"] == "0123456789abcdef"


@pytest.fixture
def secure(tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "issuer.pem")
    with ScriptedServer(tls=context) as server:
        yield server


def test_an_untrusted_certificate_is_named_and_the_advice_works(ask, secure, tmp_path, monkeypatch):
    with pytest.raises(
        StructliftError, match=r"certificate .* not trusted \(unable to get local issuer.*SSL_CERT_FILE"
    ):
        ask(secure, "a")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "issuer.pem"))
    assert ask(secure, "a")[0].ok


@pytest.mark.parametrize(("name", "message"), [("absent.pem", "No such file"), ("notes.txt", "holds no certificate")])
def test_a_bad_certificate_file_is_named_where_it_is_needed(ask, secure, tmp_path, monkeypatch, name, message):
    (tmp_path / "notes.txt").write_text("not a certificate")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / name))
    with pytest.raises(StructliftError, match=f"SSL_CERT_FILE names .*{name}.*{message}"):
        ask(secure, "a")
    with ScriptedServer() as plain:
        assert ask(plain, "a")[0].ok


def test_a_socks_proxy_is_named_and_the_advice_works(ask, monkeypatch):
    for name in ("http_proxy", "HTTP_PROXY", "no_proxy", "NO_PROXY", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
    with ScriptedServer() as server, ScriptedServer() as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks5://me:secret@127.0.0.1:{proxy.port}")
        with pytest.raises(StructliftError, match=r"SOCKS proxy.*NO_PROXY") as raised:
            ask(server, "a")
        assert "secret" not in str(raised.value)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert ask(server, "a")[0].ok
        monkeypatch.delenv("NO_PROXY")
        monkeypatch.setenv("HTTP_PROXY", f"http://127.0.0.1:{proxy.port}")
        assert ask(server, "b")[0].ok and proxy.prompts == ["b"]
