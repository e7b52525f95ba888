"""How soon the page answers and redraws, from a click in Chromium to the frame that shows the result.

It plays its own studies, of 100 games a setting and of ten times that, and starts `whymove serve` on each.
With `--firefox` it times nothing, and runs the page's main jobs in Firefox.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from random import Random
from statistics import median, quantiles
from typing import NamedTuple

import psutil
from playwright.sync_api import Browser, Page, sync_playwright

import whymove
from benchmarks.measure import report
from checkers.tables.probe import pieces_covered
from whymove.games import game_named
from whymove.runs.play import play_game

OFFLINE = "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"
POSITIONS = 12  # for each start
LONG_SEARCH = "alphabeta:depth=50,nodes=100000000"

FIRST_SENTENCE, WHOLE_ANSWER = "#questions[aria-busy=false] .claim", "#questions[data-stage=done] .claim"
HABITS, MAP = "#own-model[aria-busy=false] .here button", "#maps[aria-busy=false] #net > svg"
BOTH_MODELS, DIFFERENCES = "#other-model[aria-busy=false] .here button", "#differences[aria-busy=false] p"

# Clicks or sets a control, and times the first painted frame that has each of some elements.
# A move or a game must first come back from the server, and only then does the page begin to change.
TIMED = """async ([selector, value, awaited]) => {
  const until = (holds) => new Promise((done) => {
    const observer = new MutationObserver(() => holds() && (observer.disconnect(), done()));
    if (holds()) return done();
    observer.observe(document.body, { attributes: true, childList: true, subtree: true });
  });
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const has = (part) => () => document.querySelector(part);
  const [target, start] = [document.querySelector(selector), performance.now()];
  if (value === null) target.click();
  else for (const kind of ["input", "change"]) Object.assign(target, { value }).dispatchEvent(new Event(kind));
  if (target.id === "study" || target.textContent.startsWith("Play")) await until(() => !has(awaited[0])());
  else if (has(awaited[0])() && !target.matches(".finding")) return null;
  return Promise.all(awaited.map((part) => until(has(part)).then(painted).then(() => performance.now() - start)));
}"""


class Server(NamedTuple):
    address: str
    process: psutil.Process


@contextmanager
def served(games: int) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        whymove.run_study(out=folder, name="four", rules="connect_four", games=games, iterations=[20, 200])
        whymove.run_study(out=folder, name="checkers", games=games, iterations=[30, 300])
        start = time.perf_counter()
        command = [sys.executable, "-m", "whymove", "serve", "--out", folder, "--port", "0"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                assert server.stdout
                address = server.stdout.readline().strip()
                report("start of the server", f"{time.perf_counter() - start:.1f} s")
                yield Server(address, psutil.Process(server.pid))
            finally:
                server.terminate()


def settle(page: Page) -> None:
    """Wait for all that a position brings, as a reader would."""
    page.wait_for_selector("#questions[data-stage=done]:not(:has(.pending))")
    page.wait_for_function("() => !document.querySelector('[aria-busy=true]')")
    page.wait_for_selector("#review-summary:not(:has-text('Analysing'))", state="attached")


def visit(page: Page, address: str) -> None:
    page.goto("about:blank")
    page.goto(address)
    settle(page)


def timed(page: Page, selector: str, *awaited: str, value: object = None) -> list[float]:
    """The milliseconds until each awaited element is shown, or nothing if the action changed nothing."""
    milliseconds = page.evaluate(TIMED, [selector, value, awaited])
    assert page.is_hidden("#problem")
    return milliseconds or []


def show(name: str, times: list[float], target: str = "") -> None:
    high = quantiles(times, n=20, method="inclusive")[-1] if times[1:] else times[0]
    report(f"{name} ({len(times)})", f"{median(times):.0f} / {high:.0f} / {max(times):.0f} ms", target)


def game_from(rules: str, start: str) -> list[str]:
    player = whymove.agent("hybrid:iterations=30" if rules == "english" else "uct", rules=rules)
    positions = play_game(game_named(rules).start(start), player, player, 1).positions
    return [str(position.last_move) for position in positions[1:]]


def questions(page: Page, address: str, rules: str, start: str, agent: str, target: str) -> None:
    """Each position is new to the agent, so no search of its own is reused from an earlier one."""
    moves, place = game_from(rules, start)[:-2], f"{address}#rules={rules}&fen={start}&agent={agent}"
    first, whole = defaultdict(list), []

    def ask(question: str, selector: str) -> None:
        times = timed(page, selector, FIRST_SENTENCE, WHOLE_ANSWER)
        first[question] += times[:1]
        whole.extend(times[1:])
        settle(page)

    visit(page, f"{place}&moves={','.join(moves)}&ply=0")
    for ply in Random(0).sample(range(1, len(moves)), min(POSITIONS, len(moves) - 1)):
        page.click("[data-question=why]")
        settle(page)
        ask("why", f'#moves [data-ply="{ply}"]')
        ask("why not", "#candidates button:last-child")
        ask("what next", "[data-question=what-next]")
    visit(page, f"{place}&seed=1")
    for _ in range(POSITIONS):
        ask("why, after a move", ".title button:last-child")
    print(f"  {start or rules}, {agent}")
    for question, times in first.items():
        show(f"first sentence of {question}", times, target)
    show("the whole answer, with its reason", whole)


def model_panel(page: Page, address: str, study: str, target: str) -> None:
    """The first comparison of two settings mines their differences. The server then keeps them."""
    visit(page, f"{address}#study={study}&agent=random")
    print(f"  The model panel, {study}")
    other = page.get_attribute("#other option", "value")
    shown = page.input_value("#study")
    times = []
    for name in [other, shown] * 3:
        page.fill("#game-number", "1")
        page.press("#game-number", "Enter")
        page.wait_for_selector("#tags span")
        settle(page)
        times += timed(page, "#study", HABITS, value=name)
    show("another setting's habits", times, target)
    visit(page, f"{address}#study={study}&game=1&agent=random")
    times = []
    for _ in range(POSITIONS // 2):
        times += timed(page, "#forward", HABITS)
        settle(page)
    show("the mode and the chances after a move", times, target)
    show("a finding's boards", timed(page, ".finding", "#examples[open] .board"), target)
    page.keyboard.press("Escape")
    models, differences = timed(page, "[data-panel=compare]", BOTH_MODELS, DIFFERENCES)
    report("two settings side by side", f"{models:.0f} ms", target)
    report("their differences", f"{differences / 1000:.1f} s")


def sliders(page: Page, address: str, target: str) -> None:
    """Each setting is new to the server too. They run to the sliders' ends."""
    visit(page, f"{address}#panel=maps")
    choices = []
    for miner in "directly-follows", "inductive", "heuristics", "alpha":
        choices += timed(page, "#miner", MAP, value=miner)
        for view in "phases", "direction", "paper":
            choices += timed(page, "#view", MAP, value=view)
            times = []
            for share, slider in product((0.3, 0.65, 1), ("#activities", "#paths")):
                low, high = (int(page.get_attribute(slider, end) or 0) for end in ("min", "max"))
                times += timed(page, slider, MAP, value=round(low + share * (high - low)))
            show(f"slider, {view} view, {miner}", times, target)
            timed(page, "#activities", MAP, value=18)
    show("another view or miner", choices)


def beside_a_long_search(browser: Browser, page: Page, server: Server) -> None:
    moves, other, times = game_from("english", "3v3")[:-2], browser.new_page(), []
    visit(page, f"{server.address}#fen=3v3&moves={','.join(moves)}&ply=0&agent=hybrid&seed=1")
    other.goto(f"{server.address}#fen=12v12&agent={LONG_SEARCH}")
    for ply in range(1, POSITIONS + 1):
        times += timed(page, f'#moves [data-ply="{ply}"]', FIRST_SENTENCE)
        settle(page)
    show("first sentence, while another tab searches", times, "200 ms")
    other.click("#cancel")
    before = sum(server.process.cpu_times()[:2])
    time.sleep(2)
    used = sum(server.process.cpu_times()[:2]) - before
    report("the server's processor time in the 2 s after Cancel", f"{1000 * used:.0f} ms")
    other.close()


def measure(browser: Browser, games: int) -> None:
    page, times = browser.new_page(viewport={"width": 1400, "height": 900}), games // 100
    page.set_default_timeout(300_000)
    quick, prompt = ("200 ms", "500 ms") if times == 1 else ("", "")
    print(f"Studies of {games:,} games a setting" + ", and ten times the iterations" * (times > 1))
    with served(games) as server:
        visit(page, f"{server.address}#agent=hybrid")
        first = "() => performance.getEntriesByName(new URL('api/ask', location).href)[0]"
        report("the server's first answer", f"{page.evaluate(f'({first})().duration'):.0f} ms", quick)
        for start in "3v3", "12v12":
            questions(page, server.address, "english", start, f"hybrid:iterations={3000 * times}", quick)
        questions(page, server.address, "connect_four", "", f"uct:iterations={500 * times}", quick)
        for study in "checkers", "four":
            model_panel(page, server.address, study, prompt)
        print("  The process maps")
        sliders(page, server.address, prompt)
        if times == 1:
            beside_a_long_search(browser, page, server)
    page.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--firefox", action="store_true", help="needs Firefox on PATH, and marionette_driver")
    parser.add_argument("--games", type=int, choices=(100, 1000), nargs="+", default=(100, 1000))
    options = parser.parse_args()
    if options.firefox:
        from benchmarks.page_firefox import run_jobs

        with served(100) as server:
            run_jobs(server.address)
        return
    if not (chromium := shutil.which("chromium")):
        sys.exit("this benchmark needs chromium on PATH")
    print(f"Median / 95th percentile / worst, of (so many). Endgame tables for {pieces_covered()} pieces.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=list(OFFLINE))
        for games in options.games:
            measure(browser, games)


if __name__ == "__main__":
    main()
