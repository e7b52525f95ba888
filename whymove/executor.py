"""Where work runs. A task carries all that it needs and returns all that it makes, so it can run anywhere."""

import gc
import os
import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from itertools import islice
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

import cloudpickle

Result = TypeVar("Result")

MAX_WORKERS = 256
ATTEMPTS = 3

# Each worker has one core, so its libraries must not start a thread for every core.
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


class Executor(Protocol):
    def run(self, tasks: Iterable[Callable[[], Result]]) -> Iterator[Result]:
        """Yield each task's result as it finishes, in any order, or raise what a task raised.

        Tasks are drawn only a little ahead of the work, and one whose worker is lost is run again.
        """


class WorkerLostError(OSError):
    """The same task lost its worker again and again."""


class InProcess:
    """No workers at all, so that a debugger or a profiler sees everything."""

    def run(self, tasks: Iterable[Callable[[], Result]]) -> Iterator[Result]:
        return (task() for task in tasks)


class ProcessPool:
    """Worker processes on this machine, each fed through its own pipes by one thread.

    The standard pools share one queue, so that one lost worker breaks them all; they cannot stop a running
    task; and their workers import the user's script again.
    """

    def __init__(self, workers: int) -> None:
        self._ahead = 4 * workers
        self._threads = ThreadPoolExecutor(workers)
        self._processes: dict[int, subprocess.Popen] = {}  # by the thread that feeds it
        self._starting = threading.Lock()
        self._closed = False

    def run(self, tasks: Iterable[Callable[[], Result]]) -> Iterator[Result]:
        waiting, running = iter(tasks), set[Future]()
        while True:
            for task in islice(waiting, self._ahead - len(running)):
                running.add(self._threads.submit(self._call, cloudpickle.dumps(task)))
            if not running:
                return
            # Windows notices Ctrl-C only between waits.
            done, running = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
            for future in sorted(done, key=lambda future: future.exception() is not None):
                yield future.result()

    def close(self) -> None:
        """Stop every worker at once, whatever it is doing."""
        with self._starting:
            self._closed = True
            for process in self._processes.values():
                process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes.values():
            _bury(process)

    def _call(self, task: bytes) -> Any:
        for _ in range(ATTEMPTS):
            process = self._own_process()
            assert process.stdin and process.stdout
            try:
                pickle.dump(task, process.stdin)
                process.stdin.flush()
                succeeded, outcome = pickle.loads(pickle.load(process.stdout))
            except (EOFError, OSError, pickle.UnpicklingError):
                _bury(process)
                continue
            if succeeded:
                return outcome
            raise outcome
        raise WorkerLostError(
            f"a worker died {ATTEMPTS} times on one task (exit status {process.returncode})"
        )

    def _own_process(self) -> subprocess.Popen:
        thread = threading.get_ident()
        with self._starting:
            if self._closed:
                raise WorkerLostError("the pool is closed")
            if thread not in self._processes or self._processes[thread].returncode is not None:
                self._processes[thread] = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=_ONE_THREAD | os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                    start_new_session=True,  # Ctrl-C is for the client, which then stops its workers
                )
            return self._processes[thread]


@contextmanager
def local_executor(workers: int | None = None) -> Iterator[Executor]:
    """A pool of this many processes: by default one per core, and with 0 none."""
    if workers is None:
        workers = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    elif not 0 <= workers <= MAX_WORKERS:
        raise ValueError(f"workers must be from 0 to {MAX_WORKERS}, not {workers}")
    if workers == 0:
        yield InProcess()
        return
    pool = ProcessPool(workers)
    try:
        yield pool
    finally:
        pool.close()


def _bury(process: subprocess.Popen) -> None:
    with suppress(OSError), process:  # leaving closes its pipes and waits for it
        process.kill()
    process.wait()


def _serve() -> None:
    """A worker's life: run the tasks that arrive on standard input."""
    requests, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a task reads or prints must not mix with these.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    tasks: SimpleQueue[bytes] = SimpleQueue()
    gc.set_threshold(50_000)  # tasks make many small objects and few cycles

    def listen() -> None:
        # The pipe closes when the client dies, and a worker must not outlive it, even in mid-task.
        try:
            while True:
                tasks.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            try:
                reply = cloudpickle.dumps((True, pickle.loads(tasks.get())()))
            except Exception as error:
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
                reply = cloudpickle.dumps((False, error))
            pickle.dump(reply, results)
            results.flush()
    os._exit(0)


if __name__ == "__main__":
    _serve()
