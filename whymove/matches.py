"""Playing many games of which only the moves and the result matter, and losing none that are finished."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from checkers import pdn
from checkers.position import Position
from checkers.rules import Rules
from search.agent import Agent
from whymove.agents import agent
from whymove.executor import Executor
from whymove.folders import RECORD, Folders
from whymove.games import child_seed, play_game
from whymove.journal import Journal, discard
from whymove.progress import Progress

_RED_SCORES = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


def opening(start: str, rules: str | Rules) -> Position:
    position = Position.start(start, rules)
    if not (position.legal_moves() and position.board[1]):
        raise ValueError(f"the game is over at the start, {position.fen()}")
    return position


def named_agents(agents: Iterable[str | Agent]) -> dict[str, Agent]:
    """Each agent under the text that it was given by, which therefore names it again."""
    named: dict[str, Agent] = {}
    for spec in agents:
        player = agent(spec)
        name = str(spec).strip() if isinstance(spec, str | Path) else player.spec
        for earlier, other in named.items():
            if other.spec == player.spec:
                raise ValueError(f"{earlier} and {name} are the same agent; name each once")
        named[name] = player
    return named


def described(agents: Mapping[str, Agent]) -> list[dict[str, str]]:
    """All that decides how they play, for a result's settings."""
    return [{"name": name, "spec": one.spec, "fingerprint": one.fingerprint} for name, one in agents.items()]


class Fixture(NamedTuple):
    start: Position
    red: Agent
    white: Agent
    seed: int
    tags: Mapping[str, str]  # of its PDN record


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

    def __init__(self, journal: Journal, executor: Executor, progress: Progress) -> None:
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

    def pdn(self) -> str:
        return "\n".join(self._games[number].pdn for number in sorted(self._games))


@contextmanager
def open_schedule(folders: Folders, executor: Executor, progress: Progress) -> Iterator[Schedule]:
    """However the block ends, the finished games go into `games.pdn`. The journal stays until it has succeeded."""
    settings = (folders.logs / RECORD).read_text("utf-8")
    path = folders.logs / f".unfinished-{child_seed(0, settings):x}.sqlite"
    with closing(Journal(path, ["played"])) as journal:
        schedule = Schedule(journal, executor, progress)
        try:
            yield schedule
        finally:
            if journal.kept:
                folders.save({"games.pdn": schedule.pdn()})
    discard(path)


def _play(number: int, fixture: Fixture) -> tuple[int, bytes]:
    start, red, white, seed, tags = fixture
    game = play_game(start, red, white, seed)
    moves = [turn.decision.move for turn in game.turns]
    first, second = (sum(move.reward for move in moves[ply::2]) for ply in (0, 1))
    points = (first, second) if start.side == "red" else (second, first)
    farmed = sum(move.reward for move in moves if not (move.captured or move.crowns))
    record = pdn.Game(start, tuple(map(str, moves)), game.outcome.result, {**tags, "Seed": str(seed)})
    played = Played(
        game.outcome.result, game.outcome.reason, len(moves), *points, farmed, pdn.format_game(record)
    )
    return number, json.dumps(played).encode()


def _decoded(game: bytes) -> Played:
    return Played(*json.loads(game))
