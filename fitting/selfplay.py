"""Games of the selective search against itself, as labelled positions for `fitting/patterns.py`."""

import numpy as np

from checkers.bitboard import ALL, CROWN_ROW, WIDTH, Board
from checkers.movegen import DRAW_PLIES, add_moves, is_reversible, jumpers, pass_turn, play
from checkers.position import Position
from checkers.rules import ENGLISH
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
        ("score", np.float32),  # the search's, from -1 to 1 for the mover
        ("target", np.float32),  # the same, mixed with the scores that followed
        ("slip", np.bool_),  # the move played was not the best
        ("last", np.bool_),
    ]
)
MAX_PLIES = 250
SCATTERED_ONE_IN, SLIP_ONE_IN = 5, 25
# Games that teach little end early: kings shuffling in a level position, and a large lead.
LEVEL, LEVEL_PLIES = CERTAIN // 4, 10
LOPSIDED, LOPSIDED_ONE_IN = 6000, 12
TRACE, DISCOUNT = 0.85, 0.998  # for each ply; the discount makes a sooner win worth more

_START = Position.start("12v12").board


@kernel
def _random_square(work: Workspace, taken: int, is_king: bool) -> int:
    """A free square for a piece of the mover. Men are mostly near home."""
    free = ALL & ~taken & (ALL if is_king else ~CROWN_ROW)
    while True:
        first, second = random_below(work, WIDTH), random_below(work, WIDTH)
        if square := 1 << (first if is_king else min(first, second)) & free:
            return square


@kernel
def _scattered(work: Workspace) -> Board:
    """Four to nine pieces a side, on random squares. The fewer they are, the more of them are kings."""
    pieces = 4 + min(random_below(work, 6), random_below(work, 6))
    own = enemy = kings = 0
    for _ in range(2 * pieces - (random_below(work, 4) == 0)):
        is_king = random_below(work, pieces * pieces) < 5
        square = _random_square(work, own | enemy, is_king)
        own, enemy, kings = pass_turn(own | square, enemy, kings | square * is_king)
    return own, enemy, kings


@kernel
def _opening(work: Workspace) -> Board:
    """The full board after two to ten random plies."""
    own, enemy, kings = _START
    for _ in range(2 + random_below(work, 9)):
        moves = add_moves(own, enemy, kings, True, work.moves, 0)
        own, enemy, kings = play(own, enemy, kings, work.moves[random_below(work, moves)])
    return own, enemy, kings


@kernel
def _search(work: Workspace, own: int, enemy: int, kings: int, moves: int, nodes: int) -> int:
    """The score of the best of the first `moves` on the move stack."""
    roots = work.selective.roots
    for place in range(moves):
        roots[place].move, roots[place].score, roots[place].exact = work.moves[place], 0, False
    work.nodes, work.node_limit = 0, nodes if moves > 1 else nodes // 2
    deepen(work, own, enemy, kings, moves, MAX_DEPTH)
    return min(max(roots[0].score, -CERTAIN), CERTAIN)


@kernel
def _play_game(work: Workspace, nodes: int, samples: np.ndarray) -> int:
    """Write a sample for each position of one game, and return their number."""
    own, enemy, kings = _opening(work) if random_below(work, SCATTERED_ONE_IN) else _scattered(work)
    clock = 0
    for ply in range(MAX_PLIES):
        sample, moves = samples[ply], add_moves(own, enemy, kings, True, work.moves, 0)
        sample.board[0], sample.board[1], sample.board[2], sample.score = own, enemy, kings, -1
        if moves == 0 or covers(own, enemy):  # the tables label an ending later
            break
        remember(work, own, enemy, kings, clock)
        score = _search(work, own, enemy, kings, moves, nodes)
        is_stale = clock >= (LEVEL_PLIES if abs(score) < LEVEL else DRAW_PLIES // 2)
        sample.score = score / (2 * CERTAIN if is_stale else CERTAIN)
        if is_stale or (abs(score) > LOPSIDED and random_below(work, LOPSIDED_ONE_IN if ply else 2) == 0):
            break
        # A slip is one of the three next best moves, which keeps most games open.
        sample.slip = moves > 1 and random_below(work, SLIP_ONE_IN) == 0
        move = work.selective.roots[1 + random_below(work, min(moves - 1, 3)) if sample.slip else 0].move
        clock = clock + 1 if is_reversible(kings, move) else 0
        own, enemy, kings = play(own, enemy, kings, move)
    samples[ply].last = True
    return ply + 1


@kernel
def _trace_back(samples: np.ndarray, is_quiet: np.ndarray) -> None:
    """Mix each score with those that followed it, as TD(lambda) does. A slip cuts the trace."""
    for index in range(len(samples) - 1, -1, -1):
        sample = samples[index]
        own, enemy, kings = sample.board[0], sample.board[1], sample.board[2]
        is_quiet[index] = own != 0 and not jumpers(own, enemy, kings)
        sample.target = sample.score
        if not sample.last and not sample.slip:
            sample.target = (1 - TRACE) * sample.score - TRACE * DISCOUNT * samples[index + 1].target


def _table_values(worth: np.ndarray) -> np.ndarray:
    """The mover's value for each byte of the tables, on the scale of the network for endings."""
    worth = worth.astype(np.int64)
    plies = np.where(worth < DRAWN, 2 * worth - 1, 2 * (BEST - worth))
    return np.sign(DRAWN - worth) * np.maximum(1 - PLY_COST * (plies + 1) / CERTAIN, 0.25)


def self_play(weights: np.ndarray | None, positions: int, nodes: int, seed: int) -> np.ndarray:
    """The quiet ones among so many positions. Without weights, the players count material."""
    forget()
    work = workspace(ENGLISH, MATERIAL if weights is None else FITTED, seed)
    if weights is not None:
        work["patterns"] = weights
    # Neither a history of replies nor exact scores pay in so short a search.
    work["selective"]["tuning"] = Selectivity(replies=False, exact_depth=1, prunes=weights is not None)
    work["selective"]["mask"] = (1 << 12) - 1
    samples, written = np.zeros(positions + MAX_PLIES, SAMPLE), 0
    while written < positions:
        written += _play_game(work, nodes, samples[written:])
    samples = samples[:written]

    ends = np.flatnonzero(samples["last"])
    worth = reader().read(*np.ascontiguousarray(samples["board"][ends].T))
    samples["score"][ends[worth != VOID]] = _table_values(worth[worth != VOID])
    is_quiet = np.empty(len(samples), bool)
    _trace_back(samples, is_quiet)
    return samples[is_quiet]
