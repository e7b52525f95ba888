"""`whymove.habits` and `whymove.diff`: from a study or a PDN file to a result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from whymove.analysis.habits.diff import Diff, find_differences
from whymove.analysis.habits.games import PlayerGames
from whymove.analysis.habits.habits import Habits, find_habits
from whymove.common.wording import counted, listed
from whymove.games import Game, game_named
from whymove.games.extension import with_own_facts
from whymove.games.observer import BlunderMarks, proven_blunders
from whymove.records.games import read_games_file
from whymove.records.players import Players
from whymove.records.study import MINED_GAMES, Setting, Study, open_setting
from whymove.records.values import stored_values, verdicts_basis
from whymove.report import command_line

Source = str | Path | Study | Setting | PlayerGames | None


def habits(
    source: Source = None,
    *,
    player: str | None = None,
    side: str | None = None,
    facts: str | Path | None = None,
    rules: Any = None,
) -> Habits:
    """Find what a player does beyond good play, its modes, and where it blunders.

    Parameters
    ----------
    source : str, Path, Study, Setting or PlayerGames, optional
        `STUDY`, `STUDY/SETTING` or a file of games, such as PDN. By default the newest study.
    player : str, optional
        Whose moves to take from a PDN file. A surname will do. By default, whoever played in every game.
    side : str, optional
        Take only this side's moves. By default, all those of the studied agent or the player.
    facts : str or Path, optional
        A Python file with facts and events of your own, which habits may then speak of. It is run.
    rules : str, Path or Game, optional
        The file or the object of the game, if that is your own.

    Returns
    -------
    Habits
        Print it, or use `habits`, `weak_spots`, `modes`, `model`, `to_dict()` and `save(folder)`.

    Raises
    ------
    ValueError
        If the source, the player or the side is unknown, or the games are damaged.
    """
    _check_players([source], [player] if player else [])
    command = _command("habits", [source], [player] if player else [], side=side, facts=facts, rules=rules)
    return replace(find_habits(_games(source, player, side, facts, rules)), command=command)


def diff(
    a: Source,
    b: Source = None,
    *,
    player: str | Sequence[str] | None = None,
    side: str | None = None,
    facts: str | Path | None = None,
    rules: Any = None,
) -> Diff:
    """Find what one player does that another does not, allowing for the different positions that they meet.

    Parameters
    ----------
    a, b : str, Path, Study, Setting or PlayerGames
        As for `habits`. Without `b`, the player of `a` is compared with its opponents there.
    player : str or sequence of str, optional
        A name for each PDN file, in order. Two names with one file compare two of its players.
    side : str, optional
        Take only this side's moves.
    facts : str or Path, optional
        A Python file with facts and events of your own. It is run.
    rules : str, Path or Game, optional
        As for `habits`.

    Returns
    -------
    Diff
        Print it, or use `differences`, `models`, `to_dict()` and `save(folder)`.

    Raises
    ------
    ValueError
        If a source, a player or the side is unknown, or the two did not play the same game.
    """
    names = [player] if isinstance(player, str) else list(player or ())
    sources = [a] if b is None and len(names) < 2 else [a, a if b is None else b]
    _check_players(sources, names)
    waiting = iter(names * 2)  # one name serves both files
    players = [
        _games(source, next(waiting, None) if _is_file(source) else None, side, facts, rules)
        for source in sources
    ]
    if len(players) == 1:
        whole = players[0] if side is None else _games(a, names[0] if names else None, None, facts, rules)
        players.append(_opponents(whole, side))
    if players[0].name == players[1].name:
        players = [
            replace(one, name=f"{one.name} ({letter})") for one, letter in zip(players, "AB", strict=True)
        ]
    return replace(
        find_differences(players[0], players[1]),
        command=_command("diff", sources, names, side=side, facts=facts, rules=rules),
    )


def _is_file(source: Source) -> bool:
    if not isinstance(source, str | Path):
        return False
    path = Path(source)
    return ".pdn" in map(str.lower, path.suffixes) or (path.is_file() and path.name != "study.json")


def _check_players(sources: Sequence[Source], names: Sequence[str]) -> None:
    if len(names) > sum(map(_is_file, sources)):
        raise ValueError("--player names one player of each PDN file; in a study, choose a setting or a side")


def _command(name: str, sources: Sequence[Source], players: Sequence[str], **options: object) -> str:
    if not all(isinstance(source, str | Path) for source in sources):
        return ""
    return command_line(
        name, *sources, *(word for player in players for word in ("--player", player)), **options
    )


def _games(
    source: Source,
    player: str | None,
    side: str | None,
    facts: str | Path | None,
    rules: Any,
) -> PlayerGames:
    named = None if rules is None else game_named(rules)  # a stored study then finds it by its name
    if isinstance(source, PlayerGames):
        games = source
    elif isinstance(source, Study | Setting):
        games = _of_setting(source.setting() if isinstance(source, Study) else source, side)
    elif source is not None and _is_file(source):
        games = _of_file(Path(source), player, side, named)
    else:
        games = _of_setting(open_setting(source), side)
    game, own = games.game, games.own
    if named and named.name != game.name:
        raise ValueError(f"{games.name} played {game}, not {named}; leave out --rules")
    if side is not None:
        if side not in game.sides:
            raise ValueError(f"the sides are {' and '.join(game.sides)}, not {side!r}")
        own = own & games.moves["side"].eq(side).to_numpy()
    notes = *games.notes, *_advice(games)
    return replace(games, game=with_own_facts(game, facts) if facts else game, own=own, notes=notes)


def _advice(games: PlayerGames) -> Iterator[str]:
    """How to have all moves judged, where the referee could do so."""
    referee, start = games.game.referee, games.first
    if (
        games.blunder is None
        and referee
        and not (referee.covers(start) or referee.must_estimate(start) or referee.why_silent(start))
    ):
        yield from filter(None, [referee.advice(referee.reach())])


def _opponents(games: PlayerGames, side: str | None) -> PlayerGames:
    own = games.moves["game"].isin(games.moves["game"][games.own]).to_numpy() & ~games.own
    if not own.any():
        raise ValueError(f"{games.name} played both sides, so name another player to compare it with")
    return games.played_by(
        own if side is None else own & games.moves["side"].eq(side).to_numpy(), "the average opponent"
    )


def _of_setting(setting: Setting, side: str | None) -> PlayerGames:
    setting.check_whole()
    study, moves = setting.study, setting.move_table()
    name = study.name if len(study.settings) == 1 else f"{study.name}/{setting.name}"
    game, sides = study.game, list(study.plan.sides)
    if side in game.sides and side not in sides:
        sides, name = [side], f"the opponent in {name}"
    own = moves["side"].isin(sides).to_numpy()
    return PlayerGames(game, moves, own, name, study.start, _stored_marks(setting, moves))


def mined_games(setting: Setting, name: str) -> PlayerGames | None:
    """The studied agent's games that a study mines, or None if they all ended before it had a turn."""
    study, moves = setting.study, setting.move_table(last=MINED_GAMES)
    if not (own := moves["side"].isin(study.plan.sides).to_numpy()).any():
        return None
    return PlayerGames(study.game, moves, own, name, study.start, _stored_marks(setting, moves))


def _stored_marks(setting: Setting, moves: pd.DataFrame) -> BlunderMarks | None:
    """The study's own verdicts, if they prove something of every move."""
    if verdicts_basis(setting) and (values := stored_values(setting, moves))["proven"].sum() == len(moves):
        return proven_blunders(values, np.ones(len(moves), bool))
    return None


def _of_file(path: Path, player: str | None, side: str | None, named: Game | None) -> PlayerGames:
    file, notes = read_games_file(path, named), []
    if skipped := file.skipped:
        notes.append(
            f"{counted(len(skipped), 'game')} of {path.name} could not be read. The first: {skipped[0]}"
        )
    game, start = file.game, file.games[0].start
    if (
        game.position_column == Game.position_column
        and len({game.describe(one.start) for one in file.games}) > 1
    ):
        raise ValueError(f"the games of {path} begin from different positions; split it")
    moves, players = file.move_table(), Players(file)
    if player is None and side:
        name, own = f"{side} in {path.name}", np.ones(len(moves), bool)
    else:
        names = players.names_of(player)
        name, own = player if player and names[1:] else names[0], players.rows_of(names, moves)
        if names[1:]:
            notes.append(f"{listed(names)} are taken for one player.")
    return PlayerGames(game, moves, own, name, start, notes=tuple(notes))
