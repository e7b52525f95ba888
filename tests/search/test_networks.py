"""The two networks, against the same arithmetic in numpy and against what a player knows."""

import os
import subprocess
import sys

import numpy as np

from checkers.bitboard import INDEX_OF, row_and_column
from checkers.position import Position
from checkers.rules import ENGLISH
from search import network, patterns
from search.workspace import FITTED, workspace
from tests.search.positions import played_positions


def dense_outputs(weights, layer):
    for name in "second", "third", "last":
        sums = (np.einsum("ik,ijk->j", layer.reshape(-1, 2), weights[name]) + weights[f"{name}_bias"]) >> 9
        layer = np.maximum(sums, 0)
    return sums.tolist()


def naive_rows(own, enemy, kings):
    """A region is four columns of two rows."""
    rows, seen = [patterns.REGION_ROWS * region for region in range(8)], [0] * 8
    for square, index in INDEX_OF.items():
        row, column = row_and_column(square)
        region = row // 2 * 2 + (column < 4)
        rows[region] += (
            (own >> index & 1) + 2 * (enemy >> index & 1) + 2 * (kings >> index & 1)
        ) * 5 ** seen[region]
        seen[region] += 1
    return rows


def pattern_score(fen):
    work = workspace(ENGLISH, FITTED)
    return patterns.judge(work["patterns"], work["layers"], *Position.from_fen(fen).board)[0]


def test_the_network_for_endings_computes_what_numpy_does():
    work = workspace(ENGLISH, FITTED)
    weights = work["network"]
    for position in played_positions("3v3", "english", 10):
        first = np.maximum(weights["rows"][list(network.active_rows(*position.board))].sum(0), 0)
        network.judge(weights, work["layers"], *position.board)
        assert work["layers"]["sums"][: network.OUTPUTS].tolist() == dense_outputs(weights, first)


def test_the_network_of_patterns_computes_what_numpy_does():
    work = workspace(ENGLISH, FITTED)
    weights = work["patterns"]
    for position in played_positions("12v12", "english", 10):
        rows = list(patterns.active_rows(*position.board))
        assert rows[:8] == naive_rows(*position.board)
        left, right = np.clip(weights["rows"][rows].sum(0), 0, 511).reshape(2, -1)
        value, _ = outputs = dense_outputs(weights, left * right >> 9)
        score, _ = patterns.judge(weights, work["layers"], *position.board)
        assert work["layers"]["sums"][: patterns.OUTPUTS].tolist() == outputs
        assert abs(score / network.CERTAIN - np.tanh(value / 512)) < 0.005


def test_a_processor_without_wide_vectors_gets_the_same_score(tmp_path):
    fen = "B:W18,19,21,23,K4,29:B1,2,3,K30,7,9"
    code = f"from tests.search.test_networks import pattern_score; print(pattern_score({fen!r}))"
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    root = patterns.WEIGHTS_FILE.parents[1]
    assert int(
        subprocess.check_output([sys.executable, "-c", code], env=environment, cwd=root)
    ) == pattern_score(fen)


def test_the_start_is_level_and_a_man_more_is_a_clear_lead():
    assert abs(pattern_score("B:W21-32:B1-12")) < 1000
    assert pattern_score("B:W21-28,30-32:B1-12") > 3000
    assert pattern_score("W:W21-28,30-32:B1-12") < -3000


def test_the_weights_stay_small():
    assert sum(one.WEIGHTS_FILE.stat().st_size for one in (network, patterns)) <= 4_000_000
