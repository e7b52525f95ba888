"""What a request must pass before any route sees it, and the headers of every reply."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 2_000_000
MAX_AT_WORK = 16  # requests to the API at one time

# Any port, so that the page can be reached through an SSH tunnel.
_LOCAL_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_REPLY_HEADERS = {
    "content-security-policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
}


def refusal(status: int, cause: str) -> JSONResponse:
    return JSONResponse({"error": cause.encode(errors="replace").decode()}, status)


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._at_work = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_REPLY_HEADERS)
            await send(message)

        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        is_work = scope["path"].startswith("/api/")
        respond = self._objection(Headers(scope=scope), is_work) or self._app
        self._at_work += is_work
        try:
            return await respond(scope, receive, send_with_headers)
        finally:
            self._at_work -= is_work

    def _objection(self, headers: Headers, is_work: bool) -> ASGIApp | None:
        host, length = headers.get("host", ""), headers.get("content-length", "0")
        if not _LOCAL_HOST.fullmatch(host):  # another site's name that resolves to this machine
            return refusal(403, "this server answers only to 127.0.0.1 and localhost")
        # A link from elsewhere may open the page, but only the page may use the API.
        is_foreign = is_work and headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
            return refusal(403, "this server answers only to its own page")
        if "transfer-encoding" in headers or not length.isdecimal():
            return refusal(411, "a request must state its length")
        if int(length) > MAX_BODY_BYTES:
            return refusal(413, f"a request may have {MAX_BODY_BYTES // 10**6} MB")
        if is_work and self._at_work >= MAX_AT_WORK:
            return refusal(429, f"the server is working on {MAX_AT_WORK} requests; try again shortly")
        return None
