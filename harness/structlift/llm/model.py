"""One way to ask any model: cached, each prompt once, and without blocking the caller."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import orjson

from structlift.errors import StructliftError
from structlift.llm.addresses import public_url
from structlift.llm.batches import Awaited, Batches, Held
from structlift.llm.cache import Cache, default_cache_path
from structlift.llm.reply import PASSING, Reply, Request, Usage, pack, unpack
from structlift.llm.reuse import Reuse
from structlift.llm.screening import Screen
from structlift.llm.settings import EMBEDDED_MODEL, ModelSettings
from structlift.llm.vectors import Keep, Vectors

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from structlift.llm.embedded import Embedded
    from structlift.llm.endpoint import Endpoint

Schema = dict[str, Any]

# Other runs' replies gather before they are checked, so that the sample is not all of one question.
_GATHERED_TO_CHECK, _SECONDS_TO_GATHER = 500, 2.0


@contextmanager
def open_model(
    settings: ModelSettings, cache: Path | None = None, *, run: str = "", gated: bool = False
) -> Iterator[Model]:
    """Leaving the block waits for outstanding replies, unless it is left by an exception.

    Replies that were cached under the same `run` are reused as they are. Those of other runs are first checked
    against the model, and if `gated` are reused only when the settings have a `revision`.
    """
    model = Model(settings, Path(cache or default_cache_path()), run, gated)
    try:
        yield model
        model.wait()
    finally:
        model.close()


class Model:
    """`notices` are sentences for the user on what was found about the server and the cache."""

    def __init__(self, settings: ModelSettings, cache_path: Path, run: str = "", gated: bool = False) -> None:
        self.settings = settings
        self.usage = Usage()
        self.notices: list[str] = []
        self._cache = Cache(cache_path, map(public_url, settings.endpoint) if settings.endpoint else ["embedded"])
        reuse = partial(Reuse, settings, self._cache, run=run, gated=gated, notices=self.notices)
        self._reuse = reuse("replies")
        self._vectors = Vectors(settings, self._cache, reuse("embeddings"), self._send_texts)
        self._screen = Screen(settings, self._ask_aside)
        self._to_check = Batches(self._check, _patience_to_check, self._stop)
        self._to_screen = Batches(self._pass_on, self._patience_to_screen, self._stop)
        self._lock = threading.RLock()
        self._backend: Endpoint | Embedded | None = None
        # Callers' futures that are open, and those whose reply is not for the cache.
        self._asked: dict[bytes, Future[Reply]] = {}
        # What the backend owes, and so what fails if it stops. Cached replies need no backend.
        self._sent: set[Future[Reply]] = set()
        self._in_flight = 0
        self._stopped_by: BaseException | None = None

    def submit(self, prompt: str, schema: Schema | None = None, max_tokens: int | None = None) -> Future[Reply]:
        """Ask in the background; `schema` is a JSON Schema for the reply.

        A request that fails gives a `Reply` that says so. The future raises only when no request can succeed.
        """
        request = self._request(prompt, schema, max_tokens)
        key = self.settings.cache_key(request.body)
        with self._lock:
            if key in self._asked:
                self.usage.cache_hits += 1
                return self._asked[key]
            held, usable = self._find(key, request)
            future = self._asked[key] = Awaited(self._hurry)
            self._route(key, request, held, usable)
            return future

    def cached(
        self, prompt: str, schema: Schema | None = None, max_tokens: int | None = None
    ) -> tuple[Reply | None, bool]:
        """The reply that the cache has for this run, and whether it needs no check. Nothing is asked."""
        request = self._request(prompt, schema, max_tokens)
        held, usable = self._find(self.settings.cache_key(request.body), request)
        return held.reply if held else None, usable

    def is_cached(self, prompt: str, schema: Schema | None = None, max_tokens: int | None = None) -> bool:
        return self.cached(prompt, schema, max_tokens)[0] is not None

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One row of unit length for each text. Raises if any is missing, as a ranking cannot do without it."""
        self._require_endpoint("give embeddings")
        vectors, cache_hits = self._vectors.embed(texts)
        with self._lock:
            self.usage.cache_hits += cache_hits
        return vectors

    def wait(self) -> None:
        with self._lock:
            outstanding = list(self._asked.values())
        self._hurry()
        wait(outstanding)

    def close(self) -> None:
        self._stop(StructliftError("The model was closed before it replied."))
        self._to_check.close()
        self._to_screen.close()
        if self._backend:
            self._backend.close()
        self._cache.close()

    def _request(self, prompt: str, schema: Schema | None, max_tokens: int | None) -> Request:
        body = {**self.settings.parameters(max_tokens), "messages": [{"role": "user", "content": prompt}]}
        if schema is not None:
            self._require_endpoint("write JSON, as judging and drafting need")
            body["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        return Request(prompt, self.settings.reply_cap(max_tokens), schema is not None, orjson.dumps(body))

    def _require_endpoint(self, task: str) -> None:
        if self.settings.embedded:
            raise StructliftError(f"The embedded model, {EMBEDDED_MODEL}, cannot {task}. Give an endpoint and a model.")

    def _find(self, key: bytes, request: Request) -> tuple[Held | None, bool]:
        stored, usable = self._reuse.find(key)
        if stored is None or (reply := unpack(stored.value, request)).status in PASSING:
            return None, False
        return Held(key, request, reply, stored.origin), usable

    def _route(self, key: bytes, request: Request, held: Held | None, usable: bool) -> None:
        if held and usable:
            self.usage.cache_hits += 1
            self._admit(held)
        elif held:
            self._to_check.add(held)
        elif backend := self._begin(self._asked[key]):
            self._in_flight += 1
            backend.ask(request, partial(self._deliver, key, request))

    def _hurry(self) -> None:
        self._to_check.reconsider(awaited=True)
        self._to_screen.reconsider(awaited=True)

    def _patience_to_screen(self, gathered: int, awaited: bool) -> float:
        return self._screen.patience(gathered, awaited, 0 if self._stopped_by else self._in_flight)

    def _check(self, held: list[Held]) -> None:
        for one, reply in zip(held, self._reuse.check_replies(held, self._send_aside), strict=True):
            if reply and not reply.cached:
                self._store(one.key, reply)
            with self._lock:
                if reply is None:
                    self._route(one.key, one.request, *self._find(one.key, one.request))
                else:
                    self.usage.cache_hits += reply.cached
                    self._admit(one if reply.cached else Held(one.key, one.request, reply, self._reuse.origin))

    def _deliver(self, key: bytes, request: Request, reply: Reply) -> None:
        def finish() -> None:
            with self._lock:
                self._count(reply, self._asked[key])
                self._in_flight -= 1
                self._admit(Held(key, request, reply, self._reuse.origin))

        self._store(key, reply)
        assert self._backend
        self._backend.hand_over(finish)

    def _store(self, key: bytes, reply: Reply) -> None:
        if reply.status not in PASSING:
            self._cache.put([(key, pack(reply))], self._reuse.origin)

    def _admit(self, held: Held) -> None:
        self._screen.note(held.reply)
        if not held.reply.screened and self._screen.concerns(held.reply):
            self._to_screen.add(held)
        else:
            self._finish(held.key, held.reply)
            self._to_screen.reconsider()

    def _pass_on(self, held: list[Held]) -> None:
        """Replies were stored as they came. Storing them again records the verdict, and withdraws those that fell."""
        replies = [replace(reply, screened=True) for reply in self._screen.run(held)]
        for origin in {one.origin for one in held}:
            entries = [(one.key, pack(new)) for one, new in zip(held, replies, strict=True) if one.origin == origin]
            self._cache.put(entries, origin)
        if wrong := self._screen.passed_wrongly():
            self._cache.put([(key, pack(Reply(status="prompt_shortened"))) for key in wrong], self._reuse.origin)
            self.notices.append(f"{len(wrong):,} more prompts were probably shortened; the next run asks them again.")
        with self._lock:
            for one, reply in zip(held, replies, strict=True):
                self._finish(one.key, reply)

    def _finish(self, key: bytes, reply: Reply) -> None:
        if not (future := self._asked[key]).done():
            future.set_result(reply)
        if reply.status not in PASSING:
            del self._asked[key]

    def _ask_aside(self, prompts: list[str], max_tokens: int) -> list[Reply]:
        with suppress(StructliftError):
            return self._send_aside([self._request(prompt, None, max_tokens) for prompt in prompts])
        return [Reply(status="failed")] * len(prompts)

    def _send_aside(self, requests: list[Request]) -> list[Reply]:
        """Ahead of the queue and past the cache, to learn about the server."""
        futures = [Future[Reply]() for _ in requests]
        with self._lock:
            for request, future in zip(requests, futures, strict=True):
                if backend := self._begin(future):
                    cast("Endpoint", backend).ask(request, partial(self._resolve, future), urgent=True)
        return [future.result() for future in futures]

    def _send_texts(self, body: bytes, count: int, keep: Keep, urgent: bool) -> Future[Reply]:
        def deliver(reply: Reply, vectors: Sequence[bytes]) -> None:
            if reply.ok:
                keep(vectors)
            self._resolve(future, reply)

        future = Future[Reply]()
        with self._lock:
            if backend := self._begin(future):
                cast("Endpoint", backend).embed(body, count, deliver, urgent=urgent)
        return future

    def _resolve(self, future: Future[Reply], reply: Reply) -> None:
        with self._lock:
            self._count(reply, future)
            if not future.done():
                future.set_result(reply)

    def _count(self, reply: Reply, future: Future[Reply]) -> None:
        self._sent.discard(future)
        self.usage.requests += 1
        self.usage.prompt_tokens += reply.prompt_tokens
        self.usage.completion_tokens += reply.completion_tokens

    def _begin(self, future: Future[Reply]) -> Endpoint | Embedded | None:
        """Record a new request and give the backend to send it to, or else fail the future."""
        if self._backend is None and self._stopped_by is None:
            try:
                self._backend = self._start_backend()
            except StructliftError as error:
                self._stopped_by = error
        if self._stopped_by:
            if not future.done():
                future.set_exception(self._stopped_by)
            return None
        self._sent.add(future)
        return self._backend

    def _start_backend(self) -> Endpoint | Embedded:
        if self.settings.embedded:
            from structlift.llm.embedded import Embedded

            return Embedded(self._stop_asking)
        from structlift.llm.endpoint import Endpoint

        return Endpoint(self.settings, self.usage, self._stop_asking)

    def _stop_asking(self, error: BaseException) -> None:
        """Fail every outstanding and later request with the first such error."""
        with self._lock:
            self._stopped_by = self._stopped_by or error
            _fail(list(self._sent), self._stopped_by)
            self._to_screen.reconsider()

    def _stop(self, error: BaseException) -> None:
        with self._lock:
            self._stop_asking(error)
            _fail(list(self._asked.values()), self._stopped_by or error)


def _patience_to_check(gathered: int, awaited: bool) -> float:
    return 0 if awaited or gathered >= _GATHERED_TO_CHECK else _SECONDS_TO_GATHER


def _fail(futures: Sequence[Future[Reply]], error: BaseException) -> None:
    for future in futures:
        if not future.done():
            future.set_exception(error)
