"""Makes the manual's pictures from seeded studies: `whymove solve && python docs/pictures.py`. It needs Chromium."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import whymove
from checkers.tables.probe import pieces_covered

DOCS = Path(__file__).resolve().parent
WHYMOVE = [sys.executable, "-m", "whymove"]
OFFLINE = "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"


def answer(folder: str) -> None:
    question = ["why-not", "11-15", "--fen", "B:W17,19:B6,11", "--svg", str(DOCS / "why-not.svg")]
    subprocess.run([*WHYMOVE, *question], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def story(folder: str) -> None:
    """The board of the README's answer, whose text stands beside it."""
    agent = f"{DOCS.parent / 'examples' / 'wary.py'}:Wary"
    study = whymove.run_study(out=folder, agent=agent, opponent="alphabeta", games=1).study
    said = whymove.why(whymove.locate(study=study, game=1, ply=53), agent=agent)
    (DOCS / "why.svg").write_text(study.game.svg(said.position, said.arrows))


def futures(folder: str) -> None:
    at = whymove.locate(moves="6 5 2 4 4 2 6 5 1 5 5", rules="connect_four", study=None)
    (DOCS / "futures.svg").write_text(whymove.why(at).net())


def process_map(folder: str) -> None:
    options = {"views": "phases", "miners": "directly-follows"}
    setting = whymove.run_study(out=folder, iterations=100, games=50, seed=0, **options).study.setting()
    shutil.copyfile(setting.net_path("red", "phases", "directly-follows", ".svg"), DOCS / "phases.svg")


def page(folder: str) -> None:
    """The README's agent at the first example of its weak spot."""
    shutil.copy(DOCS.parent / "examples" / "wary.py", folder)
    agent = "wary.py:Wary"
    study = ["study", "--agent", agent, "--opponent", "alphabeta", "--games", "60", "--name", "wary"]
    subprocess.run([*WHYMOVE, *study], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    example = whymove.habits(whymove.open_study("wary", folder)).weak_spots[0].examples[0]
    command = [*WHYMOVE, "serve", "--port", "0", "--agent", agent]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().strip()
            screenshot(f"{address}#game={example.game}&ply={example.ply - 1}")
        finally:
            server.terminate()


def screenshot(address: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        tab = browser.new_page(viewport={"width": 1400, "height": 900})
        tab.goto(address, wait_until="networkidle")
        for part in "#questions[data-stage=done]", "#board .chance", "#graph circle":
            tab.wait_for_selector(part)
        tab.screenshot(path=DOCS / "page.png")


if __name__ == "__main__":
    if pieces_covered() < 6:
        sys.exit("The pictures show proofs at 3v3, so run `whymove solve` first.")
    for draw in answer, story, futures, process_map, page:
        with TemporaryDirectory() as scratch:
            draw(scratch)
