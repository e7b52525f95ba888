"""What one player does that another does not, allowing for the different positions that they meet."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from mining.behaviour import Habit, Sample
from mining.behaviour.miner import Difference, Split, mine_differences, mine_habits
from mining.behaviour.repertoire import SET_MOVE, game_groups
from mining.behaviour.spots import mine_spots
from whymove.agents.behaviour import BehaviourModel
from whymove.analysis.habits import report
from whymove.analysis.habits.findings import Finding, counts, expectation, leading
from whymove.analysis.habits.games import PlayerGames, judging
from whymove.analysis.habits.soundness import soundness
from whymove.report import Report

_NEARLY_ALL, _SOME = 0.8, 0.5  # of a kind of move, and of the chances to make it


@dataclass(frozen=True, eq=False, repr=False)
class Diff:
    """What `whymove diff` found. Print it, or take `to_dict()`."""

    players: tuple[PlayerGames, PlayerGames]
    differences: Sequence[Finding]  # in kinds of move, the largest first, and then in soundness
    kinds: Sequence[Habit]  # of move, one for each of the first differences
    command: str = field(default="", compare=False)

    @cached_property
    def models(self) -> list[BehaviourModel]:
        """Each player's own model, which is mined on first use."""
        return [
            BehaviourModel.of(
                one.game,
                mine_habits(Split.of(one.record, one.own), one.watcher.language(one.record)),
                one.start,
            )
            for one in self.players
        ]

    def to_dict(self) -> dict[str, Any]:
        game = self.players[0].game
        return {
            "players": [player.name for player in self.players],
            "rules": game.name,
            "games": [player.count for player in self.players],
            "results": [player.results for player in self.players],
            "blunders": [player.blunders._asdict() for player in self.players],
            "differences": [finding.to_dict(game) for finding in self.differences],
            "notes": self.notes,
        }

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for player in self.players for note in player.notes))

    def report(self) -> Report:
        return report.diff_report(self)

    def save(self, folder: str | Path) -> Path:
        """Write the page, and the picture of the two models. Returns the page's path."""
        return report.save(self.report(), Path(folder), {})

    def __repr__(self) -> str:
        return self.report().text()

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()


def find_differences(first: PlayerGames, second: PlayerGames, judged: bool = True) -> Diff:
    """Find the kinds of move that one player makes more often than the other would in the same positions.

    Parameters
    ----------
    first, second : PlayerGames
        They may be the two players of the same games.
    judged : bool
        Whether to compare their soundness too, which takes the referee's time.

    Returns
    -------
    Diff

    Raises
    ------
    ValueError
        If they played different games, or a move is illegal.
    """
    if first.game.name != second.game.name:
        raise ValueError(
            f"{first.name} played under {first.game} rules and {second.name} under {second.game} rules, "
            "so their moves cannot be compared"
        )
    record = first.record.followed_by(second.record)
    is_second = np.arange(len(record)) >= len(first.record)
    split = Split.of(record, np.concatenate([first.own, second.own]), is_second)
    players = first, second
    with judging(*players if judged else ()):
        found = mine_differences(split, first.watcher.language(record), is_second)
        findings = [_finding(players, one) for one in found]
    if judged:
        findings += soundness(players, np.split(game_groups(record), [len(first.record)]))
    return Diff(players, findings, [one.habit for one in found])


def _concentration(player: PlayerGames, habit: Habit) -> str:
    """Say when a player makes a kind of move, if nearly all of them come in one situation and are rare outside it."""
    split = Split.of(player.record, player.own)
    matches, made = habit.matches(split.whole), np.full(len(player.record), np.nan)
    occasions = split.whole.decisions.total(matches) > 0
    made[split.whole.rows[occasions]] = matches[split.whole.played][occasions]
    for spot in mine_spots(split, player.watcher.language(player.record), made)[:1]:
        share = made[spot.rows].sum() / np.nansum(made)
        if share >= _NEARLY_ALL and len(spot.rows) <= _SOME * occasions.sum():
            return f"{share:.0%} of such moves by {player.name} come {spot.text}"
    return ""


def _finding(players: Sequence[PlayerGames], difference: Difference) -> Finding:
    habit, keener = difference.habit, int(difference.habit.weight > 0)
    (more, less), (often, seldom) = (
        (players[keener], players[1 - keener]),
        (difference.tallies[keener], difference.tallies[1 - keener]),
    )
    if (
        not habit.has_exception
        and habit.move[0].fact != SET_MOVE  # its words speak of the player that has them
        and seldom.played <= 0.03 * seldom.occasions
        and seldom.played < seldom.expected / 5
    ):
        hardly = "almost never" if seldom.played else "never"
        (subject, tally), (other, others) = (less, seldom), (more, often)
        predicate = f"{less.name} {hardly} plays {habit.kind}, unlike {more.name}"
    else:
        (subject, tally), (other, others) = (more, often), (less, seldom)
        predicate = f"{more.name} is more likely than {less.name} to play {habit.kind}"
    if not habit.when and (where := _concentration(more, habit)):
        predicate += f"; {where}"
    evidence = (
        f"{leading(subject.name)} played such a move in {counts(tally)}, "
        f"where {other.name} would have done so in {expectation(tally)}. "
        f"In its own positions, {other.name} did so in {counts(others)}."
    )
    sample = Sample(subject.record, subject.choices)
    figures = {
        "more_often": more.name,
        "examples_of": subject.name,
        "explains": tally.explains,
        "counts": [
            {
                "player": player.name,
                "occasions": one.occasions,
                "played": one.played,
                "expected": one.expected,
            }
            for player, one in zip(players, difference.tallies, strict=True)
        ],
    }
    return Finding(
        leading(habit.sentence(predicate)),
        evidence,
        figures,
        subject.showing(habit, sample, shunned=subject is less),
    )
