"""Embeddings from an endpoint, each text's cached by itself."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

import orjson

from structlift.errors import StructliftError
from structlift.llm.cache import Cache
from structlift.llm.reply import Reply
from structlift.llm.reuse import Reuse
from structlift.llm.settings import ModelSettings

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Keep = Callable[[Sequence[bytes]], None]
_BATCH = 32


class Vectors:
    """`send` takes a request's body, its number of texts, what to do with the vectors, and whether it is a check."""

    def __init__(
        self,
        settings: ModelSettings,
        cache: Cache,
        reuse: Reuse,
        send: Callable[[bytes, int, Keep, bool], Future[Reply]],
    ) -> None:
        self._settings, self._cache, self._reuse, self._send = settings, cache, reuse, send

    def embed(self, texts: Sequence[str]) -> tuple["NDArray[np.float32]", int]:
        """The vectors, and how many of them were not asked for."""
        import numpy as np

        keys = {text: self._settings.cache_key(self._body([text])) for text in texts}
        vectors: dict[str, bytes] = {}
        while True:
            found = {text: self._reuse.find(key) for text, key in keys.items() if text not in vectors}
            vectors.update((text, stored.value) for text, (stored, usable) in found.items() if stored and usable)
            if not (unchecked := [(text, stored) for text, (stored, usable) in found.items() if stored and not usable]):
                break
            self._reuse.check_vectors(unchecked, self._fresh)

        def keep(batch: list[str], new: Sequence[bytes]) -> None:
            self._cache.put(zip(map(keys.__getitem__, batch), new, strict=True), self._reuse.origin)
            vectors.update(zip(batch, new, strict=True))

        missing = [text for text in keys if text not in vectors]
        batches = (missing[start : start + _BATCH] for start in range(0, len(missing), _BATCH))
        for future in [self._send(self._body(batch), len(batch), partial(keep, batch), False) for batch in batches]:
            self._require(future.result())
        rows = [np.frombuffer(vectors[text], "<f4") for text in texts]
        if len({len(row) for row in rows}) > 1:
            advice = "If the server's model has changed, give a new `revision`."
            raise StructliftError(f"The embeddings of {self._settings.model} differ in length. {advice}")
        return np.stack(rows) if rows else np.empty((0, 0), np.float32), len(texts) - len(missing)

    def _fresh(self, texts: list[str]) -> list[bytes]:
        vectors: list[bytes] = []
        self._require(self._send(self._body(texts), len(texts), vectors.extend, True).result())
        return vectors

    def _body(self, texts: Sequence[str]) -> bytes:
        # OpenAI refuses an empty string.
        inputs = [text or " " for text in texts]
        return orjson.dumps({"model": self._settings.model, **self._settings.extra_body, "input": inputs})

    def _require(self, reply: Reply) -> None:
        if not reply.ok:
            raise StructliftError(f"Embedding with {self._settings.model} failed. {reply.detail}")
