from dataclasses import replace
from random import Random

import numpy as np
import pytest
from scipy.special import expit

from checkers.position import Position
from checkers.rules import ENGLISH, PAPER, Rules
from whymove.experiments.playtest.exploits import find_exploits
from whymove.experiments.playtest.material import advantage, king_in_men, random_material
from whymove.experiments.playtest.routes import GOALS, shortest_route
from whymove.experiments.playtest.tuning import GENERATIONS, tune
from whymove.runs.matches import Played
from whymove_base.state import replay

MEETS = {
    "crown": lambda after: after.last_move.crowns,
    "capture": lambda after: after.last_move.captured,
    "win": lambda after: not after.legal_moves(),
}


def breadth_first(start, goal, side, deepest):
    layer = [start]
    for ply in range(1, deepest + 1):
        following = [position.play(move) for position in layer for move in position.legal_moves()]
        if any(after.side != side and MEETS[goal](after) for after in following):
            return ply
        layer = list({after.board: after for after in following}.values())
    return None


def midgame(seed):
    rng = Random(seed)
    position = Position.start("3v3", rng.choice([ENGLISH, PAPER]))
    for _ in range(rng.randint(3, 14)):
        position = position.play(rng.choice(position.legal_moves()))
    return position


@pytest.mark.parametrize("seed", range(12))
def test_a_star_is_as_short_as_breadth_first_search_and_its_bound_is_never_too_high(seed):
    start = midgame(seed)
    for goal in GOALS:
        for side in "red", "white":
            route, plies = shortest_route(start, goal, side, limit=5000), breadth_first(start, goal, side, 5)
            assert route.at_least == plies if plies else (route.at_least or 99) > 5
            *before, end = replay(start, route.line)
            assert not route.line or (end.side != side and MEETS[goal](end))
            for played, position in enumerate(before):
                assert GOALS[goal].bound(position.board, position.side == side) <= len(route.line) - played


def test_the_first_crown_comes_sooner_by_a_jump_than_on_foot():
    start = Position.start()
    route = shortest_route(start, "crown", "red")
    assert len(route.line) == breadth_first(start, "crown", "red", 7) == 7


def test_a_search_that_gives_up_reports_a_true_bound():
    stopped = shortest_route(Position.start(), "win", "red", limit=100)
    assert not stopped.line
    assert 1 < stopped.at_least <= len(shortest_route(Position.start(), "win", "red").line)


def test_a_side_without_men_can_never_crown():
    assert shortest_route(Position.from_fen("B:W30:BK1"), "crown", "red").at_least is None


def test_a_side_can_lose_by_blocking_itself():
    start = Position.from_fen("W:W5,6,7,12,K1,K2,K3,K4:BK29")
    assert len(shortest_route(start, "win", "red").line) == breadth_first(start, "win", "red", 3) == 2


@pytest.mark.parametrize(
    ("start", "rules"),
    [
        ("3v3", PAPER),
        ("12v12", PAPER),
        ("B:WK21-32:BK1-12", PAPER),
        ("3v3", replace(ENGLISH, kings_score=True, crown_points=3)),
    ],
)
def test_an_exploit_replays_from_the_start_and_pays_on_every_lap(start, rules):
    start = Position.start(start, rules)
    found = find_exploits(start).found
    assert [exploit.side for exploit in found] == ["red", "white"]
    for exploit in found:
        *positions, end = replay(start, exploit.lead + 2 * exploit.cycle)
        assert not any(position.outcome() for position in positions)
        assert (end.fen(), end.outcome().reason) == (exploit.fen, "repetition")
        laps = [*positions[len(exploit.lead) + 1 :], end]
        paid = [after.last_move for after in laps if after.side != exploit.side and after.last_move.reward]
        assert sum(move.reward for move in paid) == 2 * exploit.points >= 2 * rules.crown_points
        assert all(move.path[-1] in (1, 2, 3, 4, 29, 30, 31, 32) for move in paid)


@pytest.mark.parametrize("rules", [ENGLISH, Rules("paper", False, False), replace(PAPER, crown_points=0)])
def test_no_exploit_is_found_where_no_step_pays(rules):
    search = find_exploits(Position.start("3v3", rules))
    assert (search.found, search.paying_steps, search.steps) == ((), 0, 98)
    assert search.positions > 5000


def test_rewards_follow_the_rules_points():
    position = Position.from_fen("B:W18,27:B14", replace(ENGLISH, capture_points=2, crown_points=100))
    assert [move.reward for move in position.legal_moves()] == [104]
    assert [move.reward for move in Position.from_fen(position.fen()).legal_moves()] == [21]


def test_a_kings_worth_is_recovered_from_made_up_games():
    rng, luck, covered, widths = Random(0), np.random.default_rng(0), [], []
    leads = [advantage(random_material(Position.start(), rng)) for _ in range(200)]
    for _ in range(100):
        scores = luck.binomial(2, expit(np.dot(leads, [2, 3]) + 0.2)) / 2
        _, low, high = king_in_men(leads, scores)
        covered.append(low < 1.5 < high)
        widths.append(high - low)
    assert 0.88 < np.mean(covered) < 1
    assert np.median(widths) < 0.6


def test_a_kings_worth_is_unknown_if_men_are_worth_nothing():
    leads = [(men, kings) for men in (-1, 0, 1) for kings in (-1, 0, 1)] * 10
    assert np.isnan(king_in_men(leads, [0.5] * 90).value)


def coin_games(chance):
    """Red wins with `chance(start, part)`."""
    rng = Random(0)

    def play(part, starts, total):
        results = ("1-0" if rng.random() < chance(start, part) else "0-1" for start in starts)
        return [Played(result, "no moves", 9, 0, 0, 0, "") for result in results]

    return play


def test_tuning_finds_the_edit_that_gives_the_target():
    play = coin_games(lambda start, _: 0.5 + 0.3 * np.sign(sum(advantage(start))))
    best = tune(Position.start(), 0.8, "coin", 100, 0, play).finalists[0]
    assert best.is_confirmed
    assert sum(advantage(best.start)) > 0


def test_a_start_that_was_only_lucky_in_the_search_is_not_confirmed():
    play = coin_games(lambda _, part: 0.8 if "search" in part else 0.5)
    finalists = tune(Position.start(), 0.8, "coin", 100, 0, play).finalists
    assert [finalist.is_confirmed for finalist in finalists] == [False] * 2 * GENERATIONS
