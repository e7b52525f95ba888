"""The search for habits: forward selection of conjunctions in a conditional logit.

The best pairs of a scan are grown by further terms, and go into the model by their exact gain. At the end each habit
is taken out in turn, and replaced by the best of its neighbours, so that a near miss gives way to the habit that it
stood in for.

Given two players, the same search looks for the habits whose weight differs between them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from operator import itemgetter

import numpy as np

from mining.behaviour.habit import Habit, Situation, Term
from mining.behaviour.language import Language
from mining.behaviour.logit import Logit
from mining.behaviour.modes import events_in
from mining.behaviour.record import Sample
from mining.behaviour.scanning import MOST_TERMS, Scanner
from mining.behaviour.scoring import FIRST_COST, FURTHER_COST, Scorer

_ABSENT = 0.25  # of a habit's strength elsewhere
_STRONG = 0.025  # in log-likelihood for each decision
_NOTABLE = 0.02  # of a habit's gain, for a condition to add
_KEPT = 0.9  # of a habit's gain, by a plainer one that replaces it
_RIVALS = 3  # further seeds that the first habit is climbed from, since a reader sees that one first
_GROWN = 4  # seeds that get a further term, if they are too weak without
_MUCH = 0.1  # in log-likelihood for each decision
_FEWEST_SCANNED = 100  # terms
_STALE = 0.3  # of a scan's best gain; below that it is time to scan again


class Search:
    def __init__(self, sample: Sample, groups: np.ndarray, language: Language) -> None:
        self.sample = sample
        self.scorer = Scorer(sample, groups, language)
        self.scanner = Scanner(self.scorer, language)

    def run(self, base: Logit, count: int, habits: Sequence[Habit] = (), polish: bool = True) -> list[Habit]:
        """Up to `count` habits that add to `base`, beginning with these."""
        habits = list(habits)
        fit = base.plus([column for habit in habits for column in self.scorer.columns(habit)])
        terms, scanned = np.arange(0), -np.inf
        while self.scanner.terms and len(habits) < count:
            self.scorer.take_stock(habits)
            # The terms that scored badly stay bad, unless the model has changed much.
            if fit.likelihood - scanned > _MUCH * len(self.sample):
                terms, scanned = np.arange(len(self.scanner.terms)), fit.likelihood
            else:
                terms = terms[: max(len(terms) // 2, _FEWEST_SCANNED)]
            terms, seeds = self.scanner.scan(fit, terms)
            merits = dict(self._grown(fit, seeds))
            merits = {
                habit: merit
                for habit, merit in merits.items()
                if merit > 0 and self.scorer.is_widespread(fit, habit)
            }
            enough, before = max(0, _STALE * max(merits.values(), default=0)), len(habits)
            while merits and len(habits) < count:
                # Gains seldom grow as the model does, so only the best candidate needs weighing again.
                habit = max(merits, key=merits.__getitem__)
                if merits.pop(habit) <= enough:
                    break
                if (merit := self.scorer.merit(fit, habit)) < max(
                    enough, 0.9 * max(merits.values(), default=0)
                ):
                    merits[habit] = merit
                    continue
                starts = [
                    habit,
                    *sorted(merits, key=merits.__getitem__, reverse=True)[: 0 if habits else _RIVALS],
                ]
                habit = max(
                    (self._climbed(fit, one, merits.get(one, merit)) for one in starts), key=itemgetter(1)
                )[0]
                habit = self._where_it_holds(fit, habit)
                fit = fit.plus(self.scorer.columns(habit), self.scorer.gain(fit, habit)[1])
                habits.append(habit)
                self.scorer.take_stock(habits)
            if len(habits) == before:
                break
        return self._polished(fit, habits) if polish else habits

    def _grown(self, fit: Logit, seeds: Sequence[Habit]) -> Iterator[tuple[Habit, float]]:
        """Each seed with its merit. One of the first that is too weak gives way to its best neighbour."""
        for rank, habit in enumerate(seeds):
            merits = {habit: self.scorer.merit(fit, habit)}
            if rank < _GROWN and merits[habit] <= 0:
                events = events_in(habit.when, self.scorer.events)
                others = (
                    other
                    for when in dict.fromkeys([habit.when, ()])
                    for other in self.scanner.extensions(fit, habit.move, when, events)
                )
                merits |= {other: self.scorer.merit(fit, other) for other in others}
            yield max(merits.items(), key=lambda item: item[1])

    def _climbed(self, fit: Logit, habit: Habit, merit: float) -> tuple[Habit, float]:
        """Add, drop or swap one term at a time, for as long as that helps."""
        merits, seen = {habit: merit}, set()
        while True:
            events = tuple(events_in(habit.when, self.scorer.events))
            for move, when in _stems(habit):
                if (move, when, events) not in seen:
                    seen.add((move, when, events))
                    for other in self.scanner.extensions(fit, move, when, events):
                        if other not in merits:
                            merits[other] = self.scorer.merit(fit, other)
            best = max(merits, key=merits.__getitem__)
            if best == habit:
                return habit, merits[habit]
            habit = best

    def _polished(self, fit: Logit, habits: list[Habit]) -> list[Habit]:
        width = len(self.scorer.parts)
        first = len(fit.columns) - width * len(habits)
        for _ in range(len(habits)):
            habit = habits.pop(0)
            self.scorer.take_stock(habits)
            before, fit = fit.likelihood, fit.without(range(first, first + width))
            rival, merit = habit, self.scorer.merit(fit, habit)
            # A habit that others qualify would turn into its own remainder, and so read as narrower than it is.
            if habit.when or not any(_qualifies(other, habit) for other in habits):
                rival, merit = self._climbed(fit, habit, merit)
            rival = self._where_it_holds(fit, rival)
            if merit > -FIRST_COST / 2:
                for chosen in dict.fromkeys([rival, habit]):
                    wider = fit.plus(self.scorer.columns(chosen), self.scorer.gain(fit, chosen)[1])
                    if before - wider.likelihood < (1 - _KEPT) * (before - fit.likelihood) + FURTHER_COST:
                        break
                fit = wider
                habits.append(chosen)
        return [self._confined(habit, habits) for habit in habits]

    def _where_it_holds(self, fit: Logit, habit: Habit) -> Habit:
        """Give a strong habit the condition that it is absent without.

        A condition that is mostly met adds too little to pay for a term, yet the sentence would be false without it.
        """
        if (
            self.scorer.second is not None
            or len(habit.when) > 1
            or len(habit.move) + len(habit.when) >= MOST_TERMS
        ):
            return habit
        values = self.scorer.values(habit.move, habit.when)
        gain, weight = fit.gain(values)
        if gain < _STRONG * len(self.sample):
            return habit
        gains = {habit: gain + max(2 * FIRST_COST, _NOTABLE * gain)}
        for found in self.scanner.situations_for(fit.plus([values], [weight]), values, habit.when, ()):
            for situation in found, ~found:
                narrower = Habit(habit.move, (*habit.when, situation))
                inside, strength = fit.gain(values * self.scorer.spread(situation))
                outside = fit.gain(values * self.scorer.spread(~situation))[1]
                if outside * strength < _ABSENT * strength**2 and self.scorer.merit(fit, narrower) > 0:
                    gains[narrower] = inside
        return max(gains, key=gains.__getitem__)

    def _confined(self, habit: Habit, others: Sequence[Habit]) -> Habit:
        """Keep a habit out of a situation in which another habit cancels it."""
        if habit.when or self.scorer.second is not None:
            return habit
        values, decisions = self.scorer.values(habit.move, ()), self.sample.decisions
        leaning = values[self.sample.played] - decisions.total(values) / decisions.counts
        clearest = {habit: leaning.sum() ** 2 / len(leaning)}
        for other in others:
            if _qualifies(other, habit):
                for situation in other.when[0], ~other.when[0]:
                    inside, outside = leaning[self.scorer.of(situation)], leaning[~self.scorer.of(situation)]
                    if outside.mean() * inside.mean() < _ABSENT * inside.mean() ** 2:
                        clearest[Habit(habit.move, (situation,))] = inside.sum() ** 2 / len(inside)
        return max(clearest, key=clearest.__getitem__)


def _qualifies(other: Habit, habit: Habit) -> bool:
    """Whether `other` speaks of the same kind of move, in one situation."""
    return len(other.when) == 1 and other.move == habit.move


def _stems(habit: Habit) -> Iterator[tuple[tuple[Term, ...], tuple[Situation, ...]]]:
    """The terms of a habit, those less any one of them or all of one kind, and for a graded habit its plain form."""
    yield habit.move, habit.when
    for move in combinations(habit.move, len(habit.move) - 1):
        yield move, habit.when
    yield (), habit.when
    if habit.when:
        for when in combinations(habit.when, len(habit.when) - 1):
            yield habit.move, when
        yield habit.move, ()
    if len(habit.move) == 1 and habit.move[0].graded:
        term = habit.move[0]
        yield (Term(term.words, term.fact, "highest"),), habit.when
        yield (Term(term.opposite, term.fact, "lowest"),), habit.when
