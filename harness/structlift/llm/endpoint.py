"""Requests to an OpenAI-compatible endpoint: a bounded number at once, over all replicas, with retries."""

import asyncio
import itertools
import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_random_exponential

from structlift.errors import StructliftError
from structlift.llm.replica import Replica
from structlift.llm.reply import Reply, Request, Usage
from structlift.llm.responses import Silence, Transient, read_chat, read_embeddings
from structlift.llm.settings import ModelSettings

_HEALTH_CHECKS = 3
_BACK_OFF = wait_random_exponential(multiplier=0.25, max=8)
# For a server that does not say how long to wait. Rate limits are mostly per minute.
_BACK_OFF_WHEN_THROTTLED = wait_random_exponential(multiplier=1, max=60)
_HOPELESS_STREAK = 16
_URGENT_ATTEMPTS = 3
_IF_TRANSIENT = retry_if_exception_type(Transient)

log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Job:
    """`deliver` takes what `read` makes of the response, or else the reply of a request that failed.

    An `urgent` job tests the server. Others wait for its result, so it goes first and gives up soon.
    """

    path: str
    body: bytes
    read: Callable[[Any], Any]
    deliver: Callable[[Any], None]
    urgent: bool
    last_replica: Replica | None = None


class Endpoint:
    """Runs an event loop in a thread of its own, so the caller may be inside another loop, as in a notebook."""

    def __init__(self, settings: ModelSettings, usage: Usage, stop: Callable[[BaseException], None]) -> None:
        self._settings, self._usage, self._stop = settings, usage, stop
        self._replicas = [Replica(url, settings) for url in settings.endpoint]
        self._jobs: asyncio.PriorityQueue[tuple[bool, int, _Job]] = asyncio.PriorityQueue()
        self._numbers = itertools.count()
        self._inbox: deque[_Job] = deque()
        self._is_woken = False
        self._closing = asyncio.Event()
        self._given_up_in_a_row = 0
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, name="structlift-requests", daemon=True)
        self._thread.start()

    def ask(self, request: Request, deliver: Callable[[Reply], None], *, urgent: bool = False) -> None:
        read = partial(read_chat, request=request, settings=self._settings)
        self._queue(_Job("chat/completions", request.body, read, deliver, urgent))

    def embed(
        self, body: bytes, count: int, deliver: Callable[[Reply, Sequence[bytes]], None], *, urgent: bool
    ) -> None:
        def unpack(result: Reply | tuple[Reply, list[bytes]]) -> None:
            deliver(*((result, []) if isinstance(result, Reply) else result))

        self._queue(_Job("embeddings", body, partial(read_embeddings, count=count), unpack, urgent))

    def hand_over(self, finish: Callable[[], None]) -> None:
        """Replies that arrived together wake the caller once; each waking costs a tenth of a request."""
        self._loop.call_soon(finish)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        # Only a name look-up that hangs can outlast this.
        self._thread.join(2)

    def _queue(self, job: _Job) -> None:
        """Jobs that come together wake the loop once."""
        self._inbox.append(job)
        if not self._is_woken:
            self._is_woken = True
            self._loop.call_soon_threadsafe(self._empty_inbox)

    def _empty_inbox(self) -> None:
        self._is_woken = False
        while self._inbox:
            job = self._inbox.popleft()
            self._jobs.put_nowait((not job.urgent, next(self._numbers), job))

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        workers = [asyncio.create_task(self._work()) for _ in range(self._settings.concurrency)]
        closing = asyncio.create_task(self._closing.wait())
        await asyncio.wait([closing, *workers], return_when=asyncio.FIRST_COMPLETED)
        for worker in workers:
            worker.cancel()
        await asyncio.wait(workers)
        await closing
        for replica in self._replicas:
            await replica.close()

    async def _work(self) -> None:
        """A worker keeps its job while it waits to retry, so a struggling server gets fewer requests."""
        try:
            while True:
                *_, job = await self._jobs.get()
                try:
                    result = await self._persist(job)
                    self._given_up_in_a_row = 0
                except Transient as failure:
                    result = await self._give_up(failure)
                job.deliver(result)
        except Exception as error:
            self._stop(error)

    async def _persist(self, job: _Job) -> Any:
        # tenacity's async class costs a tenth of a request, so the plain one decides and the pauses are taken here.
        pauses: list[float] = []
        for attempt in Retrying(
            retry=_IF_TRANSIENT,
            stop=partial(self._out_of_attempts, job),
            wait=self._pause,
            before_sleep=partial(self._note_retry, job),
            sleep=pauses.append,
            reraise=True,
        ):
            if pauses:
                await asyncio.sleep(pauses.pop())
            with attempt:
                return await self._attempt(job)
        raise AssertionError("tenacity raises after the last attempt")

    async def _attempt(self, job: _Job) -> Any:
        job.last_replica = min(
            self._replicas, key=lambda one: (one.cooling_down, one is job.last_replica, one.in_flight)
        )
        return await job.last_replica.post(job.path, job.body, job.read)

    def _out_of_attempts(self, job: _Job, state: RetryCallState) -> bool:
        if all(not replica.answered and replica.missed_health_checks >= _HEALTH_CHECKS for replica in self._replicas):
            return True
        # When every request fails, waiting through each one's retries would take hours.
        hopeless = self._given_up_in_a_row >= _HOPELESS_STREAK and not _failure(state).throttled
        attempts = 1 if hopeless else self._settings.attempts
        # A server that is loading its model may be loading another one, so a check waits for it.
        if job.urgent and not _failure(state).throttled and "loading" not in str(_failure(state)).lower():
            attempts = min(attempts, _URGENT_ATTEMPTS)
        return state.attempt_number >= attempts + len(self._replicas) - 1

    def _pause(self, state: RetryCallState) -> float:
        failure = _failure(state)
        if state.attempt_number < len(self._replicas) and not failure.throttled:
            return failure.wait or 0
        back_off = _BACK_OFF_WHEN_THROTTLED if failure.throttled and failure.wait is None else _BACK_OFF
        return max(failure.wait or 0, back_off(state))

    def _note_retry(self, job: _Job, state: RetryCallState) -> None:
        if job.last_replica and not self._usage.retries and any(replica.answered for replica in self._replicas):
            log.warning("A request to %s failed (%s); retrying.", job.last_replica.url, _failure(state))
        self._usage.retries += 1

    async def _give_up(self, failure: Transient) -> Reply:
        if isinstance(failure, Silence):
            await self._require_a_live_replica(failure)
        self._given_up_in_a_row += 1
        return Reply(status="failed", detail=f"Every attempt failed ({failure}). Run again to retry these requests.")

    async def _require_a_live_replica(self, failure: Silence) -> None:
        urls = ", ".join(replica.url for replica in self._replicas)
        if not any(replica.answered for replica in self._replicas):
            raise StructliftError(f"No server answers at {urls} ({failure}). Start it, or correct `endpoint`.")
        checks = await asyncio.gather(*(replica.health_check() for replica in self._replicas), return_exceptions=True)
        if all(checks):
            advice = "Replies so far are cached: when it is back, run the same command to go on."
            raise StructliftError(f"The server at {urls} has stopped answering ({failure}). {advice}")


def _failure(state: RetryCallState) -> Transient:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, Transient)
    return failure
