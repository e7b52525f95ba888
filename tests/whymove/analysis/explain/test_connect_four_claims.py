"""A sample of `benchmarks.connect_four --claims`, and proof that its checker can fail."""

from itertools import islice

import pytest

pytest.importorskip("pyspiel")
pytest.importorskip("bitbully")

from benchmarks.checker.audit import Audit
from benchmarks.connect_four import GAME, check_answers, game_positions
from benchmarks.subjects import decided
from search.decision import Candidate, Decision
from whymove import why, why_not
from whymove.agents.registry import agent_for

pytestmark = pytest.mark.usefixtures("no_experiments")

QUICK = "uct:iterations=20"


def test_no_claim_is_false():
    audit, late = Audit(), (position for position in game_positions(3) if position.ply > 17)
    for seed, position in enumerate(islice(late, 5)):
        check_answers(audit, position, agent_for(GAME, QUICK), seed)
    assert audit.false == []
    assert {"decisive", "keeps", "contrast", "prospect", "branch", "choice"} <= set(audit.true)


def false_claims(answer, kind, lie, decision=None):
    """The false claims once the first of a kind is changed. Before that there must be none."""
    audit, answer, figures = Audit(), answer.to_dict(), decision and decided(decision)
    audit.check(answer, decided=figures)
    assert audit.false == []
    next(claim for claim in answer["claims"] if claim["kind"] == kind).update(lie)
    audit.check(answer, decided=figures)
    return audit.false


@pytest.mark.parametrize(
    ("moves", "move", "kind", "lie"),
    [
        ("", "1", "decisive", {"plies": 38}),
        ("", "1", "keeps", {"best": ["3", "4"], "worse": ["1", "2", "5", "6", "7"]}),
        ("44553", "2", "contrast", {"this": {"move": "2", "outcome": "draw"}}),
        ("44553", "2", "blocks", {"kind": "forces-block"}),
        ("44553", "2", "blocks", {"cells": [[6, 1]], "text": "It blocks in column 6 (row 1)."}),
        ("12121", "3", "decisive", {"line": ["3", "2"]}),
        ("444444", "4", "illegal", {"move": "3"}),
    ],
)
def test_the_checker_catches_a_false_claim_about_the_game(moves, move, kind, lie):
    answer = why_not(GAME.start(moves), move, agent=QUICK, study=None)
    assert len(false_claims(answer, kind, lie)) == 1


@pytest.mark.parametrize(
    ("kind", "lie"),
    [
        ("prior", {"rival": {"move": "5", "visits": 2, "value": -0.2, "prior": 0.8}}),
        ("prior", {"kind": "sampled", "favourite": True}),
        ("sampled", {"favourite": False}),
        ("sampled", {"kind": "choice"}),
        ("untried", {"line": ["3"], "prior": 0.1}),
        ("untried", {"simulations": 21}),
    ],
)
def test_the_checker_catches_a_false_claim_about_the_agent(kind, lie):
    position = GAME.start("4")
    figures = {"3": (3, 0.4, 0.1), "4": (15, 0.1, 0.77), "5": (2, -0.2, 0.05)}
    candidates = tuple(
        Candidate(move, visits=visits, value=value, prior=prior)
        for move in position.legal_moves()
        for visits, value, prior in [figures.get(move, (0, None, 0.02))]
    )
    decision = Decision(position.parse_move("4"), candidates, sampled=kind == "sampled")
    options = {"agent": QUICK, "decision": decision, "study": None}
    answer = why_not(position, "1", **options) if kind == "untried" else why(position, **options)
    assert len(false_claims(answer, kind, lie, decision)) == 1
