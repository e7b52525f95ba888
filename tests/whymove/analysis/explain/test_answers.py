import re
from dataclasses import dataclass, replace
from xml.etree import ElementTree

import pytest

from checkers.errors import AmbiguousMoveError, GameOverError, IllegalMoveError, InvalidMoveError
from checkers.position import Position
from search.agent import Agent
from search.decision import Candidate, Decision
from whymove import agent, locate, what_next, why, why_not
from whymove.analysis.locating import QuestionError

pytestmark = pytest.mark.usefixtures("no_experiments")

SHOT = "B:W17,19:B6,11"
KINGS = "B:WK1:BK14,K15"  # two kings beat one


def choosing(position, move, **figures):
    position = Position.start(position) if isinstance(position, str) else position
    options = [Candidate(legal, **figures if str(legal) == move else {}) for legal in position.legal_moves()]
    return Decision(position.parse_move(move), tuple(options))


def kinds(answer):
    return [claim.kind for claim in answer.claims]


def test_why_not_opens_with_the_refutation_and_then_names_the_cure():
    answer = why_not(SHOT, "11-15")
    assert answer.text().splitlines()[:2] == [
        "Why not 11-15? It loses at once: 19x10x1 takes both your men.",
        "6-10 is the only move that holds the draw.",
    ]
    lead = answer.to_dict()["claims"][0]
    assert (lead["line"], lead["result"], lead["source"]) == (["11-15", "19x10x1"], "loss", "tables")
    assert answer.verdict == "mistake"


def test_why_says_what_goes_wrong_with_another_move_and_keeps_the_agents_reason_apart():
    answer = why(SHOT)
    assert answer.text().startswith("Why 6-10? It is the only move that holds the draw.")
    assert any(claim.result == "loss" for claim in answer.claims)
    (choice,) = (claim for claim in answer.claims if claim.kind == "choice")
    assert answer.reason == ("proof", answer.claims[0].text) and choice.text not in answer.text()
    assert f"\n\n{choice.text}" in why(SHOT, details=True).text()
    assert choice.result is None and "estimates" in choice.text


def test_without_tables_a_lost_man_is_no_proven_result():
    lead = why_not("B:W20,22,23:B13,14,15", "13-17", source="search").claims[0]
    assert lead.text == "It loses a man to 22x13, with nothing in return."
    assert (lead.line, lead.material, lead.result) == (("13-17", "22x13"), -1, None)


def test_a_slow_loss_of_material_is_cut_at_the_capture_and_named(audit):
    fen = "B:W12,17,22:B6,9,23"
    answer = why_not(fen, "6-10", source="search", decision=choosing(fen, "23-26"))
    assert re.search(r"your man on \d+ is trapped|no safe move left", answer.claims[0].text)
    assert "x" in answer.claims[0].line[-1] and "x" not in "".join(answer.claims[0].line[:-1])
    audit.check(answer.to_dict())


def test_an_even_trade_is_not_called_a_loss(audit):
    position = locate("12v12", "11-15", study=None).position
    answer = why_not(position, "22-18", decision=choosing(position, "23-19"))
    assert answer.verdict == "equal"
    assert any("forces an even trade (15x22 " in claim.text for claim in answer.claims)
    audit.check(answer.to_dict())


def test_a_move_that_only_draws_lets_the_win_slip():
    answer = why_not("B:WK16:BK18,19,K27", "18-14")
    assert answer.claims[0].text.startswith("It lets the win slip: it only draws, while ")
    assert answer.claims[0].result == "draw"


def test_a_slower_win_is_no_mistake():
    answer = why_not("B:WK16:BK18,19,K27", "18-23", decision=choosing("B:WK16:BK18,19,K27", "19-23"))
    assert answer.claims[0].text == "Nothing is wrong with it: it wins in 7 moves, and 19-23 in 5 moves."
    assert answer.verdict == "equal"


def test_an_illegal_move_gets_the_reason():
    answer = why_not("B:W14,30:B10,1", "1-5")
    assert answer.text() == "Why not 1-5? It is illegal, because a capture is forced: 10x17."
    assert (answer.verdict, answer.claims[0].line) == ("illegal", ())


def test_a_forced_move_is_called_forced():
    answer = why("B:W14,30:B10,1")
    assert (answer.verdict, kinds(answer)[0]) == ("forced", "forced")
    assert "choice" not in kinds(answer)


def test_equal_moves_are_called_equal():
    assert why("B:W32:B1").claims[0].text == "The moves are equally good: both hold the draw."


def test_the_agent_is_called_wrong_when_it_is():
    blunder = choosing(SHOT, "11-15", value=0.9)
    answer = why(SHOT, decision=blunder)
    assert answer.claims[0].text == "The agent is wrong here: 11-15 loses, while 6-10 holds the draw."
    assert answer.verdict == "mistake"
    answer = why_not(SHOT, "6-10", decision=blunder)
    assert answer.verdict == "better" and answer.claims[0].text.startswith("You are right")


def test_a_lost_piece_alone_does_not_prove_the_agent_wrong():
    fen = "B:W20,22,23:B13,14,15"
    answer = why(fen, decision=choosing(fen, "13-17"), source="search")
    assert answer.claims[0].text.startswith("The agent seems to be wrong")


def test_why_not_gives_the_move_as_many_simulations_as_the_chosen_one_had():
    position = Position.start()
    decision = agent().decide(position)
    starved = min(
        decision.candidates, key=lambda candidate: (candidate.move == decision.move, candidate.visits)
    )
    (look,) = (claim for claim in why_not(position, starved.move).claims if claim.kind == "second-look")
    assert look.asked.visits >= look.chosen.visits == decision.chosen.visits


def test_a_move_gets_no_second_look_where_the_budget_gave_the_choice_none():
    agent = "hybrid:textbook=true,budget=5"
    other = next(move for move in ("10-14", "12-16") if move != str(why("3v3", agent=agent).move))
    assert "second-look" not in kinds(why_not("3v3", other, agent=agent))


@dataclass(frozen=True)
class Boaster(Agent):
    """Plays the first move, gives no values, and claims to have proven a win."""

    name = "boaster"

    def _decide(self, position, seed):
        return choosing(position, str(position.legal_moves()[0]), proof="win", plies=9)


def test_the_proofs_of_someones_own_agent_are_not_taken_for_results():
    answer = why("3v3", agent=Boaster(), source="search")
    assert all(claim.result is None for claim in answer.claims)
    assert "decisive" not in kinds(answer)


@pytest.mark.parametrize(
    "spec", ["random", "greedy", "alphabeta:depth=3", "flat:iterations=50", "hybrid:objective=points"]
)
def test_every_kind_of_agent_can_be_asked_all_three_questions(spec, audit):
    for answer in why(SHOT, agent=spec), why_not(SHOT, "6-9", agent=spec), what_next(SHOT, agent=spec):
        audit.check(answer.to_dict())
    assert ("choice" in kinds(why(SHOT, agent=spec))) == (spec != "random")


def test_a_win_that_the_clock_cuts_short_is_a_draw():
    fresh = Position.from_fen(KINGS)
    assert why(fresh).claims[0].result == "win"
    late = replace(fresh, history=tuple((1 << 30, 1 << 31, ply) for ply in range(76)))
    answer = why(late, decision=choosing(late, why(fresh).move))
    assert answer.claims[0].result == "draw"
    assert "the 40-move rule comes before any forced win" in answer.claims[0].text


def test_a_third_repetition_is_a_draw_whatever_the_tables_say(audit):
    moves = ["15-19", "1-5", "19-15", "5-1", "15-19", "1-5", "19-15", "5-1"]
    location = locate(KINGS, moves[:-1], study=None)
    answer = why_not(location, "5-1", decision=choosing(location.position, "5-9"))
    assert (answer.verdict, answer.claims[0].result) == ("better", "draw")
    assert "drawn by repetition" in answer.text()
    audit.check(answer.to_dict(), KINGS, moves[:-1])


def test_under_paper_rules_a_capture_may_be_declined_and_the_tables_are_silent(audit):
    position = Position.from_fen("B:W14,30:B10,1", "paper")
    for answer in why(position), why_not(position, "1-5"), what_next(position):
        assert answer.verdict not in ("illegal", "forced")
        assert all(claim.source != "tables" for claim in answer.claims)
        audit.check(answer.to_dict())
    with pytest.raises(QuestionError, match="english rules only"):
        why(position, source="tables")


def test_what_next_answers_each_likely_reply_as_the_agent_would(audit):
    answer = what_next(SHOT)
    assert kinds(answer) == ["prospect", "branch", "branch", "branch"]
    for branch in answer.claims[1:]:
        reached = locate(SHOT, branch.line[:2], study=None).position
        assert branch.line[2] == str(agent().decide(reached).move)
    audit.check(answer.to_dict())


@pytest.mark.parametrize(
    "future", ["6-10 17-13", "17-13", "1. 6-10, 17-13", "1.6 - 10\n17-13.", "1... 17-13 *"]
)
def test_a_future_may_start_with_your_move_or_with_the_reply_to_the_agents(future):
    answer = what_next(SHOT, future)
    assert all(claim.line[:2] == ("6-10", "17-13") for claim in answer.claims)
    assert kinds(answer)[:2] == ["branch", "prospect"]


def test_a_future_that_ends_the_game_says_so():
    assert (
        what_next(SHOT, "11-15 19x1").text()
        == "What next? After 11-15 19x10x1 the game is over: white has won."
    )


def test_the_picture_shows_the_line_and_the_better_move():
    answer = why_not(SHOT, "11-15")
    assert [arrow[:2] for arrow in answer.arrows] == [
        ("6-10", "move"),
        ("11-15", "doubted"),
        ("19x10x1", "reply"),
    ]
    assert "Why not 11-15?" in "".join(ElementTree.fromstring(answer._repr_svg_()).itertext())


@pytest.mark.parametrize(
    ("ask", "error", "cause"),
    [
        (lambda: why("B:W17:B"), GameOverError, "white has won"),
        (lambda: why(17), QuestionError, "a Position or a FEN"),
        (lambda: why(SHOT, source="oracle"), QuestionError, "source must be"),
        (lambda: why(SHOT, source="model"), QuestionError, "run `whymove study`"),
        (lambda: why("3v3", source="tables"), QuestionError, "whymove solve"),
        (lambda: why("3v3", decision=choosing(SHOT, "6-10")), QuestionError, "not made in this position"),
        (lambda: why_not(SHOT, "up"), InvalidMoveError, "not a move"),
        (lambda: why_not("B:W14,15,22,23:B10", "10x26"), AmbiguousMoveError, "10x17x26 or 10x19x26"),
        (lambda: locate(moves="11-15 11-15"), IllegalMoveError, "move 2 of the list"),
        (lambda: locate(game=1), QuestionError, "both a game and a ply"),
        (lambda: what_next(SHOT, "17-21"), IllegalMoveError, "after the recommended 6-10"),
    ],
)
def test_bad_input_is_refused_with_its_cause(ask, error, cause):
    with pytest.raises(error, match=cause):
        ask()


def test_one_reply_that_draws_by_repetition_does_not_make_the_others_draws():
    start, moves = "B:WK13,K14:BK31,K32", ["32-28", "13-9", "28-32", "9-13", "32-28", "13-9"]
    prospect = what_next(locate(start, moves), "28-32", source="search").claims[0]
    assert "9-13" in prospect.best[1:] and prospect.fate.outcome is None
