"""Looking a position up in a study: its counts, its nets and its behaviour model."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from whymove.agents.behaviour import BehaviourModel
from whymove.analysis.claims.model import Option
from whymove.analysis.explain.behaviour import Prediction
from whymove.games import Game, game_of
from whymove.games.labels import Labels
from whymove.records.counts import ActivityCounts, Counts, SettingVersion, read_counts
from whymove.records.study import BEHAVIOUR, RULES, Setting
from whymove_base.state import Move

if TYPE_CHECKING:
    from mining.replay import Replayer


class Reading(NamedTuple):
    """A position as one view sees it."""

    view: str
    context: str
    activities: dict[Move, str]  # of every legal move
    tallies: dict[str, ActivityCounts]  # of every activity logged in this context
    net: bool = False  # the tallies are only of activities that the mined net enables now
    left: tuple[Move, ...] = ()  # if the decision rules have narrowed the choice, the moves that they leave


@dataclass(frozen=True)
class Logs:
    """A study's games, seen from one position."""

    setting: Setting
    position: Any
    history: tuple[Any, ...]  # from the first position to this one; empty if that is not known

    def after(self, move: Move | str) -> Logs:
        position = self.position.play(move)
        return Logs(self.setting, position, (*self.history, position) if self.history else ())

    @cached_property
    def game(self) -> Game:
        return game_of(self.position)

    @property
    def side(self) -> str:
        return self.position.side

    @property
    def enemy(self) -> str:
        return self.game.other(self.side)

    @property
    def name(self) -> str:
        return f"{self.setting.study.name}/{self.setting.name}"

    @property
    def has_same_rules(self) -> bool:
        return self.setting.study.plan.rules == self.game.name

    @cached_property
    def labels(self) -> Labels:
        return self.game.labels(self.setting.study.start)

    @cached_property
    def _counts(self) -> Counts:
        return read_counts(self.setting)

    def tallies(self, view: str, context: str) -> dict[str, ActivityCounts]:
        return self._counts.after(self.side, view, context)

    def readings(self, by_net: bool = False) -> Iterator[Reading]:
        """The position in each view, from the paper's to the coarsest."""
        if self.labels.fit(self.history):
            reading = self._reading("paper", self.labels.cue(self.position), self.labels.paper(self.position))
            if by_net and (enabled := self._enabled()):
                allowed = {name: tally for name, tally in reading.tallies.items() if name in enabled}
                yield reading._replace(tallies=allowed, net=True)
            yield reading
        yield self.here
        # These views know little of the board, so a study's decision rules narrow the choice first.
        chances = self.stored_prediction.chance if self.stored_prediction else {}
        left = () if all(chances.values()) else tuple(move for move, chance in chances.items() if chance)
        for view, activities in self.labels.coarse(self.position).items():
            yield self._reading(view, "", activities)._replace(left=left)

    @cached_property
    def here(self) -> Reading:
        moves = {move: str(move) for move in self.position.legal_moves()}
        return self._reading("position", self.game.key(self.position), moves)

    @cached_property
    def finest(self) -> Reading | None:
        """The first reading that has evidence on a legal move."""
        return next((reading for reading in self.readings(by_net=True) if self.options(reading)), None)

    def options(self, reading: Reading) -> tuple[Option, ...]:
        """The legal moves for which a reading has evidence, the most promising first."""
        known = [
            Option(str(move), activity, self._reward(move), *reading.tallies[activity][:2])
            for move, activity in reading.activities.items()
            if activity in reading.tallies and (not reading.left or move in reading.left)
        ]
        return tuple(sorted(known, key=lambda option: option.promise, reverse=True))

    def _reward(self, move: Move) -> int:
        return self.game.reward(self.position, self.position.play(move))

    def _reading(self, view: str, context: str, activities: dict[Move, str]) -> Reading:
        return Reading(view, context, activities, self.tallies(view, context))

    @cached_property
    def model(self) -> BehaviourModel:
        """The behaviour model of the studied agent. A study that stored none has it mined now."""
        return _model(SettingVersion.of(self.setting, BEHAVIOUR, RULES))

    @cached_property
    def stored_prediction(self) -> Prediction | None:
        """What the stored model or decision rules make of the moves, if the studied agent played this side."""
        model = self.setting.stored_behaviour() if self.side in self.setting.study.plan.sides else None
        return Prediction(model, self.position) if model else None

    def _enabled(self) -> frozenset[str]:
        """What the paper's net allows next. A game that is unknown, or has left the net, may be anywhere in it."""
        replayer = self._replayer("paper", "inductive")
        if replayer is None:
            return frozenset()
        steps = pairwise(self.history)
        place = replayer.after(
            [
                self.labels.paper(before)[after.last_move]
                for before, after in steps
                if before.side == self.side
            ]
        )
        return frozenset(place.enabled if self.history and place.fits else replayer.net.activities)

    def _replayer(self, view: str, miner: str) -> Replayer | None:
        path = self.setting.net_path(self.side, view, miner).resolve()
        return _load_net(path, path.stat().st_mtime_ns) if path.is_file() else None


@lru_cache(maxsize=8)
def _model(version: SettingVersion) -> BehaviourModel:
    return version.setting.behaviour()


@lru_cache(maxsize=16)
def _load_net(path: Path, changed: int) -> Replayer:
    # Only an answer that knows the game's history waits for these imports.
    from mining.pnml import read_pnml
    from mining.replay import Replayer

    return Replayer(read_pnml(path))
