"""Compiled code is deaf to Ctrl-C, so a long search runs in another thread while this one listens."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from search.workspace import Workspace

_BRIEF_DEPTH = 6
_BRIEF_NODES = 1_000_000


def run_search(search: Callable[..., Any], work: Workspace, depth: int, nodes: int, *arguments: Any) -> Any:
    """`search(work, *arguments)`, which goes `depth` plies deep or visits `nodes` positions at most."""
    if depth <= _BRIEF_DEPTH or nodes <= _BRIEF_NODES:
        return search(work, *arguments)
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(search, work, *arguments).result()
        except BaseException:
            work["node_limit"] = 0
            raise
