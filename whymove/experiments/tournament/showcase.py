"""The position that a tournament's report shows: where its winner beat the best agent that it did beat."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import pandas as pd

from whymove.games import Arrow, Game
from whymove.report import Board
from whymove_base.state import State, replay

if TYPE_CHECKING:
    from whymove.games.referee import Referee

_TRIED = 5  # games, the shortest first


def showcase(game: Game, games: pd.DataFrame, records: Sequence[str], ranking: Sequence[str]) -> Board:
    """Show the move that lost a game, if the referee can prove one, and otherwise how a game ended."""
    first, second = (games[side] for side in game.sides)
    is_first = games["result"] == "1-0"
    ordered = games.assign(
        winner=first.where(is_first, second),
        loser=second.where(is_first, first),
        drawn=games["result"] == "1/2-1/2",
    ).sort_values(
        ["drawn", "winner", "loser", "plies"],
        key=lambda column: column.map(ranking.index) if column.name in ("winner", "loser") else column,
        kind="stable",
    )
    key = ordered[["drawn", "winner", "loser"]]
    endings = []
    for row in ordered[(key == key.iloc[0]).all(axis=1)].head(_TRIED).to_dict("records"):
        positions = _positions(game, records[row["game"] - 1])
        title = (
            f"Game {row['game']}: {row['winner']} {'draws with' if row['drawn'] else 'beats'} {row['loser']}"
        )
        side = game.sides[row["result"] == "1-0"]
        if not row["drawn"] and game.referee and (turn := _losing_move(game.referee, positions, side)):
            position, played, better, result = turn
            caption = (
                f"As {side}, {row['loser']} plays {played} (orange), and with best play it is now lost. "
                f"{better} (blue) would have {result}, by {game.referee.title}."
            )
            return Board(position, [Arrow(better), Arrow(played, "doubted")], caption, title, "game")
        last = [str(position.last_move) for position in positions[1:][-3:]]
        arrows = [
            Arrow(move, "move" if (len(last) - at) % 2 else "reply", str(at + 1))
            for at, move in enumerate(last)
        ]
        caption = f"It ends with {', '.join(last)}. {row[game.sides[0]]} is {game.sides[0]}."
        endings.append(Board(positions[-1 - len(last)], arrows, caption, title, "game"))
    return endings[0]


def _positions(game: Game, record: str) -> list[State]:
    with TemporaryDirectory() as folder:
        (path := Path(folder, game.games_file)).write_text(record, "utf-8")
        [played], _ = game.read_games(path)
    return replay(played.start, played.moves)


def _losing_move(
    referee: Referee, positions: Sequence[State], side: str
) -> tuple[State, str, str, str] | None:
    """The last position in which the loser was not lost, its move there, the best one, and what that achieves."""
    for position, after in zip(positions[-2::-1], positions[::-1], strict=False):
        if position.side != side:
            continue
        if not (referee.covers(position) and referee.is_quick(position)):
            break
        verdicts = {str(move): verdict for move, verdict in referee.judge(position).items()}
        played, best = str(after.last_move), max(verdicts, key=lambda move: verdicts[move].merit)
        if verdicts[played].at_most < 0 <= verdicts[best].at_least:
            return position, played, best, "won" if verdicts[best].at_least else "held the draw"
    return None
