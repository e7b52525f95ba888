import re
import shlex
from base64 import b64decode
from dataclasses import replace
from pathlib import Path
from shutil import copytree

import pandas as pd
import pytest
from lxml import html

import whymove
from tests.reports import opening
from whymove.common.intervals import wilson
from whymove.experiments.study.options import read_options
from whymove.experiments.study.report import pictures, report_job, sections
from whymove.experiments.study.report.recipe import recipe
from whymove.experiments.study.report.sentences import best_setting, sentences

ROOT = Path(__file__).parents[4]
OWN_AGENT = """
class First:
    def __init__(self, iterations=1):
        self.iterations = iterations

    def decide(self, position, seed):
        return position.legal_moves()[seed % self.iterations - 1]
"""
LEFTY = """
from random import Random

class Lefty:
    def __init__(self, iterations=1):
        self.iterations = iterations

    def decide(self, position, seed):
        moves, dice = position.legal_moves(), Random(seed)
        left = [move for move in moves if "left" in move.direction]
        return dice.choice(left if left and dice.random() < self.iterations / 10 else moves)
"""
QUICK = {"workers": 0, "games": 3, "views": "phases", "miners": "directly-follows"}


def parsed(findings):
    return html.fromstring(findings.report.read_bytes())


def section(findings, title):
    return parsed(findings).xpath("//section[h2=$title]", title=title)[0]


def rows(table):
    return [[cell.text_content() for cell in row] for row in table.xpath("tbody/tr")]


def test_the_report_opens_offline_with_every_part(findings, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(findings.report.as_uri())
    assert [url for url in asked if not url.startswith("data:")] == [findings.report.as_uri()]
    titles = ["Findings", "Habits", "What changed", "Results", "Nets", "Turning points", "Reproduce"]
    assert page.locator("h2").all_text_contents() == titles
    assert page.locator("img").evaluate_all("images => images.map(one => one.naturalWidth > 0)") == [True]
    page.get_by_role("button", name="Zoom in").first.click()
    assert page.locator(".zoomed").count() == 1
    opened = opening(findings.report).findings
    assert [topic.split()[0] for topic in opened] == ["The", "How", "Where", "What"]
    assert not re.search(r"i\d+-s|iterations=", " ".join([*opened, *opened.values()]))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert str(findings.study.folder.parent.parent) not in findings.report.read_text("utf-8")


def test_the_figures_are_those_of_the_files(full):
    findings, study = full, full.study
    results, quality = (pd.read_csv(study.folder / f"{name}.csv") for name in ("results", "quality"))
    [table] = map(rows, section(findings, "Results").iter("table"))
    plain = [whymove.habits(setting).games.blunders.blunders for setting in study.settings]
    assert [int(row[6]) for row in table] == plain
    solved = replace(findings, results=findings.results.assign(covered_moves=findings.results["moves"]))
    [table] = map(rows, html.fromstring(solved.to_report().html()).xpath("//section[h2='Results']//table"))
    counts = results[["red_wins", "draws", "white_wins", "critical_moves", "blunders"]]
    assert [[int(row[place]) for place in (2, 3, 4, 6, 7)] for row in table] == counts.to_numpy().tolist()
    rates = results[["blunder_rate", "blunder_rate_low", "blunder_rate_high"]].to_numpy()
    assert [row[-1] for row in table] == ["{:.1%} {:.1%} to {:.1%}".format(*rate) for rate in rates]
    for iterations, models in quality.groupby("iterations"):
        [table] = parsed(findings).xpath(
            "//details[summary=$title]/figure[1]//table",
            title=f"Every model at {iterations} iterations",
        )
        wanted = models[["view", "miner", "side", "fitness", "held_out_precision"]].to_numpy()
        assert [[*row[:3], row[5], row[9]] for row in rows(table)] == [
            [*row[:3], *(f"{figure:.3f}".replace("nan", "\u2013") for figure in row[3:])] for row in wanted
        ]
    plots = {b64decode(source.partition(",")[2]) for source in parsed(findings).xpath("//img/@src")}
    assert plots == {path.read_bytes() for path in study.figures.glob("*.svg") if path.stem != "blunders"}


@pytest.mark.usefixtures("undrawn")
def test_a_planted_habit_and_its_change_lead_with_boards_that_show_them():
    Path("lefty.py").write_text(LEFTY)
    found = whymove.run_study(agent="lefty.py:Lefty", iterations="1,9", games=40, workers=0)
    printed = " ".join(str(found).split())
    for title, entry in (
        ("Habits", found.habits["i9"]["habits"][0]),
        ("What changed", found.changes["iterations"]["differences"][0]),
    ):
        assert "left" in entry["text"] or "right" in entry["text"]
        assert entry["text"] in printed
        assert entry["text"] in section(found, title).text_content()
    assert section(found, "Habits").find_class("zoom")
    boards = section(found, "Habits").xpath("div[1]/figure")
    assert len(boards) == 3
    for board in boards:
        caption = board.find("figcaption").text_content()
        game, ply, played, other = re.fullmatch(r"Game (\d+), ply (\d+): (\S+), not (\S+)", caption).groups()
        position = found.study.setting().ply(int(game), int(ply)).position
        assert board.findtext("svg/title").endswith(position.fen())
        assert ["left" in position.parse_move(move).direction for move in (played, other)] == [True, False]


def test_a_turning_points_command_gives_its_answer(copied, findings, cli):
    answers = section(findings, "Turning points").xpath("article")
    assert len(answers) >= 3
    assert any(answer.findtext("h3").endswith("a mistake") for answer in answers)
    for answer in answers:
        printed = " ".join(cli(*shlex.split(answer.findtext(".//code"))[1:], "--budget", 0).stdout.split())
        claims = (claim.text_content().rpartition(" ")[0] for claim in answer.iter("p"))  # less its source
        assert all(claim in printed for claim in claims)


def test_it_is_written_again_only_when_something_in_it_changed(copied, findings):
    here = replace(findings, study=copied)
    assert report_job(here).is_done()
    assert not report_job(replace(here, quality=here.quality.head(1))).is_done()
    with (copied.figures / "results.svg").open("a") as plot:
        plot.write("\n")
    assert not report_job(here).is_done()


def test_pictures_and_tables_past_the_limits_are_named_and_left_out(full, monkeypatch):
    monkeypatch.setattr(pictures, "ROOM", 40_000)
    monkeypatch.setattr(sections, "DETAILED_SETTINGS", 1)
    copytree(full.study.folder.parent.parent, ".", dirs_exist_ok=True)
    here = replace(full, study=whymove.open_study("small"))
    report_job(here)()
    shown = pictures.Pictures.of(here)
    assert (
        25_000
        < sum(len(svg or "") for svg in [*shown.plots.values(), *shown.models.values(), *shown.nets.values()])
        <= 40_000
    )
    text = parsed(here).text_content()
    assert "quality-iterations.svg, beside this report, is too large" in text
    assert "quality.csv holds these and 1 more setting." in text
    assert f"The report draws {len(section(here, 'Nets').find_class('zoom'))} net" in text


@pytest.mark.parametrize(
    "options",
    [
        {"agent": "random", "opponent": "greedy", "side": "white", "rules": "paper", "name": "it is+1"},
        {"agent": "hybrid:exploration=0.5", "iterations": 3, "start": "W:WK31,22:B9,K1", "seed": -3},
        {"agent": "random", "start": "B:W15:B10", "games": 1},
        {"agent": "my bot.py:First", "iterations": "1,2", "games": 1, "start": "B:W27,28:B14,15"},
    ],
)
def test_the_command_reproduces_the_report(options, cli, undrawn):
    Path("my bot.py").write_text(OWN_AGENT)
    first = whymove.run_study(out="first", **QUICK | options)
    for line in section(first, "Reproduce").findtext("pre/code").splitlines():
        assert cli(*shlex.split(line)[1:], "--workers", 0).returncode == 0
    assert Path("figures", first.study.name, "report.html").read_bytes() == first.report.read_bytes()
    assert not re.search(
        r"\b(nan|None|NA)\b", " ".join(parsed(first).xpath("//main//text()")).replace("None of", "")
    )


@pytest.mark.parametrize(
    ("source", "options", "begins"),
    [
        ("paper", {}, "whymove study paper --name"),
        ("trials", {"games": 7}, "whymove study trials --games 7 --name"),
        (
            "paper",
            {"agent": "hybrid", "opponent": "uct"},
            "whymove study paper --agent hybrid --opponent uct",
        ),
        (None, {"trial": [{"iterations": [5, 9]}, {"minimax_depth": 1}]}, "whymove study settings.toml"),
    ],
)
def test_the_command_gives_the_same_plan_for_trials(findings, source, options, begins):
    plan = read_options(source, options).plan()
    preparation, command = recipe(replace(findings, study=replace(findings.study, plan=plan)))
    assert command.startswith(begins)
    Path("settings.toml").write_text("".join(getattr(block, "text", "") for block in preparation))
    _, _, source, *flags = shlex.split(command)
    given = {flag[2:]: value for flag, value in zip(flags[::2], flags[1::2], strict=True)}
    assert read_options(source, given).plan() == plan


@pytest.mark.usefixtures("undrawn")
def test_the_stored_study_gets_a_report_under_any_name(tmp_path):
    name = "<b>&'x"
    copytree(ROOT / "logs" / "sample", tmp_path / "logs" / name)
    found = whymove.run_study(name, workers=0, views="phases", miners="inductive")
    assert parsed(found).findtext(".//h1") == f"Study {name}"
    assert parsed(found).find(".//b") is None
    (command,) = section(found, "Reproduce").findtext("pre/code").splitlines()
    assert command.endswith("--view paper,phases --miner inductive")
    # Its stored verdicts knew no draw rules, so they are made again, from the tables that are here.
    assert list(found.results["table_pieces"]) == [4]
    solved = replace(found, results=found.results.assign(table_pieces=6))
    assert recipe(solved)[1].startswith("whymove solve\n")


@pytest.mark.parametrize(
    ("weak", "strong", "lead", "change"),
    [
        ((0, 4, 0), (4, 0, 0), "Neither side is clearly ahead", "is lower"),
        ((30, 50, 20), (22, 60, 18), "Neither side is clearly ahead", "shows no clear change"),
        ((30, 50, 20), (2, 78, 20), "So white wins more often", "is higher"),
    ],
)
def test_a_difference_is_stated_only_if_the_intervals_show_it(findings, weak, strong, lead, change):
    results = findings.results.assign(games=sum(weak))
    for name, counts in zip(["red_wins", "draws", "white_wins"], zip(weak, strong, strict=True), strict=True):
        results[name] = counts
        shares = [wilson(count, sum(weak)) for count in counts]
        results[[f"{name}_share{end}" for end in ("", "_low", "_high")]] = shares
    text = " ".join(sentences(replace(findings, results=results)))
    assert lead in text
    assert f"the share of draws {change}" in text


@pytest.mark.parametrize(
    ("weak", "strong", "said"),
    [
        (50, 5, "does best at 12 iterations. It"),
        (5, 50, "does best at 4 iterations. It"),
        (9, 7, "No setting is clearly best"),
        (0, 0, "No setting is best: at each"),
    ],
)
def test_a_setting_is_called_best_only_if_the_intervals_show_it(findings, weak, strong, said):
    results = findings.results.assign(covered_moves=findings.results["moves"])
    results[["blunder_rate", "blunder_rate_low", "blunder_rate_high"]] = [
        wilson(weak, 500),
        wilson(strong, 500),
    ]
    assert said in best_setting(replace(findings, results=results))


def test_a_rate_over_the_endings_alone_ranks_no_setting(findings):
    results = findings.results.copy()
    assert (results["covered_moves"] < results["moves"]).all()
    results[["blunder_rate", "blunder_rate_low", "blunder_rate_high"]] = [wilson(5, 500), wilson(50, 500)]
    changed = replace(findings, results=results)
    for name, count in zip(results["setting"], (90, 3), strict=True):
        changed.habits[name]["blunders"] = {"blunders": count, "choices": 10_000}
    assert "best at 12 iterations. It makes a plain blunder in 0.03% of its choices" in best_setting(changed)
    assert "the blunder rate is lower" in " ".join(sentences(changed))
    assert "iterations=12, the blunder rate falls from 0.9% to 0.03%." in " ".join(str(changed).split())


def test_against_an_opponent_the_settings_are_ranked_by_their_score(findings):
    study = replace(findings.study, plan=replace(findings.study.plan, sides=["white"]))
    results = findings.results.assign(games=100, white_wins=[80, 10], draws=[10, 20])
    said = best_setting(replace(findings, study=study, results=results))
    assert (
        "best at 4 iterations. It takes 85.0% of the points against hybrid, compared with 20.0% at 12" in said
    )
