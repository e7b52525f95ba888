"""Games of the selective search against itself, as labelled positions for `fitting/patterns.py`."""

import numpy as np

from checkers.bitboard import ALL, CROWN_ROW, HOME_ROW, WIDTH
from checkers.movegen import DRAW_PLIES, add_moves, is_reversible, jumpers, play
from checkers.position import Position
from checkers.tables.layout import BEST, DRAWN, VOID
from checkers.tables.reader import reader
from search.hashing import random_below
from search.network import CERTAIN, PLY_COST, covers
from search.selective import deepen, remember
from search.selective_state import Selectivity
from search.workspace import FITTED, MATERIAL, MAX_DEPTH, Workspace, forget, workspace
from whymove_base.jit import kernel

SAMPLE = np.dtype(
    [
        ("board", np.int64, 3),
        ("score", np.float32),
        ("target", np.float32),
        ("random", np.bool_),
        ("last", np.bool_),
    ]
)
MAX_PLIES = 250
SLIP_ONE_IN = 25
LOPSIDED = 6000
QUIET_PLIES = 10
TRACE, DISCOUNT = 0.85, 0.998
_START = Position.start("12v12").board


@kernel
def _scattered(work: Workspace) -> tuple[int, int, int]:
    """Four to nine pieces a side, on random squares. The fewer they are, the more of them are kings."""
    pieces = 4 + min(random_below(work, 6), random_below(work, 6))
    own = enemy = kings = 0
    for placed in range(2 * pieces - (random_below(work, 4) == 0)):
        is_king = random_below(work, pieces * pieces) < 5
        square = 0
        while not square:
            index = random_below(work, WIDTH)
            if not is_king:  # men are mostly near home
                index = min(index, random_below(work, WIDTH))
                index = WIDTH - 1 - index if placed & 1 else index
            square = 1 << index & ALL & ~(own | enemy)
            if not is_king:
                square &= ~(HOME_ROW if placed & 1 else CROWN_ROW)
        own, enemy = (own, enemy | square) if placed & 1 else (own | square, enemy)
        kings |= square * is_king
    return own, enemy, kings


@kernel
def _play(work: Workspace, nodes: int, samples: np.ndarray) -> int:
    """Fill `samples` with whole games, and return how many positions those have."""
    state, written = work.selective, 0
    while written + MAX_PLIES < len(samples):
        own, enemy, kings = _START
        opening = 2 + random_below(work, 9)
        if random_below(work, 5) == 0:
            (own, enemy, kings), opening = _scattered(work), 0
        clock = 0
        for ply in range(MAX_PLIES):
            moves = add_moves(own, enemy, kings, True, work.moves, 0)
            sample = samples[written]
            sample.board[0], sample.board[1], sample.board[2] = own, enemy, kings
            sample.score, sample.random, sample.last = -1, False, True
            if moves == 0 or covers(own, enemy):
                written += 1
                break
            for place in range(moves):
                root = state.roots[place]
                root.move, root.score, root.exact = work.moves[place], 0, False
            move = work.moves[random_below(work, moves)]
            remember(work, own, enemy, kings, clock)
            if ply >= opening:
                work.nodes, work.node_limit = 0, nodes if moves > 1 else nodes // 2
                deepen(work, own, enemy, kings, moves, MAX_DEPTH)
                score = min(max(state.roots[0].score, -CERTAIN), CERTAIN)
                sample.score = score / CERTAIN
                written += 1
                is_stale = clock >= (QUIET_PLIES if abs(score) < CERTAIN // 4 else DRAW_PLIES // 2)
                if is_stale:
                    sample.score *= 0.5
                hopeless = abs(score) > LOPSIDED and random_below(work, 2 if ply == opening else 12) == 0
                if is_stale or hopeless or ply == MAX_PLIES - 1:
                    break
                sample.last = False
                sample.random = moves > 1 and random_below(work, SLIP_ONE_IN) == 0
                # A slip is the second or third best move, which keeps most games level.
                move = state.roots[1 + random_below(work, min(moves - 1, 3)) if sample.random else 0].move
            clock = clock + 1 if is_reversible(kings, move) else 0
            own, enemy, kings = play(own, enemy, kings, move)
    return written


@kernel
def _trace_back(samples: np.ndarray, quiet: np.ndarray) -> None:
    """Mix each score with those that followed it, as TD(lambda) does. A slip cuts the trace."""
    for index in range(len(samples) - 1, -1, -1):
        sample = samples[index]
        own, enemy, kings = sample.board[0], sample.board[1], sample.board[2]
        quiet[index] = own != 0 and not jumpers(own, enemy, kings)
        sample.target = sample.score
        if not sample.last and not sample.random:
            sample.target = (1 - TRACE) * sample.score - TRACE * DISCOUNT * samples[index + 1].target


def _table_values(worth: np.ndarray) -> np.ndarray:
    """The mover's value for each byte of the tables, on the scale of the network for endings."""
    worth = worth.astype(np.int64)
    plies = np.where(worth < DRAWN, 2 * worth - 1, 2 * (BEST - worth))
    return np.sign(DRAWN - worth) * np.maximum(1 - PLY_COST * (plies + 1) / CERTAIN, 0.25)


def self_play(weights: np.ndarray | None, positions: int, nodes: int, seed: int) -> np.ndarray:
    """The quiet ones among so many positions. Without weights, the players count material."""
    forget()
    work = workspace(Position.start().rules, MATERIAL if weights is None else FITTED, seed)
    if weights is not None:
        work["patterns"] = weights
    work["selective"]["tuning"] = Selectivity(exact_depth=1, replies=False)
    work["selective"]["mask"] = (1 << 12) - 1
    samples = np.zeros(positions, SAMPLE)
    samples = samples[: _play(work, nodes, samples)]

    ends = np.flatnonzero(samples["last"])
    worth = reader().read(*np.ascontiguousarray(samples["board"][ends].T))
    solved = worth != VOID
    samples["score"][ends[solved]] = _table_values(worth[solved])
    quiet = np.empty(len(samples), bool)
    _trace_back(samples, quiet)
    return samples[quiet]
