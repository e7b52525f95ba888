"""Answers say when a prior or sampling made the choice, and when a move was never tried."""

import pytest

from tests.tiny import Heap, Stones
from whymove import Candidate, Decision, why, why_not

pytestmark = pytest.mark.usefixtures("no_experiments")

FAR = Heap(Stones(), 60, "north")  # no search proves anything here


def decision(move, *figures, sampled=False):
    """Each of the figures is a move's visits, value and prior."""
    candidates = [
        Candidate(name, visits, value, prior=prior)
        for name, (visits, value, prior) in zip(FAR.legal_moves(), figures, strict=True)
    ]
    return Decision(move, tuple(candidates), sampled=sampled)


def opinions(answer):
    return {claim.kind: claim.text for claim in answer.claims if claim.part == "agent"}


@pytest.mark.parametrize(
    ("decided", "kind", "words"),
    [
        (
            decision("one", (70, 0.1, 0.8), (25, 0.3, 0.15), (5, 0.0, 0.05)),
            "prior",
            "The agent follows its prior, which gives 80% to one and 15% to two, though it values two no less",
        ),
        (
            decision("one", (0, None, 0.5), (0, None, 0.2), (0, None, 0.3)),
            "prior",
            "30% to three, a move that it never",
        ),
        (decision("one", (70, 0.4, 0.4), (25, 0.0, 0.3), (5, 0.3, 0.3)), "unknown", "prefers one to two"),
        (decision("one", (70, 0.1, 0.3), (25, 0.3, 0.3), (5, 0.3, 0.3)), "unknown", "prefers one to two"),
        (
            decision("three", (70, 0.4, 0.8), (25, 0.0, 0.15), (5, 0.3, 0.05), sampled=True),
            "prior",
            "Sampling, not the value, made the choice: the agent drew three at random; it had 5 of 100 simulations",
        ),
    ],
)
def test_an_answer_names_what_made_the_choice(decided, kind, words):
    reason = why(FAR, agent="random", decision=decided, study=None).reason
    assert reason.kind == kind and words in reason.text


def test_a_move_without_a_simulation_was_never_tried():
    options = {"agent": "random", "study": None}
    options["decision"] = decision("one", (70, 0.4, 0.8), (30, 0.0, 0.196), (0, None, 0.004))
    never = "The agent never tried three in its 100 simulations: its prior is under 1%."
    assert opinions(why_not(FAR, "three", **options))["untried"] == never
    assert "untried" not in opinions(why_not(FAR, "two", **options))
