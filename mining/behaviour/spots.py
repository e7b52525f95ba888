"""Weak spots: the few situations that hold most of a player's blunders."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mining.behaviour.habit import Situation, Term, situation_text
from mining.behaviour.language import Language
from mining.behaviour.logit import is_surely_positive
from mining.behaviour.miner import Split
from mining.behaviour.modes import Mode, events_in, related_situations, typical_modes
from mining.behaviour.record import Sample
from mining.behaviour.situations import Situations

MAX_SPOTS = 3

_LEAST_GAIN = 8.0  # in log-likelihood
_SECOND_TERM = 1.35  # how much more two situations must explain than one
_LEAST_SHARE = 0.1  # of all blunders
_LEAST_RATIO = 2.0  # of the rate of blunders in a spot to the rate elsewhere


class Spot(NamedTuple):
    when: tuple[Situation, ...]
    rows: np.ndarray  # its judged plies, less those of the spots before it

    @property
    def text(self) -> str:
        """The situation, as it follows "come"."""
        text = situation_text(self.when)
        if text.startswith("until "):
            return f"before {text.removeprefix('until ')}"
        return f"at any time {text}" if text.startswith("except ") else text


def mine_spots(split: Split, language: Language, blunder: np.ndarray) -> list[Spot]:
    """Find weak spots in some games, and keep those that the held-out games confirm.

    Parameters
    ----------
    split : Split
        The player's decisions.
    language : Language
        What situations may speak of.
    blunder : array of float
        For each ply of the record: 1, 0, or NaN where nobody knows.

    Returns
    -------
    list of Spot
        Each is looked for among the decisions that the ones before it leave.
    """
    if not (blunder[split.searched.rows] == 1).any():
        return []
    situations = Situations(split.searched, [*language.situations, *typical_modes(language.events)])
    left, bad = ~np.isnan(blunder), blunder == 1
    judged = split.whole.rows[left[split.whole.rows]]
    fewest, spots = _LEAST_SHARE * bad[split.whole.rows].sum(), list[Spot]()
    while len(spots) < MAX_SPOTS:
        when = _best(
            split.searched, situations, language.events, left[split.searched.rows], bad[split.searched.rows]
        )
        tested = left[split.held_out.rows]
        if not when or not tested.any():
            break
        inside, blundered = _holds(when, split.held_out)[tested], bad[split.held_out.rows][tested]
        variance = inside.var() * blundered.var() * len(inside)
        pulls = (inside - inside.mean()) * (blundered - blundered.mean())
        rows = split.whole.rows[_holds(when, split.whole) & left[split.whole.rows]]
        left[rows] = False
        rest = np.setdiff1d(judged, rows)  # with the earlier spots, as the sentence compares them
        if (
            not is_surely_positive(pulls, split.groups[tested], variance)
            or bad[rows].sum() < fewest
            or bad[rows].mean() < _LEAST_RATIO * bad[rest].mean()
        ):
            break
        spots.append(Spot(when, rows))
    return spots


def _plainness(situation: Situation) -> float:
    """The share of its gain that a situation keeps. Among hundreds of modes with two events, one fits by luck."""
    if isinstance(situation, Mode) and situation.leave:
        return 0 if situation.negated else 0.7
    return 1 if getattr(situation, "of", "") == "position" else 0.9


def _holds(when: Sequence[Situation], sample: Sample) -> np.ndarray:
    return np.logical_and.reduce([situation.holds(sample) for situation in when])


def _best(
    sample: Sample, situations: Situations, events: Sequence[Term], among: np.ndarray, bad: np.ndarray
) -> tuple[Situation, ...]:
    """The situation, or the two, that best tell the blunders from the other decisions that `among` marks."""
    blunders, size = np.count_nonzero(bad & among), np.count_nonzero(among)

    def best_of(table: Situations, inside: np.ndarray) -> tuple[float, Situation]:
        hits, trials = table.pair_sums(bad & inside, inside).astype(float)
        gains = _gains(hits, trials, int(blunders), int(size))
        gains *= [*map(_plainness, table)]
        return gains.max(), table[int(gains.argmax())]

    def refined(inside: np.ndarray) -> tuple[float, Situation]:
        found = best_of(situations, inside)
        related = [
            mode for event in events_in([found[1]], events) for mode in related_situations(event, events)
        ]
        return best_of(Situations(sample, [found[1], *related]), inside)

    if not 0 < blunders < size or not situations:
        return ()
    gain, first = refined(among)
    narrowed, second = refined(among & first.holds(sample))
    if narrowed * _plainness(first) > _SECOND_TERM * gain + _LEAST_GAIN:
        return first, second
    return (first,) if gain > _LEAST_GAIN else ()


def _gains(hits: np.ndarray, trials: np.ndarray, all_hits: int, size: int) -> np.ndarray:
    """The log-likelihood that each situation gains with a rate of its own, where that rate is the higher."""

    def likelihood(hits: np.ndarray | int, trials: np.ndarray | int) -> np.ndarray:
        rate = np.clip(hits / np.maximum(trials, 1), 1e-12, 1 - 1e-12)
        return hits * np.log(rate) + (trials - hits) * np.log1p(-rate)

    gains = likelihood(hits, trials) + likelihood(all_hits - hits, size - trials) - likelihood(all_hits, size)
    return np.where(hits * size > all_hits * trials, gains, 0)
