"""What the agents play, pinned. These figures record behaviour, so that a change to it is never an accident."""

from zlib import crc32

import pytest

import whymove
from whymove.runs.play import play_game

SIGNATURES = {
    ("hybrid:objective=points,textbook=true,iterations=200", "3v3", "paper"): 465317687,
    ("hybrid:textbook=true,iterations=200", "3v3", "english"): 2279008762,
    ("hybrid:iterations=200", "3v3", "english"): 2009875243,
    ("hybrid:iterations=200", "6v6", "english"): 571516629,
    ("uct:iterations=200", "3v3", "english"): 1500622759,
    ("alphabeta:depth=4", "6v6", "english"): 132778672,
}


@pytest.mark.parametrize(("spec", "start", "rules"), SIGNATURES)
def test_the_search_signature_is_unchanged(spec, start, rules):
    agent = whymove.agent(spec)
    game = play_game(whymove.Position.start(start, rules), agent, agent, seed=1)
    played = [(str(turn.decision.move), turn.decision.chosen.visits) for turn in game.turns]
    assert crc32(str(played).encode()) == SIGNATURES[spec, start, rules]
