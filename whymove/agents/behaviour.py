"""A behaviour model together with its game, so that it can be asked about positions. It needs no pandas."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np

from mining.behaviour import Behaviour, Habit, Sample
from mining.behaviour.modes import net_of
from whymove.games import Game, game_named
from whymove.games.watcher import Watcher
from whymove_base.state import GameOverError, Move, State

if TYPE_CHECKING:
    import pandas as pd


# A watcher remembers the positions that it has seen, which spares replaying a game's facts at every move.
_watcher = lru_cache(maxsize=4)(Watcher)


class Reason(NamedTuple):
    """A habit that tells one move from another."""

    habit: Habit
    mode: str | None  # the place that it holds in, unless it holds everywhere
    log_odds: float  # by which it puts the one ahead of the other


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

    def reasons(self, position: State, move: Move | str, rival: Move | str | None = None) -> list[Reason]:
        """Find the habits that tell a move from its rival.

        Parameters
        ----------
        position : State
        move : Move or str
        rival : Move or str, optional
            By default the likeliest move or, if `move` is as likely as any, the likeliest that is less so.

        Returns
        -------
        list of Reason
            Each has `habit`, `mode` and `log_odds`, which is positive if the habit favours `move`. The habit that
            does most for `move` comes first, and the one that does most against it last. A strict habit stands alone.

        Raises
        ------
        GameOverError
            If there is no legal move.
        ValueError
            If a move is illegal.
        """
        sample, moves = self.sample(position), position.legal_moves()

        def place_of(move: Move | str) -> int:
            return moves.index(position.parse_move(str(move)))

        rivals = None if rival is None else np.full(len(moves), place_of(rival))
        leads = self.net.contrast(sample, rivals).leads[:, place_of(move)].tolist()
        modes = [None] * len(self.net.habits) + [
            place.name for place in self.net.places for _ in place.habits
        ]
        reasons = map(Reason, self.net.all_habits, modes, leads)
        return sorted((one for one in reasons if one.log_odds), key=lambda one: -one.log_odds)

    def __repr__(self) -> str:
        return str(self.net)
