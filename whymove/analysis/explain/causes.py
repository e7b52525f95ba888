"""Finding the feature that makes an agent prefer one move to another.

A cause must pass three tests. The agent cares about it, beyond all other features. It parts the two moves' futures.
And its weight times that difference is a chief part of what makes up most of the gap between the moves. Fresh
decisions must then bear it out.
"""

from itertools import takewhile
from typing import NamedTuple

import numpy as np

from whymove.analysis.explain.futures import PLIES, expected, spaced
from whymove.analysis.explain.inquiry import MOST, SEEDS, Inquiry
from whymove.analysis.explain.preferences import Group, Regression, alike_futures, alike_moves
from whymove.analysis.features import Feature, Moves
from whymove.games.traits import Trait

PARTED = 0.2  # the least difference between the shares of two logs that have an event
AGREEING = 0.6  # the share of fresh pairs that a cause must get right
HEEDS = 0.9  # the share of its chances in which an agent that sees tactics plays a soundest move

_ROUNDS, _THOROUGH_ROUNDS = 4, 6
_NEARBY_FUTURES = 6
_UNSEEN = 3  # times the gap
_LEAST_PAIRS = 25
_SHORT = 3  # plies


class Parting(NamedTuple):
    """An event that parts two logs: a count, times `sign`, reaches `bound`."""

    side: str | None  # whose count it is; None for the mover's lead over its enemy
    plies: int | None  # to which the futures are cut
    sign: int
    bound: int
    counts: list[np.ndarray]  # times `sign`, for each future of each log
    effect: float  # what the difference between the logs is worth to the agent


class Cause(NamedTuple):
    feature: Feature
    weight: float  # what one unit of it adds to the agent's score
    rank: int  # among the agent's concerns other than material, from 0
    parting: Parting
    share: float  # of the gap between the scores
    alike_in: list[Trait]  # the traits that weigh far more, and that the pairs below do not differ in
    higher: int  # of the fresh pairs of lines, those in which the one with more of it scored higher
    lower: int
    groups: list[Group]  # where those pairs are


class Contest:
    """The agent's preference for one move over another.

    A built-in search likes only what its futures lead to. Any other agent may also like a kind of move for itself,
    which takes a `thorough` search.
    """

    def __init__(self, inquiry: Inquiry, move: str, rival: str, thorough: bool) -> None:
        self.inquiry, self.features, self.moves, self.thorough = (
            inquiry,
            inquiry.features,
            (move, rival),
            thorough,
        )
        self.basis = inquiry.basis(move, rival)
        self._origins = [line for one in self.moves for line in inquiry.log(one)]
        lengths = [sorted(map(len, inquiry.log(one))) for one in self.moves]
        self._reach = min(PLIES, *(some[len(some) // 3] for some in lengths))  # Most futures are as long.

    def sees_tactic(self) -> bool | None:
        """Whether the gap between the moves can be a tactic's. None if no nearby position has one to go by.

        The agent must nearly always heed the tactics that the game's facts show, and by gaps that are not far wider.
        """
        decisions = self.inquiry.nearby(SEEDS + 1, self._origins, tree=self.thorough)
        heeded, gaps = list[bool](), list[float]()
        for decision, options in zip(decisions.values(), self.features.options(list(decisions)), strict=True):
            if (is_sound := options.tactics == options.tactics.max()).all():
                continue
            heeded.append(is_sound[options.moves.index(str(decision.move))])
            values = np.array([-np.inf if one.value is None else one.value for one in decision.candidates])
            if np.isfinite(best := [values[is_sound].max(), values[~is_sound].max()]).all():
                gaps.append(best[0] - best[1])
        if not heeded:
            return None
        gap = self.inquiry.gap(*self.moves, "value")
        return bool(np.mean(heeded) >= HEEDS and (gap is None or not gaps or gap >= np.median(gaps) / 4))

    def cause(self) -> Cause | None:
        """Look for a cause in the rounds so far, and put it to the test in the next, until one passes."""
        has_ends = self.inquiry.shows_futures and bool(self.features.traits.counted)
        deep, seen = has_ends and self.basis == "value", list[Group]()
        if self.thorough:
            rounds = _THOROUGH_ROUNDS
        elif has_ends and self._reach > _SHORT:
            # Long futures show a search's tastes better than nearby positions do. If its values do not favour the
            # move, no taste does.
            rounds = 2 if deep else 0
        else:
            rounds = _ROUNDS
        for number in range(rounds):
            fresh = self._own_futures(half=1 - number) if deep and number < 2 else []
            if self.thorough or not deep or number >= 2:
                fresh += self._nearby(SEEDS + 1 + number, deep and self.thorough)
            # One round seldom tells a kind of move from its look-alikes, but a slow agent may get no more.
            is_early = self.thorough and number < 2 and not self.inquiry.experimenter.out_of_time
            if seen and fresh and not is_early and (cause := self._tested(seen, fresh)):
                return cause
            seen += fresh
        return None

    def _own_futures(self, half: int) -> list[Group]:
        """The futures under the odd seeds (1), or those that only the even ones (0) have."""
        groups = []
        for move in self.moves:
            by_trial = self.inquiry.futures(move)
            odd, even = (
                {one for trial in by_trial if trial % 2 == rest for one in by_trial[trial]} for rest in (1, 0)
            )
            trials = tuple(trial for trial in by_trial if trial % 2 == half)
            groups += alike_futures(self.features, (), trials, odd if half else even - odd)
        return groups

    def _nearby(self, trial: int, deep: bool) -> list[Group]:
        decisions = self.inquiry.nearby(trial, self._origins, tree=deep)
        groups = alike_moves(self.features, decisions, trial, self.basis)
        for root, decision in decisions.items() if deep else ():
            futures = expected(self.features, decision, root, None, spaced(_NEARBY_FUTURES))
            groups += alike_futures(self.features, root, (trial,), futures)
        return groups

    def _tested(self, seen: list[Group], fresh: list[Group]) -> Cause | None:
        weights = Regression(self.features, seen, self.basis).weights()
        partings = {
            index: parting
            for index, weight in weights.items()
            if (parting := self._parting(self.features.all[index], weight))
        }
        gap = self.inquiry.gap(*self.moves, self.basis) or 0.0
        if self.basis in (
            "choice",
            "tie",
        ):  # A choice has no size, so the features that speak for it share it.
            gap = sum(parting.effect for parting in partings.values())
        # A piece that would be worth several times the gap is one that the agent has not seen.
        effects = {
            index: parting.effect
            for index, parting in partings.items()
            if not is_material(self.features.all[index]) or parting.effect <= _UNSEEN * gap
        }
        suspects = [index for index, effect in effects.items() if effect >= MOST / 2 * gap]
        if not suspects or sum(effects.values()) < MOST * gap:
            return None
        check = Regression(self.features, fresh, self.basis)
        # Of those that are enough by themselves, the one that the agent cares about most goes first, save material.
        suspects.sort(
            key=lambda index: (-min(effects[index], MOST * gap), is_material(self.features.all[index]))
        )
        for index in suspects:
            weight, parting, traits = weights[index], partings[index], self.features.traits.counted
            alike_in = [
                other for other in weights if other < len(traits) and abs(weights[other]) > 2 * abs(weight)
            ]
            higher, lower, groups = check.tally(index, alike_in)
            # A built-in agent's figures are noisy means, so a few pairs prove nothing.
            if not self.thorough and higher + lower < _LEAST_PAIRS:
                continue
            if check.bears_out(index, weights) and (higher if weight > 0 else lower) > AGREEING * (
                higher + lower
            ):
                rank = sum(
                    not is_material(self.features.all[one]) for one in takewhile(index.__ne__, weights)
                )
                feature, share = self.features.all[index], parting.effect / gap
                return Cause(
                    feature,
                    weight,
                    rank,
                    parting,
                    share,
                    [traits[one] for one in alike_in],
                    higher,
                    lower,
                    groups,
                )
        return None

    def _parting(self, feature: Feature, weight: float) -> Parting | None:
        """The event that best shows how a feature speaks for the first move, if it does."""
        partings = [self._parting_at(feature, weight, plies) for plies in self._horizons(feature)]
        found = list(filter(None, partings))
        # The latest horizon at which the difference is near its largest says most about the futures.
        enough = 0.7 * max((parting.effect for parting in found), default=0)
        best = next((parting for parting in reversed(found) if parting.effect >= enough), None)
        # Where the moves themselves settle the counts, there is no need to speak of futures.
        return found[0] if best and found[0].plies == 1 and _counted(found[0]) == _counted(best) else best

    def _horizons(self, feature: Feature) -> list[int | None]:
        """The plies after which the logs are compared. None stands for the end of each future."""
        if self.basis == "prior":  # It is fixed before any future is searched.
            return [1]
        fixed: list[int | None] = list(range(1, self._reach + 1))
        if not self.inquiry.shows_futures or not isinstance(feature, Trait):
            return fixed
        # A search takes its values from the ends. Those of short futures differ mostly in who moved last.
        return [*fixed, None] if self.thorough else [None] if self._reach > _SHORT else fixed

    def _parting_at(self, feature: Feature, weight: float, plies: int | None) -> Parting | None:
        sign, own = int(np.sign(weight)), self.features.at(()).side
        enemy = self.features.game.other(own)

        def counted(side: str, half: int | None = None) -> list[np.ndarray]:
            """In the direction that the agent wants. It takes its enemy to want what it wants itself."""
            logs: list[list[Moves]] = [
                [(one,)] if plies == 1 else self.inquiry.log(one, half) for one in self.moves
            ]
            wanted = sign if side == own else -sign
            return [
                wanted * self.features.measure(feature, side, [one[:plies] for one in log]) for log in logs
            ]

        # What counts is the difference that both halves of the seeds show.
        gain = min(_gain(counted(own, half)) + _gain(counted(enemy, half)) for half in (0, 1))
        if gain <= 0:
            return None
        ours, theirs = counted(own), counted(enemy)
        side: str | None = own if _gain(ours) >= _gain(theirs) else enemy
        counts = ours if side == own else theirs
        if isinstance(feature, Trait) and min(_gain(ours), _gain(theirs)) < -gain / 2:
            # One side's count would mislead, as after an even trade.
            side, counts = None, [first + second for first, second in zip(ours, theirs, strict=True)]
        apart, bound = max(
            (_gain([log >= bound for log in counts]), bound) for bound in set(counts[0].tolist())
        )
        if apart < PARTED:
            return None
        return Parting(side, plies, -sign if side == enemy else sign, bound, counts, abs(weight) * gain)


def is_material(feature: Feature) -> bool:
    return isinstance(feature, Trait) and feature.name == "pieces"


def _counted(parting: Parting) -> tuple:
    return parting.side, *(set(log.tolist()) for log in parting.counts)


def _gain(logs: list[np.ndarray]) -> float:
    return float(logs[0].mean() - logs[1].mean())
