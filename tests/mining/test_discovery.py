import os
import subprocess
import sys
from itertools import pairwise
from random import Random

import pytest

from mining import discovery, stock
from mining.discovery import ENGINES, MINERS, discover
from mining.errors import LimitError
from mining.log import Log
from mining.miners import alpha, heuristics, inductive
from mining.net import Net
from mining.pnml import read_pnml
from mining.replay import Replayer
from tests.mining import naive


def places(net):
    """Each place as (the activities that fill it, those that empty it)."""
    return {
        tuple(
            "".join(sorted(step.label for step in net.transitions if place in step[side])) for side in (2, 1)
        )
        for place in range(net.places)
    }


def language(net, length):
    """Every prefix up to this length that the net allows, and whether it is a whole run."""
    found, waiting, replayer = {}, [()], Replayer(net)
    while waiting:
        standing = replayer.after(prefix := waiting.pop())
        found[prefix] = standing.can_end
        waiting += [(*prefix, activity) for activity in standing.enabled if len(prefix) < length]
    return found


def noise_log(rng, activities="abcdefghij"):
    return Log.from_traces([rng.choices(activities, k=rng.randint(1, 8)) for _ in range(rng.randint(2, 12))])


@pytest.mark.parametrize("make", [naive.random_log, noise_log])
@pytest.mark.parametrize("miner", ["alpha", "inductive"])
def test_the_net_is_the_one_that_stock_pm4py_finds(miner, make):
    rng = Random(8)
    for _ in range(60):
        log = make(rng)
        ours, theirs = discover(log, miner), discover(log, miner, engine="pm4py")
        assert ours.net == theirs.net, log.traces()
        assert (ours.engine, theirs.engine, ours.left_out) == ("whymove", "pm4py", ())


@pytest.mark.parametrize("make", [naive.random_log, noise_log])
def test_the_heuristics_net_allows_what_that_of_stock_pm4py_does(make):
    rng = Random(9)
    for _ in range(25):
        log = make(rng)
        log = log.select([*range(len(log)), *[0] * rng.choice([0, 30])])  # beside which the others are noise
        ours, theirs = discover(log, "heuristics"), discover(log, "heuristics", engine="pm4py")
        assert ours.cnet == theirs.cnet
        assert language(ours.net, 3) == language(theirs.net, 3), log.traces()
        assert len(ours.net.transitions) == len(theirs.net.transitions), log.traces()


@pytest.mark.parametrize("name", ["running-example.xes", "roadtraffic100traces.xes", "a12f0n00.xes.gz"])
def test_public_logs_give_the_nets_of_stock_pm4py(public, name):
    from mining.files.readers import read_log

    log = read_log(public / "logs" / name)
    for miner in stock.MINERS:
        assert discover(log, miner).net == discover(log, miner, engine="pm4py").net


def test_the_heuristics_thresholds_act_as_those_of_stock_pm4py():
    rng, changed = Random(10), set()
    for _ in range(120):
        log, name = noise_log(rng, "abcde"), rng.choice(heuristics.Thresholds._fields)
        threshold = {name: rng.choice([0, 0.3, 0.6, 0.7, 0.9, 1])}
        ours = discover(log, "heuristics", **threshold).cnet
        assert ours == discover(log, "heuristics", "pm4py", **threshold).cnet, (log.traces(), threshold)
        if ours != discover(log, "heuristics").cnet:
            changed.add(name)
    assert changed == set(heuristics.Thresholds._fields)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("engine", ENGINES)
def test_noise_gives_the_net_of_pm4pys_infrequent_variant(public, engine):
    import pm4py

    from mining.files.readers import read_log

    log = read_log(public / "logs" / "sepsis.xes.gz")
    theirs = Net.from_pm4py(*pm4py.discover_petri_net_inductive(log.to_frame(), noise_threshold=0.2))
    ours = discover(log, "inductive", engine, noise=0.2)
    assert language(ours.net, 4) == language(theirs, 4) != language(discover(log).net, 4)
    assert (ours.net.places, ours.net.arcs, ours.engine) == (theirs.places, theirs.arcs, engine)


def test_alpha_rediscovers_a_published_net(public):
    from mining.files.readers import read_log

    found = discover(read_log(public / "logs" / "a12f0n00.xes.gz"), "alpha").net
    assert language(found, 8) == language(read_pnml(public / "nets" / "a12.pnml"), 8)


def test_alpha_joins_only_activities_that_are_all_causally_related():
    net = discover(Log.from_traces(["ab", "ac", "xb"]), "alpha").net
    assert places(net) == {("", "ax"), ("a", "bc"), ("ax", "b"), ("bc", "")}


@pytest.mark.parametrize("engine", ENGINES)
def test_inductive_fits_an_empty_trace_beside_others(engine):
    assert discover(Log.from_traces(["", "ab"]), "inductive", engine).replay.fits.all()


def test_inductive_names_the_step_that_it_leaves_out_and_still_fits():
    rng, names = Random(10), [f"move {number}" for number in range(100)]
    model = discover(Log.from_traces([rng.choices(names, k=40) for _ in range(30)]), "inductive")
    assert model.left_out == ("activity-concurrent fall-through",)
    assert model.replay.fits.all()


def test_inductive_nests_as_deep_as_its_limit_and_no_deeper():
    def staircase(steps):
        return Log.from_traces([[str(step) for step in range(length + 1)] for length in range(steps)])

    assert discover(staircase(inductive.MOST_DEPTH // 2)).replay.precision == 1
    with pytest.raises(LimitError, match="nested blocks"):
        discover(staircase(inductive.MOST_DEPTH))


def test_heuristics_binds_activities_that_go_together():
    cnet = discover(Log.from_traces(["abcd", "acbd", "aed"] * 5), "heuristics").cnet
    assert cnet.outputs["a"] == cnet.inputs["d"] == (("b", "c"), ("e",))
    assert cnet.inputs["a"] == cnet.outputs["d"] == ((),)
    assert cnet.dependency["a", "b"] == pytest.approx(5 / 6)


def test_directly_follows_without_noise_allows_exactly_the_steps_of_the_log():
    rng = Random(11)
    for _ in range(20):
        log = naive.random_log(rng)
        steps = {step for trace in log.traces() for step in pairwise((None, *trace, None))}
        for prefix, whole in language(net := discover(log, "directly-follows", noise=0).net, 2).items():
            last = prefix[-1] if prefix else None
            assert naive.enabled(net, prefix) | ({None} if whole else set()) == {
                b for a, b in steps if a == last
            }


@pytest.mark.parametrize("noise", [0, 0.1, 0.3, 1])
def test_directly_follows_gives_up_at_most_the_noise_and_stays_sound(noise):
    rng = Random(12)
    for _ in range(15):
        model = discover(naive.random_log(rng), "directly-follows", noise=noise)
        net = model.net
        assert model.replay.fits.mean() >= max(1 - noise - 1e-9, 1e-9)
        for marking in naive.reachable(net, [net.initial], silent_only=False):
            assert net.final in naive.reachable(net, [marking], silent_only=False)


def test_directly_follows_drops_the_rarest_steps_first():
    log = Log.from_traces(["abc"] * 15 + ["ac"] * 4 + ["axc"])
    assert set(discover(log, "directly-follows", noise=0.05).map.activities) == set("abc")
    assert ("a", "c") in discover(log, "directly-follows", noise=0.2).map.paths
    assert ("a", "c") not in discover(log, "directly-follows", noise=0.25).map.paths


@pytest.mark.parametrize(
    ("miner", "module", "limit"),
    [
        ("alpha", alpha, "MOST_PLACES"),
        ("alpha", alpha, "MOST_STEPS"),
        ("heuristics", heuristics, "MOST_BINDINGS"),
        ("inductive", inductive, "MOST_DEPTH"),
        ("directly-follows", discovery, "MOST_ACTIVITIES"),
    ],
)
def test_a_miner_stops_at_its_limit_and_names_it(monkeypatch, miner, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(LimitError, match=rf"the {miner} miner .* 1 "):
        discover(Log.from_traces(["abd", "acd"]), miner)


@pytest.mark.skipif(sys.platform == "win32", reason="needs an alarm signal")
def test_stock_pm4py_is_stopped_by_the_clock(monkeypatch):
    monkeypatch.setattr(stock, "MOST_SECONDS", 0.05)
    rng, names = Random(13), [str(number) for number in range(200)]
    with pytest.raises(LimitError, match="pm4py's alpha miner passed its limit"):
        discover(Log.from_traces([rng.choices(names, k=30) for _ in range(50)]), "alpha", "pm4py")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"miner": "beta"}, "unknown miner"),
        ({"engine": "prom"}, "unknown engine"),
        ({"noise": 5}, "from 0 to 1"),
        ({"miner": "alpha", "noise": 0.2}, "--noise would have no effect"),
        ({"and_threshold": 0.2}, "--and-threshold would have no effect"),
    ],
)
def test_bad_options_are_refused_by_name(options, message):
    with pytest.raises(ValueError, match=message):
        discover(Log.from_traces(["ab"]), **options)


def test_nets_and_pictures_depend_neither_on_the_hash_seed_nor_on_pm4py():
    script = f"""if True:
        import sys
        from random import Random
        from mining.discovery import discover
        from mining.pnml import to_pnml
        from tests.mining.naive import random_log
        for seed in range(4):
            for miner in {MINERS}:
                model = discover(random_log(Random(seed)), miner)
                print(to_pnml(model.net), model.svg() if model.map else model.cnet and model.cnet_svg())
        assert "pm4py" not in sys.modules
    """
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second
    assert first.count(b"<pnml>") == 16
