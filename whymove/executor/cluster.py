"""A pool made of a Dask scheduler's workers."""

import logging
from concurrent.futures import Future
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from time import monotonic
from typing import Any

import whymove
from whymove.executor.worker import WorkerLostError

CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 1


class ClusterError(OSError):
    """The cluster cannot be reached, or cannot run this whymove."""


class DaskPool:
    def __init__(self, address: str) -> None:
        """`address` is that of the scheduler, or the file in which it wrote that."""
        if not find_spec("distributed"):
            raise ClusterError('--scheduler needs Dask; in the whymove folder, run pip install ".[cluster]"')
        from distributed import Client

        where: dict[str, Any] = {"scheduler_file" if Path(address).is_file() else "address": address}
        try:
            if not address.strip():  # Dask would start a cluster of its own
                raise ValueError("the address is empty")
            self._client = Client(**where, timeout=CONNECT_SECONDS, set_as_default=False, name="whymove")
        except (OSError, ValueError) as error:
            raise ClusterError(f"no Dask scheduler answers at {address!r}: {error}") from None
        self._address = address
        self._threads, self._counted = -1, -_RECOUNT_SECONDS - 1.0

    def size(self) -> int:
        """The number of workers' threads. It is counted again every few seconds, since workers come and go."""
        if monotonic() - self._counted > _RECOUNT_SECONDS:
            threads = sum(self._checked(self._client.nthreads).values())
            if self._threads and not threads:
                logging.getLogger(__name__).warning("%s has no workers. Waiting for one.", self._address)
            self._threads, self._counted = threads, monotonic()
        return max(self._threads, 1)

    def submit(self, task: bytes) -> "Future[bytes]":
        remote = self._checked(self._client.submit, _remote_reply(), task, whymove.__version__, pure=False)
        local: Future[bytes] = Future()
        remote.add_done_callback(partial(self._settle, local, keep=remote))
        return local

    def close(self) -> None:
        self._client.close()

    def _settle(self, local: "Future[bytes]", remote: Any, keep: Any) -> None:
        try:
            local.set_result(self._checked(remote.result))
        except Exception as error:
            local.set_exception(error)

    def _checked(self, call: Any, *arguments: Any, **keywords: Any) -> Any:
        from distributed import KilledWorker

        try:
            return call(*arguments, **keywords)
        except KilledWorker:
            raise WorkerLostError("one task has outlived several of the cluster's workers") from None
        except ImportError as error:
            raise ClusterError(f"a worker of {self._address} cannot run this: {error}") from None
        except Exception as error:
            raise ClusterError(f"the scheduler at {self._address} is lost: {error}") from None


def _remote_reply() -> Any:
    """A function that is pickled whole, so that it can say when a worker's whymove is missing or different."""

    def whymove_task(task: bytes, version: str) -> bytes:
        import whymove
        from whymove.executor.worker import reply_to

        if whymove.__version__ != version:
            raise ImportError(f"it has whymove {whymove.__version__}, and this is {version}")
        return reply_to(task)

    return whymove_task
