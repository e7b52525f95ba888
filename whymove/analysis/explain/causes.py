"""Finding the feature that makes an agent prefer one move to another.

A cause must pass three tests. The agent cares about it, beyond all other features. It parts the two moves' futures.
And its weight times that difference is a chief part of what makes up most of the gap between the moves. Fresh
decisions must then bear it out.
"""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from whymove.analysis.explain.futures import PLIES
from whymove.analysis.explain.inquiry import MOST, SEEDS, Inquiry
from whymove.analysis.explain.preferences import Group, Regression, Survey
from whymove.analysis.features import Feature, Moves, is_kings, is_material, is_place
from whymove.games.traits import Trait

PARTED = 0.2  # the least difference between the shares of two logs that have an event
# The fresh pairs that a cause needs, and the share of them that it must get right. A built-in agent's figures are
# noisy means, so it needs more pairs and is forgiven more of them.
PAIRS, AGREEING = 10, 0.7
NOISY_PAIRS, NOISY_AGREEING = 25, 0.6
CONCERNS = 3  # of an own agent, which are also set against lesser moves
HEEDS = 0.9  # the share of its chances in which an agent that sees tactics plays a soundest move

_ROUNDS = 4
_UNSEEN = 3  # times the gap
_SHORT = 3  # plies


class Parting(NamedTuple):
    """An event that parts two logs: a count, times `sign`, reaches `bound`."""

    side: str | None  # whose count it is; None for the mover's lead over its enemy
    plies: int | None  # to which the futures are cut
    sign: int
    bound: int
    counts: list[np.ndarray]  # times `sign`, for each future of each log
    effect: float  # what the difference between the logs is worth to the agent
    at_worst: bool = False  # each log is the one sound reply that is worst for the count


class Cause(NamedTuple):
    feature: Feature
    weight: float  # what one unit of it adds to the agent's score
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

    def __init__(
        self, inquiry: Inquiry, move: str, rival: str, thorough: bool, at_once: bool = False
    ) -> None:
        self.inquiry, self.features, self.moves = inquiry, inquiry.features, (move, rival)
        self.thorough, self.basis = thorough, inquiry.basis(move, rival)
        self.at_once = at_once or self.basis == "prior"  # A prior is fixed before any future is searched.

    @cached_property
    def _origins(self) -> list[Moves]:
        return [line for one in self.moves for line in self.inquiry.log(one)]

    @cached_property
    def _reach(self) -> int:
        """The plies that most futures have."""
        lengths = [sorted(map(len, self.inquiry.log(one))) for one in self.moves]
        return min(PLIES, *(some[len(some) // 3] for some in lengths))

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

    def sees_result(self) -> bool:
        """Whether a referee finds the futures after the rival lost so much more often as to make up the gap."""
        referee, at = self.features.game.referee, self.features.at
        if not (referee and referee.covers(at(())) and referee.is_quick(at(())) and self._reach > _SHORT):
            return False

        @cache
        def result(line: Moves) -> int:
            before = at(line[:-1])
            won = {"win": 1, "loss": -1}.get(referee.result(before, at(line).last_move) or "", 0)
            return won if before.side == at(()).side else -won

        halves = (
            [np.array(list(map(result, self.inquiry.log(one, half)))) for one in self.moves]
            for half in (0, 1)
        )
        return min(map(_gain, halves)) >= max(PARTED / 2, self.inquiry.gap(*self.moves, "value") or 0)

    def cause(self) -> Cause | None:
        """A feature that passes every test. A quick search tries round by round, each fresh for those before it."""
        if self.thorough:
            return self._tested(self.inquiry.survey(self.basis))
        has_ends = self.inquiry.shows_futures and bool(self.features.counted)
        deep, seen = has_ends and self.basis == "value", list[Group]()
        # Long futures show a search's tastes better than nearby positions do. If its values do not favour the move,
        # no taste does.
        rounds = _ROUNDS if not has_ends or self._reach <= _SHORT else 2 if deep else 0
        for number in range(rounds):
            if deep and number < 2:
                fresh = self.inquiry.future_groups(self.moves, half=1 - number)
            else:
                fresh = self.inquiry.nearby_groups(number, self._origins, self.basis, deep=False)
            if seen and fresh:
                weights = Regression(self.features, seen, self.basis).weights()
                if cause := self._tested(Survey(weights, Regression(self.features, fresh, self.basis))):
                    return cause
            seen += fresh
        return None

    @cached_property
    def concerns(self) -> list[Feature]:
        """What explains most of an own agent's scores, besides material. Any agent wants kings, so they come second."""
        weights = {
            self.features.all[index]: weight
            for index, weight in self.inquiry.survey(self.basis).weights.items()
        }
        kings = [feature for feature, weight in weights.items() if is_kings(feature) and weight > 0]
        others = [feature for feature in weights if not is_material(feature) and feature not in kings]
        return [*others[:1], *kings[:1], *others[1:]][:CONCERNS]

    def cause_in(self, feature: Feature) -> Cause | None:
        if not self._parting(
            feature, self.inquiry.survey(self.basis).weights[self.features.all.index(feature)]
        ):
            return None
        return self._tested(self.inquiry.survey(self.basis), feature)

    def _tested(self, survey: Survey, only: Feature | None = None) -> Cause | None:
        weights, check, places = survey
        tastes = {**weights, **places}
        partings = {
            index: parting
            for index, weight in tastes.items()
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
        suspects = [index for index in suspects if only in (None, self.features.all[index])]
        if not suspects or sum(effects.values()) < MOST * gap:
            return None
        # Of those that are enough by themselves, the one that the agent cares about most goes first, save material.
        suspects.sort(
            key=lambda index: (
                -min(effects[index], MOST * gap),
                index in places,
                is_material(self.features.all[index]),
            )
        )
        least, share = (PAIRS, AGREEING) if self.thorough else (NOISY_PAIRS, NOISY_AGREEING)
        for index in suspects:
            weight, parting, traits = tastes[index], partings[index], self.features.counted
            alike_in = [
                other
                for other in weights
                if index != other < len(traits)
                and (abs(weights[other]) > 2 * abs(weight) or is_material(traits[other]))
            ]
            higher, lower, groups = check.tally(index, alike_in)
            agreeing, pairs = higher if weight > 0 else lower, higher + lower
            if pairs >= least and agreeing > share * pairs and check.bears_out(index, weight, weights):
                feature, others = self.features.all[index], [traits[one] for one in alike_in]
                return Cause(feature, weight, parting, parting.effect / gap, others, higher, lower, groups)
        return None

    def _parting(self, feature: Feature, weight: float) -> Parting | None:
        """The event that best shows how a feature speaks for the first move, if it does."""
        partings = [self._parting_at(feature, weight, plies) for plies in self._horizons(feature)]
        found = list(filter(None, partings))
        if found and not self.thorough and found[0].plies is None and not is_material(feature):
            # A search's favourite has the longer futures, so their ends differ in whatever time alone changes.
            return found[0] if self._parting_at(feature, weight, self._reach) else None
        if not self.inquiry.shows_futures:  # The agent may not look as far as it plays on.
            first = next(iter(found), None)
            return first if first and first.plies == 1 else self._parting_at_worst(feature, weight) or first
        # The latest horizon at which the difference is near its largest says most about the futures.
        enough = 0.7 * max((parting.effect for parting in found), default=0)
        best = next((parting for parting in reversed(found) if parting.effect >= enough), None)
        # Where the moves themselves settle the counts, there is no need to speak of futures.
        return found[0] if best and found[0].plies == 1 and _counted(found[0]) == _counted(best) else best

    def _parting_at_worst(self, feature: Feature, weight: float) -> Parting | None:
        """What the enemy can make of a concern with one reply. A search expects that, not its own way of play."""
        if not (
            isinstance(feature, Trait)
            and self.thorough
            and self.basis != "prior"
            and feature in self.concerns
        ):
            return None
        logs = list(map(self.features.sound_replies, self.moves))
        if not all(logs):
            return None
        sign, own = int(np.sign(weight)), self.features.at(()).side
        heeded = [
            self.features.traits_of(log, [()] * len(log))[:, self.features.counted.index(feature)]
            for log in logs
        ]
        first, second = ((-sign * counts).min(keepdims=True) for counts in heeded)  # The enemy moved last.
        if first <= second:
            return None
        side = {"own": own, "enemy": self.features.game.other(own), "lead": None}[feature.whose]
        sign, effect = -sign if feature.whose == "enemy" else sign, abs(weight) * _gain([first, second])
        return Parting(side, 2, sign, int(first[0]), [first, second], effect, at_worst=True)

    def _horizons(self, feature: Feature) -> list[int | None]:
        """The plies after which the logs are compared. None stands for the end of each future."""
        if self.at_once or (self.thorough and not self._may_show_later(feature)):
            return [1]
        fixed: list[int | None] = list(range(1, self._reach + 1))
        if not self.inquiry.shows_futures or not isinstance(feature, Trait):
            return fixed
        # A search takes its values from the ends. Those of short futures differ mostly in who moved last.
        return [*fixed, None] if self.thorough else [None] if self._reach > _SHORT else fixed

    def _may_show_later(self, feature: Feature) -> bool:
        """Whether a later difference can be a cause. Two lines of play come to differ in much by chance."""
        if (
            not isinstance(feature, Trait) and self.features.counted
        ):  # A search scores boards, not later moves.
            return False
        if is_place(feature):
            return feature in self.concerns[:1]
        return (
            self.inquiry.shows_futures
            or is_material(feature)
            or is_kings(feature)
            or feature in self.concerns[:1]
        )

    def _parting_at(self, feature: Feature, weight: float, plies: int | None) -> Parting | None:
        sign, own = int(np.sign(weight)), self.features.at(()).side
        enemy = self.features.game.other(own)
        whose = feature.whose if isinstance(feature, Trait) else "lead"
        heeded = {"own": [own], "enemy": [enemy], "lead": [own, enemy]}[whose]

        def counted(side: str, half: int | None = None) -> list[np.ndarray]:
            """In the direction that the agent wants. What it likes to have, it does not like its enemy to have."""
            logs: list[list[Moves]] = [
                [(one,)] if plies == 1 else self.inquiry.log(one, half) for one in self.moves
            ]
            wanted = sign if side == own else -sign
            return [
                wanted * self.features.measure(feature, side, [one[:plies] for one in log]) for log in logs
            ]

        # What counts is the difference that both halves of the seeds show.
        gain = min(sum(_gain(counted(side, half)) for side in heeded) for half in (0, 1))
        if gain <= 0:
            return None
        ours, theirs = counted(own), counted(enemy)
        side: str | None = max(heeded, key=lambda one: _gain(ours if one == own else theirs))
        counts = ours if side == own else theirs
        if isinstance(feature, Trait) and whose == "lead" and min(_gain(ours), _gain(theirs)) < -gain / 2:
            # One side's count would mislead, as after an even trade.
            side, counts = None, [first + second for first, second in zip(ours, theirs, strict=True)]
        apart, bound = max(
            (_gain([log >= bound for log in counts]), bound) for bound in set(counts[0].tolist())
        )
        if apart < PARTED:
            return None
        return Parting(side, plies, -sign if side == enemy else sign, bound, counts, abs(weight) * gain)


def _counted(parting: Parting) -> tuple:
    return parting.side, *(set(log.tolist()) for log in parting.counts)


def _gain(logs: list[np.ndarray]) -> float:
    return float(logs[0].mean() - logs[1].mean())
