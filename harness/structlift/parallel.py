"""Spread per-document work over this machine's cores or a Dask cluster."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import TypeVar

from structlift.errors import StructliftError

Job = TypeVar("Job")
Result = TypeVar("Result")

_JOBS_AHEAD_PER_WORKER = 3


def map_documents(
    work: Callable[[Job], Result], jobs: Iterable[Job], *, spread: bool, scheduler: str | None = None
) -> Iterator[Result]:
    """Yield `work(job)` for each job in order, holding only a few results at a time.

    `spread` says that the work outweighs starting worker processes, which takes about a second.
    """
    if scheduler is None and (not spread or (isinstance(jobs, Sized) and len(jobs) < 2)):
        yield from map(work, jobs)
        return
    with _cluster(scheduler) if scheduler else _local_pool() as (executor, workers):
        ahead: deque[Future[Result]] = deque()
        try:
            for job in jobs:
                ahead.append(executor.submit(work, job))
                if len(ahead) > _JOBS_AHEAD_PER_WORKER * workers:
                    yield ahead.popleft().result()
            while ahead:
                yield ahead.popleft().result()
        finally:
            for future in ahead:
                future.cancel()


@contextmanager
def _local_pool() -> Iterator[tuple[Executor, int]]:
    # loky, unlike multiprocessing, needs no `if __name__ == "__main__"` in the caller's script.
    import loky

    workers = loky.cpu_count()
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    yield loky.get_reusable_executor(workers, env=one_thread), workers


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError:
        raise StructliftError('--scheduler needs Dask: in the checkout, run pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StructliftError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client.get_executor(pure=False), max(sum(client.nthreads().values()), 1)
