"""Checkers as a `Game`. The modules beside this one load on first use, so that a question needs no pandas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from checkers import pdn, picture
from checkers.facts import INTENTS
from checkers.position import Position
from checkers.rules import STARTS, Rules, rules_named
from whymove.games.checkers import gamefile, movetable, notation
from whymove.games.checkers.labels import CheckersLabels
from whymove.games.game import Game
from whymove.games.gamefile import RecordedGame
from whymove_base.arrow import Arrow
from whymove_base.shading import Shading
from whymove_base.state import Move, replay

if TYPE_CHECKING:
    import pandas as pd

    from mining.decisions import Decisions
    from mining.views import View
    from whymove.games.checkers.features import Choices
    from whymove.games.checkers.referee import Tables
    from whymove.games.edits import Edit
    from whymove.games.facts import Vocabulary
    from whymove.games.observer import Observer
    from whymove.games.remarks import Remark
    from whymove.games.tactics import Tactics
    from whymove.games.traits import Traits


def checkers_game(rules: str | Rules) -> Checkers:
    """Checkers under `english` or `paper` rules, or under your own."""
    return Checkers(rules_named(rules))


@dataclass(frozen=True)
class Checkers(Game):
    rules: Rules

    sides = ("red", "white")
    family = "checkers"
    games_file = "games.pdn"
    columns: ClassVar[Mapping[str, str]] = movetable.COLUMNS
    position_column = "fen"
    cell_patterns: ClassVar[Mapping[str, str]] = gamefile.CELL_PATTERNS
    log_columns = ("ply", "enemy_piece", "enemy_direction", "piece", "direction", "reward", "move")
    intents = INTENTS
    alternates = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", self.rules.name)

    def initial_state(self) -> Position:
        return self.start()

    def start(self, text: str | None = None) -> Position:
        """The position of a FEN, or the start named `3v3` (the default), `6v6` or `12v12`."""
        if text is not None and ":" not in text and text.strip().lower() not in STARTS:
            raise ValueError(f"unknown start {text[:40]!r}; give {', '.join(STARTS)} or a FEN")
        return Position.start(text or "3v3", self.rules)

    def describe(self, position: Any) -> str:
        return position.fen()

    key = describe

    def serialize(self, position: Any) -> str:
        points = position.rules.capture_points, position.rules.crown_points
        return " ".join(map(str, (*points, notation.first_fen(position), *position.moves_played)))

    def deserialize(self, text: str) -> Position:
        capture, crown, fen, *moves = text.split()
        rules = replace(self.rules, capture_points=int(capture), crown_points=int(crown))
        return replay(Position.from_fen(fen, rules), moves)[-1]

    def start_name(self, position: Any) -> str:
        return next((name for name in STARTS if self.start(name).setup == position.setup), position.fen())

    def read_moves(self, position: Any, moves: str | Iterable[Move]) -> list[Any]:
        return notation.play_through(position, notation.split_moves(moves))

    def format_game(self, start: Any, moves: Sequence[str], result: str, tags: Mapping[str, str]) -> str:
        named = {{"red": "Black", "white": "White"}.get(name, name): value for name, value in tags.items()}
        return pdn.format_game(pdn.Game(start, tuple(moves), result, named))

    def read_games(self, path: Path) -> tuple[list[RecordedGame], list[str]]:
        return gamefile.read_games(path)

    def varied_starts(self, start: Any, count: int, seed: int) -> list[Any]:
        from whymove.games.checkers import starts

        return starts.varied_starts(start, count, seed)

    def rows(self, number: int, positions: Sequence[Any], result: str | None = None) -> Iterator[tuple]:
        return movetable.move_rows(number, positions, result)

    def reward(self, before: Any, after: Any) -> int:
        return after.last_move.reward

    def facts(self, positions: Sequence[Any]) -> Decisions:
        from checkers.facts import Facts, facts_of
        from whymove.games.facts import decisions_of

        return decisions_of(Facts._fields, [list(facts_of(position).values()) for position in positions])

    def vocabulary(self) -> Vocabulary:
        from whymove.games.checkers import words
        from whymove.games.facts import Vocabulary

        return Vocabulary(words.OF_MOVES, words.MEASURES, words.OF_POSITIONS)

    def observer(self) -> Observer:
        from whymove.games.checkers.observer import CheckersObserver

        return CheckersObserver(self, self.rules)

    def choices(self, moves: pd.DataFrame, start: Any = None) -> Choices:
        from whymove.games.checkers.features import Choices

        return Choices.of(moves, self.rules)

    def add_facts(self, moves: pd.DataFrame, start: Any = None) -> pd.DataFrame:
        from whymove.games.checkers import features

        return features.add_features(moves, self.rules)

    def events(self, moves: pd.DataFrame) -> pd.Series:
        from whymove.games.checkers import views

        return views.events(moves)

    def views(self) -> Mapping[str, View]:
        from whymove.games.checkers.views import VIEWS

        return VIEWS

    @property
    def referee(self) -> Tables:
        from whymove.games.checkers.referee import Tables

        return Tables()

    def remarks(self, position: Any, move: Move) -> Sequence[Remark]:
        from whymove.games.checkers.remarks import effects

        return effects(position, move)

    def edits(self, position: Any, moves: Sequence[Move]) -> Iterator[Edit]:
        from whymove.games.checkers.edits import edits

        return edits(position, moves)

    def traits(self) -> Traits:
        from whymove.games.checkers.traits import TRAITS

        return TRAITS

    def tactics(self) -> Tactics:
        from whymove.games.checkers.tactics import PHRASING, CheckersTactics

        return CheckersTactics(PHRASING, self.referee)

    def labels(self, start: Any) -> CheckersLabels:
        return CheckersLabels(self, start)

    def text(self, position: Any, color: bool = False) -> str:
        return picture.board_text(position, color)

    def svg(
        self,
        position: Any,
        arrows: Sequence[Arrow] = (),
        caption: Iterable[str] = (),
        shading: Sequence[Shading] = (),
    ) -> str:
        return picture.board_svg(position, arrows, caption, shading)
