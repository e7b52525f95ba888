"""Drawing positions from the endgame tables, as games and searches meet them."""

import csv
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from checkers.bitboard import CROWN_ROW, HOME_ROW, INDEX_OF
from checkers.movegen import can_step, jumpers, play
from checkers.position import Position
from checkers.tables.bulk import MoveVerdicts, probe_board_moves
from whymove_base.jit import allocating

TEST_SETS = [
    Path(__file__).parent.parent / "tests/data" / f"{name}_positions.csv" for name in ("critical", "won")
]

_BITS = np.array([1 << index for index in INDEX_OF.values()])
_SLIP, _HURRY = 0.15, 0.5  # the chances of any move, and of the fastest win or slowest loss
_RESTART = 1 / 50  # the chance, each ply, that a game is given up for a new one


def home_starts(random: np.random.Generator, games: int) -> np.ndarray:
    """Boards (a row each) with three men a side on their usual home squares."""
    own, enemy = (
        random.permuted(np.tile(home, (games, 1)), axis=1)[:, :3].sum(1) for home in (_BITS[:12], _BITS[20:])
    )
    return np.stack([own, enemy, np.zeros_like(own)], axis=1)


def scattered_starts(random: np.random.Generator, games: int) -> np.ndarray:
    """Boards with two or three men or kings a side, anywhere."""
    pieces = random.permuted(np.tile(_BITS, (games, 1)), axis=1)[:, :6]
    pieces[:, [2, 5]] *= random.random((games, 2)) < 0.7
    own, enemy = pieces[:, :3].sum(1), pieces[:, 3:].sum(1)
    kings = (pieces * (random.random((games, 6)) < random.random((games, 1)))).sum(1)
    return np.stack([own, enemy, kings | own & CROWN_ROW | enemy & HOME_ROW], axis=1)


@allocating
def _after(boards: np.ndarray, parents: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The board after each move, and whether it is quiet: only those are ever evaluated."""
    reached, quiet = np.empty((len(codes), 3), np.int64), np.empty(len(codes), np.bool_)
    for row, parent in enumerate(parents):
        own, enemy, kings = play(boards[parent, 0], boards[parent, 1], boards[parent, 2], codes[row])
        reached[row, 0], reached[row, 1], reached[row, 2] = own, enemy, kings
        quiet[row] = can_step(own, enemy, kings) and not jumpers(own, enemy, kings)
    return reached, quiet


def _mostly_perfect(random: np.random.Generator, moves: MoveVerdicts, games: int) -> np.ndarray:
    """The row of one move for each board that has any."""
    style = random.random(games)[moves.boards]
    merit = moves.results * ((style > _SLIP) * 1000.0 - (style > 1 - _HURRY) * moves.plies) + random.random(
        len(style)
    )
    best = np.full(games, -np.inf)
    np.maximum.at(best, moves.boards, merit)
    return np.flatnonzero(merit == best[moves.boards])


def _keys(boards: np.ndarray) -> np.ndarray:
    return boards @ np.array([0x2545F4914F6CDD1D, 0x369DEA0F31A53F85, 0x5851F42D4C957F2D])


def _forbidden_keys() -> np.ndarray:
    """The test sets' positions and those one move later. Chance alone would put some into the sample."""
    boards = []
    for path in TEST_SETS:
        for row in csv.DictReader(path.read_text().splitlines()):
            position = Position.from_fen(row["fen"])
            boards += [position.board, *(position.play(move).board for move in position.legal_moves())]
    return np.unique(_keys(np.array(boards)))


def samples(seed: int, games: int = 50_000) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Endless shuffled (boards, results, plies), from the mover's side: all that is a move away in many games."""
    random, forbidden = np.random.default_rng(seed), _forbidden_keys()

    def starts(count: int) -> np.ndarray:
        return np.concatenate([home_starts(random, count // 2), scattered_starts(random, count - count // 2)])

    boards = starts(games)
    for ply in itertools.count():
        moves = probe_board_moves(*boards.T)
        reached, quiet = _after(boards, moves.boards, moves.codes)
        if ply >= 1 / _RESTART:  # by now the games are at all stages
            keys = _keys(reached)
            allowed = forbidden[np.searchsorted(forbidden, keys) % len(forbidden)] != keys
            rows = random.permutation(np.flatnonzero(quiet & allowed))
            yield reached[rows], -moves.results[rows], moves.plies[rows] - 1
        boards = reached[_mostly_perfect(random, moves, len(boards))]
        boards = boards[random.random(len(boards)) > _RESTART]
        boards = np.concatenate([boards, starts(max(games - len(boards), 0))])
