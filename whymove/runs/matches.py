"""Playing many games of which only the moves and the result matter, and losing none that are finished."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from search.agent import Agent
from whymove.agents.own.provenance import Watched
from whymove.common.progress import Progress
from whymove.executor import Executor
from whymove.folders import Folders
from whymove.games import Game, game_of
from whymove.runs.journal import Journal, kept_games
from whymove.runs.play import play_game
from whymove_base.state import State

_RED_SCORES = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


class Fixture(NamedTuple):
    start: State
    red: Agent
    white: Agent
    seed: int
    tags: Mapping[str, str]  # of its written record


class Played(NamedTuple):
    result: str
    ending: str
    plies: int
    red_points: int
    white_points: int
    farmed_points: int  # of both sides, for moves that neither capture nor crown
    pdn: str

    @property
    def red_score(self) -> float:
        return _RED_SCORES[self.result]


class Schedule:
    """Numbers games in the order in which they are asked for, so a run that asks again in that order resumes."""

    def __init__(self, journal: Journal, executor: Watched, progress: Progress) -> None:
        self._journal, self._executor, self._progress = journal, executor, progress
        self._games = dict(zip(sorted(journal.kept), map(_decoded, journal.column("played")), strict=True))
        self._asked = 0
        self._done: dict[str, int] = {}

    def play(self, fixtures: Sequence[Fixture], stage: str, total: int = 0) -> list[Played]:
        """The games, in order. `total` is for a stage that takes several calls."""
        numbered = dict(enumerate(fixtures, start=self._asked))
        self._asked += len(fixtures)
        missing = [number for number in numbered if number not in self._games]
        self._done[stage] = self._done.get(stage, 0) + len(fixtures) - len(missing)
        tasks: Iterator[Callable[[], tuple[int, bytes]]] = (
            partial(_play, number, numbered[number]) for number in missing
        )
        for number, game in self._executor.run(tasks):
            self._journal.keep(number, game)
            self._games[number] = _decoded(game)
            self._done[stage] += 1
            self._progress(stage, self._done[stage], total or len(fixtures))
        return [self._games[number] for number in numbered]

    def confirm(self) -> None:
        """After the last game, and before any conclusion: refuse the games of an agent that changed meanwhile."""
        self._executor.confirm()

    def pdn(self) -> str:
        return "\n".join(self._games[number].pdn for number in sorted(self._games))


@contextmanager
def open_schedule(
    folders: Folders, game: Game, players: Iterable[Agent], executor: Executor, progress: Progress
) -> Iterator[Schedule]:
    """However the block ends, the file of games then holds every game that this or an earlier run has finished."""
    with kept_games(folders, ["played"]) as journal:
        schedule = Schedule(journal, Watched(executor, folders.provenance, players), progress)
        try:
            yield schedule
        except BaseException:
            if journal.kept and not folders.was_finished:
                folders.save({game.games_file: schedule.pdn()})
            raise
        folders.save({game.games_file: schedule.pdn()})


def _play(number: int, fixture: Fixture) -> tuple[int, bytes]:
    start, red, white, seed, tags = fixture
    game, (positions, turns, outcome) = game_of(start), play_game(start, red, white, seed)
    moves, result = [turn.decision.move for turn in turns], game.result(outcome)
    points = dict.fromkeys(game.sides, 0)
    for before, after in pairwise(positions):
        points[before.side] += game.reward(before, after)
    farmed = 0
    if game.family == "checkers":
        farmed = sum(move.reward for move in moves if not (move.captured or move.crowns))
    text = game.format_game(start, list(map(str, moves)), result, {**tags, "Seed": str(seed)})
    return number, json.dumps([result, outcome.reason, len(moves), *points.values(), farmed, text]).encode()


def _decoded(game: bytes) -> Played:
    return Played(*json.loads(game))
