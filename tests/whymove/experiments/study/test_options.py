from pathlib import Path

import pytest

import whymove
from whymove.experiments.study.options import read_options

FILE = """\
# Dépth
games = 20
opponent = "greedy"
side = "white"
iterations = [100, 200]
simulation_depth = 10
"""


def names(source=None, **given):
    return [lineup.name for lineup in read_options(source, given).plan().lineups]


def plan_of(content):
    Path("mine.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_options("mine.toml", {}).plan()


def test_the_papers_three_trials_have_seven_settings():
    assert names("paper") == names("trials")
    assert names("paper") == [
        "i1000-s30-m3",
        "i2000-s30-m3",
        "i3000-s10-m3",
        "i3000-s20-m3",
        "i3000-s30-m1",
        "i3000-s30-m2",
        "i3000-s30-m3",
    ]


def test_paper_keeps_the_papers_rules_and_agent_and_trials_takes_the_defaults():
    paper, trials = (read_options(preset, {}).plan() for preset in ("paper", "trials"))
    player = whymove.agent(paper.lineups[-1].agents["white"])
    assert (paper.rules, paper.games, player.textbook, player.objective) == ("paper", 100, True, "points")
    assert (trials.rules, trials.lineups[-1].agents["red"]) == ("english", whymove.agent("hybrid").spec)


def test_lists_make_a_full_grid_without_repeats():
    assert names(iterations="20, 10,20", minimax_depth=range(1, 3)) == [
        "i10-s30-m1",
        "i10-s30-m2",
        "i20-s30-m1",
        "i20-s30-m2",
    ]


def test_a_flag_replaces_its_parameter_in_every_trial():
    assert names("paper", iterations=50, minimax_depth=2) == ["i50-s10-m2", "i50-s20-m2", "i50-s30-m2"]


def test_the_quick_sweep_gives_way_to_any_choice_of_agent_or_parameter():
    assert len(names(games=5)) > 1
    assert names(minimax_depth=2) == ["i3000-s30-m2"]
    assert names(agent="random") == ["random"]
    assert names(agent=whymove.agent("uct:iterations=7")) == ["i7"]


def test_the_sweep_leaves_the_opponent_alone():
    plan = plan_of(FILE)
    assert (plan.games, plan.sides) == (20, ["white"])
    assert [lineup.agents["red"] for lineup in plan.lineups] == ["greedy", "greedy"]
    assert [whymove.agent(lineup.agents["white"]).iterations for lineup in plan.lineups] == [100, 200]


def test_trials_in_a_file_override_the_values_above_them():
    plan = plan_of("iterations = 5\n[[trial]]\nminimax_depth = [1, 2]\n[[trial]]\niterations = 9\n")
    assert [lineup.name for lineup in plan.lineups] == ["i5-s30-m1", "i5-s30-m2", "i9-s30-m3"]


@pytest.mark.parametrize(
    "saved",
    [
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.encode("cp1252"),
        FILE.replace("\n", "\r\n"),
        FILE.replace(" ", "\N{NO-BREAK SPACE}"),
        FILE.replace("simulation_depth", "Simulation-Depth").replace("white", "White"),
        FILE.replace("[100, 200]", '"100,200"').replace("= 20", '= "20"'),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_plan(saved):
    assert plan_of(saved) == plan_of(FILE)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it sets nothing"),
        ("iteration = 5", "did you mean iterations?"),
        ("games = 0", "games: should be greater than or equal to 1"),
        ("games = true", "games: should be a valid integer"),
        ("games = 2.5", "games: should be a valid integer"),
        ("games = ", "mine.toml: Invalid value"),
        ("games = 2\nGames = 3", "games is given twice"),
        ("iterations = []", "iterations: .*at least 1"),
        ("iterations = [0]", "iterations must be from 1"),
        ("[[trial]]\ngames = 3", "put games above the first"),
        ("agent = 'random'\niterations = 5", "random has no option 'iterations'"),
        ("agent = 'hybrid:iterations=9'\niterations = 5", "iterations is swept"),
        ("side = 'white'", "side needs an opponent"),
        ("start = '4v4'", "unknown start '4v4'"),
        ("start = 'B:W1:B'", "bad FEN"),
        ("start = 'B:W18:B'", "nothing to play"),
        ("rules = 'italian'", "unknown rules"),
        (f"iterations = {list(range(1, 99))}\nsimulation_depth = {list(range(99))}", "9,702 settings"),
        pytest.param("games = " + "[" * 5000, "nested too deeply", id="deep"),
        pytest.param("#" * 200_000, "at most 100,000 bytes", id="large"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(ValueError, match=cause):
        plan_of(content)
