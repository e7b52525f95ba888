"""`look_inside`: the way in."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

from checkers.position import Position
from search.agent import Agent
from search.decision import Decision
from search.montecarlo import HybridAgent, TreeAgent
from search.tree import SearchTree
from whymove.analysis.inside.branches import Branch, branches_of, path_to
from whymove.analysis.inside.rollouts import Replayer, Rollout, event_tables
from whymove.analysis.locating import Location, QuestionError, StudyChoice, decision_point
from whymove.common.files import replacing
from whymove.common.wording import counted

if TYPE_CHECKING:
    import pandas as pd

MAX_EVENTS = 5_000_000

_LINE_SHOWN = 7


@dataclass(frozen=True, repr=False)
class Inside:
    """The search behind one decision."""

    agent: TreeAgent
    seed: int
    tree: SearchTree

    @cached_property
    def decision(self) -> Decision:
        return self.tree.decision()

    @cached_property
    def branches(self) -> list[Branch]:
        return branches_of(self.tree)

    @property
    def headline(self) -> str:
        side, iterations = self.tree.position.side.capitalize(), counted(self.tree.iterations, "iteration")
        return f"{side} plays {self.decision.move} after {iterations} of {self.agent.name}"

    def __repr__(self) -> str:
        tried = [branch for branch in self.branches if branch.depth == 1]
        width = max(len(branch.move) for branch in tried)
        lines = [f"{self.headline}.", f"  {'move':{width}} {'visits':>9}  {'value':12} expected play"]
        for branch in tried:
            line = " ".join(self.decision.candidate(branch.move).line[1:_LINE_SHOWN])
            lines.append(f"  {branch.move:{width}} {branch.visits:9,}  {branch.outlook():12} {line}".rstrip())
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        position = self.tree.position
        return {
            "fen": position.fen(),
            "rules": position.rules.name,
            "agent": self.agent.spec,
            "seed": self.seed,
            "move": str(self.decision.move),
            "iterations": self.tree.iterations,
            "nodes": [branch._asdict() for branch in self.branches],
        }

    def svg(self) -> str:
        from whymove.analysis.inside.picture import tree_svg

        return tree_svg(self.tree.position, self.branches, self.headline)

    def _repr_svg_(self) -> str:
        return self.svg()

    def rollout(self, number: int | None = None) -> Rollout:
        """One rollout, with minimax's reason for each move. By default, the first that plays a move."""
        replayer = self._replayer()
        if number is None:
            number = next((rollout.number for rollout in self.rollouts() if rollout.choices), 1)
        if number not in range(1, self.tree.iterations + 1):
            raise QuestionError(
                f"the rollouts run from 1 to {self.tree.iterations:,}, so there is no {number!r}"
            )
        branch = self.branches[bisect_right(self.branches, number, key=lambda branch: branch.rollout) - 1]
        path = path_to(branch, self.branches)
        return Rollout(
            number, path, *replayer.play_out(branch, reduce(Position.play, path, self.tree.position))
        )

    def rollouts(self) -> Iterator[Rollout]:
        """One for each iteration, in the order of the tree."""
        return self._replayer().rollouts(self.branches)

    def events(self) -> pd.DataFrame:
        """The rollouts as an event log, under pm4py's column names."""
        import pandas as pd

        return pd.concat(self._event_tables(), ignore_index=True)

    def write_log(self, path: str | Path) -> None:
        """Write `events` to a .csv or .xes file."""
        from mining.files.writers import write_csv, write_xes

        write = {".csv": write_csv, ".xes": write_xes}.get(Path(path).suffix.lower())
        if write is None:
            raise QuestionError(f"the name of an event log must end in .csv or .xes, unlike {str(path)!r}")
        tables = self._event_tables()
        with replacing(Path(path)) as draft:
            write(tables, draft)

    def _event_tables(self) -> Iterator[pd.DataFrame]:
        most = self.tree.iterations * (_hybrid(self.agent).simulation_depth + 2)
        if most > MAX_EVENTS:
            raise QuestionError(
                f"these rollouts could fill {most:,} events, and the limit is {MAX_EVENTS:,}; "
                "use fewer iterations or a smaller simulation_depth"
            )
        return event_tables(self.rollouts())

    def _replayer(self) -> Replayer:
        return Replayer(_hybrid(self.agent), self.tree.position)


def look_inside(
    at: Position | Location | str,
    *,
    agent: Agent | str | None = None,
    seed: int | None = None,
    study: StudyChoice = None,
) -> Inside:
    """The search behind the decision that `why` explains, given the same arguments."""
    point = decision_point(at, agent, seed, study)
    searcher, logged = point.agent, point.logged
    if not isinstance(searcher, TreeAgent) or (logged and logged.agent != searcher.spec):
        name = point.spec.partition(":")[0]
        raise QuestionError(f"agent {name} grows no search tree to look into; hybrid, uct and flat do")
    inside = Inside(searcher, point.seed, searcher.grow(point.position, point.seed))
    if not inside.tree.iterations:
        raise QuestionError(
            f"a budget of {searcher.budget:,} is too small for one iteration, so no tree grew"
        )
    if logged and _visits(logged.decision) != _visits(inside.decision):
        raise QuestionError(
            "this version of whymove no longer searches as the study did, so that tree cannot be grown again; "
            "give another seed to see a new search there"
        )
    return inside


def _hybrid(agent: Agent) -> HybridAgent:
    if not isinstance(agent, HybridAgent):
        raise QuestionError(f"only hybrid plays its rollouts by minimax; those of {agent.name} are random")
    return agent


def _visits(decision: Decision) -> list[int]:
    return [candidate.visits for candidate in decision.candidates]
