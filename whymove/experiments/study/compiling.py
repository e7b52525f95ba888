"""Compiling the kernels once, before several workers would each do so, and saying that this is happening."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from numba.core import event

from mining.discovery import discover
from mining.log import Log
from mining.quality import measure
from search.agent import Agent
from whymove.agents.registry import agent, agent_for, is_built_in
from whymove.analysis.explain.questions import why
from whymove.analysis.habits.games import PlayerGames
from whymove.analysis.habits.habits import find_habits
from whymove.common.progress import Progress
from whymove.executor import Executor
from whymove.games import game_of
from whymove.records.movetable import move_table
from whymove.records.study import Study
from whymove.runs.play import play_game
from whymove_base.state import State


def compile_if_needed(study: Study, executor: Executor, progress: Progress) -> None:
    unplayed = [setting for setting in study.settings if not setting.played]
    if not unplayed:
        return
    players = {player.spec: player for side in study.game.sides if (player := unplayed[0].player(side))}
    agents = partial(_decide_once, [players[spec] for spec in players if is_built_in(spec)], study.start)
    ready = list(executor.run(partial(is_compiled, work) for work in (agents, _mine_once)))
    if all(ready):
        return
    tasks: list[Callable[[], None]] = [agents, _mine_once]
    if study.game.family == "checkers":
        tasks.insert(0, partial(_judge_once, study.start))  # the longest first
    logging.getLogger(__name__).warning("whymove is compiling its kernels. Only the first run has to.")
    progress("Compiling", 0, len(tasks))
    for done, _ in enumerate(executor.run(tasks), start=1):
        progress("Compiling", done, len(tasks))


def _decide_once(players: list[Agent], start: State) -> None:
    for player in players:
        brief = agent_for(game_of(start), player, iterations=20) if hasattr(player, "iterations") else player
        start.play(brief.decide(start).move)


def _mine_once() -> None:
    measure(discover(Log.from_traces(["ab", "ba"]), "alpha"), alignments=False)


def _judge_once(start: Any) -> None:
    """Mine and explain a few random games, which compiles those kernels and builds the first endgame tables."""
    player = agent("random")
    game, games = game_of(start), [play_game(start, player, player, seed).positions for seed in range(6)]
    moves = move_table(
        game, (row for number, line in enumerate(games, start=1) for row in game.rows(number, line))
    )
    # The moves of one piece make a player with a habit, so that the whole search runs.
    own = moves["piece"].eq(moves["piece"].iloc[0]).to_numpy()
    find_habits(PlayerGames(game, game.add_facts(moves, start), own, start=start))
    why(start, agent=player, study=None, budget=0)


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
