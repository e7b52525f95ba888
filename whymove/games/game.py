"""The `Game` interface. Importing it loads neither numba nor pandas."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from whymove.games import gamefile, notation
from whymove.games.edits import Edit, played_otherwise
from whymove.games.labels import Labels
from whymove.games.remarks import Remark, turn_remarks
from whymove_base.arrow import Arrow
from whymove_base.shading import Shading
from whymove_base.state import Move, Outcome, State

if TYPE_CHECKING:
    import pandas as pd

    from mining.decisions import Decisions
    from mining.views import View
    from whymove.games.facts import Choices, Vocabulary
    from whymove.games.observer import Observer
    from whymove.games.referee import Referee
    from whymove.games.tactics import Tactics
    from whymove.games.traits import Traits


class Game(ABC):
    """A two-player game without chance or hidden information.

    A subclass needs `name`, `sides` and `initial_state`. Every other member has a default that works from the
    `State` alone, and a game overrides those for which it has better words or faster code.
    """

    name: str  # what `--rules` takes and a study stores
    sides: tuple[str, str]  # `1-0` is a win of the first
    family: ClassVar[str] = ""  # games of one family share their built-in agents
    fingerprint: str = ""  # a digest of the user's code in this game; empty for a built-in game

    @abstractmethod
    def initial_state(self) -> State:
        """The position that a game starts from unless another is named."""

    def other(self, side: str) -> str:
        """The opponent of `side`."""
        return self.sides[side == self.sides[0]]

    def result(self, outcome: Outcome | None) -> str:
        """The outcome as `1-0`, `0-1` or `1/2-1/2`, or `*` for a game that goes on."""
        if outcome is None:
            return "*"
        return "1/2-1/2" if outcome.winner is None else "1-0" if outcome.winner == self.sides[0] else "0-1"

    # Notation

    games_file: ClassVar[str] = "games.txt"  # the file that `format_game` writes for

    def start(self, text: str | None = None) -> State:
        """The position that `text` names, as `describe` writes it. By default, the initial one."""
        return self.read_moves(self.initial_state(), text or "")[-1]

    def describe(self, position: State) -> str:
        """The text that names a position. By default that is the moves that lead to it."""
        return " ".join(map(str, position.moves_played))

    def start_name(self, position: State) -> str:
        """The shortest text that `start` makes this position from. Empty if it needs none."""
        return self.describe(position)

    def serialize(self, position: State) -> str:
        """A text that holds the position with its whole past, for a game in which `describe` drops some of that."""
        return self.describe(position)

    def deserialize(self, text: str) -> State:
        """The position that `serialize` wrote."""
        return self.start(text)

    def key(self, position: State) -> str:
        """A short text that is the same for the same board and mover, however they were reached."""
        return blake2b(f"{position.side} {position}".encode(), digest_size=8).hexdigest()

    def read_moves(self, position: State, moves: str | Iterable[Move]) -> list[State]:
        """`position`, and the position after each move of a list as people write it."""
        return notation.read_moves(position, moves)

    def format_game(self, start: State, moves: Sequence[str], result: str, tags: Mapping[str, str]) -> str:
        """One game as text. The tags that are named after the sides hold the players."""
        return notation.format_game(
            {**tags, "Rules": self.name, "Start": self.describe(start)}, moves, result
        )

    def read_games(self, path: Path) -> tuple[list[gamefile.RecordedGame], list[str]]:
        """The games of a file that `format_game` wrote, and the cause for each that cannot be read."""
        return gamefile.read_games(self, path)

    def varied_starts(self, start: State, count: int, seed: int) -> list[State]:
        """Level positions a few random moves from `start`, so that the games of a match differ."""
        from whymove.games.lookahead import varied_starts

        return varied_starts(start, count, seed)

    # The move table

    # Every game has `game`, `ply`, `side`, `move`, `reward`, `result` and its `position_column`.
    columns: ClassVar[Mapping[str, str]] = {
        "game": "int64",
        "ply": "int64",
        "side": "str",
        "position": "str",
        "move": "str",
        "reward": "int64",
        "enemy_move": "str",  # the enemy's last move, or empty before its first
        "result": "str",
    }
    position_column: ClassVar[str] = "position"  # holds the `key` of the position before the move
    # What the cells of some columns must match, since a spreadsheet spoils them. Without any, a copy is replayed.
    cell_patterns: ClassVar[Mapping[str, str]] = {}
    log_columns: ClassVar[Sequence[str]] = ("ply", "enemy_move", "reward", "move")  # of a side's event log

    def rows(self, number: int, positions: Sequence[State], result: str | None = None) -> Iterator[tuple]:
        """The move table's rows for game `number`, given all its positions. By default the last tells the result."""
        result = result or self.result(positions[-1].outcome())
        last_moves = dict.fromkeys(self.sides, "")
        for ply, (before, after) in enumerate(pairwise(positions), start=1):
            side, move = before.side, str(after.last_move)
            reward = self.reward(before, after)
            yield number, ply, side, self.key(before), move, reward, last_moves[self.other(side)], result
            last_moves[side] = move

    def reward(self, before: State, after: State) -> int:
        """The points that a move earns its player. By default, 1 for the move that wins."""
        outcome = after.outcome()
        return int(outcome is not None and outcome.winner == before.side)

    # Facts and events

    # What a move is for. The fact `intent` is the index of the first that is true of the move.
    intents: ClassVar[Sequence[str]] = (
        "win",
        "allow a win",
        "block",
        "only move",
        "move again",
        "restrict",
        "other",
    )

    def facts(self, positions: Sequence[State]) -> Decisions:
        """Whole-number facts of each legal move of each position, in the order of `legal_moves`."""
        from whymove.games import facts

        return facts.LookaheadFacts().of(positions)

    def vocabulary(self) -> Vocabulary:
        """The facts in players' words, which habits are put together from."""
        from whymove.games import facts

        return facts.LookaheadFacts().vocabulary()

    def observer(self) -> Observer:
        """What habits may speak of besides the facts: a move's attributes, the events, and what good play is."""
        from whymove.games.observer import Observer

        return Observer(self)

    def choices(self, moves: pd.DataFrame, start: State | None = None) -> Choices:
        """Every legal move at each row of a move table, whose games all begin at `start`."""
        from whymove.games import facts

        return facts.replayed_choices(self, moves, start or self.initial_state())

    def add_facts(self, moves: pd.DataFrame, start: State | None = None) -> pd.DataFrame:
        """The move table with a column for each fact of the move played, and the column `blunder`."""
        from whymove.games import facts

        return facts.add_facts(self, moves, start)

    def events(self, moves: pd.DataFrame) -> pd.Series:
        """What happened, as one side saw it, indexed by row. `moves` has facts, and `own` marks that side's rows."""
        from whymove.games import views

        return views.intent_events(moves)

    def views(self) -> Mapping[str, View]:
        """The views that a study mines, by name. Every game has `paper`, `intent` and `milestones`."""
        from whymove.games import views

        return views.default_views(self.events)

    # Verdicts

    @property
    def referee(self) -> Referee | None:
        """What knows the true result of moves, if anything does."""
        return None

    # Explanations

    alternates: ClassVar[bool] = False  # no side ever moves twice running, so lengths can be given in moves
    move_noun: ClassVar[str] = "move"  # stands before a move whose name is a bare number, as in `column 4`

    def remarks(self, position: Any, move: Move) -> Sequence[Remark]:
        """What a legal move does on the board, in players' words, the weightiest first."""
        return turn_remarks(position, move)

    def edits(self, position: Any, moves: Sequence[Move]) -> Iterator[Edit]:
        """Nearby positions, first those that are likeliest to bear on a choice between `moves`.

        By default, one of the last moves is played otherwise.
        """
        return played_otherwise(self.initial_state(), position)

    def tactics(self) -> Tactics:
        """The search that explanations rest on. By default it proves wins and losses alone."""
        from whymove.games.tactics import Phrasing, Tactics

        return Tactics(Phrasing(self.alternates, self.move_noun), self.referee)

    def traits(self) -> Traits:
        """The words in which futures are told. By default the events are the kinds of move in `vocabulary`."""
        from mining.behaviour import Term
        from whymove.games.traits import Traits

        return Traits([Term(one.words, one.fact, one.test, one.value) for one in self.vocabulary().of_moves])

    def labels(self, start: Any) -> Labels:
        """What `views` call the moves of one position. A game that changes `paper` or `intent` overrides this."""
        return Labels(self, start)

    # Pictures

    def text(self, position: State, color: bool = False) -> str:
        """The board for a terminal, ending in a line that says who is to move."""
        return f"{str(position).rstrip()}\n{notation.status(position)}"

    def svg(
        self,
        position: Any,
        arrows: Sequence[Arrow] = (),
        caption: Iterable[str] = (),
        shading: Sequence[Shading] = (),
    ) -> str:
        """The board as a picture, over the paragraphs of `caption`. By default it shows `text`, and no marks."""
        return notation.text_svg(self.text(position), caption)

    def __str__(self) -> str:
        return self.name
