"""What plain good play makes of each move: the score of a short search. It reads no endgame table."""

import numpy as np

from checkers.movegen import play
from checkers.rules import Rules
from search.minimax import INFINITY, negamax
from search.network import CERTAIN
from search.workspace import FITTED, Workspace, workspace
from whymove.common.threads import in_threads
from whymove_base.jit import kernel

PLIES = 3  # the move included; captures are then played out
MISTAKE = 15 * CERTAIN // 100  # below the best move's score
CLEARLY = 40  # better or worse, by the fact `outlook`, in which a win is 100

_MOVES_PER_CALL = 5000  # between calls, Python hears Ctrl-C


def outlook_facts(
    boards: np.ndarray, rows: np.ndarray, moves: np.ndarray, rules: Rules
) -> dict[str, np.ndarray]:
    """How far each legal move `moves[i]` of `boards[rows[i]]` falls short of the best one in its position."""
    scores = np.empty(len(moves), np.int16)

    def search(first: int) -> None:
        part = slice(first, first + _MOVES_PER_CALL)
        _write(workspace(rules, FITTED), boards, rows[part], moves[part], PLIES - 1, scores[part])

    in_threads(search, range(0, len(moves), _MOVES_PER_CALL))
    firsts = np.flatnonzero(np.diff(rows, prepend=-1))
    best = np.repeat(np.maximum.reduceat(scores, firsts), np.diff(firsts, append=len(rows)))
    shortfall = best.astype(np.float32) - scores
    return {
        "outlook": (best.clip(-CERTAIN, CERTAIN) * (100 / CERTAIN)).astype(np.int8),
        "shortfall": (shortfall.clip(max=CERTAIN) * (100 / CERTAIN)).astype(np.int8),
        # Players tell small differences apart too, which a logarithm keeps.
        "log_shortfall": (4 * np.log2(1 + shortfall)).astype(np.int8),
        "mistake": (shortfall >= MISTAKE).astype(np.int8),
    }


@kernel
def _write(
    work: Workspace, boards: np.ndarray, rows: np.ndarray, moves: np.ndarray, depth: int, scores: np.ndarray
) -> None:
    for index in range(len(moves)):
        own, enemy, kings = play(
            boards[rows[index], 0], boards[rows[index], 1], boards[rows[index], 2], moves[index]
        )
        scores[index] = -negamax(work, own, enemy, kings, depth, -INFINITY, INFINITY, 0)
