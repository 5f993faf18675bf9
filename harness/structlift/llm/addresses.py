"""Endpoint URLs, and which credentials go to each."""

import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

import orjson

from structlift.errors import StructliftError

_OPENAI_IDS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}


@dataclass(frozen=True, slots=True)
class Credentials:
    """`secrets` are the strings to remove from whatever the server says; `remedy` is the advice if it says no."""

    headers: Mapping[str, str] = field(repr=False)
    secrets: tuple[str, ...] = field(repr=False)
    remedy: str

    def redact(self, text: str, shortest: int = 1) -> str:
        for secret in self.secrets:
            if len(secret) >= shortest:
                in_json = orjson.dumps(secret).decode()[1:-1]
                for form in (secret, in_json, in_json.replace("/", "\\/")):
                    text = text.replace(form, "[key]")
        return text

    def quote(self, said: str) -> str:
        """A server's words as one short line that is safe to print."""
        return "".join(filter(str.isprintable, " ".join(self.redact(said)[:300].split())))


def base_url(typed: str) -> str:
    """The base URL that `typed` stands for. Errors never quote it, as it may hold a password."""
    try:
        url = urlsplit(typed.strip())
        usable = (
            url.scheme in ("http", "https")
            and url.hostname
            and url.port != 0
            and len(typed.split()) == typed.count("://") == 1
        )
    except ValueError:
        usable = False
    if not usable:
        raise ValueError("an endpoint is a URL such as http://localhost:8000/v1, or a list of them")
    if url.fragment or not re.fullmatch(r"(api-version=[\w.-]+)?", url.query):
        advice = "for a key, name its environment variable in `api_key_env`"
        raise ValueError(f"an endpoint has no ? or # part but Azure's ?api-version=VERSION; {advice}")
    path = url.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/embeddings")
    return url._replace(path=path or "/v1").geturl()


def url_of(endpoint: str, path: str) -> str:
    base, mark, query = endpoint.partition("?")
    return f"{base}/{path}{mark}{query}"


def public_url(endpoint: str) -> str:
    """The URL without its user name and password: the only form that is shown or stored."""
    url = urlsplit(endpoint)
    return url._replace(netloc=url.netloc.rpartition("@")[2].lower()).geturl()


def is_azure_deployment(endpoint: str) -> bool:
    return "/openai/deployments/" in urlsplit(endpoint).path


def is_openai(endpoint: str) -> bool:
    url = urlsplit(endpoint)
    # Regional hosts, such as eu.api.openai.com, are OpenAI's too.
    return url.scheme == "https" and f".{url.hostname}".endswith(".api.openai.com") and url.port in (None, 443)


def credentials_for(endpoint: str, api_key_env: str | None, environment: Mapping[str, str]) -> Credentials:
    headers: dict[str, str] = {}
    if is_openai(endpoint):
        api_key_env = api_key_env or "OPENAI_API_KEY"
        headers = {header: environment[name] for header, name in _OPENAI_IDS.items() if environment.get(name)}
    url = urlsplit(endpoint)
    if api_key_env:
        # A name that is not in capitals may be a key pasted in the wrong place.
        variable = api_key_env if api_key_env.isupper() else "that `api_key_env` names"
        key = environment.get(api_key_env, "").strip()
        if not key:
            raise StructliftError(f"Set the environment variable {variable} to the key for {public_url(endpoint)}.")
        remedy = f"Check the key in the environment variable {variable}."
        if not (key.isascii() and key.isprintable()):
            raise StructliftError(f"The key holds a line break or a character that is not ASCII. {remedy}")
        # Azure takes a key in a header of its own, and only an Entra ID token, which is a JWT, as a bearer.
        is_azure_key = is_azure_deployment(endpoint) and not key.startswith("eyJ")
        sent = {"api-key": key} if is_azure_key else {"Authorization": f"Bearer {key}"}
        return Credentials(headers | sent, (key, *headers.values()), remedy)
    if url.username or url.password:
        user, password = unquote(url.username or ""), unquote(url.password or "")
        token = b64encode(f"{user}:{password}".encode()).decode()
        remedy = "Check the user name and password in `endpoint`."
        return Credentials({"Authorization": f"Basic {token}"}, (token, password or user), remedy)
    return Credentials({}, (), "No key was sent: put one in an environment variable and name that in `api_key_env`.")
