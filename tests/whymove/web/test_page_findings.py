"""What the page shows of habits, differences and reasons, and of other games than checkers, in Chromium."""

import json
import re
import shutil
from queue import SimpleQueue

import pytest
from playwright.sync_api import expect

import whymove
from mining.behaviour import Behaviour, Habit, Term
from mining.behaviour.model import Place, Transition
from search.interrupts import cancellation, stop_if_cancelled
from search.simple import RandomAgent
from tests import shortcuts
from tests.tiny import Stones
from tests.whymove.web.driving import copied, expect_moves, expect_stage, load
from whymove.runs.play import seed_of_ply

# The smallest text in sight within an element, in pixels, after all scaling.
SMALLEST = """(element) => Math.min(...[...element.querySelectorAll("text")]
  .filter((text) => text.textContent.trim() && text.checkVisibility())
  .map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""
# Whether no box of the process map lies before its start, along an axis.
BEGINS_AT_START = """(axis) => {
  const [start, ...boxes] = ["[data-id=start]", "[role=button]"].flatMap((kind) =>
    [...document.querySelectorAll(`#net .node${kind}`)].map((node) => node.getBBox()[axis]));
  return boxes.length && start < Math.min(...boxes);
}"""
SCALE = "(frame) => frame.querySelector('svg').getScreenCTM().a"


@pytest.fixture(scope="module")
def played_four(tmp_path_factory):
    pytest.importorskip("pyspiel")
    root = tmp_path_factory.mktemp("four")
    # Late in the game, where the solver is quick.
    start = "4 4 4 4 3 3 3 3 5 2 2 2 2 6 6 6 6"
    with shortcuts.unreported():
        whymove.run_study(
            out=root, name="four", rules="connect_four", start=start, iterations=[1, 60], games=60, workers=0
        )
    return root


@pytest.fixture
def four(played_four, tmp_path):
    """A study of Connect Four with two settings. This is the stronger one."""
    shutil.copytree(played_four, tmp_path, dirs_exist_ok=True)
    return whymove.open_study("four").setting()


def discs(board):
    """The sides of a board's discs, column by column from the bottom."""
    return board.locator(".piece").evaluate_all("discs => discs.map(disc => disc.classList[1])")


def discs_after(moves):
    columns = sorted((int(move), ply) for ply, move in enumerate(moves))
    return [("red", "yellow")[ply % 2] for _, ply in columns]


def test_the_live_mode_is_lit_and_the_board_has_each_moves_chance(visit, sample):
    edge = Habit((Term("ends on the edge", "centre", "<=", 0),), weight=2.0)
    places = Place("calm", initial=True), Place("angry", (edge,))
    steps = Transition(0, 1, Term("it loses a piece", "captures", of="enemy")), Transition(1, 0, after=1)
    (sample / "behaviour.json").write_text(Behaviour((), places, steps, {"fingerprint": ""}).to_json())
    found = {"text": "When angry, it seeks the edge.", "evidence": "Often.", "weight": 2.0, "examples": []}
    figures = {"summary": [], "habits": [found], "weak_spots": [], "good_play": []}
    (sample / "derived" / "habits.json").write_text(json.dumps({"figures": figures}))

    moves = ["11-15", "22-18", "15x22", "25x18"]
    page = visit(f"fen=12v12&moves={','.join(moves)}&ply=0&agent=greedy")
    lit = page.locator(".mode[aria-current=true]")
    expect(lit).to_contain_text("Calm")
    expect(lit).to_contain_text("When it loses a piece → B")
    expect(page.locator("#board .chance")).to_have_text(["14%"] * 7)
    page.keyboard.press("End")
    expect(lit).to_contain_text("It prefers a move that ends on the edge. For 9-13 here")
    # Of the seven moves only 9-13 ends on the edge, so it has e² / (e² + 6), and each other 1 / (e² + 6).
    expect(page.locator('#board .chance[data-move="9-13"]')).to_have_text("55%")
    expect(page.locator("#board .chance", has_text="7%")).to_have_count(6)
    expect(page.locator(".here button").first).to_have_text("9-13 55%")
    expect(page.locator("#maps")).to_be_hidden()


def test_a_finding_opens_its_boards_and_two_settings_stand_side_by_side(visit, four):
    page, weak = visit("study=four/i60"), four.study.setting("i1")
    habit = whymove.habits(four).habits[0]
    page.get_by_role("button", name=habit.text).click()
    boards, example = page.locator("#examples .examples button"), habit.examples[0]
    expect(boards).to_have_count(len(habit.examples))
    assert discs(boards.first) == discs_after(example.position.moves_played)
    boards.first.click()
    expect(page.locator("#answer h2")).to_have_text(f"Why {example.move}?")
    assert discs(page.locator("#board")) == discs_after(example.position.moves_played)

    page.click("[data-panel=compare]")
    differences = whymove.diff(four, weak).differences
    expect(page.locator("#differences .finding")).to_have_text(
        [re.sub(r"four/i(\d+)", r"four (iterations=\1)", one.text) for one in differences]
    )
    for view, setting in ("#own-model", four), ("#other-model", weak):
        chances = setting.behaviour().probabilities(example.position)
        move = max(chances, key=chances.get)
        shown = page.inner_text(f'{view} .here [data-move="{move}"]')
        assert abs(int(re.search(r"(\d+)%", shown)[1]) - 100 * chances[move]) <= 1
    left, right = (page.locator(view).bounding_box() for view in ("#own-model", "#other-model"))
    assert left["y"] == right["y"] and left["x"] + left["width"] < right["x"]

    # A board of the other setting's games opens under that setting's name.
    theirs = next(one for one in differences if one.figures["examples_of"] == "four/i1")
    page.locator("#differences .finding").nth(differences.index(theirs)).click()
    boards.first.click()
    expect(page).to_have_url(re.compile(f"study=four/i1&game={theirs.examples[0].game}&.*other=four/i60"))
    page.reload()
    expect(page.locator("#other-model h3")).to_have_text("four (iterations=60)")
    expect(page.locator("#answer h2")).to_have_text(f"Why {theirs.examples[0].move}?")


def test_an_answer_has_five_sentences_its_net_and_what_would_change_it(visit, tmp_path):
    pytest.importorskip("pyspiel")
    moves = "6 5 2 4 4 2 6 5 1 5 5"
    at, agent = (
        whymove.locate(moves=moves, rules="connect_four", study=None),
        whymove.agent("uct", rules="connect_four"),
    )
    page = visit(f"rules=connect_four&moves={moves}")
    expected = whymove.why(at, agent=agent, seed=seed_of_ply(agent, 0, 12, "yellow"), details=True)
    claims = {claim.kind: claim for claim in expected.claims}
    expect_stage(page)
    sentences = page.locator(".claim .text:visible")
    expect(sentences).to_have_text([claim.text for claim in expected.claims if not claim.detail])
    page.click(".more summary")
    expect(sentences).to_have_text([claim.text for claim in expected.claims])

    change = claims["counterfactual"].change
    expect(page.locator("#board .shade.outline")).to_have_count(len(change.places))
    expect(page.locator("#board .shade.fill")).to_have_count(len(claims["saliency"].changes))
    expect(page.locator("#shading")).to_contain_text(claims["saliency"].shading.legend)
    assert discs(page.locator("#changed")) == discs_after(change.fen.split()) != discs_after(moves.split())

    page.set_viewport_size({"width": 390, "height": 844})
    page.click("#show-futures")
    expect(page.locator("#futures-net .node")).to_have_count(expected.net().count('class="node"'))
    expect(page.locator("#futures-key")).to_contain_text(f"orange after column {expected.rival}")
    assert min(page.locator(part).evaluate(SMALLEST) for part in ("#futures-net", "#board")) >= 9
    page.keyboard.press("Escape")
    page.click("#changed")
    expect(page.locator("#answer h2")).to_have_text(f"Why {expected.rival}?")


def test_the_verdict_does_not_wait_for_the_reason_and_cancel_stops_the_server(visit, monkeypatch):
    decide, ended, free = RandomAgent._decide, SimpleQueue(), [True]

    def endlessly(*asked):
        if not (free and free.pop()):
            ended.put(cancellation().wait(60))
            stop_if_cancelled()
        return decide(*asked)

    def cancel(said):
        page.click("#cancel")
        assert ended.get(timeout=60)
        expect(page.locator("#answer")).to_contain_text(said)
        expect(page.locator("#cancel")).to_be_hidden()

    monkeypatch.setattr(RandomAgent, "_decide", endlessly)
    page = visit("fen=B:W17,19:B6,11&agent=random&seed=77")
    expect_stage(page, "testing")
    expect(page.locator("#claims")).to_contain_text("6-10")
    cancel("this is only the verdict")
    page.select_option("#you", "white")
    expect_moves(page, "")  # the agent's move was already known
    cancel("The search was cancelled")
    page.select_option("#you", "red")
    cancel("The agent made no move")


def test_connect_four_is_played_copied_and_mined(visit, four):
    page = visit("study=sample&agent=greedy")
    expect(
        page.locator("#board .chance").first
    ).to_be_visible()  # none of these marks may reach the next board
    page.select_option("#start-from", label="Connect Four")
    page.click("text=New game")
    expect(page.locator("#study")).to_have_value("four/i60")
    expect(page.locator("#you option")).to_have_text(["red", "yellow", "both sides"])

    start = four.study.plan.start.split()
    load(page, "".join([*start, "4", "4"]))
    expect_moves(page, *start, "4", "4")
    page.keyboard.press("End")
    page.click('[data-column="4"]', force=True)
    expect(page.locator("#problem")).to_contain_text("column 4 is full")
    page.select_option("#you", "yellow")
    page.locator('[data-column="7"]').press("Enter")
    expect_moves(page, *start, "4", "4", "7", "")
    text = copied(page)
    moves = text.split()[-len(start) - 5 : -1]
    assert discs(page.locator("#board")) == discs_after(moves)
    load(page, f'[red "Ann"]\n{text}')
    expect(page.locator("#tags")).to_contain_text("Ann")
    expect_moves(page, *moves)

    visit("study=four&game=1&ply=2&view=intent")
    page.locator("#net .current[role=button]").click()
    expect(page.locator("#examples .columns").first).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Human study").click()
    page.fill("#participant", "P1")
    page.select_option("#trial-side", "yellow")
    page.click("#trial-start")
    advice = re.search(r"\d", page.inner_text("#advice h2"))[0]
    with page.expect_response("**/trial/step"):
        page.click(f'[data-column="{advice}"]')
    (saved,) = (four.folder / "human" / "games").glob("*.json")
    assert json.loads(saved.read_text())["choices"][0]["stance"] == "followed"


def test_any_other_game_has_its_text_and_a_list_of_moves(visit, start):
    pytest.importorskip("pyspiel")
    page = visit("you=both&agent=random", start(rules=Stones()))
    expect(page.locator("#board pre")).to_have_text("o" * 14)
    expect(page.locator("#mined pre")).to_have_text("whymove study --rules stones")
    for move in "three", "three", "three", "one":
        page.click(f'#board [data-move="{move}"]')
        expect(page.locator("#moves [aria-current]")).to_contain_text(move)
        expect_stage(page)
    expect(page.locator("#status")).to_have_text("South to move")  # for the second time running
    expect(page.locator("#candidates .mark")).to_have_text(["✓"] * 3)

    visit("you=both", start(rules="tic_tac_toe"))  # whose moves have commas
    page.click('#board [data-move="x(1,1)"]')
    expect(page).to_have_url(re.compile("moves=x"))
    page.reload()
    expect(page.locator("#board pre")).to_have_text("...\n.x.\n...")
    visit("rules=hex", start())
    expect(page.locator("#problem")).to_contain_text("--rules hex")


def test_pictures_open_readable_and_a_slider_keeps_the_zoom(visit):
    page = visit("game=1&ply=20&view=paper&agent=greedy")
    net, now = page.locator("#net"), page.locator("#net .current")
    expect(page.locator("#place")).not_to_be_empty()
    expect(page.locator("#board .chance").first).to_be_visible()
    for width, onward in (1400, "x"), (390, "y"):
        page.set_viewport_size({"width": width, "height": 900})
        page.wait_for_function(BEGINS_AT_START, arg=onward)
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert min(page.locator(part).evaluate(SMALLEST) for part in ("#net", "#board", "#course")) >= 9
        assert page.evaluate("document.documentElement.scrollWidth") == width

    net.get_by_role("button", name="Zoom in").click()
    scale = net.evaluate(SCALE)
    page.fill("#activities", "25")
    expect(page.locator("#net .node[role=button]")).to_have_count(25)
    assert net.evaluate(SCALE) == pytest.approx(scale, rel=0.01)

    page.select_option("#view", "phases")
    page.click("#to-end")
    expect(now).to_have_attribute("aria-label", re.compile("win|loss|draw"))
    net.scroll_into_view_if_needed()
    expect(now).to_be_in_viewport(ratio=0.9)
    page.click("#maps summary")
    expect(page.locator("#net-key")).to_contain_text("Thicker arrows")


def test_whites_lead_stands_out_on_the_graph_and_the_legend_has_every_mark_of_the_board(visit):
    page = visit("fen=B:W17,19:B6,11&moves=11-15&ply=0&agent=greedy")
    graph, bar = page.locator("#graph"), page.locator("#graph rect.white").last
    expect(page.locator("#graph rect")).to_have_count(2)
    assert bar.bounding_box()["height"] == pytest.approx(graph.bounding_box()["height"] / 2, abs=1)
    ground = graph.evaluate("graph => getComputedStyle(graph).backgroundColor")
    expect(bar).to_have_css("fill", "rgb(255, 255, 255)")
    assert max(map(int, re.findall(r"\d+", ground))) < 110  # which gives white a contrast of 5 to 1

    page.click("#show-legend")
    marks = page.locator("#legend dt [class]").evaluate_all(
        "marks => marks.flatMap(mark => [...mark.classList])"
    )
    sheet = page.evaluate("fetch('board.css').then(reply => reply.text())")
    styles = re.findall(r"\.(\w+)(?=[\w ,.]* { --hue)", sheet) + re.findall(r"\.shade\.(\w+)", sheet)
    assert len(styles) > 8 and set(styles) <= set(marks)
