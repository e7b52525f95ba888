"""Applying decision rules to a position, and the agent that plays by them. Importing this needs no pandas."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

from mining.rules import Rule, Rulebook
from search.agent import Agent
from search.decision import Candidate, Decision
from whymove.games import game_named, game_of
from whymove_base.state import Move, State

SHIPPED_RULES = Path(__file__).with_name("hybrid_rules.json")


@dataclass(frozen=True)
class Verdict:
    best: tuple[Move, ...]  # the moves that no rule removes
    deciding: dict[str, Rule]

    def rule_for(self, move: Move | str) -> Rule | None:
        """The rule that removed this move or, if it is among the best, its last rival. None if no rule did."""
        return self.deciding.get(str(move))


def judge(rulebook: Rulebook, position: State) -> Verdict:
    """What the rules make of each legal move."""
    moves = position.legal_moves()
    if not moves:
        return Verdict((), {})
    left, deciding = rulebook.deciding(game_of(position).facts([position]))
    return Verdict(
        tuple(move for move, is_left in zip(moves, left, strict=True) if is_left),
        {str(move): rulebook.rules[index] for move, index in zip(moves, deciding, strict=True) if index >= 0},
    )


@dataclass(frozen=True)
class RuleAgent(Agent):
    """Any move that the rules in `file` leave. By default they are rules mined from the hybrid's games."""

    name = "rules"

    file: str = ""

    def __post_init__(self) -> None:
        judge(self.rulebook, game_named().initial_state())  # a bad file is refused before any game starts

    @cached_property
    def rulebook(self) -> Rulebook:
        return Rulebook.read(self.file or SHIPPED_RULES)

    def _decide(self, position: State, seed: int) -> Decision:
        best = judge(self.rulebook, position).best
        candidates = tuple(Candidate(move, line=(str(move),)) for move in position.legal_moves())
        return Decision(Random(seed).choice(best), candidates)
