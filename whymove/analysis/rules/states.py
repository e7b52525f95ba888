"""Mining the state machine behind an agent's intents from its games, and testing it on games that were held out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from checkers.facts import INTENTS
from checkers.facts.kernels import intent_of
from checkers.rules import ENGLISH, Rules
from mining.log import held_out_mask
from mining.machine import Machine, Turns, mine_machine
from whymove.agents.evolved.policy import AIMS, NO_MOVE_YET, list_aims, workspace
from whymove.analysis.rules.learning import MAX_GAMES
from whymove.common.intervals import Share, clustered
from whymove.common.terminal import aligned
from whymove.games.checkers.features import Choices
from whymove.games.facts import require_columns


@dataclass(frozen=True, eq=False, repr=False)
class StateReport:
    """The result of `study_states`. Print it, or use `comparison` or `to_dict`."""

    machine: Machine  # mined from the games that are not held out
    turns: Turns
    held_out: np.ndarray  # whether each turn is held out
    rows: np.ndarray  # each turn's row in the move table
    aims: np.ndarray  # the aim of every legal move at those rows

    def __repr__(self) -> str:
        outputs, transitions = self.machine.outputs.tolist(), self.machine.transitions.tolist()
        rows = [
            [
                str(state),
                *(f"{AIMS[aim] if aim >= 0 else '-'} > {to + 1}" for aim, to in zip(*row, strict=True)),
            ]
            for state, row in enumerate(zip(outputs, transitions, strict=True), start=1)
        ]
        return "\n".join(
            [
                "Each cell has the intent and the next state, after that move of the enemy.",
                *aligned([["state", *INTENTS], *rows], texts=1),
                f"Where a cell has no intent, or no move has it: {', '.join(AIMS[aim] for aim in self.machine.order)}",
            ]
        )

    def agreement(self, is_right: np.ndarray, forced: bool = False) -> Share:
        """Return the share of held-out turns that are right. Those with a single intent count only if `forced`."""
        tested = self.held_out & (self.turns.free | forced)
        games = np.cumsum(self.turns.first)
        return clustered(np.bincount(games, is_right * tested), np.bincount(games, tested))

    @cached_property
    def comparison(self) -> dict[str, Share]:
        """How often each model names the intent that was played."""
        learnt, chosen = self.turns.select(~self.held_out), self.turns.chosen
        is_right = self.machine.predict(self.turns) == chosen
        commonest = np.bincount(learnt.chosen[learnt.free], minlength=1).argmax()
        return {
            "machine": self.agreement(is_right),
            "with_forced_turns": self.agreement(is_right, forced=True),
            "one_state": self.agreement(mine_machine(learnt, len(INTENTS), 1).predict(self.turns) == chosen),
            "commonest_intent": self.agreement(chosen == commonest),
        }

    def to_dict(self) -> dict[str, Any]:
        return {
            "enemy": list(INTENTS),
            "intent": [[AIMS[aim] if aim >= 0 else None for aim in row] for row in self.machine.outputs],
            "next": (self.machine.transitions + 1).tolist(),
            "fallback": [AIMS[aim] for aim in self.machine.order],
        }


def study_states(moves: pd.DataFrame, rules: str | Rules = ENGLISH, side: str = "red") -> StateReport:
    """Mine the state machine behind one side's intents from four fifths of the games, and test it on the rest.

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
        Print it for the machine. `comparison` has the held-out figures.

    Raises
    ------
    ValueError
        If the table lacks a column, or has no move by that side.
    """
    if side not in ("red", "white"):
        raise ValueError(f"the side is red or white, not {side!r}")
    require_columns(moves, ("game", "side"))
    moves = moves[pd.factorize(moves["game"])[0] < MAX_GAMES].reset_index(drop=True)
    if not len(rows := np.flatnonzero(moves["side"].eq(side))):
        raise ValueError(f"the move table has no move by {side}")
    choices, (game, names) = Choices.of(moves, rules), pd.factorize(moves["game"])
    boards, played = choices.boards.boards.tolist(), choices.codes[choices.played].tolist()
    must_capture, work = choices.boards.rules.must_capture, workspace()

    inputs, chosen = np.full((2, len(rows)), NO_MOVE_YET)
    offered, aims = np.zeros((len(rows), len(AIMS)), bool), []
    for turn, row in enumerate(rows.tolist()):
        if row and game[row - 1] == game[row]:
            own, enemy, kings = boards[row - 1]
            inputs[turn] = intent_of(own, enemy, kings, must_capture, played[row - 1], work.stack)
        count = list_aims(tuple(boards[row]), must_capture, work)
        aims.append(work.aims[:count].copy())
        offered[turn, aims[-1]] = True
        chosen[turn] = aims[-1][work.moves[:count].tolist().index(played[row])]

    turns = Turns(np.diff(game[rows], prepend=-1) != 0, inputs, offered, chosen)
    held_out = held_out_mask([str(name) for name in names])[game[rows]]
    machine = mine_machine(turns.select(~held_out), len(INTENTS))
    return StateReport(machine, turns, held_out, rows, np.concatenate(aims))
