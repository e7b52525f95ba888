"""Lines that win or lose pieces: choosing their moves, cutting them at their point, and wording that point."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from itertools import count, pairwise
from typing import Any, Literal, NamedTuple

from checkers import movegen
from checkers.bitboard import Board
from checkers.move import Move
from checkers.position import Position
from checkers.rules import other
from checkers.tables.probe import probe_moves
from search.lookahead import Lookahead
from search.workspace import PIECES
from whymove.common.wording import counted, listed, number, plural, some
from whymove.games.tactics import WHOLE_PLIES, Line

_LONGEST_MAIN_LINE = 60


class Motif(NamedTuple):
    """How a piece is won: what the loser faces once `plies` moves of the line are played."""

    name: Literal["trap", "fork", "squeeze"]
    plies: int
    squares: tuple[int, ...] = ()
    piece: str | None = None  # "man" or "king", of a trap


class CaptureLine(Line):
    """A line that wins or loses pieces."""

    @cached_property
    def victims(self) -> list[tuple[str, ...]]:
        """For each move, "man" or "king" for each piece that it takes."""
        return [kinds_taken(before, after.last_move) for before, after in pairwise(self.positions)]

    @property
    def takes(self) -> tuple[str, ...]:
        return sum(self.victims[::2], ())

    @property
    def gives(self) -> tuple[str, ...]:
        return sum(self.victims[1::2], ())

    @property
    def gain(self) -> int:
        return len(self.takes) - len(self.gives)

    @property
    def ends_game(self) -> bool:
        return not self.positions[-1].legal_moves()

    def to_last_capture(self) -> "CaptureLine":
        last = max((ply for ply, taken in enumerate(self.victims, start=1) if taken), default=1)
        return self if self.ends_game else CaptureLine(self.positions[: last + 1])

    def motif(self) -> Motif | None:
        """Why the loser could not avoid the last capture, if it follows a quiet move that had no safe alternative."""
        plies = len(self.moves) - 2
        if (
            plies < 1
            or self.victims[-2]
            or not self.victims[-1]
            or self.ends_game
            or sum(map(bool, self.victims)) > 1
        ):
            return None
        cornered = self.positions[plies]
        exposed = [
            {piece for reply in cornered.play(move).legal_moves() for piece in reply.captured_pieces}
            for move in cornered.legal_moves()
        ]
        if not all(exposed):
            return None
        own = {piece.id: square for square, piece in cornered.pieces().items() if piece.side == cornered.side}
        last = self.positions[-1].last_move
        if last and (doomed := set(last.captured_pieces).intersection(*exposed)):
            square = min(own[piece] for piece in doomed)
            return Motif("trap", plies, (square,), "king" if cornered.pieces()[square].king else "man")
        attacked = sorted({move.captured[0] for move in threats(cornered)})
        if len(attacked) > 1:
            return Motif("fork", plies, tuple(attacked))
        return Motif("squeeze", plies)

    @property
    def is_taken_at_once(self) -> bool:
        return len(self.moves) == 2 and bool(self.gives) and not self.takes

    def evidence(self, winning: bool) -> dict[str, Any]:
        fields: dict[str, Any] = {"takes": self.takes, "gives": self.gives}
        if self.ends_game:
            reason = self.end.outcome().reason
            return {**fields, "ending": reason, "story": self._ending(winning, reason)}
        motif = self.motif()
        fields |= {"material": self.gain, "depth": self.depth, "motif": motif}
        return {**fields, "stake": self._stake(), "story": self._story(winning, motif)}

    def _stake(self) -> str:
        """Say what is won or lost, as in `loses a man`. A longer line names no king, as the loser may choose."""
        if len(self.moves) == 1 and self.takes:
            return f"takes {pieces(self.takes)}"
        if self.is_taken_at_once:
            return f"loses {pieces(self.gives)} to {self.moves[1]}"
        noun = "piece" if "king" in self.takes + self.gives else "man"
        return f"{'wins' if self.gain > 0 else 'loses'} {some(abs(self.gain), noun)}"

    def _side_has(self, enemy: bool) -> str:
        return f"{other(self.positions[0].side)} has" if enemy else "you have"

    def _ending(self, winning: bool, reason: str) -> str:
        if self.is_taken_at_once and reason == "no pieces":
            return f"{self.moves[1]} takes {_all_of(self.gives)}"
        lack = "no piece" if reason == "no pieces" else "no move"
        return f"{_after(self.moves[1:])}{self._side_has(enemy=winning)} {lack} left"

    def _story(self, winning: bool, motif: Motif | None) -> str:
        """Tell the rest of the line in words. The text is empty if `_stake` says it all."""
        if len(self.moves) == 1 or self.is_taken_at_once or not self.gain:
            return ""
        if motif:
            before, end = self.moves[1 : motif.plies], self.moves[motif.plies :]
            return f"{_after(before)}{self._plight(winning, motif)} ({' '.join(end)})"
        won, lost = (self.takes, self.gives) if winning else (self.gives, self.takes)
        price = "nothing" if not lost else number(len(lost)) if len(set(won + lost)) == 1 else pieces(lost)
        return f"{_after(self.moves[1:])}{self._side_has(enemy=not winning)} taken {pieces(won)} for {price}"

    def _plight(self, winning: bool, motif: Motif) -> str:
        whose = f"{other(self.positions[0].side)}'s" if winning else "your"
        if motif.name == "trap":
            return f"{whose} {motif.piece} on {motif.squares[0]} is trapped"
        if motif.name == "fork":
            return f"{whose} pieces on {listed(motif.squares)} are attacked at once"
        return f"{self._side_has(enemy=winning)} no safe move left"


class TableLine(Line):
    """The tables' best play, up to the capture that puts the winner ahead for good or ends the game."""

    def evidence(self, winning: bool) -> dict[str, Any]:
        start = self.positions[0]
        winner = start.side if winning else other(start.side)
        crowners = [other(after.side) for after in self.positions[1:] if after.last_move.crowns]
        first = crowners[0] if crowners and not start.board[2] else None
        if first == winner:
            course = f"{winner} crowns first and"
        else:
            course = f"{first} crowns first, but {winner}" if first else winner
        opening, wait = " ".join(self.moves[:WHOLE_PLIES]), counted(len(self.moves) // 2, "move")
        story = f"in the main line ({opening} ...) {course} breaks through after {wait}"
        return {"winner": winner, "crowns_first": first, "story": story}


def _after(moves: tuple[str, ...]) -> str:
    return f"after {' '.join(moves)}, " if moves else ""


def _all_of(kinds: tuple[str, ...]) -> str:
    noun = kinds[0] if len(set(kinds)) == 1 else "piece"
    if len(kinds) == 1:
        return f"your last {noun}"
    return f"{'both' if len(kinds) == 2 else f'all {number(len(kinds))} of'} your {plural(noun)}"


def pieces(kinds: tuple[str, ...]) -> str:
    """List pieces by kind, as in `two men and a king`."""
    return listed(some(count, kind) for kind, count in sorted(Counter(kinds).items(), reverse=True))


def lead_of(position: Position) -> int:
    """The pieces by which the side to move is ahead."""
    own, enemy, _ = position.board
    return own.bit_count() - enemy.bit_count()


def kinds_taken(position: Position, move: Move | None) -> tuple[str, ...]:
    if move is None or not move.captured:
        return ()
    pieces = position.pieces()
    return tuple("king" if pieces[square].king else "man" for square in move.captured)


def threats(position: Position) -> list[Move]:
    """The captures that the side not to move would have if it were its turn, the largest first."""
    captures = (move for move in _passed(position).legal_moves() if move.captured)
    return sorted(captures, key=lambda move: -len(move.captured))


def winning_threat(position: Position) -> str | None:
    """The first of the `threats` that would leave its player ahead once the recaptures are over."""
    for move in threats(position):
        line = forcing_line(_passed(position), move, 1)
        if len(line.moves) % 2 if line.ends_game else line.gain > 0:
            return str(move)
    return None


def _passed(position: Position) -> Position:
    return replace(position, board=movegen.pass_turn(*position.board), side=other(position.side), history=())


def forcing_line(position: Position, move: Move, depth: int) -> CaptureLine:
    """The best play after a move in a search of that depth, cut after its last capture.

    Of equally good moves, each side takes the one that also does best a ply less deep. So the loser puts the loss
    off for as long as it can, and the line shows why it is forced.
    """
    search = Lookahead(position.rules, PIECES)

    def scores(board: Board, moves: list[Move], depth: int, near: int) -> list[int]:
        return [
            -search.score(movegen.play(*board, move.code), depth - 1, -near - 1, 1 - near) for move in moves
        ]

    positions = [position, position.play(move)]
    for shallower in range(depth):  # each search leaves behind the best moves for the next one to try first
        score = search.score(positions[-1].board, shallower)
    for left in count(depth - 1, -1):
        board, moves = positions[-1].board, positions[-1].legal_moves()
        settled = any(not move.captured for move in moves) and lead_of(positions[-1]) == score
        if not moves or (left <= 0 and settled):
            break
        moves = [move for move in moves if left > 0 or move.captured]
        best = [
            move for move, got in zip(moves, scores(board, moves, left, score), strict=True) if got >= score
        ]
        sooner = scores(board, best, left - 1, score) if len(best) > 1 else [score]
        positions.append(positions[-1].play(best[sooner.index(max(sooner))]))
        score = -score
    return CaptureLine(positions).to_last_capture()


def main_line(position: Position, move: Move, winning: bool) -> TableLine | None:
    """The tables' best play after a decisive move, until the winner has gained a piece for good or the game ends."""
    positions, gain = [position, position.play(move)], len(move.captured)
    while verdicts := probe_moves(positions[-1]):
        best = max(verdicts, key=lambda move: verdicts[move].merit)
        winner_moves = (len(positions) % 2 == 1) == winning
        if (gain > 0 if winning else gain < 0) and not winner_moves and not best.captured:
            break
        if len(positions) > _LONGEST_MAIN_LINE:
            return None
        gain += len(best.captured) * (1 if len(positions) % 2 else -1)
        positions.append(positions[-1].play(best))
    return TableLine(positions)
