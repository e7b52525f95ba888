"""Training a utility agent with CMA-ES, and measuring it at each temperature."""

from dataclasses import dataclass
from functools import partial
from math import nan
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from checkers.facts import Facts, facts_of
from search.agent import Agent
from whymove.agents.evolved.agents import UtilityAgent
from whymove.agents.evolved.policy import TERMS, UTILITY, Policy
from whymove.agents.evolved.saved import Utility
from whymove.common.intervals import Share, as_json, mean_score
from whymove.common.progress import Progress
from whymove.common.seeds import child_seed
from whymove.common.wording import listed
from whymove.experiments.evolve.environment import MAX_GAMES, Environment, environment_of
from whymove.folders import Folders
from whymove.games import Arrow
from whymove.games.facts import Phrase
from whymove.report import (
    Board,
    Code,
    Estimate,
    PageOnly,
    Plot,
    Report,
    Section,
    Table,
    command_line,
)
from whymove.report.charts import Panel, dots_svg
from whymove.runs.options import RunOptions, whole
from whymove.runs.result import Schedule, open_run

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FILE = "utility.json"
TEMPERATURES = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)

_POPULATION, _TRAINING_GAMES = 16, 200
_SIGMA = 1.5  # the standard deviation of the first generation's weights
_IDLE = 0.05  # a term is dropped if, under the same seeds, it changes the length of fewer games than this
_DECAY = 0.0004  # score lost for each squared weight, which keeps the weights small


@dataclass(frozen=True, repr=False)
class UtilityResult:
    """The result of `evolve_utility`. Print it, or use `to_dict`, `file` or `agent`."""

    saved: Utility
    scores: dict[float, Share]  # by temperature, in fresh games
    learning: list[float]  # each generation's mean score, in its own games
    environment: Environment
    settings: dict[str, Any]
    folders: Folders

    @property
    def file(self) -> Path:
        return self.folders.logs / FILE

    def agent(self, temperature: float = 1.0) -> UtilityAgent:
        return UtilityAgent(str(self.file), temperature)

    def to_dict(self) -> dict[str, Any]:
        return {
            "settings": self.settings,
            "file": str(self.file),
            "report": str(self.folders.report),
            "score": as_json(self.scores[1]),
            "weights": self.saved.weights,
            "temperatures": [
                {"temperature": at, "score": as_json(score)} for at, score in self.scores.items()
            ],
            "learning": self.learning,
        }

    def __repr__(self) -> str:
        return self.to_report().text()

    def to_report(self) -> Report:
        """Describe the agent for the terminal and the page."""
        score, games = Estimate(*self.scores[1]), self.settings["games"]
        weights = self.saved.weights
        liked, shunned = (
            [TERMS[term].words for term in self.saved.strongest() if sign * weights[term] > 0][:2]
            for sign in (1, -1)
        )
        tastes = [
            f"{verb} a move that {listed(words, 'or')}"
            for verb, words in (("seeks", liked), ("avoids", shunned))
            if words
        ]
        headlines = {
            "How strong it is": f"The agent scores {score} in {games:,} fresh games {self.environment}.",
            "How it plays": f"Above all, it {', and '.join(tastes)}."
            if tastes
            else "It values no move above another.",
            "How to make it weaker": "A higher temperature makes it choose more at random. "
            f"At {TEMPERATURES[-1]:g} rather than 1, it scores {self.scores[TEMPERATURES[-1]].value:.0%}.",
        }
        rows = [
            (TERMS[term].words, Estimate(weights[term], nan, nan, "+.2f")) for term in self.saved.strongest()
        ]
        values = Plot(
            dots_svg("What it gives a move that\N{HORIZONTAL ELLIPSIS}", [Panel("", rows)]),
            "The weight of each term",
            "weights",
        )
        rows = [(f"{at:g}", Estimate(*score)) for at, score in self.scores.items()]
        skill = Plot(
            dots_svg("Score at each temperature", [Panel("", rows, 0.5)]),
            "In fresh games, with 95% intervals",
            "skill",
        )
        learning = Plot(
            self._draw_learning, "The mean score of each generation, in its own games", "learning"
        )
        use = command_line(
            "tournament", *(f"logs/{self.folders.name}/{FILE}:temperature={at}" for at in (1, 8))
        )
        sections = [
            Section("What it values", [values, self._weights()]),
            Section("Skill", [skill, self._skill(), PageOnly([Code(use)])]),
            Section("Training", [learning]),
        ]
        chosen = {name: self.settings[name] for name in ("generations", "games", "seed")}
        command = command_line("evolve", "utility", **self.environment.options, **chosen)
        files = {"Agent": self.file, "Report": self.folders.report}
        return Report(
            "A trained utility agent",
            list(headlines.values()),
            sections,
            command,
            files=files,
            headlines=headlines,
            exhibit=[PageOnly(lambda: [self._exhibit()])],
        )

    def _weights(self) -> Table:
        rows = [
            [term, TERMS[term].words, f"{self.saved.weights[term]:+.2f}"] for term in self.saved.strongest()
        ]
        return Table(
            ["term", "a move that", "weight"], rows, "A move's utility is the sum of its weights", texts=2
        )

    def _skill(self) -> Table:
        rows = [[f"{at:g}", Estimate(*score)] for at, score in self.scores.items()]
        return Table(["temperature", "score"], rows, "Temperature as skill, with 95% intervals")

    def _exhibit(self) -> Board:
        """The position of a game against itself in which one move most clearly outweighs the others."""
        player, position, shown = self.agent(), self.environment.start, []
        while not position.outcome():
            reasons = {
                str(move): [
                    term
                    for term in self.saved.strongest()
                    if self.saved.weights[term] and _holds(TERMS[term], facts)
                ]
                for move, facts in facts_of(position).items()
            }
            worth = {move: sum(map(self.saved.weights.__getitem__, terms)) for move, terms in reasons.items()}
            best, *others = sorted(worth, key=lambda move: -worth[move])
            if others:
                why = listed([TERMS[term].words for term in reasons[best]] or ["does nothing that it weighs"])
                caption = f"{best} (blue) {why}, which adds up to {worth[best]:+.2f}."
                caption += f" The next best, {others[0]} (orange), has {worth[others[0]]:+.2f}."
                board = Board(
                    position, [Arrow(best), Arrow(others[0], "doubted")], caption, "A move that it likes"
                )
                shown.append((worth[best] - worth[others[0]], board))
            position = position.play(player.decide(position, len(position.moves_played)).move)
        start = Board(self.environment.start, title="Where the games begin")
        return max(shown, key=itemgetter(0), default=(0, start))[1]

    def _draw_learning(self, figure: "Figure") -> None:
        axes = figure.subplots()
        axes.plot(range(1, len(self.learning) + 1), self.learning, marker="o", markersize=3)
        axes.set(xlabel="generation", ylabel="score")
        axes.locator_params("x", integer=True)
        axes.yaxis.set_major_formatter("{x:.0%}")


def _holds(term: Phrase, facts: Facts) -> bool:
    value = getattr(facts, term.fact)
    return value >= term.value if term.test == ">=" else value <= term.value


def evolve_utility(
    *,
    generations: int = 30,
    games: int = 2000,
    opponent: str | Agent = "random",
    **options: Any,
) -> UtilityResult:
    """Train the weights of a softmax policy, measure it at each temperature, and save it.

    A stopped run goes on where it was, and a finished one is not played again.

    Parameters
    ----------
    generations : int
        The generations of CMA-ES.
    games : int
        The fresh games at each temperature.
    opponent : str or Agent
        `random`, or an `fsm` or `utility` agent.
    **options
        `rules`, `start`, `seed`, `name`, `out`, `workers`, `scheduler` and `progress`: see `RunOptions`.

    Returns
    -------
    UtilityResult
        Print it, or use `to_dict()`, `file` or `agent(temperature)`.

    Raises
    ------
    ValueError
        If an argument is invalid.
    """
    generations, games = whole("generations", generations, 1, 10_000), whole("games", games, 2, MAX_GAMES)
    shared = RunOptions(**options)
    environment, seed = environment_of(shared.start, shared.rules, opponent), shared.seed
    settings = environment.settings | {"generations": generations, "games": games, "seed": seed}
    with open_run("utility", settings, shared) as run:
        shared.progress("Training", 0, generations)
        environment.compile()
        folders = run.folders
        with run.schedule() as schedule:
            weights, learning = _train(environment, generations, seed, schedule, shared.progress)
            saved = Utility(
                start=environment.options["start"], rules=environment.options["rules"], weights=weights
            )
            folders.save({FILE: saved.to_json()})
            policies = [saved.policy(temperature) for temperature in TEMPERATURES]
            scores = _scores(environment, policies, games, child_seed(seed, "fresh"), schedule)
        trained = UtilityResult(
            saved, dict(zip(TEMPERATURES, scores, strict=True)), learning, environment, settings, folders
        )
        folders.save(figures=trained.to_report().figures())
        return trained


def _train(
    environment: Environment, generations: int, seed: int, schedule: Schedule, progress: Progress
) -> tuple[dict[str, float], list[float]]:
    from cmaes import CMA

    strategy = CMA(np.zeros(len(TERMS)), _SIGMA, seed=child_seed(seed) % 2**32, population_size=_POPULATION)
    learning = []
    for generation in range(1, generations + 1):
        tried = [strategy.ask() for _ in range(_POPULATION)]
        policies = [Policy(UTILITY, weights=weights) for weights in tried]
        shares = _scores(
            environment, policies, _TRAINING_GAMES, child_seed(seed, "generation", generation), schedule
        )
        scores = [share.value for share in shares]
        strategy.tell([(one, _DECAY * one @ one - score) for one, score in zip(tried, scores, strict=True)])
        learning.append(round(float(np.mean(scores)), 4))
        progress("Training", generation, generations)
    [weights] = schedule.map(
        [partial(_without_idle_terms, environment, strategy.mean.round(2), child_seed(seed, "idle"))]
    )
    return {term: weight + 0.0 for term, weight in zip(TERMS, weights, strict=True)}, learning


def _without_idle_terms(environment: Environment, weights: np.ndarray, seed: int) -> np.ndarray:
    """Zero the terms that hardly ever decide. Their weights drift in training, and would read as strong habits."""

    def lengths(tried: np.ndarray) -> np.ndarray:
        return environment.match(Policy(UTILITY, weights=tried), seed).tallies(2 * _TRAINING_GAMES)["plies"]

    whole, terms = lengths(weights), np.arange(len(weights))
    changed = np.array([(lengths(weights * (terms != term)) != whole).mean() for term in terms])
    return weights * (changed >= _IDLE)


def _scores(
    environment: Environment, policies: list[Policy], games: int, seed: int, schedule: Schedule
) -> list[Share]:
    tasks = (partial(_score, environment, policy, games, seed) for policy in policies)
    return [Share(*score) for score in schedule.map(tasks)]


def _score(environment: Environment, policy: Policy, games: int, seed: int) -> Share:
    return mean_score(environment.match(policy, seed).tallies(games)["score"])
