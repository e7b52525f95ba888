"""Self-play from the 3v3 start, as a move table."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

import whymove
from whymove.executor import local_executor
from whymove.games.checkers.movetable import move_rows, move_table
from whymove.runs.play import play_game


def one_game(spec: str, number: int, seed: int) -> pd.DataFrame:
    player = whymove.agent(spec)
    game = play_game(whymove.Position.start(), player, player, seed)
    return move_table(move_rows(number, game.positions)).assign(ending=game.outcome.reason)


def self_play(spec: str, seeds: Mapping[int, int]) -> pd.DataFrame:
    """`seeds` has the seed of each game, by its number."""
    first, *rest = (partial(one_game, spec, number, seed) for number, seed in seeds.items())
    tables = [first()]  # compiles the kernels before the workers start
    with local_executor(2) as executor:
        tables += executor.run(rest)
    return pd.concat(tables).sort_values(["game", "ply"], ignore_index=True)
