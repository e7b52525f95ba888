"""All that an agent may care about in a game, as numbers: the traits of a board and the kinds of move."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from mining.behaviour import Record, Sample, Term
from mining.decisions import Decisions
from whymove.analysis import sequels
from whymove.games import Game
from whymove.games.observer import Observer
from whymove.games.traits import Trait, Whose
from whymove_base.state import State

Moves = tuple[str, ...]  # a line of play from the position that was asked about
Feature = Trait | Term

TACTICS = ("wins", "loses", "gain")  # the facts by which any sound player ranks moves before all else

_SCOPES: tuple[Whose, ...] = "own", "lead", "enemy"  # Where they fit alike, the first is kept.


class Options(NamedTuple):
    """The legal moves of one position. Each array has a row for each move."""

    moves: list[str]
    tactics: np.ndarray  # a number that is higher for a move that comes out better by force
    kinds: np.ndarray  # a column for each of `Features.kinds`


class Event(NamedTuple):
    """A move as an event log has it."""

    side: str
    words: str


class Features:
    """Measures the lines of play from one position.

    Only if `unusual`, the features include those that no built-in agent heeds: most regions, single places, and how
    a move stands to the last ones.
    """

    def __init__(self, game: Game, position: State, unusual: bool = False) -> None:
        self.game, self.unusual = game, unusual
        self.traits, self._observer = self.game.traits(), self.game.observer()
        self._positions: dict[Moves, State] = {(): position}
        self._settled: dict[Moves, State] = {}
        self._options: dict[Moves, Options] = {}
        self._traits: dict[Moves, np.ndarray] = {}
        self._columns = {trait.name: index for index, trait in enumerate(self.traits.counted)}
        # An own agent need not credit its enemy with its own tastes, so each trait comes in every scope.
        self.counted = [
            trait._replace(whose=whose)
            for whose in _SCOPES
            for trait in self.traits.counted
            if _may_be_heeded(trait, whose, unusual)
        ]

    @cached_property
    def kinds(self) -> list[Term]:
        """Where two kinds pass the same test, the first is kept."""
        known, kinds = self.facts_of([()]).facts, dict[tuple, Term]()
        for term in (
            *_kinds(self.game, self._observer, known),
            *self.traits.events,
            *sequels.kinds(self._observer),
        ):
            if term.fact in known:  # Some of the observer's need the whole game so far.
                kinds.setdefault((term.fact, term.test, term.value), term)
        return list(kinds.values())

    @cached_property
    def all(self) -> list[Feature]:
        return [*self.counted, *self.kinds]

    def at(self, line: Moves) -> State:
        if line not in self._positions:
            self._positions[line] = self.at(line[:-1]).play(line[-1])
        return self._positions[line]

    def settled(self, line: Moves) -> State:
        """The end of a line, once any exchange is over."""
        if line not in self._settled:
            self._settled[line] = self.traits.settled(self.at(line))
        return self._settled[line]

    def is_level(self, line: Moves) -> bool:
        """Whether the side to move has a choice, and the material is within a piece of what it was at the start."""
        start, end = self.at(()), self.at(line)
        if len(end.legal_moves()) < min(3, len(start.legal_moves())):
            return False
        before, now = (self.game.tactics().lead(one) or 0 for one in (start, end))
        return abs(before - (now if end.side == start.side else -now)) <= 1

    def options(self, lines: Sequence[Moves]) -> list[Options]:
        """The legal moves at the end of each line."""
        if new := [line for line in dict.fromkeys(lines) if line not in self._options]:
            positions = list(map(self.at, new))
            sample = _sample(self.facts_of(new))
            facts, cuts = sample.record.options.facts, sample.decisions.offsets[1:-1]
            wins, loses, gain = (facts.get(name, np.zeros(len(sample.options))) for name in TACTICS)
            tactics = np.where(wins | loses, 100.0 * (wins - loses), gain)
            kinds = np.column_stack([term.values(sample) for term in self.kinds])
            for line, at, *arrays in zip(
                new, positions, np.split(tactics, cuts), np.split(kinds, cuts), strict=True
            ):
                self._options[line] = Options(list(map(str, at.legal_moves())), *arrays)
        return [self._options[line] for line in lines]

    def sound_replies(self, move: str) -> list[Moves]:
        """The move with each reply that does best by force. Empty if the enemy is not to move."""
        after = self.at((move,))
        if after.outcome() or after.side == self.at(()).side:
            return []
        [replies] = self.options([(move,)])
        return [(move, reply) for reply in compress(replies.moves, replies.tactics == replies.tactics.max())]

    def facts_of(self, lines: Sequence[Moves]) -> Decisions:
        """The facts of each legal move at the end of each line."""
        positions = list(map(self.at, lines))
        moves = self._described(positions)
        facts = dict(moves.facts)
        for whose in sequels.LAST_MOVES if self.unusual else ():
            last = [self._last_move(line, whose) for line in lines]
            before = self._described([one[0] if one else at for one, at in zip(last, positions, strict=True)])
            rows = np.repeat(before.offsets[:-1] + [one[1] if one else 0 for one in last], moves.counts)
            then = {name: values[rows] for name, values in before.facts.items()}
            known = np.repeat(list(map(bool, last)), moves.counts)
            facts |= sequels.facts(self._observer, whose, moves.facts, then, known)
        return Decisions(facts, moves.offsets)

    def _described(self, positions: Sequence[State]) -> Decisions:
        facts = self.game.facts(positions)
        return Decisions({**self._observer.attributes_of(positions), **facts.facts}, facts.offsets)

    @cached_property
    def _history(self) -> list[State]:
        """The positions before the first, as far as they are known."""
        return self._observer.history(self.at(()))[:-1] if self.at(()).moves_played else []

    def _last_move(self, line: Moves, whose: str) -> tuple[State, int] | None:
        """Where the mover or its enemy last moved, and the move's place among the legal ones there."""
        game = [*self._history, *(self.at(line[:ply]) for ply in range(len(line) + 1))]
        for before, after in reversed(list(pairwise(game))):
            if (before.side == game[-1].side) == (whose == "own"):
                return before, list(map(str, before.legal_moves())).index(str(after.last_move))
        return None

    def traits_of(self, lines: Sequence[Moves], roots: Sequence[Moves]) -> np.ndarray:
        """By line and `counted` trait: its count for the side that decides at the line's root.

        The enemy's count is negative. All signs are turned where the enemy made the last move, as a value's are.
        """
        sides = [self.at(root).side for root in roots]
        own, enemy = self._counts(lines, sides), self._counts(lines, list(map(self.game.other, sides)))
        signs = [
            1 if self.at(line[:-1]).side == side else -1 for line, side in zip(lines, sides, strict=True)
        ]
        heeded = np.stack([own, own - enemy, -enemy], axis=1)
        scopes = [_SCOPES.index(trait.whose) for trait in self.counted]
        columns = [self._columns[trait.name] for trait in self.counted]
        return heeded[:, scopes, columns] * np.array(signs, int)[:, None]

    def _counts(self, lines: Sequence[Moves], sides: Sequence[str]) -> np.ndarray:
        if new := [line for line in dict.fromkeys(lines) if line not in self._traits]:
            counts = self.traits.count(list(map(self.settled, new)))
            self._traits |= zip(new, counts, strict=True)
        rows = [
            self._traits[line][self.game.sides.index(side)] for line, side in zip(lines, sides, strict=True)
        ]
        return np.array(rows, int).reshape(len(lines), len(self.traits.counted))

    def kinds_of(self, lines: Sequence[Moves]) -> np.ndarray:
        """By line and kind: whether the last move is of that kind."""
        options = self.options([line[:-1] for line in lines])
        rows = [one.kinds[one.moves.index(line[-1])] for one, line in zip(options, lines, strict=True)]
        return np.array(rows, bool).reshape(len(lines), len(self.kinds))

    def measure(self, feature: Feature, side: str, lines: Sequence[Moves]) -> np.ndarray:
        """For each line: a side's trait at its end, or the number of that side's moves of a kind in it."""
        if isinstance(feature, Trait):
            return self._counts(lines, [side] * len(lines))[:, self._columns[feature.name]]
        steps = [
            [line[: ply + 1] for ply in range(len(line)) if self.at(line[:ply]).side == side]
            for line in lines
        ]
        own = list({step: None for some in steps for step in some})
        is_of_kind = dict(zip(own, self.kinds_of(own)[:, self.kinds.index(feature)].tolist(), strict=True))
        return np.array([sum(map(is_of_kind.__getitem__, some)) for some in steps])

    def traces(self, lines: Iterable[Moves], since: int = 0) -> list[tuple[Event, ...]]:
        """Each line from a ply on, as the events of a plan. A move that is none of them leaves no event."""
        stepped = [[line[: ply + 1] for ply in range(since, len(line))] for line in lines]
        steps = list(dict.fromkeys(step for steps in stepped for step in steps))
        roots = {root: index for index, root in enumerate(dict.fromkeys(step[:-1] for step in steps))}
        sample = _sample(self.game.facts(list(map(self.at, roots))))
        played = [
            sample.decisions.offsets[roots[step[:-1]]]
            + self.at(step[:-1]).legal_moves().index(self.at(step).last_move)
            for step in steps
        ]
        events: dict[Moves, Event] = {}
        for term in self.traits.events if steps else ():
            for index in np.flatnonzero(term.values(sample)[played]):
                events.setdefault(steps[index], Event(self.at(steps[index][:-1]).side, term.words))
        return [tuple(events[step] for step in steps if step in events) for steps in stepped]


def is_material(feature: Feature) -> bool:
    return isinstance(feature, Trait) and feature.name == "pieces"


def is_place(feature: Feature) -> bool:
    return isinstance(feature, Trait) and feature.sort == "place"


def is_kings(feature: Feature) -> bool:
    return feature.name == "kings" if isinstance(feature, Trait) else feature.fact in ("king_gain", "crowns")


def _may_be_heeded(trait: Trait, whose: Whose, unusual: bool) -> bool:
    if trait.is_shared:
        return unusual and whose == "own"
    if not unusual or is_material(trait):
        return whose == "lead" and trait.sort == "usual"
    return whose != "lead" or trait.sort != "place"


def _sample(options: Decisions) -> Sample:
    """Positions in the form that a Term reads. It needs only their legal moves."""
    unknown = np.zeros(len(options), int)
    return Sample(Record(options, unknown, unknown, unknown, unknown, unknown), np.arange(len(options)))


def _kinds(game: Game, observer: Observer, known: Mapping[str, np.ndarray]) -> Iterator[Term]:
    """Every kind of move that the game has words for, save those that only say that a move is good."""
    phrases, measures, _ = game.vocabulary()
    yield from (Term(one.words, one.fact, one.test, one.value) for one in phrases)
    good_play = {term for habit in observer.good_play for term in habit.move}
    yield from (term for term in observer.of_moves if term not in good_play)
    for fact, most, least in measures:
        yield from (Term(most, fact, "highest"), Term(least, fact, "lowest"))
    for one in observer.attributes:
        # An attribute without labels may have very many values, so it gets those of the moves in question.
        for value in one.labels or np.unique(known.get(one.name, [])).tolist() if one.words else ():
            yield Term(one.words.format(one.labels.get(value, value)), one.name, "==", value)
        if one.scale:
            yield from (
                Term(one.scale.lowest, one.name, "lowest"),
                Term(one.scale.highest, one.name, "highest"),
            )
