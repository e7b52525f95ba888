import json
import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

import whymove
from benchmarks.checker.audit import Audit
from checkers.pdn import Game, parse_pdn, read_pdn
from checkers.position import Position
from tests.reports import opening
from whymove.games.checkers import estimates
from whymove.games.estimates import Estimate, Rating

GIFT = '[Event "Club <night> \x1b[2J"]\n1. 10-14 {mine} 22-17 2. 7-10! 17-13 3. 12-16 21-17 4. 14x21 *\n'
SHOT = '[FEN "B:W17,19:B6,11"]\n1. 11-15 19x10x1 0-1\n'


def reviewed(text, **options):
    (review,) = whymove.review_games(parse_pdn(text).games, nodes=5000, **options).games
    return review


def test_a_piece_given_away_is_a_turning_point_but_only_an_estimate():
    review = reviewed(GIFT)
    gift = review.turning_points[-1]
    assert (gift.label, gift.proven, gift.standing.expected > 0) == ("3... 21-17?", False, True)
    assert review.start.chances < 0.6 < gift.standing.chances < 1
    assert not {"best", "good"} & {move.grade for move in review.moves}  # those take a proof
    assert "an estimate" in gift.note
    assert "loses a man to 14x21" in gift.note
    assert [move.grade for move in review.moves if move.move == "14x21"] == ["forced"]


def test_a_missed_win_that_loses_is_a_proven_blunder():
    (blunder,) = reviewed('[FEN "B:W5:BK6"]\n1. 6-2 0-1').turning_points
    assert (blunder.label, blunder.proven, blunder.standing.result) == ("1. 6-2??", True, "0-1")


def test_a_loss_is_no_blunder_while_the_better_move_is_unproven():
    (mistake,) = reviewed(SHOT, tables=False).turning_points
    assert (mistake.grade, mistake.standing.result) == ("mistake", "0-1")
    assert f"{mistake.better} looks best" in mistake.note
    assert "19x10x1 takes both your men" in mistake.note


def test_a_win_that_repetition_cannot_spoil_is_proven():
    review = reviewed('[FEN "B:WK32:BK1,K19"]\n1-5 32-28 5-1 28-32 1-5 32-28 19-24 28x19 *')
    (mistake,) = review.turning_points
    assert (mistake.move, mistake.grade, mistake.proven) == ("19-24", "blunder", True)
    assert review.start.result == "1-0"
    assert review.moves[5].standing.result == "1-0"


def test_a_problem_without_moves_is_solved():
    review = reviewed('[FEN "W:W32,24,19:B18,11,10."]\n0-1')
    assert (review.outlook.line[0], review.outlook.result) == ("19-16", "win")


def test_play_past_an_unclaimed_draw_is_still_graded():
    review = reviewed('[FEN "B:WK32:BK1"]\n' + "1-5 32-28 5-1 28-32 " * 4 + "*")
    assert len(review.moves) == 16
    assert review.turning_points == []


@pytest.mark.parametrize("rules", ["english", "paper"])
@pytest.mark.parametrize("seed", range(2))
def test_every_line_replays_and_its_material_is_right(rules, seed):
    start = position = Position.start("6v6", rules)
    chance, moves = random.Random(seed), []
    while len(moves) < 60 and not position.outcome():
        moves.append(str(chance.choice(position.legal_moves())))
        position = position.play(moves[-1])
    (review,) = whymove.review_games(Game(start, tuple(moves)), nodes=1000).games
    assert [move.move for move in review.moves] == moves
    explained = [move for move in review.moves if move.explanation]
    assert explained
    audit = Audit(nodes=300)
    for move in explained:
        assert move.better != move.move
        assert ("proven" in move.note) == (move.grade == "blunder")
        audit.check(move.explanation.to_dict(), start.fen(), moves[: move.ply - 1])
    assert audit.false == []
    assert audit.true["estimate"]


def test_a_side_that_drifts_into_a_loss_has_a_turning_point(monkeypatch):
    chances = [0.5, 0.5, 0.38, 0.38, 0.31, 0.31, 0.27]  # white's, before each ply and at the end

    def scripted(position, move, nodes):
        ply = len(position.played)
        before, after = (one if ply % 2 else 1 - one for one in chances[ply : ply + 2])
        other = next(str(one) for one in position.legal_moves() if one != move)
        return Estimate(Rating(after, (str(move),)), Rating(before, (other,)), 0, 1)

    monkeypatch.setattr(estimates, "estimate", scripted)
    review = reviewed("1. 9-13 24-20 2. 5-9 28-24 3. 1-5 32-28 *")
    assert [move.grade for move in review.moves[1::2]] == ["doubtful", "doubtful", "plausible"]
    assert [move.label for move in review.turning_points] == ["1... 24-20?!"]
    assert "White drifts into a loss" in str(review)


def test_annotations_read_back_and_keep_the_users_own():
    review = whymove.review_games(parse_pdn(GIFT).games, nodes=5000)
    (game,), problems = parse_pdn(review.pdn())
    assert (game, problems) == (review.games[0].annotated(), [])
    assert (game.comments[1], game.marks[3]) == ("mine", "!")
    assert game.marks[6] == "?"
    assert game.comments[6].startswith("whymove: Mistake")
    assert whymove.review_games(game, nodes=5000).pdn() == review.pdn()


def test_a_games_tags_stay_text_in_the_plot_and_the_terminal():
    review = reviewed(GIFT)
    assert "Club <night>" in "".join(ElementTree.fromstring(review.svg()).itertext())
    assert "\x1b" not in str(review)


def test_the_command_names_a_bad_game_and_reviews_the_rest(cli):
    Path("club.pdn").write_text(f'{SHOT}\n[Event "Bad"]\n1. 11-15 11-15 *\n\n{GIFT}')
    done = cli("review", "club.pdn", "--nodes", 5000, "--json", "--out", "out")
    found = json.loads(done.stdout)
    assert [game["number"] for game in found["games"]] == [1, 3]
    assert found["games"][0]["turning_points"] == [1]
    assert "11-15 is illegal" in found["skipped"][0]["cause"]
    assert len(read_pdn(found["pdn"]).games) == 2
    assert [Path(plot).read_text()[:4] for plot in found["plots"]] == ["<svg"] * 2
    findings, fen, _ = opening(found["report"])
    assert findings["The costliest move"].startswith("It is red's move 1 in game 1. 11-15 loses")
    assert fen == "B:W17,19:B6,11"
    printed = cli("review", "club.pdn", "--nodes", 5000, "--game", "1-2").stdout
    assert "1. 11-15?? Blunder (proven by the endgame tables)" in printed
    assert "Skipped game 2 'Bad'" in printed
    assert "Game 3" not in printed


def test_an_edited_review_is_not_overwritten(cli):
    Path("a.pdn").write_text(SHOT)
    assert [cli("review", "a.pdn", "--out", ".").returncode for _ in range(2)] == [0, 0]
    Path("a-reviewed.pdn").write_text("my notes")
    assert cli("review", "a.pdn", "--out", ".").returncode == 2
    assert Path("a-reviewed.pdn").read_text() == "my notes"


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ('[GameType "20"]\n1. 32-28 *', [], "international draughts"),
        ("", [], "no PDN game"),
        (SHOT, ["--game", "2"], "games 1 to 1"),
        (SHOT, ["--game", "x"], "'x' picks none"),
        (SHOT, ["--nodes", "0"], "nodes must be"),
    ],
)
def test_bad_input_gets_one_line(cli, caplog, text, options, cause):
    Path("a.pdn").write_text(text)
    done = cli("review", "a.pdn", *options)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert not caplog.records  # outside pytest, these would be further lines


def test_a_missing_file_is_named_in_plain_words(cli):
    assert cli("review", "a.pdn").stderr == "whymove: a.pdn: No such file or directory\n"
