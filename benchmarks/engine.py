"""Matches on the full board: `python -m benchmarks.engine peer COMMAND | parts | depths | truth | speed`.

`peer` plays any engine that reads lines of `MILLISECONDS FEN MOVE...` and answers each with a line that begins with
its move. Jumps are written in full. Games are adjudicated by the endgame tables, so `whymove solve` comes first.
"""

import math
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from statistics import mean, stdev

import psutil

import whymove
from checkers.position import Position
from search.agent import Agent
from search.network import covers

START = Position.start("12v12")
STALE_PLIES = 30  # of king moves with level material, after which a game counts as drawn
LOSING, SOUND = -100, -25  # the test set's scale


@dataclass
class Player:
    """Chooses moves, and keeps the processor time of those that were not forced."""

    choose: Callable[[Position], str]
    clock: Callable[[], float] = time.process_time
    seconds: float = 0.0
    moves: int = 0

    def play(self, position: Position) -> Position:
        if len(legal := position.legal_moves()) == 1:
            return position.play(legal[0])
        before = self.clock()
        move = self.choose(position)
        self.seconds, self.moves = self.seconds + self.clock() - before, self.moves + 1
        return position.play(move)

    @property
    def milliseconds(self) -> float:
        return 1000 * self.seconds / self.moves


def own_player(agent: Agent) -> Player:
    agent.decide(START)
    return Player(lambda position: str(agent.decide(position).move))


def outside_player(engine: subprocess.Popen, milliseconds: float) -> Player:
    def choose(position: Position) -> str:
        print(milliseconds, START.fen(), *position.moves_played, file=engine.stdin, flush=True)
        return engine.stdout.readline().split()[0]

    process = psutil.Process(engine.pid)
    return Player(choose, lambda: sum(process.cpu_times()[:2]))


def openings(plies: int) -> list[Position]:
    """The different positions after so many plies, but for those in which a piece is lost at once."""
    found = [START]
    for _ in range(plies):
        found = list(
            {(after := one.play(move)).board: after for one in found for move in one.legal_moves()}.values()
        )
    return [position for position in found if _lead_after_captures(position) == 0]


def _lead_after_captures(position: Position) -> int:
    from search.lookahead import Lookahead
    from search.workspace import PIECES

    return Lookahead(position.rules, PIECES).score(position.board, 4)


def red_score(position: Position, red: Player, white: Player) -> float:
    while not (outcome := position.outcome()):
        own, enemy, _ = position.board
        if covers(own, enemy):
            score = {"win": 1.0, "draw": 0.5, "loss": 0.0}[whymove.probe(position).result]
            return score if position.side == "red" else 1 - score
        if position.clock >= STALE_PLIES and own.bit_count() == enemy.bit_count():
            return 0.5
        position = (red if position.side == "red" else white).play(position)
    return {"red": 1.0, None: 0.5, "white": 0.0}[outcome.winner]


def match(player: Player, rival: Player, starts: Iterable[Position]) -> str:
    """Each start is played with both colours. The margin is that of 95%."""
    pairs = [(red_score(start, player, rival), 1 - red_score(start, rival, player)) for start in starts]
    games, means = [score for pair in pairs for score in pair], [mean(pair) for pair in pairs]
    score, margin = mean(means), 1.96 * stdev(means) / len(means) ** 0.5
    low, middle, high = (_elo(score + sign * margin) for sign in (-1, 0, 1))
    return (
        f"+{games.count(1)} ={games.count(0.5)} -{games.count(0)}, {score:.1%} ± {margin:.1%}, "
        f"{middle:+.0f} Elo ({low:+.0f} to {high:+.0f}); {player.milliseconds:.2f} ms to {rival.milliseconds:.2f}"
    )


def _elo(score: float) -> float:
    score = min(max(score, 0.001), 0.999)
    return 400 * math.log10(score / (1 - score))
