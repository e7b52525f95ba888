"""Checking the claims that read a checkers agent's evaluation, by moving the same pieces on the checker's own board."""

from dataclasses import dataclass
from statistics import fmean

from benchmarks.checker.agent import Claim, require
from benchmarks.checker.board import RAYS, Board, captures, distance, place
from benchmarks.checker.experiments import ExperimentChecker, Line
from benchmarks.checker.play import walk
from benchmarks.checker.traits import of_checkers, settled

KINDS = ("square", "steps", "foresight")

_ROUNDING = 1e-3


def shifted(board: Board, start: int, end: int) -> Board | None:
    """None if the square is taken or too far, a man would have to be crowned, or the mover could then capture."""
    cells, piece = list(board.cells), board.cells[start]
    if cells[end] != "." or distance(start, [end]) > 2 or (piece, place(end)[0]) in (("r", 7), ("w", 0)):
        return None
    cells[start], cells[end] = ".", piece
    moved = board._replace(cells="".join(cells))
    return None if captures(moved) else moved


@dataclass
class EvaluationChecker:
    """`check` passes a claim to the method that is named after its kind."""

    tried: ExperimentChecker
    start: Board

    def check(self, claim: Claim) -> None:
        getattr(self, claim["kind"])(claim)

    def _board(self, line: Line) -> Board:
        return settled(walk(self.start, list(line))[-1])

    def _futures(self, move: str, plies: int) -> list[Board]:
        return [self._board(line[:plies]) for line in self.tried.log((move,))]

    def _value(self, board: Board) -> float:
        """For the side that decides."""
        return self.tried.agent.evaluate(board.fen()) * (1 if board.mover == self.start.mover else -1)

    def _gains(self, feature: Claim, wanted: bool, board: Board, other: Board) -> dict[str, int]:
        """By how much the deciding side is better off on one board than on another, in its count and its enemy's."""
        sides = zip(("own", "enemy"), self.tried.sides, (1, -1) if wanted else (-1, 1), strict=True)
        trait = feature["trait"]
        return {
            whose: sign * (of_checkers(board, side, False)[trait] - of_checkers(other, side, False)[trait])
            for whose, side, sign in sides
        }

    def square(self, claim: Claim) -> None:
        moves, square, instead = (claim["move"], claim["rival"]), claim["square"], claim["instead"]
        require(moves[0] == self.tried.answer["chosen"], "the agent chose another move")
        require(claim["is_own"] == (claim["side"] == self.start.side), "it is the other side's piece")
        piece = claim["side"][0].upper() if claim["piece"] == "king" else claim["side"][0]
        if "line" in claim:
            self.tried.expectation(claim)
            there = square if claim["line"][0] == moves[0] else instead
            require(
                walk(self.start, claim["line"])[-1].cells[there] == piece, "the line brings no piece there"
            )
        pairs, shares = [], []
        for move, share in zip(moves, claim["shares"], strict=True):
            boards = self._futures(move, claim["plies"])
            held = sum(board.cells[square] == piece for board in boards)
            require(share == {"held": held, "futures": len(boards)}, f"{held} of {len(boards)} have it")
            shares.append(held / len(boards))
            pairs += [(one, shifted(one, square, instead)) for one in boards if one.cells[square] == piece]
            pairs += [(shifted(one, instead, square), one) for one in boards if one.cells[instead] == piece]
        pairs = [pair for pair in pairs if all(pair)]
        require(shares[0] > shares[1] and bool(pairs), "the square does not speak for the move")
        worth = fmean(self._value(there) - self._value(other) for there, other in pairs)
        require(worth > 0 and abs(worth - claim["worth"]) < _ROUNDING, f"it is worth {worth}")
        require(abs(self.tried.gap(*moves) - claim["gap"]) < _ROUNDING, "the gap is another")
        if feature := claim.get("feature"):
            gains = [self._gains(feature, claim["wanted"], *pair)[feature["whose"]] for pair in set(pairs)]
            require(2 * sum(gain > 0 for gain in gains) > len(gains), "the square does not bring that about")

    def steps(self, claim: Claim) -> None:
        orders = []
        for board in (self._board(tuple(line.split())) for line in claim["boards"]):
            for start in *board.squares("r"), *board.squares("w"):
                for end, _ in RAYS[board.cells[start].lower(), start]:
                    if {start, end} != set(claim["besides"]) and (after := shifted(board, start, end)):
                        gain = sum(self._gains(claim["feature"], claim["wanted"], after, board).values())
                        orders.append(gain * (self._value(after) - self._value(board)))
        agreeing, pairs = sum(order > 0 for order in orders), sum(order != 0 for order in orders)
        require((agreeing, pairs) == (claim["agreeing"], claim["pairs"]), f"it is {agreeing} of {pairs}")
        require(2 * agreeing > pairs, "the agent does not like it")

    def foresight(self, claim: Claim) -> None:
        moves = claim["move"], claim["rival"]
        require(claim["line"][0] in moves, "the line is of another move")
        self.tried.expectation(claim)
        for name, plies in ("first", 1), ("later", claim["plies"]):
            for move, stated in zip(moves, claim[name], strict=True):
                mean = fmean(map(self._value, self._futures(move, plies)))
                require(abs(mean - stated) < _ROUNDING, f"it rates {move} at {mean} after {plies} plies")
        (own, other), (own_later, other_later) = claim["first"], claim["later"]
        require(own_later - other_later > max(2 * (own - other), 0), "the evaluation does not turn")
