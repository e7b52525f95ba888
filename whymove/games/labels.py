"""The labels that a study's views give to the moves of one position. A question needs them without pandas."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, ClassVar

from whymove_base.state import Move, replay

if TYPE_CHECKING:
    import pandas as pd

    from whymove.games.game import Game


def paper_label(enemy_move: str, move: str, reward: int) -> str:
    return f"{enemy_move or 'start'} / {move} +{reward}"


class Labels:
    """The labels in a study whose games begin at `start`."""

    coarse_views: ClassVar[Sequence[str]] = ("intent",)  # where the paper's labels have no evidence

    def __init__(self, game: Game, start: Any) -> None:
        self.game, self.start = game, start

    def can_reach(self, position: Any) -> bool:
        """False if the position has more pieces than the study's games ever have."""
        return True

    def fit(self, history: Sequence[Any]) -> bool:
        """Whether the paper's labels mean the same in this game as in the study's."""
        return True

    def cue(self, position: Any) -> str:
        """The enemy's last move, with which the paper's label begins."""
        history = replay(self.game.initial_state(), position.moves_played)[len(self.start.moves_played) :]
        moves = [after.last_move for before, after in pairwise(history) if before.side != position.side]
        return str(moves[-1]) if moves else "start"

    def cues(self, moves: pd.DataFrame) -> list[str]:
        """The `cue` at each row of a move table."""
        return [move or "start" for move in moves["enemy_move"]]

    def paper(self, position: Any) -> dict[Move, str]:
        """The paper's label of each legal move."""
        cue, reward = self.cue(position), self.game.reward
        return {
            move: paper_label(cue, str(move), reward(position, position.play(move)))
            for move in position.legal_moves()
        }

    def coarse(self, position: Any) -> dict[str, dict[Move, str]]:
        """The label of each legal move in each of `coarse_views`."""
        intents = zip(position.legal_moves(), self.game.facts([position]).facts["intent"], strict=True)
        return {"intent": {move: self.game.intents[intent] for move, intent in intents}}

    def forces(self, key: str, side: str) -> str | None:
        """The material of `side` and its enemy in the position with this key. None in a game without material."""
        return None
