"""`logs/sample` is a stored study of format 1. Every later version must open it whole, so never make it again."""

from pathlib import Path
from shutil import copytree

import whymove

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
