"""Measuring what an agent likes, by regressing its scores of moves and futures on their features."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, takewhile
from math import log
from types import MappingProxyType
from typing import Literal, NamedTuple

import numpy as np

from search.decision import Decision
from whymove.analysis.explain.futures import Future
from whymove.analysis.features import Features, Moves

# What shows the agent's liking for a move. `tie` is its choice among moves of one value.
Basis = Literal["value", "prior", "visits", "choice", "tie"]

ALONE_FOUND = 1.8  # the z-score at which one of a few traits is picked
CONFIRMED = 1.65  # and at which a feature is borne out afterwards
MOST_FEATURES = 10

_TABLE_SPREADS = (
    0,
    0.3,
    2,
    10,
    60,
    400,
    3000,
)  # of a table's entries, as multiples of their variance by chance
_KIN = 5  # futures in a group
_RIDGE = 0.5  # keeps a weight finite where a feature decides every choice
_LAPSE = 0.1  # the share of choices that no feature need explain
_SMALLEST_PRIOR = 1e-4


class _Bar(NamedTuple):
    """What it takes to pick a feature. The more there are of a sort, the more will fit by chance."""

    z: float
    gain: float  # in log-likelihood, over a mere table of places
    bonus: float  # by which it goes before another that fits about as well


_BARS = {
    "usual": _Bar(2.3, 3.0, 1.4),
    "unusual": _Bar(2.6, 4.5, 1.2),
    "place": _Bar(3.0, 5.5, 1.05),
    "kind": _Bar(3.0, 5.5, 1.0),
}


class Opinion(NamedTuple):
    """What the agent made of one move, as a mean over some decisions."""

    chosen: float
    visits: float
    value: float | None
    prior: float | None

    def score(self, basis: Basis) -> float | None:
        """The agent's liking on a scale on which its reasons add up. None if it shows none."""
        if basis == "value":
            return self.value
        if basis == "prior":
            return None if self.prior is None else log(max(self.prior, _SMALLEST_PRIOR))
        return log(1 + self.visits) if basis == "visits" else self.chosen


def opinions(decisions: Sequence[Decision]) -> dict[str, Opinion]:
    """Pool decisions that were made in one position."""
    return {
        str(candidates[0].move): Opinion(
            sum(one.move == candidates[0].move for one in decisions) / len(decisions),
            sum(one.visits for one in candidates) / len(decisions),
            _mean(one.value for one in candidates),
            _mean(one.prior for one in candidates),
        )
        for candidates in zip(*(one.candidates for one in decisions), strict=True)
    }


def _mean(figures: Iterable[float | None]) -> float | None:
    known = [figure for figure in figures if figure is not None]
    return sum(known) / len(known) if known else None


class Group(NamedTuple):
    """Lines that can be compared, with the agent's score for each."""

    root: Moves  # where the agent decided
    trials: tuple[int, ...]
    scores: dict[Moves, float]
    deep: bool = False  # they are futures, and else legal moves that tactics cannot tell apart
    quiet: bool = False  # they are the soundest moves there, and win and lose nothing by force


def alike_moves(
    features: Features, decisions: dict[Moves, Decision], trial: int, basis: Basis
) -> list[Group]:
    """The legal moves of each decision, grouped by what they win or lose by force."""
    groups = []
    for (root, decision), options in zip(decisions.items(), features.options(list(decisions)), strict=True):
        alike = defaultdict[tuple[float, float | None], dict[Moves, float]](dict)
        for one, move, tactics in zip(
            decision.candidates, options.moves, options.tactics.tolist(), strict=True
        ):
            score = Opinion(one.move == decision.move, one.visits, one.value, one.prior).score(basis)
            if score is not None:
                alike[tactics, one.value if basis == "tie" else None][*root, move] = float(score)
        groups += [
            Group(root, (trial,), scores, quiet=tactics == 0 == options.tactics.max())
            for (tactics, _), scores in alike.items()
            # A choice says nothing of the moves in the other groups.
            if len(scores) > 1 and (basis not in ("choice", "tie") or any(scores.values()))
        ]
    return groups


def alike_futures(
    features: Features, root: Moves, trials: tuple[int, ...], futures: Iterable[Future]
) -> list[Group]:
    """Futures in which the game goes on, in small groups that begin alike and end with a move of the same side."""
    by_side = defaultdict[str, list[tuple[Moves, float]]](list)
    # Where trees differ on the value of a line, the highest stands for it, so the order of the futures is no matter.
    for line, value in dict(sorted((line, value) for line, value in futures if value is not None)).items():
        if len(line) > len(root) + 1 and not features.at(line).outcome():
            by_side[features.at(line[:-1]).side].append((line, value))
    return [
        Group(root, trials, dict(valued[first : first + _KIN]), deep=True)
        for valued in by_side.values()
        for first in range(0, len(valued) - 1, _KIN)
    ]


class Regression:
    """The agent's scores against the features of lines.

    A row is a line less its group's mean. Values also compare from one position to another, so each quiet group's
    mean is a row as well.
    """

    def __init__(self, features: Features, groups: list[Group], basis: Basis) -> None:
        self.groups, self._traits = groups, len(features.counted)
        self._counted, self._is_choice = features.counted, basis in ("choice", "tie")
        self._places = [index for index, one in enumerate(features.counted) if one.sort == "place"]
        sizes = np.array([len(group.scores) for group in groups], int)
        self._group = np.repeat(np.arange(len(groups)), sizes)
        lines = [line for group in groups for line in group.scores]
        deep = np.array([group.deep for group in groups], bool)[self._group]
        kinds = np.zeros(
            (len(lines), len(features.kinds))
        )  # A future is known by the board at its end alone.
        kinds[~deep] = features.kinds_of(list(compress(lines, ~deep)))
        roots = [group.root for group in groups for _ in group.scores]
        self._features = np.hstack([features.traits_of(lines, roots), kinds])
        self._scores = np.array([score for group in groups for score in group.scores.values()], float)
        table = np.column_stack([self._features, self._scores])
        means = self._by_group(table, self._group) / sizes[:, None]
        quiet = np.flatnonzero([group.quiet and basis == "value" for group in groups])
        across = means[quiet] - (means[quiet].mean(axis=0) if quiet.size else 0)
        across[:, self._traits : -1] = 0  # A position with more moves of some kind differs in much else.
        rows = np.vstack([table - means[self._group], across])
        self._x, self._y, self._unit = rows[:, :-1], rows[:, -1], np.concatenate([self._group, quiet])
        self._blocks = np.flatnonzero(deep), np.flatnonzero(~deep), np.arange(len(table), len(rows))

    def _by_group(self, rows: np.ndarray, group: np.ndarray) -> np.ndarray:
        order = np.argsort(group, kind="stable")
        return np.add.reduceat(rows[order], np.searchsorted(group[order], np.arange(len(self.groups))))

    def _fit(self, picked: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The weights of some features, and the rows as the fit scales them."""
        return self._logit(picked) if self._is_choice else self._huber(picked)

    def _logit(self, picked: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A conditional logit, by Newton's method. A linear fit to choices favours the kinds that say "the most"."""

        def summed(rows: np.ndarray) -> np.ndarray:
            return self._by_group(rows, self._group)[self._group]

        weights, own = np.zeros(len(picked)), self._x[:, picked]
        even = 1 / summed(np.ones(len(own)))
        for _ in range(6):
            odds = np.exp(np.clip(own @ weights, -30, 30))
            chance = odds / summed(odds)
            padded = (1 - _LAPSE) * chance + _LAPSE * even
            x = (own - summed(own * padded[:, None])) * np.sqrt(padded)[:, None]
            y = (self._scores - chance) / np.sqrt(padded) + x @ weights
            weights = np.linalg.solve(x.T @ x + _RIDGE * np.eye(len(picked)), x.T @ y)
        return weights, (self._x - summed(self._x * padded[:, None])) * np.sqrt(padded)[:, None], y

    def _huber(self, picked: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A robust fit, since deeper tactics make some gaps huge."""
        scale = np.ones(len(self._y))
        for _ in range(3):
            weights = np.linalg.lstsq(self._x[:, picked] * scale[:, None], self._y * scale)[0]
            misses = abs(self._y - self._x[:, picked] @ weights)
            for block in self._blocks:
                if (sizes := misses[block][abs(self._y[block]) > 1e-9]).size:
                    usual = max(np.median(sizes), 0.05 * abs(self._y[block]).mean())
                    scale[block] = 1 / np.sqrt(usual * np.maximum(misses[block], usual * 1.5))
        return weights, self._x * scale[:, None], self._y * scale

    def _beyond(self, others: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """For each feature, the spread in the scores that it explains beyond the others, and its z-score.

        The moves of a group are not independent, so the groups are the units of the z-score.
        """
        _, x, y = self._fit(others)
        known = np.linalg.qr(x[:, others])[0]
        left, y = (values - known @ (known.T @ values) for values in (x, y))
        spread = (left**2).sum(axis=0)
        parts = self._by_group(left * y[:, None], self._unit) * (spread > 1e-6 * (x**2).sum(axis=0))
        total = parts.sum(axis=0)
        return total**2 / (spread + 1e-12), total / np.sqrt((parts**2).sum(axis=0) + 1e-12)

    def _beyond_places(self, others: list[int]) -> tuple[np.ndarray, dict[int, float]]:
        """What each feature adds to the log-likelihood of the others and a random table of places, and that table.

        An agent may value each square differently for no reason, and some region then looks liked by chance. So the
        places are random effects, whose variance is chosen anew beside each feature.
        """
        _, x, y = self._fit(others)
        table = x[:, self._places]
        sizes, axes = np.linalg.eigh(table.T @ table)
        rows, known = np.column_stack([x, y]), [*others, x.shape[1]]
        along, plain, squares = axes.T @ (table.T @ rows), rows[:, known].T @ rows, (rows**2).sum(axis=0)
        freedom = max(len(y) - len(self.groups), 1)
        fits, entries = [], []
        for spread in np.array(_TABLE_SPREADS) / max(sizes.mean(), 1e-9):
            shrunk = along * (spread / (1 + spread * sizes))[:, None]
            products = plain - along[:, known].T @ shrunk
            solved = np.linalg.lstsq(products[:-1, others], products[:-1])[0]
            left = squares - (along * shrunk).sum(axis=0) - (products[:-1] * solved).sum(axis=0)
            shared = products[-1] - products[-1, others] @ solved
            misses = left[-1] - np.where(left > 1e-6 * squares, shared**2 / (left + 1e-12), 0)
            misses[-1] = left[-1]
            fit = -misses if self._is_choice else -freedom * np.log(misses.clip(1e-6 * squares[-1] + 1e-12))
            fits.append((fit - np.log1p(spread * sizes).sum()) / 2)
            entries.append(axes @ (shrunk[:, -1] - shrunk[:, others] @ solved[:, -1]))
        best = np.max(fits, axis=0)
        liked = entries[int(np.argmax(np.array(fits)[:, -1]))]
        return best[:-1] - best[-1], dict(zip(self._places, liked.tolist(), strict=True))

    def weights(self) -> dict[int, float]:
        """What each feature that the agent cares about adds to a score, the one that explains most first.

        Selection is stepwise. A feature that merely goes along with a cause explains nothing once the cause is in,
        so it stays out, or goes out again. A trait is picked in one scope at most.
        """
        picked, kinds = list[int](), self._x.shape[1] - self._traits
        names = np.array([trait.name for trait in self._counted] + [""] * kinds)
        bars = [_BARS[trait.sort] for trait in self._counted] + [_BARS["kind"]] * kinds
        needed, gain, bonus = np.array(bars).T
        if not self._places and all(group.deep for group in self.groups):  # Only a few traits compete.
            needed[:] = ALONE_FOUND
        of_pieces = np.isin(names, ("pieces", "total"))

        def merits(others: list[int]) -> tuple[np.ndarray, np.ndarray]:
            explained, z = self._beyond(others)
            if self._places:
                explained = self._beyond_places(others)[0]
                explained[explained < gain] = 0
            # Of a kind of move and its opposite, the one that is liked goes first.
            return explained * bonus * np.where(z > 0, 1.01, 1), abs(z)

        while self.groups and len(picked) < MOST_FEATURES:
            explained, z = merits(picked)
            explained[z < needed] = 0
            if not explained.any():
                break
            # A capture changes every count, so the numbers of pieces go in before anything can stand in for them.
            if explained[of_pieces].any():
                explained[~of_pieces] = 0
            picked.append(int(np.argmax(explained > 0.999 * explained.max())))
            needed[(names != "") & (names == names[picked[-1]])] = np.inf
        strength = {}
        for index in picked[::-1]:
            explained, z = merits(
                [other for other in picked if other != index and (of_pieces[other] or not of_pieces[index])]
            )
            strength[index] = explained[index]
            if z[index] < CONFIRMED or not explained[index]:
                picked.remove(index)
        picked.sort(key=lambda index: -strength[index])
        return dict(zip(picked, self._fit(picked)[0].tolist(), strict=True)) if picked else {}

    def places(self, weights: dict[int, float]) -> dict[int, float]:
        """What a piece on each place adds to a score, beyond those features."""
        table = self._beyond_places(list(weights))[1] if self.groups and self._places else {}
        return {index: weight for index, weight in table.items() if weight and index not in weights}

    def bears_out(self, feature: int, weight: float, weights: dict[int, float]) -> bool:
        """Whether these decisions show a weight's direction too, beyond the features that explain more."""
        if not self.groups:
            return False
        z = self._beyond(list(takewhile(lambda other: other != feature, weights)))[1][feature]
        return bool(z * np.sign(weight) >= CONFIRMED)

    def tally(self, feature: int, alike_in: list[int]) -> tuple[int, int, list[Group]]:
        """Of the pairs in a group: how often the line with more of a feature scores higher, and lower, and where."""
        values = self._features[:, feature]
        paired = (self._group[:, None] == self._group) & (values[:, None] > values)
        for other in self._features[:, alike_in].T:
            paired &= other[:, None] == other
        order = np.sign(self._scores[:, None] - self._scores) * paired
        where = sorted(set(self._group[order.any(axis=1)].tolist()))
        return int((order > 0).sum()), int((order < 0).sum()), [self.groups[index] for index in where]


class Survey(NamedTuple):
    """What an agent seems to care about, and the fresh decisions that must bear it out."""

    weights: dict[int, float]  # by the feature's place in `Features.all`, the one that explains most first
    check: Regression
    places: Mapping[int, float] = MappingProxyType({})  # its taste for single places, beyond `weights`
