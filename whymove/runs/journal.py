"""Keeping each finished game at once, so that a run that is stopped loses none and can be resumed."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

Row = tuple[bytes, ...]  # one game, with an entry for each column


class Journal:
    """Numbered games, each with some columns of bytes. SQLite keeps a game whole or not at all."""

    def __init__(self, path: Path, columns: Sequence[str]) -> None:
        self.path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._guarded():
            self._games = sqlite3.connect(path, isolation_level=None)
            # Exclusive locking lets the write-ahead log work on network drives too.
            self._games.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                f"CREATE TABLE IF NOT EXISTS games (game INTEGER PRIMARY KEY, {' BLOB, '.join(columns)} BLOB)"
            )
            self.kept: set[int] = {game for (game,) in self._games.execute("SELECT game FROM games")}

    def keep(self, game: int, row: Row) -> None:
        with self._guarded():
            self._games.execute(f"INSERT INTO games VALUES (?{', ?' * len(row)})", (game, *row))
        self.kept.add(game)

    def row(self, game: int) -> Row:
        with self._guarded():
            return self._games.execute("SELECT * FROM games WHERE game = ?", (game,)).fetchone()[1:]

    def column(self, name: str) -> Iterator[bytes]:
        """Yield one column of every game, in order."""
        with self._guarded():
            for (content,) in self._games.execute(f"SELECT {name} FROM games ORDER BY game"):
                yield content

    def close(self) -> None:
        self._games.close()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise OSError(f"cannot keep the games in {self.path}: {error}") from error


def discard(journal: Path) -> None:
    for path in journal.parent.glob(f"{journal.name}*"):  # and its write-ahead log
        path.unlink()
