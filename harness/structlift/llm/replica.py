"""One server: its client, its credentials and its recent health."""

import asyncio
import os
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

import aiohttp
import httpx2
import openai
import orjson

from structlift.errors import StructliftError
from structlift.llm.addresses import credentials_for, is_azure_deployment, public_url, url_of
from structlift.llm.connection import certificate_fault, http_client
from structlift.llm.reply import Reply
from structlift.llm.responses import Silence, Transient, other_model_served, read_error, weights_listed
from structlift.llm.settings import ModelSettings

Result = TypeVar("Result")

_GREETING_SECONDS = 10
_LONGEST_REST_SECONDS = 30
# Shorter keys, such as "ollama" or "EMPTY", are stand-ins that an answer may well contain.
_REAL_KEY_LENGTH = 12


# Left out, each would be copied afresh for every request.
_DEFAULT_OPTIONS: openai.RequestOptions = {
    "params": {},
    "security": {},
    "max_retries": 0,
    "timeout": None,
    "idempotency_key": "unused",
}


class _Client(openai.AsyncOpenAI):
    """The stock headers would carry OpenAI's ids and OPENAI_CUSTOM_HEADERS to every server."""

    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        return {"Content-Type": "application/json", "User-Agent": "structlift"}


class Replica:
    def __init__(self, endpoint: str, settings: ModelSettings) -> None:
        self.url = public_url(endpoint)
        self.in_flight = 0
        self.answered = False
        self.missed_health_checks = 0
        self._settings = settings
        self._loaded = False
        self._weights = ""
        self._failures = 0
        self._rests_until = 0.0
        self._health_check: asyncio.Task[None] | None = None
        self._credentials = credentials_for(endpoint, settings.api_key_env, os.environ)
        self._options: openai.RequestOptions = {
            "headers": {"Authorization": openai.omit, **self._credentials.headers},
            **_DEFAULT_OPTIONS,
        }
        self._client = _Client(
            base_url=self.url,
            # Given no key, the client would take OpenAI's from the environment.
            api_key="unused",
            admin_api_key="unused",
            max_retries=0,
            timeout=None,
            http_client=http_client(self.url, settings.concurrency + 1),
        )

    @property
    def cooling_down(self) -> bool:
        """After a failure, others are preferred for a while; then one request at a time tests it."""
        return self._failures > 0 and (self.in_flight > 0 or time.monotonic() < self._rests_until)

    async def post(self, path: str, body: bytes, read: Callable[[Any], Result]) -> Result | Reply:
        """What `read` makes of the response, or the reply for a request that the server rejects."""
        self.in_flight += 1
        try:
            if not self._loaded:
                await self.health_check()
            # The plain `post`, given a whole URL and bytes, skips the client's merging, transforms and models.
            call = self._client.post(
                url_of(self.url, path), cast_to=httpx2.Response, content=body, options=self._options
            )
            result = self._read(await self._response(call, self._settings.timeout), read)
        except Transient:
            self._failures += 1
            self._rests_until = time.monotonic() + min(self._failures, _LONGEST_REST_SECONDS)
            raise
        finally:
            self.in_flight -= 1
        self._failures = 0
        return replace(result, weights=self._weights) if self._weights and isinstance(result, Reply) else result

    async def health_check(self) -> None:
        """Check that the server is up and has the model. Callers at the same time share one request."""
        if self._health_check is None or self._health_check.done():
            self._health_check = asyncio.create_task(self._list_models())
        await self._health_check

    async def close(self) -> None:
        await self._client.close()

    async def _list_models(self) -> None:
        call = self._client.get(url_of(self.url, "models"), cast_to=httpx2.Response, options=self._options)
        try:
            response = await self._response(call, min(self._settings.timeout, _GREETING_SECONDS))
        except Silence:
            self.missed_health_checks += 1
            raise
        # An error here proves only that the server is up: some have no list, and some keys may not read it.
        # At Azure the URL picks the model, whatever its name.
        is_listed = response.is_success and not is_azure_deployment(self.url)
        if is_listed and (served := other_model_served(response.content, self._settings.model)):
            cause = f"{self.url} serves the model {self._credentials.quote(served)!r}, not {self._settings.model!r}"
            raise StructliftError(f"{cause}. Set `model` to that name.")
        self.answered, self._weights = True, weights_listed(response.content)
        # llama.cpp says 503 while it loads its model, so the name is checked again before the next request.
        self._loaded = response.status_code != 503

    async def _response(self, call: Awaitable[httpx2.Response], seconds: float) -> httpx2.Response:
        try:
            async with asyncio.timeout(seconds):
                return await call
        except openai.APIStatusError as error:
            return error.response
        except TimeoutError:
            raise Silence(f"no reply in {seconds:g} s; if the server is slow, raise `timeout`") from None
        except (openai.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError, OSError) as error:
            if fault := certificate_fault(error, self.url):
                raise fault from None
            cause = error.__cause__ or error
            raise Silence(self._credentials.quote(str(cause)) or type(cause).__name__) from None

    def _read(self, response: httpx2.Response, read: Callable[[Any], Result]) -> Result | Reply:
        text = self._credentials.redact(response.content.decode(errors="replace"), _REAL_KEY_LENGTH)
        if response.is_success:
            with suppress(ValueError, LookupError, TypeError, AttributeError):
                return read(orjson.loads(text))
            # Gateways report a failure behind them as a success with an error for a body.
            if '"error"' not in text[:100]:
                raise Transient("the response is not in OpenAI's format; check `endpoint`")
        return read_error(
            response.status_code,
            response.headers,
            text,
            url=self.url,
            model=self._settings.model,
            credentials=self._credentials,
            embedding=response.url.path.endswith("/embeddings"),
        )
