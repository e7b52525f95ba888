from functools import reduce
from random import Random

import numpy as np
import pytest

import whymove
from checkers.move import line_of
from checkers.position import Position
from search import network, patterns
from search.lookahead import Lookahead, OutOfNodesError
from search.minimax import WIN
from search.tactics import forced_result, holds_despite_history
from search.workspace import FITTED, PIECES, workspace


def played_positions(start, rules, games):
    random = Random(games)
    for _ in range(games):
        position = Position.start(start, rules)
        while not position.outcome():
            if random.random() < 0.15:
                yield position
            position = position.play(random.choice(position.legal_moves()))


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


def test_the_vectorised_network_computes_what_numpy_does():
    work = workspace(Position.start().rules, FITTED)
    weights = work["network"]
    for position in played_positions("3v3", "english", 10):
        layer = np.maximum(weights["rows"][list(network.active_rows(*position.board))].sum(0), 0)
        for name in "second", "third", "last":
            sums = (
                np.einsum("ik,ijk->j", layer.reshape(-1, 2), weights[name]) + weights[f"{name}_bias"]
            ) >> 9
            layer = np.maximum(sums, 0)
        network.judge(weights, work["layers"], *position.board)
        assert work["layers"]["sums"][: network.OUTPUTS].tolist() == sums.tolist()


def test_the_weights_stay_small():
    files = network.WEIGHTS_FILE, patterns.WEIGHTS_FILE
    assert sum(file.stat().st_size for file in files) <= 4_000_000
