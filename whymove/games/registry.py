"""Games by name."""

from typing import Any

from whymove.games.game import Game
from whymove_base.state import State

# A study stores only its game's name, so a game that was given as an object is remembered under that name.
_given: dict[str, Game] = {}


def game_named(rules: Any = None) -> Game:
    """Find the game that `--rules` or the keyword `rules` names.

    Parameters
    ----------
    rules : str, Game or checkers.rules.Rules, optional
        `english` (the default), `paper`, or the name of a game that this process was given before.

    Returns
    -------
    Game

    Raises
    ------
    UnknownRulesError
        If no game has this name.
    """
    if isinstance(rules, Game):
        _given[rules.name] = rules
        return rules
    if isinstance(rules, str) and rules in _given:
        return _given[rules]
    from whymove.games.checkers import checkers_game

    return checkers_game(rules or "english")


def game_of(position: State) -> Game:
    """The game that a position belongs to."""
    return game_named(position.rules)
