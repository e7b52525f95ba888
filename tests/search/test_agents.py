from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from random import Random

import pytest

import whymove
from checkers.errors import GameOverError
from checkers.position import Position
from search.agent import InvalidAgentError
from search.workspace import forget
from tests.search.positions import played_positions
from whymove.runs.play import play_game

HYBRIDS = ["hybrid", "hybrid:textbook=true", "hybrid:objective=points"]
SEARCHING = [*HYBRIDS, "uct", "flat", "alphabeta", "alphabeta:textbook=true"]
POSITIONS = [
    Position.start("3v3"),
    Position.start("3v3", "paper"),
    Position.start("B:W17,19:B6,11"),
    Position.start("W:WK3,14,18:BK28"),
    Position.start("6v6"),
]


def small_positions(seed, count):
    """Positions of three or four pieces that are not over."""
    random = Random(seed)
    while count:
        squares = ["K" * (random.random() < 0.5) + str(square) for square in random.sample(range(5, 29), 4)]
        white, red = ",".join(squares[:2]), ",".join(squares[2 : random.randint(3, 4)])
        position = Position.from_fen(f"{random.choice('BW')}:W{white}:B{red}")
        if not position.outcome():
            count -= 1
            yield position


@pytest.mark.parametrize("spec", [*SEARCHING, "greedy", "random", "hybrid:prune=true", "hybrid:iterations=1"])
def test_a_decision_covers_every_legal_move_with_lines_that_replay(spec):
    for position in POSITIONS:
        decision = whymove.agent(spec).decide(position, seed=1)
        assert [candidate.move for candidate in decision.candidates] == position.legal_moves()
        assert decision.chosen.move == decision.move
        assert 0 <= decision.settled <= decision.budget_used <= 1
        for candidate in decision.candidates:
            assert candidate.line[0] == str(candidate.move)
            reduce(Position.play, candidate.line, position)


@pytest.mark.parametrize("spec", [*HYBRIDS, "uct", "flat"])
def test_the_visits_add_up_to_the_iterations_really_run(spec):
    for position in POSITIONS:
        decision = whymove.agent(spec, iterations=500).decide(position)
        assert sum(candidate.visits for candidate in decision.candidates) == decision.iterations
        assert decision.budget_used == decision.iterations / 500


def test_flat_search_spreads_its_rollouts_evenly():
    decision = whymove.agent("flat:iterations=500").decide(Position.start())
    assert [candidate.visits for candidate in decision.candidates] == [100] * 5


@pytest.mark.parametrize("spec", [*SEARCHING, "flat:iterations=40", "uct:iterations=40"])
@pytest.mark.parametrize(
    ("fen", "suicides"), [("B:WK18:BK10", {"10-14", "10-15"}), ("W:WK23:BK15", {"23-18", "23-19"})]
)
def test_no_searching_agent_steps_into_a_capture(spec, fen, suicides):
    moves = {str(whymove.agent(spec).decide(Position.from_fen(fen), seed).move) for seed in range(10)}
    assert not moves & suicides


@pytest.mark.parametrize("spec", [*HYBRIDS, "hybrid:minimax_depth=5,iterations=100", "alphabeta:nodes=5000"])
def test_a_decision_does_not_depend_on_the_memo_or_the_thread(spec):
    agent = whymove.agent(spec)
    for position in POSITIONS:
        forget()
        first = agent.decide(position, 7)
        for other in "hybrid:textbook=true,simulation_depth=9", "hybrid:minimax_depth=4", *HYBRIDS:
            whymove.agent(other, iterations=200).decide(Position.from_fen(position.fen()), 8)
        assert agent.decide(position, 7) == first
    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(agent.decide, [position] * 2, [7] * 2)) == [first] * 2


@pytest.mark.parametrize(
    "change", ["minimax_depth=1", "minimax_depth=4", "simulation_depth=0", "simulation_depth=1"]
)
def test_both_depths_change_what_the_hybrid_thinks_of_a_full_board(change):
    usual, changed = (whymove.agent(f"hybrid:iterations=100,{one}") for one in ("prune=false", change))
    positions = [one for one in played_positions("12v12", "english", 6) if len(one.pieces()) > 12]
    differing = sum(usual.decide(one).candidates != changed.decide(one).candidates for one in positions)
    assert differing > len(positions) / 2


def test_the_seed_varies_the_choice_among_equal_moves():
    agent, start = whymove.agent("hybrid:iterations=100"), Position.start()
    games = {
        tuple(one.fen() for one in play_game(start, agent, agent, seed).positions[:9]) for seed in range(6)
    }
    assert len(games) > 3


@pytest.mark.parametrize("spec", ["hybrid", "alphabeta"])
def test_every_proof_agrees_with_the_tables(spec):
    proofs = 0
    for position in small_positions(1, 300):
        truth = whymove.probe_moves(position)
        for candidate in whymove.agent(spec).decide(position).candidates:
            if candidate.proof:
                proofs += 1
                assert candidate.proof == truth[candidate.move].result
                assert truth[candidate.move].plies <= candidate.plies
                assert len(candidate.line) <= candidate.plies
                assert not reduce(Position.play, candidate.line, position).legal_moves()
    assert proofs > 100


@pytest.mark.parametrize("result", ["win", "loss"])
def test_choose_fastest_win_and_slowest_loss(result):
    tried = 0
    for position in small_positions(2, 600):
        truth = whymove.probe(position)
        if truth.result == result and truth.plies <= 10 and len(position.legal_moves()) > 1:
            tried += 1
            assert whymove.probe_moves(position)[whymove.agent("hybrid").decide(position).move] == truth
    assert tried > 10


@pytest.mark.parametrize("fen", ["W:WK4,15,19:BK28", "W:WK1,K2:BK32", "B:WK1:BK30,K32"])
def test_the_hybrid_finishes_a_won_game_against_perfect_defence(fen):
    start = Position.from_fen(fen)
    players = whymove.agent("hybrid"), whymove.agent("perfect")
    assert play_game(start, *(players if start.side == "red" else players[::-1])).outcome.winner == start.side


@pytest.mark.parametrize("spec", ["hybrid", "hybrid:textbook=true", "alphabeta"])
def test_the_side_ahead_avoids_a_third_repetition_and_the_side_behind_takes_it(spec):
    def shuffled(fen):
        return reduce(
            Position.play, ["1-5", "32-28", "5-1", "28-32", "1-5", "32-28", "5-1"], Position.from_fen(fen)
        )

    for seed in range(3):
        assert str(whymove.agent(spec).decide(shuffled("B:WK32,K30,K29:BK1"), seed).move) != "28-32"
        decision = whymove.agent(spec).decide(shuffled("B:WK32:BK1,K2,K3"), seed)
        assert (str(decision.move), decision.chosen.value, decision.chosen.proof) == ("28-32", 0, None)


def test_the_points_seeker_farms_the_back_row_under_the_papers_rules():
    position = Position.from_fen("B:W21:BK27", "paper")
    decision = whymove.agent("hybrid:objective=points").decide(position)
    assert decision.move.reward == 7
    assert decision.chosen.value > 7


def test_pruning_expands_only_the_best_rewarded_moves():
    decision = whymove.agent("hybrid:prune=true").decide(Position.from_fen("B:W21:B1,27"))
    assert {str(one.move) for one in decision.candidates if one.visits} == {"27-31", "27-32"}
    assert not any(one.proof for one in decision.candidates)


def test_one_move_can_have_the_whole_budget():
    decision = whymove.agent("hybrid:iterations=400").grow(Position.start(), only="12-16").decision()
    assert {str(one.move): one.visits for one in decision.candidates if one.visits} == {"12-16": 400}


def test_a_tree_may_outgrow_its_first_array():
    assert whymove.agent("hybrid:iterations=40000").decide(Position.start()).iterations == 40_000


def test_a_finished_game_has_no_decision():
    with pytest.raises(GameOverError, match="white has won"):
        whymove.agent("hybrid").decide(Position.from_fen("B:W32:B28"))


def test_an_agents_spec_names_it_again():
    agent = whymove.agent(" Hybrid: Minimax-Depth = 2, textbook=yes ", iterations=10)
    assert (agent.iterations, agent.simulation_depth, agent.minimax_depth, agent.textbook) == (
        10,
        30,
        2,
        True,
    )
    assert whymove.agent(agent.spec) == agent


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("hybird", "unknown agent 'hybird'"),
        ("hybrid:depth=3", "has no option 'depth'"),
        ("hybrid:iterations=many", "iterations must be a whole number"),
        ("hybrid:iterations=0", "iterations must be from 1 to"),
        ("hybrid:exploration=nan", "exploration must be from"),
        ("hybrid:objective=glory", "objective must be result or points"),
        ("hybrid:textbook=maybe", "textbook must be true or false"),
        ("hybrid:3000", "name=value"),
        ("hybrid:prune=1,prune=0", "given twice"),
    ],
)
def test_a_bad_agent_names_the_cause(spec, cause):
    with pytest.raises(InvalidAgentError, match=cause):
        whymove.agent(spec)


def test_games_from_the_full_board_open_in_many_ways():
    def openings(agent):
        found = set()
        for seed in range(40):
            position = Position.start("12v12")
            for ply in range(3):
                position = position.play(agent.decide(position, 3 * seed + ply).move)
            found.add(position.board)
        return len(found)

    assert (
        openings(whymove.agent("hybrid:iterations=100"))
        >= 15
        > 3 * openings(whymove.agent("hybrid:iterations=100,without=noise"))
    )
