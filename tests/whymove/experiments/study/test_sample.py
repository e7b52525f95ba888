"""`logs/sample` is a stored study of format 1. Every later version must open it whole, so never make it again."""

from pathlib import Path
from shutil import copytree

import pandas as pd
import pytest

import whymove
from search.montecarlo import HybridAgent

SAMPLE = Path(__file__).parents[4] / "logs" / "sample"


def test_the_stored_study_opens_whole_and_is_explained(tmp_path):
    setting = whymove.open_study(copytree(SAMPLE, tmp_path / "logs" / "sample")).setting()
    moves = setting.move_table()
    assert moves["game"].nunique() == 10
    assert len(moves) == len((SAMPLE / setting.name / "moves.csv").read_text().splitlines()) - 1
    for row in moves.iloc[::97].itertuples():
        logged = setting.ply(row.game, row.ply)
        assert (logged.position.fen(), str(logged.decision.move)) == (row.fen, row.move)
    answer = whymove.why(whymove.locate(study="sample", game=1, ply=3)).to_dict()
    assert answer["move"] == moves["move"][2]
    assert "model" in {claim["source"] for claim in answer["claims"]}


def test_running_it_again_keeps_its_rules_and_nets(tmp_path):
    for kind in "logs", "figures":
        copytree(SAMPLE.parents[1] / kind / "sample", tmp_path / kind / "sample")
    patterns = "logs/sample/*/rules.json", "logs/sample/rules.csv", "figures/sample/*/*"
    before = {path: path.read_bytes() for pattern in patterns for path in tmp_path.glob(pattern)}
    measured = pd.read_csv(SAMPLE / "quality.csv")

    found = whymove.run_study("sample", out=tmp_path, workers=0)
    assert len(before) == 10
    assert {path: path.read_bytes() for path in before} == before
    now = pd.read_csv(found.study.folder / "quality.csv").query("miner == 'inductive'").reset_index()
    pd.testing.assert_frame_equal(now[measured.columns], measured, check_dtype=False)
    setting = found.study.setting()
    assert setting.stored_behaviour().net == whymove.Rulebook.read(setting.figures / "behaviour.json").net
    assert not any(habit.strict for habit in setting.stored_behaviour().net.all_habits)
    assert f"These commands are for {whymove.__version__}" in found.report.read_text("utf-8")


def test_a_built_in_agent_that_has_changed_since_does_not_speak_for_the_stored_one(tmp_path, monkeypatch):
    copytree(SAMPLE, tmp_path / "logs" / "sample")
    logged = whymove.locate(study="sample", game=1, ply=5)
    assert whymove.why(logged).to_dict()["firmness"] is not None

    grow = HybridAgent.grow
    monkeypatch.setattr(
        HybridAgent, "grow", lambda self, position, seed=0, only=None: grow(self, position, seed + 1, only)
    )
    answer = whymove.why(logged, details=True)
    assert (answer.move, answer.to_dict()["firmness"]) == (str(logged.logged.decision.move), None)
    assert "has changed since this game" in str(answer)
    with pytest.raises(ValueError, match=r"has played differently since whymove 0\.1\.0"):
        whymove.run_study(name="sample", iterations=20, games=10, out=tmp_path, workers=0)
