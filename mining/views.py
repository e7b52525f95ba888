"""Views: small functions that turn a move table into an event log. `@view` adds one."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature

import pandas as pd

from mining.labels import direction_label, distance_label, material_intent_label, paper_label
from mining.log import ACTIVITY, CASE, Log

Labeller = Callable[[pd.DataFrame], "pd.Series | Log"]

SIDES = ("red", "white", "both")
RESULTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}
_RED_SCORES = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}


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
    needs_facts: bool = True
    noise: float = 0.05  # the share of cases that its directly-follows net may give up


VIEWS: dict[str, View] = {}


def view(*, sees_enemy: bool = False, needs_facts: bool = True) -> Callable[[Labeller], Labeller]:
    """Make a function a view that can be asked for by name. The first line of its docstring describes it."""

    def register(label: Labeller) -> Labeller:
        name, about = label.__name__.replace("_", "-"), (label.__doc__ or "").partition("\n")[0]
        VIEWS[name] = View(name, label, about, sees_enemy, needs_facts)
        return label

    return register


def view_named(wanted: str | View | Labeller) -> View:
    if isinstance(wanted, View):
        return wanted
    if callable(wanted):
        known = [entry for entry in VIEWS.values() if entry.label is wanted]
        return known[0] if known else View(getattr(wanted, "__name__", "custom"), wanted)
    name = str(wanted).strip().lower().replace("_", "-")
    if name not in VIEWS:
        raise ValueError(f"unknown view {wanted!r}; choose from {', '.join(VIEWS)}")
    return VIEWS[name]


def events_of(
    moves: pd.DataFrame, view: str | View | Labeller = "paper", side: str = "red"
) -> "pd.Series | Log":
    """The activities that a view gives, in order, indexed by the place of their rows in `moves`."""
    chosen = view_named(view)
    if side not in SIDES:
        raise ValueError(f"the side must be red, white or both, not {side!r}")
    rows = moves.reset_index(drop=True)
    rows = rows.assign(
        own=rows["side"] == ("white" if side == "white" else "red"), outcome=_outcomes(rows, side)
    )
    labels = chosen.label(rows if chosen.sees_enemy or side == "both" else rows[rows["own"]])
    return labels if isinstance(labels, Log) else labels.dropna().sort_index(kind="stable")


def log_of(
    moves: pd.DataFrame, view: str | View | Labeller = "paper", side: str = "red", result: str | None = None
) -> Log:
    """A case for each game, as one side saw it. `result` keeps the games that this side won, drew or lost."""
    if result is not None:
        if result not in RESULTS:
            raise ValueError(f"the result must be win, draw or loss, not {result!r}")
        moves = moves[_outcomes(moves, side) == RESULTS[result]]
    labels = events_of(moves, view, side)
    if isinstance(labels, Log):
        return labels
    games = moves.drop_duplicates("game")
    events = pd.DataFrame({CASE: moves["game"].to_numpy()[labels.index], ACTIVITY: labels.array})
    return Log.from_frame(events, games["game"], _outcomes(games, side))


def _outcomes(moves: pd.DataFrame, side: str) -> pd.Series:
    scores = moves["result"].map(_RED_SCORES).astype(float)
    return 1 - scores if side == "white" else scores


def _text(column: pd.Series) -> pd.Series:
    return column.astype(str)


def _each(moves: pd.DataFrame, label: Callable[..., str]) -> pd.Series:
    """Label every row by the columns that `label` names, calling it once for each distinct combination."""
    columns = list(signature(label).parameters)
    kinds = moves.groupby(columns, sort=False, dropna=False).ngroup()
    names = [label(*row) for row in moves.loc[~kinds.duplicated(), columns].itertuples(index=False)]
    return pd.Series(pd.array(names, dtype="str").take(kinds.to_numpy()), moves.index)


@view(needs_facts=False)
def paper(moves: pd.DataFrame) -> pd.Series:
    """The enemy's last move, the reply and its reward: `2 down-left > 3 up-left +7`."""
    return _each(moves, paper_label)


@view(needs_facts=False)
def direction(moves: pd.DataFrame) -> pd.Series:
    """Which piece moved, and which way: `3 up-left`."""
    return _each(moves, direction_label)


@view()
def distance(moves: pd.DataFrame) -> pd.Series:
    """The change in the shortest distance between the two sides: `closer by 1`."""
    return _each(moves, distance_label)


@view()
def material_intent(moves: pd.DataFrame) -> pd.Series:
    """Who has more pieces, and what the move is for: `ahead: trade`."""
    return _each(moves, material_intent_label)


@view()
def intent(moves: pd.DataFrame) -> pd.Series:
    """What each move is for: capture, crown, escape, trade, threaten, approach or wait."""
    return moves["intent"]


@view(sees_enemy=True)
def milestones(moves: pd.DataFrame) -> pd.Series:
    """The captures and crownings of a whole game, and its result."""
    crowned = moves["own"][moves["crowns"] > 0].map({True: "crown", False: "enemy crowns"})
    taken = moves["own"][moves["captures"] > 0].map({True: "capture", False: "lose a piece"})
    ending = moves.drop_duplicates("game", keep="last")["outcome"].map({1.0: "win", 0.5: "draw", 0.0: "loss"})
    return pd.concat([taken, crowned, ending])


@view(needs_facts=False)
def opening(moves: pd.DataFrame) -> pd.Series:
    """The first moves, numbered by ply: `3. 11-15`."""
    early = moves[moves["ply"] <= 6]
    return _text(early["ply"]) + ". " + early["move"]
