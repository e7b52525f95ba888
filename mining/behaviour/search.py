"""The search for habits: forward selection of conjunctions in a conditional logit.

A scan gives the score test of every pair of a situation and a kind of move, as two matrix products. The best pairs
are grown by further terms, and go into the model by their exact gain. At the end each habit is taken out in turn,
and replaced by the best of its neighbours, so that a near miss gives way to the habit that it stood in for.

Given two players, the same search looks for the habits whose weight differs between them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from operator import mul

import numpy as np

from mining.behaviour import kernels
from mining.behaviour.habit import Habit, Situation, Term
from mining.behaviour.logit import Logit
from mining.behaviour.modes import Mode, mode_of, possible_modes
from mining.behaviour.record import Sample

MAX_MODES = 2

_MOST_TERMS = 3  # in a habit, and at most two each of the move and of the situation
_FIRST_COST, _FURTHER_COST = (
    8.0,
    4.0,
)  # in log-likelihood; about the logarithm of the number of terms to pick from
# A longer or harder sentence must explain this much more than a plain one.
_PER_TERM, _PER_SECOND_KIND, _PER_DENIAL, _PER_MODE = 0.85, 0.85, 0.93, 0.92
_FOR_THE_LAST = 0.04  # the discount on the language's last term, so that a near tie goes to an earlier one
_ABSENT = 0.25  # of a habit's strength elsewhere
_KEPT = 0.9  # of a habit's gain, by a plainer one that replaces it
_SEEDS = 12  # from each scan
_GROWN = 4  # of those
_TRIED = 3  # of the best further terms by their score
_STALE = 0.3  # of a scan's best gain; below that it is time to scan again


@dataclass(frozen=True)
class Language:
    """What habits may be made of. Of terms that mean the same, the earlier is used."""

    moves: Sequence[Term]
    situations: Sequence[Term]
    events: Sequence[Term]  # of the `own` or `enemy` side; they begin and end modes
    good_play: Sequence[Habit]  # each with the sign of its weight


def columns_of(values: np.ndarray, sample: Sample, second: np.ndarray | None) -> list[np.ndarray]:
    """A habit's columns. With two players there are two: what both share, and what the `second` one adds."""
    return [values] if second is None else [values, values * sample.spread(second)]


class Search:
    """`second` marks the second player's decisions, if the search is for differences. They come last."""

    def __init__(self, sample: Sample, language: Language) -> None:
        self.sample = sample
        self.second: np.ndarray | None = None
        self.modes_allowed = True
        self._values: dict[Term | Situation, np.ndarray] = {}
        self._spreads: dict[Situation, np.ndarray] = {}
        self._terms = self._distinct_terms(language.moves)
        self._places = {term.words: place / len(language.moves) for place, term in enumerate(language.moves)}
        self._tests = sum(not term.graded for term in self._terms)
        self._table = np.array([self._values[term] for term in self._terms], np.uint8).T.copy()
        self._situations = self._distinct_situations([*language.situations, *possible_modes(language.events)])
        self._holds = (
            np.array([self._values[part] for part in self._situations], np.uint8)
            .reshape(-1, len(sample))
            .T.copy()
        )
        self._holds_as_floats = self._holds.T.astype(np.float32)
        self._is_mode = np.array([isinstance(part, Mode) for part in self._situations], bool)
        self._modes: set[Mode | None] = set()
        self.good_play: Sequence[Habit] = ()  # the habits of the logit that a search adds to
        self._general: set[tuple[Term, ...]] = set()

    def between(self, second: np.ndarray) -> None:
        """From now on, look for what differs between the decisions that `second` marks and the others."""
        self.second = second

    def _distinct_terms(self, terms: Sequence[Term]) -> list[Term]:
        """Keep the terms that tell the options of some decision apart, the graded ones last."""
        within = np.ones(self.sample.decisions.offsets[-1] - 1, bool)
        within[self.sample.decisions.offsets[1:-1] - 1] = False
        found: dict[bytes, Term] = {}
        for term in sorted(terms, key=lambda term: term.graded):
            values = term.values(self.sample)
            changes = (values[1:] != values[:-1]) & within
            if changes.any() and (not term.graded or 1 < values.max() < 256):
                meaning = values.tobytes() if term.graded else np.packbits(changes).tobytes()
                if found.setdefault(meaning, term) is term:
                    self._values[term] = values
        return list(found.values())

    def _distinct_situations(self, situations: Sequence[Situation]) -> list[Situation]:
        found: dict[bytes, Situation] = {}
        for situation in situations:
            holds = situation.holds(self.sample)
            meaning = np.packbits(holds ^ holds[0]).tobytes()
            if any(meaning) and found.setdefault(meaning, situation) is situation:
                self._values[situation] = holds
        return list(found.values())

    def _of(self, part: Term | Situation) -> np.ndarray:
        if part not in self._values:
            of_move = isinstance(part, Term) and part.of == "move"
            self._values[part] = part.values(self.sample) if of_move else part.holds(self.sample)  # type: ignore[union-attr]
        return self._values[part]

    def values(self, move: Sequence[Term], when: Sequence[Situation]) -> np.ndarray:
        parts = [*map(self._of, move), *map(self._spread, when)]
        return reduce(mul, parts) if parts else np.ones(len(self._table), bool)

    def _spread(self, situation: Situation) -> np.ndarray:
        if situation not in self._spreads:
            self._spreads[situation] = self.sample.spread(self._of(situation))
        return self._spreads[situation]

    def columns(self, habit: Habit) -> list[np.ndarray]:
        return columns_of(self.values(habit.move, habit.when), self.sample, self.second)

    @property
    def _parts(self) -> list[slice]:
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
            if habit.when and habit.move in self._general:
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
        share = (
            _PER_TERM ** (len(parts) - 1) * _PER_SECOND_KIND ** (len(habit.move) - 1) * _PER_DENIAL**denials
        )
        if any(getattr(part, "of", "") in ("own", "enemy") for part in habit.when):
            share *= _PER_MODE
        share *= 1 - _FOR_THE_LAST * max(self._places.get(term.words, 0) for term in habit.move)
        if mode := mode_of(habit):
            if not self.modes_allowed or (mode not in self._modes and len(self._modes) >= MAX_MODES):
                return -np.inf
            share *= _PER_MODE ** (1 + (mode not in self._modes))
        return self.gain(fit, habit)[0] * share - _FIRST_COST - _FURTHER_COST * (len(parts) - 1)

    def run(self, base: Logit, count: int, habits: Sequence[Habit] = (), polish: bool = True) -> list[Habit]:
        """Up to `count` habits that add to `base`, beginning with these."""
        habits = list(habits)
        fit = base.plus([column for habit in habits for column in self.columns(habit)])
        while len(habits) < count:
            self._take_stock(habits)
            merits = dict(self._candidates(fit))
            enough, before = max(0, _STALE * max(merits.values(), default=0)), len(habits)
            while merits and len(habits) < count:
                # Gains seldom grow as the model does, so only the best candidate needs weighing again.
                habit = max(merits, key=merits.__getitem__)
                if merits.pop(habit) <= enough:
                    break
                if (merit := self.merit(fit, habit)) < max(enough, 0.9 * max(merits.values(), default=0)):
                    merits[habit] = merit
                    continue
                habit = self._climbed(fit, habit, merit)[0]
                fit = fit.plus(self.columns(habit), self.gain(fit, habit)[1])
                habits.append(habit)
                self._take_stock(habits)
            if len(habits) == before:
                break
        return self._polished(fit, habits) if polish else habits

    def _take_stock(self, habits: Sequence[Habit]) -> None:
        self._modes = set(map(mode_of, habits)) - {None}
        self._general = {habit.move for habit in (*self.good_play, *habits) if not habit.when}

    def _polished(self, fit: Logit, habits: list[Habit]) -> list[Habit]:
        width = len(self._parts)
        first = len(fit.columns) - width * len(habits)
        for _ in range(len(habits)):
            habit = habits.pop(0)
            self._take_stock(habits)
            before, fit = fit.likelihood, fit.without(range(first, first + width))
            rival, merit = habit, self.merit(fit, habit)
            # A habit that others qualify would turn into its own remainder, and so read as narrower than it is.
            if habit.when or not any(_qualifies(other, habit) for other in habits):
                rival, merit = self._climbed(fit, habit, merit)
            if merit > -_FIRST_COST / 2:
                for chosen in dict.fromkeys([rival, habit]):
                    wider = fit.plus(self.columns(chosen), self.gain(fit, chosen)[1])
                    if before - wider.likelihood < (1 - _KEPT) * (before - fit.likelihood) + _FURTHER_COST:
                        break
                fit = wider
                habits.append(chosen)
        return [self._confined(habit, habits) for habit in habits]

    def _confined(self, habit: Habit, others: Sequence[Habit]) -> Habit:
        """Keep a habit out of a situation in which another habit cancels it."""
        if habit.when or self.second is not None:
            return habit
        values, decisions = self.values(habit.move, ()), self.sample.decisions
        leaning = values[self.sample.played] - decisions.total(values) / decisions.counts
        clearest = {habit: leaning.sum() ** 2 / len(leaning)}
        for other in others:
            if _qualifies(other, habit):
                for situation in other.when[0], ~other.when[0]:
                    inside, outside = leaning[self._of(situation)], leaning[~self._of(situation)]
                    if outside.mean() * inside.mean() < _ABSENT * inside.mean() ** 2:
                        clearest[Habit(habit.move, (situation,))] = inside.sum() ** 2 / len(inside)
        return max(clearest, key=clearest.__getitem__)

    def _scores(self, sums: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
        """Estimate the gains from each player's summed residuals and variances."""
        if len(sums) == 1:
            return sums[0][0] ** 2 / (2 * sums[0][1].clip(0) + 4)
        (first, first_variance), (second, second_variance) = (
            (pull, spread.clip(0) + 1) for pull, spread in sums
        )
        share = second_variance / (first_variance + second_variance)
        return (second - share * (first + second)) ** 2 / (2 * share * first_variance + 2)

    def _in_situations(self, residuals: np.ndarray, variances: np.ndarray) -> np.ndarray:
        """The scores of some columns anywhere, then in each situation, then outside each."""

        def summed(part: slice) -> tuple[np.ndarray, np.ndarray]:
            if residuals.shape[1] == 1:
                inside = np.zeros((2, len(self._situations), 1), np.float32)
                kernels.sum_where(self._holds[part], residuals[part, 0], variances[part, 0], inside[:, :, 0])
            else:
                inside = np.array(
                    [self._holds_as_floats[:, part] @ values[part] for values in (residuals, variances)]
                )
            anywhere = np.array([residuals[part].sum(axis=0), variances[part].sum(axis=0)])[:, None]
            pulls, spreads = np.concatenate([anywhere, inside, anywhere - inside], axis=1)
            return pulls, spreads

        scores = self._scores([summed(part) for part in self._parts])
        known = np.array([part in self._modes for part in self._situations], bool) if self._modes else False
        fresh = _PER_MODE**2 * (self.modes_allowed and len(self._modes) < MAX_MODES)
        shares = _PER_TERM * np.where(self._is_mode, np.where(known, _PER_MODE, fresh), 1)
        scores[1:] = scores[1:] * np.tile(shares, 2)[:, None] - _FURTHER_COST
        return scores

    def _situation(self, place: int) -> tuple[Situation, ...]:
        """What a row of `_in_situations` stands for."""
        outside, index = divmod(place - 1, max(len(self._situations), 1))
        return () if place == 0 else (~self._situations[index] if outside else self._situations[index],)

    def _candidates(self, fit: Logit) -> Iterator[tuple[Habit, float]]:
        if not self._terms:
            return
        residuals, variances = np.empty((2, len(self.sample), len(self._terms)), np.float32)
        offsets = self.sample.decisions.offsets
        kernels.moments(self._table, fit.chances, offsets, self.sample.played, residuals, variances)
        scores = self._in_situations(residuals, variances)
        places, best = scores.argmax(axis=0), scores.max(axis=0)
        taken: list[np.ndarray] = []
        for index in np.argsort(-best, kind="stable")[: 5 * _SEEDS]:
            if len(taken) == _SEEDS or best[index] < _FIRST_COST / 2:
                break
            habit = Habit((self._terms[index],), self._situation(places[index]))
            # Near copies of a better seed would crowd out all the others.
            pattern = residuals[:, index] * (self._of(habit.when[0]) if habit.when else 1)
            pattern /= np.linalg.norm(pattern) + 1e-9
            if not any(abs(pattern @ other) > 0.7 for other in taken):
                taken.append(pattern)
                merits = {habit: self.merit(fit, habit)}
                if len(taken) <= _GROWN and merits[habit] <= 0:
                    merits |= {
                        other: self.merit(fit, other)
                        for other in self._extensions(fit, habit.move, habit.when)
                    }
                yield max(merits.items(), key=lambda item: item[1])

    def _climbed(self, fit: Logit, habit: Habit, merit: float) -> tuple[Habit, float]:
        """Add, drop or swap one term at a time, for as long as that helps."""
        merits, seen = {habit: merit}, set()
        while True:
            for move, when in _stems(habit):
                if (move, when) not in seen:
                    seen.add((move, when))
                    for other in self._extensions(fit, move, when):
                        if other not in merits:
                            merits[other] = self.merit(fit, other)
            best = max(merits, key=merits.__getitem__)
            if best == habit:
                return habit, merits[habit]
            habit = best

    def _extensions(self, fit: Logit, move: tuple[Term, ...], when: tuple[Situation, ...]) -> Iterator[Habit]:
        """These terms alone, and with each of the most promising further terms."""
        values, room = self.values(move, when), len(move) + len(when) < _MOST_TERMS
        offsets, played = self.sample.decisions.offsets, self.sample.played
        if len(move) == 1 and move[0].is_denial:
            move = (~move[0],)
            values = self.values(move, when)
        if move and not all(term.is_denial for term in move):
            yield Habit(move, when)
            if len(when) == 1 and move in self._general:
                yield Habit(move, (~when[0],))
        if move and room and len(when) < 2:
            means = fit.means(values)
            squares = means if values.dtype == bool else fit.means(values.astype(float) ** 2)
            moments = np.array([values[played] - means, squares - means**2], np.float32)[:, :, None]
            scores = self._in_situations(*moments)[1:, 0]
            if any(isinstance(part, Mode) for part in when):
                scores[np.tile(self._is_mode, 2)] = -np.inf
            for place in np.argsort(-scores, kind="stable")[:_TRIED]:
                if scores[place] > 0:
                    yield Habit(move, (*when, *self._situation(place + 1)))
        if room and len(move) < 2 and values.dtype == bool:
            totals = np.zeros((len(self._parts), 4, self._tests), np.float32)
            for part, total in zip(self._parts, totals, strict=True):
                kernels.narrowed(self._table, values, fit.chances, offsets[part.start :], played[part], total)
            scores = self._scores([(total[::2], total[1::2]) for total in totals])[: 1 + len(move)].ravel()
            for place in np.argsort(-scores, kind="stable")[:_TRIED]:
                fails, index = divmod(place, self._tests)
                yield Habit((*move, ~self._terms[index] if fails else self._terms[index]), when)


def _qualifies(other: Habit, habit: Habit) -> bool:
    """Whether `other` speaks of the same kind of move, in one situation."""
    return len(other.when) == 1 and other.move == habit.move


def _stems(habit: Habit) -> Iterator[tuple[tuple[Term, ...], tuple[Situation, ...]]]:
    """The terms of a habit, those less any one of them, and for a graded habit its plain form."""
    yield habit.move, habit.when
    for move in combinations(habit.move, len(habit.move) - 1):
        yield move, habit.when
    if habit.when:
        for when in combinations(habit.when, len(habit.when) - 1):
            yield habit.move, when
    if len(habit.move) == 1 and habit.move[0].graded:
        term = habit.move[0]
        yield (Term(term.words, term.fact, "highest"),), habit.when
        yield (Term(term.opposite, term.fact, "lowest"),), habit.when
