import json
import random
import shutil
from pathlib import Path

import pandas as pd
import pytest

import whymove
from checkers.pdn import Game, format_game, read_pdn
from mining.errors import LimitError
from mining.files.writers import write_csv
from mining.log import Log
from mining.pnml import read_pnml
from tests.reports import opening
from tests.tiny import Stones
from whymove.experiments.mine import run
from whymove.games import game_named
from whymove.games.checkers.movetable import move_rows, move_table
from whymove.records import record
from whymove.records.games import read_games_file
from whymove.runs.play import play_game

QUICK = "directly-follows"
GAMES = """
[Result "1-0"] 1. 11-15 22-18 2. 15x22 25x18 1-0
[Event "Bad"] 1. 11-15 11-15 *
[Result "0-1"] 1. 9-13 24-20 0-1
"""


def log_file(*traces, name="log.csv"):
    write_csv(Log.from_traces(traces).to_frame(), Path(name))
    return name


def mined(cli, *arguments):
    done = cli("mine", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def games():
    Path("games.pdn").write_text(GAMES)
    return "games.pdn"


def test_every_miner_runs_and_its_net_is_saved(cli):
    found = mined(cli, log_file(*["abd", "acd"] * 5), "--out", "out")
    assert (found["cases"], found["events"], found["activities"]) == (10, 30, 4)
    assert [model["miner"] for model in found["models"]] == ["alpha", "heuristics", "inductive", QUICK]
    for model in found["models"]:
        assert (model["fitness"], model["precision"], model["held_out_fitness"]) == (1, 1, 1)
        assert set(read_pnml(Path(f"out/log-{model['miner']}.pnml")).activities) == set("abcd")
    assert len(pd.read_csv("out/log-quality.csv")) == 4
    assert all(Path(file).is_file() for file in found["files"])


def test_the_summary_says_when_a_model_says_nothing():
    chance = random.Random(0)
    noise = Log.from_traces(chance.choices("abcd", k=20) for _ in range(50))
    assert "it says almost nothing" in str(whymove.mine(noise, QUICK, noise=0))
    strict = str(whymove.mine(Log.from_traces(["abcd"] * 10), QUICK))
    assert "fits 2 of the 2 held-out cases, with 4.0 times the precision of a flower" in strict
    assert "almost nothing" not in strict


def test_figures_that_are_not_computed_come_with_the_reason():
    printed = str(whymove.mine(Log.from_traces(["ab", "ac", "xb"]), "alpha"))
    assert "Held-out figures: not computed, since that takes at least 5 cases" in printed


def test_a_miner_past_its_limit_does_not_cost_the_others(monkeypatch):
    def limited(log, miner, assess=run.assess, **options):
        if miner == "alpha":
            raise LimitError("too many places")
        return assess(log, miner, **options)

    monkeypatch.setattr(run, "assess", limited)
    found = whymove.mine(Log.from_traces(["ab"]), ["alpha", QUICK])
    assert list(found.models) == [QUICK]
    assert "alpha was stopped: too many places" in str(found)


@pytest.mark.filterwarnings("ignore")
def test_stock_pm4py_can_be_asked_for(cli):
    (model,) = mined(cli, log_file("ab", "ac"), "--miner", "alpha", "--engine", "pm4py")["models"]
    assert (model["engine"], model["fitness"]) == ("pm4py", 1)


def test_a_log_is_checked_against_a_given_net(cli):
    cli("mine", log_file("abc"), "--miner", "alpha", "--out", ".")
    other = log_file("abc", "abcd", name="other.csv")
    found = mined(cli, other, "--net", "log-alpha.pnml")
    assert found["deviations"] == [{"case": "2", "position": 4, "kind": "unknown", "activity": "d"}]
    assert (found["net"]["conforming_cases"], found["models"]) == (1, [])
    assert (
        "case 2, event 4: the net has no activity 'd'" in cli("mine", other, "--net", "log-alpha.pnml").stdout
    )


def test_only_earlier_results_are_replaced(cli):
    command = "mine", "log.csv", "--miner", QUICK, "--out", "."
    for traces in ["ab"], ["ac"]:
        log_file(*traces)
        assert cli(*command).returncode == 0
    net = Path(f"log-{QUICK}.pnml").read_text()
    Path("log-quality.csv").write_text("mine")
    log_file("ad")
    done = cli(*command)
    assert (done.returncode, "log-quality.csv is in the way" in done.stderr) == (2, True)
    assert (Path("log-quality.csv").read_text(), Path(f"log-{QUICK}.pnml").read_text()) == ("mine", net)


@pytest.mark.parametrize(
    ("option", "traces"),
    [
        ({"top_activities": 1}, ["a", "a", "a"]),
        ({"min_frequency": 0.5}, ["ab", "ab", "a"]),
        ({"variants": 0.6}, ["ab", "ab"]),
    ],
)
def test_rare_behaviour_can_be_filtered_out_and_the_summary_says_so(option, traces):
    found = whymove.mine(Log.from_traces(["ab", "ab", "ac"]), QUICK, **option)
    assert found.log.traces() == list(map(tuple, traces))
    assert "Before the filters: 3 cases, 6 events" in str(found)


def test_each_option_reaches_its_miners_and_the_output_says_so(cli):
    log = log_file(*["abc"] * 40, "ac")
    plain = mined(cli, log)
    found = mined(cli, log, "--noise", "0.2", "--dependency-threshold", "0.99")
    same = [model["miner"] for model in found["models"] if model in plain["models"]]
    assert same == ["alpha", QUICK]
    assert found["options"]["heuristics"] == {"dependency_threshold": 0.99}
    filtered = whymove.mine(log, "inductive", noise=0.2)
    assert filtered.models["inductive"].replay.fits.tolist() == [True] * 40 + [False]
    assert "inductive: noise 0.2, by pm4py's infrequent variant" in str(filtered)


def test_a_views_own_noise_does_not_filter_the_inductive_net(games, monkeypatch):
    monkeypatch.delattr("mining.stock.discover")
    assert whymove.mine(games, "inductive").models["inductive"].replay.fits.all()


@pytest.mark.parametrize("source", [Log.from_traces(["ab"]), "red_episode.csv", "."])
def test_a_source_without_columns_refuses_their_options(data, source):
    with pytest.raises(ValueError, match="--lifecycle is for a CSV or XES event log"):
        whymove.mine(data / source if isinstance(source, str) else source, QUICK, lifecycle="all")


def test_a_data_frame_is_a_log_too():
    frame = pd.DataFrame({"Case ID": [7, 7], "step": ["b", "a"], "time": pd.to_datetime(["2021", "2020"])})
    assert whymove.mine(frame, QUICK, activity="step").log == Log.from_traces(["ab"], ["7"])


def test_pdn_games_are_mined_by_side_and_result_and_a_bad_one_is_named(games):
    found = whymove.mine(games, QUICK, view="direction", side="white", result="win")
    assert found.log == Log.from_traces([["9 down-left"]], ["3"])
    assert "Skipped game 2 'Bad'" in str(found)


@pytest.mark.parametrize("rules", ["english", "paper"])
@pytest.mark.parametrize("start", ["3v3", "12v12", "W:WK18,K19,30:BK3,K4,10"])
def test_recorded_games_give_the_move_table_of_the_games_played(start, rules):
    player = whymove.agent("random")
    played = [play_game(whymove.Position.start(start, rules), player, player, seed) for seed in range(10)]
    games = [
        Game(game.positions[0], tuple(str(at.last_move) for at in game.positions[1:]), game.outcome.result)
        for game in played
    ]
    Path("games.pdn").write_text("\n".join(map(format_game, games)))
    plain = move_table(
        row for number, game in enumerate(played, 1) for row in move_rows(number, game.positions)
    )
    pd.testing.assert_frame_equal(read_games_file("games.pdn").move_table(), plain)


def test_the_letter_case_of_options_makes_no_difference(games):
    options = {"side": "White", "result": "Win", "rules": "English", "engine": "Whymove"}
    lowered = {name: word.lower() for name, word in options.items()}
    assert whymove.mine(games, QUICK, **options).to_dict() == whymove.mine(games, QUICK, **lowered).to_dict()


def test_worker_processes_give_the_same_result(games, monkeypatch):
    alone = whymove.mine(games, ["alpha", QUICK])
    monkeypatch.setattr(run, "WORTH_WORKERS", 1)
    shared = whymove.mine(games, ["alpha", QUICK])
    assert shared.to_dict() == alone.to_dict()
    assert [path.read_bytes() for path in shared.save("a")] == [path.read_bytes() for path in alone.save("b")]


def test_a_users_own_view_is_mined(cli, games):
    Path("mine.py").write_text(
        "def takes(moves):\n    return (moves.captures > 0).map({True: 'x', False: '-'})"
    )
    found = mined(cli, games, "--miner", QUICK, "--view", "mine.py:takes", "--side", "both")
    assert (found["events"], found["activities"]) == (6, 2)
    assert whymove.mine(games, QUICK, view=lambda moves: moves["move"]).log.traces()[1] == ("9-13",)


@pytest.mark.usefixtures("unreported")
def test_a_study_is_mined_by_name_by_folder_and_from_its_files():
    options = {"iterations": "20", "games": 3, "rules": "paper", "views": "paper", "miners": QUICK}
    whymove.run_study(name="small", workers=0, **options)
    (setting,) = (path.parent for path in Path("logs/small").glob("*/moves.csv"))
    shutil.copy(setting / "moves.csv", "copy.csv")
    sources = [
        "small",
        f"small/{setting.name}",
        "logs/small",
        setting,
        setting / "moves.csv",
        setting / "games.pdn",
    ]
    for source in [*sources, "copy.csv"]:
        assert whymove.mine(source, QUICK).log == whymove.read_log(setting / "red.xes")
    intents = whymove.mine("copy.csv", QUICK, view="intent", rules="paper").log
    assert all(whymove.mine(source, QUICK, view="intent").log == intents for source in sources)


def played_table(game, count):
    """The bytes of a moves.csv of random games."""
    player = whymove.agent("random")
    games = [play_game(game.initial_state(), player, player, seed) for seed in range(count)]
    rows = [row for number, one in enumerate(games, start=1) for row in record.played_rows(number, one)]
    return record.csv_bytes([record.header(game, record.MOVES), *rows])


@pytest.mark.parametrize("rules", [None, "paper", Stones()], ids=str)
def test_a_copy_that_was_cut_short_is_refused(rules):
    whole = played_table(game_named(rules), 3)
    lines = whole.splitlines(keepends=True)
    last_game = whole.index(b"\n3,1,") + 1
    for size in random.Random(0).sample(range(last_game + 1, whole.rindex(b",", 0, whole.rindex(b","))), 12):
        Path("copy.csv").write_bytes(whole[:size])
        with pytest.raises(ValueError, match=r"cut short|a quote opens in row .* never closed"):
            whymove.mine("copy.csv", QUICK, rules=rules)
    openings = [lines[0], *(line for line in lines[1:] if int(line.split(b",")[1]) <= 3)]
    for kept, cases in (whole, 3), (whole.rstrip(), 3), (whole[:last_game], 2), (b"".join(openings), 3):
        Path("copy.csv").write_bytes(kept)
        assert len(whymove.mine("copy.csv", QUICK, rules=rules).log) == cases


def test_moves_that_were_saved_as_numbers_are_the_same_moves():
    Path("clean.csv").write_bytes(played_table(game_named("connect_four"), 2))
    pd.read_csv("clean.csv").astype({"move": float}).to_csv("saved.csv", index=False)
    clean, saved = (
        whymove.mine(name, QUICK, rules="connect_four").log for name in ("clean.csv", "saved.csv")
    )
    assert saved == clean


@pytest.mark.usefixtures("unreported")
def test_another_game_is_mined_from_its_study_its_games_and_its_move_table():
    options = {"agent": "random", "games": 4, "rules": "mancala", "views": "paper", "miners": QUICK}
    whymove.run_study(name="pits", workers=0, **options)
    setting = whymove.open_study("pits").setting()
    shutil.copy(setting.folder / "moves.csv", "copy.csv")
    second, moves = setting.study.game.sides[1], setting.move_table()
    expected = [tuple(rows["move"]) for _, rows in moves[moves["side"] == second].groupby("game")]
    Path("facts.py").write_text(
        "import whymove\n\n@whymove.event('first pit')\ndef first_pit(position, move):\n    return str(move) == '1'"
    )
    for source in "pits", setting.folder / "games.txt", "copy.csv", moves:
        given = {"side": second.upper(), "rules": "mancala"}
        assert whymove.mine(source, QUICK, view="move", **given).log.traces() == expected
        events = whymove.mine(source, QUICK, view="milestones", facts="facts.py", **given).log.traces()
        assert [trace.count("first pit") for trace in events] == [trace.count("1") for trace in expected]
    assert len(whymove.mine(setting.folder / "games.txt", QUICK).log) == 4
    for source, rules, cause in [
        ("copy.csv", None, "give it with --rules"),
        ("copy.csv", "english", "lacks it"),
        ("pits", "connect_four", "name their rules, mancala"),
    ]:
        with pytest.raises(ValueError, match=cause):
            whymove.mine(source, QUICK, rules=rules)


def test_a_move_table_that_a_spreadsheet_spoiled_is_refused(games):
    moves = move_table(move_rows(1, read_pdn(games).games[0].positions()))
    moves[::-1].astype({"piece": float}).replace("red", "Red").to_csv("moves.csv", sep=";", index=False)
    assert whymove.mine("moves.csv", QUICK).log == whymove.mine(moves, QUICK).log
    moves.replace("11-15", "Nov-15").to_csv("moves.csv", index=False)
    with pytest.raises(ValueError, match="row 2 has 'Nov-15' under 'move'"):
        whymove.mine("moves.csv")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.xes"], "no file, folder or study 'absent.xes'"),
        (["absent.csv", "--case", "id"], "absent.csv"),
        (["."], "holds no CSV"),
        (["header.csv"], "no events"),
        (["log.csv", "--miner", "fuzzy"], "unknown miner"),
        (["log.csv", "--engine", "prom"], "unknown engine"),
        (["log.csv", "--case", "id"], "no column 'id'"),
        (["log.csv", "--view", "intent"], "--view is for games"),
        (["log.csv", "--variants", "80"], "a share from 0 to 1"),
        (["log.csv", "--min-frequency", "1"], "filters leave none"),
        (["log.csv", "--date-order", "iso"], "date order is one of"),
        (["log.csv", "--net", "log.csv"], "log.csv"),
        (["log.csv", "--miner", "alpha", "--noise", "0.2"], "--noise would have no effect"),
        (
            ["log.csv", "--miner", "inductive", "--and-threshold", "0.2"],
            "--and-threshold would have no effect",
        ),
        (["log.csv", "--dependency-threshold", "90"], "--dependency-threshold is a number from 0 to 1"),
        (["log.csv", "--miner", QUICK, "--engine", "pm4py"], "--engine pm4py would have no effect"),
        (["log.csv", "--lifecycle", "start"], "--lifecycle would have no effect"),
        (["games.pdn", "--classifier", "id"], "--classifier is for a CSV or XES"),
        (["games.pdn", "--case", "id"], "CSV or XES"),
        (["log.csv", "--facts", "views.py"], "--facts is for games"),
        (["games.pdn", "--view", "nope"], "unknown view"),
        (["games.pdn", "--side", "blue"], "red, white or both"),
        (["games.pdn", "--result", "draw"], "no events"),
        (["games.pdn", "--rules", "paper"], "name their rules"),
        (["games.pdn", "--view", "views.py"], "FILE.py:FUNCTION"),
        (["games.pdn", "--view", "views.py:absent"], "has no function"),
        (["games.pdn", "--view", "views.py:broken"], "KeyError"),
    ],
)
def test_bad_input_gets_one_line(cli, games, arguments, cause):
    log_file("a", "b")
    Path("header.csv").write_text("case,activity,time\n")
    Path("views.py").write_text("def broken(moves): return moves['x']")
    done = cli("mine", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_the_page_of_games_opens_with_what_happens_and_an_activity_on_its_board(cli, games):
    page = mined(cli, games, "--view", "intent", "--miner", QUICK, "--export", "paper")["files"][-1]
    findings, fen, caption = opening(page)
    assert findings["The log"].startswith("It has 2 cases, 3 events")
    assert (fen, "red plays 11-15" in caption) == (read_pdn(games).games[0].start.fen(), True)
    assert Path("paper", f"{QUICK}.pdf").is_file()


def test_the_findings_name_the_usual_steps_and_the_activity_of_the_worst_games():
    log = Log.from_traces(["abd"] * 30 + ["acd"] * 10, outcomes=[1] * 30 + [0] * 10)
    findings = whymove.mine(log, QUICK).to_report().headlines
    assert "from \u201ca\u201d to \u201cb\u201d (30 times)" in findings["What usually happens"]
    assert "10 games with \u201cc\u201d score 0%, against 75%" in findings["Where it goes worst"]
