"""What a habit is worth to a model: the log-likelihood that it adds, less the price of its sentence."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from operator import mul

import numpy as np

from mining.behaviour.habit import Habit, Situation, Term
from mining.behaviour.language import Language
from mining.behaviour.logit import Logit, is_surely_positive
from mining.behaviour.modes import InPlace, Machine, events_in, mode_of
from mining.behaviour.record import Sample
from mining.behaviour.situations import Situations

MAX_MACHINES = 2  # nets with a token each

# In log-likelihood; about the logarithm of the number of terms to pick from.
FIRST_COST, FURTHER_COST = 8.0, 4.0
# A longer or harder sentence must explain this much more than a plain one.
PER_TERM, _PER_SECOND_KIND, _PER_DENIAL, PER_MODE = 0.85, 0.85, 0.93, 0.92
PER_VALUE = 0.93  # in a list, such as "square 14 or 19"
_FOR_THE_LAST = 0.04  # the discount on the language's last term, so that a near tie goes to an earlier one
# What a new mode must gain for each chance inside it, and for each decision. An event also marks a stage of the
# game or a kind of position, and so gains a little for any player.
_LEAST_IN_A_MODE, _LEAST_OF_A_MODE = 0.08, 0.006
_WIDESPREAD = 3.5  # standard errors, with each game as one observation


def columns_of(values: np.ndarray, sample: Sample, second: np.ndarray | None) -> list[np.ndarray]:
    """A habit's columns. With two players there are two: what both share, and what the `second` one adds."""
    return [values] if second is None else [values, values * sample.spread(second)]


class Scorer:
    """`groups` are the games of the decisions. In a search for differences, `second` marks the last player's."""

    def __init__(self, sample: Sample, groups: np.ndarray, language: Language) -> None:
        self.sample, self._groups = sample, groups
        # A few games cannot show as much, nor can they with many small groups beside them.
        sizes = np.unique(groups, return_counts=True)[1]
        self._widespread = min(_WIDESPREAD, sizes.sum() / np.linalg.norm(sizes) / 3)
        self.second: np.ndarray | None = None
        self._values: dict[Term | Situation, np.ndarray] = {}
        self._spreads: dict[Situation, np.ndarray] = {}
        self.plainness = {
            term.words: 1 - _FOR_THE_LAST * place / len(terms)
            for terms in (language.moves, language.events)
            for place, term in enumerate(terms)
        }
        self.events = language.events
        self.stages: Sequence[InPlace] | None = ()
        self.machines: set[Machine] = set()
        self.present = Situations(sample, ())  # the modes of the habits so far
        self.good_play: Sequence[Habit] = ()  # the habits of the logit that a search adds to
        self.general: set[tuple[Term, ...]] = set()

    def use(self, stages: Sequence[InPlace] | None) -> None:
        """From now on, also try the places of this net. With None, try no mode at all."""
        self.stages = stages

    def between(self, second: np.ndarray) -> None:
        """From now on, look for what differs between the decisions that `second` marks and the others."""
        self.second = second

    def take_stock(self, habits: Sequence[Habit]) -> None:
        """From now on, score against a model that has these habits."""
        modes = [*(self.stages or ()), *filter(None, map(mode_of, habits))]
        self.machines = {mode.machine for mode in modes}
        self.present = Situations(self.sample, modes)
        self.general = {habit.move for habit in (*self.good_play, *habits) if not habit.when}

    def distinct_terms(self, terms: Sequence[Term]) -> list[Term]:
        """Keep the terms that tell the options of some decision apart, the graded ones last."""
        within = np.ones(self.sample.decisions.offsets[-1] - 1, bool)
        within[self.sample.decisions.offsets[1:-1] - 1] = False
        found: dict[bytes, Term] = {}
        for term in sorted(terms, key=lambda term: term.graded):
            values = term.values(self.sample)
            changes = np.diff(values.view(np.int8) if values.dtype == bool else values) * within
            if changes.any() and (not term.graded or 1 < values.max() < 256):
                # A term and its negation mean the same.
                meaning = (changes * np.sign(changes[(changes != 0).argmax()])).tobytes()
                if found.setdefault(meaning, term) is term:
                    self._values[term] = values
        return list(found.values())

    def of(self, part: Term | Situation) -> np.ndarray:
        if part not in self._values:
            of_move = isinstance(part, Term) and part.of == "move"
            self._values[part] = part.values(self.sample) if of_move else part.holds(self.sample)  # type: ignore[union-attr]
        return self._values[part]

    def values(self, move: Sequence[Term], when: Sequence[Situation]) -> np.ndarray:
        parts = [*map(self.of, move), *map(self.spread, when)]
        return reduce(mul, parts) if parts else np.ones(self.sample.decisions.offsets[-1], bool)

    def spread(self, situation: Situation) -> np.ndarray:
        if situation not in self._spreads:
            self._spreads[situation] = self.sample.spread(self.of(situation))
        return self._spreads[situation]

    def columns(self, habit: Habit) -> list[np.ndarray]:
        return columns_of(self.values(habit.move, habit.when), self.sample, self.second)

    @property
    def parts(self) -> list[slice]:
        """The decisions of each player."""
        if self.second is None:
            return [slice(0, len(self.sample))]
        boundary = len(self.sample) - int(self.second.sum())
        return [slice(0, boundary), slice(boundary, len(self.sample))]

    def gain(self, fit: Logit, habit: Habit) -> tuple[float, list[float]]:
        """The log-likelihood that a habit adds, and a guess at the weights of its columns."""
        columns = self.columns(habit)
        gain, weight = fit.gain(columns[0])
        if self.second is None:
            if habit.when and habit.move in self.general:
                # The model's own weight for these moves will shift, to fit the decisions outside the situation.
                whole = self.values(habit.move, ())
                outside, shift = fit.gain(whole * (columns[0] == 0))
                return gain + outside - fit.gain(whole)[0], [weight - shift]
            return gain, [weight]
        first, second = fit.gain(columns[0] * self.sample.spread(~self.second)), fit.gain(columns[1])
        return first[0] + second[0] - gain, [first[1], second[1] - first[1]]

    def merit(self, fit: Logit, habit: Habit) -> float:
        """The gain, less the price of a longer sentence and of the luck that a wider search has."""
        parts = [*habit.move, *habit.when]
        denials = sum(part.negated and not getattr(part, "opposite", "") for part in parts)
        listed = sum(
            len(term.value) - 1 for term in habit.move if term.span and isinstance(term.value, tuple)
        )
        share = PER_TERM ** (len(parts) - 1) * _PER_SECOND_KIND ** (len(habit.move) - 1)
        share *= _PER_DENIAL**denials * PER_VALUE**listed
        if any(getattr(part, "of", "") in ("own", "enemy") for part in habit.when):
            share *= PER_MODE
        for terms in habit.move, events_in(habit.when, self.events):
            share *= min((self.plainness.get(term.words, 1 - _FOR_THE_LAST) for term in terms), default=1)
        gain = self.gain(fit, habit)[0]
        if mode := mode_of(habit):
            share *= PER_MODE
            if mode.machine not in self.machines:
                if (
                    self.stages is None
                    or len(self.machines) >= MAX_MACHINES
                    or not self._is_distinct(fit, habit, gain)
                ):
                    return -np.inf
                share *= PER_MODE
        return gain * share - FIRST_COST - FURTHER_COST * (len(parts) - 1 + listed)

    def is_widespread(self, fit: Logit, habit: Habit) -> bool:
        """Whether many games bear a habit out. A few long ones can give a great gain to an accident."""
        residuals, variances = (moment[:, 0] for moment in fit.moments([self.values(habit.move, habit.when)]))
        if self.second is not None:
            residuals = residuals * (self.second - variances @ self.second / variances.sum())
        return is_surely_positive(residuals * np.sign(residuals.sum()), self._groups, z=self._widespread)

    def _is_distinct(self, fit: Logit, habit: Habit, gain: float) -> bool:
        """Whether a habit's mode changes the play markedly, and not just surely."""
        means = fit.means(self.values(habit.move, ()))
        chances = (means > 1e-9) & (abs(means - 1) > 1e-9)
        inside = np.count_nonzero(chances & reduce(mul, map(self.of, habit.when)))
        fewer = min(inside, np.count_nonzero(chances) - inside)
        return bool(gain >= max(_LEAST_IN_A_MODE * fewer, _LEAST_OF_A_MODE * len(self.sample)))
