"""The search for habits: forward selection of conjunctions in a conditional logit.

A scan gives the score test of every pair of a situation and a kind of move, as two matrix products. The best pairs
are grown by further terms, and go into the model by their exact gain. At the end each habit is taken out in turn,
and replaced by the best of its neighbours, so that a near miss gives way to the habit that it stood in for.

Given two players, the same search looks for the habits whose weight differs between them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, islice
from operator import itemgetter, mul

import numpy as np

from mining.behaviour import kernels
from mining.behaviour.habit import Habit, Situation, Term, any_of
from mining.behaviour.logit import Logit, is_surely_positive
from mining.behaviour.modes import InPlace, Machine, events_in, mode_of, related_situations, typical_modes
from mining.behaviour.record import Sample
from mining.behaviour.situations import Situations

MAX_MACHINES = 2  # nets with a token each

_MOST_TERMS = 3  # in a habit, and at most two each of the move and of the situation
# In log-likelihood; about the logarithm of the number of terms to pick from.
_FIRST_COST, _FURTHER_COST = 8.0, 4.0
# A longer or harder sentence must explain this much more than a plain one.
_PER_TERM, _PER_SECOND_KIND, _PER_DENIAL, _PER_MODE = 0.85, 0.85, 0.93, 0.92
_PER_VALUE, _MOST_VALUES = 0.93, 4  # in a list, such as "square 14 or 19"
_NEAR = 0.6  # of the best term's score; a list with that much is worth weighing
_FOR_THE_LAST = 0.04  # the discount on the language's last term, so that a near tie goes to an earlier one
# What a new mode must gain for each chance inside it, and for each decision. An event also marks a stage of the
# game or a kind of position, and so gains a little for any player.
_LEAST_IN_A_MODE, _LEAST_OF_A_MODE = 0.08, 0.006
_ABSENT = 0.25  # of a habit's strength elsewhere
_STRONG = 0.025  # in log-likelihood for each decision
_NOTABLE = 0.02  # of a habit's gain, for a condition to add
_KEPT = 0.9  # of a habit's gain, by a plainer one that replaces it
_SEEDS = 12  # from each scan
_RIVALS = 3  # further seeds that the first habit is climbed from, since a reader sees that one first
_GROWN = 4  # seeds that get a further term, if they are too weak without
_TRIED = 3  # of the best further terms by their score
_MUCH = 0.1  # in log-likelihood for each decision
_FEWEST_SCANNED = 100  # terms
_WIDESPREAD = 3.5  # standard errors, with each game as one observation
_SURE_RUNS = 4.0  # standard errors
_IN_RUNS, _CUES = 6, 4  # kinds of move, and events for each, that a search for a net is given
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
    """`groups` are the games of the decisions. In a search for differences, `second` marks the last player's."""

    def __init__(self, sample: Sample, groups: np.ndarray, language: Language) -> None:
        self.sample, self._groups = sample, groups
        # A few games cannot show as much, nor can they with many small groups beside them.
        sizes = np.unique(groups, return_counts=True)[1]
        self._widespread = min(_WIDESPREAD, sizes.sum() / np.linalg.norm(sizes) / 3)
        self.second: np.ndarray | None = None
        self._values: dict[Term | Situation, np.ndarray] = {}
        self._spreads: dict[Situation, np.ndarray] = {}
        self._terms = self._distinct_terms(language.moves)
        self._plainness = {
            term.words: 1 - _FOR_THE_LAST * place / len(terms)
            for terms in (language.moves, language.events)
            for place, term in enumerate(terms)
        }
        self._shares = np.array([self._plainness[term.words] for term in self._terms], np.float32)
        self._tests = sum(not term.graded for term in self._terms)
        self._valued = [index for index, term in enumerate(self._terms) if term.span]
        self._table = np.array([self._values[term] for term in self._terms], np.uint8).T.copy()
        self._events = language.events
        self._plain = Situations(sample, language.situations)
        self._modes = Situations(sample, typical_modes(self._events))
        self._related: dict[Term, Situations] = {}
        self._stages: Sequence[InPlace] | None = ()
        self._machines: set[Machine] = set()
        self._present = Situations(sample, ())  # the modes of the habits so far
        self.good_play: Sequence[Habit] = ()  # the habits of the logit that a search adds to
        self._general: set[tuple[Term, ...]] = set()

    def use(self, stages: Sequence[InPlace] | None) -> None:
        """From now on, also try the places of this net. With None, try no mode at all."""
        self._stages = stages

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
            changes = np.diff(values.view(np.int8) if values.dtype == bool else values) * within
            if changes.any() and (not term.graded or 1 < values.max() < 256):
                # A term and its negation mean the same.
                meaning = (changes * np.sign(changes[(changes != 0).argmax()])).tobytes()
                if found.setdefault(meaning, term) is term:
                    self._values[term] = values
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
        listed = sum(
            len(term.value) - 1 for term in habit.move if term.span and isinstance(term.value, tuple)
        )
        share = _PER_TERM ** (len(parts) - 1) * _PER_SECOND_KIND ** (len(habit.move) - 1)
        share *= _PER_DENIAL**denials * _PER_VALUE**listed
        if any(getattr(part, "of", "") in ("own", "enemy") for part in habit.when):
            share *= _PER_MODE
        for terms in habit.move, events_in(habit.when, self._events):
            share *= min((self._plainness.get(term.words, 1 - _FOR_THE_LAST) for term in terms), default=1)
        gain = self.gain(fit, habit)[0]
        if mode := mode_of(habit):
            share *= _PER_MODE
            if mode.machine not in self._machines:
                if (
                    self._stages is None
                    or len(self._machines) >= MAX_MACHINES
                    or not self._is_distinct(fit, habit, gain)
                ):
                    return -np.inf
                share *= _PER_MODE
        return gain * share - _FIRST_COST - _FURTHER_COST * (len(parts) - 1 + listed)

    def _is_widespread(self, fit: Logit, habit: Habit) -> bool:
        """Whether many games bear a habit out. A few long ones can give a great gain to an accident."""
        residuals, variances = (moment[:, 0] for moment in fit.moments([self.values(habit.move, habit.when)]))
        if self.second is not None:
            residuals = residuals * (self.second - variances @ self.second / variances.sum())
        return is_surely_positive(residuals * np.sign(residuals.sum()), self._groups, z=self._widespread)

    def _is_distinct(self, fit: Logit, habit: Habit, gain: float) -> bool:
        """Whether a habit's mode changes the play markedly, and not just surely."""
        means = fit.means(self.values(habit.move, ()))
        chances = (means > 1e-9) & (abs(means - 1) > 1e-9)
        inside = np.count_nonzero(chances & reduce(mul, map(self._of, habit.when)))
        fewer = min(inside, np.count_nonzero(chances) - inside)
        return bool(gain >= max(_LEAST_IN_A_MODE * fewer, _LEAST_OF_A_MODE * len(self.sample)))

    def run(self, base: Logit, count: int, habits: Sequence[Habit] = (), polish: bool = True) -> list[Habit]:
        """Up to `count` habits that add to `base`, beginning with these."""
        habits = list(habits)
        fit = base.plus([column for habit in habits for column in self.columns(habit)])
        terms, scanned = np.arange(0), -np.inf
        while self._terms and len(habits) < count:
            self._take_stock(habits)
            # The terms that scored badly stay bad, unless the model has changed much.
            if fit.likelihood - scanned > _MUCH * len(self.sample):
                terms, scanned = np.arange(len(self._terms)), fit.likelihood
            else:
                terms = terms[: max(len(terms) // 2, _FEWEST_SCANNED)]
            terms, seeds = self._scan(fit, terms)
            merits = dict(self._grown(fit, seeds))
            merits = {
                habit: merit
                for habit, merit in merits.items()
                if merit > 0 and self._is_widespread(fit, habit)
            }
            enough, before = max(0, _STALE * max(merits.values(), default=0)), len(habits)
            while merits and len(habits) < count:
                # Gains seldom grow as the model does, so only the best candidate needs weighing again.
                habit = max(merits, key=merits.__getitem__)
                if merits.pop(habit) <= enough:
                    break
                if (merit := self.merit(fit, habit)) < max(enough, 0.9 * max(merits.values(), default=0)):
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
                fit = fit.plus(self.columns(habit), self.gain(fit, habit)[1])
                habits.append(habit)
                self._take_stock(habits)
            if len(habits) == before:
                break
        return self._polished(fit, habits) if polish else habits

    def _take_stock(self, habits: Sequence[Habit]) -> None:
        modes = [*(self._stages or ()), *filter(None, map(mode_of, habits))]
        self._machines = {mode.machine for mode in modes}
        self._present = Situations(self.sample, modes)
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
            rival = self._where_it_holds(fit, rival)
            if merit > -_FIRST_COST / 2:
                for chosen in dict.fromkeys([rival, habit]):
                    wider = fit.plus(self.columns(chosen), self.gain(fit, chosen)[1])
                    if before - wider.likelihood < (1 - _KEPT) * (before - fit.likelihood) + _FURTHER_COST:
                        break
                fit = wider
                habits.append(chosen)
        return [self._confined(habit, habits) for habit in habits]

    def _where_it_holds(self, fit: Logit, habit: Habit) -> Habit:
        """Give a strong habit the condition that it is absent without.

        A condition that is mostly met adds too little to pay for a term, yet the sentence would be false without it.
        """
        if self.second is not None or len(habit.when) > 1 or len(habit.move) + len(habit.when) >= _MOST_TERMS:
            return habit
        values = self.values(habit.move, habit.when)
        gain, weight = fit.gain(values)
        if gain < _STRONG * len(self.sample):
            return habit
        gains = {habit: gain + max(2 * _FIRST_COST, _NOTABLE * gain)}
        for found in self._situations_for(fit.plus([values], [weight]), values, habit.when, ()):
            for situation in found, ~found:
                narrower = Habit(habit.move, (*habit.when, situation))
                inside, strength = fit.gain(values * self._spread(situation))
                outside = fit.gain(values * self._spread(~situation))[1]
                if outside * strength < _ABSENT * strength**2 and self.merit(fit, narrower) > 0:
                    gains[narrower] = inside
        return max(gains, key=gains.__getitem__)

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

    def _scores(self, sums: Sequence[Sequence[np.ndarray] | np.ndarray]) -> np.ndarray:
        """Estimate the gains from each player's summed residuals and variances."""
        if len(sums) == 1:
            return sums[0][0] ** 2 / (2 * sums[0][1].clip(0) + 4)
        (first, first_variance), (second, second_variance) = (
            (pull, spread.clip(0) + 1) for pull, spread in sums
        )
        share = second_variance / (first_variance + second_variance)
        return (second - share * (first + second)) ** 2 / (2 * share * first_variance + 2)

    def _discounted(self, scores: np.ndarray, situations: Situations) -> np.ndarray:
        """Scores in each of these situations, less the price of a further term."""
        fresh = _PER_MODE**2 * (self._stages is not None and len(self._machines) < MAX_MACHINES)
        mode = _PER_MODE if situations is self._present else fresh
        shares = _PER_TERM * np.where(situations.are_modes, mode, 1).astype(np.float32)
        return (scores.T * shares).T - _FURTHER_COST

    def _tables(self) -> list[Situations]:
        """The situations to scan: the plain ones, the present modes and the typical ones."""
        return [self._plain] if self._stages is None else [self._plain, self._present, self._modes]

    def _related_to(self, event: Term) -> Situations:
        if event not in self._related:
            self._related[event] = Situations(self.sample, related_situations(event, self._events))
        return self._related[event]

    def _moments(self, fit: Logit, terms: np.ndarray) -> np.ndarray:
        is_whole = np.array_equal(terms, np.arange(len(self._terms)))
        table = self._table if is_whole else self._table.take(terms, axis=1)
        moments = np.empty((2, len(self.sample), len(terms)), np.float32)
        kernels.moments(table, fit.chances, self.sample.decisions.offsets, self.sample.played, *moments)
        return moments

    def recalls(self, term: Term) -> bool:
        """Whether a term relates a move to the earlier ones."""
        return term.fact in self.sample.record.derived

    def persistent(self, fit: Logit) -> list[Habit]:
        """The kinds of move whose residual at one turn best predicts that at the next, as a hidden mode makes it.

        The clearest also come as answers to each common event, since a mode may change only those.
        """
        if not self._terms:
            return []
        record, rows = self.sample.record, self.sample.rows
        runs = 2 * record.game[rows] + record.side[rows]
        residuals, variances = self._moments(fit, np.arange(len(self._terms)))
        order = np.argsort(runs, kind="stable")
        follows = np.diff(runs[order]) == 0
        products = residuals[order[1:][follows]] * residuals[order[:-1][follows]]
        sureness = abs(products.sum(axis=0)) / np.sqrt(np.einsum("ij,ij->j", products, products) + 1)
        ranked = [
            int(index)
            for index in np.argsort(-sureness)
            if sureness[index] > _SURE_RUNS and not self.recalls(self._terms[index])
        ]
        picked = list(islice(_unlike(ranked, lambda index: residuals[:, index]), _IN_RUNS))
        kinds = [Habit((self._terms[index],)) for index in picked]
        for index in picked[: _IN_RUNS // 2]:
            spread = variances[:, index] / variances[:, index].sum()
            cues = (
                event
                for event in self._events
                if event.of == "enemy" and 0.1 < spread @ self._of(event) < 0.9
            )
            kinds += [Habit((self._terms[index],), (cue,)) for cue in islice(cues, _CUES)]
        return kinds

    def _scan(self, fit: Logit, terms: np.ndarray) -> tuple[np.ndarray, list[Habit]]:
        """Score these terms in every situation. Returns them, the best first, and some habits to begin from."""
        residuals, variances = self._moments(fit, terms)
        totals = [(residuals[part].sum(axis=0), variances[part].sum(axis=0)) for part in self._parts]
        scores, whens = [self._scores(totals)[None]], list[tuple[Situation, ...]]([()])
        for table in self._tables():
            sums = [(table.sums(residuals, part), table.sums(variances, part)) for part in self._parts]
            scores.append(self._discounted(self._scores(sums), table))
            whens += table.alone
        every = np.concatenate(scores) * self._shares[terms]
        places, best = every.argmax(axis=0), every.max(axis=0)
        order = np.argsort(-best, kind="stable")

        def pattern(index: int) -> np.ndarray:
            return reduce(mul, map(self._of, whens[places[index]]), residuals[:, index])

        seeds = _unlike([index for index in order[: 5 * _SEEDS] if best[index] >= _FIRST_COST / 2], pattern)
        return terms[order], [
            Habit((self._terms[terms[index]],), whens[places[index]]) for index in islice(seeds, _SEEDS)
        ]

    def _grown(self, fit: Logit, seeds: Sequence[Habit]) -> Iterator[tuple[Habit, float]]:
        """Each seed with its merit. One of the first that is too weak gives way to its best neighbour."""
        for rank, habit in enumerate(seeds):
            merits = {habit: self.merit(fit, habit)}
            if rank < _GROWN and merits[habit] <= 0:
                events = events_in(habit.when, self._events)
                others = (
                    other
                    for when in dict.fromkeys([habit.when, ()])
                    for other in self._extensions(fit, habit.move, when, events)
                )
                merits |= {other: self.merit(fit, other) for other in others}
            yield max(merits.items(), key=lambda item: item[1])

    def _climbed(self, fit: Logit, habit: Habit, merit: float) -> tuple[Habit, float]:
        """Add, drop or swap one term at a time, for as long as that helps."""
        merits, seen = {habit: merit}, set()
        while True:
            events = tuple(events_in(habit.when, self._events))
            for move, when in _stems(habit):
                if (move, when, events) not in seen:
                    seen.add((move, when, events))
                    for other in self._extensions(fit, move, when, events):
                        if other not in merits:
                            merits[other] = self.merit(fit, other)
            best = max(merits, key=merits.__getitem__)
            if best == habit:
                return habit, merits[habit]
            habit = best

    def _extensions(
        self, fit: Logit, move: tuple[Term, ...], when: tuple[Situation, ...], events: Sequence[Term]
    ) -> Iterator[Habit]:
        """These terms alone, and with each of the most promising further terms. Any mode of these events is tried."""
        if len(move) == 1 and move[0].is_denial:
            move = (~move[0],)
        values = self.values(move, when)
        if move and not all(term.is_denial for term in move):
            yield Habit(move, when)
            if len(when) == 1 and move in self._general:
                yield Habit(move, (~when[0],))
        if len(move) + len(when) < _MOST_TERMS:
            if move and len(when) < 2:
                yield from (
                    Habit(move, (*when, part)) for part in self._situations_for(fit, values, when, events)
                )
            if len(move) < 2 and values.dtype == bool:
                yield from (Habit((*move, term), when) for term in self._terms_for(fit, values, bool(move)))

    def _situations_for(
        self, fit: Logit, values: np.ndarray, when: Sequence[Situation], events: Sequence[Term]
    ) -> list[Situation]:
        """The most promising situations to confine a column to."""
        residuals, variances = (moment[:, 0] for moment in fit.moments([values]))

        def best_of(tables: Sequence[Situations]) -> list[Situation]:
            promising = dict[Situation, float]()
            for table in tables:
                sums = [table.pair_sums(residuals, variances, part) for part in self._parts]
                scores = self._discounted(self._scores(sums), table)
                promising |= {table[place]: scores[place] for place in _top(scores) if scores[place] > 0}
            return sorted(promising, key=lambda part: -promising[part])[:_TRIED]

        if any(isinstance(part, InPlace) for part in when):
            return best_of([self._plain])
        found = best_of(self._tables())
        events = [*events, *events_in([part for part in found if isinstance(part, InPlace)], self._events)]
        return [*found, *best_of([self._related_to(event) for event in dict.fromkeys(events)])]

    def _terms_for(self, fit: Logit, values: np.ndarray, narrows: bool) -> Iterator[Term]:
        """The most promising terms for the options that `values` marks. If it `narrows` a term, also denials."""
        offsets, played = self.sample.decisions.offsets, self.sample.played
        totals = np.zeros((len(self._parts), 4, self._tests), np.float32)
        for part, total in zip(self._parts, totals, strict=True):
            kernels.narrowed(self._table, values, fit.chances, offsets[part.start :], played[part], total)
        scores = self._scores([(total[::2], total[1::2]) for total in totals]) * self._shares[: self._tests]
        for place in _top(scores[: 1 + narrows].ravel()):
            fails, index = divmod(place, self._tests)
            yield ~self._terms[index] if fails else self._terms[index]
        if narrows:
            return
        # Values of one fact that lean the same way, such as two shunned squares, may be one habit.
        shifts = totals[:, 0] / (totals[:, 1] + 1)
        leanings = shifts[-1] - shifts[:-1].sum(axis=0)
        alike: dict[tuple[str, bool], list[int]] = {}
        for index in sorted(self._valued, key=lambda index: -scores[0, index]):
            (group := alike.setdefault((self._terms[index].fact, leanings[index] > 0), [])).append(index)
            if (
                1 < len(group) <= _MOST_VALUES
                and _PER_VALUE ** len(group) * scores[0, group].sum() > _NEAR * scores[0].max()
            ):
                yield any_of([self._terms[one] for one in group])


def _top(scores: np.ndarray) -> np.ndarray:
    return np.argsort(-scores, kind="stable")[:_TRIED]


def _unlike(ranked: Sequence[int], pattern: Callable[[int], np.ndarray]) -> Iterator[int]:
    """Pass over those whose pattern is close to an earlier one's, since near copies would crowd out the others."""
    taken: list[np.ndarray] = []
    for index in ranked:
        values = pattern(index)
        values = values / (np.linalg.norm(values) + 1e-9)
        if not any(abs(values @ other) > 0.7 for other in taken):
            taken.append(values)
            yield index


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
