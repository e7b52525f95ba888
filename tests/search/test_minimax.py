from functools import reduce

import pytest

import whymove
from checkers.move import line_of
from checkers.position import Position
from search.engine import analyse
from search.lookahead import Lookahead, OutOfNodesError
from search.minimax import WIN
from search.selective_state import FULL_WIDTH
from search.tactics import forced_result, holds_despite_history
from search.workspace import FITTED, PIECES, workspace
from tests.search.positions import played_positions


def lead(position):
    return sum(1 if piece.side == position.side else -1 for piece in position.pieces().values())


def naive_minimax(position, depth):
    moves = position.legal_moves()
    if not moves:
        return -(WIN + depth)
    searched = moves if depth > 0 else [move for move in moves if move.captured]
    scores = [-naive_minimax(position.play(move), depth - 1) for move in searched]
    return max(scores if len(searched) == len(moves) else [*scores, lead(position)])


@pytest.mark.parametrize("rules", ["english", "paper"])
def test_alpha_beta_scores_what_plain_minimax_scores(rules):
    for position in played_positions("3v3", rules, 3):
        search = Lookahead(position.rules, PIECES)
        for depth in range(5):
            score = naive_minimax(position, depth)
            assert search.score(position.board, depth) == score
            line = line_of(search.line(position.board, depth), position.side)
            end = reduce(Position.play, line, position)
            assert lead(end) * (-1) ** len(line) == score or not end.legal_moves()


@pytest.mark.parametrize("rules", ["english", "paper"])
def test_the_selective_search_at_full_width_scores_each_move_as_alpha_beta_does(rules):
    checked = 0
    for played in played_positions("6v6", rules, 8):
        position = Position.from_fen(played.fen(), rules)
        if position.board[2]:  # kings can repeat a position, which only the selective search knows of
            continue
        found = analyse(
            position, depth=4, exact=position.legal_moves(), evaluation=PIECES, selectivity=FULL_WIDTH
        )
        plain = Lookahead(position.rules, PIECES)
        for scored in found.moves:
            score = -plain.score(position.play(scored.move).board, scored.depth - 1)
            assert scored.score == (
                score - scored.depth if score > 99 else score + scored.depth if score < -99 else score
            )
            checked += 1
    assert checked > 100


def test_the_selective_search_gives_the_best_move_first_and_lines_that_replay():
    for position in played_positions("12v12", "english", 3):
        found = analyse(position, 3000)
        assert found.nodes <= 3000
        assert {scored.move for scored in found.moves} == set(position.legal_moves())
        assert found.moves[0].score == max(scored.score for scored in found.moves)
        for scored in found.moves:
            assert (
                reduce(Position.play, scored.line, position).moves_played[len(position.played)] == scored.move
            )


def test_no_search_sees_the_table_of_an_earlier_one_when_their_numbers_start_again():
    start = Position.start("12v12")
    state = workspace(start.rules, FITTED)["selective"]
    state["search"] = 0
    first = analyse(start, 5000)
    state["search"] = 0xFFFF
    assert analyse(start, 5000) == first


def test_a_forced_result_is_the_tables_result():
    found = 0
    for position in played_positions("B:W22,23:B10,11", "english", 30):
        position = Position.from_fen(position.fen())
        truth, proof = whymove.probe(position), forced_result(position, 10**6, max_plies=9)
        if truth.result == "draw" or truth.plies > 9:
            assert proof is None
        else:
            found += 1
            assert (proof.result, proof.plies, len(proof.line)) == (*truth, truth.plies)
    assert found > 10


def test_a_search_stops_at_its_budget():
    start = Position.start("12v12")
    with pytest.raises(OutOfNodesError):
        Lookahead(start.rules, PIECES, nodes=1000).score(start.board, 40)


def test_a_line_through_a_short_win_is_found_without_searching_the_long_alternatives():
    decision = whymove.agent("alphabeta:depth=60,nodes=50000").decide(Position.from_fen("W:WK18,K23:BK5"))
    assert decision.iterations < 60_000


def test_a_proof_may_not_outlast_the_clock_or_meet_a_repetition():
    start = Position.from_fen("B:WK32:BK1")
    assert holds_despite_history(start, 80)
    assert not holds_despite_history(start.play("1-5"), 80)
    assert not holds_despite_history(reduce(Position.play, ["1-5", "32-28", "5-1", "28-32"], start), 5)
