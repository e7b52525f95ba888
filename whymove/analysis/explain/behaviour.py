"""Asking a study's behaviour model about one position."""

from typing import Any, NamedTuple

from mining.behaviour import Habit
from whymove.agents.behaviour import BehaviourModel
from whymove.analysis.claims.behaviour import Chance
from whymove_base.state import Move

SLIGHT = 0.1  # in log-odds; a habit that adds less accounts for nothing


class Reason(NamedTuple):
    """A habit that favours one move over another."""

    habit: Habit
    mode: str | None
    log_odds: float


class Prediction:
    """What a model makes of the legal moves of a position."""

    def __init__(self, model: BehaviourModel, position: Any) -> None:
        self.net, self.moves, self._sample = model.net, position.legal_moves(), model.sample(position)
        self.chance = dict(zip(self.moves, self.net.probabilities(self._sample).tolist(), strict=True))
        # Rounding keeps moves that the habits weigh alike in the order of the legal moves.
        self.ranked = sorted(self.moves, key=lambda move: -round(self.chance[move], 9))

    @property
    def chances(self) -> tuple[Chance, ...]:
        return tuple(Chance(str(move), round(self.chance[move], 4)) for move in self.ranked)

    @property
    def modes(self) -> tuple[str, ...]:
        """The marked places that have habits."""
        places = zip(self.net.places, self.net.marking(self._sample)[0], strict=True)
        return tuple(place.name for place, is_marked in places if is_marked and place.habits)

    def contrast(self, move: Move) -> tuple[Move, Move] | None:
        """The likeliest move and this one or, if this is as likely as any, this and the likeliest that is less so."""
        top = self.chance[self.ranked[0]] - 1e-9
        if self.chance[move] < top:
            return self.ranked[0], move
        return next(((move, other) for other in self.ranked if self.chance[other] < top), None)

    def reasons(self, favoured: Move, rival: Move) -> list[Reason]:
        """The habits that put one move ahead of another, the weightiest first. A strict one decides alone."""
        first, second = self.moves.index(favoured), self.moves.index(rival)
        modes = [None] * len(self.net.habits) + [
            place.name for place in self.net.places for _ in place.habits
        ]
        reasons = [
            Reason(habit, mode, float(merit[first] - merit[second]))
            for (habit, merit), mode in zip(self.net.merits(self._sample), modes, strict=True)
        ]
        if strict := [reason for reason in reasons if reason.habit.strict and reason.log_odds]:
            return strict[:1]
        return sorted((one for one in reasons if one.log_odds >= SLIGHT), key=lambda one: -one.log_odds)
