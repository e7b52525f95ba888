"""The paper's two CSV layouts: a file per episode and side, and an event log per side."""

import re
from collections.abc import Iterator

import pandas as pd

from mining.files.table import find_column, matching, whole_numbers

EPISODE_COLUMNS = ("last_turn_id", "last_turn_movement", "piece_id", "move", "captured", "reward")

# The paper's axes are turned against the drawn board.
_MOVEMENTS = {
    "": "()",
    "up-left": "('left', 'down')",
    "up-right": "('left', 'up')",
    "down-left": "('right', 'down')",
    "down-right": "('right', 'up')",
}


def episodes(moves: pd.DataFrame, side: str) -> Iterator[tuple[int, str]]:
    """Yield the number of each game of a move table in which `side` moved, and its episode as CSV text."""
    own = moves[moves["side"] == side]
    for game, rows in _episode_rows(own).groupby(own["game"].to_numpy(), sort=False):
        yield int(str(game)), rows.to_csv(index=False, lineterminator="\n")


def event_log(moves: pd.DataFrame, side: str) -> pd.DataFrame:
    """Return the log of `side` in a move table, with the columns `task_id` and `transition`."""
    own = moves[moves["side"] == side]
    return pd.DataFrame({"task_id": own["game"], "transition": transitions(_episode_rows(own))})


def transitions(rows: pd.DataFrame) -> list[str]:
    """Return the paper's activity for each row of an episode."""
    columns = [rows[name].tolist() for name in EPISODE_COLUMNS]
    return [
        f"(({enemy}, {enemy_move!r}), ({piece}, {move!r}), {reward})"
        for enemy, enemy_move, piece, move, _, reward in zip(*columns, strict=True)
    ]


def _episode_rows(moves: pd.DataFrame) -> pd.DataFrame:
    columns = (
        moves["enemy_piece"].replace(0, -1),
        moves["enemy_direction"].astype("str").fillna("").map(_MOVEMENTS),
        moves["piece"],
        moves["direction"].map(_MOVEMENTS),
        [f"[{', '.join(pieces.split())}]" for pieces in moves["captured"].astype("str").fillna("")],
        moves["reward"],
    )
    return pd.DataFrame(dict(zip(EPISODE_COLUMNS, columns, strict=True)))


def side_of(name: str) -> str | None:
    """Return the last side that a file's path names."""
    return next(reversed(re.findall("(?<![a-z])(red|white)", name.lower())), None)


def is_episode(rows: pd.DataFrame) -> bool:
    return all(find_column(rows.columns, [name]) for name in EPISODE_COLUMNS)


def read_episode(rows: pd.DataFrame) -> list[str]:
    """Return the activities of an episode file, given its rows as text."""
    episode = {name: rows[find_column(rows.columns, [name])] for name in EPISODE_COLUMNS}
    for name in "last_turn_id", "piece_id", "reward":
        episode[name] = whole_numbers(episode[name])
    for name in "last_turn_movement", "move":
        movements = matching(episode[name], r"\((left|right|up|down|[^\w()])*\)")
        episode[name] = movements.map(lambda text: repr(tuple(re.findall("[a-z]+", text))))
    return transitions(pd.DataFrame(episode))
