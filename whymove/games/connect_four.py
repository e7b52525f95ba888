"""Connect Four, the example of a game done fully: notation, facts in players' words, pictures and a referee.

OpenSpiel supplies the rules. A threat is an empty cell that would complete a side's line. Columns count from the
left and rows from the bottom, both from 1.
"""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from html import escape
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from whymove.common.wording import listed, number
from whymove.games import facts, notation
from whymove.games.facts import Measure, Phrase
from whymove.games.openspiel import Action, OpenSpielGame, Position
from whymove.games.referee import Referee, value_table
from whymove.games.remarks import Remark
from whymove_base.arrow import Arrow
from whymove_base.state import Move, Outcome
from whymove_base.verdict import Verdict

if TYPE_CHECKING:
    import pandas as pd

    from mining.rules import Decisions
    from whymove.games.facts import Vocabulary
    from whymove.games.observer import Observer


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

    def _places(self) -> Iterator[tuple[int, int]]:
        return ((column, row) for row in reversed(range(self.height)) for column in range(self.width))

    @cached_property
    def odd_rows(self) -> int:
        return sum(self.cell(column, row) for column, row in self._places() if row % 2 == 0)

    @cached_property
    def lines(self) -> dict[int, set[int]]:
        """The winning lines through each cell."""
        lines = {self.cell(*place): set[int]() for place in self._places()}
        for column, row in self._places():
            for right, up in (1, 0), (0, 1), (1, 1), (1, -1):
                cells = [self.cell(column + step * right, row + step * up) for step in range(self.length)]
                for cell in cells if all(cells) else ():
                    lines[cell].add(sum(cells))
        return lines

    def facts(self, positions: Sequence[Any]) -> Decisions:
        rows = {}
        for position in dict.fromkeys(positions):
            board = Board(self, position.moves_played)
            rows[position] = [board.facts(move.number) for move in position.legal_moves()]
        return facts.decisions_of(Facts._fields, [rows[position] for position in positions])

    def vocabulary(self) -> Vocabulary:
        return facts.vocabulary(OF_MOVES, MEASURES, OF_POSITIONS)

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
        from whymove.games.connect_four_observer import ConnectFourObserver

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
            places = sorted((c + 1, r + 1) for c, r in self._places() if self.cell(c, r) & cells)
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

    # Pictures

    def _discs(self, moves: Iterable[Action]) -> dict[tuple[int, int], str]:
        """The side of the disc in each place, in the order of play."""
        discs, heights = {}, Counter[int]()
        for ply, move in enumerate(moves):
            discs[move.number, heights[move.number]] = self.sides[ply % 2]
            heights[move.number] += 1
        return discs

    def text(self, position: Any, color: bool = False) -> str:
        marks = {"red": "R", "yellow": "Y", None: "."}
        if color:
            marks = {"red": "\x1b[1;31mR\x1b[0m", "yellow": "\x1b[1;33mY\x1b[0m", None: "\x1b[2m.\x1b[0m"}
        discs, columns = self._discs(position.moves_played), range(self.width)
        rows = [
            f"{row + 1:>2} |" + "".join(f" {marks[discs.get((column, row))]} " for column in columns) + "|"
            for row in reversed(range(self.height))
        ]
        names = "   " + "".join(f"{column + 1:>3}" for column in columns)
        return "\n".join([*rows, f"   +{'-' * 3 * self.width}+", names, notation.status(position)])

    def svg(self, position: Any, arrows: Sequence[Arrow] = (), caption: Iterable[str] = ()) -> str:
        """The numbered moves of a line are rings where they land. Other moves are arrows over their columns."""
        line = [arrow for arrow in arrows if arrow.label.isdecimal()]
        played = self._discs(position.moves_played)
        later = self._discs(self.read_moves(position, [arrow.move for arrow in line])[-1].moves_played)
        rings = dict(zip(list(later)[len(played) :], line, strict=True))
        top, width = 44, _CELL * self.width + 24
        bottom = top + _CELL * self.height
        parts = [
            f'<rect x="20" y="{top}" width="{width - 24}" height="{bottom - top}" rx="8" fill="#27496d"/>'
        ]
        for column, row in self._places():
            x, y, place = 20 + _CELL * (column + 0.5), bottom - _CELL * (row + 0.5), (column, row)
            circle = f'<circle cx="{x}" cy="{y}" r="22" fill="{_FILLS[played.get(place)]}"'
            if arrow := rings.get(place):
                dashes = "8 4" if arrow.style == "doubted" else "none"
                ring = f'stroke="{_FILLS[later[place]]}" stroke-width="7" stroke-dasharray="{dashes}"'
                parts += [f"{circle} {ring}/>", _label(x, y, arrow.label, 18)]
            else:
                parts.append(f"{circle}/>")
        for column in range(self.width):
            centre = 20 + _CELL * (column + 0.5)
            parts.append(_label(centre, bottom + 13, str(column + 1), 15))
            over = [arrow for arrow in arrows if arrow not in line and str(arrow.move) == str(column + 1)]
            for index, arrow in enumerate(over):
                x = centre + (index - (len(over) - 1) / 2) * min(22, _CELL // len(over))
                parts += [
                    f'<path d="M{x} 40l-10-18h20z" {_ARROWS[arrow.style]}/>',
                    _label(x, 11, arrow.label),
                ]
        parts += [_label(9, bottom - _CELL * (row + 0.5), str(row + 1)) for row in range(self.height)]
        paragraphs = list(caption) or [notation.status(position)]
        lines = [text for paragraph in paragraphs for text in textwrap.wrap(paragraph, 56)]
        parts += [
            f'<text x="6" y="{bottom + 46 + 19 * n}">{escape(text)}</text>' for n, text in enumerate(lines)
        ]
        width, height = max(width, 416), bottom + 36 + 19 * len(lines)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
            f'height="{height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="13.5">\n'
            f"<title>{notation.status(position)} after {self.describe(position) or 'no move'}</title>\n"
            f'<rect width="{width}" height="{height}" fill="#ffffff"/>\n' + "\n".join(parts) + "\n</svg>\n"
        )


_CELL = 56
_FILLS = {"red": "#d1352b", "yellow": "#f6cf3b", None: "#ffffff"}  # they differ in lightness, not only in hue
_ARROWS = {
    "move": 'fill="#0072b2"',
    "reply": 'fill="#1a1a1a"',
    "doubted": 'fill="none" stroke="#e69f00" stroke-width="2.5"',
}


def _label(x: float, y: float, text: str, size: int = 12) -> str:
    return f'<text x="{x}" y="{y}" dy="0.35em" font-size="{size}" text-anchor="middle">{escape(text)}</text>'


class Solver(Referee):
    """BitBully, with its opening book of 12 plies. A score is 22 less the winner's discs, and negative for a loss."""

    source = "solver"
    title = "the solver"

    def why_not_covered(self, position: Position) -> str | None:
        game: Any = position.rules
        if not game.is_standard:
            return "the solver knows only four in a row on 7 columns and 6 rows"
        if not _installed():
            return "the solver is not installed; add it with pip install bitbully"
        return None

    def why_silent(self, start: Position) -> str | None:
        return self.why_not_covered(start)

    def judge(self, position: Position) -> dict[Move, Verdict]:
        if position.outcome() or not self.covers(position):
            return {}
        scores, verdicts = _scores(_columns(position)), {}
        for move in position.legal_moves():
            if (score := scores[move.number]) > 0:
                verdicts[move] = Verdict("win", 2 * (22 - score - position.ply // 2) - 1)
            elif score < 0:
                verdicts[move] = Verdict("loss", 2 * (22 + score - (position.ply + 1) // 2))
            else:
                verdicts[move] = Verdict("draw")
        return verdicts

    def judge_table(self, moves: pd.DataFrame, start: Any) -> pd.DataFrame:
        """Leave out the plies to the end, which take over ten times as long to find as the results."""
        import numpy as np

        plies, options, after = facts.plies_of(moves) if self.covers(start) else (), [], 0
        positions, played = facts.replay_plies(plies, lambda row: start if plies[row][1] == 1 else None)
        for row, (position, move) in enumerate(zip(positions, played, strict=True)):
            before = _columns(position)
            best = _result(before) if position is start else -after
            after = -_result((*before, move.number), at_least=-best)
            options += [(row, True, after, after, 0), (row, False, best, best, 0)]
            if after == best > -1 and _can_err(before, best):
                options.append((row, False, -1, -1, 0))
        table = value_table(moves, *np.array(options, np.int64).reshape(-1, 5).T)
        table[["plies_before", "plies_after"]] = None
        return table


@cache
def _installed() -> bool:
    return find_spec("bitbully") is not None


@cache
def _engine() -> Any:
    from bitbully import bitbully_core
    from bitbully_databases import BitBullyDatabases

    return bitbully_core.BitBullyCore(BitBullyDatabases.get_database_path("12-ply-dist"))


def _columns(position: Any) -> tuple[int, ...]:
    return tuple(position.state.history())


def _board(columns: Sequence[int]) -> Any:
    from bitbully import bitbully_core

    board = bitbully_core.BoardCore()
    board.play(list(columns))
    return board


@lru_cache(maxsize=4096)
def _scores(columns: tuple[int, ...]) -> list[int]:
    return _engine().scoreMoves(_board(columns))


@lru_cache(maxsize=4096)
def _reaches(columns: tuple[int, ...], result: int) -> bool:
    """Whether the side to move gets at least a draw (0) or a win (1). Such a test is far faster than a score."""
    board = _board(columns)
    if board.hasWin() or not board.movesLeft():
        return result == 0 and not board.hasWin()
    return board.canWin() or _engine().negamax(board, result - 1, result, 0) >= result


def _result(columns: tuple[int, ...], at_least: int = -1) -> int:
    return next((result for result in range(1, at_least, -1) if _reaches(columns, result)), at_least)


def _can_err(columns: tuple[int, ...], best: int) -> bool:
    """Whether some move has a worse result than the best. Those that are quickest to refute are tried first."""
    safe = _board(columns).legalMoves(True, False)
    moves = sorted((c for c in range(7) if columns.count(c) < 6), key=lambda c: (c in safe, -abs(c - 3)))
    return any(_reaches((*columns, column), 1 - best) for column in moves)
