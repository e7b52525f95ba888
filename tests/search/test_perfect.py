import pytest

import whymove
from checkers.position import Position
from checkers.tables.probe import NotCoveredError

PERFECT = whymove.agent("perfect")


def test_wins_fastest_against_the_slowest_loss():
    position = Position.from_fen("B:W17,19:B6,11").play("6-9")
    for plies_left in range(47, 0, -1):
        decision = PERFECT.decide(position, seed=plies_left)
        assert (decision.chosen.proof, decision.chosen.plies) == (
            "win" if plies_left % 2 else "loss",
            plies_left,
        )
        position = position.play(decision.move)
    assert position.outcome().winner == "white"


def test_a_move_that_draws_by_repetition_is_no_proven_loss():
    position = Position.from_fen("B:WK32:BK1,K2")
    for move in ["1-5", "32-28", "5-1", "28-32", "1-5", "32-28", "5-1"]:
        position = position.play(move)
    assert position.play("28-32").outcome().reason == "repetition"
    assert PERFECT.decide(position).candidate("28-32").proof == "draw"
    assert PERFECT.decide(Position.from_fen(position.fen())).candidate("28-32").proof == "loss"


def test_the_seed_chooses_among_the_moves_that_hold_the_draw():
    position = Position.from_fen("B:WK32:BK1")
    assert {str(PERFECT.decide(position, seed).move) for seed in range(20)} == {"1-5", "1-6"}


@pytest.mark.parametrize("position", [Position.from_fen("B:WK18:BK10", "paper"), Position.start("6v6")])
def test_refuses_positions_without_a_table(position):
    with pytest.raises(NotCoveredError):
        PERFECT.decide(position)
