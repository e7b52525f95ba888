"""What the checker is given of an agent, so that it can repeat the experiments."""

from dataclasses import replace
from functools import cache
from typing import Any

from benchmarks.checker.agent import Decided, Figures
from benchmarks.checker.experiments import Line, Subject
from search.agent import Agent
from search.decision import Decision
from whymove.agents.registry import agent_for
from whymove.analysis.features import Features
from whymove.games import game_of
from whymove_base.state import State, replay


def decided(decision: Decision) -> Decided:
    candidates = {str(one.move): Figures(one.visits, one.value, one.prior) for one in decision.candidates}
    values = {one.line: one.value and one.value * (-1) ** (len(one.line) - 1) for one in decision.candidates}
    visits = {}
    pending: list[tuple[Line, Any]] = [((), decision.tree)] if decision.tree else []
    while pending:
        line, node = pending.pop()
        values[line], visits[line] = node.value, node.visits
        pending += [((*line, child.move), child) for child in node.children]
    return Decided(str(decision.move), candidates, decision.sampled, values, visits)


def repeating(position: State, player: Agent) -> dict[str, Any]:
    """The keywords with which `Audit.check` repeats the experiments of answers about one position."""
    game = game_of(position)
    features = Features(game, position, unusual=True)

    @cache
    def decide(spec: str, line: Line, seed: int) -> Decided:
        asked, end = player if spec == player.spec else agent_for(game, spec), replay(position, line)[-1]
        # Outside checkers, a question reads only the top of a built-in agent's tree.
        if hasattr(asked, "grow") and game.family != "checkers":
            grown = asked.grow(end, seed)
            return decided(replace(grown.decision(), tree=grown.root))
        return decided(asked.decide_with_tree(end, seed))

    @cache
    def facts(line: Line) -> dict[str, dict[str, int]]:
        end, columns = features.at(line), features.facts_of([line]).facts
        return {
            str(move): {name: int(column[row]) for name, column in columns.items()}
            for row, move in enumerate(end.legal_moves())
        }

    @cache
    def event(line: Line) -> str | None:
        return next((event.words for event in features.traces([line], len(line) - 1)[0]), None)

    def ask(fen: str, seed: int) -> str:
        return str(player.decide(game.start(fen), seed).move)

    @cache
    def evaluate(fen: str) -> float:
        return player.evaluate([game.start(fen)])[0]

    return {"subject": Subject(decide, facts, event, evaluate), "ask": ask}
