from threading import Event, Timer

import pytest

import whymove
from search.interrupts import Cancelled, cancelled_by
from whymove.games import game_named


def cancel_while(agent, position):
    """Each search here would outlast the limit on a test."""
    unwanted = Event()
    Timer(0.05, unwanted.set).start()
    with cancelled_by(unwanted), pytest.raises(Cancelled):
        agent.decide(position, 1)


@pytest.mark.parametrize(
    ("rules", "endless", "brief"),
    [
        ("english", "alphabeta:depth=60", "alphabeta:depth=8"),
        ("english", "alphabeta:depth=60,textbook=true", "alphabeta:depth=5,textbook=true"),
        ("english", "hybrid:iterations=2000000,minimax_depth=6,textbook=true", "hybrid:iterations=50"),
        ("connect_four", "hybrid:iterations=1000000,minimax_depth=4", "hybrid:iterations=5"),
        ("connect_four", "alphabeta:depth=30,nodes=0", "alphabeta:depth=2"),
    ],
)
def test_a_cancelled_search_stops_and_leaves_no_trace(rules, endless, brief):
    if rules != "english":
        pytest.importorskip("pyspiel")
    position, agent = (
        game_named(rules).start("12v12" * (rules == "english")),
        whymove.agent(brief, rules=rules),
    )
    before = agent.decide(position)
    cancel_while(whymove.agent(endless, rules=rules), position)
    assert agent.decide(position) == before


def test_an_own_agent_is_stopped_in_the_middle_of_its_move(tmp_path, monkeypatch):
    monkeypatch.setattr("whymove.agents.own.agent._GRACE_SECONDS", 0)
    (tmp_path / "slow.py").write_text(
        "import time\nclass Slow:\n    def decide(self, position, seed):\n        time.sleep(1000)\n"
    )
    cancel_while(whymove.agent("slow.py:Slow:move_timeout=1000"), whymove.Position.start())
