"""One way to ask any model: cached, each prompt once, and without blocking the caller."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import orjson

from structlift.errors import StructliftError
from structlift.llm.addresses import public_url
from structlift.llm.cache import Cache, default_cache_path
from structlift.llm.reply import Reply, Request, Usage
from structlift.llm.settings import EMBEDDED_MODEL, ModelSettings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from structlift.llm.embedded import Embedded
    from structlift.llm.endpoint import Endpoint

Schema = dict[str, Any]

# These depend on the moment or on how the server was started, so the next run asks again.
_PASSING = ("failed", "overflow", "prompt_shortened")
_EMBEDDING_BATCH = 32


@contextmanager
def open_model(
    settings: ModelSettings, cache: Path | None = None, *, run: str = "", gated: bool = False
) -> Iterator[Model]:
    """Leaving the block waits for outstanding replies, unless it is left by an exception."""
    model = Model(settings, Path(cache or default_cache_path()), run, gated)
    try:
        yield model
        model.wait()
    finally:
        model.close()


class Model:
    def __init__(self, settings: ModelSettings, cache_path: Path, run: str = "", gated: bool = False) -> None:
        self.settings = settings
        self.notices: list[str] = []
        self.usage = Usage()
        self._cache = Cache(cache_path, map(public_url, settings.endpoint) if settings.endpoint else ["embedded"])
        self._lock = threading.RLock()
        self._backend: Endpoint | Embedded | None = None
        # Requests in flight, and those whose reply is not for the cache.
        self._asked: dict[bytes, Future[Reply]] = {}
        self._stopped_by: BaseException | None = None

    def submit(self, prompt: str, schema: Schema | None = None, max_tokens: int | None = None) -> Future[Reply]:
        """Ask in the background; `schema` is a JSON Schema for the reply.

        A request that fails gives a `Reply` that says so. The future raises only when no request can succeed.
        """
        request = self._request(prompt, schema, max_tokens)
        key = sha256(request.body).digest()
        with self._lock:
            if key in self._asked:
                self.usage.cache_hits += 1
                return self._asked[key]
            future = _running_future()
            if stored := self._cache.get(key):
                self.usage.cache_hits += 1
                future.set_result(Reply(**orjson.loads(stored), cached=True))
            elif backend := self._begin(key, future):
                backend.ask(request, partial(self._deliver, key))
            return future

    def is_cached(self, prompt: str, schema: Schema | None = None, max_tokens: int | None = None) -> bool:
        return self._cache.get(sha256(self._request(prompt, schema, max_tokens).body).digest()) is not None

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of unit length for each text. Raises if any is missing, as a ranking cannot do without it."""
        import numpy as np

        keys = {text: self._embedding_key(text) for text in texts}
        vectors = {text: self._cache.get(key) for text, key in keys.items()}
        missing = [text for text, vector in vectors.items() if vector is None]
        with self._lock:
            self.usage.cache_hits += len(texts) - len(missing)
        batches = (missing[start : start + _EMBEDDING_BATCH] for start in range(0, len(missing), _EMBEDDING_BATCH))
        for future in [self._submit_embeddings(batch, [keys[text] for text in batch]) for batch in batches]:
            if not (reply := future.result()).ok:
                raise StructliftError(f"Embedding with {self.settings.model} failed. {reply.detail}")
        vectors.update((text, self._cache.get(keys[text])) for text in missing)
        rows = [np.frombuffer(vectors[text] or b"", "<f4") for text in texts]
        if len({len(row) for row in rows}) > 1:
            advice = "If the server's model has changed, use a new `model` name or another --cache."
            raise StructliftError(f"The embeddings of {self.settings.model} differ in length. {advice}")
        return np.stack(rows) if rows else np.empty((0, 0), np.float32)

    def wait(self) -> None:
        with self._lock:
            outstanding = list(self._asked.values())
        wait(outstanding)

    def close(self) -> None:
        self._stop(StructliftError("The model was closed before it replied."))
        if self._backend:
            self._backend.close()
        self._cache.close()

    def _request(self, prompt: str, schema: Schema | None, max_tokens: int | None) -> Request:
        body = {**self.settings.parameters(max_tokens), "messages": [{"role": "user", "content": prompt}]}
        if schema is not None:
            self._require_endpoint("write JSON, as judging and drafting need")
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        return Request(prompt, self.settings.reply_cap(max_tokens), schema is not None, orjson.dumps(body))

    def _embedding_body(self, texts: Sequence[str]) -> bytes:
        self._require_endpoint("give embeddings")
        # OpenAI refuses an empty string.
        inputs = [text or " " for text in texts]
        return orjson.dumps({"model": self.settings.model, **self.settings.extra_body, "input": inputs})

    def _embedding_key(self, text: str) -> bytes:
        return sha256(self._embedding_body([text])).digest()

    def _submit_embeddings(self, texts: list[str], keys: list[bytes]) -> Future[Reply]:
        batch_key = b"batch" + sha256(b"".join(keys)).digest()

        def deliver(reply: Reply, vectors: Sequence[bytes]) -> None:
            if reply.ok:
                self._cache.put(zip(keys, vectors, strict=True))
            self._finish(batch_key, reply, stored=reply.ok)

        with self._lock:
            if batch_key in self._asked:
                return self._asked[batch_key]
            future = _running_future()
            if backend := self._begin(batch_key, future):
                cast("Endpoint", backend).embed(self._embedding_body(texts), len(texts), deliver)
            return future

    def _require_endpoint(self, task: str) -> None:
        if self.settings.embedded:
            raise StructliftError(f"The embedded model, {EMBEDDED_MODEL}, cannot {task}. Give an endpoint and a model.")

    def _begin(self, key: bytes, future: Future[Reply]) -> Endpoint | Embedded | None:
        """Record a new request and give the backend to send it to, or else fail the future."""
        if self._backend is None and self._stopped_by is None:
            try:
                self._backend = self._start_backend()
            except StructliftError as error:
                self._stopped_by = error
        if self._stopped_by:
            future.set_exception(self._stopped_by)
            return None
        self._asked[key] = future
        return self._backend

    def _start_backend(self) -> Endpoint | Embedded:
        if self.settings.embedded:
            from structlift.llm.embedded import Embedded

            return Embedded(self._stop)
        from structlift.llm.endpoint import Endpoint

        return Endpoint(self.settings, self.usage, self._stop)

    def _deliver(self, key: bytes, reply: Reply) -> None:
        lasting = reply.status not in _PASSING
        if lasting:
            fields = ("text", "status", "detail", "prompt_tokens", "completion_tokens")
            self._cache.put([(key, orjson.dumps({name: getattr(reply, name) for name in fields}))])
        assert self._backend
        self._backend.hand_over(partial(self._finish, key, reply, stored=lasting))

    def _finish(self, key: bytes, reply: Reply, *, stored: bool) -> None:
        with self._lock:
            self.usage.requests += 1
            self.usage.prompt_tokens += reply.prompt_tokens
            self.usage.completion_tokens += reply.completion_tokens
            if self._stopped_by is None:
                (self._asked.pop(key) if stored else self._asked[key]).set_result(reply)

    def _stop(self, error: BaseException) -> None:
        """Fail every outstanding and later request with the first such error."""
        with self._lock:
            self._stopped_by = self._stopped_by or error
            for future in list(self._asked.values()):
                if not future.done():
                    future.set_exception(self._stopped_by)


def _running_future() -> Future[Reply]:
    # Callers with the same prompt share a future, so none of them may cancel it.
    future: Future[Reply] = Future()
    future.set_running_or_notify_cancel()
    return future
