"""A tournament from start to end."""

from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from whymove.agents.portfolio.choosing import ALPHA, EPSILON, Chooser
from whymove.agents.portfolio.metagame import dominance
from whymove.agents.portfolio.payoffs import Payoffs, read_payoffs
from whymove.common.progress import Progress, silent
from whymove.common.seeds import child_seed
from whymove.executor import open_executor
from whymove.experiments.tournament.report import save
from whymove.experiments.tournament.result import Tournament, given, measured
from whymove.experiments.tournament.round_robin import play_round_robin, scores_by_start
from whymove.folders import claim_folders
from whymove.games import game_named
from whymove.runs.matches import open_schedule
from whymove.runs.options import described, distinct_agents, game_settings, listed, opening, whole, whole_seed

GAMES = 40
MAX_AGENTS = 40
MAX_GAMES = 200_000


def run_tournament(
    agents: Iterable[Any] = (),
    *,
    payoffs: str | Path | None = None,
    games: int | None = None,
    start: str | None = None,
    rules: Any = None,
    epsilon: float = EPSILON,
    alpha: float = ALPHA,
    by_rate: bool = False,
    seed: int = 0,
    name: str | None = None,
    out: str | Path = ".",
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Tournament:
    """Play a round robin with `games` games for each pair of agents, or analyse the matrix in the file `payoffs`.

    With a file, `games` is how many lie behind each percentage, if that is known.
    """
    agents, seed = listed(agents), whole_seed(seed)
    for option, chance in ("epsilon", epsilon), ("alpha", alpha):
        if not 0 <= chance <= 1:
            raise ValueError(f"{option} must be from 0 to 1, not {chance}")
    shared: dict[str, Any] = {"seed": seed, "epsilon": epsilon, "alpha": alpha, "by_rate": by_rate}

    def conclude(matrix: Payoffs, figures: tuple[np.ndarray, list, list], played: Any) -> Tournament:
        chooser = Chooser(matrix, epsilon, alpha, by_rate)
        contest = chooser.contest(child_seed(seed, "contest"))
        found = Tournament(chooser, *figures, dominance(matrix.scores), contest, played, settings, folders)
        save(found)
        return found

    if payoffs is not None:
        if agents or start or rules:
            raise ValueError("--payoffs plays no games, so it takes no agents, --start or --rules")
        games = None if games is None else whole("games", games, 1, 10**12)
        matrix = read_payoffs(payoffs)
        digest = sha256(repr((matrix.names, matrix.scores.tolist())).encode()).hexdigest()[:16]
        settings = {"payoffs": str(payoffs), "digest": digest, "games": games, **shared}
        with claim_folders(out, "tournament", settings, name) as folders:
            return conclude(matrix, given(matrix, games), None)

    games = GAMES if games is None else whole("games", games, 2, MAX_GAMES)
    _check_size(len(agents), games)
    game = game_named(rules)
    entrants, first = distinct_agents(agents, game), opening(start, game)
    settings = {"agents": described(entrants), "games": games, **game_settings(first), **shared}
    with (
        open_executor(workers, scheduler) as executor,
        claim_folders(out, "tournament", settings, name, entrants.values()) as folders,
        open_schedule(folders, game, entrants.values(), executor, progress) as schedule,
    ):
        played = play_round_robin(entrants, game.varied_starts(first, games // 2, seed), seed, schedule)
        schedule.confirm()
        by_start = scores_by_start(played, list(entrants), game.sides)
        matrix = Payoffs(tuple(entrants), by_start.mean(axis=0))
        return conclude(matrix, measured(by_start, child_seed(seed, "ratings")), played)


def _check_size(agents: int, games: int) -> None:
    if not 2 <= agents <= MAX_AGENTS:
        raise ValueError(
            f"name from 2 to {MAX_AGENTS} agents, such as `hybrid uct random`, or give --payoffs FILE.csv"
        )
    if games % 2:
        raise ValueError(f"games must be even, because colours are swapped, not {games}")
    if (total := games * agents * (agents - 1) // 2) > MAX_GAMES:
        raise ValueError(f"that is {total:,} games, and a tournament has at most {MAX_GAMES:,}")
