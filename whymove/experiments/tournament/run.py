"""A tournament from start to end."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from whymove.agents.portfolio.choosing import ALPHA, EPSILON, Chooser
from whymove.agents.portfolio.metagame import dominance
from whymove.agents.portfolio.payoffs import Payoffs, read_payoffs
from whymove.common.seeds import child_seed
from whymove.experiments.tournament.report import save
from whymove.experiments.tournament.result import Tournament, given, measured
from whymove.experiments.tournament.round_robin import play_round_robin, scores_by_start
from whymove.experiments.tournament.showcase import showcase
from whymove.folders import claim_folders
from whymove.games import game_named
from whymove.runs.matches import games_file
from whymove.runs.options import (
    RunOptions,
    described,
    distinct_agents,
    game_settings,
    listed,
    opening,
    whole,
)
from whymove.runs.result import open_run

GAMES = 40
MAX_AGENTS = 40
MAX_GAMES = 200_000


def run_tournament(
    agents: Iterable[Any] = (),
    *,
    payoffs: str | Path | None = None,
    games: int | None = None,
    epsilon: float = EPSILON,
    alpha: float = ALPHA,
    by_rate: bool = False,
    **options: Any,
) -> Tournament:
    """Play a round robin, or analyse a matrix of payoffs.

    Games that an earlier run has finished are not played again.

    Parameters
    ----------
    agents : sequence
        Two or more of anything that `agent` takes.
    payoffs : str or Path, optional
        A CSV file of win percentages. No games are then played.
    games : int, optional
        For each pair of agents, by default 40. With `payoffs`, how many lie behind each percentage, if that is known.
    epsilon, alpha : float
        How often epsilon-nash exploits, and how often alpha-greedy explores.
    by_rate : bool
        Let alpha-greedy go by its rate of wins, not by their number.
    **options
        `rules`, `start`, `seed`, `name`, `out`, `workers`, `scheduler` and `progress`: see `RunOptions`.

    Returns
    -------
    Tournament
        Print it, or use `to_dict()`.

    Raises
    ------
    ValueError
        If an argument or the file is invalid, an agent fails, or the name holds another result.
    """
    agents, asked = listed(agents), RunOptions(**options)
    seed = asked.seed
    for option, chance in ("epsilon", epsilon), ("alpha", alpha):
        if not 0 <= chance <= 1:
            raise ValueError(f"{option} must be from 0 to 1, not {chance}")
    shared: dict[str, Any] = {"seed": seed, "epsilon": epsilon, "alpha": alpha, "by_rate": by_rate}

    def conclude(
        matrix: Payoffs, figures: tuple[np.ndarray, list, list], played: Any, records: Sequence[str] = ()
    ) -> Tournament:
        chooser = Chooser(matrix, epsilon, alpha, by_rate)
        contest = chooser.contest(child_seed(seed, "contest"))
        found = Tournament(chooser, *figures, dominance(matrix.scores), contest, played, settings, folders)
        if records:
            ranking = [found.names[row] for row in found.ranking]
            found = replace(found, sides=game.sides)
            with suppress(
                ValueError
            ):  # a user's game whose records do not read back must not cost the result
                found = replace(found, board=showcase(game, played, records, ranking))
        save(found)
        return found

    if payoffs is not None:
        if agents or asked.start or asked.rules:
            raise ValueError("--payoffs plays no games, so it takes no agents, --start or --rules")
        games = None if games is None else whole("games", games, 1, 10**12)
        matrix = read_payoffs(payoffs)
        digest = sha256(repr((matrix.names, matrix.scores.tolist())).encode()).hexdigest()[:16]
        settings = {"payoffs": str(payoffs), "digest": digest, "games": games, **shared}
        with claim_folders(asked.out, "tournament", settings, asked.name) as folders:
            return conclude(matrix, given(matrix, games), None)

    games = GAMES if games is None else whole("games", games, 2, MAX_GAMES)
    _check_size(len(agents), games)
    game = game_named(asked.rules)
    entrants, first = distinct_agents(agents, game), opening(asked.start, game)
    settings = {"agents": described(entrants), "games": games, **game_settings(first), **shared}
    with open_run("tournament", settings, asked, entrants.values()) as run:
        folders, starts = run.folders, game.varied_starts(first, games // 2, seed)
        with run.schedule(partial(games_file, game)) as schedule:
            played, records = play_round_robin(entrants, starts, seed, schedule)
        by_start = scores_by_start(played, list(entrants), game.sides)
        matrix = Payoffs(tuple(entrants), by_start.mean(axis=0))
        return conclude(matrix, measured(by_start, child_seed(seed, "ratings")), played, records)


def _check_size(agents: int, games: int) -> None:
    if not 2 <= agents <= MAX_AGENTS:
        raise ValueError(
            f"name from 2 to {MAX_AGENTS} agents, such as `hybrid uct random`, or give --payoffs FILE.csv"
        )
    if games % 2:
        raise ValueError(f"games must be even, because colours are swapped, not {games}")
    if (total := games * agents * (agents - 1) // 2) > MAX_GAMES:
        raise ValueError(f"that is {total:,} games, and a tournament has at most {MAX_GAMES:,}")
