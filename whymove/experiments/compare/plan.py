"""Who is compared, and on what terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from search.agent import MAX_BUDGET, Agent, BudgetedAgent
from search.montecarlo import PolicyAgent
from search.policy import prunings
from whymove.games import Game, game_of
from whymove.runs.options import described, game_settings, named_agent, whole

BUDGET = 10_000
GAMES = 20
OPPONENT = "flat"  # weak enough to be beaten and strong enough to win, so win rates spread
BASELINES = ("greedy", "flat", "random")  # what the paper sets its prunings against

MIN_BUDGET = 100  # enough to try each legal move
MAX_AGENTS = 40
MAX_PAIR_GAMES = 50_000


class Entrant(NamedTuple):
    name: str
    agent: Agent  # held to the budget, if it can be
    terms: tuple[str, ...] = ()  # of the tree policy, if it is one of the prunings


@dataclass(frozen=True)
class Plan:
    asked: tuple[str, ...]  # the agents as they were named
    entrants: tuple[Entrant, ...]
    opponent: Entrant
    start: Any
    budget: int
    games: int  # for each main agent, and so for each ordered pair
    seed: int

    @classmethod
    def of(
        cls,
        agents: Sequence[Any],
        ablate: bool,
        opponent: Any,
        start: Any,
        budget: int,
        games: int,
        seed: int,
    ) -> "Plan":
        budget = whole("budget", budget, MIN_BUDGET, MAX_BUDGET)
        games = whole("games", games, 1, MAX_PAIR_GAMES)
        if not agents and not ablate:
            raise ValueError("name the agents to compare, such as `hybrid uct alphabeta`, or give --ablate")
        game = game_of(start)
        if ablate and game.family != "checkers":
            raise ValueError(
                f"--ablate prunes the tree policy of the checkers agents, and those of {game} have none"
            )
        _check_size(len(agents), games)
        entrants = named = [_entrant(game, spec, budget) for spec in agents or ["hybrid"]]
        if ablate:
            entrants = _pruned(named[0]) + (named[1:] or [_entrant(game, spec, budget) for spec in BASELINES])
            _check_size(len(entrants), games)
        asked = tuple(entrant.name for entrant in named)
        return cls(asked, _told_apart(entrants), _entrant(game, opponent, budget), start, budget, games, seed)

    @property
    def game(self) -> Game:
        return game_of(self.start)

    @property
    def names(self) -> list[str]:
        return [entrant.name for entrant in self.entrants]

    @property
    def players(self) -> list[Agent]:
        return [entrant.agent for entrant in (*self.entrants, self.opponent)]

    @property
    def terms(self) -> tuple[str, ...]:
        """The terms of the tree policy that is pruned, if one is."""
        return self.entrants[0].terms

    def settings(self) -> dict[str, Any]:
        """Describe all that decides the result."""
        return {
            "agents": described({name: player for name, player, _ in self.entrants}),
            "opponent": described({self.opponent.name: self.opponent.agent})[0],
            "ablate": bool(self.terms),
            "budget": self.budget,
            "games": self.games,
            **game_settings(self.start),
            "seed": self.seed,
        }


def _check_size(agents: int, games: int) -> None:
    if agents > MAX_AGENTS:
        raise ValueError(f"that makes {agents} agents, and the most is {MAX_AGENTS}")
    if agents**2 * games > MAX_PAIR_GAMES:
        raise ValueError(
            f"with {agents} agents, games may be at most {MAX_PAIR_GAMES // agents**2:,}, not {games:,}"
        )


def _entrant(game: Game, spec: Any, budget: int) -> Entrant:
    name, player = named_agent(spec, game)
    if isinstance(player, BudgetedAgent):
        player = replace(player, budget=min(player.budget or budget, budget))
    return Entrant(name, player)


def _pruned(unpruned: Entrant) -> list[Entrant]:
    name, player, _ = unpruned
    if not isinstance(player, PolicyAgent) or player.without:
        raise ValueError(
            f"--ablate prunes the first agent's whole tree policy, so name hybrid or uct first, not {name}"
        )
    entrants = []
    for kept in prunings(player.terms):
        without = "+".join(term for term in player.terms if term not in kept)
        label = f"{name}{',' if ':' in name else ':'}without={without}" if without else name
        entrants.append(Entrant(label, replace(player, without=without), kept))
    return entrants


def _told_apart(entrants: list[Entrant]) -> tuple[Entrant, ...]:
    """Add a number to the name of an agent that is entered more than once."""
    names = [entrant.name for entrant in entrants]
    repeats = (names[:place].count(name) for place, name in enumerate(names))
    return tuple(
        entrant._replace(name=f"{entrant.name} ({earlier + 1})") if earlier else entrant
        for entrant, earlier in zip(entrants, repeats, strict=True)
    )
