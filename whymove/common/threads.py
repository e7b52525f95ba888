"""Running kernels side by side. They release the GIL, although the Python between them does not."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, TypeVar

T = TypeVar("T")

_MOST_THREADS = 4
_RUN = 4  # neighbouring calls often share cached work, so a thread takes so many in a row


def in_threads(function: Callable[..., T], *columns: Sequence[Any]) -> list[T]:
    """`list(map(function, *columns))`. The first call is made here, so that kernels compile where Ctrl-C is heard."""
    calls = list(zip(*columns, strict=True))

    def run(part: Sequence[tuple]) -> list[T]:
        return [function(*arguments) for arguments in part]

    first, parts = run(calls[:1]), (calls[start : start + _RUN] for start in range(1, len(calls), _RUN))
    return first + [result for part in _pool().map(run, parts) for result in part]


@cache  # the threads last, since each has a workspace to set up
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
