"""Lines that show a finding: choosing their moves, cutting them at their point, and naming that point."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, pairwise

from checkers import movegen
from checkers.bitboard import Board
from checkers.move import Move
from checkers.position import Position
from checkers.rules import other
from checkers.tables.probe import probe_moves
from search.lookahead import Lookahead
from search.workspace import PIECES
from whymove.analysis.explain.analysis import lead_of
from whymove.analysis.explain.claims.proofs import Motif

_LONGEST_MAIN_LINE = 60


@dataclass(frozen=True)
class Line:
    positions: list[Position]  # the start, and the position after each move

    @cached_property
    def moves(self) -> tuple[str, ...]:
        return tuple(str(position.last_move) for position in self.positions[1:])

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

    @property
    def meets_draw(self) -> bool:
        """Whether a draw rule ends the game on the way."""
        return any((outcome := after.outcome()) and not outcome.winner for after in self.positions[1:])

    def then(self, move: Move | str) -> "Line":
        return Line([*self.positions, self.positions[-1].play(move)])

    def to_last_capture(self) -> "Line":
        last = max((ply for ply, taken in enumerate(self.victims, start=1) if taken), default=1)
        return self if self.ends_game else Line(self.positions[: last + 1])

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


def forcing_line(position: Position, move: Move, depth: int) -> Line:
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
    return Line(positions).to_last_capture()


def main_line(position: Position, move: Move, winning: bool) -> Line | None:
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
    return Line(positions)
