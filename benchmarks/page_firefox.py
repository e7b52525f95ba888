"""The page's main jobs in Firefox, driven by Marionette: `python -m benchmarks.page --firefox`."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any

from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from benchmarks.measure import report

# Marionette turns Firefox's background services off. Without names, nothing that is left can reach beyond loopback.
OFFLINE = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}
RECORD_ERRORS = """window.faults = [];
addEventListener("error", ({ message }) => window.faults.push(message));
addEventListener("unhandledrejection", ({ reason }) => window.faults.push(String(reason)));"""
SMALLEST_LABEL = """return Math.min(...[...document.querySelectorAll(arguments[0] + " text")]
  .map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a));"""


class Tab:
    def __init__(self, firefox: Marionette, address: str) -> None:
        self.firefox, self.address = firefox, address

    def visit(self, place: str) -> None:
        self.firefox.navigate("about:blank")
        self.firefox.navigate(f"{self.address}#{place}")
        self.run(RECORD_ERRORS)

    def run(self, script: str, *arguments: Any) -> Any:
        return self.firefox.execute_script(script, arguments, sandbox=None)

    def find(self, selector: str, text: str = "") -> Any:
        """Wait for an element that has this text."""
        script = """return [...document.querySelectorAll(arguments[0])]
          .find((element) => element.textContent.includes(arguments[1]));"""
        return Wait(self.firefox, 60).until(
            lambda _: self.run(script, selector, text), message=f"{selector} {text}"
        )

    def click(self, selector: str, text: str = "") -> None:
        self.find(selector, text).click()

    def press(self, *keys: str) -> None:
        self.firefox.find_element(By.TAG_NAME, "body").send_keys(*keys)

    def drag(self, origin: Any, target: Any, right: int = 0, down: int = 0) -> None:
        mouse = self.firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(0, 0, origin=origin).pointer_down()
        mouse.pointer_move(right, down, duration=50, origin=target).pointer_up().perform()


def play(tab: Tab) -> None:
    tab.visit("fen=12v12&you=red&agent=greedy")
    tab.find("#questions[data-stage=done]")
    tab.drag(tab.find('[data-square="11"]'), tab.find('[data-square="15"]'))
    tab.find('#moves [data-ply="2"]')
    tab.press("u")
    tab.find("#moves", "No moves yet")
    for square in 9, 13:
        tab.drag(*[tab.find(f'[data-square="{square}"]')] * 2)
    tab.find('#moves [data-ply="1"]', "9-13")


def load_and_review(tab: Tab) -> None:
    tab.visit("agent=greedy")
    tab.find("#questions[data-stage=done]")
    tab.click("#show-paste")
    tab.find("#pasted").send_keys('[FEN "B:W17,19:B6,11"] 1. 11-15 {Oops} 19x10x1 0-1')
    tab.click("#paste-form button")
    tab.click("#next-mistake:enabled")
    tab.find("#questions[data-stage=done] .claim", "19x10x1 takes both your men")
    tab.firefox.refresh()
    tab.run(RECORD_ERRORS)
    tab.find(".comment", "Oops")


def ask(tab: Tab) -> None:
    tab.visit("rules=connect_four&moves=6,5,2,4,4,2,6,5,1,5,5&agent=uct")
    tab.find("#board .shade")
    tab.click(".more summary")
    tab.click("#show-futures")
    assert tab.find("#futures-net .node") and tab.run(SMALLEST_LABEL, "#futures-net") >= 9
    tab.press(Keys.ESCAPE)
    tab.click("#changed")
    tab.find("#moves", "No moves yet")
    tab.click('[data-column="4"]')
    tab.find('#moves [data-ply="1"]', "4")


def cancel(tab: Tab) -> None:
    tab.visit("fen=12v12&agent=alphabeta:depth=50,nodes=100000000")
    Wait(tab.firefox, 60).until(lambda _: tab.find("#cancel").is_displayed())
    tab.click("#cancel")
    tab.find("#answer", "The search was cancelled")


def habits(tab: Tab) -> None:
    tab.visit("study=four&agent=random")
    tab.find("#board .chance")
    tab.click(".finding")
    tab.click("#examples .examples button")
    tab.find("#tags", "of four")
    tab.click("[data-panel=compare]")
    tab.find("#differences .finding")
    left, right = (tab.find(f"#{view}-model .here").rect for view in ("own", "other"))
    assert left["y"] == right["y"] and left["x"] < right["x"]


def maps(tab: Tab) -> None:
    tab.visit("study=checkers&game=1&ply=10&view=paper&agent=greedy")
    net = tab.find("#net.zoomed:has(.node)")
    assert tab.run(SMALLEST_LABEL, "#net") >= 9
    tab.click("#net button", "+")
    zoomed, view = tab.run(SMALLEST_LABEL, "#net"), tab.find("#net > svg").get_attribute("viewBox")
    tab.drag(net, net, -60, -40)
    assert tab.find("#net > svg").get_attribute("viewBox") != view and not tab.run("return examples.open")
    tab.find("#activities").send_keys(Keys.ARROW_RIGHT)
    tab.find("#activities-shown", "19 of")
    assert abs(tab.run(SMALLEST_LABEL, "#net") - zoomed) < 0.1
    tab.find("#net .node[role=button]").send_keys(Keys.ENTER)
    tab.find("#examples[open] .board")


def human_study(tab: Tab) -> None:
    tab.visit("study=four&mode=trial")
    tab.find("#trial-side option")
    tab.find("#participant").send_keys("P1", Keys.ENTER)
    tab.find("#advice h2", "The model advises")
    tab.click('[data-column="4"]')
    tab.find("#board .piece.yellow")


JOBS: list[Callable[[Tab], None]] = [play, load_and_review, ask, cancel, habits, maps, human_study]


@contextmanager
def launched() -> Iterator[Marionette]:
    if not (program := shutil.which("firefox") or shutil.which("firefox-esr")):
        sys.exit("this needs firefox or firefox-esr on PATH")
    with TemporaryDirectory() as logs:
        firefox = Marionette(
            app="fxdesktop", bin=program, port=0, headless=True, prefs=OFFLINE, gecko_log=logs
        )
        try:
            print("Firefox", firefox.start_session()["browserVersion"])
            firefox.set_window_rect(width=1400, height=1000)
            yield firefox
        finally:
            firefox.cleanup()


def run_jobs(address: str) -> None:
    with launched() as firefox:
        tab = Tab(firefox, address)
        for job in JOBS:
            start = time.perf_counter()
            job(tab)
            assert not (faults := tab.run("return window.faults")), faults
            report(job.__name__.replace("_", " "), f"works, in {time.perf_counter() - start:.1f} s")
