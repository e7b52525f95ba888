import json
import re
import shutil
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pm4py
import pytest
from lxml import html

import whymove
from checkers.pdn import read_pdn
from checkers.referee import judge
from checkers.tables.probe import covers
from mining.files.readers import read_log
from mining.pnml import read_pnml
from tests.tiny import MOVES, Hasty, Heap, Stones, move_wins, mover_wins
from whymove.experiments.study import models
from whymove.experiments.study.behaviour import sweeps
from whymove.games.checkers.referee import Tables
from whymove.games.checkers.views import VIEWS
from whymove.games.referee import Referee
from whymove.records import study as store
from whymove.records.movetable import log_of
from whymove.records.plan import Lineup
from whymove_base.state import replay
from whymove_base.verdict import Verdict

LEAN = {"workers": 0, "views": "direction", "miners": "directly-follows"}


def test_the_pdn_replays_to_the_move_table(findings):
    setting = findings.study.setting()
    games, problems = read_pdn(setting.folder / "games.pdn")
    moves = setting.move_table()
    assert not problems
    assert [position.fen() for game in games for position in game.positions()[:-1]] == moves["fen"].tolist()
    assert [game.positions()[-1].outcome().result for game in games] == [game.result for game in games]
    assert [game.result for game in games] == moves.drop_duplicates("game")["result"].tolist()


@pytest.mark.filterwarnings("ignore")
def test_pm4py_reads_the_same_log_from_the_xes_and_the_csv(findings):
    setting = findings.study.setting()
    expected = log_of(setting.move_table(), "paper", "white").traces()
    for log in (
        pm4py.read_xes(str(setting.folder / "white.xes"), variant="iterparse"),
        pd.read_csv(setting.folder / "white.csv"),
    ):
        traces = log.sort_values("time:timestamp").groupby(log["case:concept:name"].astype(int))[
            "concept:name"
        ]
        assert traces.agg(tuple).tolist() == expected


def test_quality_has_a_row_and_a_net_for_each_setting_side_view_and_miner(full):
    quality = pd.read_csv(full.study.folder / "quality.csv")
    assert len(quality.drop_duplicates(["setting", "side", "view", "miner"])) == 2 * 2 * (len(VIEWS) + 3)
    inductive = quality[quality["miner"] == "inductive"]
    assert inductive[["fitness", "trace_fitness"]].eq(1).all(axis=None)
    assert quality["not_computed"][quality["trace_fitness"].isna()].notna().all()
    for row in quality[quality["cases"] > 0].itertuples():
        path = full.study.setting(row.setting).net_path(row.side, row.view, row.miner)
        assert len(read_pnml(path).transitions) == row.transitions
        assert "</svg>" in path.with_suffix(".svg").read_text()
    assert (full.study.setting().figures / "red-paper-heuristics-cnet.svg").exists()


def test_true_values_are_the_referees(findings):
    setting, expected = findings.study.setting(), []
    for game in range(1, 11):
        moves = setting.moves(game)
        for ply, (position, move) in enumerate(
            zip(replay(findings.study.start, moves), moves, strict=False), 1
        ):
            if covers(position):
                options = judge(position)
                before = max(options.values(), key=lambda option: option.merit)
                after = options[position.parse_move(move)]
                flags = any(one.is_blunder([before]) for one in options.values()), after.is_blunder([before])
                unsettled = {"win": "win or draw", "loss": "draw or loss"}
                results = [one.result if one.proven else unsettled[one.result] for one in (before, after)]
                plies = [(one.proven and one.plies) or "" for one in (before, after)]
                row = game, ply, position.side, move, *results, *plies, *map(int, flags), 1, "", ""
                expected.append(",".join(map(str, row)))
    assert (setting.folder / "values.csv").read_text().splitlines()[1:] == expected

    result = findings.results.iloc[-1]
    critical, blunders = (sum(row.split(",")[place] == "1" for row in expected) for place in (8, 9))
    assert (result["covered_moves"], result["critical_moves"]) == (len(expected), critical)
    assert 0 < result["blunder_rate"] == pytest.approx(blunders / critical, abs=1e-6)


def test_the_text_leads_with_behaviour_and_fits_a_screen(findings):
    text = str(findings)
    parts = [
        "its choices",
        "From iterations=4 to iterations=12",
        "red wins",
        "reach 4 pieces",
        "heuristics",
        "Report:",
    ]
    assert sorted(parts, key=text.index) == parts
    assert len(text.splitlines()) <= 50
    assert findings.explanation.claims[0].text in " ".join(text.split())
    logged = findings.study.setting().ply(findings.explanation.game, findings.explanation.ply)
    assert findings.explanation.move == str(logged.decision.move)
    assert len(logged.decision.candidates) > 2


def test_a_plain_study_measures_the_papers_miners_and_writes_few_figures(findings):
    quality, figures = findings.quality, findings.study.figures
    assert quality[["setting", "side", "view", "miner"]].to_numpy().tolist() == [
        ["i12-s30-m3", "red", "paper", miner] for miner in ("alpha", "heuristics", "inductive")
    ]
    assert quality[["fitness", "precision", "bits_beyond_random"]].notna().all(axis=None)
    assert {path.name for path in figures.rglob("*") if path.is_file()} == {
        *("report.html", "results.svg", "blunders.svg", "red-paper-inductive.svg"),
        *("behaviour.json", "behaviour.pnml", "behaviour.svg"),
        *(
            f"{side}-{net}.pnml"
            for side in ("red", "white")
            for net in ("paper-inductive", "milestones-directly-follows")
        ),
    }


def test_the_stored_model_is_the_one_that_mining_gives(copied):
    setting = copied.setting()
    stored = setting.behaviour()
    assert stored.net.habits
    assert (
        stored.net
        == whymove.habits(setting).model.net
        == whymove.Rulebook.read(setting.folder / "rules.json").net
    )
    assert (
        whymove.agent(setting.folder / "rules.json").decide(copied.start).move
        in whymove.judge(stored, copied.start).best
    )
    (setting.folder / "rules.json").unlink()
    assert setting.stored_behaviour() is None
    assert setting.behaviour() == stored


def test_the_model_is_tested_beside_its_yardsticks_and_quoted_on_the_nets(full):
    setting = full.study.setting()
    players = pd.read_csv(full.study.folder / "rules.csv").set_index(["setting", "player"]).loc[setting.name]
    assert set(players.index) == {"rules", "random move", "paper's rule", "agent, another seed"}
    assert players["agreement"]["rules"] > players["agreement"]["random move"]
    assert "Rule " in setting.net_path("red", "intent", "directly-follows", ".svg").read_text()


@pytest.mark.usefixtures("unreported")
def test_the_test_of_the_model_runs_on_first_use(copied, full):
    assert not (copied.folder / "rules.csv").exists()
    assert whymove.run_study("small", workers=0).rules.equals(full.rules)


def test_a_plain_run_keeps_what_a_full_one_made(full, contents):
    shutil.copytree(full.study.folder.parent.parent, ".", dirs_exist_ok=True)
    assert contents(whymove.run_study("small", workers=0).study) == contents(full.study)


def test_a_model_that_was_tested_on_one_game_does_not_lead(full):
    quality = full.quality.copy()
    lucky = quality["view"] == "direction"
    quality.loc[lucky, "bits_beyond_random"] = 99.0
    assert replace(full, quality=quality).best_models()["view"].iloc[0] == "direction"
    quality.loc[lucky, "held_out_cases"] = 1
    assert "direction" not in replace(full, quality=quality).best_models()["view"].tolist()


@pytest.mark.parametrize("opponent", [None, "greedy"])
@pytest.mark.usefixtures("unreported")
def test_the_nets_of_a_random_agent_tell_nothing(opponent):
    found = whymove.run_study(
        agent="random", opponent=opponent, games=100, **LEAN | {"views": "intent,direction"}
    )
    assert found.best_models()["bits_beyond_random"].abs().lt(0.1).tolist() == [True, True]


def test_each_swept_parameter_is_plotted(full):
    plots = {path.name for path in full.study.figures.glob("*.svg")}
    assert plots == {"quality-iterations.svg", "results.svg", "blunders.svg"}


def test_a_sweep_holds_the_other_parameters_still(findings):
    points = {"a": (1, 5), "b": (2, 5), "c": (1, 6), "d": (2, 6), "e": (2, 7)}
    lineups = [Lineup(name, {"iterations": i, "minimax_depth": m}, {}) for name, (i, m) in points.items()]
    found = sweeps(replace(findings.study, plan=replace(findings.study.plan, lineups=lineups)))
    assert {name: [one.name for one in some] for name, some in found.items()} == {
        "iterations": ["c", "d"],
        "minimax_depth": ["b", "d", "e"],
    }


@pytest.mark.usefixtures("undrawn")
def test_a_game_without_a_referee_is_studied_to_the_end():
    found = whymove.run_study(
        rules=Stones(), agent=Hasty(), opponent="random", games=30, workers=0, full=True
    )
    setting, [row] = found.study.setting(), found.results.to_dict("records")
    winners = [replay(found.study.start, setting.moves(game))[-1].outcome().winner for game in range(1, 31)]
    assert (row["north_wins"], row["south_wins"]) == (winners.count("north"), winners.count("south"))
    assert "There is no blunder rate, since stones has no referee." in str(found)
    assert setting.behaviour().probabilities(Heap(Stones(), 14, "north").play("three")).keys() == set(MOVES)
    assert len(read_log(setting.folder / "south.xes")) == 30
    assert not re.search(
        r"\b(red|white|tables)\b", html.fromstring(found.report.read_bytes()).find(".//main").text_content()
    )
    with pytest.raises(ValueError, match="paper's layout names pieces"):
        whymove.run_study(rules=Stones(), agent="random", paper_layout=True, workers=0)


@pytest.mark.usefixtures("unreported")
def test_a_referee_needs_only_to_judge_single_positions():
    class Counter(Referee):
        source = title = "counting"

        def judge(self, heap):
            wins = {move: move_wins(heap.stones, MOVES[move]) for move in heap.legal_moves()}
            return {move: Verdict("win" if won else "loss", 1) for move, won in wins.items()}

    class Judged(Stones):
        name, referee = "judged stones", Counter()

    found = whymove.run_study(rules=Judged(), agent="random", games=10, workers=0)
    games = [replay(found.study.start, found.study.setting().moves(game)) for game in range(1, 11)]
    thrown = sum(
        mover_wins(before.stones) and not move_wins(before.stones, MOVES[after.last_move])
        for game in games
        for before, after in pairwise(game)
    )
    assert found.results["blunders"][0] == thrown == found.habits["random"]["blunders"]["blunders"] > 0


def test_a_finished_study_plays_nothing_and_makes_only_what_is_missing(copied, findings, small, contents):
    setting = copied.setting()
    for path in setting.folder / "red.xes", setting.figures / "behaviour.svg":
        path.unlink()
    steps = {}
    again = whymove.run_study(
        workers=0, progress=lambda stage, _, total: steps.update({stage: total}), **small
    )
    assert (again.games_played, steps) == (0, {"Writing logs": 1, "Mining habits": 1})
    assert contents(copied) == contents(findings.study)


@pytest.mark.usefixtures("unreported")
def test_an_old_study_gains_true_values_from_larger_tables_and_keeps_them(monkeypatch):
    def covered_with(pieces):
        monkeypatch.setattr(Tables, "reach", lambda _: pieces)
        found = whymove.run_study(agent="random", start="B:W30,31:B10,11", games=5, **LEAN)
        return found.games_played, found.results["covered_moves"][0] / found.results["moves"][0]

    played, share = covered_with(3)
    assert (played, 0 < share < 1) == (5, True)
    assert covered_with(4) == (0, 1)
    assert covered_with(3) == (0, 1)


def test_the_tables_never_judge_the_papers_rules():
    found = whymove.run_study("paper", iterations=3, simulation_depth=5, minimax_depth=1, games=3, **LEAN)
    assert found.study.name == "paper"
    assert not [*Path().rglob("values.csv"), *Path().rglob("blunders.svg")]
    assert found.to_dict()["results"][0]["blunders"] is None
    assert "do not hold under paper rules" in str(found)


@pytest.mark.usefixtures("unreported")
def test_only_the_studied_agents_blunders_count():
    found = whymove.run_study(
        agent="perfect", opponent="random", side="white", start="B:W30,31:B10,11", games=8, **LEAN
    )
    judged = pd.read_csv(found.study.setting().folder / "values.csv")
    assert judged["blunder"].sum() > 0
    assert found.results[["blunders", "red_wins"]].iloc[0].tolist() == [0, 0]


@pytest.mark.parametrize(("start", "pieces"), [("6v6", 12), ("12v12", 24)])
@pytest.mark.usefixtures("undrawn")
def test_larger_boards_work(start, pieces):
    found = whymove.run_study(start=start, iterations=3, games=2, **LEAN)
    assert len(found.study.start.pieces()) == pieces
    assert found.quality["fitness"].gt(0.9).all()


@pytest.mark.usefixtures("undrawn")
def test_a_game_of_one_move_leaves_white_an_empty_log():
    found = whymove.run_study(agent="greedy", start="B:W18:B14", games=1, workers=0)
    assert found.results["red_wins"].tolist() == [1]
    assert "Why 14x23?" in str(found)
    idle = whymove.run_study(
        agent="greedy", opponent="random", side="white", start="B:W18:B14", games=1, workers=0
    )
    assert "never had a turn" in str(idle)


@pytest.mark.usefixtures("unreported")
def test_a_stored_study_gains_a_users_view_and_the_papers_layout(copied, findings):
    def piece(moves):
        return "piece " + moves["piece"].astype(str)

    found = whymove.run_study("small", views=piece, miners="alpha", paper_layout=True, workers=0)
    assert (found.games_played, len(found.quality)) == (0, len(findings.quality) + 4)
    setting = copied.setting()
    assert set(read_pnml(setting.net_path("red", "piece", "alpha")).activities) == {
        "piece 1",
        "piece 2",
        "piece 3",
    }
    episodes = read_log(setting.folder / "paper-layout" / "red")
    assert episodes.lengths.tolist() == read_log(setting.folder / "red.csv").lengths.tolist()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.usefixtures("unreported")
def test_another_engine_mines_again_and_is_named(copied):
    found = whymove.run_study("small", views="milestones", miners="alpha", engine="pm4py", workers=0)
    assert found.quality[found.quality["engine"] == "pm4py"]["view"].tolist() == ["milestones"] * 4


@pytest.mark.usefixtures("unreported")
def test_reading_in_pieces_changes_no_file(copied, findings, contents, monkeypatch):
    monkeypatch.setattr(store, "GAMES_PER_CHUNK", 3)
    for setting in copied.settings:
        shutil.rmtree(setting.folder / "derived")
    whymove.run_study("small", **LEAN)
    after = contents(copied)
    for name, content in contents(findings.study).items():
        if name.endswith((".pdn", ".xes", "red.csv", "values.csv", "results.csv")):
            assert after[name] == content, name


def test_a_view_from_a_file_reaches_the_workers(copied, cli):
    Path("views.py").write_text("def reward(moves):\n    return 'earns ' + moves['reward'].astype(str)\n")
    assert (
        cli("study", "small", "--view", "views.py:reward", "--miner", "alpha", "--workers", 1).returncode == 0
    )
    assert "earns 7" in read_pnml(copied.setting().net_path("red", "reward", "alpha")).activities


@pytest.mark.usefixtures("undrawn")
def test_a_net_from_fewer_games_says_so(copied, monkeypatch):
    monkeypatch.setattr(models, "PAPER_HEURISTICS_GAMES", 5)
    shutil.rmtree(copied.setting().folder / "derived")
    found = whymove.run_study("small", views="paper", miners="alpha,heuristics", workers=0)
    assert found.quality["cases"].tolist()[-4:] == [10, 5, 10, 5]
    assert "heuristics nets come from the first 5 games" in str(found)


def test_the_command_prints_json_alone(copied, cli):
    done = cli("study", "logs/small", "--json", "--workers", 0)
    found = json.loads(done.stdout)
    assert (done.returncode, found["name"], found["explanation"]["question"]) == (0, "small", "why")
    assert [row["red_wins"] + row["draws"] + row["white_wins"] for row in found["results"]] == [10, 10]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["papr"], "'papr' is not paper, trials, a stored study or a settings file"),
        (["--iterations", "10,many"], "iterations: should be a valid integer, not 'many'"),
        (["--games", "-1"], "games: should be greater than or equal to 1"),
        (["--agent", "clever"], "unknown agent 'clever'"),
        (["--view", "nice"], "unknown view 'nice'"),
        (["--miner", "gold"], "unknown miner 'gold'"),
        (["--name", "../outside"], "a name has"),
        (["--workers", "-2"], "workers must be from 0"),
        (["--agent", "perfect", "--rules", "paper"], "english rules only"),
    ],
)
def test_bad_input_gets_one_line_and_begins_no_study(cli, arguments, cause):
    done = cli("study", "--workers", 0, *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert not list(Path().rglob("study.json"))
