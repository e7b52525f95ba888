"""Fit the weights of search/terms.py to the results of self-play from the full board.

    python -m fitting.terms

Each round plays with the weights of the round before, starting from a rough guess.
"""

import numpy as np
from scipy.optimize import minimize

from checkers.bitboard import count
from checkers.movegen import add_moves, jumpers, pass_turn, play
from checkers.position import Position
from search import terms
from search.hashing import random_below
from search.minimax import best_move, static_score
from search.network import CERTAIN, covers
from search.workspace import FITTED, Workspace, forget, workspace
from whymove_base.jit import allocating

ROUNDS, GAMES, DEPTH = 2, 4000, 4
OPENING_PLIES, SLIP_ONE_IN, MAX_PLIES = 8, 40, 200
FIRST_GUESS = {"men": (500, 500), "kings": (700, 700), "trading down": (50, 50), "closing in": (20, 20)}
RIDGE = 0.003


@allocating
def _play_game(work: Workspace, own: int, enemy: int, kings: int, rows: np.ndarray) -> int:
    """Write a row (terms, pieces, result for the mover) per quiet position since the last random move."""
    written = 0
    for ply in range(MAX_PLIES + 1):
        end = add_moves(own, enemy, kings, True, work.moves, 0)
        if end == 0 or covers(own, enemy) or ply == MAX_PLIES:
            break
        if ply < OPENING_PLIES or (ply < 60 and random_below(work, SLIP_ONE_IN) == 0):
            move, written = work.moves[random_below(work, end)], 0
        else:
            if not jumpers(own, enemy, kings):
                waiter, mover, crowned = pass_turn(own, enemy, kings)
                mine, theirs = terms.side_terms(own, enemy, kings), terms.side_terms(waiter, mover, crowned)
                for term in range(len(mine)):
                    rows[written, term] = mine[term] - theirs[term]
                rows[written, -2], rows[written, -1] = count(own | enemy), ply
                written += 1
            move = best_move(work, own, enemy, kings, DEPTH)
        own, enemy, kings = play(own, enemy, kings, move)

    result = np.rint(1.5 * min(max(static_score(work, own, enemy, kings) / CERTAIN, -0.9), 0.9))
    if ply == MAX_PLIES:
        result = np.sign(count(own) - count(enemy))  # this shallow player is slow to turn a lead into a win
    for row in rows[:written]:
        row[-1] = result * (-1) ** (ply - int(row[-1]))
    return written


def _self_play(weights: np.ndarray, seed: int) -> np.ndarray:
    start = Position.start("12v12")
    forget()
    work = workspace(start.rules, FITTED, seed)
    work["terms"] = weights
    rows = np.empty((MAX_PLIES, len(terms.TERMS) + 2))
    return np.concatenate([rows[: _play_game(work, *start.board, rows) : 3].copy() for _ in range(GAMES)])


def _refit(guess: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Least squares, held near the guess: several terms rise together, and the games alone cannot part them."""
    fullness, results = rows[:, -2:-1] / terms.FULL_BOARD, rows[:, -1]
    inputs = np.stack([rows[:, :-2] * fullness, rows[:, :-2] * (1 - fullness)], axis=2).reshape(len(rows), -1)
    prior = guess.ravel() / 1000

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        lead = inputs @ flat
        squash = 1 / np.sqrt(1 + lead**2)
        misses = lead * squash - results
        slope = (misses * squash**3) @ inputs / len(rows) + RIDGE * (flat - prior)
        return np.mean(misses**2) + RIDGE * np.sum((flat - prior) ** 2), 2 * slope

    # Results cannot tell progress from a lead. Too little of these terms and the side ahead never closes in;
    # too much and it hovers by a piece instead of taking it.
    bounds = [(weight / 2, 2 * weight) if weight else (None, None) for weight in prior]
    solution = minimize(loss, prior, jac=True, bounds=bounds)
    print(f"{len(rows):,} positions, loss {solution.fun:.4f}")
    return np.rint(1000 * solution.x).reshape(guess.shape).astype(np.int64)


if __name__ == "__main__":
    weights = guess = np.array([FIRST_GUESS.get(term, (0, 0)) for term in terms.TERMS])
    for seed in range(ROUNDS):
        weights = _refit(guess, _self_play(weights, seed))
    lines = [f"{term},{early},{late}\n" for term, (early, late) in zip(terms.TERMS, weights, strict=True)]
    terms.WEIGHTS_FILE.write_text("".join(["term,full board,empty board\n", *lines]))
