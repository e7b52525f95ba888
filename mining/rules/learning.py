"""Mining rules from logged decisions.

The rulebook grows by one rule at a time. Every possible rule is tried at every place in the order, and the one
goes in that most surely raises the chance of picking the option that was played.

This is quick because a rule is reduced to two bit sets per decision: the rivals that it likes better than the
played option, and those that it likes as much. The rules before and after a place reduce to such sets too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from mining.rules.book import Decisions, Rule, Rulebook, Term
from mining.rules.leanings import leanings

MAX_RULES = 20
MAX_OPTIONS = 64  # bits in a set; wider decisions are counted, but not learnt from
MAX_DECISIONS = 20_000  # more than these change the rules little, so the search takes a sample

_SURE = 3.0  # standard errors by which a rule of one term must help
_SURER = 0.5  # more for each further term, as there are far more such rules to be lucky with
_FOLLOWED = 2.0  # standard errors by which each rule must beat chance without the rules after it
_STRONG = 1.0  # log-odds of a leaning that deserves a rule even without a sure gain in agreement
_PROPOSED = 30  # rules of each kind that are checked for that
_NEXT_TO_NOTHING = 0.25  # of what a rule gains on average
_BLOCK = 8  # rules weighed at once, which then fit in the processor's cache
_ROUNDS = 2  # tidying frees places for further rules
_EXTENDED = 3  # how many of the best tests are tried with a second test


@dataclass(frozen=True)
class Vocabulary:
    """What rules may be made of. Tests come in pairs, of which one holds wherever the other does not."""

    tests: Sequence[tuple[Term, Term]]
    rankings: Sequence[Term]
    situations: Sequence[Term]  # tests of facts that are alike for all the options of a decision


class _Taste(NamedTuple):
    """The rivals that a rule likes better than the played option, and as much. The last axis is decisions."""

    better: np.ndarray
    equal: np.ndarray

    def then(self, later: "_Taste") -> "_Taste":
        return _Taste(self.better | self.equal & later.better, self.equal & later.equal)

    def chance(self) -> np.ndarray:
        """The chance of picking the played option."""
        return (self.better == 0) / (np.bitwise_count(self.equal) + np.float32(1))

    def at(self, decisions: np.ndarray) -> "_Taste":
        return _Taste(self.better.take(decisions, axis=-1), self.equal.take(decisions, axis=-1))


class _Place(NamedTuple):
    """A place in the order of the rules."""

    undecided: np.ndarray  # the decisions in which the played option and a rival get this far
    before: _Taste
    after: _Taste


class _Proposal(NamedTuple):
    worth: float
    place: int
    rule: Rule


class _Search:
    def __init__(self, decisions: Decisions, played: np.ndarray, vocabulary: Vocabulary, most: int) -> None:
        self.decisions, self.played, self.most = decisions, played, most
        places = np.arange(decisions.offsets[-1]) - decisions.offsets[decisions.owner]
        kind = np.min_scalar_type((1 << int(decisions.counts.max())) - 1)
        self.bits = np.ones(1, kind) << places.astype(kind)

        # Decisions are kept in the order of their situations, so that each kind is summed in one run.
        self.situations = [(), *((term,) for term in vocabulary.situations)]
        holds = np.array(
            [np.ones(len(played), bool), *(term.of(decisions)[played] for term in vocabulary.situations)]
        )
        self.order = np.lexsort(holds)
        self.holds = holds[:, self.order]
        self.kinds = np.cumsum(np.diff(self.holds, prepend=self.holds[:, :1]).any(axis=0))
        self.own = self.bits[played][self.order]
        rivals = self._sets(np.ones(len(places), bool)) & ~self.own
        self.indifferent = _Taste(np.zeros_like(rivals), rivals)

        self.taste = cache(self._taste)
        self.tests = [term for pair in vocabulary.tests for term in pair]
        self.passing = np.array([self._sets(term.of(decisions)) for term in self.tests])
        # Preferring a test's opposite is worded as avoiding the test.
        self.simple = [
            Rule(action, (term,)) for term, _ in vocabulary.tests for action in ("prefer", "avoid")
        ]
        self.simple += [Rule("prefer", (term,)) for term in vocabulary.rankings]
        self.simple_tastes = _Taste(*map(np.array, zip(*map(self.taste, self.simple), strict=True)))

    def _sets(self, options: np.ndarray) -> np.ndarray:
        return np.bitwise_or.reduceat(self.bits * options, self.decisions.offsets[:-1])[self.order]

    def _taste(self, rule: Rule) -> _Taste:
        merit = rule.merit(self.decisions)
        played = merit[self.played][self.decisions.owner]
        return _Taste(self._sets(merit > played), self._sets(merit == played))

    def _surroundings(self, rules: list[Rule]) -> list[tuple[_Taste, _Taste]]:
        """For each place in the order, what the rules before it and the rules from it on come to."""
        tastes = list(map(self.taste, rules))
        before = accumulate(tastes, _Taste.then, initial=self.indifferent)
        after = accumulate(reversed(tastes), lambda later, taste: taste.then(later), initial=self.indifferent)
        return list(zip(before, reversed(list(after)), strict=True))

    def _worth(self, tastes: _Taste, place: _Place, terms: int) -> np.ndarray:
        """A low estimate of the decisions that each rule (row) gains in each situation (column)."""
        before, after = place.before.at(place.undecided), place.after.at(place.undecided)
        without = before.then(after).chance()
        runs = np.flatnonzero(np.diff(self.kinds[place.undecided], prepend=-1))
        sums = np.empty((2, len(tastes.better), len(runs)))
        for first in range(0, len(tastes.better), _BLOCK):
            rows = slice(first, first + _BLOCK)
            block = _Taste(tastes.better[rows], tastes.equal[rows])
            gains = before.then(block).then(after).chance() - without
            sums[:, rows] = [np.add.reduceat(values, runs, axis=1) for values in (gains, gains * gains)]
        total, squares = np.einsum("prk,sk->prs", sums, self.holds[:, place.undecided[runs]].astype(float))
        further = terms - 1 + np.array([len(situation) for situation in self.situations])
        return total - (_SURE + _SURER * further) * np.sqrt(squares + 1)

    def proposals(self, rules: list[Rule]) -> list[_Proposal]:
        """The additions that surely help, best first."""
        places = [
            _Place(np.flatnonzero((before.better == 0) & (before.equal != 0)), before, after)
            for before, after in self._surroundings(rules)
        ]
        places = [place for place in places if len(place.undecided)]
        worth = np.array([self._worth(self.simple_tastes.at(place.undecided), place, 1) for place in places])
        found = [
            _Proposal(value, place, replace(self.simple[rule], when=self.situations[situation]))
            for value, (place, rule, situation) in _highest(worth)
        ]
        by_test = worth[:, : len(self.tests)].max(axis=2)
        for test in np.argsort(-by_test.max(axis=0), kind="stable")[:_EXTENDED]:
            place = int(by_test[:, test].argmax())
            found += [_Proposal(value, place, rule) for value, rule in self._pairs(test, places[place])]
        return sorted(found, key=lambda proposal: -proposal.worth)

    def _pairs(self, test: int, place: _Place) -> Iterator[tuple[float, Rule]]:
        """The best rules that prefer a test and a second one, or avoid its opposite and a second one."""
        passing = self.passing.take(place.undecided, axis=1)
        liked = np.concatenate([passing[test] & passing, ~(~passing[test] & passing)])
        if_disliked = -(liked & self.own[place.undecided] == 0).astype(liked.dtype)  # every bit, or none
        tastes = _Taste(liked & if_disliked, liked ^ if_disliked)
        for value, (row, situation) in _highest(self._worth(tastes, place, 2)):
            avoids, second = divmod(row, len(self.tests))
            move = self.tests[test ^ avoids], self.tests[second]
            yield value, Rule("avoid" if avoids else "prefer", move, self.situations[situation])

    def _all_followed(self, rules: list[Rule]) -> bool:
        """Whether the player does what each rule says more often than chance would have it.

        A rule can also help by merely shielding some options from a later rule, but it would read as a habit.
        """
        so_far = self.indifferent
        for better, equal in map(self.taste, rules):
            rivals = np.where(so_far.better == 0, so_far.equal, 0)
            beaten, beating = np.bitwise_count(rivals & ~(better | equal)), np.bitwise_count(rivals & better)
            leads = (beaten.astype(np.float32) - beating) / (np.bitwise_count(rivals) + 1)
            if leads.sum() <= _FOLLOWED * _error(leads):
                return False
            so_far = so_far.then(_Taste(better, equal))
        return True

    def _chance(self, rules: list[Rule]) -> np.ndarray:
        return reduce(_Taste.then, map(self.taste, rules), self.indifferent).chance()

    def _reliability(self, rule: Rule) -> float:
        """How often the rule alone keeps the played option, where it removes any."""
        better, equal = self.taste(rule)
        return 1 - (better != 0).sum() / max(1, (equal != self.indifferent.equal).sum())

    def _plainer(self, rules: list[Rule]) -> Iterator[list[Rule]]:
        """The lists that lack a rule or a term, split a rule in two, or move one above a less reliable one."""
        for index, rule in enumerate(rules):
            stand_ins = [[], [replace(rule, when=())]] if rule.when else [[]]
            if len(rule.move) > 1:
                first, second = (self._about(term, rule) for term in rule.move)
                stand_ins += [[first], [second]]
                if rule.action == "prefer" and len(rules) < self.most:
                    stand_ins += [[first, second], [second, first]]
            for stand_in in stand_ins:
                yield [*rules[:index], *stand_in, *rules[index + 1 :]]
            if index and self._reliability(rule) > self._reliability(rules[index - 1]):
                yield [*rules[: index - 1], rule, rules[index - 1], *rules[index + 1 :]]

    def _about(self, term: Term, rule: Rule) -> Rule:
        """The rule with one test alone, worded without a negation."""
        index = self.tests.index(term) ^ (rule.action == "avoid")
        return replace(self.simple[index], when=rule.when)

    def tidied(self, rules: list[Rule]) -> list[Rule]:
        """Make the list plainer, for as long as that loses no more than luck would explain.

        What the player nearly always does so rises to the top, where it also guards against rare disasters.
        """
        start = self._chance(rules)

        def is_harmless(plainer: list[Rule]) -> bool:
            losses = start - self._chance(plainer)
            return losses.sum() <= _error(losses) and self._all_followed(plainer)

        while (plainer := next(filter(is_harmless, self._plainer(rules)), None)) is not None:
            rules = plainer
        return rules

    def focused(self, rules: list[Rule]) -> list[Rule]:
        """Confine each rule to the situation in which it holds, if it surely does next to nothing elsewhere.

        Applying a rule where the player does not care costs no agreement, but it describes the player wrongly.
        """
        for index, rule in enumerate(rules):
            gains = self._chance(rules) - self._chance([*rules[:index], *rules[index + 1 :]])
            gained, squares, acts = (
                np.einsum("sd,d->s", ~self.holds, values.astype(float))
                for values in (gains, gains**2, gains != 0)
            )
            expected = acts * gains.sum() / max(1, (gains != 0).sum())
            shortfall = (expected - gained) / np.sqrt(squares + 1) * (gained < _NEXT_TO_NOTHING * expected)
            if not rule.when and shortfall.max() > _SURE:
                rules[index] = replace(rule, when=self.situations[shortfall.argmax()])
        return rules

    def completed(self, rules: list[Rule]) -> list[Rule]:
        """Add each strong leaning that no rule speaks of, at its best place, if it does no harm there."""
        firsts = self.tests[::2]
        found = leanings(self.decisions, self.played, np.array([term.of(self.decisions) for term in firsts]))
        for test, weight in sorted(found.items(), key=lambda leaning: -abs(leaning[1])):
            spoken_of = {term.fact for rule in rules for term in rule.move}
            if abs(weight) < _STRONG or firsts[test].fact in spoken_of or len(rules) == self.most:
                continue
            rule, start = self.simple[2 * test + (weight < 0)], self._chance(rules)
            longer = ([*rules[:place], rule, *rules[place:]] for place in reversed(range(len(rules) + 1)))
            if best := max(
                filter(self._all_followed, longer), key=lambda some: self._chance(some).sum(), default=None
            ):
                losses = start - self._chance(best)
                rules = best if losses.sum() <= _error(losses) else rules
        return rules

    def grown(self, rules: list[Rule]) -> list[Rule]:
        while len(rules) < self.most:
            longer = ([*rules[:place], rule, *rules[place:]] for _, place, rule in self.proposals(rules))
            if not (better := next(filter(self._all_followed, longer), None)):
                break
            rules = better
        return rules


def _error(values: np.ndarray) -> float:
    """The standard error of their sum, if they were only noise."""
    return float(np.sqrt(np.square(values).sum()))


def _highest(worth: np.ndarray) -> list[tuple[float, list[int]]]:
    """The few highest positive values, each with its index."""
    positive = np.argwhere(worth > 0)
    values = worth[worth > 0]
    return [
        (values[rank], positive[rank].tolist()) for rank in np.argsort(-values, kind="stable")[:_PROPOSED]
    ]


def mine_rules(
    decisions: Decisions,
    played: np.ndarray,
    vocabulary: Vocabulary,
    games: np.ndarray,
    outcomes: np.ndarray,
    most: int = MAX_RULES,
) -> Rulebook:
    """The rules that best predict the options `played`, a mask with one option for each decision.

    For each decision, `games` numbers the game and side, and `outcomes` says how it ended: 1, 0.5, 0 or NaN.
    """
    usable = np.flatnonzero((decisions.counts > 1) & (decisions.counts <= MAX_OPTIONS))
    if not len(usable):
        return Rulebook(())
    kept = np.zeros(len(decisions), bool)
    kept[np.random.default_rng(0).permutation(usable)[:MAX_DECISIONS]] = True
    sample, options = decisions.select(kept)
    search, rules = _Search(sample, np.flatnonzero(played[options]), vocabulary, most), list[Rule]()
    for _ in range(_ROUNDS):
        rules = search.tidied(search.grown(rules))
    rules = search.completed(search.focused(rules))

    survived = Rulebook(tuple(rules)).standing(decisions)
    for index, rule in enumerate(rules):
        standing, left = decisions.total(survived >= index), decisions.total(survived > index)
        applies = (left < standing) & (survived[played] >= index)
        followed = applies & (survived[played] > index)
        known = followed & ~np.isnan(outcomes)
        scores = outcomes[known][np.unique(games[known], return_index=True)[1]]
        rules[index] = replace(
            rule,
            support=int(applies.sum()),
            confidence=_share(followed[applies]),
            chance=_share(left[applies] / standing[applies]),
            win_rate=_share(scores),
        )
    return Rulebook(tuple(rules), int((decisions.counts > 1).sum()))


def _share(values: np.ndarray) -> float | None:
    return round(float(values.mean()), 4) if len(values) else None
