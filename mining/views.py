"""Views: small functions that turn a move table into an event log. `@view` adds one.

This module reads only the columns `game`, `side` and `result`. Each game brings its own views.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import signature
from typing import Any, TypeVar

import pandas as pd

from mining.log import ACTIVITY, CASE, Log
from whymove_base.state import SCORES

Labeller = Callable[[pd.DataFrame], "pd.Series | Log"]
Function = TypeVar("Function", bound=Labeller)

RESULTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}
LEAD_UP = 3  # moves


@dataclass(frozen=True)
class View:
    """`label` gets the rows of the move table and returns a Log, or an activity for each row.

    The activities are indexed by row. A row that is left out, or whose activity is missing, gives no event;
    a row that is listed twice gives two.
    """

    name: str
    label: Labeller
    about: str = ""
    sees_enemy: bool = False  # `label` gets the enemy's rows as well; the column `own` tells them apart
    every_game: bool = True  # a game without events is an empty case, and is not left out
    needs_facts: bool = True  # `label` reads the columns that are derived from the board
    needs_values: bool = False  # it reads `blunder`, which a referee makes exact
    noise: float = 0.05  # the share of cases that its directly-follows net may give up


VIEWS: dict[str, View] = {}


def view(*, into: dict[str, View] = VIEWS, **traits: Any) -> Callable[[Function], Function]:
    """Make a function a `View` that can be asked for by name. Its docstring's first line describes it."""

    def register(label: Function) -> Function:
        name, about = label.__name__.replace("_", "-"), (label.__doc__ or "").partition("\n")[0]
        into[name] = View(name, label, about, **traits)
        return label

    return register


def view_named(wanted: str | View | Labeller, views: Mapping[str, View] = VIEWS) -> View:
    """The view that a name or a function stands for. Raises ValueError if `views` has no such name."""
    if isinstance(wanted, View):
        return wanted
    if callable(wanted):
        known = [entry for entry in (*views.values(), *VIEWS.values()) if entry.label is wanted]
        return known[0] if known else View(getattr(wanted, "__name__", "custom"), wanted)
    name = str(wanted).strip().lower().replace("_", "-")
    if name not in views:
        raise ValueError(f"unknown view {wanted!r}; choose from {', '.join(views)}")
    return views[name]


def events_of(moves: pd.DataFrame, view: View, side: str, sides: tuple[str, str]) -> "pd.Series | Log":
    """The activities that a view gives, in order, indexed by the place of their rows in `moves`.

    `side` is one of the game's two `sides`, or `both`, which sees all moves and has the first side's results.
    """
    if side not in (*sides, "both"):
        raise ValueError(f"the side must be {sides[0]}, {sides[1]} or both, not {side!r}")
    rows = moves.reset_index(drop=True)
    rows = rows.assign(own=rows["side"] == sides[side == sides[1]], outcome=outcomes_of(rows, side, sides))
    try:
        labels = view.label(rows if view.sees_enemy or side == "both" else rows[rows["own"]])
    except KeyError as error:
        raise ValueError(
            f"the view {view.name} needs the column {error}; `add_features` adds those about the board"
        ) from error
    if isinstance(labels, Log):
        return labels
    if not isinstance(labels, pd.Series) or not labels.index.isin(rows.index).all():
        raise ValueError(
            f"the view {view.name} must return a Log, or a Series indexed by the rows it was given"
        )
    return labels.dropna().sort_index(kind="stable")


def view_log(
    moves: pd.DataFrame, view: View, side: str, sides: tuple[str, str], result: str | None = None
) -> Log:
    """A case for each game, as `side` saw it. `result` keeps the games that this side won, drew or lost."""
    if result is not None:
        if result not in RESULTS:
            raise ValueError(f"the result must be win, draw or loss, not {result!r}")
        moves = moves[outcomes_of(moves, side, sides) == RESULTS[result]]
    labels = events_of(moves, view, side, sides)
    if isinstance(labels, Log):
        return labels
    games = moves.drop_duplicates("game")
    events = pd.DataFrame({CASE: moves["game"].to_numpy()[labels.index], ACTIVITY: labels.array})
    log = Log.from_frame(events, games["game"], outcomes_of(games, side, sides))
    return log if view.every_game else log.select(log.lengths > 0)


def outcomes_of(moves: pd.DataFrame, side: str, sides: tuple[str, str]) -> pd.Series:
    """For each row, the side's score in that game: 1, 0.5, 0, or NaN if unfinished."""
    scores = moves["result"].map(SCORES).astype(float)
    return 1 - scores if side == sides[1] else scores


def label_rows(moves: pd.DataFrame, label: Callable[..., str]) -> pd.Series:
    """Label every row by the columns that `label` names, calling it once for each distinct combination."""
    columns = list(signature(label).parameters)
    kinds = moves.groupby(columns, sort=False, dropna=False).ngroup()
    names = [label(*row) for row in moves.loc[~kinds.duplicated(), columns].itertuples(index=False)]
    return pd.Series(pd.array(names, dtype="str").take(kinds.to_numpy()), moves.index)


def results_of(moves: pd.DataFrame) -> pd.Series:
    """Win, draw or loss, at the last row of each finished game."""
    last = moves.drop_duplicates("game", keep="last")
    return last["outcome"].map({score: name for name, score in RESULTS.items()}).dropna().astype("str")


def lead_up(games: pd.Series, labels: pd.Series, is_goal: pd.Series, goal: "pd.Series | str") -> pd.Series:
    """The labels of the last few moves before each game's first goal, counted down, and then the goal."""
    turn = games.groupby(games).cumcount()
    wait = turn.where(is_goal).groupby(games).transform("min") - turn
    wait = wait[wait.between(0, LEAD_UP)].astype(int)
    return (wait.astype("str") + " before: " + labels.loc[wait.index]).where(wait > 0, goal)
