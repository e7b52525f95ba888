import pandas as pd
import pytest

from checkers.pdn import read_pdn
from checkers.position import Position
from mining.log import Log
from mining.views import view
from whymove.games.checkers.features import add_features
from whymove.games.checkers.movetable import move_rows, move_table
from whymove.games.checkers.views import VIEWS
from whymove.records.movetable import log_of
from whymove_base.state import replay

SLIP = "B:W19,27,12:B1,6,11", "11-15 19x10 6x15 27-23 15-18 23x14"
TRADE = "B:W19,32:B3,7,11", "11-15 19x10 7x14 32-27 14-18 27-23 18x27"
QUIET = "3v3", "11-15 30-25 15-18 25-21 18-22 21-17 22-25 17-13 25-29"


def table(*games, results=None):
    rows = (
        row
        for number, (start, moves) in enumerate(games, start=1)
        for row in move_rows(
            number, replay(Position.start(start), moves.split()), results and results[number - 1]
        )
    )
    return add_features(move_table(rows))


def trace(game, name, side="red"):
    return list(log_of(table(game), name, side).traces()[0])


def test_the_default_view_gives_the_papers_episode(data):
    game = read_pdn(data / "episode.pdn")[0][0]
    log = log_of(move_table(move_rows(1, replay(game.start, game.moves))))
    assert log.traces()[0][:2] == ("start / 2 up-left +0", "1 down-left / 3 up-right +0")
    rewards = [int(activity.rpartition("+")[2]) for activity in log.traces()[0]]
    assert rewards == pd.read_csv(data / "red_episode.csv")["reward"].tolist()


@pytest.mark.parametrize(
    ("name", "side", "expected"),
    [
        ("material", "red", ["trade to 2 v 1", "win"]),
        ("material", "white", ["trade to 1 v 2", "loss"]),
        ("milestones", "red", ["lose a piece", "capture", "capture", "win"]),
        ("milestones", "white", ["capture", "lose a piece", "lose a piece", "loss"]),
        ("intent", "red", ["trade", "capture", "approach", "capture"]),
        ("material-intent", "white", ["behind: capture", "behind: approach", "behind: threaten"]),
        ("direction", "red", ["1 up-right", "2 up-right", "2 up-left", "2 up-left"]),
        ("distance", "red", ["closer by 1", "farther by 3", "closer by 1", "last piece taken"]),
        ("opening", "white", ["2. capture", "4. towards the centre", "6. threaten"]),
        ("before-capture", "red", ["1 before: trade", "capture: ahead"]),
        ("before-blunder", "white", ["2 before: capture", "1 before: approach", "blunder: threaten"]),
    ],
)
def test_views_of_a_short_game(name, side, expected):
    assert trace(TRADE, name, side) == expected


def test_a_lead_up_is_cut_to_three_moves_and_needs_its_goal():
    log = log_of(table(TRADE, QUIET), "before-crown")
    assert log.cases == ("2",)
    assert [activity.partition(":")[0] for activity in log.traces()[0]] == [
        "3 before",
        "2 before",
        "1 before",
        "crown",
    ]


def test_phases_change_with_kings_and_settled_material():
    assert trace(TRADE, "phases", "white") == ["loss"]
    assert trace((SLIP[0], SLIP[1] + " 1-5"), "phases") == ["2 v 2: men only", "behind"]
    assert trace(("B:W6,12:B21,27", "27-31 6-1 21-25 12-8 25-29 8-3 31-27"), "phases") == [
        "2 v 2: one side has kings",
        "2 v 2: both have kings",
        "2 v 2: kings only",
    ]


def test_an_unanswered_capture_is_a_gain_and_an_unfinished_game_has_no_result():
    assert trace(SLIP, "material", "white") == ["trade to 2 v 2", "gain to 2 v 1"]


def test_a_draw_is_named_by_its_cause_if_that_is_known():
    moves = table(QUIET, results=["1/2-1/2"])
    assert log_of(moves, "material").traces() == [("draw",)]
    assert log_of(moves.assign(ending="repetition"), "material").traces() == [("draw by repetition",)]


def test_results_filter_from_the_sides_own_view():
    moves = table(TRADE, QUIET, SLIP, results=["1-0", "1/2-1/2", "0-1"])
    assert log_of(moves, side="white").outcomes.tolist() == [0, 0.5, 1]
    kept = [log_of(moves, side=side, result="win").cases for side in ("red", "white")]
    assert kept == [("1",), ("3",)]
    assert log_of(moves, side="both", result="draw").lengths.tolist() == [9]


@pytest.mark.parametrize("name", VIEWS)
def test_every_view_copes_with_few_moves_and_with_none(name):
    moves = table(("3v3", "11-15"), QUIET)
    moves.index = [7] * len(moves)
    assert len(log_of(moves, name, "white")) == 2 or not VIEWS[name].every_game
    assert len(log_of(moves, name, "both", result="win")) == 0
    assert VIEWS[name].about


def test_a_user_can_pass_a_function_or_name_one(monkeypatch):
    moves = table(TRADE)
    assert log_of(moves, lambda rows: rows["move"].where(rows["captures"] > 0)).traces() == [
        ("7x14", "18x27")
    ]
    assert log_of(moves, lambda rows: Log.from_traces([rows["side"].tolist()[:1]]), "white").traces() == [
        ("white",)
    ]

    monkeypatch.setattr("mining.views.VIEWS", {})

    @view()
    def rows_reached(rows):
        return rows["row"]

    assert log_of(moves, "Rows-Reached").traces() == [("4", "4", "5", "7")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"view": "plan"}, "unknown view 'plan'; choose from phases"),
        ({"side": "black"}, "red, white or both"),
        ({"result": "1-0"}, "win, draw or loss"),
        ({"view": lambda rows: list(rows["move"])}, "must return a Log"),
        ({"view": "distance"}, "add_features"),
    ],
)
def test_bad_requests_are_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        log_of(table(TRADE).drop(columns="distance"), **arguments)
