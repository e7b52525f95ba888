import json

import pytest

from mining.rules import Rule, Rulebook, Term

RISKY, LOUD, RED = (Term(f"has {fact}", fact, ">=", 1) for fact in ("risk", "noise", "colour"))
BIGGEST, LATE = Term("is biggest", "size", "most"), Term("late", "late", ">=", 1)
PLANTED = Rulebook((Rule("avoid", (RISKY,)), Rule("avoid", (LOUD, RED)), Rule("prefer", (BIGGEST,), (LATE,))))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saved_rules_read_back(tmp_path, encoding):
    (tmp_path / "rules.json").write_text(PLANTED.to_json(), encoding)
    assert Rulebook.read(tmp_path / "rules.json") == PLANTED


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
