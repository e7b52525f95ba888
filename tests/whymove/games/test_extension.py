import pickle
from random import Random

import pytest

from whymove import with_own_facts
from whymove.games import game_named
from whymove.records.movetable import log_of, move_table

FACTS = """
import whymove

@whymove.fact("has a 1 in its name", "has no 1 in its name")
def has_one(position, move):
    return "1" in str(move)

@whymove.fact(most="has the longest name", least="has the shortest name")
def name_length(position, move):
    return len(str(move))

@whymove.fact("the choice is wide")
def wide(position):
    return len(position.legal_moves()) > 5

@whymove.event("end in 5")
def ends_in_five(position, move):
    return str(move).endswith("5")
"""


def extended(rules, code, folder):
    (file := folder / "mine.py").write_text(code)
    return with_own_facts(rules, file)


@pytest.mark.parametrize("rules", ["english", "connect_four"])
def test_own_facts_and_events_reach_every_table(rules, tmp_path):
    if rules != "english":
        pytest.importorskip("pyspiel")
    game = pickle.loads(pickle.dumps(extended(rules, FACTS, tmp_path)))
    assert (game.name, game.plain) == (rules, game_named(rules))
    assert game == extended(rules, FACTS, tmp_path)
    assert game.fingerprint not in ("", extended(rules, FACTS + "#", tmp_path).fingerprint)

    rng, positions = Random(3), [game.start("12v12" if rules == "english" else None)]
    while not positions[-1].outcome():
        positions.append(positions[-1].play(rng.choice(positions[-1].legal_moves())))
    moves = move_table(game, game.rows(1, positions))
    table, choices, found = game.add_facts(moves), game.choices(moves), game.facts(positions[:-1])
    legal = [(row, move) for row, position in enumerate(positions[:-1]) for move in position.legal_moves()]
    assert table["has_one"].tolist() == moves["move"].str.contains("1").tolist()
    assert table["wide"].tolist() == [len(position.legal_moves()) > 5 for position in positions[:-1]]
    lengths = [len(str(move)) for _, move in legal]
    assert found.facts["name_length"].tolist() == lengths
    assert [choices.decisions.facts["name_length"][choices.index(*entry)] for entry in legal] == lengths

    words = game.vocabulary()
    assert words.of_moves[-1][-2:] == ("has a 1 in its name", "has no 1 in its name")
    assert (words.measures[-1].fact, words.of_positions[-1].words) == ("name_length", "the choice is wide")
    events = game.events(table.assign(own=table["side"] == game.sides[0]))
    fives = moves[moves["move"].str.endswith("5")]
    expected = ["end in 5" if side == game.sides[0] else "enemy: end in 5" for side in fives["side"]]
    assert events[events.str.endswith("end in 5")].tolist() == expected != []
    assert log_of(table, "milestones", rules=game).lengths.sum() == len(events) + 1
    assert game_named(rules).fingerprint == ""


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("x = 1", "has no function under"),
        ("def (", "could not be loaded: SyntaxError"),
        ("@whymove.fact\ndef f(position, move): ...", "line 2: .*give words on one line"),
        ("@whymove.fact('w')\ndef f(): ...", r"must take \(position, move\)"),
        ("@whymove.fact(most='w')\ndef f(position, move): ...", "both most and least"),
        ("@whymove.fact('w')\ndef wins(position, move): ...", "has a column 'wins' already"),
        ("@whymove.fact('w')\ndef f(position, move):\n  1 / 0", "line 4: f failed on .*ZeroDivisionError"),
        ("@whymove.fact('w')\ndef f(position, move): return 0.5", "a whole number .* not 0.5"),
    ],
)
def test_a_fault_is_one_line(code, message, tmp_path):
    with pytest.raises(ValueError, match=message) as raised:
        game = extended("english", f"import whymove\n{code}", tmp_path)
        game.facts([game.start()])
    assert str(raised.value).startswith("mine.py")
    assert "\n" not in str(raised.value)
