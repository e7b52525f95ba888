"""A sample of benchmarks/explanations.py, and proof that its checker can fail."""

import copy
import subprocess
import sys
from itertools import islice
from random import Random

import pytest

from benchmarks.checker.audit import Audit
from benchmarks.checker.board import Board, moves
from benchmarks.explanations import Score, critical_positions, from_tables, score_refutation
from checkers.position import Position
from whymove import agent, what_next, why, why_not
from whymove.games.checkers.tactics import CheckersTactics

pytestmark = pytest.mark.usefixtures("no_experiments")

QUICK = "hybrid:iterations=100"


@pytest.fixture(scope="module")
def critical():
    return dict(islice(critical_positions().items(), 20))


@pytest.fixture
def shallow(monkeypatch):
    """With few nodes, every claim is within the checker's reach."""
    monkeypatch.setattr(CheckersTactics, "nodes", 1600)


def test_quick_losses_are_refuted_and_sound_moves_are_not_called_mistakes(critical):
    score = Score()
    for fen, truth in critical.items():
        options = {
            "decision": agent(QUICK).decide(Position.from_fen(fen)),
            "agent": QUICK,
            "source": "search",
        }
        for move in truth:
            score_refutation(score, "without tables", why_not(fen, move, **options).to_dict(), truth)
    refuted = "without tables: losses within 20 plies refuted"
    assert score.held[refuted] == score.tried[refuted] > 0
    assert score.held["without tables: result-keeping moves called mistakes"] <= 2


def test_no_claim_on_critical_positions_is_false(critical, shallow, audit):
    audit.oracle = lambda fen: critical.get(fen) or from_tables(fen)
    for fen, truth in islice(critical.items(), 15):
        for source in ("search", "all") if from_tables(fen) else ("search",):
            options = {"agent": QUICK, "source": source}
            for answer in (
                why(fen, **options),
                what_next(fen, **options),
                *(why_not(fen, move, **options) for move in truth),
            ):
                audit.check(answer.to_dict())
    assert audit.too_deep.total() < audit.true.total() / 20
    assert {"material", "decisive", "safe", "keeps", "contrast", "prospect", "branch"} <= set(audit.true)


@pytest.mark.parametrize(
    ("start", "rules"), [("12v12", "english"), ("3v3", "paper"), ("B:WK22,27:BK6,K11", "english")]
)
def test_no_claim_is_false_along_a_random_game(start, rules, shallow, audit):
    random, position, past = Random(1), Position.start(start, rules), []
    first = position.fen()
    while not position.outcome() and len(past) < 60:
        move = random.choice(position.legal_moves())
        if len(past) % 5 == 0:
            for answer in (
                why(position, agent=QUICK),
                why_not(position, move, agent=QUICK),
                what_next(position, agent=QUICK),
            ):
                audit.check(answer.to_dict(), first, past)
        position, past = position.play(move), [*past, str(move)]


def test_the_verdict_does_not_depend_on_the_seed(critical):
    pairs = [
        [why(fen, agent=QUICK, seed=seed, source="search") for seed in (0, 1)] for fen in islice(critical, 20)
    ]
    same = [first.claims[0] == second.claims[0] for first, second in pairs if first.move == second.move]
    assert len(same) > 5 and all(same)


@pytest.mark.parametrize(
    ("fen", "move", "source", "lie"),
    [
        ("B:W17,19:B6,11", "11-15", "all", {"result": "draw"}),
        ("B:W17,19:B6,11", "11-15", "all", {"plies": 4}),
        ("B:W17,19:B6,11", "11-15", "all", {"line": ["11-15", "19x10"]}),
        ("B:W20,22,23:B13,14,15", "13-17", "search", {"material": -2}),
        ("B:W20,22,23:B13,14,15", "13-17", "search", {"gives": ["king"]}),
        ("B:W20,22,23:B13,14,15", "13-17", "search", {"text": "It loses a man to 23x14."}),
        # This line replays and its count is right, but red need not play it.
        (
            "B:W20,22,23:B13,14,15",
            "13-17",
            "search",
            {"line": ["14-17", "20-16", "15-18", "23x14"], "depth": 4, "text": "It loses a man."},
        ),
    ],
)
def test_the_checker_catches_a_false_claim(fen, move, source, lie):
    honest, audit = why_not(fen, move, source=source).to_dict(), Audit(from_tables, 3000)
    audit.check(honest)
    assert audit.false == []
    forged = copy.deepcopy(honest)
    forged["claims"][0] |= lie
    audit.check(forged)
    assert len(audit.false) == 1


def test_the_checkers_moves_give_the_published_perft():
    def leaves(board, depth):
        return sum(leaves(step.after, depth - 1) for step in moves(board).values()) if depth else 1

    assert leaves(Board.read(Position.start("12v12").fen()), 5) == 7361


def test_the_checker_imports_nothing_of_the_project():
    program = "import sys, benchmarks.checker.audit; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"whymove", "checkers", "search", "mining"} & set(loaded)
