"""What a search of the explainer's own shows of each move, and the lines that show it.

The default proves wins and losses in any game. A game with material, such as checkers, extends it.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar, NamedTuple, Self

from whymove.common.wording import counted, listed, plural
from whymove.games.lookahead import prove_moves
from whymove.games.notation import opens_with_legal_move
from whymove.games.referee import Referee
from whymove_base.state import Move, Outcome, replay
from whymove_base.verdict import Result

WHOLE_PLIES = 6  # a win or loss this short is shown to its end

_WON = 100  # more than any gain in material
_WORTH = {"win": _WON, "draw": 0, "loss": -_WON}


class Proof(NamedTuple):
    """The result of a move for its player, unless a draw rule comes first."""

    outcome: Result
    plies: int | None  # the move itself included
    source: str  # `search`, or the referee's
    line: tuple[str, ...] = ()  # the best play, if the search kept it


@dataclass(frozen=True)
class MoveFinding:
    """What is known of one move."""

    move: Move
    proof: Proof | None = None
    # In a game with material, the mover's score at depth 1, 2, ...: its gain, or one of the search's wins and losses.
    scores: tuple[int, ...] = ()

    @property
    def gain(self) -> int | None:
        """The material that is won by force. None if the result is proven, or the game has no material."""
        return self.scores[-1] if self.scores and not self.proof else None

    @property
    def worth(self) -> int:
        """What moves are ranked by: the result if it is proven, and else the gain."""
        return _WORTH[self.proof.outcome] if self.proof else self.gain or 0

    @property
    def plies(self) -> int:
        """How long the win or loss takes to come, of the game or of material. 0 if there is none."""
        if self.proof:
            return self.proof.plies or 0
        return self.turning_depth(1 if self.worth > 0 else -1) or 0

    def turning_depth(self, sign: int, beyond: int = 0) -> int | None:
        """The least depth from which the score stays above (1) or below (-1) `beyond`."""
        depth = len(self.scores)
        while depth and sign * (self.scores[depth - 1] - beyond) > 0:
            depth -= 1
        return depth + 1 if depth < len(self.scores) else None


class Phrasing(NamedTuple):
    """The words that claims need from a game."""

    alternates: bool = True  # if not, lengths are given in plies
    move_noun: str = "move"
    draw_rules: str = "a draw rule"
    draw_plies: int | None = None  # a win that takes longer seems to break a draw rule
    draw_note: str = ""  # the sentence that says why it does not

    def name(self, *moves: str, joiner: str = "and") -> str:
        """Moves in a sentence, where bare numbers would run into counts: `e4 and d4`, but `columns 3 and 4`."""
        if not all(map(str.isdecimal, moves)):
            return listed(moves, joiner)
        noun = plural(self.move_noun) if moves[1:] and joiner == "and" else self.move_noun
        return f"{noun} {listed(sorted(moves, key=int), joiner)}"

    def length(self, plies: int, more: bool = False) -> str:
        """`3 moves` of the side that moves last, or `5 plies`."""
        count, noun = ((plies + 1) // 2, "move") if self.alternates else (plies, "ply")
        return counted(count, noun).replace(" ", " more " if more else " ")


@dataclass(frozen=True)
class Line:
    """Moves from a position. The side to move there is "you"."""

    positions: list[Any]  # the start, and the position after each move
    depth: int | None = None  # of the search that chose the moves

    @cached_property
    def moves(self) -> tuple[str, ...]:
        return tuple(str(position.last_move) for position in self.positions[1:])

    @property
    def end(self) -> Any:
        return self.positions[-1]

    @property
    def meets_draw(self) -> bool:
        """Whether the game is drawn on the way."""
        return any((outcome := after.outcome()) and not outcome.winner for after in self.positions[1:])

    def then(self, move: Move | str) -> Self:
        return replace(self, positions=[*self.positions, self.end.play(move)])

    def evidence(self, winning: bool) -> dict[str, Any]:
        """The fields of a claim that this line bears out, with its `story`: the line in words, after its first move."""
        outcome, rest = self.end.outcome(), " ".join(self.moves[1:])
        story = f"after {rest}, {'you have' if winning else f'{outcome.winner} has'} won" if rest else ""
        return {"ending": outcome.reason, "story": story}


class Tactics:
    """Searches any game for wins and losses, and follows a referee's lines."""

    nodes: ClassVar[int] = 8_000  # for one answer

    def __init__(self, phrasing: Phrasing, referee: Referee | None) -> None:
        self.phrasing, self.referee = phrasing, referee

    def lead(self, position: Any) -> int | None:
        """The material by which the side to move is ahead. None in a game without material."""
        return None

    def search(self, position: Any, nodes: int) -> tuple[dict[Move, MoveFinding], int]:
        """The finding on each legal move, and the plies to which all were searched."""
        proofs, depth = _prove_moves(position, nodes)
        findings = {move: MoveFinding(move) for move in position.legal_moves()}
        for move, (result, line) in proofs.items():
            plies = None if result == "draw" else len(line)
            findings[move] = MoveFinding(move, Proof(result, plies, "search", line))
        return findings, depth

    def forcing_line(self, position: Any, finding: MoveFinding, nodes: int, beyond: int = 0) -> Line | None:
        """The play that shows what a move wins or loses, past a gain of `beyond`. None if that lies too far off."""
        proof = finding.proof
        if not proof or not proof.plies or proof.plies > WHOLE_PLIES:
            return None
        line = Line(replay(position, proof.line or [finding.move]))
        while self.referee and proof.source == self.referee.source and not line.end.outcome():
            verdicts = self.referee.judge(line.end)
            line = line.then(max(verdicts, key=lambda move: verdicts[move].merit))
        return line if line.end.outcome() else None

    def main_line(self, position: Any, move: Move, reply: Move, winning: bool) -> Line | None:
        """The referee's best play up to the point of a long win or loss, if the game can name such a point."""
        return None

    def draw_may_come_first(self, position: Any, finding: MoveFinding) -> bool:
        """Whether a draw rule that `search` does not see could forestall what it found."""
        return False

    def is_forced_capture(self, position: Any) -> bool:
        """Whether the only legal move is so because a capture must be taken."""
        return False

    def opens_with_own_move(self, position: Any, moves: str) -> bool:
        """Whether a written list of moves starts with one of the side to move."""
        return opens_with_legal_move(position, moves)

    def drawn_by(self, outcome: Outcome) -> str:
        """The words after "it is drawn by"."""
        return outcome.reason


_prove_moves = lru_cache(maxsize=64)(
    prove_moves
)  # one question about a position is usually followed by others
