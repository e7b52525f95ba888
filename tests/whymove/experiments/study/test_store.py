import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import whymove
from whymove.records.study import StudyError, newest_study, open_setting


def test_a_logged_decision_is_the_one_that_the_agent_makes_again(findings):
    setting = findings.study.setting()
    for game in 1, 6, 10:
        for ply in 1, 9, len(setting.moves(game)):
            logged = setting.ply(game, ply)
            again = whymove.agent(logged.agent).decide(logged.position, logged.seed)
            assert (logged.decision.move, logged.decision.iterations) == (again.move, again.iterations)
            for kept, fresh in zip(logged.decision.candidates, again.candidates, strict=True):
                assert (kept.move, kept.visits, kept.line) == (fresh.move, fresh.visits, fresh.line)
                assert (kept.proof, kept.plies) == (fresh.proof, fresh.plies)
                assert (kept.value, kept.error) == pytest.approx((fresh.value, fresh.error), abs=1e-6)


def test_any_span_of_games_is_found_in_the_record(findings):
    setting = findings.study.setting()
    whole = setting.move_table()
    assert whole["game"].unique().tolist() == list(range(1, 11))
    for first, last in (1, 1), (2, 9), (10, 10), (7, 99):
        expected = whole[whole["game"].between(first, last)].reset_index(drop=True)
        assert setting.move_table(first, last).equals(expected)


def test_a_study_is_found_by_name_by_folder_and_by_being_the_newest(copied):
    shutil.copytree("logs/small", "logs/other")
    os.utime("logs/other/study.json", (0, 0))
    assert newest_study().name == "small"
    assert whymove.open_study("logs/other").name == whymove.open_study("other").name == "other"
    assert open_setting("other").name == "i12-s30-m3"
    assert open_setting("other/i4-s30-m3").parameters["iterations"] == 4


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: open_setting("large"), "no study 'large' in logs; choose from small"),
        (lambda: open_setting("small/i5"), "no setting 'i5'; choose from i4-s30-m3, i12-s30-m3"),
        (lambda: open_setting().ply(11, 1), "has games 1 to 10, not 11"),
        (lambda: open_setting().ply(1, 0), "has plies 1 to"),
    ],
)
def test_what_is_not_there_is_named(copied, ask, cause):
    with pytest.raises(StudyError, match=cause):
        ask()


def test_without_studies_there_is_no_newest():
    assert newest_study() is None


def test_a_later_format_is_refused(copied):
    path = Path("logs/small/study.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 2}))
    with pytest.raises(StudyError, match="format 2, which needs a newer whymove"):
        whymove.open_study("small")


def test_opening_a_study_leaves_the_slow_libraries_alone(copied):
    script = (
        "import sys, whymove; whymove.open_study().setting().ply(3, 4);"
        "print({'pandas', 'pydantic', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    ("whole", "spoilt"),
    [
        ('"i4-s30-m3"', '"../../elsewhere"'),
        ('"i4-s30-m3"', '"/elsewhere"'),
        ('"i4-s30-m3"', '"i12-s30-m3"'),
        ('"games": 10', '"games": "10"'),
        ('"games": 10', '"games": 0'),
        ('"iterations": 4', '"iterations": null'),
        ("B:W30", "B:W33"),
        ('"white": ', '"black": '),
        ('"seed": 0', '"seed": ' + "[" * 100_000),
    ],
    ids=lambda text: text[:20],
)
def test_a_description_that_no_study_could_have_is_refused(findings, whole, spoilt):
    Path("study.json").write_text((findings.study.folder / "study.json").read_text().replace(whole, spoilt))
    with pytest.raises(StudyError, match="is damaged"):
        whymove.open_study(".")


@pytest.mark.parametrize("rules", ["englisch", "mine.py"])
def test_a_study_of_a_game_that_is_not_at_hand_is_refused_by_name_and_is_never_the_newest(findings, rules):
    for name in "older", "other":
        shutil.copytree(findings.study.folder, f"logs/{name}", copy_function=shutil.copy)
    path = Path("logs/other/study.json")
    path.write_text(path.read_text().replace('"english"', f'"{rules}"'))
    with pytest.raises(StudyError, match=f"game that is not at hand.*{rules}"):
        whymove.open_study("other")
    assert whymove.open_study().name == "older"
