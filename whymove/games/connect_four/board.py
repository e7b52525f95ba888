"""The facts of a Connect Four move, and their words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from whymove.games.facts import Measure, Phrase
from whymove.games.openspiel import Action

if TYPE_CHECKING:
    from whymove.games.connect_four import ConnectFour

Place = tuple[int, int]  # a column and a row


class Facts(NamedTuple):
    """One move, seen by the side that makes it. Yes and no are 1 and 0."""

    intent: int  # an index into `ConnectFour.intents`
    wins: int
    loses: int  # the enemy can then win at once
    blocks: int  # it fills a threat of the enemy
    under_threat: int  # it does not win, and the cell above it is a threat of the enemy
    forces: int  # the enemy cannot win at once, and must block
    double_threat: int  # it forces, and the block does not stop the win
    odd_threat: int  # it makes a threat that cannot be played yet, on an odd row
    even_threat: int
    wastes_threat: int  # it plays under an own threat, which the enemy can then block
    open_lines: int  # the lines through its cell that hold no enemy disc
    column: int
    row: int
    off_centre: int  # the columns between it and the centre
    # These are alike for all the moves of a position.
    in_danger: int  # the enemy threatens to win at once
    can_win: int
    own_threats: int
    enemy_threats: int
    options: int


OF_MOVES = (  # "A move that ..."
    Phrase("wins", ">=", 1, "wins at once", "does not win at once"),
    Phrase("loses", ">=", 1, "allows a win at once", "allows no win at once"),
    Phrase("blocks", ">=", 1, "blocks a threat", "blocks no threat"),
    Phrase("under_threat", ">=", 1, "plays under an enemy threat", "does not play under an enemy threat"),
    Phrase("forces", ">=", 1, "forces a block", "forces no block"),
    Phrase("double_threat", ">=", 1, "makes a double threat", "makes no double threat"),
    Phrase("odd_threat", ">=", 1, "makes a threat on an odd row", "makes no threat on an odd row"),
    Phrase("even_threat", ">=", 1, "makes a threat on an even row", "makes no threat on an even row"),
    Phrase("wastes_threat", ">=", 1, "wastes an own threat", "wastes no own threat"),
    Phrase("off_centre", "<=", 0, "plays in the centre column", "avoids the centre column"),
    Phrase("row", "<=", 1, "starts a column", "builds on a disc"),
)
MEASURES = (  # "The move that ..."
    Measure("off_centre", "is farthest from the centre", "is nearest the centre"),
    Measure("open_lines", "lies on the most open lines", "lies on the fewest open lines"),
    Measure("row", "lands highest", "lands lowest"),
    Measure("column", "is farthest right", "is farthest left"),
)
OF_POSITIONS = (  # "When ..."
    Phrase("in_danger", ">=", 1, "the enemy threatens to win at once", "no block is needed"),
    Phrase("can_win", ">=", 1, "a move wins at once", "no move wins at once"),
    Phrase("own_threats", ">=", 1, "it has a threat", "it has no threat"),
    Phrase("enemy_threats", ">=", 1, "the enemy has a threat", "the enemy has no threat"),
)


def discs_of(game: ConnectFour, moves: Iterable[Action]) -> dict[Place, str]:
    """The side of the disc in each place, in the order of play."""
    discs, heights = {}, Counter[int]()
    for ply, move in enumerate(moves):
        discs[move.number, heights[move.number]] = game.sides[ply % 2]
        heights[move.number] += 1
    return discs


class Board:
    """A position as sets of cells, for the side to move. A cell is a bit, and `cell << 1` is the one above it."""

    def __init__(self, game: ConnectFour, moves: Iterable[Action]) -> None:
        self.game, self.heights = game, [0] * game.width
        self.own = self.enemy = self.own_threats = self.enemy_threats = 0
        for move in moves:
            cell = self.landing(move.number)
            threats = self.own_threats | self.threats_made(cell)
            self.own, self.enemy = self.enemy, self.own | cell
            self.own_threats, self.enemy_threats = self.enemy_threats & ~cell, threats & ~cell
            self.heights[move.number] += 1
        self.playable = sum(map(self.landing, range(game.width)))

    def landing(self, column: int) -> int:
        """The cell in which a disc lands, or 0 if the column is full."""
        return self.game.cell(column, self.heights[column])

    def threats_made(self, cell: int) -> int:
        threats = 0
        for line in self.game.lines[cell]:
            if not line & self.enemy and (empty := line & ~(self.own | cell)).bit_count() == 1:
                threats |= empty
        return threats

    def after(self, column: int) -> tuple[int, int]:
        """The mover's threats and the playable cells, once it has played in a column."""
        cell, above = self.landing(column), self.game.cell(column, self.heights[column] + 1)
        return self.own_threats | self.threats_made(cell), self.playable ^ cell | above

    def facts(self, column: int) -> Facts:
        game, cell, row = self.game, self.landing(column), self.heights[column] + 1
        above, lines, (threats, playable) = cell << 1, game.lines[cell], self.after(column)
        wins = any(line & ~self.own == cell for line in lines)
        loses = not wins and bool(self.enemy_threats & playable)
        blocks, under = bool(self.enemy_threats & cell), not wins and bool(self.enemy_threats & above)
        urgent = 0 if wins or loses else threats & playable
        double = urgent.bit_count() > 1 or bool(urgent << 1 & threats)
        waiting = 0 if wins or loses else threats & ~self.own_threats & ~playable
        odd, even = bool(waiting & game.odd_rows), bool(waiting & ~game.odd_rows)
        wastes = bool(urgent & above & self.own_threats) and not double
        off_centre = abs(2 * column + 1 - game.width) // 2
        can_win = wins or bool(self.own_threats & self.playable)
        intents = [wins, can_win, blocks, under, loses, double, bool(urgent), odd, even, not off_centre, True]
        return Facts(
            *(intents.index(True), wins, loses, blocks, under, bool(urgent), double, odd, even, wastes),
            *(sum(not line & self.enemy for line in lines), column + 1, row, off_centre),
            in_danger=bool(self.enemy_threats & self.playable),
            can_win=can_win,
            own_threats=self.own_threats.bit_count(),
            enemy_threats=self.enemy_threats.bit_count(),
            options=self.playable.bit_count(),
        )
