"""Answers say when a prior or sampling made the choice, and when a move was never tried."""

import pytest

from tests.tiny import Heap, Stones
from whymove import Candidate, Decision, why, why_not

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
            decision("one", (70, 0.1, 0.8), (25, 0.0, 0.15), (5, 0.3, 0.05)),
            "prior",
            "The prior, not the value, made the choice: it gives 80% to one and 5% to three, which got 70 and 5 of 100",
        ),
        (decision("one", (0, None, 0.5), (0, None, 0.2), (0, None, 0.3)), "prior", "The prior alone"),
        (decision("one", (70, 0.4, 0.8), (25, 0.0, 0.15), (5, 0.3, 0.05)), "choice", "went there most"),
        (decision("one", (70, 0.1, 0.3), (25, 0.0, 0.3), (5, 0.3, 0.3)), "choice", "went there most"),
        (decision("one", (70, None, 0.8), (25, None, 0.1), (5, None, 0.1)), "choice", "went there most"),
        (
            decision("three", (70, 0.4, 0.8), (25, 0.0, 0.15), (5, 0.3, 0.05), sampled=True),
            "sampled",
            "Sampling, not the value, made the choice: the agent drew three at random; it had 5 of 100 simulations",
        ),
        (
            decision("one", (70, 0.4, 0.8), (25, 0, 0.1), (5, 0, 0.1), sampled=True),
            "sampled",
            "no move better",
        ),
    ],
)
def test_an_answer_names_what_made_the_choice(decided, kind, words):
    said = opinions(why(FAR, agent="random", decision=decided, study=None))
    assert list(said) == [kind] and words in said[kind]
    if kind != "choice":
        assert opinions(why_not(FAR, "two", agent="random", decision=decided, study=None))[kind] == said[kind]


def test_a_move_without_a_simulation_was_never_tried():
    options = {"agent": "random", "study": None}
    options["decision"] = decision("one", (70, 0.4, 0.8), (30, 0.0, 0.196), (0, None, 0.004))
    never = "The agent never tried three in its 100 simulations: its prior is under 1%."
    assert opinions(why_not(FAR, "three", **options))["untried"] == never
    assert "untried" not in opinions(why_not(FAR, "two", **options))
