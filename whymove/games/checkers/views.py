"""The views of checkers. Importing this adds them to `mining.views.VIEWS`."""

import pandas as pd

from mining.views import VIEWS, label_rows, lead_up, results_of, view
from whymove.games.checkers.labels import (
    capture_label,
    direction_label,
    distance_label,
    exchange_label,
    material_intent_label,
    opening_label,
    paper_label,
    phase_label,
)

__all__ = ["VIEWS", "events"]

OPENING_PLIES = 8


def events(moves: pd.DataFrame) -> pd.Series:
    """The captures and crownings of both sides."""
    crowned = moves["own"][moves["crowns"] > 0].map({True: "crown", False: "enemy crowns"})
    taken = moves["own"][moves["captures"] > 0].map({True: "capture", False: "lose a piece"})
    return pd.concat([taken, crowned])


def _endings(moves: pd.DataFrame) -> pd.Series:
    """The results, with the cause of a draw where the table gives it."""
    results = results_of(moves)
    if "ending" not in moves:
        return results
    return results.where(results != "draw", "draw by " + moves["ending"].loc[results.index])


# A study leads with the views that come first.


@view(sees_enemy=True, noise=0.1)
def phases(moves: pd.DataFrame) -> pd.Series:
    """A whole game by the stages it goes through: `3 v 3: both have kings`, `2 v 2: kings only`, `ahead`."""
    starts = moves["game"].ne(moves["game"].shift())
    # A stage is read before a quiet move, and so never in the middle of an exchange.
    quiet = moves[starts | (moves["captures"] == 0)]
    stages = label_rows(quiet.assign(lead=quiet["lead"].where(quiet["own"], -quiet["lead"])), phase_label)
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
    return pd.concat([label_rows(settled, exchange_label), _endings(moves)])


@view(noise=0.08)
def opening(moves: pd.DataFrame) -> pd.Series:
    """The first moves, numbered by ply: `3. towards the centre`, `7. trade`."""
    return label_rows(moves[moves["ply"] <= OPENING_PLIES], opening_label)


@view(every_game=False, noise=0.08)
def before_capture(moves: pd.DataFrame) -> pd.Series:
    """The moves that lead to the first capture, and what it comes to: `1 before: trade`, `capture: level`."""
    return lead_up(moves["game"], moves["intent"], moves["captures"] > 0, label_rows(moves, capture_label))


@view(every_game=False, noise=0.08)
def before_crown(moves: pd.DataFrame) -> pd.Series:
    """The moves that lead to the first king: `2 before: escape`, `crown`."""
    return lead_up(moves["game"], moves["intent"], moves["crowns"] > 0, "crown")


@view(every_game=False, needs_values=True)
def before_blunder(moves: pd.DataFrame) -> pd.Series:
    """The moves that lead to the first blunder, and what it was meant to do: `blunder: approach`."""
    return lead_up(moves["game"], moves["intent"], moves["blunder"], "blunder: " + moves["intent"])


@view(sees_enemy=True)
def milestones(moves: pd.DataFrame) -> pd.Series:
    """The captures and crownings of a whole game, and its result."""
    return pd.concat([events(moves), results_of(moves)])


@view()
def intent(moves: pd.DataFrame) -> pd.Series:
    """What each move is for: capture, crown, escape, trade, threaten, approach or wait."""
    return moves["intent"]


@view()
def material_intent(moves: pd.DataFrame) -> pd.Series:
    """Who has more pieces, and what the move is for: `ahead: trade`."""
    return label_rows(moves, material_intent_label)


@view()
def distance(moves: pd.DataFrame) -> pd.Series:
    """The change in the shortest distance between the two sides: `closer by 1`."""
    return label_rows(moves, distance_label)


@view(needs_facts=False)
def direction(moves: pd.DataFrame) -> pd.Series:
    """Which piece moved, and which way: `3 up-left`."""
    return label_rows(moves, direction_label)


@view(needs_facts=False)
def paper(moves: pd.DataFrame) -> pd.Series:
    """The enemy's last move, the reply and its reward: `2 down-left / 3 up-left +7`."""
    return label_rows(moves, paper_label)
