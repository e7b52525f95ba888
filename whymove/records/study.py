"""A study on disk: what was played, and where each of its files lies.

`whymove why` opens one for every answer, so importing this does not import pandas, pydantic or matplotlib.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import whymove
from search.agent import Agent
from search.decision import Decision
from whymove.agents.registry import is_built_in, untrusted_agent
from whymove.common.ledger import OccupiedError
from whymove.games import Game, game_named
from whymove.records import record
from whymove.records.movetable import parse_move_table
from whymove.records.plan import Lineup, Plan, check_plan
from whymove_base.state import UnknownRulesError, replay

if TYPE_CHECKING:
    import pandas as pd

    from whymove.agents.behaviour import BehaviourModel
    from whymove.agents.own.provenance import Provenance

FORMAT = 1
GAMES_PER_CHUNK = 1000
MINED_GAMES = 2000  # models come from the first so many of each setting, since a worker holds them at once
RULES = "rules.json"  # the behaviour model, or decision rules
BEHAVIOUR = "behaviour.json"  # the behaviour model, where RULES holds decision rules
MAX_DESCRIPTION_BYTES = 4_000_000  # of study.json
PROVENANCE = ".agents.json"
_QUICK_SAMPLE = (
    3  # decisions that a built-in agent repeats before a question cites a study of an earlier version
)


class StudyError(ValueError):
    """A study is missing, damaged, in use, or not the one that was asked for."""


class OtherStudyError(StudyError, OccupiedError):
    """A folder holds something other than the study that is to be played."""


class GameNotAtHandError(StudyError):
    """A study's game is unknown here, or is code that was not named or has changed."""


@dataclass(frozen=True)
class LoggedPly:
    position: Any  # before the move, with its history
    moves: tuple[str, ...]  # those that led to it
    decision: Decision  # as recorded: figures have six decimals
    agent: str  # the full spec
    seed: int


@dataclass(frozen=True)
class Study:
    folder: Path  # logs/NAME
    plan: Plan = field(repr=False)
    version: str  # of the whymove that played it
    # For each agent with code or a file of its own, the fingerprints that it has had during this study.
    fingerprints: dict[str, list[str]] = field(default_factory=dict, repr=False)
    players: dict[str, Agent] = field(default_factory=dict, repr=False, compare=False)  # those the user named
    named_game: Game | None = field(default=None, repr=False, compare=False)

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def figures(self) -> Path:
        return self.folder.parent.parent / "figures" / self.name

    @property
    def game(self) -> Game:
        """The game that was played. A study's files never run code, so a game from a file must have been named."""
        return self.named_game or game_named(self.plan.rules, trusted=False)

    @property
    def start(self) -> Any:
        return self.game.start(self.plan.start)

    @property
    def played(self) -> bool:
        return all(setting.played for setting in self.settings)

    def has_changed(self, spec: str, player: Agent) -> bool:
        """Whether the agent's code or file is no longer the one that played."""
        return spec in self.fingerprints and self.fingerprints[spec][-1] != player.fingerprint

    @property
    def parameters(self) -> list[str]:
        """The names of the studied agent's parameters."""
        return list(self.plan.lineups[0].parameters)

    @property
    def settings(self) -> list[Setting]:
        return [Setting(line.name, line.parameters, line.agents, self) for line in self.plan.lineups]

    def setting(self, name: str | None = None) -> Setting:
        """The setting with this name, or else the played one that searches most. Its record is whole."""
        played = {setting.name: setting for setting in self.settings if setting.played}
        if name is None and played:
            name = max(played.values(), key=lambda setting: list(setting.parameters.values())).name
        if name in played:
            played[name].check_whole()
            return played[name]
        names = [setting.name for setting in self.settings]
        if name is None or name in names:
            raise StudyError(f"study {self.name} is unfinished; resume it with: whymove study {self.folder}")
        raise StudyError(f"study {self.name} has no setting {name!r}; choose from {', '.join(names)}")


@dataclass(frozen=True)
class Setting(Lineup):
    study: Study = field(repr=False)

    @property
    def folder(self) -> Path:
        return self.study.folder / self.name

    @property
    def figures(self) -> Path:
        return self.study.figures / self.name

    @property
    def played(self) -> bool:
        return all((self.folder / name).is_file() for name in record.TABLES)

    def player(self, side: str) -> Agent | None:
        """The agent that played a side, or None if it has changed or is code that the user did not name."""
        spec = self.agents[side]
        if spec in self.study.players:
            return self.study.players[spec]
        with suppress(OSError, ValueError):  # it is code, or its file has gone
            player = untrusted_agent(spec, files=True, game=self.study.game)
            return None if self.study.has_changed(spec, player) else player
        return None

    def difference(self, side: str, player: Agent, quick: bool = True) -> str | None:
        """Why this side's games are not those of `player` as it is now, as a clause. None if they are."""
        if player.spec != self.agents[side]:
            return "this is another agent"
        if self.study.has_changed(player.spec, player):
            return "its code or file has changed since"
        if is_built_in(player.spec) and not hasattr(player, "members"):
            if self.study.version == whymove.__version__ or not self.played:
                return None
            sampled = self._sampled(side, _QUICK_SAMPLE if quick else None).decisions
            is_same = all(one.agrees_with(player.decide(*one.question())) for one in sampled)
            return None if is_same else f"it has played differently since whymove {self.study.version}"
        from whymove.agents.own.provenance import difference, read_provenance

        stored = read_provenance(self.study.folder / PROVENANCE)
        if stored is None and self.played:
            stored = {player.spec: self._sampled(side)}
        return difference(stored, [player], quick)

    def _sampled(self, side: str, size: int | None = None) -> Provenance:
        """Sample the decisions of a study that has no provenance file."""
        from whymove.agents.own.provenance import SAMPLE, Provenance, SampledDecision

        games, size, decisions = self.study.plan.games, size or SAMPLE, []
        for turn in range(size):
            game = turn * games // size + 1
            if plies := [int(row["ply"]) for row in self._rows(record.MOVES, game) if row["side"] == side]:
                logged = self.ply(game, plies[turn % len(plies)])
                decisions.append(SampledDecision.of(logged.position, logged.seed, logged.decision))
        return Provenance(decisions=decisions)

    def why_no_player(self, side: str) -> str:
        spec = self.agents[side]
        cause = "its file has gone or changed" if is_built_in(spec) else "it is someone's own code"
        return f"study {self.study.name} was played by {spec}; as {cause}, it runs only if you name it with --agent"

    def net_path(self, side: str, view: str, miner: str, suffix: str = ".pnml") -> Path:
        return self.figures / f"{side}-{view}-{miner}{suffix}"

    def move_table(self, first: int = 1, last: int | None = None) -> pd.DataFrame:
        """The moves of games `first` to `last`: by default, of all."""
        self.check_whole()
        last = self.study.plan.games if last is None else last
        return parse_move_table(self.study.game, record.read_games(self.folder / record.MOVES, first, last))

    def behaviour(self) -> BehaviourModel:
        """The studied agent's behaviour model, whose `probabilities(position)` weighs each legal move.

        It is the one that the study stored. Without that, it is mined now, which takes some seconds.
        """
        from whymove.agents.behaviour import BehaviourModel

        if (stored := self.stored_behaviour()) and "fingerprint" in stored.net.about:
            return stored
        study, moves = self.study, self.move_table(last=MINED_GAMES)
        return BehaviourModel.mine(
            study.game, moves, moves["side"].isin(study.plan.sides).to_numpy(), study.start
        )

    def stored_behaviour(self) -> BehaviourModel | None:
        """The stored model, or else the decision rules. None if both are missing, or other facts were mined."""
        from whymove.agents.behaviour import BehaviourModel

        if not (paths := [path for name in (BEHAVIOUR, RULES) if (path := self.folder / name).is_file()]):
            return None
        model = BehaviourModel.read(paths[0], self.study.game)
        return model if model.net.about.get("fingerprint", "") in ("", model.game.fingerprint) else None

    def has_decision_rules(self) -> bool:
        """Whether rules.json holds decision rules. They cannot be mined again, so nothing may replace them."""
        try:
            return "rules" in json.loads((self.folder / RULES).read_bytes())
        except (FileNotFoundError, TypeError, ValueError):
            return False

    def move_tables(self) -> Iterator[pd.DataFrame]:
        """The whole move table, in pieces of whole games, for studies that do not fit in memory."""
        for first in range(1, self.study.plan.games + 1, GAMES_PER_CHUNK):
            yield self.move_table(first, first + GAMES_PER_CHUNK - 1)

    def moves(self, game: int) -> tuple[str, ...]:
        return tuple(row["move"] for row in self._rows(record.MOVES, game))

    def ply(self, game: int, ply: int) -> LoggedPly:
        """One decision as it was made. Games and plies count from 1."""
        rows = self._rows(record.MOVES, game)
        if not 1 <= ply <= len(rows):
            raise StudyError(f"game {game} has plies 1 to {len(rows)}, not {ply}")
        moves, played = tuple(row["move"] for row in rows[: ply - 1]), rows[ply - 1]
        position = replay(self.study.start, moves)[-1]
        options = [row for row in self._rows(record.CANDIDATES, game) if row["ply"] == str(ply)]
        decision = record.recorded_decision(position, played, options)
        return LoggedPly(position, moves, decision, self.agents[position.side], int(played["seed"]))

    def _rows(self, table: str, game: int) -> list[dict[str, str]]:
        if not 1 <= game <= self.study.plan.games:
            raise StudyError(f"study {self.study.name} has games 1 to {self.study.plan.games}, not {game}")
        self.check_whole()
        return _game_rows(self.study.game, self.folder / table, game)

    def check_whole(self) -> None:
        """Refuse a record that was cut short after it was written, as by a copy that failed."""
        stats = [(self.folder / table).stat() for table in record.TABLES]
        version = tuple((stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats)
        plan = self.study.plan
        _check_last_game(self.study.game, self.folder, plan.start, plan.games, version)


@lru_cache(maxsize=1024)
def _check_last_game(game: Game, folder: Path, start: str, number: int, version: tuple) -> None:
    """Replay the last game, since any cut takes something from it. `version` only keys the cache."""
    moves, candidates = (_game_rows(game, folder / table, number) for table in record.TABLES)
    try:
        *earlier, final = replay(game.start(start), (row["move"] for row in moves))
    except ValueError:
        raise _damaged(folder / record.MOVES) from None
    if not final.outcome():
        raise _damaged(folder / record.MOVES)
    if len(candidates) != sum(len(position.legal_moves()) for position in earlier):
        raise _damaged(folder / record.CANDIDATES)


def _game_rows(game: Game, path: Path, number: int) -> list[dict[str, str]]:
    try:
        rows = record.read_game(path, number)
    except ValueError:
        raise _damaged(path) from None
    header = record.header(game, path.name)
    headers = header, header + record.PRIOR_COLUMNS
    if not rows or any(tuple(row) not in headers or None in row.values() for row in rows):
        raise _damaged(path)
    return rows


def _damaged(path: Path) -> StudyError:
    return StudyError(
        f"{path} is damaged or cut short; copy it again, or delete it, and `whymove study` plays that setting again"
    )


def read_study(folder: Path, game: Game | None = None) -> Study:
    """The study in a folder. `game` is the one that the user has named, which a game from a file must be."""
    path = folder / "study.json"
    try:
        if path.stat().st_size > MAX_DESCRIPTION_BYTES:
            raise StudyError(f"{path} is larger than {MAX_DESCRIPTION_BYTES // 10**6} MB, unlike any study's")
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise StudyError(f"{path} has format {stored['format']}, which needs a newer whymove")
        plan = Plan(
            **{key: stored[key] for key in ("start", "rules", "games", "seed", "sides")},
            lineups=[Lineup(**setting) for setting in stored["settings"]],
            rules_fingerprint=stored.get("rules_fingerprint", ""),
        )
        game = _game_of(folder, plan, game)
        check_plan(plan, game)
        folder = folder.resolve() if folder.parent.name != "logs" else folder
        return Study(folder, plan, stored["versions"]["whymove"], stored.get("fingerprints", {}), {}, game)
    except StudyError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise StudyError(f"{path} is damaged, or does not describe a whymove study") from None


def _game_of(folder: Path, plan: Plan, named: Game | None) -> Game:
    try:
        game = named if named and named.name == plan.rules else game_named(str(plan.rules), trusted=False)
    except UnknownRulesError as error:
        raise GameNotAtHandError(f"{folder} is a study of a game that is not at hand: {error}") from None
    if getattr(game, "plain", game).fingerprint != plan.rules_fingerprint:
        raise GameNotAtHandError(
            f"{folder} is a study of {game}, but that game's code has changed since; "
            "undo the change, or begin a study under another name"
        )
    return game


def study_folders(root: str | Path = ".") -> list[Path]:
    """The folder of each study under `root`, the most recently run first."""
    found = sorted(Path(root).glob("logs/*/study.json"), key=lambda path: (-path.stat().st_mtime_ns, path))
    return [path.parent for path in found]


def newest_study(root: str | Path = ".") -> Study | None:
    """The most recently run study that has a whole setting to show, and whose game is at hand."""
    for folder in study_folders(root):
        if any(folder.glob(f"*/{record.MOVES}")):
            with suppress(GameNotAtHandError):
                return read_study(folder)
    return None


def find_study(name: str | Path, root: str | Path = ".") -> Path | None:
    """The folder of the study that has this name, this folder or this study.json."""
    path = Path(name)
    places = Path(root) / "logs" / path, path.parent if path.name == "study.json" else path
    return next((folder for folder in places if (folder / "study.json").is_file()), None)


def open_study(name: str | Path | None = None, root: str | Path = ".", rules: Any = None) -> Study:
    """Open a stored study.

    Parameters
    ----------
    name : str or Path, optional
        Its name, its folder or its study.json. The default is the newest whose game is at hand.
    root : str or Path
        The folder that holds `logs/`.
    rules : str, Path or Game, optional
        The file or the object of the study's game, if that is your own.

    Returns
    -------
    Study
        `setting()` gives its record.

    Raises
    ------
    ValueError
        If there is no such study, its game is not at hand, or its record is damaged or cut short.
    """
    if rules is not None:
        game_named(rules)  # the game is then known by its name
    study = _found_study(name, root)
    for setting in study.settings:
        if setting.played:
            setting.check_whole()
    return study


def _found_study(name: str | Path | None, root: str | Path) -> Study:
    if name is None and (newest := newest_study(root)):
        return newest
    if name is not None and (folder := find_study(name, root)):
        return read_study(folder)
    names = ", ".join(folder.name for folder in study_folders(root))
    wanted = "finished study" if name is None else f"study {str(name)!r}"
    advice = f"choose from {names}" if names and name else "run `whymove study` first"
    raise StudyError(f"there is no {wanted} in {Path(root) / 'logs'}; {advice}")


def open_setting(name: str | Path | None = None, root: str | Path = ".") -> Setting:
    """The setting that `STUDY/SETTING` names. `STUDY` alone, or nothing, means `Study.setting()`."""
    if name is not None and not find_study(name, root) and (folder := find_study(Path(name).parent, root)):
        return read_study(folder).setting(Path(name).name)
    return _found_study(name, root).setting()
