"""An OpenAI-compatible server on loopback that replies, or misbehaves, as a script says.

    with ScriptedServer(lambda prompt: "42") as server:
        settings = ModelSettings(endpoint=server.url, model=server.model)
        ...
        assert server.prompts == [...]

The script takes a prompt and returns the reply's text or one of the faults below.
"""

import asyncio
import re
import threading
import time
import zlib
from dataclasses import dataclass, field

import orjson
from aiohttp import web

MODEL = "scripted"
DIMENSIONS = 256


@dataclass(frozen=True)
class Completion:
    """A 200 response. `prompt_tokens` replaces the honest count."""

    content: object
    finish_reason: str = "stop"
    reasoning: str | None = None
    prompt_tokens: int | None = None
    delay: float = 0


@dataclass(frozen=True)
class Raw:
    """Any status and body; a body that is not text is sent as JSON."""

    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


def error(status, message="scripted error", headers=None, **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers or {})


def rate_limited(retry_after):
    return error(429, "Rate limit reached", {"Retry-After": str(retry_after)}, code="rate_limit_exceeded")


def thinking(answer):
    return Completion(f"<think>Perhaps 7, perhaps 8.</think>\n\n{answer}")


def shortened(answer, prompt_tokens=32):
    return Completion(answer, prompt_tokens=prompt_tokens)


SERVER_ERROR = error(500, "Internal error")
LOADING = error(503, "Loading model", code=503, type="unavailable_error")
OVERFLOW = error(400, "This model's maximum context length is 2048 tokens.", code="context_length_exceeded")
BAD_KEY = error(401, "Incorrect API key provided", code="invalid_api_key")
NO_QUOTA = error(429, "You exceeded your current quota", type="insufficient_quota")
EMPTY = Completion(None)
CUT_OFF = Completion("", "length", reasoning="Let me think about")
GARBAGE = Raw(200, "<html>Not JSON</html>")
HANG = Completion("too late", delay=3600)
DROP = object()  # The connection closes before the response.
DROP_MIDWAY = object()  # The connection closes inside the body.


@dataclass(frozen=True)
class Received:
    path: str
    body: dict
    headers: object
    time: float

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


def count_tokens(text):
    return len(re.findall(r"[A-Za-z]+|\d{1,3}|\S", text))


def bag_of_words(text):
    """Texts that share words get similar vectors, which are not of unit length."""
    vector = [0.01] * DIMENSIONS
    for word in re.findall(r"\w+", text.lower()):
        vector[zlib.crc32(word.encode()) % DIMENSIONS] += 1
    return vector


class ScriptedServer:
    """`requests` holds each chat and embedding request, and `listings` each request for the list of models.

    While `loading` is set, the list of models is llama.cpp's 503.
    `embed` takes a text and returns its vector or a fault. `peak` is the most requests held at once.
    With `record=False` nothing is kept and tokens are only estimated, which makes the server cheaper.
    """

    def __init__(
        self,
        script=lambda prompt: "42",
        *,
        model=MODEL,
        delay=0,
        embed=bag_of_words,
        port=0,
        record=True,
        base="/v1",
        tls=None,
    ):
        self.script, self.model, self.delay, self.embed, self.port = script, model, delay, embed, port
        self.requests, self.listings = [], []
        self.peak = self._held = 0
        self.loading = False
        self.meta = None
        self._record, self._base, self._tls = record, base, tls

    @property
    def url(self):
        return f"{'https' if self._tls else 'http'}://127.0.0.1:{self.port}{self._base}"

    @property
    def prompts(self):
        return [request.prompt for request in self.requests if "messages" in request.body]

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        if not self._loop.is_closed():
            asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _start(self):
        app = web.Application(client_max_size=1 << 26)
        app.router.add_get(f"{self._base}/models", self._models)
        app.router.add_post(f"{self._base}/chat/completions", self._post)
        app.router.add_post(f"{self._base}/embeddings", self._post)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self.port, backlog=1024, ssl_context=self._tls).start()
        self.port = self._runner.addresses[0][1]

    async def _models(self, request):
        self.listings.append(Received(request.path, {}, request.headers, time.monotonic()))
        if self.loading:
            return _response(LOADING)
        return _response(
            Raw(200, {"object": "list", "data": [{"id": self.model, "object": "model", "meta": self.meta}]})
        )

    async def _post(self, request):
        received = Received(request.path_qs, orjson.loads(await request.read()), request.headers, time.monotonic())
        if self._record:
            self.requests.append(received)
        self._held += 1
        self.peak = max(self.peak, self._held)
        try:
            if self.delay:
                await asyncio.sleep(self.delay)
            outcome = await self._chat(received) if "messages" in received.body else self._embeddings(received)
        finally:
            self._held -= 1
        if isinstance(outcome, Raw):
            return _response(outcome)
        if outcome is DROP_MIDWAY:
            request.transport.write(b'HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\n{"choices": [')
        request.transport.close()
        return web.Response()

    async def _chat(self, received):
        outcome = self.script(received.prompt)
        if isinstance(outcome, str):
            outcome = Completion(outcome)
        if not isinstance(outcome, Completion):
            return outcome
        if outcome.delay:
            await asyncio.sleep(outcome.delay)
        count = count_tokens if self._record else lambda text: len(text) // 3
        read = count(received.prompt) if outcome.prompt_tokens is None else outcome.prompt_tokens
        written = count(f"{outcome.reasoning or ''} {outcome.content or ''}")
        if outcome.finish_reason == "length":
            written = received.body.get("max_tokens", written)
        message = {"role": "assistant", "content": outcome.content, "reasoning_content": outcome.reasoning}
        body = {
            "id": "chatcmpl-scripted",
            "object": "chat.completion",
            "created": 0,
            "model": self.model,
            "choices": [{"index": 0, "message": message, "finish_reason": outcome.finish_reason}],
            "usage": {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written},
        }
        return Raw(200, body)

    def _embeddings(self, received):
        texts = received.body["input"]
        vectors = [self.embed(text) for text in texts]
        if faults := [vector for vector in vectors if not isinstance(vector, list)]:
            return faults[0]
        data = [{"object": "embedding", "index": index, "embedding": vector} for index, vector in enumerate(vectors)]
        # The order of the items is not promised; `index` is.
        usage = {"prompt_tokens": sum(map(count_tokens, texts))}
        return Raw(200, {"object": "list", "data": data[::-1], "model": self.model, "usage": usage})


def _response(raw):
    if isinstance(raw.body, str):
        return web.Response(status=raw.status, text=raw.body, headers=raw.headers)
    body = orjson.dumps(raw.body)
    return web.Response(status=raw.status, body=body, headers=raw.headers, content_type="application/json")
