import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from tests import shortcuts

ROOT = Path(__file__).parent.parent

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    """Keep tests away from the user's cache, and let child processes import this checkout."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WHYMOVE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PYTHONPATH", str(ROOT))
        yield


@pytest.fixture(scope="session", autouse=True)
def small_samples():
    """Estimates are slow, so a study gets them for one game."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("whymove.games.sampling.MOST", 1)
        yield


@pytest.fixture(autouse=True)
def empty_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def data():
    return ROOT / "tests" / "data"


@pytest.fixture(scope="session")
def public():
    """Other people's games, logs and nets, which may not be copied into the project."""
    folder = ROOT.parent / "shared" / "public"
    if not folder.is_dir():
        pytest.skip("../shared/public is absent")
    return folder


@pytest.fixture
def cli(capsys):
    """Run the command in this process, which is quick, and return what `subprocess.run` would."""
    from whymove.cli import main

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return subprocess.CompletedProcess(arguments, stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def undrawn():
    with shortcuts.undrawn():
        yield


@pytest.fixture
def unreported():
    with shortcuts.unreported():
        yield


@pytest.fixture(scope="session")
def command():
    """The start of a command line that runs whymove in a process of its own."""
    return [sys.executable, "-m", "whymove"]


@pytest.fixture(scope="module")  # its event loop runs until it ends, and would block those of later tests
def browser():
    """The Chromium on PATH, driven by Playwright."""
    chromium = shutil.which("chromium")
    if chromium is None:
        give_up = pytest.fail if os.environ.get("WHYMOVE_REQUIRE_BROWSER") else pytest.skip
        give_up("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    offline = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=chromium, args=[*offline, "--disable-gpu"])
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A new tab. The test fails if its console shows an error."""
    errors = []
    with browser.new_context(viewport={"width": 1400, "height": 900}) as context:
        tab = context.new_page()
        tab.set_default_timeout(30_000)
        tab.on("console", lambda message: errors.append(message.text) if message.type == "error" else None)
        tab.on("pageerror", lambda error: errors.append(str(error)))
        yield tab
    assert errors == []
