"""Alpha-beta on the piece count, which deepens until its nodes run out. It takes no seed."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from checkers import movegen
from checkers.move import Move, parse_squares
from checkers.position import Position
from search.lookahead import Lookahead, OutOfNodesError, plies_to_end
from search.tactics import holds_despite_history
from search.workspace import PIECES
from whymove.games.checkers.lines import CaptureLine, TableLine, forcing_line, lead_of, main_line
from whymove.games.checkers.notation import split_moves
from whymove.games.tactics import WHOLE_PLIES, MoveFinding, Phrasing, Proof, Tactics
from whymove_base.state import Outcome

MAX_DEPTH = 20
PHRASING = Phrasing(
    draw_rules="repetition or the 40-move rule",
    draw_plies=movegen.DRAW_PLIES,
    draw_note="Captures or men's moves restart the count of the 40-move rule in time.",
)


class CheckersTactics(Tactics):
    nodes = 400_000

    def lead(self, position: Position) -> int:
        return lead_of(position)

    def search(self, position: Position, nodes: int) -> tuple[dict[Move, MoveFinding], int]:
        findings = dict(_deepen(position, tuple(position.legal_moves()), nodes))
        depth = max(len(finding.scores) for finding in findings.values())
        for move in findings:  # the search knows no draw rule
            if (outcome := position.play(move).outcome()) and not outcome.winner:
                findings[move] = MoveFinding(move, Proof("draw", None, "board"))
        return findings, depth

    def forcing_line(
        self, position: Position, finding: MoveFinding, nodes: int, beyond: int = 0
    ) -> CaptureLine | None:
        move, sign = finding.move, 1 if finding.worth > 0 else -1
        if finding.proof and finding.plies <= WHOLE_PLIES:
            depth: int | None = finding.plies
        else:  # the tables give no scores
            searched = finding if finding.scores else _deepen(position, (move,), nodes // 3)[move]
            depth = searched.turning_depth(sign, beyond)
        return replace(forcing_line(position, move, depth), depth=depth) if depth else None

    def main_line(self, position: Position, move: Move, reply: Move, winning: bool) -> TableLine | None:
        line = main_line(position, move, winning)
        if line and (line.meets_draw or (position.clock and line.moves[1:2] != (str(reply),))):
            return None  # a draw rule makes the winner take another way
        return line

    def draw_may_come_first(self, position: Position, finding: MoveFinding) -> bool:
        # The search looks too few plies ahead for a draw rule to matter once the history is gone.
        if not position.clock or not finding.worth or not (after := position.play(finding.move)).clock:
            return False
        # A capture or a man's move wipes the history out, and the next move may have to be one.
        if not any(movegen.is_reversible(after.board[2], reply.code) for reply in after.legal_moves()):
            return False
        return not holds_despite_history(after, finding.plies - 1)

    def is_forced_capture(self, position: Position) -> bool:
        return bool(position.legal_moves()[0].captured) and position.rules.must_capture

    def opens_with_own_move(self, position: Position, moves: str) -> bool:
        if not (written := split_moves(moves)):
            return False
        piece = position.pieces().get(parse_squares(written[0])[0])
        return piece is None or piece.side == position.side

    def drawn_by(self, outcome: Outcome) -> str:
        return "repetition" if outcome.reason == "repetition" else "the 40-move rule"


@lru_cache(maxsize=64)  # one question about a position is usually followed by others
def _deepen(position: Position, moves: tuple[Move, ...], nodes: int) -> Mapping[Move, MoveFinding]:
    """Search the moves equally deep, one ply more at a time. A move drops out once its result is proven."""
    search = Lookahead(position.rules, PIECES, nodes)
    lead = lead_of(position)
    boards = {move: movegen.play(*position.board, move.code) for move in moves}
    findings = {move: MoveFinding(move) for move in moves}

    def deeper(finding: MoveFinding, depth: int) -> MoveFinding:
        # The score seldom changes from one depth to the next, and a narrow window confirms that cheaply.
        guess = -(lead + (finding.scores or (0,))[-1])
        score = search.score(boards[finding.move], depth - 1, guess - 1, guess + 1)
        if score != guess:
            score = search.score(boards[finding.move], depth - 1)
        if plies := plies_to_end(score, depth):
            proof = Proof("loss" if score > 0 else "win", plies, "search")
            return MoveFinding(finding.move, proof, (*finding.scores, -score))
        return MoveFinding(finding.move, None, (*finding.scores, -score - lead))

    try:
        for depth in range(1, MAX_DEPTH + 1):
            findings |= {
                move: deeper(finding, depth) for move, finding in findings.items() if not finding.proof
            }
    except OutOfNodesError:
        pass
    return findings
