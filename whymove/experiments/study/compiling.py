"""Compiling the kernels once, before several workers would each do so, and saying that this is happening."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from numba.core import event

from checkers.position import Position
from checkers.rules import ENGLISH
from checkers.tables.probe import pieces_covered
from mining.discovery import discover
from mining.log import Log
from mining.quality import measure
from search.agent import Agent
from whymove.agents.registry import agent, is_built_in
from whymove.analysis.explain.questions import why
from whymove.analysis.rules.learning import study_rules
from whymove.common.progress import Progress
from whymove.executor import Executor
from whymove.experiments.study.values import true_values
from whymove.games.checkers.features import add_features
from whymove.games.checkers.movetable import move_rows, move_table
from whymove.records.study import SIDES, Study
from whymove.runs.play import play_game


def compile_if_needed(study: Study, executor: Executor, progress: Progress) -> None:
    unplayed = [setting for setting in study.settings if not setting.played]
    if not unplayed:
        return
    players = {player.spec: player for side in SIDES if (player := unplayed[0].player(side))}
    agents = partial(_decide_once, [players[spec] for spec in players if is_built_in(spec)], study.start)
    ready = list(executor.run(partial(is_compiled, work) for work in (agents, _mine_once)))
    if all(ready):
        return
    tasks: list[Callable[[], None]] = [agents, _mine_once, partial(_judge_once, study.start)]
    logging.getLogger(__name__).warning("whymove is compiling its kernels. Only the first run has to.")
    progress("Compiling", 0, len(tasks))
    for done, _ in enumerate(executor.run(tasks), start=1):
        progress("Compiling", done, len(tasks))


def _decide_once(players: list[Agent], start: Position) -> None:
    for player in players:
        brief = agent(player, iterations=20) if hasattr(player, "iterations") else player
        start.play(brief.decide(start).move)


def _mine_once() -> None:
    measure(discover(Log.from_traces(["ab", "ba"]), "alpha"))


def _judge_once(start: Position) -> None:
    player = agent("random")
    moves = move_table(move_rows(1, play_game(start, player, player).positions))
    study_rules(add_features(moves, start.rules), start.rules)
    if start.rules == ENGLISH:
        true_values(moves, pieces_covered())
    why(start, agent=player, study=None)


class _NotCompiledError(Exception):
    pass


class _RefuseToCompile(event.Listener):
    def on_start(self, _: Any) -> None:
        raise _NotCompiledError

    def on_end(self, _: Any) -> None:
        pass


def is_compiled(work: Callable[[], None]) -> bool:
    """Whether all the kernels of `work` are in the cache."""
    try:
        with event.install_listener("numba:compile", _RefuseToCompile()):
            work()
    except _NotCompiledError:
        return False
    return True
