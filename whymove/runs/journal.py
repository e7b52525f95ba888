"""Keeping each finished game at once, so that a run that is stopped loses none and can be resumed."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from search.agent import AgentFailedError
from whymove.folders import Folders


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

    def keep(self, game: int, *columns: bytes) -> None:
        with self._guarded():
            self._games.execute(f"INSERT INTO games VALUES (?{', ?' * len(columns)})", (game, *columns))
        self.kept.add(game)

    def column(self, name: str) -> Iterator[bytes]:
        """Of every game, in order."""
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


@contextmanager
def kept_games(folders: Folders, columns: Sequence[str]) -> Iterator[Journal]:
    """The journal of a result that is not a study. It stays until the block has succeeded, so save in there."""
    with closing(Journal(folders.journal, columns)) as journal:
        try:
            yield journal
        except AgentFailedError as error:
            if not journal.kept:
                raise
            raise AgentFailedError(
                f"{error}. Finished games kept in {folders.logs}: {len(journal.kept):,}"
            ) from None
    discard(folders.journal)
