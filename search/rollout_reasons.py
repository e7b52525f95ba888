"""The hybrid's rollouts, played again, with what each move keeps or gains compared with the next best."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from checkers.bitboard import Board
from checkers.move import line_of
from checkers.movegen import pass_turn, play
from checkers.position import Position
from checkers.rules import Side, other
from search.lookahead import Lookahead

if TYPE_CHECKING:
    from search.montecarlo import HybridAgent

_REMEMBERED = 100_000  # positions; rollouts run into each other, so most moves need explaining only once
_NAMED_EQUALS = 3
_SHOWN_BY_OWN_LINE = ("sees a win", "cannot avoid defeat", "wins material", "gains a king")


class Foresight(NamedTuple):
    """The play that minimax expects after a move, and what the mover has gained on the enemy at its end."""

    line: tuple[str, ...]  # starts with the move
    pieces: int
    kings: int


@dataclass(frozen=True)
class MinimaxMove:
    """One move of a rollout."""

    agent: HybridAgent
    position: Position
    move: str

    @cached_property
    def after(self) -> Position:
        return self.position.play(self.move)

    @cached_property
    def scores(self) -> dict[str, float]:
        """Minimax's score of each legal move, for the mover. Beyond 1 or -1 it sees the end of the game."""
        return self.agent.rollout_scores(self.position)

    @property
    def score(self) -> float:
        return self.scores[self.move]

    @property
    def equals(self) -> list[str]:
        """The other moves with the same score. A hash of the position chose among them."""
        return [move for move, score in self.scores.items() if score == self.score and move != self.move]

    @cached_property
    def rival(self) -> str | None:
        """The best of the moves that score less."""
        best = self.score
        worse = [move for move, score in self.scores.items() if score < best]
        return max(worse, key=self.scores.__getitem__, default=None)

    @cached_property
    def reason(self) -> str:
        """One of a few phrases, which the event log uses as activities."""
        if len(self.position.legal_moves()) == 1:
            return "forced capture" if "x" in self.move else "only move"
        if abs(self.score) > 1:
            return "sees a win" if self.score > 0 else "cannot avoid defeat"
        if self.rival is None:
            return "no preference"
        if self.scores[self.rival] < -1:
            return "avoids defeat"
        chosen, rejected = self.foresee(self.move, self.rival)
        if chosen.pieces > rejected.pieces:
            return "wins material" if chosen.pieces > 0 else "avoids losing material"
        if chosen.kings > rejected.kings:
            return "gains a king" if chosen.kings > 0 else "avoids conceding a king"
        return "better position"

    def foresee(self, *moves: str) -> list[Foresight]:
        search = Lookahead(self.position.rules, self.agent.evaluation)
        codes = {str(move): move.code for move in self.position.legal_moves()}
        foresights = []
        for move in moves:
            start = board = self.position.board
            line = [codes[move], *search.line(play(*start, codes[move]), self.agent.minimax_depth - 1)]
            for code in line:
                board = play(*board, code)
            before, after = _lead(start), _lead(pass_turn(*board) if len(line) % 2 else board)
            foresights.append(
                Foresight(line_of(line, self.position.side), after[0] - before[0], after[1] - before[1])
            )
        return foresights

    def evidence(self) -> str:
        if len(self.scores) == 1:
            return ""
        if self.reason == "no preference":
            return f"every move scores {self._scored()}"
        text = (
            self._outcome(self.move) if self.reason in _SHOWN_BY_OWN_LINE else f"it scores {self._scored()}"
        )
        if equals := self.equals:
            named = " and ".join(", ".join(equals).rsplit(", ", 1))
            if len(equals) > _NAMED_EQUALS:
                named = f"{len(equals)} other moves"
            text += f" (as {'does' if len(equals) == 1 else 'do'} {named})"
        return f"{text}, but {self._outcome(self.rival)}" if self.rival else text

    def _scored(self, move: str | None = None) -> str:
        """Two decimals, or four where two would hide the rival's shortfall."""
        close = self.rival and round(self.score, 2) == round(self.scores[self.rival], 2)
        return f"{self.scores[move or self.move]:+z.{4 if close else 2}f}"

    def _outcome(self, move: str) -> str:
        line, score = " ".join(self.foresee(move)[0].line), self.scores[move]
        if abs(score) <= 1:
            return f"{line} scores {self._scored(move)}"
        if move != self.move and abs(self.score) > 1 and self.score * score > 0:
            return f"{line} {'wins later' if score > 0 else 'loses sooner'}"
        return f"{line} {'wins' if score > 0 else 'loses'}"

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.reason, self.evidence())))

    def to_dict(self) -> dict[str, Any]:
        options = [
            {"move": move, "score": score, **foresight._asdict()}
            for (move, score), foresight in zip(self.scores.items(), self.foresee(*self.scores), strict=True)
        ]
        facts = {"fen": self.position.fen(), "side": self.position.side, "move": self.move}
        return facts | {"reason": self.reason, "rival": self.rival, "text": str(self), "options": options}


class Replayer:
    """Minimax plays the same way each time, so the search need keep no record of its rollouts."""

    def __init__(self, agent: HybridAgent) -> None:
        self._agent = agent
        self._known: dict[tuple[Board, Side], MinimaxMove] = {}

    def play_out(self, positions: Sequence[Position], drawn: bool) -> tuple[tuple[MinimaxMove, ...], str]:
        if drawn:
            return (), "drawn"
        if len(self._known) > _REMEMBERED:
            self._known.clear()
        position, moves = positions[-1], []
        for move in self._agent.rollout(position, len(positions) - 1):
            if (key := (position.board, position.side)) not in self._known:
                self._known[key] = MinimaxMove(self._agent, position, move)
            moves.append(self._known[key])
            position = moves[-1].after
        return tuple(moves), _ending(position)


def _ending(position: Position) -> str:
    if not position.legal_moves():
        return f"{other(position.side)} wins"
    if lead := _lead(position.board)[0]:
        return f"{position.side if lead > 0 else other(position.side)} has more pieces"
    return "equal pieces"


def _lead(board: Board) -> tuple[int, int]:
    """The mover's lead in pieces, and in kings."""
    own, enemy, kings = board
    return own.bit_count() - enemy.bit_count(), (own & kings).bit_count() - (enemy & kings).bit_count()
