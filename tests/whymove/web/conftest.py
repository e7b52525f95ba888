import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from whymove.web.server import listening, server_of, warm_up
from whymove.web.site import Site


@pytest.fixture(scope="session")
def running():
    """Run a server in a thread. It takes 0.2 s to stop, which the next test need not wait for."""

    def serve(server, listener):
        with listener:
            server.run([listener])

    @contextmanager
    def running(site):
        server, listener = server_of(site), listening(0)
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        threads.submit(serve, server, listener)
        try:
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                yield client
        finally:
            server.should_exit = True

    with ThreadPoolExecutor(16) as threads:
        yield running


@pytest.fixture
def sample(data, tmp_path):
    """A copy of the stored study, in the working folder. This is its one setting's folder."""
    for part in "logs", "figures":
        shutil.copytree(data.parent.parent / part / "sample", tmp_path / part / "sample")
    return tmp_path / "logs" / "sample" / "i20-s30-m3"


@pytest.fixture(scope="session")
def warm(data):
    warm_up(Site(data.parent.parent, "sample"))


@pytest.fixture
def start(tmp_path, warm, running):
    """Start a server in this process, on the working folder's studies, and return a client for it."""
    with ExitStack() as servers:
        yield lambda **options: servers.enter_context(running(Site(tmp_path, **options)))


@pytest.fixture
def client(sample, start):
    return start()


@pytest.fixture
def visit(client, page):
    """Open an address of the page: by default on the server of the stored study."""

    def visit(place="", server=client):
        page.goto(f"{server.base_url}#{place}")
        page.wait_for_selector("#board .board")
        return page

    page.emulate_media(reduced_motion="reduce")
    yield visit
    page.goto("about:blank")  # before the server stops
