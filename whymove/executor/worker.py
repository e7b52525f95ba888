"""One worker process, which runs pickled tasks that arrive through a pipe."""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from contextlib import suppress
from contextvars import ContextVar
from queue import SimpleQueue
from typing import Any, NoReturn

import cloudpickle

# Whether the task that is being pickled is for a worker that may share no disk with this process.
leaving_machine = ContextVar("leaving_machine", default=False)


class WorkerLostError(OSError):
    """A worker died, or was stopped, before it had finished its task."""


class Worker:
    def __init__(self, environment: dict[str, str]) -> None:
        """`environment` holds defaults, which the user's own variables override."""
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment | os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            start_new_session=True,  # Ctrl-C is for the client, which then stops its workers
        )

    @property
    def alive(self) -> bool:
        return self.process.poll() is None

    def call(self, task: bytes) -> bytes:
        """Have the worker run `reply_to(task)`, and return its reply."""
        assert self.process.stdin and self.process.stdout
        try:
            pickle.dump(task, self.process.stdin)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            raise WorkerLostError(f"exit status {self.process.returncode}") from None

    def kill(self) -> None:
        """Kill the worker, and the processes that its tasks have started, which would keep its pipes open."""
        if sys.platform == "win32":
            self.process.kill()
        elif self.process.returncode is None:  # until it is waited for, no other process can get its number
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)

    def close(self) -> None:
        with suppress(OSError), self.process:  # leaving closes its pipes and waits for it
            self.kill()
        self.process.wait()


def reply_to(task: bytes) -> bytes:
    """Run a pickled task, and pickle what it returned or raised."""
    try:
        return cloudpickle.dumps((True, pickle.loads(task)()))
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return cloudpickle.dumps((False, error))


def outcome_of(reply: bytes) -> Any:
    """Return what the task returned, or raise what it raised."""
    succeeded, outcome = pickle.loads(reply)
    if succeeded:
        return outcome
    raise outcome


def _serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a task reads or prints must not mix with the requests and replies.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    tasks: SimpleQueue[bytes] = SimpleQueue()
    gc.set_threshold(50_000)  # tasks make many small objects and few cycles

    def listen() -> None:
        # The pipe closes when the client dies, and a worker must not outlive it, even in mid-task.
        try:
            while True:
                tasks.put(pickle.load(requests))
        finally:
            _end()

    threading.Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            pickle.dump(reply_to(tasks.get()), replies)
            replies.flush()
    _end()


def _end() -> NoReturn:
    """End this worker, and the processes that its tasks have started."""
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)
