"""Games of which only the moves and the result matter."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from search.agent import Agent
from whymove.games import Game, game_of
from whymove.runs.journal import Journal
from whymove.runs.play import play_game
from whymove.runs.result import JSON, Schedule
from whymove_base.state import SCORES, State


class Fixture(NamedTuple):
    start: State
    first: Agent  # in the order of `Game.sides`
    second: Agent
    seed: int
    tags: Mapping[str, str]  # of its written record


class Played(NamedTuple):
    """A finished game. In any game, red is the first side."""

    result: str
    ending: str
    plies: int
    red_points: int
    white_points: int
    farmed_points: int  # of both sides, for moves that neither capture nor crown
    pdn: str

    @property
    def red_score(self) -> float:
        return SCORES[self.result]


def play_fixtures(
    schedule: Schedule, fixtures: Sequence[Fixture], stage: str, total: int = 0
) -> list[Played]:
    return [Played(*one) for one in schedule.map((partial(_play, *one) for one in fixtures), stage, total)]


def games_file(game: Game, journal: Journal) -> dict[str, str]:
    """Write out the fixtures that a journal holds."""
    return {game.games_file: "\n".join(Played(*json.loads(one)).pdn for one in journal.column(*JSON))}


def _play(start: State, first: Agent, second: Agent, seed: int, tags: Mapping[str, str]) -> Played:
    game, (positions, turns, outcome) = game_of(start), play_game(start, first, second, seed)
    moves, result = [turn.decision.move for turn in turns], game.result(outcome)
    points = dict.fromkeys(game.sides, 0)
    for before, after in pairwise(positions):
        points[before.side] += game.reward(before, after)
    farmed = 0
    if game.family == "checkers":
        farmed = sum(move.reward for move in moves if not (move.captured or move.crowns))
    text = game.format_game(start, list(map(str, moves)), result, {**tags, "Seed": str(seed)})
    return Played._make([result, outcome.reason, len(moves), *points.values(), farmed, text])
