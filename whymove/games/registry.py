"""Games by name."""

import re
import sys
from hashlib import sha256
from importlib.util import find_spec
from os import PathLike
from random import Random
from typing import Any

from whymove.games.game import Game
from whymove_base import PACKAGES
from whymove_base.state import State, UnknownRulesError

CHECKERS = ("english", "paper")
INSTALL = 'run pip install ".[games]" in the whymove folder'

_FINGERPRINT_GAMES, _FINGERPRINT_PLIES = 30, 300
_FILE = re.compile(r"(?P<file>.+\.py)\s*(?:\((?P<parameters>.*)\))?", re.IGNORECASE)

# A study stores only its game's name, so a game that was given as an object or a file is remembered under that name.
_given: dict[str, Game] = {}


def game_named(rules: Any = None, *, trusted: bool = True) -> Game:
    """Find the game that `--rules` or the keyword `rules` names.

    Parameters
    ----------
    rules : str, Path, Game or checkers.rules.Rules, optional
        `english` (the default), `paper`, a game of OpenSpiel such as `hex(board_size=5)`, a Python file that
        defines a game, or the name of a game that this process was given before.
    trusted : bool
        False for a name that comes from a stored file or a request. No file is then read or run.

    Returns
    -------
    Game

    Raises
    ------
    ValueError
        If no game has this name, it is out of scope, a parameter is wrong, or its file fails.
    """
    if isinstance(rules, Game):
        if not rules.fingerprint and type(rules).__module__.partition(".")[0] not in PACKAGES:
            vars(rules)["fingerprint"] = _played_fingerprint(rules)
        # A user's facts keep their game's name, and must not reach those who later ask for the plain game.
        if rules.name not in CHECKERS:
            _given[rules.name] = getattr(rules, "plain", rules)
        return rules
    if not isinstance(rules, str | PathLike):
        return _checkers(rules or "english")
    name = str(rules).strip() or "english"
    file = _FILE.fullmatch(name)
    if file and trusted:
        return game_named(_file_game(file["file"], file["parameters"] or ""))
    if name in _given:
        return _given[name]
    if file:
        raise UnknownRulesError(
            f"the game {name[:80]!r} is code, which runs only if you give its file to --rules"
        )
    if name.lower() in CHECKERS:
        return _checkers(name)
    if not find_spec("pyspiel"):
        raise UnknownRulesError(
            f"unknown rules {name[:40]!r}; choose english or paper, or for OpenSpiel's games, {INSTALL}"
        )
    from whymove.games.connect_four import ConnectFour
    from whymove.games.openspiel.loading import built_in_game

    return built_in_game(name, ConnectFour)


def game_of(position: State) -> Game:
    """The game that a position belongs to."""
    rules = position.rules
    return rules if isinstance(rules, Game) else game_named(rules, trusted=False)


def _played_fingerprint(game: Game) -> str:
    """Digest some random games. They tell apart two games of one name that come from no file of their own."""
    rng, digest = Random(0), sha256()
    for _ in range(_FINGERPRINT_GAMES):
        position = game.initial_state()
        while not position.outcome() and len(position.moves_played) < _FINGERPRINT_PLIES:
            moves = position.legal_moves()
            digest.update(repr((position.side, list(map(str, moves)))).encode())
            position = position.play(rng.choice(moves))
        digest.update(repr(position.outcome()).encode())
    return digest.hexdigest()[:16]


def _checkers(rules: Any) -> Game:
    from whymove.games.checkers import checkers_game

    return checkers_game(rules)


def _file_game(file: str, parameters: str) -> Game:
    """The one game that a file defines. It is named after the file, so it never passes for a built-in game."""
    from whymove.games.script import Script

    script = Script.read(file)
    if not find_spec("pyspiel"):
        raise UnknownRulesError(f"a game from a file is played by OpenSpiel's searches; {INSTALL}")
    module = script.module()
    bases = (Game, sys.modules["pyspiel"].Game) if "pyspiel" in sys.modules else (Game,)
    defined = {
        kind
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, bases) and kind.__module__ == module.__name__
    }
    kinds = [kind for kind in defined if not defined.intersection(kind.__subclasses__())]
    if len(kinds) != 1:
        raise UnknownRulesError(
            f"{script.name} must define one subclass of pyspiel.Game or whymove.games.Game, not {len(kinds)}"
        )
    kind: Any = kinds[0]
    if not issubclass(kind, Game):
        from whymove.games.openspiel.loading import python_game

        return python_game(script, kind.__name__, parameters)
    if parameters.strip():
        raise UnknownRulesError(f"{script.name} takes no parameters")
    kind.name, kind.fingerprint = script.name, script.fingerprint
    with script.blamed("the game could not be started"):
        game = kind()
        vars(game)["name"] = script.name
        game.other(game.initial_state().side)
    return game
