"""The tiny game with a referee, and two agents. Their processes import this, so it imports little."""

from dataclasses import replace

from tests.tiny import MOVES, Stones, move_wins
from whymove.games.referee import Referee
from whymove_base.verdict import Verdict


class Truth(Referee):
    source, title = "truth", "the truth"

    def judge(self, position):
        moves = position.legal_moves()
        return {
            move: Verdict("win" if move_wins(position.stones, MOVES[move]) else "loss", 1) for move in moves
        }


class RefereedStones(Stones):
    name, referee = "refereed stones", Truth()

    def initial_state(self):
        return replace(super().initial_state(), stones=40)


class Sound:
    def decide(self, position, seed):
        moves = position.legal_moves()
        return next((move for move in moves if move_wins(position.stones, MOVES[move])), moves[0])


class Generous(Sound):
    """Never takes the last stones if it has a choice."""

    def decide(self, position, seed):
        return "one" if position.stones <= 3 else super().decide(position, seed)
