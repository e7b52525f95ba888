"""Views: small functions that turn a move table into an event log. `@view` adds one."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import Any, TypeVar

import pandas as pd

from mining.labels import (
    capture_label,
    direction_label,
    distance_label,
    exchange_label,
    material_intent_label,
    opening_label,
    paper_label,
    phase_label,
)
from mining.log import ACTIVITY, CASE, Log

Labeller = Callable[[pd.DataFrame], "pd.Series | Log"]
Function = TypeVar("Function", bound=Labeller)

SIDES = ("red", "white", "both")
RESULTS = {"win": 1.0, "draw": 0.5, "loss": 0.0}
OPENING_PLIES = 8
LEAD_UP = 3  # moves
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
    every_game: bool = True  # a game without events is an empty case, and is not left out
    needs_facts: bool = True  # `label` reads the columns that are derived from the board
    needs_values: bool = False  # it reads `blunder`, which the endgame tables make exact
    noise: float = 0.05  # the share of cases that its directly-follows net may give up


VIEWS: dict[str, View] = {}


def view(**traits: Any) -> Callable[[Function], Function]:
    """Make a function a `View` that can be asked for by name. Its docstring's first line describes it."""

    def register(label: Function) -> Function:
        name, about = label.__name__.replace("_", "-"), (label.__doc__ or "").partition("\n")[0]
        VIEWS[name] = View(name, label, about, **traits)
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
        own=rows["side"] == ("white" if side == "white" else "red"), outcome=outcomes_of(rows, side)
    )
    try:
        labels = chosen.label(rows if chosen.sees_enemy or side == "both" else rows[rows["own"]])
    except KeyError as error:
        raise ValueError(
            f"the view {chosen.name} needs the column {error}; `add_features` adds those about the board"
        ) from error
    if isinstance(labels, Log):
        return labels
    if not isinstance(labels, pd.Series) or not labels.index.isin(rows.index).all():
        raise ValueError(
            f"the view {chosen.name} must return a Log, or a Series indexed by the rows it was given"
        )
    return labels.dropna().sort_index(kind="stable")


def log_of(
    moves: pd.DataFrame, view: str | View | Labeller = "paper", side: str = "red", result: str | None = None
) -> Log:
    """A case for each game, as one side saw it. `result` keeps the games that this side won, drew or lost."""
    if result is not None:
        if result not in RESULTS:
            raise ValueError(f"the result must be win, draw or loss, not {result!r}")
        moves = moves[outcomes_of(moves, side) == RESULTS[result]]
    labels = events_of(moves, view, side)
    if isinstance(labels, Log):
        return labels
    games = moves.drop_duplicates("game")
    events = pd.DataFrame({CASE: moves["game"].to_numpy()[labels.index], ACTIVITY: labels.array})
    log = Log.from_frame(events, games["game"], outcomes_of(games, side))
    return log if view_named(view).every_game else log.select(log.lengths > 0)


def outcomes_of(moves: pd.DataFrame, side: str) -> pd.Series:
    """For each row, the side's score in that game: 1, 0.5, 0, or NaN if unfinished. `both` counts as red."""
    scores = moves["result"].map(_RED_SCORES).astype(float)
    return 1 - scores if side == "white" else scores


def _each(moves: pd.DataFrame, label: Callable[..., str]) -> pd.Series:
    """Label every row by the columns that `label` names, calling it once for each distinct combination."""
    columns = list(signature(label).parameters)
    kinds = moves.groupby(columns, sort=False, dropna=False).ngroup()
    names = [label(*row) for row in moves.loc[~kinds.duplicated(), columns].itertuples(index=False)]
    return pd.Series(pd.array(names, dtype="str").take(kinds.to_numpy()), moves.index)


def _results(moves: pd.DataFrame) -> pd.Series:
    """Win, draw or loss, at the last row of each finished game."""
    last = moves.drop_duplicates("game", keep="last")
    return last["outcome"].map({score: name for name, score in RESULTS.items()}).dropna().astype("str")


def _endings(moves: pd.DataFrame) -> pd.Series:
    """The results, with the cause of a draw where the table gives it."""
    results = _results(moves)
    if "ending" not in moves:
        return results
    return results.where(results != "draw", "draw by " + moves["ending"].loc[results.index])


def _lead_up(moves: pd.DataFrame, is_goal: pd.Series, goal: "pd.Series | str") -> pd.Series:
    """The intents of the last few moves before each game's first goal, counted down, and then the goal."""
    turn = moves.groupby("game").cumcount()
    wait = turn.where(is_goal).groupby(moves["game"]).transform("min") - turn
    wait = wait[wait.between(0, LEAD_UP)].astype(int)
    return (wait.astype("str") + " before: " + moves["intent"].loc[wait.index]).where(wait > 0, goal)


# A study leads with the views that come first.


@view(sees_enemy=True, noise=0.1)
def phases(moves: pd.DataFrame) -> pd.Series:
    """A whole game by the stages it goes through: `3 v 3: both have kings`, `2 v 2: kings only`, `ahead`."""
    starts = moves["game"].ne(moves["game"].shift())
    # A stage is read before a quiet move, and so never in the middle of an exchange.
    quiet = moves[starts | (moves["captures"] == 0)]
    stages = _each(quiet.assign(lead=quiet["lead"].where(quiet["own"], -quiet["lead"])), phase_label)
    entered = stages[stages.ne(stages.shift()) & ~starts.loc[quiet.index]]
    return pd.concat([entered.set_axis(entered.index - 1), _endings(moves)])


@view(sees_enemy=True)
def material(moves: pd.DataFrame) -> pd.Series:
    """A whole game by its exchanges and its ending: `trade to 2 v 2`, `gain to 2 v 1`, `win`."""
    captures = moves[moves["captures"] > 0]
    # Captures on successive plies are one exchange, so the middle of a trade never counts as a lead.
    exchange = (captures["game"].ne(captures["game"].shift()) | captures["ply"].diff().ne(1)).cumsum()
    swing = (
        captures["captures"].where(captures["own"], -captures["captures"]).groupby(exchange).transform("sum")
    )
    movers, others = captures["pieces"], captures["pieces"] - captures["lead"] - captures["captures"]
    settled = pd.DataFrame(
        {
            "swing": swing,
            "own": movers.where(captures["own"], others),
            "enemy": others.where(captures["own"], movers),
        }
    )[~exchange.duplicated(keep="last") & (others > 0)]
    return pd.concat([_each(settled, exchange_label), _endings(moves)])


@view(noise=0.08)
def opening(moves: pd.DataFrame) -> pd.Series:
    """The first moves, numbered by ply: `3. towards the centre`, `7. trade`."""
    return _each(moves[moves["ply"] <= OPENING_PLIES], opening_label)


@view(every_game=False, noise=0.08)
def before_capture(moves: pd.DataFrame) -> pd.Series:
    """The moves that lead to the first capture, and what it comes to: `1 before: trade`, `capture: level`."""
    return _lead_up(moves, moves["captures"] > 0, _each(moves, capture_label))


@view(every_game=False, noise=0.08)
def before_crown(moves: pd.DataFrame) -> pd.Series:
    """The moves that lead to the first king: `2 before: escape`, `crown`."""
    return _lead_up(moves, moves["crowns"] > 0, "crown")


@view(every_game=False, needs_values=True)
def before_blunder(moves: pd.DataFrame) -> pd.Series:
    """The moves that lead to the first blunder, and what it was meant to do: `blunder: approach`."""
    return _lead_up(moves, moves["blunder"], "blunder: " + moves["intent"])


@view(sees_enemy=True)
def milestones(moves: pd.DataFrame) -> pd.Series:
    """The captures and crownings of a whole game, and its result."""
    crowned = moves["own"][moves["crowns"] > 0].map({True: "crown", False: "enemy crowns"})
    taken = moves["own"][moves["captures"] > 0].map({True: "capture", False: "lose a piece"})
    return pd.concat([taken, crowned, _results(moves)])


@view()
def intent(moves: pd.DataFrame) -> pd.Series:
    """What each move is for: capture, crown, escape, trade, threaten, approach or wait."""
    return moves["intent"]


@view()
def material_intent(moves: pd.DataFrame) -> pd.Series:
    """Who has more pieces, and what the move is for: `ahead: trade`."""
    return _each(moves, material_intent_label)


@view()
def distance(moves: pd.DataFrame) -> pd.Series:
    """The change in the shortest distance between the two sides: `closer by 1`."""
    return _each(moves, distance_label)


@view(needs_facts=False)
def direction(moves: pd.DataFrame) -> pd.Series:
    """Which piece moved, and which way: `3 up-left`."""
    return _each(moves, direction_label)


@view(needs_facts=False)
def paper(moves: pd.DataFrame) -> pd.Series:
    """The enemy's last move, the reply and its reward: `2 down-left / 3 up-left +7`."""
    return _each(moves, paper_label)
