import json

import pytest

from mining.behaviour import Behaviour, Habit, Term

RULES = """{"format": 1, "rules": [
  {"action": "Avoid", "move": [{"words": "is risqué", "fact": "risk", "test": ">=", "value": 1}], "support": 9},
  {"action": "prefer", "move": [{"words": "is biggest", "fact": "size", "test": "most"}],
   "when": [{"words": "early", "fact": "late", "test": "<="}]}
]}"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_rules_are_read_as_strict_habits(tmp_path, encoding):
    (tmp_path / "rules.json").write_text(RULES, encoding)
    early = Term("when early", "late", "<=", 0, "position")
    assert Behaviour.read(tmp_path / "rules.json").habits == (
        Habit((Term("is risqué", "risk"),), weight=-1, strict=True),
        Habit((Term("is biggest", "size", "most", 0),), (early,), weight=1, strict=True),
    )


def saved(**rule):
    return json.dumps({"format": 1, "rules": [{"action": "avoid"} | rule]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "cannot read"),
        ("", "holds no behaviour model"),
        ("[1]", "holds no behaviour model"),
        ("[" * 100_000, "holds no behaviour model"),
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
        Behaviour.read(tmp_path / "rules.json")
