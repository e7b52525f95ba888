"""A behaviour model together with its game, so that it can be asked about positions. It needs no pandas."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from mining.behaviour import Behaviour, Habit, Sample
from mining.behaviour.modes import net_of
from whymove.games import Game, game_named
from whymove.games.watcher import Watcher
from whymove_base.state import GameOverError, State

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd


# A watcher remembers the positions that it has seen, which spares replaying a game's facts at every move.
_watcher = lru_cache(maxsize=4)(Watcher)


@dataclass(frozen=True, repr=False)
class BehaviourModel:
    """How one player chooses its moves in one game. `net` holds its modes and habits."""

    game: Game
    net: Behaviour

    @classmethod
    def of(cls, game: Game, habits: list[Habit], start: State | None = None) -> Self:
        """The model of mined habits, for games that begin at `start`."""
        about = {"rules": game.name, "plies_before_start": len(start.moves_played) if start else 0}
        return cls(game, replace(net_of(habits), about=about))

    @classmethod
    def mine(
        cls, game: Game, moves: pd.DataFrame, own: np.ndarray, start: State | None = None
    ) -> BehaviourModel:
        """Mine the model of the player whose rows of the move table `own` marks."""
        from mining.behaviour.miner import Split, mine_habits

        watcher = Watcher(game)
        record = watcher.table(moves, start)
        return cls.of(game, mine_habits(Split.of(record, own), watcher.language(record)), start)

    @classmethod
    def read(cls, path: str | Path, rules: Any = None) -> Self:
        """Read a model's JSON or a file of decision rules. By default it is of the game that the file names."""
        net = Behaviour.read(path)
        return cls(game_named(rules or str(net.about.get("rules", "english")), trusted=bool(rules)), net)

    def sample(self, position: State) -> Sample:
        """The decision in this position, after the game so far, in the form that `net` takes."""
        if not position.legal_moves():
            raise GameOverError("the game is over, so there is no move to weigh")
        return _watcher(self.game).position(position, int(self.net.about.get("plies_before_start", 0)))

    def probabilities(self, position: State) -> dict[str, float]:
        """Give each legal move its probability.

        Parameters
        ----------
        position : State
            Its `moves_played` are replayed, to find the mode and the earlier moves that habits speak of.

        Returns
        -------
        dict
            By the move's name, in the order of `legal_moves`. The values sum to 1.

        Raises
        ------
        GameOverError
            If there is no legal move.
        """
        chances = self.net.probabilities(self.sample(position))
        return dict(zip(map(str, position.legal_moves()), chances.tolist(), strict=True))

    def modes(self, position: State) -> list[str]:
        """The names of the places that hold a token in this position."""
        marked = self.net.marking(self.sample(position))[0]
        return [place.name for place, has_token in zip(self.net.places, marked, strict=True) if has_token]

    def reasons(self, position: State) -> dict[str, list[tuple[Habit, float]]]:
        """For each legal move, the habits that tell it from the average move, and the log-odds that each adds."""
        merits = [(habit, merit - merit.mean()) for habit, merit in self.net.merits(self.sample(position))]
        return {
            str(move): sorted(
                ((habit, float(merit[place])) for habit, merit in merits if abs(merit[place]) > 1e-9),
                key=lambda reason: -abs(reason[1]),
            )
            for place, move in enumerate(position.legal_moves())
        }

    def __repr__(self) -> str:
        return str(self.net)
