"""Games that a random player plays in the studied agent's place. Nets are ranked against them."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from whymove.agents.registry import agent_for
from whymove.common.seeds import child_seed
from whymove.experiments.study.jobs import Job, Made
from whymove.records import record
from whymove.records.movetable import parse_move_table
from whymove.records.receipts import figures_of
from whymove.records.study import Study
from whymove.runs.play import play_game

MOST_GAMES = 80
_GAMES_IN_A_JOB = 10


def baseline_jobs(study: Study) -> Iterator[Job]:
    """Yield the jobs that play the random player's games. There are none if the study's opponent cannot be run."""
    setting, sides = study.settings[0], study.game.sides
    players = [
        agent_for(study.game, "random") if side in study.plan.sides else setting.player(side)
        for side in sides
    ]
    if None not in players:
        for games in _batches(study):
            yield Job(study.folder, f"random-{games[0]}", partial(_play, study, players, games))


def baseline_moves(study: Study) -> pd.DataFrame | None:
    """The move table of the random player's games, or None if they have not all been played."""
    parts = [figures_of(study.folder, f"random-{games[0]}") for games in _batches(study)]
    if not all(parts):
        return None
    header = record.csv_bytes([record.header(study.game, record.MOVES)])
    return parse_move_table(study.game, header + "".join(rows for [rows] in parts).encode())


def _batches(study: Study) -> list[range]:
    """Split the games into jobs. There are as many as a net is mined from when a fifth is held out, up to a limit."""
    games = range(1, min(study.plan.games - study.plan.games // 5, MOST_GAMES) + 1)
    return [games[first : first + _GAMES_IN_A_JOB] for first in range(0, len(games), _GAMES_IN_A_JOB)]


def _play(study: Study, players: list, games: range) -> Made:
    first, second = players
    played = {
        game: play_game(study.start, first, second, child_seed(study.plan.seed, "random", game))
        for game in games
    }
    return Made(
        [], record.csv_bytes(row for game in games for row in record.played_rows(game, played[game])).decode()
    )
