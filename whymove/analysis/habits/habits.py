"""A player's habits and weak spots."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from mining.behaviour import Habit, Sample, Tally, Term
from mining.behaviour.miner import Split, mine_habits
from mining.behaviour.modes import InPlace, modes_of
from mining.behaviour.spots import Spot, mine_spots
from whymove.agents.behaviour import BehaviourModel
from whymove.analysis.habits import report
from whymove.analysis.habits.findings import Blunders, Finding, counts, expectation
from whymove.analysis.habits.games import PlayerGames, judging
from whymove.common.wording import counted
from whymove.report import Report

_BLIND = 0.8  # of the count by chance
_SOUND = 0.75  # of the chances to play a move that it must
_STRONG = 0.02  # of what a uniform choice leaves open
_FEWEST = 20  # moves, for a comparison


@dataclass(frozen=True, eq=False, repr=False)
class Habits:
    """What `whymove habits` found. Print it, or take `to_dict()`."""

    games: PlayerGames
    model: BehaviourModel
    decisions: int  # at which the player had a choice
    good_play: Sequence[Finding]
    habits: Sequence[Finding]  # the strongest first
    weak_spots: Sequence[Finding]
    places: Sequence[InPlace]  # that its habits hold inside or outside of
    command: str = field(default="", compare=False)

    @property
    def modes(self) -> list[str]:
        """The modes that events put the player in. Empty if it has none."""
        return [place.text for place in self.places]

    def to_dict(self) -> dict[str, Any]:
        game = self.games.game
        lists = {"habits": self.habits, "weak_spots": self.weak_spots, "good_play": self.good_play}
        return {
            "player": self.games.name,
            "rules": game.name,
            "games": self.games.count,
            "decisions": self.decisions,
            "blunders": self.games.blunders._asdict(),
            "modes": self.modes,
            **{name: [finding.to_dict(game) for finding in findings] for name, findings in lists.items()},
            "notes": list(self.games.notes),
        }

    def report(self) -> Report:
        return report.habits_report(self)

    def save(self, folder: str | Path) -> Path:
        """Write the page, and the model as JSON, PNML and SVG. Returns the page's path."""
        from mining.behaviour.pnml import behaviour_pnml

        net = self.model.net
        return report.save(
            self.report(),
            Path(folder),
            {"behaviour.json": net.to_json(), "behaviour.pnml": behaviour_pnml(net)},
        )

    def __repr__(self) -> str:
        return self.report().text()

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()


def find_habits(games: PlayerGames) -> Habits:
    """Mine a player's behaviour model, and state its habits and weak spots.

    Parameters
    ----------
    games : PlayerGames

    Returns
    -------
    Habits

    Raises
    ------
    ValueError
        If a move of the table is illegal.
    """
    split, language = Split.of(games.record, games.own), games.watcher.language(games.record)
    with judging(games):
        habits, sample = mine_habits(split, language), split.whole
    spots = mine_spots(split, language, games.judged.marks)
    stated = [_habit(games, sample, habit) for habit in habits if not habit.good_play]
    strong = sum(one.figures["explains"] >= _STRONG for one in stated)
    stated[strong:strong] = _passed_up(games, sample, habits)  # a strong habit may be its cause
    return Habits(
        games,
        BehaviourModel.of(games.game, habits, games.start),
        len(sample),
        [_habit(games, sample, habit) for habit in habits if habit.good_play],
        stated,
        [_spot(games, sample, spot, is_first=not place) for place, spot in enumerate(spots)],
        sorted(modes_of(habits), key=lambda mode: mode.place),
    )


def _habit(games: PlayerGames, sample: Sample, habit: Habit) -> Finding:
    tally = cast(Tally, habit.tally)
    shunned, matches = tally.played < tally.expected, habit.matches(sample)
    subject, kind = "Otherwise it" if habit.is_reversed else "It", "such a move"
    occasions, kept = sample.decisions.total(matches) > 0, matches[sample.played] != shunned
    # Its exceptions are the fair comparison, if there are enough, as they come in positions of the same kind.
    has_exceptions = np.count_nonzero(occasions & ~kept) >= _FEWEST
    cost = _blunders(games, sample.rows[occasions | (not has_exceptions)], sample.rows[occasions & kept])
    text, when = habit.text, "Following this habit" if has_exceptions else "Where it had this choice"
    others = "those in which it did not" if has_exceptions else "the others"
    if shunned and (missed := _blind_spot(games, sample, habit)):
        text = f"{text[:-1]}, yet seems blind to one that {missed.words}."
        kind, when, others = "the former kind", "With the latter", "the others"
        cost = _blunders(games, sample.rows, sample.rows[missed.values(sample)[sample.played]])
    evidence = f"{subject} played {kind} in {counts(tally)}, against {expectation(tally)} expected."
    if cost and cost.is_high:
        evidence += f" {when}, it blundered in {cost.rates(others)}."
    figures = tally._asdict() | {"weight": habit.weight, "cost": cost and cost._asdict()}
    return Finding(text, evidence, figures, games.showing(habit, sample, shunned))


def _passed_up(games: PlayerGames, sample: Sample, habits: Sequence[Habit]) -> Iterator[Finding]:
    """Say so if a player that is otherwise sound often leaves a move that it must play, and no habit tells of that."""
    must = games.watcher.observer.must
    if not must or not any(habit.good_play for habit in habits):
        return
    if any(term.fact.startswith(must.fact) for habit in habits if not habit.good_play for term in habit.move):
        return
    habit = Habit((must,))
    matches = habit.matches(sample)
    shares = sample.decisions.total(matches) / sample.decisions.counts
    occasions, played = int(np.count_nonzero(shares)), int(matches[sample.played].sum())
    if occasions >= _FEWEST and played < _SOUND * occasions:
        tally = Tally(occasions, played, occasions, round(float(shares.sum()), 1), 0)
        yield _habit(games, sample, replace(habit, tally=tally))


def _blind_spot(games: PlayerGames, sample: Sample, habit: Habit) -> Term | None:
    """Where a habit shuns one kind of a danger: another kind, if that is played about as often as by chance."""
    observer, fact = games.watcher.observer, habit.move[0].fact
    if len(habit.move) > 1 or habit.has_exception:
        return None
    kinds = {other for kinds in observer.dangers if fact in kinds for other in kinds} - {fact}
    allowed = habit.values(sample) == 0
    for term in observer.of_moves:
        if term.fact in kinds:
            matches = replace(habit, move=(term,)).matches(sample) & allowed
            by_chance = (sample.decisions.total(matches) / sample.decisions.total(allowed).clip(1)).sum()
            if matches[sample.played].sum() >= _BLIND * by_chance >= _FEWEST:
                return term
    return None


def _blunders(games: PlayerGames, among: np.ndarray, rows: np.ndarray) -> Blunders | None:
    blunder = games.judged.marks
    these, all_moves = (values[~np.isnan(values)] for values in (blunder[rows], blunder[among]))
    if not len(these):
        return None
    return Blunders(
        int(these.sum()), len(these), int(all_moves.sum() - these.sum()), len(all_moves) - len(these)
    )


def _spot(games: PlayerGames, sample: Sample, spot: Spot, is_first: bool) -> Finding:
    cost = cast(Blunders, _blunders(games, sample.rows, spot.rows))
    total = counted(cost.blunders + cost.other_blunders, games.judged.noun)
    text = f"{'' if is_first else 'Another '}{cost.blunders:,} of its {total} come {spot.text}."
    examples = games.examples(spot.rows[games.judged.marks[spot.rows] == 1])
    return Finding(text, f"There it blundered in {cost.rates()}.", cost._asdict(), examples)
