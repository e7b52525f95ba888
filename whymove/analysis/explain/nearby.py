"""The nearby positions in which a choice between two moves still arises."""

from collections.abc import Iterator
from itertools import islice

from whymove.games import Game
from whymove.games.edits import Edit
from whymove_base.state import Move, State

_EDITS = 70  # those that the game puts later seldom matter


def without_history(game: Game, position: State) -> State:
    """The position as its edits have it. A checkers FEN, for one, drops the repetitions so far."""
    return game.start(game.describe(position))


def edits_keeping(game: Game, position: State, *moves: Move) -> Iterator[Edit]:
    """The edits after which the game goes on and the moves are still legal, each position once."""
    names, seen = set(map(str, moves)), {game.key(position)}
    for edit in islice(game.edits(position, moves), _EDITS):
        if edit.position.outcome() or not names <= set(map(str, edit.position.legal_moves())):
            continue
        if (key := game.key(edit.position)) not in seen:
            seen.add(key)
            yield edit


class NewTactics:
    """Tells the edits that turn a choice from `worse` to `better` just by offering a capture, a crowning or a win."""

    def __init__(self, game: Game, position: State, worse: str, better: str) -> None:
        self.game, self.worse, self.better = game, worse, better
        self.gain, (self.loss, _) = self._gain(position), self._loss(position, worse)

    def made_by(self, edit: Edit) -> tuple[str, ...]:
        """The line that earns more points at once than it did before the edit, if there is one."""
        if self._gain(edit.position) > self.gain:
            return (self.better,)
        loss, reply = self._loss(edit.position, self.worse)
        is_new = loss > self.loss and loss > self._loss(edit.position, self.better)[0]
        return (self.worse, reply) if is_new else ()

    def _gain(self, position: State) -> int:
        return self.game.reward(position, position.play(self.better))

    def _loss(self, position: State, move: str) -> tuple[int, str]:
        """The most points that a reply to the move earns, and that reply."""
        after = position.play(move)
        replies = [] if after.outcome() or after.side == position.side else after.legal_moves()
        return max(
            ((self.game.reward(after, after.play(reply)), str(reply)) for reply in replies), default=(0, "")
        )
