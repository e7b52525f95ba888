"""Where work runs. A task carries all that it needs and returns all that it makes, so it can run anywhere."""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from importlib import import_module
from itertools import islice
from typing import Protocol, TypeVar

import cloudpickle

from whymove.executor.worker import Worker, WorkerLostError, leaving_machine, outcome_of

Result = TypeVar("Result")

MAX_WORKERS = 256
ATTEMPTS = 3
_PRELOADED = 4  # workers; a run that has nothing left to do must not start them all
_AHEAD = 4  # tasks under way for each worker

# Each worker has one core, so its libraries must not start a thread for every core.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


class Executor(Protocol):
    def run(self, tasks: Iterable[Callable[[], Result]]) -> Iterator[Result]:
        """Yield each task's result as it finishes, in any order, or raise what a task raised.

        Tasks are drawn only a little ahead of the work, and one whose worker is lost is run again.
        """


class InProcess:
    """Runs tasks in this process, so that a debugger or a profiler sees everything."""

    def run(self, tasks: Iterable[Callable[[], Result]]) -> Iterator[Result]:
        return (task() for task in tasks)


class Pool(Protocol):
    """Workers that take pickled tasks."""

    def size(self) -> int: ...

    def submit(self, task: bytes) -> "Future[bytes]":
        """The future of `reply_to(task)`."""


class Pooled:
    def __init__(self, pool: Pool, remote: bool = False) -> None:
        self.pool, self._remote = pool, remote

    def run(self, tasks: Iterable[Callable[[], Result]]) -> Iterator[Result]:
        waiting, running = iter(tasks), set[Future]()
        while True:
            for task in islice(waiting, max(0, _AHEAD * self.pool.size() - len(running))):
                running.add(self.pool.submit(self._pickled(task)))
            if not running:
                return
            # Windows notices Ctrl-C only between waits.
            done, running = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
            errors = []
            for future in done:
                try:
                    result = outcome_of(future.result())
                except Exception as error:
                    errors.append(error)
                else:
                    yield result
            if errors:  # only now, so that no finished result is lost
                raise errors[0]

    def _pickled(self, task: Callable[[], Result]) -> bytes:
        token = leaving_machine.set(self._remote)
        try:
            return cloudpickle.dumps(task)
        finally:
            leaving_machine.reset(token)


class ProcessPool:
    """Worker processes on this machine, each fed through its own pipes by one thread.

    The standard pools share one queue, so that one lost worker breaks them all; they cannot stop a running
    task; and their workers import the user's script again.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._threads = ThreadPoolExecutor(size)
        self.workers: dict[int, Worker] = {}  # by the thread that feeds it
        self._starting = threading.Lock()
        self._closed = False

    def size(self) -> int:
        return self._size

    def submit(self, task: bytes) -> "Future[bytes]":
        return self._threads.submit(self._call, task)

    def close(self) -> None:
        """Stop every worker at once, whatever it is doing."""
        with self._starting:
            self._closed = True
            for worker in self.workers.values():
                worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self.workers.values():
            worker.close()

    def _call(self, task: bytes) -> bytes:
        for _ in range(ATTEMPTS):
            worker = self._own_worker()
            try:
                return worker.call(task)
            except WorkerLostError as error:
                cause = str(error)
        raise WorkerLostError(f"a worker died {ATTEMPTS} times on one task ({cause})")

    def _own_worker(self) -> Worker:
        thread = threading.get_ident()
        with self._starting:
            if self._closed:
                raise WorkerLostError("the pool is closed")
            if thread not in self.workers or not self.workers[thread].alive:
                self.workers[thread] = Worker(_ONE_THREAD)
            return self.workers[thread]


@contextmanager
def local_executor(workers: int | None = None, preload: str = "") -> Iterator[Executor]:
    """A pool of this many processes: by default one per core, and with 0 none.

    With `preload`, the first few start at once and import that module. Otherwise each starts at its first task.
    """
    if workers is None:
        workers = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    elif not 0 <= workers <= MAX_WORKERS:
        raise ValueError(f"workers must be from 0 to {MAX_WORKERS}, not {workers}")
    if workers == 0:
        yield InProcess()
        return
    with closing(ProcessPool(workers)) as pool:
        for _ in range(min(workers, _PRELOADED) if preload else 0):
            pool.submit(cloudpickle.dumps(partial(import_module, preload)))
        yield Pooled(pool)


@contextmanager
def cluster_executor(scheduler: str) -> Iterator[Executor]:
    """The workers of a Dask scheduler. They may share no disk with this process."""
    from whymove.executor.cluster import DaskPool

    with closing(DaskPool(scheduler)) as pool:
        yield Pooled(pool, remote=True)


def open_executor(
    workers: int | None = None, scheduler: str | None = None
) -> AbstractContextManager[Executor]:
    """Where games are played: on the cluster if there is one, and else on this machine."""
    return local_executor(workers) if scheduler is None else cluster_executor(scheduler)
