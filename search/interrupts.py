"""Stopping a search: by Ctrl-C, or from another thread.

Compiled code is deaf to both, so a long search runs in a thread of its own while this one listens.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from search.workspace import Workspace

_BRIEF_DEPTH = 6
_BRIEF_NODES = 1_000_000
_LISTEN_SECONDS = 0.02

_NEVER = Event()
_cancellation = ContextVar("cancellation", default=_NEVER)


class Cancelled(BaseException):
    """The work is no longer wanted. Like KeyboardInterrupt, it passes the handlers of ordinary errors."""


@contextmanager
def cancelled_by(event: Event) -> Iterator[None]:
    """Make this thread's searches raise `Cancelled` once another thread sets the event."""
    token = _cancellation.set(event)
    try:
        yield
    finally:
        _cancellation.reset(token)


def cancellation() -> Event:
    """The event that cancels this thread's searches."""
    return _cancellation.get()


def stop_if_cancelled() -> None:
    if cancellation().is_set():
        raise Cancelled


def run_search(search: Callable[..., Any], work: Workspace, depth: int, nodes: int, *arguments: Any) -> Any:
    """`search(work, *arguments)`, which goes `depth` plies deep or visits `nodes` positions at most."""
    stop_if_cancelled()
    if depth <= _BRIEF_DEPTH or nodes <= _BRIEF_NODES:
        return search(work, *arguments)
    with ThreadPoolExecutor(1) as thread:
        try:
            running = thread.submit(search, work, *arguments)
            while wait([running], _LISTEN_SECONDS).not_done:
                stop_if_cancelled()
            return running.result()
        except BaseException:
            work["node_limit"] = 0
            raise
