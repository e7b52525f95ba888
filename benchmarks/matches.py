"""Matches on the full board, with each player's processor time kept and, if asked, held to a pace."""

import math
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from statistics import mean, stdev

import psutil

import whymove
from checkers.position import Position
from search.agent import Agent
from search.lookahead import Lookahead
from search.network import covers
from search.workspace import PIECES

START = Position.start("12v12")
STALE_PLIES = 30  # of king moves with as many pieces on each side, after which a game counts as drawn


@dataclass
class Player:
    """Chooses moves with some effort, and keeps the processor time of those that were not forced."""

    choose: Callable[[Position, float], str]
    effort: float
    pace: float | None = None  # the milliseconds that a move should take on average
    clock: Callable[[], float] = time.process_time  # a long search runs in another thread
    milliseconds: float = 0.0
    moves: int = 0
    efforts: float = 0.0

    def play(self, position: Position) -> Position:
        if len(legal := position.legal_moves()) == 1:
            return position.play(legal[0])
        before = self.clock()
        move = self.choose(position, self.effort)
        self.milliseconds += 1000 * (self.clock() - before)
        self.moves, self.efforts = self.moves + 1, self.efforts + self.effort
        return position.play(move)

    def keep_pace(self) -> None:
        """Set the effort by what it has cost so far, and make up for half of what is owed."""
        if self.pace and self.milliseconds:
            wanted = self.pace * (self.pace * self.moves / self.milliseconds) ** 0.5
            self.effort = wanted * self.efforts / self.milliseconds

    def __str__(self) -> str:
        return f"{self.milliseconds / self.moves:.2f} ms at {self.efforts / self.moves:,.0f}"


def own_player(agent: Agent, pace: float | None = None) -> Player:
    """Its effort is its `nodes` or `iterations`."""
    option = "nodes" if hasattr(agent, "nodes") else "iterations"
    for position in START, Position.from_fen("W:WK18,K23:BK5"):  # these compile the search and its proofs
        agent.decide(position)

    def choose(position: Position, effort: float) -> str:
        return str(replace(agent, **{option: round(effort)}).decide(position).move)

    return Player(choose, getattr(agent, option), pace)


def outside_player(engine: subprocess.Popen, pace: float) -> Player:
    """Its effort is the milliseconds that it is told to take."""

    def choose(position: Position, effort: float) -> str:
        print(f"{effort:.3f}", START.fen(), *position.moves_played, file=engine.stdin, flush=True)
        return engine.stdout.readline().split()[0]

    process = psutil.Process(engine.pid)
    choose(START, 1)  # its start-up is not charged
    return Player(choose, pace, pace, lambda: sum(process.cpu_times()[:2]))


def openings(plies: int = 3) -> list[Position]:
    """The different positions after so many plies that lose no piece at once. For three, those are the 174 ballots."""
    found = [START]
    for _ in range(plies):
        following = (one.play(move) for one in found for move in one.legal_moves())
        found = list({one.board: one for one in following}.values())
    return [one for one in found if Lookahead(one.rules, PIECES).score(one.board, 4) == 0]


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
    """The first player's result, when each start is played with both colours. The margins are those of 95%."""
    pairs = []
    for start in starts:
        pairs.append((red_score(start, player, rival), 1 - red_score(start, rival, player)))
        player.keep_pace()
        rival.keep_pace()
    games, means = [score for pair in pairs for score in pair], [mean(pair) for pair in pairs]
    score, margin = mean(means), 1.96 * stdev(means) / len(means) ** 0.5
    elo_margin = (_elo(score + margin) - _elo(score - margin)) / 2
    return (
        f"+{games.count(1)} ={games.count(0.5)} -{games.count(0)}, {score:.1%} ± {margin:.1%}, "
        f"{_elo(score):+.0f} ± {elo_margin:.0f} Elo; {player} against {rival}"
    )


def _elo(score: float) -> float:
    score = min(max(score, 0.001), 0.999)
    return 400 * math.log10(score / (1 - score))
