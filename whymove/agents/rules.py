"""A behaviour model as a player: the moves that it likes best, and the habits that decide so. It needs no pandas."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from mining.behaviour import Behaviour, Habit
from search.agent import Agent
from search.decision import Candidate, Decision
from whymove.agents.behaviour import BehaviourModel
from whymove.games import game_named, game_of
from whymove_base.state import Move, State, UnknownRulesError

SHIPPED_RULES = Path(__file__).with_name("hybrid_rules.json")


class Rulebook(BehaviourModel):
    """A behaviour model as a numbered list of habits. `read` loads a study's `rules.json`, or hand-written rules."""

    @property
    def rules(self) -> list[Habit]:
        """The habits that always hold, and then those of each mode."""
        return self.net.all_habits

    def to_dict(self) -> dict[str, Any]:
        """What `to_json` writes."""
        return self.net.to_dict()

    def to_json(self) -> str:
        """The text of `rules.json`."""
        return self.net.to_json()

    def __repr__(self) -> str:
        lines = (f"{number:2}. {line}" for number, line in enumerate(str(self.net).splitlines(), start=1))
        return "\n".join(lines) if self.rules else "No rule stands out from chance."


@dataclass(frozen=True)
class Ruling:
    """What a model makes of one position's legal moves."""

    best: tuple[Move, ...]  # the likeliest moves
    deciding: dict[str, Habit]

    def rule_for(self, move: Move | str) -> Habit | None:
        """The habit that does most against this move or, if it is among the best, for it. None if no habit does."""
        return self.deciding.get(str(move))


def judge(rulebook: BehaviourModel, position: State) -> Ruling:
    """Find the moves that a model likes best, and the habit that decides on each legal move.

    Parameters
    ----------
    rulebook : Rulebook or BehaviourModel
    position : State

    Returns
    -------
    Ruling
        It has `best` and `rule_for(move)`. Both are empty if there is no legal move.

    Raises
    ------
    ValueError
        If a habit speaks of a fact that the game does not have.
    """
    if not (moves := position.legal_moves()):
        return Ruling((), {})
    contrast, habits = rulebook.net.contrast(rulebook.sample(position)), rulebook.net.all_habits
    return Ruling(
        tuple(move for move, is_best in zip(moves, contrast.likeliest, strict=True) if is_best),
        {
            str(move): habits[place]
            for move, place in zip(moves, contrast.deciding, strict=True)
            if place >= 0
        },
    )


@dataclass(frozen=True)
class RuleAgent(Agent):
    """Plays the likeliest move of the model in `file`. By default that is a model of the hybrid at checkers."""

    name = "rules"

    file: str = ""

    def __post_init__(self) -> None:
        # A bad file is refused before any game starts, unless its game is a user's and not at hand.
        try:
            game = game_named(str(self._net.about.get("rules", "english")), trusted=False)
        except UnknownRulesError:
            return
        self._decide(game.initial_state(), 0)

    @cached_property
    def _net(self) -> Behaviour:
        return Behaviour.read(self.file or SHIPPED_RULES)

    def _decide(self, position: State, seed: int) -> Decision:
        best = judge(BehaviourModel(game_of(position), self._net), position).best
        candidates = tuple(Candidate(move, line=(str(move),)) for move in position.legal_moves())
        return Decision(Random(seed).choice(best), candidates)
