import json
from dataclasses import replace

import numpy as np
import pytest
from lxml import etree
from scipy.optimize import minimize

from mining.behaviour import Behaviour, Habit, Place, Record, Sample, Tally, Term, Transition
from mining.behaviour.language import Language
from mining.behaviour.logit import Logit
from mining.behaviour.machines import Stage
from mining.behaviour.miner import Split, mine_differences, mine_habits
from mining.behaviour.modes import Mode, net_of, related_situations
from mining.behaviour.picture import behaviour_svg, differences_svg
from mining.behaviour.pnml import behaviour_pnml
from mining.behaviour.repertoire import SET_MOVE, move_codes
from mining.behaviour.spots import mine_spots
from mining.decisions import Decisions
from mining.pnml import read_pnml

RED, BIG, LOUD = Term("is red", "red"), Term("is big", "big"), Term("is loud", "loud")
SHOUT, OWN_SHOUT = Term("the enemy shouts", "loud", of="enemy"), Term("it shouts", "loud", of="own")
BLUSH = Term("it blushes", "red", of="own")
ANY_SHOUT = Term("either side shouts", "loud", of="either")
EARLY, FIRST_HALF = (
    Term(
        f"in the first {ply} plies",
        "ply",
        "<=",
        ply,
        "position",
        f"from ply {ply + 1} on",
        span="in plies {}",
    )
    for ply in (10, 15)
)
AFTER_SHOUT = replace(SHOUT, words="right after the enemy shouts")
LANGUAGE = Language([RED, BIG, LOUD], [EARLY, AFTER_SHOUT], [SHOUT, OWN_SHOUT, BLUSH], [])


def games(odds=lambda facts, state: 1, count=150, seed=0, red=0.4, plies=30, step=None):
    """Games of four options a ply. Each side's state is how many moves ago the enemy last shouted.

    With `step(state, is_own, facts of the move)`, it is what that makes of 0.
    """
    rng, size = np.random.default_rng(seed), count * plies
    facts = {
        name: (rng.random(4 * size) < share).astype(np.int8)
        for name, share in (("red", red), ("big", 0.5), ("loud", 0.15))
    }
    facts["place"] = np.tile(np.arange(4), size)
    played, side = [], np.arange(size) % 2
    start = 0 if step else 99
    step = step or (lambda ago, is_own, move: ago + 1 if is_own else 1 if move["loud"] else ago)
    for row, luck in enumerate(rng.random(size)):
        if row % plies == 0:
            states = [start, start]
        options = {name: values[4 * row : 4 * row + 4] for name, values in facts.items()}
        weights = np.cumsum(np.ones(4) * odds(options, states[row % 2]))
        played.append(4 * row + np.searchsorted(weights, luck * weights[-1]))
        move = {name: values[played[-1]] for name, values in facts.items()}
        states = [step(state, seat == row % 2, move) for seat, state in enumerate(states)]
    return Record(
        Decisions(facts, 4 * np.arange(size + 1)),
        np.array(played),
        np.arange(size) % plies == 0,
        side,
        rng.integers(2**32, size=size),
        np.full(size, "m"),
        {SET_MOVE: lambda sample: move_codes("place", sample)},
    )


def everything(record):
    return Sample(record, np.arange(len(record)))


def mined(record):
    return mine_habits(Split.of(record, np.ones(len(record), bool)), LANGUAGE)


def test_the_fit_is_what_a_general_optimiser_finds():
    sample = everything(games(lambda facts, _: np.exp(facts["red"] - 0.5 * facts["big"]), 30))
    columns = [RED.values(sample), BIG.values(sample)]

    def loss(weights):
        merits = (weights @ np.array(columns)).reshape(-1, 4)
        return (
            np.log(np.exp(merits).sum(axis=1)).sum()
            - merits.ravel()[sample.played].sum()
            + 0.05 * weights @ weights
        )

    best, fit = minimize(loss, np.zeros(2)), Logit.fit(sample, columns)
    assert fit.weights == pytest.approx(best.x, abs=0.02)
    assert fit.likelihood == pytest.approx(-best.fun, abs=0.05)
    nothing = Logit.fit(sample)
    for column in columns[0], columns[0].astype(np.int16):
        assert nothing.gain(column)[0] == pytest.approx(
            nothing.plus([column]).likelihood - nothing.likelihood, abs=0.6
        )


def test_replaying_the_net_gives_the_mode_that_was_searched_for():
    record = games(count=6)
    sample = everything(
        replace(record, side=np.random.default_rng(1).integers(2, size=len(record)))
    )  # moves twice
    events, rng = [SHOUT, OWN_SHOUT, BLUSH, ANY_SHOUT], np.random.default_rng(2)
    modes = [mode for event in events for mode in related_situations(event, events) if isinstance(mode, Mode)]
    for _ in range(10):
        steps = [
            Transition(place, (place + rng.integers(1, 3).item()) % 3, event)
            for event in events
            for place in range(3)
        ]
        modes += [Stage(tuple(steps), place) for place in range(3)]
    for mode in modes:
        for part in mode, ~mode:
            net = net_of([Habit((RED,), (part,), 1.0)])
            marked = net.marking(sample)[:, [bool(place.habits) for place in net.places]]
            assert np.array_equal(marked.any(axis=1), part.holds(sample)), part.text


def test_a_ring_of_three_modes_is_found_with_its_events():
    def step(state, is_own, move):
        fires = (move["loud"] and not is_own, move["loud"] and is_own, move["loud"] and not is_own)[state]
        return (state + fires) % 3

    def odds(facts, state):
        return 1 + 7 * (facts["red"], facts["big"], 1 - facts["red"])[state]

    net = net_of(mined(games(odds, step=step)))
    assert set(net.transitions) == {
        Transition(0, 1, SHOUT),
        Transition(1, 2, OWN_SHOUT),
        Transition(2, 0, SHOUT),
    }
    assert [[(habit.move, habit.weight > 0) for habit in place.habits] for place in net.places] == [
        [((RED,), True)],
        [((BIG,), True)],
        [((RED,), False)],
    ]
    assert net.places[1].name == "in mode 2 (from when the enemy shouts until it shouts)"


def test_a_mode_that_counts_is_a_chain_of_places():
    def count(times, is_own, move):
        return times + (move["loud"] and not is_own)

    habits = mined(games(lambda facts, times: 1 + 7 * facts["red"] * (times >= 2), 80, step=count))
    assert [habit.text for habit in habits] == [
        "Once the enemy shouts for the second time, it prefers a move that is red."
    ]
    assert len(net_of(habits).places) == 3


@pytest.mark.parametrize("seed", range(3))
def test_a_short_mode_is_told_from_a_plain_answer(seed):
    """One place explains much of a mode of two moves, and a mode explains much of an answer."""
    for moves, situation in (2, Mode(SHOUT, moves=2)), (1, AFTER_SHOUT):
        record = games(
            lambda facts, shouted, moves=moves: 1 + 5 * facts["red"] * (shouted <= moves), 60, seed
        )
        assert [habit.when for habit in mined(record)] == [(situation,)]


def test_a_softmax_players_weights_are_recovered_in_one_place():
    habits = mined(games(lambda facts, _: np.exp(1.5 * facts["red"] - facts["big"])))
    assert [(habit.text, round(habit.weight * 2) / 2) for habit in habits] == [
        ("It prefers a move that is red.", 1.5),
        ("It avoids a move that is big.", -1),
    ]
    assert not net_of(habits).has_modes


def test_a_timed_mode_and_a_conjunction_are_found():
    (habit,) = mined(games(lambda facts, shouted: 1 + 9 * facts["red"] * facts["big"] * (shouted <= 3)))
    assert (set(habit.move), habit.when) == ({RED, BIG}, (Mode(SHOUT, moves=3),))
    labels = [step.label for step in net_of([habit]).transitions]
    assert labels == ["the enemy shouts", "the enemy shouts", "it has made 3 moves"]


def test_terms_that_split_the_moves_alike_but_favour_other_ones_are_both_searched():
    record = games(lambda facts, shouted: 1 + 5 * (facts["red"] == (shouted == 1)), 40)
    answer = AFTER_SHOUT.holds(everything(record))
    record.options.facts["fits"] = record.fact("red") == np.repeat(answer, 4)
    language = replace(LANGUAGE, moves=[RED, fits := Term("fits", "fits")])
    assert [habit.move for habit in mine_habits(Split.of(record, record.side >= 0), language)] == [(fits,)]


def test_a_habit_and_its_exception_are_one_sentence():
    record = games(lambda facts, shouted: 1 + 9 * facts["red"] * (shouted > 2))
    assert [habit.text for habit in mined(record)] == [
        "It prefers a move that is red, except in the 2 moves after the enemy shouts."
    ]


def test_chance_makes_no_habit_and_no_difference():
    assert not any(mined(games(count=60, seed=seed)) for seed in range(5))
    # The second player meets red moves far more often, and so plays more of them.
    assert not differences(
        *(
            games(lambda facts, _: 1 + 3 * facts["red"], seed=seed, red=red)
            for seed, red in ((0, 0.2), (1, 0.7))
        )
    )


def differences(first, second):
    record = first.followed_by(second)
    is_second = np.arange(len(record)) >= len(first)
    return mine_differences(Split.of(record, np.ones(len(record), bool), is_second), LANGUAGE, is_second)


def test_a_difference_is_found_beside_a_shared_habit():
    first = games(lambda facts, _: 1 + 3 * facts["red"])
    (found,) = differences(
        first, games(lambda facts, _: (1 + 3 * facts["red"]) * (1 + 2 * facts["big"]), seed=1)
    )
    assert (found.habit.move, found.habit.when) == ((BIG,), ())
    assert found.habit.weight == pytest.approx(np.log(3), abs=0.2)
    assert (
        found.tallies[0].played < found.tallies[0].expected
        and found.tallies[1].played > found.tallies[1].expected
    )


def test_a_weak_spot_is_found_and_even_blunders_make_none():
    record = games()
    split, luck = Split.of(record, np.ones(len(record), bool)), np.random.default_rng(2).random(len(record))
    shaken = Mode(SHOUT, moves=2)
    (spot,) = mine_spots(
        split, LANGUAGE, (luck < 0.005 + 0.2 * shaken.holds(everything(record))).astype(float)
    )
    assert spot.when == (shaken,)
    assert not mine_spots(split, LANGUAGE, (luck < 0.05).astype(float))


@pytest.mark.parametrize(
    ("habit", "text"),
    [
        (
            Habit((RED,), (EARLY,), -5, tally=Tally(500, 1, 243, 250, 0)),
            "In the first 10 plies, it almost never plays a move that is red.",
        ),
        (Habit((RED, ~BIG), (), 1), "It prefers a move that is red, unless it is big."),
        (
            Habit((RED, ~BIG), (), -1),
            "It is more willing than otherwise to play a move that is red if that move is big.",
        ),
        (
            Habit((RED,), (~Mode(SHOUT, moves=3),), -5, tally=Tally(500, 0, 243, 250, 0)),
            "It plays a move that is red only in the 3 moves after the enemy shouts.",
        ),
        (Habit((RED,), (FIRST_HALF, ~EARLY), 1), "In plies 11 to 15, it prefers a move that is red."),
        (
            Habit((RED,), (~Mode(SHOUT, moves=3),), 1),
            "It prefers a move that is red, except in the 3 moves after the enemy shouts.",
        ),
        (
            Habit((RED,), (~EARLY,), 1, tally=Tally(100, 30, 5, 50, 0)),
            "From ply 11 on, it is unusually willing to play a move that is red.",
        ),
    ],
)
def test_sentences(habit, text):
    assert habit.text == text


ODD = Term('is <b>"odd"</b> & \\N', "place", "in", (1, 3))
MODEL = net_of(
    [
        Habit((ODD,), (EARLY,), 0.5, tally=Tally(9, 5, 4.0, 4.5, 0.1)),
        Habit((RED,), (Mode(SHOUT, moves=3),), 2.0),
    ]
)


def test_the_file_gives_the_same_model(tmp_path):
    (tmp_path / "model.json").write_text(MODEL.to_json(), "utf-8-sig")
    assert Behaviour.read(tmp_path / "model.json") == MODEL
    sample = everything(games(count=3))
    assert sample.decisions.total(MODEL.probabilities(sample)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda saved: saved.update(format=3), "format 3"),
        (lambda saved: saved.pop("places"), "'places' is missing"),
        (lambda saved: saved["transitions"][0].update(target=7), "from 0 to 1"),
        (lambda saved: saved["habits"][0].update(weight="much"), "a weight is a number"),
        (lambda saved: saved["habits"][0].update(wehn=[]), "wehn"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, change, cause):
    saved = json.loads(MODEL.to_json())
    change(saved)
    (tmp_path / "model.json").write_text(json.dumps(saved))
    with pytest.raises(ValueError, match=cause):
        Behaviour.read(tmp_path / "model.json")


def test_one_token_runs_a_state_machine_of_strict_habits():
    places = tuple(
        Place(name, (Habit((term,), weight=1, strict=True),), name == "a")
        for name, term in zip("abc", (RED, BIG, LOUD), strict=True)
    )
    machine = Behaviour((), places, tuple(Transition(state, (state + 1) % 3, SHOUT) for state in range(3)))
    record = games(count=1, plies=120)
    chances, loud = machine.probabilities(everything(record)).reshape(-1, 4), record.of_played("loud")
    for row in range(len(record)):
        state = loud[1 - row % 2 : row : 2].sum() % 3
        wanted = record.fact(("red", "big", "loud")[state])[4 * row : 4 * row + 4]
        assert chances[row] == pytest.approx((wanted == wanted.max()) / (wanted == wanted.max()).sum())


def test_pnml_holds_the_net_and_its_data(tmp_path):
    import pm4py

    (path := tmp_path / "model.pnml").write_text(behaviour_pnml(MODEL), "utf-8")
    net, initial, _ = pm4py.read_pnml(str(path))
    assert (len(net.places), len(net.transitions), sum(initial.values())) == (2, 5, 1)
    assert read_pnml(path).activities == ("it has made 3 moves", "move", "the enemy shouts")
    assert json.loads(etree.parse(path).findtext("net/toolspecific"))[0]["weight"] == 0.5


def test_pictures_keep_text_as_text_and_fit_a_page():
    for svg in (
        behaviour_svg(MODEL, "<A>"),
        differences_svg([("<A>", MODEL), ("B", Behaviour())], [Habit((RED,))], "x"),
    ):
        root = etree.fromstring(svg)
        text = " ".join(root.itertext())
        assert "<A>" in text and ODD.words.split()[1] in text and "3 moves" in text
        assert float(root.get("width").removesuffix("pt")) < 1000
    assert "#fddbaa" in svg


def test_a_habit_names_the_condition_without_which_it_is_absent():
    def odds(facts, ply):
        return np.exp(1.5 * facts["red"] * (ply >= 10))

    record = games(odds, 100, plies=120, step=lambda ply, *_: ply + 1)
    search = Split.of(record, record.side >= 0).search(LANGUAGE)
    assert search.run(Logit.fit(search.sample), 1) == [Habit((RED,), (~EARLY,))]


@pytest.mark.parametrize(("shared", "is_stated"), [(8, False), (28, True)])
def test_a_line_that_all_games_share_counts_once_as_evidence(shared, is_stated):
    """All its moves are red. In a few moves that is an accident, however often they are played."""
    record, plies = games(count=90, plies=60), np.arange(90 * 60)
    record.options.facts["red"][: 4 * shared] = np.isin(np.arange(4 * shared), record.played[:shared])
    source = np.where(plies % 60 < shared, plies % 60, plies)
    options = (4 * source[:, None] + np.arange(4)).ravel()
    facts = {name: values[options] for name, values in record.options.facts.items()}
    record = replace(
        record,
        options=Decisions(facts, record.options.offsets),
        played=record.played[source] + 4 * (plies - source),
        boards=record.boards[source],
    )
    language = replace(LANGUAGE, situations=[Term("early", "ply", "<=", shared, "position")])
    habits = mine_habits(Split.of(record, record.side >= 0), language)
    assert [habit.move[0].fact for habit in habits] == ["red" if is_stated else SET_MOVE]
