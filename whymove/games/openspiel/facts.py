"""The facts of an OpenSpiel game: those of any game, the move's name, and what it changes in the observation."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np
from open_spiel.python.observation import make_observation

from whymove.games import facts
from whymove.games.facts import Facts, LookaheadFacts, Measure, Phrase, Vocabulary
from whymove.games.openspiel.position import Position

if TYPE_CHECKING:
    from whymove.games.openspiel.game import OpenSpielGame

MOST_NAMED_ACTIONS = 16
MOST_PLANES = 24
_NAMING_GAMES, _NAMING_PLIES = 10, 50


class ObservedFacts(LookaheadFacts):
    """Adds `action`, `changes`, and where they are few, `plays_N` for each action and `plane_N` for each plane."""

    def __init__(self, game: OpenSpielGame) -> None:
        self.game = game
        self.named = _action_names(game) if game.spiel.num_distinct_actions() <= MOST_NAMED_ACTIONS else {}
        self.observes = game.spiel.get_type().provides_observation_tensor
        shape = game.spiel.observation_tensor_shape() if self.observes else []
        self.planes = shape[0] if len(shape) == 3 and shape[0] <= MOST_PLANES else 0
        self.names = (
            *Facts._fields,
            "action",
            *(f"plays_{number}" for number in self.named),
            *(["changes"] if self.observes else []),
            *(f"plane_{plane}" for plane in range(self.planes)),
        )

    def vocabulary(self) -> Vocabulary:
        of_moves, measures = list(facts.OF_MOVES), list(facts.MEASURES)
        for number, name in self.named.items():
            of_moves.append(Phrase(f"plays_{number}", ">=", 1, f"is {name}", f"is not {name}"))
        if self.observes:
            measures.append(
                Measure("changes", "changes the observation most", "changes the observation least")
            )
        for plane in range(self.planes):
            words = f"plane {plane} of the observation"
            measures.append(
                Measure(f"plane_{plane}", f"leaves the most in {words}", f"leaves the least in {words}")
            )
        return Vocabulary(of_moves, measures, facts.OF_POSITIONS)

    def replies(self, position: Position) -> list[int]:
        return position.state.legal_actions()

    def endings(self, position: Position, replies: Sequence[int]) -> dict[int, str | None]:
        reached = zip(replies, map(position.state.child, replies), strict=True)
        return {reply: self.game.outcome_of(state).winner for reply, state in reached if state.is_terminal()}

    def table(self, position: Position) -> np.ndarray:
        moves = position.legal_moves()
        reached = [position.after(move) for move in moves]
        numbers = np.array([move.number for move in moves])
        columns = [self.looked_ahead(position, reached), numbers, numbers[:, None] == list(self.named)]
        if self.observes:
            seen = self._observed([position, *reached], position.state.current_player())
            change = seen[1:] - seen[0]
            columns.append(np.count_nonzero(change, axis=1))
            if self.planes:
                columns.append(change.reshape(len(moves), self.planes, -1).sum(axis=2).round())
        return np.column_stack(columns).astype(np.int32)

    def _observed(self, positions: Sequence[Position], player: int) -> np.ndarray:
        """What one player observes in each position, as a row."""
        observation: Any = make_observation(self.game.spiel)  # a buffer, which threads must not share
        seen = np.empty((len(positions), observation.tensor.size), np.float32)
        for row, position in zip(seen, positions, strict=True):
            observation.set_from(position.state, player)
            row[:] = observation.tensor
        return seen


def _action_names(game: OpenSpielGame) -> dict[int, str]:
    """The names of each action in a few random games, as in `o3 or x3`. Only a legal action is sure to have one."""
    rng, names = Random(0), dict[int, set[str]]()
    for _ in range(_NAMING_GAMES):
        position = game.initial_state()
        while not position.outcome() and position.ply < _NAMING_PLIES:
            for move in (moves := position.legal_moves()):
                names.setdefault(move.number, set()).add(move)
            position = position.after(rng.choice(moves))
    # An action with more names than there are sides means different things in different positions.
    return {number: " or ".join(sorted(names[number])) for number in sorted(names) if len(names[number]) <= 2}
