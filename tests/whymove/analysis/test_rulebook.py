import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import whymove
from checkers.facts import INTENTS, Facts
from mining.log import held_out_mask
from whymove.games.checkers.movetable import move_rows, move_table
from whymove.runs.play import play_game


def preferring(*terms):
    rules = [
        {"action": "prefer", "move": [dict(zip(("words", "fact", "test", "value"), term, strict=True))]}
        for term in terms
    ]
    return json.dumps({"format": 1, "rules": rules})


CAUTIOUS = preferring(
    ("comes out best in pieces", "gain", "most", 0), ("approaches the enemy", "approach", ">=", 1)
)


def games_of(red, white, count, start="3v3", rules="english"):
    start = whymove.Position.start(start, rules)
    return [
        play_game(start, whymove.agent(red), whymove.agent(white), seed).positions for seed in range(count)
    ]


def table(games):
    return move_table(row for number, game in enumerate(games, start=1) for row in move_rows(number, game))


@pytest.fixture(scope="module")
def cautious(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "cautious.json"
    path.write_text(CAUTIOUS)
    return f"rules:file={path}"


@pytest.fixture(scope="module")
def games(cautious):
    return games_of(cautious, "random", 60, "B:W29,30:B3,4")


@pytest.fixture(scope="module")
def report(games, cautious):
    return whymove.study_rules(table(games), agents={"red": cautious}, replays=10_000)


@pytest.mark.parametrize("rules", ["english", "paper"])
def test_features_are_the_facts_of_the_moves_played(rules):
    games = games_of("random", "greedy", 3, "12v12", rules) + games_of(
        "random", "random", 3, "W:WK32:BK1", rules
    )
    moves = whymove.add_features(table(games), rules)
    assert moves["repeats"].any()
    assert moves["blunder"].any()
    for row in moves.itertuples():
        position, after = games[row.game - 1][row.ply - 1 : row.ply + 1]
        options = whymove.facts_of(position)
        facts = options[after.last_move]
        assert tuple(getattr(row, name) for name in Facts._fields) == facts._replace(
            intent=INTENTS[facts.intent]
        )
        harm = {move: 99 if found.loses else max(0, -found.gain) for move, found in options.items()}
        assert row.blunder == (harm[after.last_move] > min(harm.values()))


def test_known_blunders_are_kept_and_the_rest_filled_in():
    moves = table(games_of("random", "random", 5))
    by_board = whymove.add_features(moves)["blunder"]
    known = pd.Series(1.0, moves.index).where(moves["game"] == 1)
    assert whymove.add_features(moves.assign(blunder=known))["blunder"].equals(by_board | known.notna())


def test_a_bad_move_table_is_refused_with_its_cause():
    moves = table(games_of("random", "random", 2))
    with pytest.raises(ValueError, match="no column 'fen'"):
        whymove.add_features(moves.drop(columns="fen"))
    moves.loc[2, "move"] = "1-5"
    with pytest.raises(ValueError, match="game 1, ply 3: 1-5 is illegal"):
        whymove.add_features(moves)


def test_an_agents_own_rules_are_mined_from_its_games(report):
    assert any("approaches the enemy" in rule.text for rule in report.rulebook.rules)
    rules, random, _, ceiling = (row["agreement"] for row in report.comparison)
    assert random < ceiling < rules + 0.05


def test_the_held_out_table_can_be_recounted(games, report):
    held_out = held_out_mask([str(number) for number in range(1, len(games) + 1)])
    logged = table(games)[lambda moves: ~held_out[moves["game"] - 1] & (moves["side"] == "red")]

    def paper_picks(position):
        last = position.last_move
        replies = logged[
            (logged["enemy_piece"] == (last.piece if last else 0))
            & (logged["enemy_direction"] == (last.direction if last else ""))
        ]
        merit = {}
        for move in position.legal_moves():
            rewards = replies["reward"][
                (replies["piece"] == move.piece) & (replies["direction"] == move.direction)
            ]
            merit[move] = max(rewards, default=0), len(rewards)
        return [move for move in merit if merit[move] == max(merit.values())]

    players = (
        lambda position: whymove.judge(report.rulebook, position).best,
        whymove.Position.legal_moves,
        paper_picks,
    )
    for row, picks_in in zip(report.comparison, players, strict=False):
        agreed, thrown = [], []
        for game in (game for game, is_held_out in zip(games, held_out, strict=True) if is_held_out):
            for position, after in zip(game[::2], game[1::2], strict=False):
                picks, verdicts = picks_in(position), whymove.probe_moves(position)
                if len(verdicts) > 1:
                    agreed.append((after.last_move in picks) / len(picks))
                if len({verdict.result for verdict in verdicts.values()}) > 1:
                    thrown.append(
                        np.mean([verdicts[move].result != whymove.probe(position).result for move in picks])
                    )
        assert (row["decisions"], row["critical"]) == (len(agreed), len(thrown))
        assert (row["agreement"], row["thrown_away"]) == pytest.approx((np.mean(agreed), np.mean(thrown)))


def test_held_out_games_do_not_shape_the_rules(games, report):
    held_out = held_out_mask([str(number) for number in range(1, len(games) + 1)])
    stand_in = games_of("random", "random", 1)[0]
    others = [stand_in if is_held_out else game for game, is_held_out in zip(games, held_out, strict=True)]
    assert whymove.study_rules(table(others), agents={"red": None}).rulebook == report.rulebook


def test_what_cannot_be_known_is_left_empty():
    rows = whymove.study_rules(table(games_of("greedy", "greedy", 5, rules="paper")), "paper").comparison
    assert [row["thrown_away"] for row in rows] == [None] * 4
    assert [row["agreement"] is None for row in rows] == [False, False, False, True]
    too_few = whymove.study_rules(table(games_of("greedy", "greedy", 1)), agents={"red": "greedy"})
    assert [row["decisions"] for row in too_few.comparison] == [0] * 4


def test_rules_are_attached_to_the_activities_that_they_explain(report):
    notes = report.notes("intent")
    assert "approaches the enemy" in notes["approach"][0]
    assert notes["capture"] == ["The move is forced."]
    assert "win" not in report.notes("milestones")
    assert report.notes("intent", "white") == {}


def test_a_ruling_names_the_rule_for_and_against(cautious):
    rulebook = whymove.Rulebook.read(cautious.partition("=")[2])
    ruling = whymove.judge(rulebook, whymove.Position.from_fen("B:W23,32:B4,K15"))
    assert ruling.rule_for("15-18") == rulebook.rules[0]
    assert ruling.rule_for("15-11") == rulebook.rules[1]
    assert {ruling.rule_for(move) for move in ruling.best} == {rulebook.rules[1]}
    assert whymove.judge(rulebook, whymove.Position.from_fen("B:W14:B10")).rule_for("10x17") is None


def test_a_ruling_agrees_with_the_models_own_probabilities_and_reasons(report, games):
    model = report.rulebook
    for position in (position for game in games[:3] for position in game[:-1]):
        ruling, chances = whymove.judge(model, position), model.probabilities(position)
        best = [move for move, chance in chances.items() if chance == pytest.approx(max(chances.values()))]
        assert list(map(str, ruling.best)) == best
        for move in sorted(chances.keys() - set(best))[:2]:
            reasons = model.reasons(position, move)
            assert reasons == model.reasons(position, move, best[0])
            assert reasons[-1].habit == ruling.rule_for(move)
            odds = np.exp(sum(reason.log_odds for reason in reasons))
            assert odds == pytest.approx(chances[move] / chances[best[0]])


def test_the_shipped_rules_beat_a_random_player():
    results = [game[-1].outcome().winner for game in games_of("random", "rules", 20, "6v6")]
    assert results.count("white") >= 14
    assert "red" not in results


def test_rules_about_an_unknown_fact_are_refused_at_once(tmp_path):
    (tmp_path / "odd.json").write_text(preferring(("smells", "smell", ">=", 1)))
    with pytest.raises(ValueError, match="unknown fact 'smell'"):
        whymove.agent("rules:file=odd.json")


def test_playing_by_rules_needs_no_heavy_library():
    code = "import sys, whymove; whymove.agent('rules'); print({'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
