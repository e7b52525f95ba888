"""Fresh positions of the same kind as the test sets."""

from collections.abc import Iterator
from random import Random

from checkers.position import Outcome, Position
from checkers.tables.probe import probe, probe_moves


def home_start(random: Random) -> Position:
    """Three men a side, anywhere on their usual home squares."""
    white, red = (",".join(map(str, random.sample(range(first, first + 12), 3))) for first in (21, 1))
    return Position.from_fen(f"B:W{white}:B{red}")


def result_for(side: str, outcome: Outcome) -> str:
    return {None: "draw", side: "win"}.get(outcome.winner, "loss")


def keeping_moves(position: Position) -> list[str]:
    result = probe(position).result
    return [str(move) for move, verdict in probe_moves(position).items() if verdict.result == result]


def critical_positions(random: Random) -> Iterator[Position]:
    """After 2 to 60 plies of mostly perfect play from a home start, where a move can throw the result away."""
    while True:
        position = home_start(random)
        for ply in range(61):
            if not (moves := position.legal_moves()):
                break
            keeping = keeping_moves(position)
            if ply >= 2 and len(keeping) < len(moves) and random.random() < 0.15:
                yield Position.from_fen(position.fen())
            position = position.play(random.choice(moves if random.random() < 0.1 else keeping))
