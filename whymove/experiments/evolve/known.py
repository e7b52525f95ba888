"""The known-answer test: mine an agent's games without its file, and compare the behaviour model with the file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from checkers.bitboard import Board
from checkers.movegen import play
from checkers.position import Outcome, Position
from checkers.rules import Side, other
from mining.behaviour import Habit, Record, Sample, Term
from search.agent import Agent, InvalidAgentError
from whymove.agents.evolved.agents import FsmAgent, UtilityAgent
from whymove.agents.evolved.policy import (
    GOALS,
    NO_MOVE_YET,
    TERMS,
    ControllerState,
    Policy,
    next_state,
    update_belief,
)
from whymove.analysis.rules.learning import MAX_GAMES, RuleReport, study_rules
from whymove.common.intervals import as_json
from whymove.common.progress import Progress, silent
from whymove.common.seeds import child_seed
from whymove.common.wording import counted
from whymove.executor import open_executor
from whymove.experiments.evolve.batch import Match
from whymove.experiments.evolve.environment import environment_of
from whymove.experiments.evolve.states import StateReport, study_states
from whymove.games.checkers.movetable import move_table, rows_of_plies
from whymove.games.facts import Phrase
from whymove.report import Code, Estimate, Report, Section, Table
from whymove.runs.options import RunOptions, listed, named_agent, whole

ENOUGH = 0.9  # the model must predict this share of a controller's held-out intents
STRONGEST = 3  # the habits must show so many of a utility agent's strongest terms
MATCHING = 0.8  # a mode matches a state or belief from this correlation up
_MODELS = ("machine", "with_forced_turns", "one_state", "commonest_intent", "uniform")


@dataclass(frozen=True, repr=False)
class KnownAnswers:
    """The result of `known_answers`. Print it, or use `to_dict`."""

    games: int
    agents: list[dict[str, Any]]
    models: list[str]  # each agent's mined model, as text
    random_habits: list[str]  # those found for a random player, so all false

    def to_dict(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "passed": sum(one["passed"] for one in self.agents),
            "agents": self.agents,
            "random_habits": self.random_habits,
        }

    def __repr__(self) -> str:
        controllers = [one for one in self.agents if "intents" in one]
        shares = [
            [one["agent"], *(_estimate(one["intents"][model]) for model in _MODELS)] for one in controllers
        ]
        modes = [
            [one["agent"], mode["mode"], mode["nearest"], mode["correlation"]]
            for one in controllers
            for mode in one["modes"]
        ]
        terms = [
            [one["agent"], term["term"], term["rule"] or "not found", term["weight"]]
            for one in self.agents
            for term in one.get("terms", ())
        ]
        header = ["controller", *(model.replace("_", " ") for model in _MODELS)]
        tables = [
            Table(header, shares, "Held-out intents predicted, in turns with a choice of intents"),
            Table(["controller", "mode", "nearest", "correlation"], modes, "The modes found", texts=3),
            Table(["agent", "term", "mined habit", "weight"], terms, "The strongest terms", texts=3),
        ]
        passed = f"{self.to_dict()['passed']} of {counted(len(self.agents), 'agent')}"
        findings = [f"The behaviour model passes for {passed}, from {self.games:,} games each."]
        if controllers:
            with_modes = sum(bool(one["modes"]) for one in controllers)
            matched = sum(any(mode["matches"] for mode in one["modes"]) for one in controllers)
            findings.append(
                f"It has modes for {with_modes} of {counted(len(controllers), 'controller')}, "
                f"and a mode that matches a true state or belief for {matched}."
            )
        false = counted(len(self.random_habits), "false habit") if self.random_habits else "no habit"
        findings.append(f"As a control, a random player was mined too, and has {false}.")
        findings += [
            f"{one['agent']}: {term} is passed over, since it never told two moves apart in these games."
            for one in self.agents
            for term in one.get("passed_over", ())
        ]
        sections = [
            Section("Results", [table for table in tables if table.rows]),
            Section("The mined model", [Code(self.models[0])] if len(self.models) == 1 else []),
        ]
        return Report("Known answers", findings, sections).text()


def _estimate(share: dict[str, float]) -> Estimate | None:
    return None if share["value"] is None else Estimate(share["value"], share["low"], share["high"], ".0%")


def known_answers(
    agents: Sequence[str | Path | Agent] | str = ("fsm", "utility"),
    *,
    games: int = 500,
    opponent: str | Agent = "random",
    seed: int = 0,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> KnownAnswers:
    """Test the behaviour model on saved agents, each of which moves first in the game that it was evolved for.

    Parameters
    ----------
    agents : str, Path or Agent, or a sequence of them
        `fsm` or `utility` agents, or their files. The default is the two examples.
    games : int
        The games to mine for each agent, from 10 to 1,000.
    opponent : str or Agent
        `random`, or an `fsm` or `utility` agent.
    seed, workers, scheduler, progress
        As in `RunOptions`.

    Returns
    -------
    KnownAnswers
        Print it, or use `to_dict()`.

    Raises
    ------
    ValueError
        If an argument is invalid, an agent is of another kind, or all of an agent's weights are 0.
    """
    games, seed = whole("games", games, 10, MAX_GAMES), RunOptions(seed=seed).seed
    tasks = []
    for number, (name, player) in enumerate(map(named_agent, listed(agents))):
        if not isinstance(player, FsmAgent | UtilityAgent):
            raise InvalidAgentError(
                f"only the rules of fsm and utility agents are known, not those of {player.name}"
            )
        if isinstance(player, UtilityAgent) and not any(player.saved.weights.values()):
            raise InvalidAgentError(f"every weight of {name} is 0, so there is nothing to find")
        environment = environment_of(player.saved.start, player.saved.rules, opponent)
        match = Match.of(
            player.policy, environment.opponent, environment.start, child_seed(seed, "known answer")
        )
        tasks.append(partial(_test_agent, number, name, player, match, games))
    if not tasks:
        raise ValueError("name at least one agent to check")
    results = []
    with open_executor(
        0 if len(tasks) == 1 and workers is None and not scheduler else workers, scheduler
    ) as executor:
        progress("Mining", 0, len(tasks))
        for result in executor.run(tasks):
            results.append(result)
            progress("Mining", len(results), len(tasks))
    results.sort(key=lambda result: result[0])
    control = _study(replace(match, agent=Policy()), games, player)
    return KnownAnswers(
        games,
        [found for _, found, _ in results],
        [model for _, _, model in results],
        [habit.text for habit in control.rulebook.rules],
    )


def _study(match: Match, games: int, player: Agent) -> RuleReport:
    """Mine games in the terms of this kind of agent: a controller's are intents alone."""
    moves, start = moves_of(match, games), match.start
    if isinstance(player, FsmAgent):
        return study_states(moves, start.rules, start.side).mined
    return study_rules(moves, start.rules, {start.side: None})


def _test_agent(
    number: int, name: str, player: FsmAgent | UtilityAgent, match: Match, games: int
) -> tuple[int, dict, str]:
    states = StateReport(_study(match, games, player))
    found = _test_utility(player, states) if isinstance(player, UtilityAgent) else _test_fsm(player, states)
    return number, {"agent": name, "kind": player.name} | found, str(states)


def _test_utility(player: UtilityAgent, states: StateReport) -> dict[str, Any]:
    games, habits = states.mined.games, states.machine.all_habits
    sample = Sample(games.record, np.flatnonzero(games.own))
    terms: list[dict[str, Any]] = []
    passed_over = []
    for term in filter(player.saved.weights.get, player.saved.strongest()):
        if len(terms) == STRONGEST:
            break
        phrase, weight = TERMS[term], player.saved.weights[term]
        if not Habit((Term(phrase.words, phrase.fact, phrase.test, phrase.value),)).matches(sample).any():
            passed_over.append(term)
            continue
        habit = habit_for(habits, phrase, weight)
        terms.append({"term": term, "weight": weight, "rule": habit and habit.text})
    passed = bool(terms) and all(term["rule"] for term in terms)
    return {"passed": passed, "terms": terms, "passed_over": passed_over}


def habit_for(habits: Sequence[Habit], phrase: Phrase, weight: float) -> Habit | None:
    """Return the first habit that makes a term's own test or ranks by its fact, if it leans the way of the weight.

    Later habits do not count, since they may correct the first in either direction.
    """

    def cut(test: str, value: Any) -> float | None:
        return value + (-0.5 if test == ">=" else 0.5) if test in (">=", "<=") else None

    for habit in habits:
        for part in habit.move:
            ranks = part.test in ("most", "least", "highest", "lowest")
            if part.fact == phrase.fact and (
                ranks or cut(part.test, part.value) == cut(phrase.test, phrase.value)
            ):
                wants_more = (part.test in (">=", "most", "highest")) ^ part.negated ^ (habit.weight < 0)
                return habit if wants_more == ((phrase.test == ">=") == (weight > 0)) else None
    return None


def _test_fsm(player: FsmAgent, states: StateReport) -> dict[str, Any]:
    shares = states.comparison
    return {
        "passed": shares["machine"].value >= ENOUGH,
        "needs_states": shares["one_state"].value < ENOUGH,
        "intents": {model: as_json(shares[model]) for model in _MODELS},
        "modes": list(_compared_modes(player, states)),
        "machine": states.to_dict(),
    }


def _compared_modes(player: FsmAgent, states: StateReport) -> Iterator[dict[str, Any]]:
    """For each mode, the true state or belief that it correlates with most, over the held-out turns."""
    before, after, belief = true_states(player.policy, states.turns.record)[states.turns.rows].T
    # A controller changes state as it moves, and a mode begins at the event, so either state of a turn may match.
    truths = [
        (f"state {name}", state == number)
        for number, name in enumerate(player.saved.states)
        for state in (before, after)
    ]
    truths += [(f"belief {name}", belief == number) for number, name in enumerate(GOALS)]
    for place, marked in zip(states.machine.places, states.machine.marking(states.turns).T, strict=True):
        if not place.initial:
            correlations = [
                (float(np.corrcoef(marked, holds)[0, 1]), name)
                for name, holds in truths
                if marked.std() and holds.std()
            ]
            best, nearest = max(correlations, default=(None, None))
            matches = best is not None and best >= MATCHING
            yield {"mode": place.name, "nearest": nearest, "correlation": best, "matches": matches}


def true_states(policy: Policy, record: Record) -> np.ndarray:
    """Return, for each turn of a controller that moves first, its state before and after the move and its belief."""
    intents, found = record.of_played("intent").tolist(), np.zeros((len(record), 3), np.int64)
    for row in np.flatnonzero(record.side == record.side[0]).tolist():
        if record.first[row]:
            current, seen = ControllerState(0, policy.belief, False), NO_MOVE_YET
        else:
            seen = intents[row - 1]
            current = update_belief.py_func(policy, current, seen)  # type: ignore[attr-defined]
        before, current = current.state, next_state.py_func(policy, current, seen)  # type: ignore[attr-defined]
        found[row] = before, current.state, current.belief
    return found


def moves_of(match: Match, games: int) -> pd.DataFrame:
    """Return the move table of games in which the agent moves first. It holds nothing of the agent but its moves."""
    start, rows = match.start, list[tuple]()
    winners: dict[float, Side | None] = {1: start.side, 0.5: None, 0: other(start.side)}
    for game, score in enumerate(match.tallies(2 * games)["score"][::2]):
        result = Outcome(winners[score], "no moves").result
        rows += rows_of_plies(game + 1, start, _plies(start, match.codes(2 * game)), result)
    return move_table(rows)


def _plies(start: Position, codes: list[int]) -> Iterator[tuple[Board, Side, int]]:
    board, side = start.board, start.side
    for code in codes:
        yield board, side, code
        board, side = play(*board, code), other(side)
