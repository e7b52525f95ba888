"""Settings in words, in place of their folders' names."""

from collections.abc import Iterable

from whymove.records.study import Setting, Study
from whymove.report.settings import parameters_in_words

_MEANINGS = {
    "iterations": "An iteration is one line of play that the agent tries out before it moves.",
    "simulation_depth": "The simulation depth is how many plies (single moves) it plays such a line on.",
    "minimax_depth": "The minimax depth is how many plies it looks ahead exactly.",
}


def varied(study: Study) -> list[str]:
    """The parameters in which the settings differ."""
    return [name for name in study.parameters if len({one.parameters[name] for one in study.settings}) > 1]


def in_words(setting: Setting, parameters: Iterable[str] | None = None) -> str:
    """Such as `100 iterations and minimax depth 3`. By default it names what tells the setting from the others."""
    names = varied(setting.study) if parameters is None else parameters
    return parameters_in_words({name: setting.parameters[name] for name in names})


def at(setting: Setting) -> str:
    """` at 100 iterations`, or nothing if the study has one setting."""
    return (words := in_words(setting)) and f" at {words}"


def meanings(study: Study) -> str:
    return " ".join(_MEANINGS[name] for name in varied(study))
