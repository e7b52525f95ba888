"""What a king is worth in men, from games that start with random material."""

from collections.abc import Sequence
from math import nan, sqrt
from random import Random

import numpy as np
from scipy.special import expit

from checkers.bitboard import SQUARES, bits_of
from checkers.fen import Setup, format_fen
from checkers.position import Position
from whymove.common.intervals import Share, Z
from whymove.games.checkers.starts import is_quiet

_FEWEST_PIECES, _MOST_PIECES = 3, 6
_FEWEST_GAMES = 30
_RIDGE = 0.01  # keeps the fit finite when material decides every game
_HALVES = (SQUARES[:16], SQUARES[16:])


def pieces_drawn(start: Position) -> tuple[int, int]:
    """Return the two numbers of pieces that a side can have. Large armies cannot be scattered without captures."""
    most = min(_MOST_PIECES, max(_FEWEST_PIECES, *(side.bit_count() for side in start.board[:2])))
    return most - 1, most


def random_material(start: Position, rng: Random) -> Position:
    """Make a random quiet position under the start's rules, with men in their own half and kings anywhere."""
    sizes = [rng.choice(pieces_drawn(start)) for _ in _HALVES]
    crowned = [rng.randint(0, size) for size in sizes]
    while True:
        red, white = (
            rng.sample(half, size - kings) for half, size, kings in zip(_HALVES, sizes, crowned, strict=True)
        )
        kings = rng.sample([square for square in SQUARES if square not in red + white], sum(crowned))
        red, white = red + kings[: crowned[0]], white + kings[crowned[0] :]
        setup = Setup("red", bits_of(red), bits_of(white), bits_of(kings))
        if is_quiet(position := Position.from_fen(format_fen(setup), start.rules)):
            return position


def advantage(position: Position) -> tuple[int, int]:
    """Return red's lead in men and in kings."""
    _, red, white, kings = position.setup
    men_lead, kings_lead = ((red & kind).bit_count() - (white & kind).bit_count() for kind in (~kings, kings))
    return men_lead, kings_lead


def king_in_men(advantages: Sequence[tuple[int, int]], scores: Sequence[float]) -> Share:
    """Estimate a king's worth: the ratio of its weight to a man's in a logistic regression of red's scores.

    Parameters
    ----------
    advantages : sequence of (int, int)
        Red's lead in men and in kings at the start of each game.
    scores : sequence of float
        Red's score in each game.

    Returns
    -------
    Share
        The ratio with Fieller's 95% interval. It is NaN if there are under 30 games, or if they do not show that
        a man is worth something, since then no ratio can be ruled out.
    """
    if len(scores) < _FEWEST_GAMES:
        return Share(nan, nan, nan)
    leads = np.column_stack([advantages, np.ones(len(scores))])  # the last is for moving first
    weights, ridge = np.zeros(3), _RIDGE * np.eye(3)
    for _ in range(50):  # Newton's method
        expected = expit(leads @ weights)
        errors = np.asarray(scores) - expected
        inverse = np.linalg.inv(leads.T * (expected * (1 - expected)) @ leads + ridge)
        weights += inverse @ (leads.T @ errors - ridge @ weights)
    # The sandwich estimator is used because draws make scores vary less than wins and losses would.
    covariance = Z**2 * inverse @ (leads.T * errors**2 @ leads + ridge) @ inverse
    man, king, _ = weights.tolist()
    (square, cross), (_, constant) = (np.outer([man, king], [man, king]) - covariance[:2, :2]).tolist()
    if man <= 0 or square <= 0:
        return Share(nan, nan, nan)
    spread = sqrt(max(0, cross**2 - square * constant))
    return Share(king / man, (cross - spread) / square, (cross + spread) / square)
