"""`look_inside` and its result."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from search.agent import Agent
from search.decision import Decision
from search.plain_tree import Node, PlayOut, ShowsRollouts
from whymove.agents.registry import is_built_in
from whymove.agents.trees import candidates_of
from whymove.analysis.inside.branches import Branch, branches_of, first_moves, path_to
from whymove.analysis.inside.rollouts import Rollout, all_rollouts, event_tables
from whymove.analysis.locating import DecisionPoint, Location, QuestionError, StudyChoice, decision_point
from whymove.common.files import replacing
from whymove.common.terminal import printable
from whymove.common.wording import counted, listed
from whymove.games import game_of
from whymove_base.state import State, replay

if TYPE_CHECKING:
    import pandas as pd

MAX_EVENTS = 5_000_000

_LINE_SHOWN = 7


@dataclass(frozen=True, repr=False)
class Inside:
    """The search behind one decision. It prints as a table, and shows as a picture in Jupyter."""

    position: State
    agent: Agent
    seed: int
    decision: Decision
    tree: Node

    @property
    def iterations(self) -> int:
        return self.decision.iterations or self.tree.visits

    @property
    def has_rollouts(self) -> bool:
        return isinstance(self.agent, ShowsRollouts)

    @cached_property
    def _lines(self) -> dict[str, tuple[str, ...]]:
        """The play that is expected after each move. The tree tells it where an own agent does not."""
        candidates = self.decision.candidates
        if all(len(candidate.line) < 2 for candidate in candidates) and not is_built_in(self.agent.spec):
            candidates = candidates_of(self.position, self.tree)
        return {str(candidate.move): candidate.line for candidate in candidates}

    @cached_property
    def branches(self) -> list[Branch]:
        line = self._lines[str(self.decision.move)]
        return branches_of(self.tree, line, numbered=is_built_in(self.agent.spec))

    @property
    def headline(self) -> str:
        side, iterations = self.position.side.capitalize(), counted(self.iterations, "iteration")
        verb = "samples" if self.decision.sampled else "plays"
        return f"{side} {verb} {self.decision.move} after {iterations} of {self.agent.name}"

    def __repr__(self) -> str:
        tried, untried = first_moves(self.branches)
        lines = [f"{self.headline}.", *self._table(tried)]
        visits = [node.visits for node in self.tree.children]
        if hidden := len(visits) - visits.count(0) - len(tried):
            rest = sum(visits) - sum(branch.visits for branch in tried)
            lines.append(f"{counted(hidden, 'other move')} got {counted(rest, 'visit')} in all.")
        if untried:
            named = [
                one.move if one.prior is None else f"{one.move} (prior {one.prior_text()})" for one in untried
            ]
            if more := visits.count(0) - len(untried):
                named.append(f"{more:,} more")
            lines.append(f"Never tried: {listed(named)}.")
        if self.decision.sampled:
            lines.append("The move was drawn at random, so it need not be the one that the agent rates best.")
        return printable(lines)

    def _table(self, tried: list[Branch]) -> Iterator[str]:
        if not tried:
            return
        rows = [("move", "visits", "prior", "value", "expected play")]
        for one in tried:
            line = " ".join(self._lines[one.move][1:_LINE_SHOWN])
            rows.append((one.move, f"{one.visits:,}", one.prior_text(), one.outlook(), line))
        width, has_priors = max(len(row[0]) for row in rows), any(row[2] for row in rows[1:])
        for move, visits, prior, value, line in rows:
            counts = f"{visits:>9} {prior:>7}" if has_priors else f"{visits:>9}"
            yield f"  {move:{width}} {counts}  {value:12} {line}".rstrip()

    def to_dict(self) -> dict[str, Any]:
        """The decision and every node, as `--json` prints them."""
        game, nodes = game_of(self.position), [branch._asdict() for branch in self.branches]
        if all(branch.prior is None for branch in self.branches):
            for node in nodes:
                del node["prior"]
        return {
            game.position_column: game.describe(self.position),
            "rules": game.name,
            "agent": self.agent.spec,
            "seed": self.seed,
            "move": str(self.decision.move),
            **({"sampled": True} if self.decision.sampled else {}),
            "iterations": self.iterations,
            "nodes": nodes,
        }

    def svg(self) -> str:
        """A picture of the most visited part of the tree."""
        from whymove.analysis.inside.picture import tree_svg

        return tree_svg(self.position, self.branches, self.headline)

    def _repr_svg_(self) -> str:
        return self.svg()

    def rollout(self, number: int | None = None) -> Rollout:
        """One rollout, with minimax's reason for each move. By default, the first that plays a move."""
        play_out = self._play_out
        if number is None:
            number = next((rollout.number for rollout in self.rollouts() if rollout.choices), 1)
        if number not in range(1, self.iterations + 1):
            raise QuestionError(f"the rollouts run from 1 to {self.iterations:,}, so there is no {number!r}")
        branch = next(one for one in reversed(self.branches) if one.rollout and one.rollout <= number)
        path = path_to(branch, self.branches)
        return Rollout(number, path, *play_out(replay(self.position, path), branch.drawn))

    def rollouts(self) -> Iterator[Rollout]:
        """One for each iteration, in the order of the tree."""
        return all_rollouts(self._play_out, self.position, self.branches)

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
        most = self.iterations * (_with_rollouts(self.agent).simulation_depth + 2)
        if most > MAX_EVENTS:
            raise QuestionError(
                f"these rollouts could fill {most:,} events, and the limit is {MAX_EVENTS:,}; "
                "use fewer iterations or a smaller simulation_depth"
            )
        return event_tables(self.rollouts())

    @cached_property
    def _play_out(self) -> PlayOut:
        return _with_rollouts(self.agent).replay_rollouts(self.position, self.seed)


def look_inside(
    at: State | Location | str,
    *,
    agent: Any = None,
    seed: int | None = None,
    study: StudyChoice = None,
) -> Inside:
    """The search behind the decision that `why` explains, given the same arguments.

    Parameters
    ----------
    at : State, Location or str
        A position of any game, what `locate` returns, or a FEN.
    agent : Agent or str, optional
        `hybrid`, `uct`, `flat`, or an own agent that returns a tree. By default the one that `why` takes.
    seed : int, optional
        By default 0, or as logged.
    study : str, Path, Study or Setting, optional
        Whose agent to take.

    Returns
    -------
    Inside

    Raises
    ------
    ValueError
        If the game is over, the agent shows no tree, or a logged search cannot be repeated.
    """
    point = decision_point(at, agent, seed, study)
    searcher, logged, setting = point.agent, point.logged, point.location.setting
    if setting and point.spec != searcher.spec:
        raise QuestionError(setting.why_no_player(point.position.side))
    decision = searcher.decide_with_tree(point.position, point.seed)
    if decision.tree is None:
        raise QuestionError(_why_no_tree(point))
    if point.trusted and not decision.iterations:
        budget = getattr(searcher, "budget", 0)
        raise QuestionError(f"a budget of {budget:,} is too small for one iteration, so no tree grew")
    if logged and _outcome(logged.decision) != _outcome(decision):
        changed = "this version of whymove" if point.trusted else f"agent {searcher.name}"
        raise QuestionError(
            f"{changed} no longer searches as the study did, so that tree cannot be grown again; "
            "give another seed to see a new search there"
        )
    return Inside(point.position, searcher, point.seed, decision, decision.tree)


def _why_no_tree(point: DecisionPoint) -> str:
    if point.trusted:
        return f"agent {point.agent.name} grows no search tree to look into; hybrid, uct and flat do"
    return f"agent {point.agent.name} shows no search tree; have it return Decision(move, tree=root)"


def _with_rollouts(agent: Agent) -> ShowsRollouts:
    if isinstance(agent, ShowsRollouts):
        return agent
    if is_built_in(agent.spec):
        raise QuestionError(f"only hybrid plays its rollouts by minimax; those of {agent.name} are random")
    raise QuestionError(f"only hybrid shows its rollouts; agent {agent.name} returns just its tree")


def _outcome(decision: Decision) -> tuple[str, list[int]]:
    return str(decision.move), [candidate.visits for candidate in decision.candidates]
