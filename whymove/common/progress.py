"""How long work tells of its progress."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # the stage, the steps done, and the steps in all


def silent(stage: str, done: int, total: int) -> None:
    pass
