"""The rollouts of `hybrid`, recorded, with what its minimax saw at each move."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from whymove.agents.openspiel.rollouts import Meter, Rollouts
from whymove.common.wording import counted, listed
from whymove.games import game_of
from whymove.games.openspiel.adapter import action_numbers, spiel_of
from whymove_base.state import State

_NAMED = 3  # moves in one sentence


@dataclass(frozen=True)
class MinimaxMove:
    """One move of a rollout."""

    minimax: Rollouts
    position: State
    move: str

    @cached_property
    def scores(self) -> dict[str, int]:
        scores = self.minimax.scores(spiel_of(self.position)[1])
        return dict(zip(map(str, self.position.legal_moves()), scores, strict=True))

    @property
    def score(self) -> int:
        return self.scores[self.move]

    @property
    def reason(self) -> str:
        if len(self.scores) == 1:
            return "only move"
        if self.score:
            return "sees a win" if self.score > 0 else "cannot avoid defeat"
        return "avoids defeat" if -1 in self.scores.values() else "no preference"

    def __str__(self) -> str:
        reason, horizon = self.reason, f"within {counted(self.minimax.depth, 'ply')}"
        if reason == "only move":
            return reason
        if reason == "no preference":
            return f"{reason}: no move wins or loses {horizon}"
        if self.score:
            return f"{reason}: {'it wins' if self.score > 0 else 'every move loses'} {horizon}"
        losing = [move for move, score in self.scores.items() if score < 0]
        if len(losing) == len(self.scores) - 1:
            return f"{reason}: every other move loses {horizon}"
        named = listed(losing) if len(losing) <= _NAMED else counted(len(losing), "other move")
        return f"{reason}: {named} {'loses' if len(losing) == 1 else 'lose'} {horizon}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "position": game_of(self.position).describe(self.position),
            "side": self.position.side,
            "move": self.move,
            "reason": self.reason,
            "text": str(self),
            "options": [{"move": move, "score": score} for move, score in self.scores.items()],
        }


class RecordedRollouts(Rollouts):
    """Keeps the minimax moves of each rollout and its result. OpenSpiel does not tell the random moves between."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._actions: list[int] = []
        self._played: dict[tuple[int, ...], tuple[list[int], float]] = {}  # by the history of the start

    def evaluate(self, state: Any) -> list[float]:
        self._actions = []
        returns = super().evaluate(state)
        self._played[tuple(state.history())] = self._actions, returns[state.current_player()]
        return returns

    def step(self, state: Any, player: int) -> tuple[Any, int]:
        child, mover = super().step(state, player)
        self._actions.append(child.history()[-1])
        return child, mover

    def play_out(self, positions: Sequence[State], drawn: bool) -> tuple[tuple[MinimaxMove, ...], str]:
        self.meter = Meter(0)  # the search is over, and explaining it takes no budget
        position, moves, score = positions[-1], [], 0.0
        if not position.outcome():
            path = [
                action_numbers(before)[before.legal_moves().index(after.last_move)]
                for before, after in pairwise(positions)
            ]
            actions, score = self._played[(*spiel_of(positions[0])[1].history(), *path)]
            for action in actions:
                move = position.legal_moves()[action_numbers(position).index(action)]
                moves.append(MinimaxMove(self, position, str(move)))
                position = position.play(move)
        if outcome := position.outcome():
            return tuple(moves), f"{outcome.winner} wins" if outcome.winner else "drawn"
        side = positions[-1].side if score > 0 else game_of(position).other(positions[-1].side)
        return tuple(moves), f"{side} wins in random play" if score else "drawn in random play"
