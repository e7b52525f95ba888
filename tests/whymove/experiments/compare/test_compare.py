import json
import shlex
import signal
import subprocess
from collections import Counter
from functools import reduce
from html import unescape
from pathlib import Path
from re import findall

import numpy as np
import pandas as pd
import pytest
from scipy.stats import entropy

import whymove
from checkers.position import Position
from search.agent import AgentFailedError
from tests.reports import opening
from tests.tiny import MOVES, Stones
from tests.whymove.experiments.compare.stones import Generous, RefereedStones, Sound
from whymove.experiments.compare.plan import Plan

START = "B:W27,28:B5,6"  # the tables for four pieces are always there
AGENTS = ["hybrid", "uct", "alphabeta", "random"]
SMALL = {"games": 2, "budget": 500, "start": START, "workers": 0}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    return whymove.compare(AGENTS, out=tmp_path_factory.mktemp("compare"), **SMALL)


def files(root):
    return {path.relative_to(root): path.read_bytes() for path in Path(root).glob("*/compare/[!.]*")}


def paired(found):
    log = found.decisions()
    mains, shadows = (log[log["role"] == role] for role in ("main", "shadow"))
    return shadows.merge(mains, on=["main", "game", "ply"], suffixes=("", "_main"))


def test_agreement_chance_and_divergence_follow_from_the_log(found):
    def smoothed(text):
        return 0.99 * np.array(json.loads(text)) + 0.01 / len(json.loads(text))

    groups = paired(found).groupby(["main", "agent"])
    assert len(found.pairs) == 16
    for pair in found.pairs.itertuples():
        rows = groups.get_group((pair.main, pair.shadow))
        choices = np.array([len(Position.from_fen(fen).legal_moves()) for fen in rows["fen"]])
        vectors = rows[["probabilities", "probabilities_main"]].dropna().map(smoothed).to_numpy()
        assert choices.min() > 1
        assert pair.agreement == pytest.approx((rows["move"] == rows["move_main"]).mean())
        assert pair.chance == pytest.approx((1 / choices).mean())
        assert pair.divergence == pytest.approx(
            np.mean([entropy(p, q) + entropy(q, p) for p, q in vectors]), abs=1e-4
        )


def test_each_logged_decision_can_be_made_again_within_the_budget(found):
    games = pd.read_csv(found.folders.logs / "games.csv").set_index(["main", "game"])
    log = found.decisions()
    assert (log["convergence"] <= log["budget_used"]).all()
    assert (log["calls"] <= 500).all()
    for row in log.iloc[::23].itertuples():
        moves = games.loc[(row.main, row.game), "moves"].split()
        position = reduce(Position.play, moves[: row.ply - 1], Position.from_fen(START))
        agent = whymove.agent(row.agent, **({} if row.agent == "random" else {"budget": 500}))
        decision = agent.decide(position, row.seed)
        assert (position.fen(), str(decision.move), decision.calls) == (row.fen, row.move, row.calls)
        assert row.convergence == pytest.approx(decision.settled)
        assert row.role == "shadow" or row.move == moves[row.ply - 1]


def test_win_rates_are_those_of_the_games_with_colours_swapped(found):
    games = pd.read_csv(found.folders.logs / "games.csv")
    assert list(games["side"]) == ["red", "white"] * 4
    won = [
        reduce(Position.play, game.moves.split(), Position.from_fen(START)).outcome().winner == game.side
        for game in games.itertuples()
    ]
    assert list(found.agents["win_rate"]) == list(np.reshape(won, (4, 2)).mean(axis=1))


def test_the_tables_say_who_was_right(found):
    assert len({one.position.fen() for one in found.disagreements}) == 5
    for one in found.disagreements:
        choices, turned = (one.main, one.shadow), {"win": "loss", "draw": "draw", "loss": "win"}
        results = [turned[whymove.probe(one.position.play(choice.move)).result] for choice in choices]
        best = whymove.probe(one.position).result
        assert one.right == [
            choice.agent for choice, result in zip(choices, results, strict=True) if result == best
        ]
        assert one.main.move == one.main.explanation.move != one.shadow.explanation.move == one.shadow.move


def test_the_commands_in_the_report_give_the_same_answers(found, cli):
    page = (found.folders.figures / "report.html").read_text()
    commands = [shlex.split(unescape(line)) for line in findall("whymove (why --[^<]*)", page)]
    assert json.loads(cli(*commands[1], "--json").stdout) == json.loads(
        json.dumps(found.disagreements[0].shadow.explanation.to_dict())
    )
    (again,) = findall("whymove (compare [^<]*)", page)
    printed = cli(*shlex.split(unescape(again)), "--out", found.folders.logs.parents[1], "--json")
    assert (json.loads(printed.stdout), printed.stderr) == (json.loads(json.dumps(found.to_dict())), "")


def test_a_killed_run_resumes_to_the_same_bytes_with_other_workers(found, command):
    killed = (
        "import os, whymove\n"
        f"whymove.compare({AGENTS}, **{SMALL}, progress=lambda stage, done, total: done < 3 or os.kill(os.getpid(), 9))"
    )
    assert subprocess.run([command[0], "-c", killed], timeout=120).returncode == -signal.SIGKILL
    steps = []
    whymove.compare(AGENTS, **SMALL | {"workers": 2}, progress=lambda stage, done, total: steps.append(done))
    assert steps == [4, 5, 6, 7, 8]
    assert files(".") == files(found.folders.logs.parents[1])
    assert not list(Path("logs/compare").glob(".unfinished*"))


def test_an_agent_against_itself_is_interchangeable_and_the_perfect_one_never_errs(undrawn):
    found = whymove.compare(["uct", "uct", "perfect", "random"], **SMALL | {"games": 6, "budget": 2000})
    verdicts = {(one.first, one.second): one for one in found.verdicts}
    assert verdicts["uct", "uct (2)"].agreement == pytest.approx(
        verdicts["uct", "uct (2)"].own_agreement, abs=0.1
    )
    assert verdicts["uct", "uct (2)"].finding == "interchangeable"
    assert verdicts["uct", "random"].agreement == pytest.approx(verdicts["uct", "random"].chance, abs=0.1)
    assert verdicts["perfect", "random"].sounder == "perfect"
    assert found.agents["thrown_away"][2] == 0


FIRST_MOVE = """
from pathlib import Path

class First:
    def decide(self, position, seed):
        if Path("broken").exists() and position.side == "white":
            raise RuntimeError("no white")
        return position.legal_moves()[0]
"""


def test_an_own_agent_that_fails_loses_no_game_and_is_not_passed_off_as_held(undrawn):
    Path("=mine.py").write_text(FIRST_MOVE)
    Path("broken").touch()
    agents, steps = ["greedy", "=mine.py:First"], []
    options = SMALL | {"rules": "paper", "progress": lambda stage, done, total: steps.append(done)}
    with pytest.raises(AgentFailedError, match="no white"):
        whymove.compare(agents, **options)
    assert len(pd.read_csv("logs/compare/games.csv")) == 1
    Path("broken").unlink()
    found = whymove.compare(agents, **options)

    assert steps == [1, 2, 3, 4]
    assert set(found.decisions()["agent"]) == {"greedy", "'=mine.py:First"}
    own = found.to_dict()["agents"][1]
    assert (own["held_to_budget"], own["convergence"], own["thrown_away"]) == (False, None, None)
    assert [(pair["divergence"] is None, pair["agreement"] == 1) for pair in found.to_dict()["pairs"]][
        1:
    ] == [
        *[(True, False)] * 2,
        (True, True),
    ]
    assert "Cannot be held to the budget, and may have searched more than the others: =mine.py:First." in str(
        found
    )
    assert found.disagreements[0].right is None
    assert (
        "cannot say who was right: the endgame tables hold for english rules only"
        in found.disagreements[0].ruling
    )


def test_ablation_compares_every_pruning_with_the_baselines(undrawn):
    found = whymove.compare("uct", ablate=True, **SMALL)
    assert found.plan.names == [
        "uct",
        "uct:without=exploration",
        "uct:without=mean",
        "greedy",
        "flat",
        "random",
    ]
    thrown = found.agents["thrown_away"]
    assert list(found.terms["thrown_away_change"]) == [thrown[0] - thrown[2], thrown[0] - thrown[1]]
    assert "adding each term" in str(found)

    plan = Plan.of(["hybrid:iterations=50", "uct:budget=200"], True, "flat", Position.start(), 500, 1, 0)
    assert [entrant.agent.budget for entrant in plan.entrants] == [500] * 23 + [200]
    assert all(whymove.agent(name, budget=500) == agent for name, agent, _ in plan.entrants[:23])


def test_agents_that_agree_on_most_moves_are_told_apart_where_one_errs(undrawn):
    options = {"games": 40, "opponent": "random", "workers": 0, "disagreements": 0}
    found = whymove.compare([Sound(), Generous()], rules=RefereedStones(), **options)
    (verdict,), log = found.verdicts, found.decisions()
    assert verdict.agreement > 0.9 * verdict.own_agreement
    assert (verdict.finding, verdict.sounder) == ("different", found.plan.names[0])
    mains = log[log["role"] == "main"]
    games = pd.read_csv(found.folders.logs / "games.csv").set_index(["main", "game"])
    heaps = [
        40 - sum(MOVES[move] for move in games.loc[(row.main, row.game), "moves"].split()[: row.ply - 1])
        for row in mains.itertuples()
    ]
    errors = sum(heap in (2, 3) for heap in heaps)
    assert verdict.second_throws * verdict.critical == pytest.approx(errors)
    assert f"alone throws away {errors} of {errors}, against 0 of the other" in verdict.where


@pytest.mark.parametrize("rules", [Stones(), "mancala", "connect_four(rows=4,columns=5)"], ids=str)
def test_any_game_is_compared_under_its_own_sides(undrawn, rules):
    found = whymove.compare(["uct", "random"], rules=rules, games=2, budget=200, opponent="random", workers=0)
    game, games = found.plan.game, pd.read_csv(found.folders.logs / "games.csv", dtype={"moves": str})
    assert tuple(games["side"][:2]) == game.sides
    counts = Counter()
    for row in games.itertuples():
        turns = [at for at in game.read_moves(game.start(), row.moves)[:-1] if at.side == row.side]
        counts.update(number for number, at in enumerate(turns, start=1) if len(at.legal_moves()) > 1)
    assert dict(found.convergence.query("agent == 'uct'")[["move", "decisions"]].to_numpy()) == counts
    for one in found.to_dict()["disagreements"]:
        assert game.start(one["position"]).parse_move(one["shadow"]["move"])
    assert "tables" not in str(found).partition("Tables:")[0]


def test_one_agent_is_compared_with_itself(cli, undrawn):
    printed = cli("compare", "random", "--games", 1, "--start", START, "--workers", 0)
    assert "Under other seeds, random agrees with itself on" in printed.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "name the agents to compare"),
        ("uct hybird", "unknown agent 'hybird'"),
        ("uct --budget 0", "budget must be a whole number from 100"),
        ("uct --games 0", "games must be a whole number from 1"),
        ("--ablate --games 100", "with 26 agents, games may be at most 73"),
        ("flat --ablate", "name hybrid or uct first"),
        ("uct --disagreements -1", "disagreements must be"),
        ("uct --start B:W:B10", "red has won"),
        ("uct --start B:W32:B28", "white has won"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(cli, arguments, cause):
    refused = cli("compare", *arguments.split())
    assert (refused.returncode, refused.stderr.count("\n"), cause in refused.stderr) == (2, 1, True)
    assert not list(Path().iterdir())


def test_the_report_opens_with_the_winner_and_a_disagreement(found):
    findings, fen, caption = opening(found.folders.report)
    assert f"won {found.agents['wins'].max()} of its 2 games" in findings["Who wins most"]
    shown = [one for one in found.disagreements if one.position.fen() == fen]
    assert any(one.main.move in caption and one.shadow.move in caption for one in shown)
