"""How well a behaviour model, with its modes and without, predicts the intents of a checkers player."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from checkers.facts import INTENTS
from checkers.rules import ENGLISH, Rules, rules_named
from mining.behaviour import Behaviour, Sample, Term
from mining.behaviour.miner import Split, mine_habits
from mining.behaviour.modes import net_of
from whymove.agents.evolved.policy import AIMS, list_aims, workspace
from whymove.analysis.rules.learning import RuleReport, study_rules
from whymove.common.intervals import Share, clustered
from whymove.games.checkers import Checkers
from whymove.games.facts import Vocabulary
from whymove.games.observer import Event, Observer


@dataclass(frozen=True, eq=False, repr=False)
class StateReport:
    """The result of `study_states`. Print it, or use `comparison` or `to_dict`."""

    mined: RuleReport

    @property
    def machine(self) -> Behaviour:
        """The model of the games that are not held out."""
        return self.mined.rulebook.net

    @cached_property
    def turns(self) -> Sample:
        """The player's held-out turns."""
        games = self.mined.games
        return Sample(games.record, np.flatnonzero(games.own & self.mined.held_out))

    def __repr__(self) -> str:
        places = self.machine.places
        steps = [
            f"It goes from {places[step.source].name!r} to {places[step.target].name!r} when {step.label}."
            for step in self.machine.transitions
            if step.source != step.target
        ]
        return "\n".join([*(steps or ["It has no modes."]), str(self.mined)])

    @cached_property
    def comparison(self) -> dict[str, Share]:
        """How often each model names the intent that was played, in the held-out turns with a choice of intents."""
        games, turns = self.mined.games, self.turns
        aims = games.record.fact("aim")
        played, tested = aims[games.record.played], turns.rows

        def by_intent(sample: Sample, chances: np.ndarray | None = None) -> np.ndarray:
            cells = sample.decisions.owner * len(AIMS) + aims[sample.options]
            return np.bincount(cells, chances, len(sample) * len(AIMS)).reshape(-1, len(AIMS))

        def has_choice(sample: Sample) -> np.ndarray:
            return np.count_nonzero(by_intent(sample), axis=1) > 1

        def agreement(is_right: np.ndarray, among: np.ndarray) -> Share:
            game = games.record.game[tested]
            return clustered(np.bincount(game, is_right * among), np.bincount(game, among))

        machine, one_state = (
            by_intent(turns, net.probabilities(turns)).argmax(axis=1) == played[tested]
            for net in (self.machine, self._one_place())
        )
        learnt = Sample(games.record, np.flatnonzero(games.own & ~self.mined.held_out))
        commonest = np.bincount(played[learnt.rows][has_choice(learnt)], minlength=1).argmax()
        by_chance = by_intent(turns)[np.arange(len(turns)), played[tested]] / turns.decisions.counts
        free = has_choice(turns)
        return {
            "machine": agreement(machine, free),
            "with_forced_turns": agreement(machine, np.ones_like(free)),
            "one_state": agreement(one_state, free),
            "commonest_intent": agreement(played[tested] == commonest, free),
            "uniform": agreement(by_chance, free),
        }

    def _one_place(self) -> Behaviour:
        """The model that the same games give if no event may begin a mode."""
        if not self.machine.has_modes:
            return self.machine
        games, learnt = self.mined.games, ~self.mined.held_out
        record = games.watcher.table(games.moves[learnt], games.start)
        language = replace(games.watcher.language(record), events=())
        return net_of(mine_habits(Split.of(record, games.own[learnt]), language))

    def to_dict(self) -> dict[str, Any]:
        return self.machine.to_dict()


class _IntentObserver(Observer):
    """Sees what a controller's file speaks of, and nothing else: the intents of the moves."""

    identity = "listed"
    attributes = ()
    relations = ()
    good_play = ()
    of_moves = tuple(Term(f"has the intent {aim}", "aim", "==", number) for number, aim in enumerate(AIMS))
    events = tuple(
        Event("intent", f"its intent is {intent}", f"the enemy's intent is {intent}", "==", number)
        for number, intent in enumerate(INTENTS)
    )

    def attributes_of_table(self, moves: pd.DataFrame, choices: Any) -> dict[str, np.ndarray]:
        aims, work = [], workspace()
        for board in choices.boards.boards.tolist():
            count = list_aims(tuple(board), choices.boards.rules.must_capture, work)
            aims.append(work.aims[:count].astype(np.int8))
        return {"aim": np.concatenate(aims), "listed": choices.codes}


class _OfIntents(Checkers):
    def vocabulary(self) -> Vocabulary:
        return Vocabulary((), (), ())

    def observer(self) -> Observer:
        return _IntentObserver(self)


def study_states(moves: pd.DataFrame, rules: str | Rules = ENGLISH, side: str = "red") -> StateReport:
    """Mine which intents one side chooses in which mode, from four fifths of some games, and test that on the rest.

    Parameters
    ----------
    moves : DataFrame
        A move table. Its first 1,000 games are used.
    rules : str or Rules
        The rules of those games.
    side : str
        `red` or `white`.

    Returns
    -------
    StateReport
        Print it for the behaviour model. `comparison` has the shares of held-out intents that it predicts.

    Raises
    ------
    ValueError
        If the table lacks a column, has an illegal move, or has no move by that side.
    """
    return StateReport(study_rules(moves, _OfIntents(rules_named(rules)), {side: None}))
