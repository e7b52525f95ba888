"""How far along its futures an evaluation comes to prefer the agent's move, where at first it hardly does."""

from typing import NamedTuple

import numpy as np

from whymove.analysis.explain.futures import likeliest
from whymove.analysis.explain.inquiry import FAINT, MOST, Inquiry
from whymove.analysis.features import Moves

HORIZONS = 4, 6, 8  # plies
AT_FIRST = 1 / 3  # of the gap, at most, which the evaluation sees at once


class Turn(NamedTuple):
    plies: int  # from which the evaluation prefers the move
    lines: tuple[Moves, Moves]  # the likeliest after the move and after the rival, to that depth
    first: tuple[float, float]  # the evaluation just after each move
    later: tuple[float, float]  # and its mean over the futures at that depth


def turn_of(inquiry: Inquiry, move: str, rival: str) -> Turn | None:
    gap = inquiry.gap(move, rival, "value")
    if not (gap and gap > 0 and inquiry.experimenter.can_evaluate):
        return None

    def means(plies: int, half: int | None = None) -> tuple[float, float]:
        logs = ([line[:plies] for line in inquiry.log(one, half)] for one in (move, rival))
        own, other = (float(np.mean(inquiry.evaluations(log))) for log in logs)
        return own, other

    def prefers(values: tuple[float, ...]) -> bool:
        return values[0] - values[1] >= max(first[0] - first[1], 0) + max(MOST * gap, FAINT)

    if (first := means(1))[0] - first[1] > AT_FIRST * gap:
        return None
    turn = None
    for plies in reversed(HORIZONS):  # Once it has turned, it must stay so.
        if not all(prefers(means(plies, half)) for half in (0, 1)):
            break
        own, other = (likeliest(inquiry.log(one), (one,))[:plies] for one in (move, rival))
        # The lines are shown as examples, so they must be fair ones.
        if prefers(tuple(inquiry.evaluations([own, other]))):
            turn = Turn(plies, (own, other), first, means(plies))
    return turn
