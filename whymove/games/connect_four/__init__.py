"""Connect Four, the example of a game done fully: notation, facts in players' words, pictures and a referee.

OpenSpiel supplies the rules. A threat is an empty cell that would complete a side's line. Columns count from the
left and rows from the bottom, both from 1.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from whymove.common.wording import listed, number
from whymove.games.connect_four import picture
from whymove.games.connect_four.board import MEASURES, OF_MOVES, OF_POSITIONS, Board, Facts
from whymove.games.connect_four.edits import edits
from whymove.games.connect_four.solver import Solver
from whymove.games.edits import Edit
from whymove.games.facts import Vocabulary, decisions_of
from whymove.games.openspiel import OpenSpielGame, Position
from whymove.games.remarks import Remark
from whymove_base.arrow import Arrow
from whymove_base.shading import Shading
from whymove_base.state import Move, Outcome

if TYPE_CHECKING:
    import pandas as pd

    from mining.decisions import Decisions
    from whymove.games.observer import Observer
    from whymove.games.traits import Traits


class ConnectFour(OpenSpielGame):
    short_name = "connect_four"
    sides = ("red", "yellow")
    alternates = True
    move_noun = "column"
    intents: ClassVar[Sequence[str]] = (
        *("win", "miss a win", "block", "play under a threat", "allow a win"),
        *("double threat", "force a block", "odd threat", "even threat", "centre", "other"),
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        given = self.parameters.get
        self.width, self.height, self.length = given("columns", 7), given("rows", 6), given("x_in_row", 4)
        self.is_standard = (self.width, self.height, self.length) == (7, 6, 4)

    # Notation

    def move_name(self, action: int, spelling: str) -> str:
        return str(action + 1)

    def why_illegal(self, position: Position, text: str) -> str:
        if text in map(str, range(1, self.width + 1)):
            return f"column {text} is full"
        return f"{super().why_illegal(position, text)}, counting columns from 1"

    def read_moves(self, position: Any, moves: str | Iterable[Move]) -> list[Any]:
        """Also read a list without spaces, such as `4453`."""
        if isinstance(moves, str) and self.width < 10:
            moves = re.sub(r"(?<=\d)(?=\d)", " ", moves)
        return super().read_moves(position, moves)

    def outcome_of(self, state: Any) -> Outcome:
        winner = super().outcome_of(state).winner
        return Outcome(winner, f"{self.length} in a row" if winner else "a full board")

    # Facts and events

    def cell(self, column: int, row: int) -> int:
        """The bit of a cell, counting from 0, or 0 if it is off the board. A spare bit parts the columns."""
        return 1 << column * (self.height + 1) + row if column < self.width and 0 <= row < self.height else 0

    def places(self) -> Iterator[tuple[int, int]]:
        return ((column, row) for row in reversed(range(self.height)) for column in range(self.width))

    @cached_property
    def odd_rows(self) -> int:
        return sum(self.cell(column, row) for column, row in self.places() if row % 2 == 0)

    @cached_property
    def lines(self) -> dict[int, set[int]]:
        """The winning lines through each cell."""
        lines = {self.cell(*place): set[int]() for place in self.places()}
        for column, row in self.places():
            for right, up in (1, 0), (0, 1), (1, 1), (1, -1):
                cells = [self.cell(column + step * right, row + step * up) for step in range(self.length)]
                for cell in cells if all(cells) else ():
                    lines[cell].add(sum(cells))
        return lines

    @cached_property
    def all_lines(self) -> set[int]:
        return set().union(*self.lines.values())

    def facts(self, positions: Sequence[Any]) -> Decisions:
        rows = {}
        for position in dict.fromkeys(positions):
            board = Board(self, position.moves_played)
            rows[position] = [board.facts(move.number) for move in position.legal_moves()]
        return decisions_of(Facts._fields, [rows[position] for position in positions])

    def vocabulary(self) -> Vocabulary:
        return Vocabulary(OF_MOVES, MEASURES, OF_POSITIONS)

    def events(self, moves: pd.DataFrame) -> pd.Series:
        """Blocks, threats that last, and the mistakes that the next move shows."""
        import pandas as pd

        from whymove.games.views import by_side

        happens = {
            "miss a win": moves["intent"] == "miss a win",
            "block": moves["intent"] == "block",
            "miss a block": moves["intent"] == "allow a win",
            "play under a threat": moves["under_threat"] > 0,
            "waste a threat": moves["wastes_threat"] > 0,
            "double threat": moves["double_threat"] > moves["can_win"],
            "odd threat": moves["odd_threat"] > moves["double_threat"],
            "even threat": moves["even_threat"] > moves["double_threat"],
        }
        return by_side(
            moves, pd.concat(pd.Series(e, moves.index[rows], "str") for e, rows in happens.items())
        )

    def observer(self) -> Observer:
        from whymove.games.connect_four.observer import ConnectFourObserver

        return ConnectFourObserver(self) if self.is_standard else super().observer()

    # Explanations

    @property
    def referee(self) -> Solver:
        return Solver()

    def remarks(self, position: Any, move: Move) -> list[Remark]:
        board, enemy = Board(self, position.moves_played), self.other(position.side)
        fact, cell = board.facts(move.number), board.landing(move.number)
        threats, playable = board.after(move.number)
        urgent, remarks = threats & playable, []

        def remark(kind: str, text: str, cells: int, slight: bool = False) -> None:
            places = sorted((c + 1, r + 1) for c, r in self.places() if self.cell(c, r) & cells)
            where = listed(f"{'in ' if n else ''}column {c} (row {r})" for n, (c, r) in enumerate(places))
            remarks.append(Remark(kind, text.format(where), {"cells": places}, slight=slight))

        if fact.wins:
            remark("connects", f"connects {number(self.length)} in {{}}", cell)
            return remarks
        if missed := board.own_threats & board.playable:
            remark("misses-win", "misses the win in {}", missed)
        if fact.blocks:
            remark("blocks", f"blocks {enemy}'s win in {{}}", cell)
        if unblocked := board.enemy_threats & board.playable & ~cell:
            remark("leaves-threat", f"does not block {enemy}'s win in {{}}", unblocked)
        if fact.under_threat:
            remark("under-threat", f"plays under {enemy}'s threat, which opens {{}}", cell << 1)
        if missed or fact.loses:
            return remarks
        if fact.double_threat:
            remark("double-threat", "makes a double threat, in {}", urgent | urgent << 1 & threats)
        elif fact.wastes_threat:
            remark("wastes-threat", f"wastes your threat in {{}}, which {enemy} can now block", urgent)
        elif fact.forces:
            remark("forces-block", f"threatens to win in {{}}, so {enemy} must block", urgent)
        for parity, rows in ("odd", self.odd_rows), ("even", ~self.odd_rows):
            if (waiting := threats & ~board.own_threats & ~playable & rows) and not fact.double_threat:
                remark(f"{parity}-threat", f"makes an {parity}-row threat for later, in {{}}", waiting)
        if not (remarks or fact.off_centre):
            remark("centre", "plays in the centre", cell, slight=True)
        return remarks

    def edits(self, position: Any, moves: Sequence[Move]) -> Iterator[Edit]:
        return edits(self, position, moves)

    def traits(self) -> Traits:
        from whymove.games.connect_four.traits import traits_of

        return traits_of(self)

    # Pictures

    def text(self, position: Any, color: bool = False) -> str:
        return picture.board_text(self, position, color)

    def svg(
        self,
        position: Any,
        arrows: Sequence[Arrow] = (),
        caption: Iterable[str] = (),
        shading: Sequence[Shading] = (),
    ) -> str:
        return picture.board_svg(self, position, arrows, caption, shading)
