"""The three questions in games other than checkers."""

import re
from pathlib import Path
from random import Random

import pytest

import whymove
from tests.tiny import MOVES, Heap, Stones, move_wins
from whymove import locate, what_next, why, why_not
from whymove.games import game_named
from whymove.games.remarks import Remark
from whymove_base.state import replay

pytestmark = pytest.mark.usefixtures("no_experiments")

CHECKERS_WORDS = re.compile(r"\b(pieces?|m[ae]n|kings?|material|captures?|crown\w*|FEN|40-move|tables)\b")
WEAK = "uct:iterations=8"


def truth(position, move):
    return "win" if move_wins(position.stones, MOVES[move]) else "loss"


def answers_at(at, position, **options):
    yield why(at, **options)
    yield what_next(at, **options)
    for move in position.legal_moves()[:3]:
        yield why_not(at, move, **options)


def check_against_truth(answer):
    """Returns how many results it checked."""
    position, checked = answer.position, []
    for claim in answer.claims:
        line = replay(position, claim.line)
        if claim.result:
            checked.append((position, claim.line[0], claim.result))
        if claim.kind == "keeps":
            checked += [(position, move, claim.outcome) for move in claim.best]
            checked += [(position, move, "loss") for move in claim.worse]
        if claim.kind == "contrast":
            checked += [(position, fate.move, fate.outcome) for fate in (claim.this, claim.other)]
        if claim.kind == "prospect":
            assert line[-1].side == claim.enemy != position.side
            checked += [(line[-1], move, claim.fate.outcome) for move in claim.best]
        if claim.kind == "branch" and claim.answer:
            assert line[-2].side == position.side
            checked.append((line[-2], claim.answer.move, claim.answer.outcome))
        if getattr(claim, "ending", None):
            assert (line[-1].outcome().winner == position.side) == (claim.outcome == "win")
            assert len(claim.line) == claim.plies
    for at, move, result in checked:
        assert result in (None, truth(at, move)), answer
    if answer.verdict in ("mistake", "better"):
        assert truth(position, answer.move) == ("loss" if answer.verdict == "mistake" else "win")
    return len(checked)


@pytest.mark.usefixtures("unreported")
def test_a_tiny_game_is_studied_and_then_explained_truly():
    game = Stones()
    setting = whymove.run_study(rules=game, agent=WEAK, games=12, workers=0, name="stones").study.setting()
    checked, verdicts = 0, set()
    for number in 1, 2, 3:
        for ply, played in enumerate(setting.moves(number), start=1):
            at = locate(study=setting, game=number, ply=ply)
            for answer in answers_at(at, at.position):
                checked += check_against_truth(answer)
                verdicts.add(answer.verdict)
                assert not CHECKERS_WORDS.search(str(answer)), answer
            answer = why(at)
            (record,) = (claim for claim in answer.claims if claim.kind == "record")
            games = [replay(game.start(), setting.moves(other)) for other in range(1, 13)]
            seen = [
                line[place + 1].last_move
                for line in games
                for place, one in enumerate(line)
                if one == at.position
            ]
            assert (answer.move, record.times, record.among) == (played, seen.count(played), len(seen))
            for source in "model", "paper":
                for answer in answers_at(at, at.position, source=source):
                    assert "no-evidence" not in [claim.kind for claim in answer.claims]
                    assert not CHECKERS_WORDS.search(str(answer)), answer
    assert checked > 200 and {"mistake", "best"} <= verdicts


def test_a_side_that_moves_twice_finishes_its_turn_before_the_enemy_replies():
    game = Stones()
    own = what_next(Heap(game, 5, "north"), "one", agent="alphabeta")
    assert own.claims[0].line[0] == "one" and len(own.claims[0].line) == 2 and own.claims[0].enemy == "south"
    assert [arrow.style for arrow in own.arrows[:3]] == ["move", "move", "reply"]
    theirs = what_next(Heap(game, 6, "north"), "one", agent="alphabeta")
    (twice,) = (claim for claim in theirs.claims if claim.kind == "branch" and claim.reply == "one")
    assert len(twice.continues) == 1 and f"and then {twice.continues[0]}, answer" in twice.text


def test_a_game_adds_remarks_in_its_own_words():
    class Talkative(Stones):
        name = "talkative"

        def remarks(self, position, move):
            left = position.play(move).stones
            return [Remark("leaves", f"leaves {left} stones", {"stones": left})]

    claims = why(Heap(Talkative(), 40, "north"), agent="random", study=None).to_dict()["claims"]
    [remark] = (claim for claim in claims if claim["kind"] == "leaves")
    left = 40 - MOVES[remark["line"][0]]
    assert remark["stones"] == left and remark["text"].endswith(f" leaves {left} stones.")


@pytest.mark.parametrize("rules", ["connect_four", "mancala", "dots_and_boxes", "othello"])
def test_the_lines_of_other_games_are_legal_and_end_as_they_say(rules):
    game, rng = game_named(rules), Random(5)
    positions = [game.start()]
    while not positions[-1].outcome():
        positions.append(positions[-1].play(rng.choice(positions[-1].legal_moves())))
    ended = 0
    for position in positions[3], *positions[-5:-1]:
        at = locate(moves=game.describe(position), rules=rules)
        for answer in answers_at(at, position, agent=WEAK):
            assert not CHECKERS_WORDS.search(str(answer)) and "<svg" in answer.svg(), answer
            assert locate(moves=answer.to_dict()["fen"], rules=rules).position == position
            for claim in answer.claims:
                end = replay(position, claim.line)[-1]
                if claim.kind == "prospect":
                    assert end.side != position.side
                if getattr(claim, "ending", None):
                    assert (end.outcome().winner == position.side) == (claim.outcome == "win")
                    ended += 1
    assert ended


def test_a_move_keeps_its_case_and_a_number_gets_a_noun():
    chess = locate(moves="e4 e5 Bc4 Nc6 Qh5 Nf6", rules="chess")
    assert why_not(chess, "a3", agent="random").verdict == "doubtful"
    othello = why_not(locate(moves="d3 c3 b3 d2 e1 d6 d7 e3", rules="othello"), "f2", agent=WEAK).text()
    assert re.search(r"\bf4\b", othello) and not re.search(r"\b[A-H][1-8]\b", othello)
    mistake = why_not(locate(moves="3 4 3 7 6 1 4 5 3", rules="connect_four"), "7", agent=WEAK).text()
    assert "\nColumn 7 " in mistake and "and column 3 in 5 moves" in mistake


@pytest.mark.usefixtures("unreported")
def test_the_newest_study_is_cited_only_for_its_own_game():
    whymove.run_study(rules="tic_tac_toe", agent=WEAK, games=2, workers=0, name="noughts")
    assert why(locate(rules="tic_tac_toe"), agent=WEAK).study.startswith("noughts/")
    for at in "3v3", locate(), locate(rules="mancala"), Heap(Stones(), 9, "north"):
        assert why(at, agent="random").study is None
        with pytest.raises(ValueError, match="there is no study"):
            why(at, source="model")


def test_a_game_without_a_referee_cannot_answer_from_one():
    with pytest.raises(ValueError, match="no tables or solver"):
        why(locate(rules="mancala"), source="tables")
    assert why(locate(moves="4 4", rules="connect_four"), agent=WEAK, source="solver").claims[0].result


AGENT = """
class Edge:
    def decide(self, position, seed):
        return position.legal_moves()[{}]
"""


@pytest.mark.usefixtures("undrawn")
def test_an_edited_agent_is_not_given_its_old_games_or_decisions(cli):
    Path("edge.py").write_text(AGENT.format(0))
    cli(
        "study",
        "--agent",
        "edge.py:Edge",
        "--rules",
        "tic_tac_toe",
        "--games",
        "2",
        "--name",
        "edge",
        "--workers",
        "0",
    )
    asked = "why", "--study", "edge", "--game", "1", "--ply", "1", "--agent", "edge.py:Edge", "--details"
    before = cli(*asked).stdout
    assert "Why x(0,0)?" in before and "as it was decided then" in before and "of this agent" in before
    Path("edge.py").write_text(AGENT.format(-1))
    after = cli(*asked).stdout
    assert "Why x(2,2)?" in after and "as it was decided then" not in after
    assert "of this agent" not in after
