import json

import numpy as np
import pytest

from mining.rules import Decisions, Rule, Rulebook, Term
from mining.rules.learning import Vocabulary, mine_rules

RISKY, SAFE = Term("is risky", "risk", ">=", 1), Term("is safe", "risk", "<=", 0)
LOUD, QUIET = Term("is loud", "noise", ">=", 1), Term("is quiet", "noise", "<=", 0)
RED, BLUE = Term("is red", "colour", ">=", 1), Term("is blue", "colour", "<=", 0)
BIGGEST, SMALLEST = Term("is biggest", "size", "most"), Term("is smallest", "size", "least")
LATE, EARLY = Term("late", "late", ">=", 1), Term("early", "late", "<=", 0)
VOCABULARY = Vocabulary([(RISKY, SAFE), (LOUD, QUIET), (RED, BLUE)], [BIGGEST, SMALLEST], [LATE, EARLY])
PLANTED = Rulebook((Rule("avoid", (RISKY,)), Rule("avoid", (LOUD, RED)), Rule("prefer", (BIGGEST,), (LATE,))))


def random_decisions(count, widest=8):
    random = np.random.default_rng(0)
    widths = random.integers(1, widest + 1, count)
    facts = {name: random.integers(0, 2, widths.sum()) for name in ("risk", "noise", "colour")}
    facts |= {
        "size": random.integers(0, 5, widths.sum()),
        "late": random.integers(0, 2, count).repeat(widths),
    }
    return Decisions(facts, np.concatenate(([0], widths.cumsum())))


def play(book, decisions, slips=0.0):
    random = np.random.default_rng(1)
    careful = (random.random(len(decisions)) >= slips)[decisions.owner]
    return decisions.chances(book.standing(decisions) * careful + random.random(len(careful))) > 0


def mine(decisions, played, **options):
    games = np.arange(len(decisions)) // 10
    return mine_rules(decisions, played, VOCABULARY, games, games % 3 / 2, **options)


def test_each_rule_narrows_what_the_earlier_ones_left():
    facts = {"risk": [1, 0, 0, 0, 1, 1], "noise": [0, 1, 1, 0, 0, 0], "colour": [0, 1, 0, 1, 0, 0]}
    facts |= {"size": [9, 8, 2, 1, 1, 2], "late": [1, 1, 1, 1, 0, 0]}
    left, deciding = PLANTED.deciding(
        Decisions({name: np.array(facts[name]) for name in facts}, np.array([0, 4, 6]))
    )
    assert left.tolist() == [False, False, True, False, True, True]
    assert deciding.tolist() == [0, 1, 2, 2, -1, -1]


@pytest.mark.parametrize("slips", [0.0, 0.2])
def test_planted_rules_are_found_again(slips):
    decisions = random_decisions(4000)
    found = mine(decisions, play(PLANTED, decisions, slips))
    assert (found.deciding(decisions)[0] == PLANTED.deciding(decisions)[0]).all()
    assert found.rules[0].text == "Avoid a move that is risky."
    assert found.rules[2].text == "When late, prefer the move that is biggest."
    assert len(found.rules) == 3


def test_decisions_too_wide_to_learn_from_are_still_counted():
    decisions = random_decisions(300, widest=100)
    book = mine(decisions, play(PLANTED, decisions))
    assert (book.rules[0].move[0].fact, book.decisions) == ("risk", (decisions.counts > 1).sum())


def test_a_random_player_has_no_rules():
    decisions = random_decisions(4000)
    assert mine(decisions, play(PLANTED, decisions, slips=1.0)).rules == ()


def test_forced_decisions_teach_nothing():
    assert mine(random_decisions(50, widest=1), np.ones(50, bool)) == Rulebook(())


def test_figures_can_be_recounted():
    decisions = random_decisions(2000)
    played = play(PLANTED, decisions, slips=0.3)
    (rule,) = mine(decisions, played, most=1).rules
    risky = np.split(decisions.facts["risk"] == 1, decisions.offsets[1:-1])
    applies = [index for index, options in enumerate(risky) if 0 < options.sum() < len(options)]
    followed = [index for index in applies if not decisions.facts["risk"][played][index]]
    assert (rule.text, rule.support) == ("Avoid a move that is risky.", len(applies))
    assert rule.confidence == pytest.approx(len(followed) / len(applies), abs=1e-4)
    assert rule.chance == pytest.approx(np.mean([1 - risky[index].mean() for index in applies]), abs=1e-4)
    games = {index // 10 for index in followed}
    assert rule.win_rate == pytest.approx(np.mean([game % 3 / 2 for game in games]), abs=1e-4)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saved_rules_read_back(tmp_path, encoding):
    decisions = random_decisions(500)
    book = mine(decisions, play(PLANTED, decisions))
    (tmp_path / "rules.json").write_text(book.to_json(), encoding)
    assert book.rules
    assert Rulebook.read(tmp_path / "rules.json") == book


def saved(**rule):
    return json.dumps({"format": 1, "rules": [{"action": "avoid"} | rule]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "cannot read"),
        ("", "holds no rules"),
        ("[1]", "holds no rules"),
        ("[" * 100_000, "holds no rules"),
        (" " * 2_000_000, "larger than 1 MB"),
        ('{"format": 2, "rules": []}', "format 2"),
        (saved(), "'move' is missing"),
        (saved(move=[], action="like"), "not 'like'"),
        (saved(move=[]), "some kind of move"),
        (saved(move=[{"words": "w", "fact": "gain", "test": "=="}]), "not '=='"),
        (saved(move=[{"words": "w", "fact": "gain", "test": ">=", "value": "1"}]), "is a number"),
        (saved(move=[{"words": "w", "fact": "gain", "test": "most"}] * 2), "cannot be combined"),
        (saved(move=[{"words": "w", "fact": "gain", "test": ">=", "value": float("nan")}]), "is a number"),
        (saved(move=[{"words": "w", "fact": "gain", "test": "most"}], When=[]), "no key 'When'"),
        ('{"format": 1, "rules": {}}', "lists of objects"),
    ],
    ids=range(15),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, cause):
    if text is not None:
        (tmp_path / "rules.json").write_text(text)
    with pytest.raises(ValueError, match=cause):
        Rulebook.read(tmp_path / "rules.json")


def test_the_leanings_of_a_softmax_player_are_recovered_and_a_mere_companion_is_not():
    from mining.rules.leanings import leanings

    random = np.random.default_rng(0)
    passing = random.random((6, 20_000)) < [[0.4], [0.02], [0.3], [0.5], [0.5], [0.5]]
    passing[3] = passing[0] ^ (random.random(20_000) < 0.1)
    utility = np.array([-2.0, 2.5, 1.0, 0, 0, 0]) @ passing + random.gumbel(size=20_000)
    played = np.arange(0, 20_000, 5) + utility.reshape(-1, 5).argmax(axis=1)
    found = leanings(Decisions({}, np.arange(0, 20_001, 5)), played, passing)
    assert found == pytest.approx({0: -2.0, 1: 2.5, 2: 1.0}, abs=0.25)
