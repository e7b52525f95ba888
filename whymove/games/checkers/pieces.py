"""Following each numbered piece through the games of a move table."""

import numpy as np

from whymove_base.jit import kernel


@kernel
def follow_pieces(
    ids: np.ndarray,
    first: np.ndarray,
    offsets: np.ndarray,
    played: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    pieces: np.ndarray,
) -> None:
    """Write the piece of each option. `ids` has a row for each game, with the piece on each square at its start."""
    game = -1
    for row in range(len(played)):
        game += first[row]
        for option in range(offsets[row], offsets[row + 1]):
            pieces[option] = ids[game, starts[option]]
        ids[game, ends[played[row]]] = pieces[played[row]]
