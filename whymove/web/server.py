"""Starting the server: on loopback only, and with everything loaded that a first answer needs."""

import errno
import gc
import logging
import socket
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn

from search.agent import Agent
from whymove.analysis.locating import is_same_game
from whymove.experiments.study.compiling import is_compiled
from whymove.records.study import Setting
from whymove.web import answers, behaviour, games, models
from whymove.web.app import create_app
from whymove.web.bodies import Activity, GameSoFar, Place, Query, Sliders, Turn
from whymove.web.site import Site, name_of

HOST = "127.0.0.1"
USUAL_PORT = 8642


def serve(
    out: str | Path = ".",
    *,
    study: str | Path | None = None,
    agents: Iterable[str | Agent] = (),
    rules: Any = None,
    port: int | None = None,
    ready: Callable[[str], object] = print,
) -> None:
    """Serve the page until Ctrl-C, or a notebook's interrupt.

    Parameters
    ----------
    out : str or Path
        The folder that holds `logs/` and `figures/`. The page shows its studies.
    study : str or Path, optional
        The study to show first. By default the newest.
    agents : iterable of str or Agent
        Agents to offer beside the built-in ones.
    rules : str, Path or Game, optional
        The game to open on, which `agents` play. By default that of the study, or else checkers.
    port : int, optional
        By default 8642, or any free port if that is taken.
    ready : callable
        Is called with the page's address.

    Raises
    ------
    ValueError
        If the study is missing or not of `rules`, the game or an agent cannot be loaded, or the port is in use.
    """
    site = Site(Path(out), study, agents, rules)
    with listening(port) as listener:
        warm_up(site)
        server = server_of(site)
        gc.freeze()  # a full collection over the libraries' objects would delay some answer by 100 ms
        ready(f"http://{HOST}:{listener.getsockname()[1]}/")
        # The server has a thread of its own, because in a notebook this one already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            serving = thread.submit(server.run, [listener])
            try:
                with suppress(KeyboardInterrupt):
                    # On Windows, a wait without a timeout ignores Ctrl-C.
                    while wait([serving], timeout=0.2).not_done:
                        pass
            finally:
                server.should_exit = True
                gc.unfreeze()
        serving.result()


def server_of(site: Site) -> uvicorn.Server:
    options = uvicorn.Config(
        create_app(site), log_level="error", ws="none", proxy_headers=False, timeout_graceful_shutdown=1
    )
    return uvicorn.Server(options)


def listening(port: int | None) -> socket.socket:
    """Listen on `port`. By default that is the usual one, or any if the usual one is taken."""
    if port is not None and not 0 <= port < 2**16:
        raise ValueError(f"a port is a number from 0 to 65535, not {port}")
    try:
        listener = socket.create_server((HOST, USUAL_PORT if port is None else port))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        if port is None:
            return listening(0)
        raise ValueError(f"port {port} is in use; choose another with --port") from None
    # Connections inherit this option. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def warm_up(site: Site) -> None:
    if not is_compiled(rehearsal := partial(_rehearse, site)):
        logging.getLogger(__name__).warning("whymove is compiling its kernels. Only the first run has to.")
        rehearsal()


def _rehearse(site: Site) -> None:
    """Ask for one of everything, so that kernels, libraries, small tables and the first study are loaded."""
    game = site.game
    line = GameSoFar(rules=game.name, moves=(str(game.start().legal_moves()[0]),))
    site.to_dict()
    if game.family == "checkers":
        for fen in "12v12", "3v3", "B:W17,19:B6,11":
            answers.answer(site, Query(fen=fen))
            answers.answer(site, Query(fen=fen, question="what-next", quick=True))
        answers.agents_move(site, Turn(agent="alphabeta"))
        games.review(line)
    else:
        answers.answer(site, Query(rules=game.name, agent="random", quick=True))
    for setting in [one for one in site.settings() if is_same_game(one.study.plan.rules, game.name)][:1]:
        with suppress(ValueError, OSError):  # the page says what is wrong with the study
            _rehearse_study(site, setting, line)


def _rehearse_study(site: Site, setting: Setting, line: GameSoFar) -> None:
    lens = {"study": name_of(setting), "side": site.game.sides[0], "view": "intent"}
    answers.answer(site, Query(**line.model_dump(), agent="random", study=name_of(setting), quick=True))
    behaviour.prediction(setting, line)
    for miner in "directly-follows", "inductive", "heuristics":
        sliders = Sliders.model_validate(lens | {"miner": miner})
        place = models.place(setting, Place(model=sliders, line=line, ply=1))
    models.activity(setting, Activity(**lens, activity=place["activity"] or ""))
