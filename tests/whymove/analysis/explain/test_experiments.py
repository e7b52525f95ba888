"""The budget of the experiments on an agent."""

from itertools import count

import whymove
from whymove.analysis.explain import experiments
from whymove.analysis.explain.evidence import gather
from whymove.analysis.explain.experiments import Experimenter

START = whymove.Position.start("12v12")


def moves_within(experimenter, calls, share=1.0):
    moves = []
    with experimenter.budget(calls, share):
        for trial in count(1):
            moves.append(experimenter.ask(START, trial).move)
    return moves


def test_an_experiment_ends_with_its_calls_and_repeats_for_nothing():
    experimenter = Experimenter(whymove.agent("random"), 0)
    first = moves_within(experimenter, 9)
    assert len(first) == 9
    assert len(set(first)) > 1
    assert moves_within(experimenter, 0) == first == moves_within(Experimenter(whymove.agent("random"), 0), 9)
    assert (experimenter.calls, experimenter.out_of_time) == (9, False)


def test_a_slow_agent_gets_its_share_of_the_time(monkeypatch):
    monkeypatch.setattr(experiments, "perf_counter", count().__next__)  # each call takes a second
    experimenter = Experimenter(whymove.agent("random"), 0, seconds=8)
    assert len(moves_within(experimenter, 100, share=0.5)) == 1 + 4
    assert len(moves_within(experimenter, 100)) == 1 + 8
    assert experimenter.out_of_time


class Counting:
    calls = 0

    def decide(self, position, seed):
        self.calls += 1
        if self.calls > 4:
            raise RuntimeError("worn out")
        return position.legal_moves()[self.calls]


def test_experiments_leave_a_lent_agent_alone_and_end_at_its_fault():
    player = whymove.agent(Counting)
    experimenter = gather(START, player, study=None).experimenter
    assert moves_within(experimenter, 9) == START.legal_moves()[1:5]
    assert "worn out" in experimenter.failure
    assert player.decide(START).move == START.legal_moves()[1]
