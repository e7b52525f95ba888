"""Five unlike games through every command, as a user would run them."""

import json
from pathlib import Path

import pandas as pd
import pytest

pytest.importorskip("pyspiel")

from whymove.games import game_named
from whymove.games.tactics import Tactics

TAKE_AWAY = Path(__file__).parents[2] / "examples" / "take_away.py"
# A referee; a side that moves twice running; long turns; passes and many moves; a game from a file.
GAMES = ["connect_four", "mancala", "dots_and_boxes", "othello", f"{TAKE_AWAY}(stones=13)"]
AGENT = "uct:iterations=4"


@pytest.fixture
def run(cli, monkeypatch, undrawn):
    monkeypatch.setattr(Tactics, "nodes", 300)  # deep proofs take most of the time, and are tested elsewhere

    def run(*arguments):
        done = cli(*arguments, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.mark.parametrize("rules", GAMES, ids=lambda rules: Path(rules).name)
def test_a_game_goes_through_every_command(rules, run):
    game, playing = game_named(rules), ["--rules", rules, "--workers", 0]
    run("study", *playing, "--agent", "hybrid", "--iterations", 3, "--games", 2, "--name", "s")
    (folder,) = {path.parent for path in Path("logs/s").glob("*/moves.csv")}
    moves = pd.read_csv(folder / "moves.csv", dtype={"move": str})
    assert run("habits", "s", "--rules", rules)["habits"] == []  # two games confirm nothing
    for _, rows in moves.groupby("game"):
        positions = game.read_moves(game.start(), rows["move"].tolist())
        assert rows["side"].tolist() == [position.side for position in positions[:-1]]
        assert set(rows["result"]) == {game.result(positions[-1].outcome())}

    position, played = positions[2], rows["move"].iloc[2]
    other = next(str(move) for move in position.legal_moves() if move != played)
    logged = ["--rules", rules, "--study", "s", "--game", 2, "--ply", 3]
    answers = [run("why", *logged), run("why-not", other, *logged), run("what-next", *logged)]
    assert [answer["move"] for answer in answers] == [played, other, played]
    for answer in answers:
        assert game.start(answer["fen"]) == position
        assert answer["claims"]
        for claim in answer["claims"]:
            game.read_moves(position, claim.get("line", []))

    inside = run("inside", *logged)
    assert (inside["move"], inside["rules"], bool(inside["nodes"])) == (played, game.name, True)
    mined = run("mine", folder / game.games_file, "--rules", rules)
    assert mined["cases"] in (2, 4) and mined["models"]

    playing += ["--start", game.describe(positions[len(positions) * 2 // 3 - 1])]
    compared = run("compare", AGENT, "random", *playing, "--games", 2, "--disagreements", 1)
    assert compared["positions"] > 0
    assert bool(compared["covered"]) == bool(game.referee and game.referee.covers(position))
    scores = run("tournament", AGENT, "random", *playing, "--games", 2)["scores"]
    assert scores[AGENT]["value"] + scores["random"]["value"] == 1


def test_habits_and_the_study_count_the_same_blunders_in_connect_four(run):
    pytest.importorskip("bitbully")
    study = run("study", "--rules", "connect_four", "--agent", "random", "--games", 4, "--workers", 0)
    assert run("habits")["blunders"]["blunders"] == study["results"][0]["blunders"] > 0
