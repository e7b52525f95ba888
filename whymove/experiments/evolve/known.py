"""The known-answer test: mine an agent's games without its file, and compare what is found with the file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from checkers.bitboard import Board
from checkers.movegen import play
from checkers.position import Outcome, Position
from checkers.rules import Side, other
from mining.log import held_out_mask
from mining.rules import Decisions, Rule, Rulebook, Term
from mining.rules.learning import mine_rules
from mining.views import outcomes_of
from search.agent import Agent, InvalidAgentError
from whymove.agents.evolved.agents import FsmAgent, UtilityAgent
from whymove.agents.evolved.policy import TERMS
from whymove.analysis.rules.learning import MAX_GAMES
from whymove.analysis.rules.states import study_states
from whymove.common.intervals import as_json
from whymove.common.progress import Progress, silent
from whymove.common.seeds import child_seed
from whymove.common.terminal import counted
from whymove.executor import open_executor
from whymove.experiments.evolve.batch import Match
from whymove.experiments.evolve.environment import environment_of
from whymove.games import game_of
from whymove.games.checkers.movetable import move_table, rows_of_plies
from whymove.games.checkers.words import Phrase
from whymove.report import Code, Estimate, Report, Section, Table
from whymove.runs.options import RunOptions, listed, named_agent, whole

ENOUGH = 0.9  # the mined machine must predict this share of a controller's held-out intents
STRONGEST = 3  # the mined rules must show so many of a utility agent's strongest terms
_MODELS = ("machine", "with_forced_turns", "decision_rules", "one_state", "commonest_intent")


@dataclass(frozen=True, repr=False)
class KnownAnswers:
    """The result of `known_answers`. Print it, or use `to_dict`."""

    games: int
    agents: list[dict[str, Any]]
    models: list[str]  # each agent's mined model, as text

    def to_dict(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "passed": sum(one["passed"] for one in self.agents),
            "agents": self.agents,
        }

    def __repr__(self) -> str:
        controllers = [
            [one["agent"], *(_estimate(one["intents"][model]) for model in _MODELS)]
            for one in self.agents
            if "intents" in one
        ]
        terms = [
            [one["agent"], term["term"], term["rule"] or "in no rule", term["weight"]]
            for one in self.agents
            for term in one.get("terms", ())
        ]
        header = ["controller", *(model.replace("_", " ") for model in _MODELS)]
        tables = [
            Table(header, controllers, "Held-out intents predicted, in turns with a choice of intents"),
            Table(["agent", "term", "mined rule", "weight"], terms, "The strongest terms", texts=3),
        ]
        passed = f"{self.to_dict()['passed']} of {counted(len(self.agents), 'agent')}"
        findings = [f"The miner found the known answer for {passed}, from {self.games:,} games each."]
        if easy := sum(one.get("needs_states") is False for one in self.agents):
            findings.append(
                f"For {easy} of {counted(len(controllers), 'controller')}, one state would have reached "
                f"{ENOUGH:.0%} too. Only the gap between the columns machine and one state shows that memory was found."
            )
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
    """Test the miners on saved agents, each of which moves first in the game that it was evolved for.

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
    results = []
    with open_executor(
        0 if len(tasks) == 1 and workers is None and not scheduler else workers, scheduler
    ) as executor:
        progress("Mining", 0, len(tasks))
        for result in executor.run(tasks):
            results.append(result)
            progress("Mining", len(results), len(tasks))
    results.sort(key=lambda result: result[0])
    return KnownAnswers(games, [found for _, found, _ in results], [model for _, _, model in results])


def _decision_rules(moves: Any, start: Any) -> tuple[Rulebook, Decisions]:
    """The first mover's decision rules in four fifths of the games, and the facts of every row's moves."""
    game = game_of(start)
    choices, (numbers, names) = game.choices(moves), moves["game"].factorize()
    learnt = ~held_out_mask(list(map(str, names)))[numbers] & moves["side"].eq(start.side).to_numpy()
    decisions, options = choices.decisions.select(learnt)
    played = np.isin(np.flatnonzero(options), choices.played)
    outcomes = outcomes_of(moves, start.side, game.sides).to_numpy()[learnt]
    return mine_rules(decisions, played, game.vocabulary(), numbers[learnt], outcomes), choices.decisions


def _test_agent(
    number: int, name: str, player: FsmAgent | UtilityAgent, match: Match, games: int
) -> tuple[int, dict, str]:
    moves, start = moves_of(match, games), match.start
    rulebook, options = _decision_rules(moves, start)
    found: dict[str, Any] = {"agent": name, "kind": player.name}
    if isinstance(player, UtilityAgent):
        terms: list[dict[str, Any]] = []
        own = (moves["side"] == start.side).to_numpy()
        passed_over = []
        for term in filter(player.saved.weights.get, player.saved.strongest()):
            if len(terms) == STRONGEST:
                break
            if not _discriminates(TERMS[term], options, own):
                passed_over.append(term)
                continue
            weight, rules = player.saved.weights[term], enumerate(rulebook.rules, start=1)
            matching = (
                f"{place}. {rule}" for place, rule in rules if reflects_term(rule, TERMS[term], weight)
            )
            terms.append({"term": term, "weight": weight, "rule": next(matching, None)})
        passed = bool(terms) and all(term["rule"] for term in terms)
        return number, found | {"passed": passed, "terms": terms, "passed_over": passed_over}, str(rulebook)

    states = study_states(moves, start.rules, start.side)
    decisions, _ = options.select(np.isin(np.arange(len(moves)), states.rows))
    chances = decisions.chances(rulebook.standing(decisions))
    by_rules = decisions.total(chances * (states.aims == states.turns.chosen[decisions.owner]))
    shares = states.comparison | {"decision_rules": states.agreement(by_rules)}
    found |= {
        "passed": shares["machine"].value >= ENOUGH,
        "needs_states": shares["one_state"].value < ENOUGH,
        "turns": int((states.held_out & states.turns.free).sum()),
        "intents": {model: as_json(shares[model]) for model in _MODELS},
        "machine": states.to_dict(),
    }
    return number, found, str(states)


def _discriminates(term: Phrase, decisions: Decisions, own: np.ndarray) -> bool:
    """Return whether the term ever tells two moves apart. `leaves_back_row` never does for red at 3v3."""
    passing = decisions.total(Term(term.words, term.fact, term.test, term.value).of(decisions))
    return bool((own & (passing > 0) & (passing < decisions.counts)).any())


def reflects_term(rule: Rule, term: Phrase, weight: float) -> bool:
    """Return whether a rule makes the term's own test, or ranks by its fact, and leans the way of its weight."""

    def cut(test: str, value: int) -> float:
        return value + (-0.5 if test == ">=" else 0.5)

    wants_more = (term.test == ">=") == (weight > 0)
    return any(
        part.fact == term.fact
        and (part.ranks or cut(part.test, part.value) == cut(term.test, term.value))
        and ((part.test in (">=", "most")) == (rule.action == "prefer")) == wants_more
        for part in rule.move
    )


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
