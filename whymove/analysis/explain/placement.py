"""The one piece whose square makes the agent's evaluation prefer the futures after its move.

The piece stands on one square in the futures after the move, and on another after the rival. Moving it alone, in
those very boards, must change the evaluation by a chief part of the gap between the moves. Searches from the commonest
boards must then find the same, since an evaluation is blind to tactics.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import product
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from whymove.analysis.explain.futures import likeliest
from whymove.analysis.explain.inquiry import FAINT, MOST, Inquiry
from whymove.analysis.features import Moves
from whymove.games.traits import Piece, Pieces, Shift, Virtue

HORIZONS = (
    6,
    4,
    8,
    2,
    1,
)  # plies, in the order of trial. Values come from far on, but there few futures are alike.
PARTED = 0.3  # the least difference between the shares of two logs that have the piece there
AGREEING = 0.7  # the share of boards, or of other steps, that must bear a finding out
SEARCHED = 3  # boards, with the piece on either square
STEPPED = 2, 4, 6  # plies along the likeliest lines, at which other steps are tried
STEPS = 6  # of those, at least, must bear on a role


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
    line: Moves  # that brings the piece to one of the squares, unless the moves themselves do


class _Suspect(NamedTuple):
    piece: Piece
    instead: int
    plies: int
    has_piece: list[list[bool]]
    pairs: list[
        tuple[Any, Any]
    ]  # for each future in which it can be moved: the board with it on either square
    worth: float
    effect: float  # on the gap, under both halves of the seeds


def placement_of(inquiry: Inquiry, move: str, rival: str, gap: float) -> Placement | None:
    """The first piece that passes, and has a role if any has."""
    pieces = inquiry.features.traits.pieces
    if not (gap > 0 and pieces and inquiry.experimenter.can_evaluate):
        return None
    trial, plain = Trial(inquiry, pieces, (move, rival), gap), None
    for suspect in (one for plies in HORIZONS for one in trial.suspects(plies)):
        role = trial.role(suspect)
        # That it likes the squares of its own move, or dislikes the rival's, says nothing by itself.
        if not role and (plain or {suspect.piece.place, suspect.instead} <= trial.squares_of_moves):
            continue
        if trial.is_borne_out(suspect):
            plain = Placement(*suspect[:4], suspect.worth, role, trial.arrival(suspect))
            if role:
                break
    return plain


class Trial:
    """The tests of the pieces that may put the first of two moves ahead by `gap`."""

    def __init__(self, inquiry: Inquiry, pieces: Pieces, moves: tuple[str, str], gap: float) -> None:
        self.inquiry, self.pieces, self.moves, self.gap = inquiry, pieces, moves, gap
        self.features, self.side = inquiry.features, inquiry.features.at(()).side
        self.likeliest = [likeliest(inquiry.log(move), (move,)) for move in moves]

    def _values(self, boards: Sequence[Any]) -> np.ndarray:
        return np.array(self.inquiry.experimenter.evaluate(boards, self.side))

    def _log(self, move: str, plies: int, half: int | None = None) -> list[Moves]:
        return [line[:plies] for line in self.inquiry.log(move, half)]

    def suspects(self, plies: int) -> list[_Suspect]:
        """The pieces that each make up a chief part of the gap, so many plies on, if together they make up most."""
        logs = [self._log(move, plies) for move in self.moves]
        first, second = (np.mean(self.inquiry.evaluations(log)) for log in logs)
        if first - second < MOST / 2 * self.gap:  # The preference is not in the evaluation yet.
            return []
        located = {line: self.pieces.located(self.features.settled(line)) for line in {*logs[0], *logs[1]}}
        boards = {line: set(pieces.values()) for line, pieces in located.items()}
        found = [self._weighed(*squares, plies, boards) for squares in _typical(logs, located, self.pieces)]
        suspects = sorted(filter(None, found), key=attrgetter("effect"), reverse=True)
        # A square may be set against several others, and counts once.
        is_most = sum({one.piece: one.effect for one in suspects[::-1]}.values()) >= MOST * self.gap
        return [one for one in suspects if is_most and one.effect >= MOST / 2 * self.gap]

    def _weighed(
        self, piece: Piece, other: Piece, plies: int, boards: dict[Moves, set[Piece]]
    ) -> _Suspect | None:
        """Move the piece on every board that has it on either square."""
        halves = [[self._log(move, plies, half) for move in self.moves] for half in (0, 1)]

        def surplus(one: Piece, logs: list[list[Moves]]) -> float:
            first, second = (sum(one in boards[line] for line in log) / len(log) for log in logs)
            return first - second

        if any(min(surplus(piece, logs), -surplus(other, logs)) < PARTED for logs in halves):
            return None
        pairs, gains = dict[Moves, Any](), dict[Moves, float]()
        for start, end, sign in (piece, other, 1), (other, piece, -1):
            lines = [line for line, pieces in boards.items() if start in pieces]
            shifted = (
                self.pieces.shifted(self.features.settled(line), Shift(start.place, end.place))
                for line in lines
            )
            moved = {line: board for line, board in zip(lines, shifted, strict=True) if board}
            changes = self.inquiry.evaluations(list(moved)) - self._values(list(moved.values()))
            gains |= zip(moved, (sign * changes).tolist(), strict=True)
            pairs |= {line: (self.features.settled(line), board)[::sign] for line, board in moved.items()}
        effects = []
        for logs in halves:
            some = np.array([gains[line] for log in logs for line in log if line in gains])
            if len(some) < PARTED * len(logs[0]) or some.mean() < FAINT or (some > 0).mean() < AGREEING:
                return None
            effects.append(float(some.mean() * surplus(piece, logs)))
        logs = [self._log(move, plies) for move in self.moves]
        lines = [line for log in logs for line in log if line in gains]
        has_piece = [[piece in boards[line] for line in log] for log in logs]
        worth = float(np.mean([gains[line] for line in lines]))
        return _Suspect(
            piece, other.place, plies, has_piece, [pairs[line] for line in lines], worth, min(effects)
        )

    def is_borne_out(self, suspect: _Suspect) -> bool:
        """Whether short searches, too, find the square worth a chief part of the gap, on the commonest boards."""
        experimenter, gains = self.inquiry.experimenter, [0.0]

        def value(board: Any) -> float:
            if board.outcome():
                return self._values([board])[0]
            found = experimenter.ask(board, quick=True).chosen.value or 0.0
            return found if board.side == self.side else -found

        with experimenter.budget(2 * SEARCHED):
            gains = [
                value(there) - value(other)
                for (there, other), _ in Counter(suspect.pairs).most_common(SEARCHED)
            ]
        return bool(np.median(gains) >= max(MOST / 2 * self.gap, FAINT))

    def arrival(self, suspect: _Suspect) -> Moves:
        """A likeliest line as far as a later move that brings the piece to one of the squares, if there is one."""
        ends = suspect.piece._replace(place=suspect.instead), suspect.piece
        for line, there in zip(self.likeliest[::-1], ends, strict=True):
            plies = range(min(len(line), max(STEPPED)) + 1)
            has = [there in self.pieces.located(self.features.at(line[:ply])).values() for ply in plies]
            if has[-1] and not has[1]:
                return line[: has.index(True, 2)]
        return ()

    @cached_property
    def squares_of_moves(self) -> set[int]:
        """Those that the two moves themselves empty or fill."""
        lines = (), *zip(self.moves)
        before, *after = (set(self.pieces.located(self.features.at(line)).values()) for line in lines)
        return {piece.place for pieces in after for piece in pieces ^ before}

    def _changes(self, pairs: Sequence[tuple[Any, Any]]) -> np.ndarray:
        """By pair, side and trait: how the first board's count differs, with the sign turned for the enemy's."""
        first, second = np.split(
            self.features.traits.count([*(one for side in zip(*pairs, strict=True) for one in side)]), 2
        )
        return (first - second) * np.where(np.array(self.features.game.sides) == self.side, 1, -1)[:, None]

    @cached_property
    def _stepped(self) -> list[Moves]:
        return list(dict.fromkeys(line[:plies] for line in self.likeliest for plies in STEPPED))

    @cached_property
    def _steps(self) -> tuple[list[set[int]], np.ndarray, np.ndarray]:
        """The squares of each step on those boards, and how it changes the lead in each trait and the evaluation."""
        steps = [
            (set(step), line, after)
            for line in self._stepped
            for step in self.pieces.steps(self.features.settled(line))
            if (after := self.pieces.shifted(self.features.settled(line), step))
        ]
        changes = self._changes([(after, self.features.settled(line)) for _, line, after in steps])
        before = np.array(self.inquiry.evaluations([line for _, line, _ in steps]))
        gains = self._values([after for *_, after in steps]) - before
        return [squares for squares, *_ in steps], changes.sum(axis=1), gains

    def role(self, suspect: _Suspect) -> Role | None:
        """The first of the game's virtues that the square brings about, if other steps show the agent to like it."""
        squares, leads, gains = self._steps
        is_other = np.array([step != {suspect.piece.place, suspect.instead} for step in squares], bool)
        changes = self._changes(list(dict.fromkeys(suspect.pairs)))
        names = [trait.name for trait in self.features.traits.counted]
        for virtue in self.pieces.virtues:
            own = virtue.sign * changes[:, :, names.index(virtue.trait)]
            order = np.sign(virtue.sign * leads[:, names.index(virtue.trait)] * gains)[is_other]
            agreeing, pairs, whose = (
                int((order > 0).sum()),
                int((order != 0).sum()),
                own.mean(axis=0).argmax(),
            )
            is_brought = np.mean((own[:, whose] > 0) & (own.sum(axis=1) > 0)) >= AGREEING
            if is_brought and pairs >= STEPS and agreeing >= AGREEING * pairs:
                return Role(virtue, self.features.game.sides[whose], self._stepped, agreeing, pairs)
        return None


def _typical(
    logs: list[list[Moves]], located: dict[Moves, dict[Hashable, Piece]], pieces: Pieces
) -> Iterator[tuple[Piece, Piece]]:
    """Each piece as it is most typical of the first log and of the second, if that differs by a short way alone.

    Where the logs exchange different pieces, those that are left are set against each other.
    """
    surplus = defaultdict[Hashable, defaultdict[Piece, float]](lambda: defaultdict(float))
    for sign, log in zip((1, -1), logs, strict=True):
        for line, count in Counter(log).items():
            for identity, piece in located[line].items():
                surplus[identity][piece] += sign * count / len(log)
    pairs, wanted, others = list[tuple[Piece, Piece]](), list[Piece](), list[Piece]()
    for shares in surplus.values():
        first, second = max(shares, key=shares.__getitem__), min(shares, key=shares.__getitem__)
        if shares[first] >= PARTED <= -shares[second]:
            pairs.append((first, second))
        elif shares[first] >= PARTED:
            wanted.append(first)
        elif -shares[second] >= PARTED:
            others.append(second)
    for first, second in dict.fromkeys([*pairs, *product(wanted, others)]):
        if first != second == first._replace(place=second.place) and pieces.is_near(
            first.place, second.place
        ):
            yield first, second
