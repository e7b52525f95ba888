"""Nearby positions: what changes an agent's mind, and where a verdict turns."""

from dataclasses import dataclass, replace
from random import Random
from xml.etree import ElementTree

import pytest

from benchmarks.checker.agent import FalseClaimError
from benchmarks.checker.changes import ChangeChecker
from benchmarks.explanations import from_tables
from benchmarks.saliency import sarfa
from search.agent import Agent
from search.decision import Decision
from tests.tiny import Stones
from whymove.analysis.claims.changes import shading_of
from whymove.analysis.explain.counterfactual import changes
from whymove.analysis.explain.evidence import gather
from whymove.analysis.explain.experiments import Experimenter
from whymove.analysis.explain.turning import turning_point
from whymove.games import game_named, game_of

CHECKERS = game_named()
QUIET = CHECKERS.start("B:W26,29,32:B1,10,11")


@dataclass(frozen=True)
class Scripted(Agent):
    name = "scripted"
    rule: object

    def _decide(self, position, seed):
        return Decision(position.parse_move(self.rule(position, seed)))


def checker(position, rule=None):
    game = game_of(position)
    ask = rule and (lambda fen, seed: rule(game.start(fen), seed))
    return ChangeChecker.of({"rules": game.name, "fen": game.describe(position)}, from_tables, ask)


def changed(rule, position=QUIET, moves=("10-14", "11-16"), seconds=5):
    """The claims on an agent that follows a rule, and how often it was asked."""
    experimenter = Experimenter(Scripted(rule), 0, seconds)
    evidence = replace(gather(position, study=None, details=True), experimenter=experimenter)
    return changes(evidence, *map(position.parse_move, moves)), experimenter.calls


def game_or_skip(rules):
    if rules == "connect_four":
        pytest.importorskip("pyspiel")
        pytest.importorskip("bitbully")
    return game_named(rules)


@pytest.mark.parametrize(
    ("rules", "start"), [("english", "B:W5,K18,29:B4,K9,28"), ("connect_four", "44443552")]
)
def test_every_edit_is_a_legal_position_that_its_words_describe(rules, start):
    game = game_or_skip(rules)
    position = game.start(start)
    edits = list(game.edits(position, position.legal_moves()[:2]))
    for edit in edits:
        change = {"fen": game.describe(edit.position), "words": edit.words, "places": list(edit.places)}
        checker(position).rules.check_change(game.describe(position), change)
        assert game.start(change["fen"]).side == position.side
    assert len({edit.size for edit in edits}) > 1
    assert len({edit.places[0] for edit in edits if edit.removes}) >= 5


def test_by_default_an_earlier_move_is_played_otherwise():
    game = Stones()
    edits = list(game.edits(game.start("three three three"), []))
    assert [edit.position.stones for edit in edits] == [7, 6] * 3
    assert edits[0].words == "north had played one in place of three at ply 3"
    # North moves twice running only if the heap had five stones, so no earlier move can be another.
    assert all(edit.words.endswith("4") for edit in game.edits(game.start("three three three one"), []))


def watches_26(position, seed):
    return "10-14" if 26 in position.pieces() else "11-16"


def test_the_piece_that_decides_is_found_shaded_and_checked():
    (counterfactual, saliency), calls = changed(watches_26)
    assert counterfactual.text.startswith("The agent would play 11-16 if white's man on 26 stood on ")
    assert saliency.pieces == ("white's man on 26",) and calls <= 29
    for claim in counterfactual.to_dict(), saliency.to_dict():
        checker(QUIET, watches_26).check(claim)
        with pytest.raises(FalseClaimError):
            checker(QUIET, lambda *_: "10-14").check(claim)
    picture = ElementTree.fromstring(CHECKERS.svg(QUIET, shading=shading_of([counterfactual, saliency])))
    shaded = [
        "".join(group.itertext()) for group in picture if any(part.get("fill") == "#e08fc0" for part in group)
    ]
    assert shaded == ["26", "Without this piece, it gives up 10-14"]


def test_a_change_that_only_offers_a_capture_is_called_trivial():
    def wary(position, seed):
        return "11-16" if position.play("10-14").legal_moves()[0].captured else "10-14"

    (claim,), _ = changed(wary)
    assert "but that is trivial: 10-14 then allows " in claim.text
    checker(QUIET, wary).check(claim.to_dict())


def test_neither_the_seed_nor_the_lost_history_passes_for_a_change_of_mind():
    assert changed(lambda position, seed: Random(seed).choice(["10-14", "11-16"]))[0] == []
    played = CHECKERS.start("W:W29,30,32:B1,10,11").play("30-26")
    assert changed(lambda position, seed: "10-14" if position.last_move else "11-16", played)[0] == []
    assert changed(watches_26, seconds=0) == ([], 0)


@pytest.mark.parametrize(
    ("rules", "start", "moves", "idea"),
    [
        ("english", "B:WK10:BK19", ("19-23", "19-16"), "opposition"),
        ("english", "B:WK19:BK28", ("28-32", "28-24"), "double-corner"),
        ("english", "B:WK17,K18:BK14,K22", ("14x21", "14x23"), "two-for-one"),
        ("connect_four", "445355367553437334677664141752661", ("1", "2"), "even-threat"),
    ],
)
def test_a_turning_point_names_its_idea(rules, start, moves, idea):
    position = game_or_skip(rules).start(start)
    [claim] = turning_point(gather(position, study=None), *map(position.parse_move, moves))
    stated = claim.to_dict()
    assert stated["idea"]["name"] == idea
    checker(position).check(stated)
    for lie in {"there": "loss"}, {"idea": stated["idea"] | {"line": [moves[1]], "where": "there"}}:
        with pytest.raises(FalseClaimError):
            checker(position).check(stated | lie)


def test_sarfa_rewards_a_fall_in_the_move_alone():
    before = {"a": 1.0986123, "b": 0.0, "c": 0.0}  # the softmax is 0.6, 0.2 and 0.2
    assert sarfa("a", before, dict.fromkeys("abc", 0.0)) == pytest.approx(2 * (4 / 15) / (4 / 15 + 1))
    assert sarfa("a", before, before | {"a": 2.0}) == 0
