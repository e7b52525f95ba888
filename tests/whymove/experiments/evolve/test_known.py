import json
from pathlib import Path

import numpy as np
import pytest

import whymove
from checkers.facts import INTENTS
from checkers.position import Position
from checkers.rules import ENGLISH
from mining.behaviour import Habit, Term
from whymove.agents.evolved.policy import AIMS, TERMS, Policy
from whymove.experiments.evolve.batch import Match
from whymove.experiments.evolve.known import habit_for, moves_of, true_states
from whymove.experiments.evolve.states import _OfIntents
from whymove.games.watcher import Watcher


def two_states():
    """A controller that changes between waiting and approaching each time that the enemy crowns."""
    table = [
        {"state": state, "enemy": enemy, "belief": "attack"}
        | (
            {"intent": "approach", "next": "bold"}
            if (state == "bold") != (enemy == "crown")
            else {"intent": "wait", "next": "calm"}
        )
        for state in ("calm", "bold")
        for enemy in INTENTS
    ]
    fallback = ["capture", "crown", "wait", "escape", "approach", "trade", "threaten", "lure", "bait"]
    saved = {"kind": "fsm", "level": 1, "states": ["calm", "bold"], "belief": "attack"}
    Path("two.json").write_text(json.dumps(saved | {"fallback": fallback, "table": table}))
    return "two.json"


def test_a_controllers_state_is_found_as_a_mode():
    found = whymove.known_answers(two_states(), games=100)
    (controller,) = found.agents
    shares = {model: share["value"] for model, share in controller["intents"].items()}
    assert shares["machine"] > shares["one_state"] > shares["uniform"]
    assert [mode["nearest"] for mode in controller["modes"] if mode["matches"]] == ["state bold"]
    assert found.random_habits == [] and "a true state or belief for 1" in str(found)
    json.dumps(found.to_dict(), allow_nan=False)


def test_the_states_and_intents_are_those_of_the_games_as_played():
    policy, game = whymove.agent("fsm").policy, _OfIntents(ENGLISH)
    match = Match.of(policy, Policy(), Position.start(), 3)
    moves, tallies = moves_of(match, 20), match.tallies(40)[::2]
    record, own = Watcher(game).table(moves), np.flatnonzero(moves["side"].eq("red"))
    steps = np.zeros_like(tallies["steps"][0])
    np.add.at(steps, tuple(true_states(policy, record)[own, :2].T), 1)
    assert (steps == tallies["steps"].sum(axis=0)).all() and np.count_nonzero(steps) > 1
    played = record.of_played("aim")[own]
    assert (np.bincount(played, minlength=len(AIMS)) == tallies["aims"].sum(axis=0)).all()


def test_a_utility_agents_strongest_terms_are_found():
    (utility,) = whymove.known_answers("utility", games=200).agents
    assert [bool(term["rule"]) for term in utility["terms"]] == [True] * 3


def test_the_known_answer_test_can_fail():
    Path("a.json").write_text(
        '{"kind": "utility", "weights": {"on_edge": 4, "trades": 0, "leaves_back_row": 5}}'
    )
    sure, aimless = whymove.known_answers(["a.json", "a.json:temperature=1000"], games=30, workers=0).agents
    assert (sure["passed"], [term["term"] for term in sure["terms"]]) == (True, ["on_edge"])
    assert sure["passed_over"] == ["leaves_back_row"]
    assert (aimless["agent"], aimless["passed"]) == ("a.json:temperature=1000", False)

    Path("a.json").write_text('{"kind": "utility", "weights": {}}')
    with pytest.raises(ValueError, match="nothing to find"):
        whymove.known_answers("a.json")
    with pytest.raises(ValueError, match="at least one agent"):
        whymove.known_answers([])


def test_a_random_player_has_no_modes_and_no_habits():
    moves = moves_of(Match.of(Policy(), Policy(), Position.start(), 0), 40)
    states = whymove.study_states(moves, "english", "white")
    assert str(states).startswith("It has no modes.") and not states.machine.all_habits
    assert states.comparison["machine"].value < 0.8
    with pytest.raises(ValueError, match="red and white"):
        whymove.study_states(moves, side="blue")


@pytest.mark.parametrize(
    ("term", "weight", "counts"),
    [
        (Term("", "gain", "<=", -1), -1, True),
        (Term("", "gain", ">=", 0), 1, True),
        (~Term("", "gain", "<=", -1), 1, True),
        (Term("", "gain", "most"), 1, True),
        (Term("", "gain", "lowest"), -1, True),
        (~Term("", "gain", "highest"), 1, False),
        (Term("", "gain", "<=", -1), 1, False),
        (Term("", "gain", ">=", 1), 1, False),
        (Term("", "traps", "<=", -1), -1, False),
    ],
)
def test_a_habit_shows_a_term_only_if_it_makes_its_test_and_leans_its_way(term, weight, counts):
    assert bool(habit_for([Habit((term,), weight=weight)], TERMS["loses_piece"], -2)) == counts


def test_a_later_correction_does_not_make_up_for_the_wrong_sign():
    habits = [Habit((Term("", "gain", "most"),), weight=weight) for weight in (-2, 1)]
    assert habit_for(habits, TERMS["loses_piece"], -2) is None
