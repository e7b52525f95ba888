from math import log2
from random import Random

import pytest

from mining.discovery import discover
from mining.information import bits_beyond_random
from mining.log import Log
from mining.net import Net


def cases(seed, repeats):
    """Fifty tosses of a coin, which repeats its last side with this probability."""
    dice, traces = Random(seed), []
    for _ in range(200):
        trace = [dice.choice("ht")]
        while len(trace) < 50:
            trace.append(trace[-1] if dice.random() < repeats else "ht"[trace[-1] == "h"])
        traces.append(trace)
    return Log.from_traces(traces)


def bits(net_of, repeats):
    seen = cases(1, repeats)
    return bits_beyond_random(net_of(seen), seen, cases(2, repeats), cases(3, 0.5))


def test_a_net_that_remembers_the_last_step_earns_the_divergence():
    def remembering(_):
        steps = [(after, [before], [after]) for before in "sht" for after in "ht"]
        return Net.build([*steps, ("mark", ["h"], ["h"])], ["s"], ["t"])

    divergence = 1 + 0.9 * log2(0.9) + 0.1 * log2(0.1)
    assert bits(remembering, 0.9) == pytest.approx(divergence * 49 / 51, abs=0.02)


def test_a_flower_tells_nothing_of_order():
    assert bits(lambda log: Net.flower(log.activities), 0.9) == pytest.approx(0, abs=0.005)


@pytest.mark.parametrize("miner", ["alpha", "heuristics", "inductive", "directly-follows"])
def test_no_net_of_a_random_player_tells_anything(miner):
    assert bits(lambda log: discover(log, miner).net, 0.5) == pytest.approx(0, abs=0.005)
