"""Reading the file of games that `Game.format_game` writes by default."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from whymove_base.state import SCORES, State, replay
from whymove_base.text import decode

if TYPE_CHECKING:
    from whymove.games.game import Game

MAX_BYTES = 500_000_000
TAG = re.compile(r'\[(\w+) +"((?:[^"\\\n]|\\.)*)"\s*\]')


class RecordedGame(NamedTuple):
    """A game from a file. Its moves are legal."""

    number: int  # its place in the file
    start: State
    moves: tuple[str, ...]
    result: str
    tags: Mapping[str, str]  # those that are named after the sides hold the players
    rows: Callable[[], Iterable[tuple]]  # makes its rows of the move table


def read_games(game: Game, path: Path) -> tuple[list[RecordedGame], list[str]]:
    """Return the games that can be read, and the cause for each of the others."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than {MAX_BYTES // 10**6} MB; split it")
    games, skipped = [], []
    for number, (tags, words) in enumerate(_records(decode(path.read_bytes())), start=1):
        try:
            games.append(_recorded(game, number, tags, words))
        except ValueError as error:
            skipped.append(f"game {number}: {error}")
    if not games:
        raise ValueError(f"{path}: no game can be read; {skipped[0] if skipped else 'it is empty'}")
    return games, skipped


def _records(text: str) -> Iterator[tuple[dict[str, str], list[str]]]:
    """Yield each game's tags and other words. A game ends with its result, or where the next one's tags begin."""
    tags, words = dict[str, str](), list[str]()
    for line in text.replace("\ufeff", "").splitlines():
        found = {name: re.sub(r"\\(.)", r"\1", value) for name, value in TAG.findall(line)}
        if found and (words or found.keys() & tags.keys()):
            yield tags, words
            tags, words = {}, []
        tags |= found
        words += TAG.sub(" ", line).split()
        if words and words[-1] in (*SCORES, "*"):
            yield tags, words
            tags, words = {}, []
    if tags or words:
        yield tags, words


def _recorded(game: Game, number: int, tags: dict[str, str], words: list[str]) -> RecordedGame:
    named = {name.lower(): value for name, value in tags.items()}
    if named.get("rules", game.name).lower() != game.name.lower():
        raise ValueError(f"it is a game of {named['rules'][:40]!r}, not of {game}")
    ending = words.pop() if words and words[-1] in (*SCORES, "*") else None
    positions = game.read_moves(game.start(named.get("start")), " ".join(words))
    if ending is None and not positions[-1].outcome():
        raise ValueError("it was cut short; an unfinished game ends with its result, or with *")
    results = {game.result(positions[-1].outcome()), ending or "*", named.get("result", "*")} - {"*"}
    if len(results) > 1 or not results <= SCORES.keys():
        raise ValueError(f"its result is unclear: {' or '.join(sorted(results))[:80]}")
    start, result = positions[0], next(iter(results), "*")
    moves = tuple(str(position.last_move) for position in positions[1:])
    players = {side: named[side.lower()] for side in game.sides if side.lower() in named}
    return RecordedGame(
        number, start, moves, result, tags | players, lambda: game.rows(number, replay(start, moves), result)
    )
