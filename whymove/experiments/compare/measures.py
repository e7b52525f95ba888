"""How each shadow's decision compares with the main agent's, position by position."""

import json
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby

import numpy as np
import pandas as pd

from whymove.common.threads import in_threads
from whymove.experiments.compare.plan import Plan
from whymove.experiments.compare.record import Row, Shadowed
from whymove.games.referee import Referee
from whymove_base.state import State, replay

# The share of a vector that is spread evenly, since one zero would make a divergence infinite.
SMOOTHING = 0.01
LEAST_GAP = 0.05  # so that a disagreement still ranks when only one of the two agents has values
ESTIMATED = 300  # beyond its proofs, the referee judges the first games, until they hold so many positions

_PLACE = ("main", "game", "ply", "move", "shadow")  # `move` counts the main agent's moves in the game
_COLUMNS = (
    *_PLACE,
    *("agreed", "chance", "divergence", "unevenness", "ranked", "ranked_alike"),
    *("budget_used", "convergence", "main_budget_used", "main_convergence"),
    *("has_values", "covered", "estimated", "thrown_away", "sharpness"),
)


def divergence(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Return KL(first, second) + KL(second, first) in nats, along the last axis."""
    p, q = ((1 - SMOOTHING) * vector + SMOOTHING / vector.shape[-1] for vector in (first, second))
    return ((p - q) * np.log(p / q)).sum(axis=-1)


def rankings(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Count the pairs of moves that both vectors of values put in an order, and those that they put in the same."""
    orders = [np.sign(values[..., :, None] - values[..., None, :]) for values in (first, second)]
    product = orders[0] * orders[1]
    return (abs(product) > 0).sum(axis=(-1, -2)) // 2, (product > 0).sum(axis=(-1, -2)) // 2


def sharpness(values: np.ndarray, choices: np.ndarray) -> np.ndarray:
    """Return the geometric mean of how much each shadow and the main agent (row 0) prefer their own moves."""
    scaled = values / np.fmax.reduce(abs(values), axis=1, initial=1.0)[:, None]  # values in points exceed 1
    shadows = np.arange(1, len(choices))
    mains_gap = scaled[0, choices[0]] - scaled[0, choices[1:]]
    shadows_gap = scaled[shadows, choices[1:]] - scaled[shadows, choices[0]]
    sharp = np.sqrt(np.fmax(mains_gap, LEAST_GAP) * np.fmax(shadows_gap, LEAST_GAP))
    return np.where(choices[1:] == choices[0], np.nan, sharp)


def measure(plan: Plan, games: Sequence[Row], positions: Iterable[Shadowed]) -> pd.DataFrame:
    """Return a row for each position and shadow. What is not known is NaN."""
    blocks, referee = [], plan.game.referee
    mains = len(games) // plan.games
    left = [ESTIMATED / mains if referee and referee.must_estimate(plan.start) else 0] * mains
    for (main, game), choices in groupby(positions, lambda at: (at.main, at.game)):
        record = games[main * plan.games + game - 1]
        course, shadowed = replay(plan.start, record["moves"].split()), list(choices)
        moves_made = np.cumsum([position.side == record["side"] for position in course])
        judge = partial(_thrown_away, referee, left[main] > 0)
        verdicts = in_threads(judge, [course[at.ply - 1] for at in shadowed], shadowed)
        blocks += [
            _measured(at, moves_made[at.ply - 1], *one) for at, one in zip(shadowed, verdicts, strict=True)
        ]
        left[main] -= len(shadowed)
    if not blocks:
        raise ValueError("every move of these games was forced, so there is nothing to compare")
    return pd.DataFrame(np.concatenate(blocks), columns=_COLUMNS).astype(dict.fromkeys(_PLACE, int))


def _measured(at: Shadowed, move: int, basis: str | None, thrown_away: list[bool] | None) -> np.ndarray:
    rows, moves = [at.played, *at.shadows], at.played["moves"].split()
    choices = np.array([moves.index(row["move"]) for row in rows])
    vectors, values = (_vectors(rows, column, len(moves)) for column in ("probabilities", "values"))
    effort = np.array([[row["budget_used"] or "nan", row["convergence"] or "nan"] for row in rows], float)
    columns = (
        *(at.main, at.game, at.ply, move, np.arange(len(at.shadows))),
        *(choices[1:] == choices[0], 1 / len(moves)),
        *(divergence(vectors[0], vectors[1:]), divergence(np.full(len(moves), 1 / len(moves)), vectors[1:])),
        *rankings(values[0], values[1:]),
        *(*effort[1:].T, *effort[0]),
        np.isfinite(values[1:]).any(axis=1),
        *(basis == "proof", basis == "estimate"),
        thrown_away or np.nan,
        sharpness(values, choices),
    )
    return np.column_stack(np.broadcast_arrays(*columns))


def _vectors(rows: Sequence[Row], column: str, size: int) -> np.ndarray:
    missing = json.dumps([None] * size)
    return np.array(json.loads(f"[{','.join(row[column] or missing for row in rows)}]"), float)


def _thrown_away(
    referee: Referee | None, may_estimate: bool, position: State, at: Shadowed
) -> tuple[str | None, list[bool] | None]:
    """Return what the verdicts rest on and, if the position is critical, whether each shadow's move is a blunder."""
    moves = [position.parse_move(row["move"]) for row in at.shadows]
    if referee and referee.covers(position):
        verdicts = referee.judge(position)
        blunders = {move for move, verdict in verdicts.items() if verdict.is_blunder(verdicts.values())}
        return "proof", [move in blunders for move in moves] if blunders else None
    if not (referee and may_estimate):
        return None, None
    estimates = [one for move in moves if (one := referee.estimate(position, move))]
    is_critical = any(one.is_critical for one in estimates)
    return "estimate", [one.fault == "mistake" for one in estimates] if is_critical else None
