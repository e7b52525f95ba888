"""Compiling the kernels once, before several workers would each do so, and saying that this is happening."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from numba.core import event

from checkers.position import Position
from whymove.agents import agent
from whymove.executor import Executor
from whymove.study.store import Progress, Study


def compile_if_needed(study: Study, executor: Executor, progress: Progress) -> None:
    unplayed = [setting for setting in study.settings if not setting.played]
    if not unplayed:
        return
    agents = partial(_decide_once, set(unplayed[0].agents.values()), study.start)
    if all(executor.run([partial(_is_compiled, agents)])):
        return
    tasks: list[Callable[[], None]] = [agents]
    logging.getLogger(__name__).warning("whymove is compiling its kernels. Only the first run has to.")
    progress("Compiling", 0, len(tasks))
    for done, _ in enumerate(executor.run(tasks), start=1):
        progress("Compiling", done, len(tasks))


def _decide_once(specs: set[str], start: Position) -> None:
    for spec in specs:
        player = agent(spec)
        start.play(
            (agent(spec, iterations=20) if hasattr(player, "iterations") else player).decide(start).move
        )


class _NotCompiledError(Exception):
    pass


class _RefuseToCompile(event.Listener):
    def on_start(self, _: Any) -> None:
        raise _NotCompiledError

    def on_end(self, _: Any) -> None:
        pass


def _is_compiled(work: Callable[[], None]) -> bool:
    """Whether all the kernels of `work` are in the cache."""
    try:
        with event.install_listener("numba:compile", _RefuseToCompile()):
            work()
    except _NotCompiledError:
        return False
    return True
