"""From a name such as `hex(board_size=5)` to a game that is in scope, or to one line that says why not."""

import json
import math
import re
import subprocess
import sys
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Any

import pyspiel

from whymove.games.openspiel import trial
from whymove.games.openspiel.game import OpenSpielGame, PythonGame
from whymove.games.script import Script
from whymove_base.state import UnknownRulesError

MAX_SIZE = 100  # of a whole-number parameter, unless it limits the length of a game
MAX_LENGTH = 1_000_000

_TRIAL_SECONDS = 30
_NAME = re.compile(r"(?P<short>\w+)\s*(?:\((?P<parameters>.*)\))?")
_KINDS = {int: "a whole number", float: "a number", bool: "true or false"}
_TYPE = pyspiel.GameType


@cache
def _types() -> dict[str, Any]:
    return {kind.short_name: kind for kind in pyspiel.registered_games()}


_types()  # before a user's file can register a game, whose name would mean nothing to another process


def games_in_scope() -> list[str]:
    """The names of OpenSpiel's games that can be played here."""
    return sorted(name for name, kind in _types().items() if not _objection(kind))


def _objection(kind: Any, players: int = 2) -> str | None:
    """Why a game of this type is out of scope."""
    objections = {
        "is built from another game or a file": not kind.default_loadable,
        "is not for two players": players != 2 or not kind.min_num_players <= 2 <= kind.max_num_players,
        "is not played in turns": kind.dynamics != _TYPE.Dynamics.SEQUENTIAL,
        "has hidden information": kind.information != _TYPE.Information.PERFECT_INFORMATION,
        "has chance": kind.chance_mode != _TYPE.ChanceMode.DETERMINISTIC,
        "is not zero-sum": kind.utility != _TYPE.Utility.ZERO_SUM,
        "gives rewards before its end": kind.reward_model != _TYPE.RewardModel.TERMINAL,
    }
    return next((objection for objection, holds in objections.items() if holds), None)


def _check_scope(name: str, kind: Any, players: int = 2) -> None:
    if objection := _objection(kind, players):
        raise UnknownRulesError(
            f"{name} {objection}; whymove takes zero-sum games for two players who take turns, "
            "without chance or hidden information"
        )


@lru_cache(maxsize=64)
def built_in_game(name: str, *kinds: type[OpenSpielGame]) -> OpenSpielGame:
    """One of OpenSpiel's own games, of the one of `kinds` with its `short_name`, if any. Raises UnknownRulesError."""
    match = _NAME.fullmatch(name)
    if not match and "(" in name:
        raise UnknownRulesError(f"unknown rules {name[:40]!r}; write parameters as in hex(board_size=5)")
    if not match or (short := match["short"].lower()) not in _types():
        raise UnknownRulesError(_unknown(name.partition("(")[0]))
    _check_scope(short, _types()[short])
    given = _parameters(short, match["parameters"] or "", _types()[short].parameter_specification)
    game = OpenSpielGame(short, given)
    if given:
        _try_apart(game)
    _check_scope(game.name, game.spiel.get_type(), game.spiel.num_players())
    # One default may depend on another parameter, so only loading the game without it shows that it is idle.
    defaults = OpenSpielGame(short).spiel.get_parameters()
    for parameter in [parameter for parameter, value in given.items() if value == defaults.get(parameter)]:
        shorter = OpenSpielGame(
            short, {key: value for key, value in game.parameters.items() if key != parameter}
        )
        if shorter.spiel.get_parameters() == game.spiel.get_parameters():
            game = shorter
    return next((kind(short, game.parameters) for kind in kinds if kind.short_name == short), game)


def _unknown(name: str) -> str:
    like = get_close_matches(name[:40].lower(), games_in_scope(), 1) or ["connect_four"]
    return f"unknown rules {name[:40]!r}; choose english or paper, FILE.py, or a game of OpenSpiel such as {like[0]}"


def python_game(script: Script, class_name: str, parameters: str) -> PythonGame:
    """The game that a class of the user's file defines. Raises UnknownRulesError or ScriptError."""
    defaults = PythonGame(script, class_name).spiel.get_type().parameter_specification
    given = _parameters(script.name, parameters, defaults, check_sizes=False)
    game = PythonGame(
        script, class_name, {name: value for name, value in given.items() if value != defaults[name]}
    )
    _check_scope(game.name, game.spiel.get_type(), game.spiel.num_players())
    with script.blamed("a random game failed"):
        trial.play_at_random(game.spiel)
    return game


def _parameters(
    game: str, listed: str, defaults: Mapping[str, Any], check_sizes: bool = True
) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for entry in filter(str.strip, listed.split(",")):
        name, equals, text = (part.strip() for part in entry.partition("="))
        if not equals:
            raise UnknownRulesError(f"write a game's parameter as name=value, not {name[:40]!r}")
        if name not in defaults:
            known = f"its parameters are {', '.join(sorted(defaults))}" if defaults else "it takes none"
            raise UnknownRulesError(f"{game} has no parameter {name[:40]!r}; {known}")
        if name in given:
            raise UnknownRulesError(f"parameter {name} is given twice")
        kind = type(defaults[name])
        try:
            value = given[name] = {"true": True, "false": False}[text.lower()] if kind is bool else kind(text)
            if kind is float and not math.isfinite(value):
                raise ValueError(text)
        except (KeyError, ValueError):
            raise UnknownRulesError(f"{name} must be {_KINDS[kind]}, not {text[:40]!r}") from None
        most = MAX_LENGTH if name.startswith("max_") else MAX_SIZE
        if check_sizes and kind is int and not 0 <= value <= most:
            raise UnknownRulesError(f"{name} must be from 0 to {most:,}, not {text[:40]}")
    return given


def _try_apart(game: OpenSpielGame) -> None:
    # -P keeps the script's folder, whose modules have common names, off the path.
    command = [sys.executable, "-P", trial.__file__, json.dumps([game.short_name, game.parameters])]
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=_TRIAL_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise UnknownRulesError(f"{game} cannot be played: one game takes over {_TRIAL_SECONDS} s") from None
    if done.returncode:
        said = re.sub(r"^\S+:\d+ ", "", done.stdout.strip())[:200]
        raise UnknownRulesError(f"{game} cannot be played: {said or 'OpenSpiel crashes on these parameters'}")
