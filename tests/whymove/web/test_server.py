import _thread
import asyncio
import mimetypes
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

import whymove
from whymove.web.app import SHARED, STATIC


def test_content_types_do_not_depend_on_the_systems_table(start, monkeypatch):
    right = {".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml"}
    mimetypes.init()
    for suffix in right:
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    client = start()
    paths = {"": ".html"} | {file.name: file.suffix for file in STATIC.iterdir()}
    paths |= {f"shared/{file.name}": file.suffix for file in SHARED.iterdir()}
    for path, suffix in paths.items():
        assert client.get(path).headers["content-type"].partition(";")[0] == right[suffix]


def test_serve_runs_inside_a_notebooks_event_loop_until_it_is_interrupted(warm):
    def visit(address):
        try:
            return address, httpx.get(address, trust_env=False, timeout=60).text
        finally:
            _thread.interrupt_main()

    async def cell():
        whymove.serve(port=0, ready=lambda address: visits.append(browser.submit(visit, address)))

    visits, loop = [], asyncio.new_event_loop()
    with ThreadPoolExecutor(1) as browser:
        loop.run_until_complete(cell())
    loop.close()
    address, page = visits[0].result()
    assert "whymove" in page
    with pytest.raises(httpx.ConnectError):
        httpx.get(address, trust_env=False)
