"""Advice from a study's behaviour model."""

import copy
import shutil
from pathlib import Path
from random import Random

import pytest

import whymove
from benchmarks.checker.audit import Audit
from benchmarks.checker.logs import Recount
from benchmarks.explanations import facts_along, from_tables
from tests.shortcuts import unreported
from whymove import locate, what_next, why, why_not

pytestmark = pytest.mark.usefixtures("no_experiments")

ROOT = Path(__file__).parents[4]


class Sulky:
    """Plays at random, but for three moves after it loses a piece it heads left whenever it can."""

    def decide(self, position, seed):
        moves = position.legal_moves()
        if any(move.captured for move in position.moves_played[::-2][:3]):
            moves = [move for move in moves if move.direction.endswith("left")] or moves
        return Random(seed).choice(moves)


@pytest.fixture(scope="module")
@unreported()
def sulky(tmp_path_factory):
    out = tmp_path_factory.mktemp("sulky")
    return whymove.run_study(out=out, workers=0, agent=Sulky, start="6v6", games=40).study.setting()


@pytest.fixture(scope="module")
def recount(sulky):
    return Recount(sulky.folder, facts_along)


def sulking(setting):
    """Logged decisions just after a loss, with a choice between left and right."""
    for game in range(1, 3):
        moves = setting.moves(game)
        for ply in (ply for ply in range(1, len(moves)) if "x" in moves[ply - 1]):
            at = locate(study=setting, game=game, ply=ply + 1)
            if {move.direction.endswith("left") for move in at.position.legal_moves()} == {True, False}:
                yield at, moves[:ply]


def test_the_advice_gives_the_mode_the_chances_and_the_planted_habit(sulky, recount):
    audit, model, asked = Audit(from_tables, 0, recount), sulky.behaviour(), 0
    kinds = set()
    for at, past in sulking(sulky):
        right = next(move for move in at.position.legal_moves() if move.direction.endswith("right"))
        answer = why_not(at, right, source="model")
        chances, mode, habit = answer.claims[:3]
        assert dict(chances.chances) == pytest.approx(model.probabilities(at.position), abs=1e-4)
        assert at.position.parse_move(answer.chosen).direction.endswith("left")
        assert habit.mode in mode.modes and habit.rival == str(right) and "3 moves" in habit.mode
        logged = why_not(at, right)
        assert logged.reason.kind in ("habit", "proof") and (habit.habit in logged.reason.text) == (
            logged.reason.kind == "habit"
        )
        kinds.add(logged.reason.kind)
        for one in answer, logged, why(at, source="model"), what_next(at, source="model"):
            audit.check(one.to_dict(), sulky.study.plan.start, past)
        asked += 1
    assert asked > 3 and "habit" in kinds and audit.false == []
    assert {"chances", "mode", "habit", "likely-replies", "likely-answer"} <= set(audit.true)


@pytest.mark.parametrize(
    ("place", "forge"),
    [
        (0, lambda claim: claim["chances"].reverse()),
        (1, lambda claim: claim.pop("modes")),
        (2, lambda claim: claim.update(played=claim["played"] + 1)),
        (2, lambda claim: claim.update(favoured=claim["rival"], rival=claim["favoured"])),
    ],
)
def test_the_checker_catches_a_false_claim_about_the_model(sulky, recount, place, forge):
    at, past = next(sulking(sulky))
    forged = copy.deepcopy(why(at, source="model").to_dict())
    forge(forged["claims"][place])
    audit = Audit(from_tables, 0, recount)
    audit.check(forged, sulky.study.plan.start, past)
    assert len(audit.false) == 1


def test_a_fen_is_said_to_lack_the_game_so_far(sulky):
    answer = why("B:W13,16,26:B5,14,19", source="model", study=sulky)
    assert answer.claims[-1].cause == "history"


def test_a_study_with_decision_rules_has_its_model_mined_and_its_rules_cited():
    for folder in "logs/sample", "figures/sample":
        shutil.copytree(ROOT / folder, folder)
    fen, model = "B:W13,16,26:B5,14,19", whymove.open_study("sample").setting().behaviour()
    advice = why(fen, source="model")
    assert dict(advice.claims[0].chances) == pytest.approx(model.probabilities(advice.position), abs=1e-4)
    refused = why_not(fen, "19-23", source="paper")  # which gives a man away
    assert refused.chosen != "19-23" and (refused.claims[0].kind, refused.claims[0].rival) == (
        "habit",
        "19-23",
    )
