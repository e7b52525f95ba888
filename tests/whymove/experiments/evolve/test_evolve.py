import json
from pathlib import Path

import pytest

import whymove
from checkers.facts import facts_of
from checkers.position import Position
from tests.reports import opening
from whymove.agents.evolved.policy import Policy
from whymove.experiments.evolve.batch import Match
from whymove.runs.play import play_game
from whymove_base.state import replay

EASY = {
    "score": [0.55, 0.95],
    "forbid": ["bold -> calm"],
    "require": ["calm -> bold"],
    "use": {"wait": [0.1, 0.9]},
}


@pytest.fixture(scope="module")
def evolved(tmp_path_factory):
    return whymove.evolve_fsm(EASY, count=2, games=400, workers=0, out=tmp_path_factory.mktemp("evolved"))


def test_saved_controllers_meet_the_constraints_in_new_games(evolved):
    assert evolved.met == 2 and evolved.closest >= 0.02
    for player in evolved.agents():
        steps = {(row.state, row.next) for row in player.saved.table}
        assert ("calm", "bold") in steps and ("bold", "calm") not in steps
        assert (
            0.55
            < Match.of(player.policy, Policy(), Position.start(), 77).tallies(1000)["score"].mean()
            < 0.95
        )


def test_the_example_games_show_a_defeat_and_both_kinds_of_deception(evolved):
    for controller in evolved.to_dict()["controllers"]:
        beaten, bait, misled = (controller["examples"][kind] for kind in ("beaten", "bait", "misled"))
        assert replay(Position.start(), beaten["moves"])[-1].outcome().winner not in (None, beaten["side"])
        for example, gains in (bait, True), (misled, False):
            before, after = replay(Position.start(), example["moves"])[example["ply"] - 1 :][:2]
            facts = facts_of(before)[after.last_move]
            assert before.side == example["side"] and facts.offers
            assert (facts.gain > 0 or facts.wins) == gains
    games = whymove.read_pdn(evolved.folders.logs / "examples.pdn").games
    names = {game.tags[side] for game in games for side in ("Black", "White")}
    assert len(games) == 6 and names - {"hunter"} == {"controller-01", "controller-02", "random", "feinter"}


def test_the_files_do_not_depend_on_the_workers(evolved):
    again = whymove.evolve_fsm(EASY, count=2, games=400, workers=1)
    for folder, same in (
        (evolved.folders.logs, again.folders.logs),
        (evolved.folders.figures, again.folders.figures),
    ):
        assert all(path.read_bytes() == (same / path.name).read_bytes() for path in folder.glob("[!.]*"))


@pytest.mark.usefixtures("undrawn")
def test_a_constraint_that_cannot_be_reached_is_reported_as_missed(monkeypatch):
    monkeypatch.setattr("whymove.experiments.evolve.genetic._PATIENCE", 1)
    found = whymove.evolve_fsm({"use": {"crown": {"min": 0.9}}}, level=1, count=1, games=100, workers=0)
    (verdict,) = found.to_dict()["controllers"][0]["constraints"]
    assert found.met == 0 and not verdict["met"] and verdict["shortfall"] > 0.7
    assert {row.intent for row in found.controllers[0].saved.table}.isdisjoint({"bait", "lure"})


def test_a_controller_with_no_defeat_is_never_saved(monkeypatch):
    monkeypatch.setattr("whymove.experiments.evolve.genetic._PATIENCE", 1)
    monkeypatch.setattr("whymove.experiments.evolve.genetic.Evaluator.defeat", lambda evaluator, policy: None)
    with pytest.raises(ValueError, match="can be beaten"):
        whymove.evolve_fsm({"wins": {"max": 0.1}}, level=1, count=1, workers=0)


@pytest.mark.usefixtures("undrawn")
def test_a_trained_agent_beats_random_and_keeps_an_earlier_one(cli):
    quick = "evolve", "utility", "--games", 200, "--workers", 0, "--json"
    trained = json.loads(cli(*quick, "--generations", 4).stdout)
    scores = [entry["score"]["value"] for entry in trained["temperatures"]]
    assert scores[0] > scores[-1] + 0.2
    _, fen, caption = opening(trained["report"])
    assert caption.split()[0] == str(
        whymove.agent(trained["file"], temperature=0).decide(Position.from_fen(fen)).move
    )
    player, random = whymove.agent(trained["file"], temperature=0.25), whymove.agent("random")
    winners = [play_game(Position.start(), player, random, seed).outcome.winner for seed in range(30)]
    assert winners.count("red") >= 22

    before = Path(trained["file"]).read_bytes()
    assert json.loads(cli(*quick, "--generations", 1).stdout)["file"] != trained["file"]
    assert cli(*quick, "--generations", 1, "--name", "utility").returncode == 2
    assert Path(trained["file"]).read_bytes() == before


def test_a_start_that_is_already_won_is_refused():
    with pytest.raises(ValueError, match="red has won"):
        whymove.evolve_fsm(start="B:W:B1", workers=0)


def test_the_report_opens_with_bait_on_its_board(evolved):
    findings, fen, caption = opening(evolved.folders.report)
    assert findings["What was made"].startswith("2 of 2 agents met every constraint")
    position = Position.from_fen(fen)
    assert facts_of(position)[position.parse_move(caption.split(": ")[1].split()[0])].offers
