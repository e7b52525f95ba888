"""Asking a study's behaviour model about one position."""

from typing import Any

from whymove.agents.behaviour import BehaviourModel
from whymove.analysis.claims.behaviour import Chance
from whymove_base.state import Move


class Prediction:
    """What a model makes of the legal moves of a position."""

    def __init__(self, model: BehaviourModel, position: Any) -> None:
        self.net, self.moves, self._sample = model.net, position.legal_moves(), model.sample(position)
        self.model = model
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
