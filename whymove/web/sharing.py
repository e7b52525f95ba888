"""Work that several requests may want at the same time."""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache, partial, wraps
from threading import Lock
from typing import TypeVar

T = TypeVar("T")


def shared(kept: int) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Like `lru_cache`, but a second caller waits for the first one's result. If that is cancelled, it begins anew."""

    def decorate(work: Callable[..., T]) -> Callable[..., T]:
        @lru_cache(maxsize=kept)
        def entry(*arguments: Hashable) -> tuple[Lock, Callable[[], T]]:
            return Lock(), cache(partial(work, *arguments))

        @wraps(work)
        def call(*arguments: Hashable) -> T:
            running, result = entry(*arguments)
            with running:
                return result()

        return call

    return decorate
