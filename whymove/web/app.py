"""The routes. Each runs in a thread of its own, and kernels release the GIL, so a long search holds up no other.

A search stops when its request's connection closes.
"""

from asyncio import CancelledError, ensure_future, wrap_future
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path
from threading import Event
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from search.interrupts import Cancelled, cancelled_by, stop_if_cancelled
from whymove.report.page import STATIC as SHARED
from whymove.web import answers, behaviour, bodies, games, models, trials
from whymove.web.guard import MAX_AT_WORK, Guard, refusal
from whymove.web.site import Site

STATIC = Path(__file__).with_name("static")
_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


class _PageFiles(StaticFiles):
    """Serves files with fixed content types, since Windows' registry may call a script plain text, which is not run."""

    def file_response(self, full_path: str | PathLike[str], *arguments: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *arguments, **options)
        response.headers["content-type"] = _CONTENT_TYPES.get(Path(full_path).suffix, "text/plain")
        return response


def create_app(site: Site) -> FastAPI:
    app = FastAPI(openapi_url=None)
    # Unlike FastAPI's threads, these keep their search workspaces while idle, and a shutdown does not wait for them.
    threads = ThreadPoolExecutor(MAX_AT_WORK)
    app.add_middleware(Guard)
    for kind in RequestValidationError, ValueError, OSError:
        app.add_exception_handler(kind, _bad_request)

    def route(path: str, body: Any, answer: Any) -> None:
        async def respond(asked: body, request: Request) -> Response:
            unwanted = Event()
            # Once the body is read, only a disconnection follows.
            listening = ensure_future(request.receive())
            listening.add_done_callback(lambda _: unwanted.set())
            try:
                return JSONResponse(await wrap_future(threads.submit(_until, unwanted, answer, asked)))
            except Cancelled:
                return refusal(499, "the request was cancelled")
            except CancelledError:  # by Ctrl-C, which would otherwise print a traceback
                return refusal(503, "the server was stopped")
            finally:
                listening.cancel()

        app.post(f"/api/{path}")(respond)

    route("site", bodies.Body, lambda _: site.to_dict())
    route("frames", bodies.Frames, games.frames)
    route("paste", bodies.Pasted, games.pasted)
    route("written", bodies.Record, games.written)
    route("review", bodies.GameSoFar, games.review)
    route("logged", bodies.LoggedGame, lambda asked: games.logged(site.setting(asked.study), asked.game))
    route("move", bodies.Turn, lambda asked: answers.agents_move(site, asked))
    route("ask", bodies.Query, lambda asked: answers.answer(site, asked))
    route("verdicts", bodies.GameSoFar, answers.verdicts)
    route("behaviour", bodies.OfStudy, lambda asked: behaviour.behaviour(site.setting(asked.study)))
    route(
        "prediction",
        bodies.Prediction,
        lambda asked: behaviour.prediction(site.setting_for(asked.study, asked.line.start()), asked.line),
    )
    route(
        "differences",
        bodies.Pair,
        lambda asked: behaviour.differences(*map(site.setting, (asked.study, asked.other))),
    )
    route("model", bodies.Sliders, lambda asked: models.model(site.setting(asked.study), asked))
    route(
        "place",
        bodies.Place,
        lambda asked: models.place(site.setting_for(asked.model.study, asked.line.start()), asked),
    )
    route("activity", bodies.Activity, lambda asked: models.activity(site.setting(asked.study), asked))
    route("trial/start", bodies.NewTrial, lambda asked: trials.start(site, asked))
    route("trial/step", bodies.TrialStep, lambda asked: trials.step(site, asked))
    route("trial/results", bodies.OfStudy, lambda asked: trials.results(site.setting(asked.study)))
    app.mount("/shared", _PageFiles(directory=SHARED))
    app.mount("/", _PageFiles(directory=STATIC, html=True))
    return app


def _until(unwanted: Event, answer: Callable[[Any], Any], asked: bodies.Body) -> Any:
    with cancelled_by(unwanted):
        stop_if_cancelled()
        return answer(asked)


async def _bad_request(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return refusal(422, f"{'.'.join(map(str, first['loc'][1:]))[:80] or 'request'}: {first['msg']}")
    if isinstance(error, OSError):
        return refusal(500, f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return refusal(400, str(error))
