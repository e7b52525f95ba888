"""Which habits are worth scoring.

A scan gives the score test of every pair of a situation and a kind of move, as two matrix products. The same test
picks the further terms that a habit might take.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import islice
from operator import mul

import numpy as np

from mining.behaviour import kernels
from mining.behaviour.habit import Habit, Situation, Term, any_of
from mining.behaviour.language import Language
from mining.behaviour.logit import Logit
from mining.behaviour.modes import InPlace, events_in, related_situations, typical_modes
from mining.behaviour.scoring import (
    FIRST_COST,
    FURTHER_COST,
    MAX_MACHINES,
    PER_MODE,
    PER_TERM,
    PER_VALUE,
    Scorer,
)
from mining.behaviour.situations import Situations

MOST_TERMS = 3  # in a habit, and at most two each of the move and of the situation

_MOST_VALUES = 4  # in a list, such as "square 14 or 19"
_NEAR = 0.6  # of the best term's score; a list with that much is worth weighing
_SEEDS = 12  # from each scan
_TRIED = 3  # of the best further terms by their score
_SURE_RUNS = 4.0  # standard errors
_IN_RUNS, _CUES = 6, 4  # kinds of move, and events for each, that a search for a net is given


class Scanner:
    def __init__(self, scorer: Scorer, language: Language) -> None:
        self._scorer, self.sample = scorer, scorer.sample
        self.terms = scorer.distinct_terms(language.moves)
        self._shares = np.array([scorer.plainness[term.words] for term in self.terms], np.float32)
        self._tests = sum(not term.graded for term in self.terms)
        self._valued = [index for index, term in enumerate(self.terms) if term.span]
        self._table = np.array([scorer.of(term) for term in self.terms], np.uint8).T.copy()
        self._plain = Situations(self.sample, language.situations)
        self._modes = Situations(self.sample, typical_modes(language.events))
        self._related: dict[Term, Situations] = {}

    def scan(self, fit: Logit, terms: np.ndarray) -> tuple[np.ndarray, list[Habit]]:
        """Score these terms in every situation. Returns them, the best first, and some habits to begin from."""
        residuals, variances = self._moments(fit, terms)
        totals = [(residuals[part].sum(axis=0), variances[part].sum(axis=0)) for part in self._scorer.parts]
        scores, whens = [self._scores(totals)[None]], list[tuple[Situation, ...]]([()])
        for table in self._tables():
            sums = [(table.sums(residuals, part), table.sums(variances, part)) for part in self._scorer.parts]
            scores.append(self._discounted(self._scores(sums), table))
            whens += table.alone
        every = np.concatenate(scores) * self._shares[terms]
        places, best = every.argmax(axis=0), every.max(axis=0)
        order = np.argsort(-best, kind="stable")

        def pattern(index: int) -> np.ndarray:
            return reduce(mul, map(self._scorer.of, whens[places[index]]), residuals[:, index])

        seeds = _unlike([index for index in order[: 5 * _SEEDS] if best[index] >= FIRST_COST / 2], pattern)
        return terms[order], [
            Habit((self.terms[terms[index]],), whens[places[index]]) for index in islice(seeds, _SEEDS)
        ]

    def extensions(
        self, fit: Logit, move: tuple[Term, ...], when: tuple[Situation, ...], events: Sequence[Term]
    ) -> Iterator[Habit]:
        """These terms alone, and with each of the most promising further terms. Any mode of these events is tried."""
        if len(move) == 1 and move[0].is_denial:
            move = (~move[0],)
        values = self._scorer.values(move, when)
        if move and not all(term.is_denial for term in move):
            yield Habit(move, when)
            if len(when) == 1 and move in self._scorer.general:
                yield Habit(move, (~when[0],))
        if len(move) + len(when) < MOST_TERMS:
            if move and len(when) < 2:
                yield from (
                    Habit(move, (*when, part)) for part in self.situations_for(fit, values, when, events)
                )
            if len(move) < 2 and values.dtype == bool:
                yield from (Habit((*move, term), when) for term in self._terms_for(fit, values, bool(move)))

    def situations_for(
        self, fit: Logit, values: np.ndarray, when: Sequence[Situation], events: Sequence[Term]
    ) -> list[Situation]:
        """The most promising situations to confine a column to."""
        residuals, variances = (moment[:, 0] for moment in fit.moments([values]))

        def best_of(tables: Sequence[Situations]) -> list[Situation]:
            promising = dict[Situation, float]()
            for table in tables:
                sums = [table.pair_sums(residuals, variances, part) for part in self._scorer.parts]
                scores = self._discounted(self._scores(sums), table)
                promising |= {table[place]: scores[place] for place in _top(scores) if scores[place] > 0}
            return sorted(promising, key=lambda part: -promising[part])[:_TRIED]

        if any(isinstance(part, InPlace) for part in when):
            return best_of([self._plain])
        found = best_of(self._tables())
        events = [
            *events,
            *events_in([part for part in found if isinstance(part, InPlace)], self._scorer.events),
        ]
        return [*found, *best_of([self._related_to(event) for event in dict.fromkeys(events)])]

    def _terms_for(self, fit: Logit, values: np.ndarray, narrows: bool) -> Iterator[Term]:
        """The most promising terms for the options that `values` marks. If it `narrows` a term, also denials."""
        offsets, played = self.sample.decisions.offsets, self.sample.played
        totals = np.zeros((len(self._scorer.parts), 4, self._tests), np.float32)
        for part, total in zip(self._scorer.parts, totals, strict=True):
            kernels.narrowed(self._table, values, fit.chances, offsets[part.start :], played[part], total)
        scores = self._scores([(total[::2], total[1::2]) for total in totals]) * self._shares[: self._tests]
        for place in _top(scores[: 1 + narrows].ravel()):
            fails, index = divmod(place, self._tests)
            yield ~self.terms[index] if fails else self.terms[index]
        if narrows:
            return
        # Values of one fact that lean the same way, such as two shunned squares, may be one habit.
        shifts = totals[:, 0] / (totals[:, 1] + 1)
        leanings = shifts[-1] - shifts[:-1].sum(axis=0)
        alike: dict[tuple[str, bool], list[int]] = {}
        for index in sorted(self._valued, key=lambda index: -scores[0, index]):
            (group := alike.setdefault((self.terms[index].fact, leanings[index] > 0), [])).append(index)
            if (
                1 < len(group) <= _MOST_VALUES
                and PER_VALUE ** len(group) * scores[0, group].sum() > _NEAR * scores[0].max()
            ):
                yield any_of([self.terms[one] for one in group])

    def recalls(self, term: Term) -> bool:
        """Whether a term relates a move to the earlier ones."""
        return term.fact in self.sample.record.derived

    def persistent(self, fit: Logit) -> list[Habit]:
        """The kinds of move whose residual at one turn best predicts that at the next, as a hidden mode makes it.

        The clearest also come as answers to each common event, since a mode may change only those.
        """
        if not self.terms:
            return []
        record, rows = self.sample.record, self.sample.rows
        runs = 2 * record.game[rows] + record.side[rows]
        residuals, variances = self._moments(fit, np.arange(len(self.terms)))
        order = np.argsort(runs, kind="stable")
        follows = np.diff(runs[order]) == 0
        products = residuals[order[1:][follows]] * residuals[order[:-1][follows]]
        sureness = abs(products.sum(axis=0)) / np.sqrt(np.einsum("ij,ij->j", products, products) + 1)
        ranked = [
            int(index)
            for index in np.argsort(-sureness)
            if sureness[index] > _SURE_RUNS and not self.recalls(self.terms[index])
        ]
        picked = list(islice(_unlike(ranked, lambda index: residuals[:, index]), _IN_RUNS))
        kinds = [Habit((self.terms[index],)) for index in picked]
        for index in picked[: _IN_RUNS // 2]:
            spread = variances[:, index] / variances[:, index].sum()
            cues = (
                event
                for event in self._scorer.events
                if event.of == "enemy" and 0.1 < spread @ self._scorer.of(event) < 0.9
            )
            kinds += [Habit((self.terms[index],), (cue,)) for cue in islice(cues, _CUES)]
        return kinds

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
        fresh = PER_MODE**2 * (self._scorer.stages is not None and len(self._scorer.machines) < MAX_MACHINES)
        mode = PER_MODE if situations is self._scorer.present else fresh
        shares = PER_TERM * np.where(situations.are_modes, mode, 1).astype(np.float32)
        return (scores.T * shares).T - FURTHER_COST

    def _tables(self) -> list[Situations]:
        """The situations to scan: the plain ones, the present modes and the typical ones."""
        return (
            [self._plain] if self._scorer.stages is None else [self._plain, self._scorer.present, self._modes]
        )

    def _related_to(self, event: Term) -> Situations:
        if event not in self._related:
            self._related[event] = Situations(self.sample, related_situations(event, self._scorer.events))
        return self._related[event]

    def _moments(self, fit: Logit, terms: np.ndarray) -> np.ndarray:
        is_whole = np.array_equal(terms, np.arange(len(self.terms)))
        table = self._table if is_whole else self._table.take(terms, axis=1)
        moments = np.empty((2, len(self.sample), len(terms)), np.float32)
        kernels.moments(table, fit.chances, self.sample.decisions.offsets, self.sample.played, *moments)
        return moments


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
