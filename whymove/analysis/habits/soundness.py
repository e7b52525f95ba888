"""How two players differ in soundness: in blunders, in getting into trouble, and in getting out of it.

Masters choose alike, and are told apart by a few moves. These three questions are fixed beforehand, so nothing is
searched for, and all the games can test them.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mining.behaviour import Sample
from mining.behaviour.logit import is_surely_positive
from whymove.analysis.habits.findings import Finding, leading, rate
from whymove.analysis.habits.games import PlayerGames

_SURE = 2.9  # standard errors: 1 in 100 for the three questions together
_LASTING = 3  # turns in a row, which an exchange or a sacrifice does not outlast


class Trials(NamedTuple):
    """A player's occasions for something bad, as rows of its record, and whether it came about."""

    player: PlayerGames
    rows: np.ndarray
    happened: np.ndarray

    @property
    def times(self) -> int:
        return int(self.happened.sum())

    def __str__(self) -> str:
        return f"{self.times:,} of {len(self.rows):,} ({rate(self.times, len(self.rows))})"


def soundness(players: Sequence[PlayerGames], groups: Sequence[np.ndarray]) -> Iterator[Finding]:
    """The confirmed differences. `groups` numbers each player's plies by game, alike for the games that they share."""

    def ranked(trials: Sequence[Trials]) -> tuple[Trials, Trials] | None:
        if not all(len(one.rows) for one in trials):
            return None
        pooled = sum(one.times for one in trials) / sum(len(one.rows) for one in trials)
        first, second = ((one.happened - pooled) / len(one.rows) for one in trials)
        by_game = np.concatenate([numbers[one.rows] for numbers, one in zip(groups, trials, strict=True)])
        variance = pooled * (1 - pooled) * sum(1 / len(one.rows) for one in trials)
        for sign in 1, -1:
            if is_surely_positive(sign * np.concatenate([-first, second]), by_game, variance, _SURE):
                better, worse = trials[::sign]
                return better, worse
        return None

    trouble = players[0].watcher.observer.trouble
    if trouble and all(any(player.results.values()) for player in players):
        slips = [_slips(player) for player in players]
        if pair := ranked(slips):
            text = f"gets into trouble less often than {pair[1].player.name}"
            counted = (
                f"Trouble means that {trouble.words}, for {_LASTING} turns in a row. The games with trouble"
            )
            yield _finding(text, counted, *pair, f" In half of the latter it began {_span(pair[1])}.")
        if pair := ranked([_losses(one) for one in slips]):
            text = f"saves a bad position more often than {pair[1].player.name}"
            yield _finding(text, "The games lost after getting into trouble", *pair)
    are_judged_alike = players[0].judged.noun == players[1].judged.noun
    if are_judged_alike and (pair := ranked([_blunders(player) for player in players])):
        text, noun = f"blunders less often than {pair[1].player.name}", pair[1].player.judged.noun
        where = f" Half of the latter came {_span(pair[1])}."
        yield _finding(text, f"The {noun}s among the choices that were judged", *pair, where)


def _blunders(player: PlayerGames) -> Trials:
    rows = player.choices[~np.isnan(player.judged.marks[player.choices])]
    return Trials(player, rows, player.judged.marks[rows] == 1)


def _slips(player: PlayerGames) -> Trials:
    """For each game, the player's last choice before lasting trouble, or else its first move."""
    record, rows, trouble = player.record, np.flatnonzero(player.own), player.watcher.observer.trouble
    assert trouble
    bad, game = trouble.holds(Sample(record, rows)), record.game[rows]
    slips = []
    for turns in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(game)) + 1):
        lasting = np.flatnonzero(np.convolve(bad[turns], np.ones(_LASTING))[_LASTING - 1 :] == _LASTING)
        before = rows[turns[: lasting[0] if len(lasting) else 0]]
        choices = before[record.options.counts[before] > 1]
        slips.append((choices[-1] if len(choices) else rows[turns[0]], len(lasting) > 0))
    found, happened = np.array(slips).T
    return Trials(player, found, happened > 0)


def _losses(slips: Trials) -> Trials:
    scores = slips.player.scores[slips.rows]
    kept = slips.happened & ~np.isnan(scores)
    return Trials(slips.player, slips.rows[kept], scores[kept] == 0)


def _span(trials: Trials) -> str:
    plies = trials.player.moves["ply"].to_numpy()[trials.rows[trials.happened]]
    return "between plies {:.0f} and {:.0f}".format(*np.percentile(plies, (25, 75)))


def _finding(predicate: str, counted: str, better: Trials, worse: Trials, more: str = "") -> Finding:
    figures = {
        "more_often": worse.player.name,
        "examples_of": worse.player.name,
        "counts": [
            {"player": one.player.name, "occasions": len(one.rows), "played": one.times}
            for one in (better, worse)
        ],
    }
    return Finding(
        f"{leading(better.player.name)} {predicate}.",
        f"{counted} are {better} for {better.player.name}, and {worse} for {worse.player.name}.{more}",
        figures,
        worse.player.examples(worse.rows[worse.happened]),
    )
