"""How soon the page answers and redraws, from a click in Chromium to the frame that shows the result.

It plays its own studies, of 100 games and of ten times that, and starts `whymove serve` on each.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from random import Random
from statistics import median, quantiles

from playwright.sync_api import Browser, Page, sync_playwright

import whymove
from benchmarks.measure import report
from checkers.tables.probe import pieces_covered
from whymove.runs.play import play_game

OFFLINE = "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"
POSITIONS = 12  # for each start
LONG_SEARCH = "alphabeta:depth=50,nodes=50000000"

# Clicks or sets a control, waits until the panel is no longer busy, and then for the frame to be painted.
TIMED = """async ([panel, selector, value]) => {
  const [busy, target, start] = [document.getElementById(panel), document.querySelector(selector), performance.now()];
  if (value === null) target.click();
  else for (const kind of ["input", "change"]) Object.assign(target, { value }).dispatchEvent(new Event(kind));
  if (busy.ariaBusy !== "true" && !target.textContent.startsWith("Play")) return null;
  await new Promise((done) =>
    new MutationObserver(() => busy.ariaBusy === "false" && done()).observe(busy, { attributes: true }));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


@contextmanager
def served(games: int) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        models = {"views": ["paper", "milestones"], "miners": ["inductive", "directly-follows"]}
        whymove.run_study(out=folder, games=games, iterations=[300], **models)
        start = time.perf_counter()
        command = [sys.executable, "-m", "whymove", "serve", "--out", folder, "--port", "0"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                assert server.stdout
                address = server.stdout.readline().strip()
                report("start of the server", f"{time.perf_counter() - start:.1f} s")
                yield address
            finally:
                server.terminate()


def visit(page: Page, address: str) -> None:
    page.goto("about:blank")
    page.goto(address)
    page.wait_for_selector("#questions[aria-busy=false]")
    page.wait_for_selector("#mined[aria-busy=false]")


def timed(page: Page, panel: str, selector: str, value: object = None) -> list[float]:
    """The milliseconds, or nothing if the action changed nothing."""
    milliseconds = page.evaluate(TIMED, [panel, selector, value])
    assert page.is_hidden("#problem") and (panel == "mined" or page.locator(".claim").count())
    return [] if milliseconds is None else [milliseconds]


def show(name: str, times: list[float], target: str) -> None:
    high = quantiles(times, n=20, method="inclusive")[-1]
    report(f"{name} ({len(times)})", f"{median(times):.0f} / {high:.0f} / {max(times):.0f} ms", target)


def game_from(start: str) -> list[str]:
    player = whymove.agent("hybrid:iterations=30")
    positions = play_game(whymove.Position.start(start), player, player, 1).positions
    return [str(position.last_move) for position in positions[1:]]


def questions(page: Page, address: str, agent: str, target: str) -> None:
    """Each position is new to the server, so no search is reused from an earlier one."""
    for start in "3v3", "12v12":
        moves = game_from(start)[:-2]
        times: dict[str, list[float]] = {"why": [], "why not": [], "what next": []}
        visit(page, f"{address}#fen={start}&moves={','.join(moves)}&ply=0&agent={agent}")
        for ply in Random(0).sample(range(1, len(moves)), POSITIONS):
            page.click("[data-question=why]")
            page.wait_for_selector("#questions[aria-busy=false]")
            times["why"] += timed(page, "questions", f'#moves [data-ply="{ply}"]')
            times["why not"] += timed(page, "questions", "#candidates button:last-child")
            times["what next"] += timed(page, "questions", "[data-question=what-next]")
        visit(page, f"{address}#fen={start}&agent={agent}&seed=1")
        times["why, after a move"] = [
            measured
            for _ in range(POSITIONS)
            for measured in timed(page, "questions", ".title button:last-child")
        ]
        for question, measured in times.items():
            show(f"{question}, {start}, {agent}", measured, target)


def sliders(page: Page, address: str, target: str) -> None:
    """Each setting is new to the server too. They run to the sliders' ends."""
    visit(page, address)
    choices = []
    for miner in "directly-follows", "inductive", "heuristics", "alpha":
        choices += timed(page, "mined", "#miner", miner)
        for view in "phases", "direction", "paper":
            choices += timed(page, "mined", "#view", view)
            times = []
            for share, slider in product((0.3, 0.65, 1), ("#activities", "#paths")):
                low, high = (int(page.get_attribute(slider, end) or 0) for end in ("min", "max"))
                times += timed(page, "mined", slider, round(low + share * (high - low)))
                assert page.locator("#net > svg").count()
            show(f"slider, {view} view, {miner}", times, target)
            timed(page, "mined", "#activities", 18)
    show("another view or miner", choices, "")


def beside_a_long_search(browser: Browser, page: Page, address: str) -> None:
    moves = game_from("3v3")[:-2]
    visit(page, f"{address}#fen=3v3&moves={','.join(moves)}&ply=0&agent=hybrid&seed=1")
    other, times, start = browser.new_page(), [], time.perf_counter()
    other.goto(f"{address}#fen=12v12&agent={LONG_SEARCH}")
    other.wait_for_selector("#questions[aria-busy=true]")
    for ply in range(1, len(moves)):
        measured = timed(page, "questions", f'#moves [data-ply="{ply}"]')
        if not other.locator("#questions[aria-busy=true]").count():
            break
        times += measured
    other.wait_for_selector("#questions[aria-busy=false] .claim", timeout=300_000)
    report(f"a long search, 12v12, {LONG_SEARCH}", f"{time.perf_counter() - start:.1f} s")
    show("why, in another tab meanwhile", times, "200 ms")
    other.close()


def main() -> None:
    if not (chromium := shutil.which("chromium")):
        sys.exit("this benchmark needs chromium on PATH")
    print(f"Median / 95th percentile / worst, of (so many). Endgame tables for {pieces_covered()} pieces.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=list(OFFLINE))
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        print("A study of 100 games")
        with served(100) as address:
            visit(page, f"{address}#agent=hybrid")
            first = "() => performance.getEntriesByName(new URL('api/ask', location).href)[0]"
            report("the server's first answer", f"{page.evaluate(f'({first})().duration'):.0f} ms", "200 ms")
            questions(page, address, "hybrid", "200 ms")
            sliders(page, address, "500 ms")
            beside_a_long_search(browser, page, address)
        print("Ten times the games and the iterations")
        with served(1000) as address:
            questions(page, address, "hybrid:iterations=30000", "")
            sliders(page, address, "")


if __name__ == "__main__":
    main()
