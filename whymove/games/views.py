"""The views that every game has."""

from collections.abc import Callable, Mapping

import pandas as pd

from mining.views import View, label_rows, lead_up, results_of, view
from whymove.games.labels import paper_label

_VIEWS: dict[str, View] = {}


def default_views(events: Callable[[pd.DataFrame], pd.Series]) -> Mapping[str, View]:
    """The views of a game that has none of its own, given its `Game.events`."""

    def milestones(moves: pd.DataFrame) -> pd.Series:
        return pd.concat([events(moves), results_of(moves)])

    about = "The events of a whole game, and its result."
    return {"milestones": View("milestones", milestones, about, sees_enemy=True), **_VIEWS}


def intent_events(moves: pd.DataFrame) -> pd.Series:
    """The moves that block, allow or miss a win, or earn another turn, as in `block` and `enemy: allow a win`."""
    missed = moves["intent"][(moves["can_win"] > 0) & (moves["wins"] == 0)]
    told = moves["intent"][moves["intent"].isin(["block", "allow a win", "move again"])]
    return by_side(moves, pd.concat([pd.Series("miss a win", missed.index, "str"), told]))


def by_side(moves: pd.DataFrame, events: pd.Series) -> pd.Series:
    """The events of some rows, with `enemy: ` before those that are not the side's own."""
    return events.where(moves["own"].loc[events.index].to_numpy(), ("enemy: " + events).to_numpy())


@view(into=_VIEWS, every_game=False, needs_values=True)
def before_blunder(moves: pd.DataFrame) -> pd.Series:
    """The moves that lead to the first blunder, and what it was meant to do: `2 before: block`."""
    return lead_up(moves["game"], moves["intent"], moves["blunder"], "blunder: " + moves["intent"])


@view(into=_VIEWS)
def intent(moves: pd.DataFrame) -> pd.Series:
    """What each move is for, such as `block`."""
    return moves["intent"]


@view(into=_VIEWS, needs_facts=False)
def paper(moves: pd.DataFrame) -> pd.Series:
    """The enemy's last move, the reply and its reward."""
    return label_rows(moves, paper_label)


@view(into=_VIEWS, needs_facts=False)
def move(moves: pd.DataFrame) -> pd.Series:
    """The name of each move."""
    return moves["move"]
