"""Gathering replies, so that they can be judged side by side before any is passed on."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Generic, TypeVar

from structlift.llm.reply import Reply, Request

Item = TypeVar("Item")


class Awaited(Future[Reply]):
    """A future that says when someone starts to wait for it."""

    def __init__(self, on_wait: Callable[[], None]) -> None:
        super().__init__()
        self._on_wait = on_wait
        # Callers with the same prompt share a future, so none of them may cancel it.
        self.set_running_or_notify_cancel()

    def result(self, timeout: float | None = None) -> Reply:
        if not self.done():
            self._on_wait()
        return super().result(timeout)


@dataclass(slots=True)
class Held:
    """A reply on its way to the caller, with its key and origin in the cache."""

    key: bytes
    request: Request
    reply: Reply
    origin: str


class Batches(Generic[Item]):
    """Calls `work` in a thread of its own, with the items that have gathered.

    `patience`, given their number and whether anyone waits, says for how many seconds more may gather.
    """

    def __init__(
        self,
        work: Callable[[list[Item]], None],
        patience: Callable[[int, bool], float],
        fail: Callable[[BaseException], None],
    ) -> None:
        self._work, self._patience, self._fail = work, patience, fail
        self._items: list[Item] = []
        self._changed = threading.Condition()
        self._thread: threading.Thread | None = None
        self._awaited = self._closed = False
        self._deadline = math.inf

    def add(self, item: Item) -> None:
        with self._changed:
            self._items.append(item)
            if self._thread is None:
                self._thread = threading.Thread(target=self._run, name="structlift-batches", daemon=True)
                self._thread.start()
            self.reconsider()

    def reconsider(self, *, awaited: bool = False) -> None:
        with self._changed:
            self._awaited |= awaited
            if not self._items:
                return
            now, patience = time.monotonic(), self._patience(len(self._items), self._awaited)
            if now + patience < self._deadline:
                self._deadline = now + patience
                self._changed.notify()
            elif patience == math.inf:
                self._deadline = patience

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        if self._thread and self._thread is not threading.current_thread():
            self._thread.join()

    def _run(self) -> None:
        try:
            while batch := self._next():
                self._work(batch)
        except Exception as error:
            self._fail(error)

    def _next(self) -> list[Item]:
        with self._changed:
            while not self._closed and (left := self._deadline - time.monotonic()) > 0:
                self._changed.wait(min(left, threading.TIMEOUT_MAX))
            batch, self._items, self._deadline = self._items, [], math.inf
            return [] if self._closed else batch
