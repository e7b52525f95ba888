"""The one piece whose square makes the agent's evaluation prefer the futures after its move.

The piece stands on one square in the futures after the move, and on another after the rival. Moving it alone, in
those very boards, must change the evaluation by a chief part of the gap between the moves. Searches from the commonest
boards must then find the same, since an evaluation is blind to tactics.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from whymove.analysis.explain.futures import likeliest
from whymove.analysis.explain.inquiry import FAINT, MOST, Inquiry
from whymove.analysis.features import Moves
from whymove.games.traits import Piece, Shift, Virtue

HORIZONS = 6, 4, 2, 1  # plies; the latest that shows a piece is nearest to where the values come from
PARTED = 0.3  # the least difference between the shares of two logs that have the piece there
AGREEING = 0.7  # the share of boards, or of other steps, that must bear a finding out
SEARCHED = 3  # boards, with the piece on either square
STEPPED = 2, 4, 6  # plies along the likeliest lines, at which other steps are tried
STEPS = 6  # other steps, at least, that test a role


class Role(NamedTuple):
    """A trait that the piece's square brings about, and the other steps that show it to be liked."""

    virtue: Virtue
    side: str  # whose count changes
    lines: list[Moves]  # to the boards on which steps were tried
    agreeing: int
    pairs: int


class Placement(NamedTuple):
    piece: Piece  # where the agent wants it
    instead: int  # where it is after the rival
    plies: int
    has_piece: list[list[bool]]  # for each future after the move and after the rival
    worth: float  # the mean change in the evaluation when it alone is moved
    role: Role | None


def placement_of(inquiry: Inquiry, move: str, rival: str) -> Placement | None:
    gap = inquiry.gap(move, rival, "value")
    if not (gap and gap > 0 and inquiry.features.traits.pieces and inquiry.experimenter.can_evaluate):
        return None
    plain = None
    for plies in HORIZONS:
        for found in _Boards(inquiry, (move, rival), plies).placements(gap):
            if found.role:
                return found
            plain = plain or found
    return plain


class _Boards:
    """The futures after two moves, so many plies on, once any exchange is over."""

    def __init__(self, inquiry: Inquiry, moves: tuple[str, str], plies: int) -> None:
        self.inquiry, self.moves, self.plies = inquiry, moves, plies
        self.features, self.side = inquiry.features, inquiry.features.at(()).side
        assert self.features.traits.pieces
        self.pieces = self.features.traits.pieces
        self.logs = [[line[:plies] for line in inquiry.log(move)] for move in moves]
        self.boards = {line: self.features.settled(line) for log in self.logs for line in log}

    @cached_property
    def located(self) -> dict[Moves, dict[Hashable, Piece]]:
        return {line: self.pieces.located(board) for line, board in self.boards.items()}

    def values(self, boards: Sequence[Any]) -> np.ndarray:
        return np.array(self.inquiry.experimenter.evaluate(boards, self.side))

    def placements(self, gap: float) -> Iterator[Placement]:
        first, second = (np.mean(self.inquiry.evaluations(log)) for log in self.logs)
        if first - second < MOST / 2 * gap:  # The preference is not in the evaluation yet.
            return
        found = []
        for piece, instead in self._suspects():
            pairs = self._moved(piece, instead)
            there, other = ([pair[place] for pair in pairs.values()] for place in (0, 1))
            gain = dict(zip(pairs, (self.values(there) - self.values(other)).tolist(), strict=True))
            found.append(
                (min(self._effect(piece, gain, half) for half in (0, 1)), piece, instead, gain, pairs)
            )
        if sum(effect for effect, *_ in found) < MOST * gap:
            return
        for effect, piece, instead, gain, pairs in sorted(found, key=lambda one: -one[0]):
            if effect < MOST / 2 * gap or self._searched(pairs) < max(MOST / 2 * gap, FAINT):
                continue
            role = self._role(piece, instead, list(pairs.values()))
            # That it likes the squares of its own move, or dislikes the rival's, says nothing by itself.
            if role or not {piece.place, instead} <= self._squares_of_moves:
                has_piece = [[self._has(line, piece) for line in log] for log in self.logs]
                worth = np.mean([gain[line] for log in self.logs for line in log if line in gain])
                yield Placement(piece, instead, self.plies, has_piece, float(worth), role)

    def _searched(self, pairs: dict[Moves, tuple[Any, Any]]) -> float:
        """The median of what the square is worth to a short search, on the commonest boards."""
        experimenter, gains = self.inquiry.experimenter, [0.0] * SEARCHED

        def value(board: Any) -> float:
            if board.outcome():
                return self.values([board])[0]
            found = experimenter.ask(board, quick=True).chosen.value or 0.0
            return found if board.side == self.side else -found

        commonest = Counter(pairs[line] for log in self.logs for line in log if line in pairs).most_common(
            SEARCHED
        )
        with experimenter.budget(2 * SEARCHED):
            gains = [value(there) - value(other) for (there, other), _ in commonest]
        return float(np.median(gains))

    def _has(self, line: Moves, piece: Piece) -> bool:
        return piece in self.located[line].values()

    def _suspects(self) -> Iterator[tuple[Piece, int]]:
        """For each piece, the squares that are most typical of the one log and of the other."""
        surplus = defaultdict[Hashable, defaultdict[Piece, float]](lambda: defaultdict(float))
        for sign, log in zip((1, -1), self.logs, strict=True):
            for line, count in Counter(log).items():
                for identity, piece in self.located[line].items():
                    surplus[identity][piece] += sign * count / len(log)
        for shares in surplus.values():
            wanted, other = max(shares, key=shares.__getitem__), min(shares, key=shares.__getitem__)
            if min(shares[wanted], -shares[other]) >= PARTED and wanted.noun == other.noun:
                yield wanted, other.place

    def _moved(self, piece: Piece, instead: int) -> dict[Moves, tuple[Any, Any]]:
        """Each board in which the piece can be moved between the squares: with it on the first, and on the second."""
        pairs = {}
        for line, board in self.boards.items():
            if self._has(line, piece) and (other := self.pieces.shifted(board, Shift(piece.place, instead))):
                pairs[line] = board, other
            elif self._has(line, piece._replace(place=instead)) and (
                other := self.pieces.shifted(board, Shift(instead, piece.place))
            ):
                pairs[line] = other, board
        return pairs

    def _effect(self, piece: Piece, gain: dict[Moves, float], half: int) -> float:
        """What the square adds to the gap between the logs of half the seeds. 0 if they do not bear it out."""
        logs = [[line[: self.plies] for line in self.inquiry.log(move, half)] for move in self.moves]
        first, second = (np.mean([self._has(line, piece) for line in log]) for log in logs)
        gains = np.array([gain[line] for log in logs for line in log if line in gain])
        if first - second < PARTED or len(gains) < PARTED * len(logs[0]) or gains.mean() < FAINT:
            return 0.0
        return float(gains.mean() * (first - second)) if (gains > 0).mean() >= AGREEING else 0.0

    @property
    def _squares_of_moves(self) -> set[int]:
        """Those on which the two moves begin and end."""
        before = self.pieces.located(self.features.at(()))
        return {
            place
            for move in self.moves
            for identity, now in self.pieces.located(self.features.at((move,))).items()
            if now != before[identity]
            for place in (now.place, before[identity].place)
        }

    def _role(self, piece: Piece, instead: int, moved: list[tuple[Any, Any]]) -> Role | None:
        """The first of the game's virtues that the square brings about, if other steps show the agent to like it."""
        traits, sides = self.features.traits, self.features.game.sides
        lines = [likeliest(self.inquiry.log(move), (move,)) for move in self.moves]
        lines = list(dict.fromkeys(line[:plies] for line in lines for plies in STEPPED))
        stepped = [
            (after, board)
            for board in map(self.features.settled, lines)
            for step in self.pieces.steps(board)
            if set(step) != {piece.place, instead} and (after := self.pieces.shifted(board, step))
        ]
        if not stepped:
            return None
        first, second = zip(*moved, *stepped, strict=True)
        changes, gains = traits.count(first) - traits.count(second), self.values(first) - self.values(second)
        # A side's count is good for the agent if the side is its own.
        changes *= np.where(np.array(sides) == self.side, 1, -1)[:, None]
        for virtue in self.pieces.virtues:
            [column] = (index for index, trait in enumerate(traits.counted) if trait.name == virtue.trait)
            own, others = np.split(virtue.sign * changes[:, :, column], [len(moved)])
            order = np.sign(others.sum(axis=1) * gains[len(moved) :])
            agreeing, pairs = int((order > 0).sum()), int((order != 0).sum())
            whose = int(own.mean(axis=0).argmax())
            is_brought = np.mean((own[:, whose] > 0) & (own.sum(axis=1) > 0)) >= AGREEING
            if is_brought and pairs >= STEPS and agreeing >= AGREEING * pairs:
                return Role(virtue, sides[whose], lines, agreeing, pairs)
        return None
