"""The page in Chromium. The `page` fixture fails a test on any error in the console."""

import json
import re
import shlex
import shutil
from dataclasses import replace
from threading import Event

import pandas as pd
import pytest
from playwright.sync_api import expect

import whymove
from checkers.pdn import parse_pdn, with_variations
from mining.views import View
from search.simple import RandomAgent
from tests.whymove.web.driving import (
    click,
    copied,
    drag,
    expect_moves,
    expect_stage,
    load,
    middle,
    occupied,
    square,
)
from whymove.games.checkers.views import VIEWS

TRAP = "B:W17,19:B6,11"
TWO_WAYS = "B:W14,15,22,23:B10"  # 10x17x26 and 10x19x26
HOSTILE = "<img src=x onerror=alert(1)>"


def refuse_once(page, path):
    """Inside the page, since the browser would log a real refusal as an error."""
    script = """(refused) => {
      const real = fetch;
      window.fetch = async (path, request) => {
        if (path !== refused) return real(path, request);
        window.fetch = real;
        return Response.json({ error: "it broke" }, { status: 400 });
      };
    }"""
    page.evaluate(script, path)


def hold_back(page, path):
    """The replies to a path reach the page only after its `letThrough()`. Its `held` counts those that wait."""
    script = """(slow) => {
      const [real, gate] = [fetch, new Promise((resolve) => (window.letThrough = resolve))];
      window.held = 0;
      window.fetch = async (path, request) => {
        const reply = await real(path, request);
        if (path !== slow) return reply;
        const content = await reply.json();
        window.held += 1;
        await gate;
        return { ok: reply.ok, json: async () => content };
      };
    }"""
    page.evaluate(script, path)


def test_a_whole_game_is_played_against_the_agent(visit):
    position, plies = whymove.Position.from_fen("B:W21,23,24:B10"), 0
    page = visit(f"fen={position.fen()}&you=red&agent=hybrid:iterations=300&panel=maps")
    while not position.outcome():
        if position.side == "red":
            expect(page.locator("#status")).to_have_text("Red to move")
            assert occupied(page) == set(position.pieces())
            # Whatever can be taken is offered, so that the game is short.
            move = max(
                position.legal_moves(), key=lambda m: any(r.captured for r in position.play(m).legal_moves())
            )
            click(page, *move.path)
        plies += 1
        position = position.play(page.inner_text(f'#moves [data-ply="{plies}"]').split()[-1])
    expect(page.locator("#status")).to_have_text("White has won")
    expect(page.locator("#place")).to_contain_text("This game is at loss")

    page.click("#undo")
    expect(page.locator("#moves button")).to_have_count(plies - 2)
    expect(page.locator("#status")).to_have_text("Red to move")


def test_as_white_the_board_turns_and_the_agent_begins(visit):
    page = visit()
    page.select_option("#you", "white")
    expect(page.locator("#status")).to_have_text("White to move")
    assert middle(page, 32)[1] > middle(page, 1)[1]
    drag(page, 32, 28)
    expect_moves(page, "", "32-28", "")

    for key in "ArrowLeft", "ArrowLeft":
        page.keyboard.press(key)
    square(page, 32).focus()
    page.keyboard.press("Enter")
    square(page, 28).press("Enter")  # the same move again is answered again, and the focus stays on the board
    expect(page.locator("#moves [aria-current]")).to_have_attribute("data-ply", "3")
    expect(page.locator("#board .movable").first).to_be_focused()


def test_a_multi_jump_is_made_by_click_drag_or_keyboard(visit):
    page = visit(f"fen={TWO_WAYS}")

    def expect_only(move):
        expect_moves(page, move)
        page.click("#undo")
        expect_moves(page)

    click(page, 10, 26)
    expect(page.locator("#problem")).to_contain_text("10x17x26 or 10x19x26")
    click(page, 19, 26)
    expect_only("10x19x26")
    drag(page, 10, 17)
    expect(page.locator("#board .jumped")).to_have_attribute("data-on", "14")
    drag(page, 17, 26)
    expect_only("10x17x26")
    drag(page, 10, 1)
    assert occupied(page) == {10, 14, 15, 22, 23}

    page.focus("#show-paste")
    for key in "Tab", "Enter", "Tab", "Enter", "Enter":
        page.keyboard.press(key)
    expect_only("10x19x26")
    page.keyboard.type("t10x17x26\n")
    expect_moves(page, "10x17x26")

    visit("fen=B:W14,22,32:B10")
    expect_moves(page)
    drag(page, 10, 26)
    expect_moves(page, "10x17x26")
    visit("fen=B:W14,15,22,23,32:BK10")  # a king may go round to where it began
    expect_moves(page)
    click(page, 10, 19, 26, 17, 10)
    expect_moves(page, "10x19x26x17x10")


def test_each_question_is_answered_and_its_lines_are_shown(visit):
    page = visit(f"fen={TRAP}")
    heading, lead = page.locator("#answer h2"), page.locator(".claim.lead")
    expect(heading).to_have_text("Why 6-10?")
    expect(lead).to_contain_text("the only move that holds the draw")
    expect(page.locator('.arrow.nothing[data-move="6-10"]')).to_have_attribute("opacity", "1")
    expect(page.locator(".arrow.result")).to_have_count(3)

    page.click('.badge[data-move="11-15"]')
    expect(heading).to_have_text("Why not 11-15?")
    expect(lead).to_contain_text("19x10x1 takes both your men")
    page.click('#candidates [data-move="6-10"]')
    page.click('#candidates [data-move="11-15"]')
    expect(heading).to_have_text("Why not 11-15?")
    expect_stage(page)
    page.hover(".claim.lead .text")
    expect(page.locator("#board .badge")).to_have_text(["1", "2"])
    assert page.locator("#board .arrow.move").count() == page.locator("#board .arrow.reply").count() == 1
    lead.get_by_role("button", name="19x10x1").hover()
    assert occupied(page) == {1, 17}
    page.mouse.move(0, 0)
    assert occupied(page) == {6, 11, 17, 19}

    page.keyboard.press("x")
    expect(heading).to_have_text("What next?")
    page.locator(".claim.branch button").nth(1).click()
    expect_moves(page, "6-10", "")

    visit("fen=12v12")
    expect(page.locator("#board .arrow:is(.nothing, .little)")).to_have_count(7)
    assert all(float(arrow.get_attribute("opacity")) < 0.7 for arrow in page.locator("#board .arrow").all())


def test_searches_that_are_no_longer_wanted_hold_up_no_answer(visit, monkeypatch):
    finish, decide = Event(), RandomAgent._decide
    monkeypatch.setattr(RandomAgent, "_decide", lambda *asked: finish.wait(120) and decide(*asked))
    try:
        page = visit(f"fen={TRAP}&agent=random&seed=4242")
        page.keyboard.type("xw")
        page.select_option("#agent", "greedy")
        expect(page.locator(".credit")).to_contain_text("greedy")
    finally:
        finish.set()


@pytest.mark.parametrize("path, part", [("api/ask", "#candidates"), ("api/prediction", ".here")])
def test_buttons_about_the_position_before_are_disabled(visit, path, part):
    page = visit("fen=12v12&agent=greedy")
    first = page.locator(f"{part} button").first
    expect(first).to_be_enabled()
    hold_back(page, path)
    click(page, 11, 15)
    expect_moves(page, "11-15")
    expect(first).to_be_disabled()
    first.click(force=True)
    expect(page.locator('[data-question="why"]')).to_have_attribute("aria-pressed", "true")
    page.evaluate("letThrough()")
    first.click()
    expect(page.locator("#answer h2")).to_have_text(re.compile(r"Why not 2\d-"))


@pytest.mark.parametrize(
    "path, pressed, place",
    [
        ("api/verdicts", '#candidates [data-move="22-18"]', "asked=22-18"),
        ("api/review", '[data-ply="1"]', "ply=1"),
    ],
)
def test_a_reply_that_comes_during_a_click_does_not_swallow_it(visit, path, pressed, place):
    page = visit("fen=12v12&moves=12-16,21-17&agent=greedy")
    expect_stage(page)
    hold_back(page, path)
    click(page, 16, 20)
    expect_moves(page, "12-16", "21-17", "16-20")
    page.wait_for_function("() => held")
    page.evaluate("addEventListener('mousedown', letThrough)")
    page.click(pressed, delay=50)
    expect(page).to_have_url(re.compile(place))


def test_an_agent_that_fails_is_no_dead_end(visit):
    page = visit(f"fen={TRAP}&agent=greedy")
    refuse_once(page, "api/move")
    page.select_option("#you", "white")
    expect(page.locator("#answer")).to_contain_text("It broke. Move for it")
    page.click("#agent-moves")
    expect_moves(page, "")

    page.get_by_role("button", name="Human study").click()
    refuse_once(page, "api/trial/step")
    page.select_option("#trial-side", "white")
    page.fill("#participant", "P1")
    page.get_by_role("button", name="Start a game").click()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#status")).to_have_text("White to move")


def test_a_logged_game_is_stepped_through_and_each_position_has_an_address(visit):
    page, setting = visit(), whymove.open_study("sample").setting()
    page.fill("#game-number", "3")
    page.keyboard.press("Enter")
    expect(page.locator("#moves button")).to_have_count(len(setting.moves(3)))
    for key in "End", "Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft":
        page.keyboard.press(key)
    expect(page).to_have_url(re.compile("game=3&ply=2$"))
    page.reload()
    expect(page.locator("#answer h2")).to_have_text(f"Why {setting.moves(3)[2]}?")
    expect(page.locator(".credit")).to_contain_text("game 3, ply 3")
    position = setting.ply(3, 3).position
    assert occupied(page) == set(position.pieces())

    other = next(move for move in position.legal_moves() if str(move) != setting.moves(3)[2])
    click(page, *other.path)
    expect(page).to_have_url(re.compile(f"moves={','.join(setting.moves(3)[:2])},{other}$"))
    page.go_back()
    expect(page.locator("#moves [data-ply]")).to_have_count(len(setting.moves(3)))
    expect(page.locator(".credit")).to_contain_text("game 3, ply 3")
    expect(page.locator(".variation")).to_contain_text(str(other))

    visit("fen=nonsense")
    expect(page.locator("#problem")).to_contain_text("nonsense")


def test_nothing_destroys_a_loaded_game(visit):
    page, moves = visit("agent=greedy"), ("11-15", "23-19", "8-11")
    load(page, '[Black "Ann"]\n[White "Bo"]\n{First} 1. 11-15! {Old} 23-19 2. 8-11 {Resigns (too soon)} 1-0')
    expect_moves(page, *moves)
    (original,), _ = parse_pdn(copied(page))
    assert (original.tags["White"], original.result, original.marks) == ("Bo", "1-0", {1: "!"})
    assert original.comments == {0: "First", 1: "Old", 3: "Resigns (too soon)"}

    page.keyboard.press("End")
    page.keyboard.press("u")  # which takes nothing from the game itself
    expect(page.locator("#moves [aria-current]")).to_contain_text("23-19")
    page.keyboard.press("End")
    click(page, 22, 17)
    expect_moves(page, *moves, "22-17")
    page.click('#moves [data-ply="1"]')
    expect(page.locator("#leave-side-line")).to_be_hidden()
    page.click('#candidates [data-move="22-18"]')
    page.get_by_role("button", name="Play 22-18").click()
    expect(page).to_have_url(re.compile("moves=11-15,22-18&"))
    page.reload()
    expect_moves(page, "11-15", "22-18")
    back, typed = (page.locator(part).bounding_box() for part in ("#leave-side-line", "#typed"))
    assert abs(back["y"] - typed["y"]) < 3  # a second row would crowd out the moves
    expect(page.locator("#absent-agent")).to_be_hidden()
    page.click("#leave-side-line")
    expect(page).to_have_url(re.compile("8-11&ply=1"))
    page.click("text=New game")
    expect(page).to_have_url(re.compile("you=red"))
    page.go_back()
    expect_moves(page, *moves)

    whole = copied(page)
    assert "23-19 (1... 22-18) 2. 8-11 {Resigns (too soon)} (2. 8-11 22-17) 1-0" in " ".join(whole.split())
    assert replace(with_variations(parse_pdn(whole).games[0]), variations=()) == original
    load(page, whole)
    expect(page.locator(".variation")).to_have_count(2)
    assert copied(page) == whole


def test_the_controls_agree_with_what_is_shown(visit, sample):
    other = shutil.copytree(sample.parent, sample.parent.with_name("other"))
    stored = json.loads((other / "study.json").read_text()) | {"sides": ["white"]}
    (other / "study.json").write_text(json.dumps(stored))
    page = visit("study=sample&game=3&ply=2&agent=greedy")
    page.select_option("#study", "other/i20-s30-m3")
    expect(page.locator("#moves")).to_have_text("No moves yet.")
    expect(page.locator("#side")).to_have_value("white")
    expect(page.locator("#side option")).to_have_text(["red, the opponent", "white"])

    page.select_option("#start-from", label="3v3, paper's rules")
    page.select_option("#you", "white")
    page.click("text=New game")
    expect(page.locator("#status")).to_have_text("White to move (paper rules)")
    load(page, "B:W15,32:B1,11")
    expect(page.locator("#status")).to_have_text("Red to move")
    click(page, 1)
    expect(page.locator("#problem")).to_contain_text("A capture is forced: 11x18")
    page.keyboard.press("a")
    expect(page).to_have_url(re.compile("flipped=true&arrows=false"))
    page.reload()
    expect(page.locator("#hints")).not_to_be_checked()
    assert middle(page, 32)[1] > middle(page, 1)[1]
    page.click("text=New game")
    expect(page.locator("#you")).to_have_value("white")
    expect_moves(page, "")

    page.select_option("#study", "sample/i20-s30-m3")
    page.click("[data-panel=maps]")
    page.select_option("#side", "white")
    page.click("#enlarge")
    page.locator("#net [aria-label=behind]").press("Enter")
    expect(page.locator("#examples")).to_contain_text("by moves of red, the other side")
    page.locator("#examples .examples button").first.click()
    expect(page.locator("#tags")).to_contain_text("of sample")
    assert page.evaluate("document.fullscreenElement") is None

    page.get_by_role("button", name="Human study").click()
    page.fill("#participant", "P1")
    page.dblclick("#trial-start")
    expect(page.locator("#resign")).to_be_visible()
    page.select_option("#study", "other/i20-s30-m3")
    expect(page.locator("#problem")).to_contain_text("finish or resign it first")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#resign")
    expect(page.locator("#trial-outcome")).to_contain_text("does not count")
    assert len(list((sample / "human" / "games").glob("*.json"))) == 1


def test_the_graph_jumps_from_mistake_to_mistake(visit, data):
    page, (review,) = visit(), whymove.review_games(data / "episode.pdn").games
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", (data / "episode.pdn").read_text())
    page.keyboard.press("ControlOrMeta+v")
    expect(page.locator("#graph circle")).to_have_count(len(review.turning_points))
    for mistake in review.turning_points:
        page.click("#next-mistake")
        expect(page.locator("#answer h2")).to_have_text(f"Why not {mistake.move}?")
        assert occupied(page) == set(mistake.position.pieces())
        expect(page.locator("#review-summary")).to_contain_text(f"Better is {mistake.better}.")
        expect(page.locator("#answer")).to_contain_text(mistake.better)
    expect(page.locator("#next-mistake")).to_be_disabled()


def test_the_model_follows_the_sliders_and_the_game(visit):
    page = visit("fen=3v3&view=direction")
    boxes, arrows, coverage = (
        page.locator("#net [role=button]"),
        page.locator("#net .edge"),
        page.locator("#coverage"),
    )
    expect(page.locator("#net .current")).to_have_text("start")
    expect(coverage).to_contain_text("100% of events")
    click(page, 11, 16)
    expect(page.locator("#net .current")).to_contain_text("2 up-left")

    few = coverage.inner_text()
    page.fill("#paths", "60")
    expect(arrows).to_have_count(60)
    assert int(re.findall("[0-9]+", coverage.inner_text())[1]) > int(re.findall("[0-9]+", few)[1])
    page.focus("#activities")
    for key in "Home", "ArrowRight", "ArrowRight":
        page.keyboard.press(key)
    expect(boxes).to_have_count(3)
    expect(coverage).not_to_contain_text("100%")
    expect(page).to_have_url(re.compile("activities=3&paths=60"))

    page.select_option("#miner", "inductive")
    page.select_option("#view", "intent")
    page.fill("#activities", "7")
    expect(boxes).to_have_count(7)
    expect(page.locator('#net .current[data-id^="p"]').first).to_be_visible()
    page.press("#net [aria-label=capture]", "Enter")
    expect(page.locator("#examples li").first).to_contain_text("The move is forced.")
    page.locator("#examples .examples button").first.click()
    expect(page.locator("#answer h2")).to_have_text(re.compile("Why [0-9]+x"))


def test_the_human_study_saves_a_log_that_mine_takes(visit, sample, cli, monkeypatch):
    monkeypatch.setattr(
        "whymove.records.study.Setting.check_whole", lambda _: None
    )  # its games had another start
    stored = json.loads((sample.parent / "study.json").read_text()) | {"start": "B:W28,29,30,31,32:B15"}
    stored["versions"]["whymove"] = whymove.__version__  # or its games would be replayed as a check
    (sample.parent / "study.json").write_text(json.dumps(stored))  # so that the game is short
    page, followed, advised = visit(), 0, 0
    page.get_by_role("button", name="Human study").click()
    page.fill("#participant", "P1")
    page.get_by_role("button", name="Start a game").click()
    while page.wait_for_selector("#advice[aria-busy=false]:visible, #trial-outcome h2").get_attribute("id"):
        for part in "#questions", "#graph", "#undo", "#mined":
            assert page.is_hidden(part)
        (saved,) = (sample / "human" / "games").glob("*.json")
        moves = json.loads(saved.read_text())["moves"]
        legal = whymove.locate(stored["start"], moves, study=None).position.legal_moves()
        advice = page.inner_text("#advice h2").split()[-1]
        advised += len(legal) > 1
        followed += len(legal) > 1 and str(legal[0]) == advice
        with page.expect_response("**/trial/step"):
            click(page, *legal[0].path)
        page.wait_for_selector(f'#board .piece.red[data-on="{legal[0].path[0]}"]', state="detached")
        page.wait_for_selector(f'#board .square.movable[data-square="{legal[0].path[0]}"]', state="detached")

    expect(page.locator("#trial-outcome")).to_contain_text(
        f"followed the advice in {followed} of {advised} choice"
    )
    (game,) = pd.read_csv(sample / "human" / "games.csv").itertuples()
    assert (game.participant, game.followed, game.advised) == ("P1", followed, advised) and advised
    _, *command = page.inner_text("#trial-results code").split()
    mined = json.loads(cli(*command, "--miner", "directly-follows", "--json").stdout)
    assert (mined["cases"], mined["events"]) == (1, (game.plies + 1) // 2 + 1)


def test_users_text_stays_text(visit, sample, monkeypatch):
    monkeypatch.setitem(VIEWS, "own", View("own", lambda moves: moves["intent"] + HOSTILE, about=HOSTILE))
    rules = json.loads((sample / "rules.json").read_text())
    for rule in rules["rules"]:
        rule["move"][0]["words"] = HOSTILE
    (sample / "rules.json").write_text(json.dumps(rules))
    study = sample.parent.rename(sample.parent.with_name(HOSTILE))

    page = visit("view=own")
    expect(page.locator("#study")).to_contain_text(HOSTILE)
    expect(page.locator("#answer")).to_contain_text(HOSTILE)
    page.get_by_role("button", name=f"wait{HOSTILE}").click()
    expect(page.locator("#examples h2")).to_have_text(f"wait{HOSTILE}")
    expect(page.locator("#examples ul")).to_contain_text(HOSTILE)
    page.keyboard.press("Escape")

    game = f'[Event "{HOSTILE}"]\n[Black "{HOSTILE}"]\n1. 11-15 {{{HOSTILE}}} '
    load(page, f"{game}*\n\n{game}11-15 *")
    expect(page.locator("#paste-problems")).to_contain_text(HOSTILE)
    page.locator("#paste-games button", has_text=HOSTILE).click()
    expect(page.locator("#tags")).to_contain_text(HOSTILE)
    expect(page.locator(".comment")).to_have_text(HOSTILE)
    assert page.locator("img").count() == 1  # the logo

    address = page.url
    page.goto("about:blank")  # or a late request reads the plan while it is being rewritten
    plan = json.loads((study / "study.json").read_text())
    plan["settings"][0]["agents"] = dict.fromkeys(["red", "white"], own := f"{HOSTILE}.py:Mine")
    (study / "study.json").write_text(json.dumps(plan))
    page.goto(address)
    expect(page.locator("#absent-agent")).to_be_visible()
    assert shlex.split(page.inner_text("#absent-agent code")) == ["--agent", own]


def test_on_a_phone_without_study_or_tables_it_says_what_to_do(start, page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    page.goto(str(start().base_url))
    expect(page.locator("#no-tables")).to_be_visible()
    expect(page.locator("#no-tables")).to_contain_text("whymove solve")
    expect(page.locator("#mined").get_by_text("whymove study")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    click(page, 11, 15)
    expect_moves(page, "11-15", "")
    expect(page.locator("#questions")).to_have_css("background-color", "rgb(28, 36, 44)")
    for action in (
        lambda: page.click("text=New game"),
        lambda: load(page, f'[FEN "{TRAP}"] 1. 11-15 19x10x1 0-1'),
        lambda: page.click("#next-mistake"),
        lambda: page.click("#claims .line button"),
    ):
        page.locator("#mined").scroll_into_view_if_needed()
        action()
        expect(page.locator("#board")).to_be_in_viewport(ratio=0.99)
    page.get_by_role("button", name="Human study").click()
    expect(page.locator("#trial").get_by_text("whymove study")).to_be_visible()
    page.goto("about:blank")
