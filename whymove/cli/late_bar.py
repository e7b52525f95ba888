"""Progress for commands that are usually quick."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache

from whymove.cli.output import progress_bar


@contextmanager
def late_progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Like `progress_bar`, but nothing is loaded or printed before the first report."""
    with ExitStack() as stack:
        bar = cache(lambda: stack.enter_context(progress_bar()))
        yield lambda *state: bar()(*state)
