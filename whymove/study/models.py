"""Mining a setting: a net, its picture and its quality for each side, view and miner."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import pandas as pd

from checkers.rules import Side
from mining.discovery import MINERS
from mining.errors import LimitError
from mining.pnml import to_pnml
from mining.quality import assess
from mining.views import VIEWS, View, log_of, view_named
from whymove.features import add_features
from whymove.files import write_text
from whymove.study.jobs import Job, Made
from whymove.study.options import Analysis
from whymove.study.store import SIDES, Setting, StudyError, read_study

MINED_GAMES = 10_000  # the first so many of each setting


def wanted_models(analysis: Analysis) -> list[tuple[View, str]]:
    """The views and miners asked for. Unasked, only the paper's view gets the paper's three miners too."""
    if unknown := [miner for miner in analysis.miners if miner not in MINERS]:
        raise StudyError(f"unknown miner {unknown[0]!r}; choose from {', '.join(MINERS)}")
    wanted: dict[tuple[str, str], tuple[View, str]] = {}
    for view in map(view_named, analysis.views or VIEWS):
        if not re.fullmatch(r"[\w-]+", view.name):
            raise StudyError(f"a view's name becomes part of file names, so it cannot be {view.name!r}")
        usual = MINERS if analysis.views or view.name == "paper" else ["directly-follows"]
        wanted |= {(view.name, miner): (view, miner) for miner in analysis.miners or usual}
    return list(wanted.values())


def model_jobs(setting: Setting, analysis: Analysis) -> Iterator[Job]:
    for view, miner in wanted_models(analysis):
        is_ours = view.label.__module__ == log_of.__module__  # a user may have edited their own
        depends_on = [analysis.engine] if is_ours else None
        for side in SIDES:
            mine = partial(_mine, setting, side, view, miner, analysis.engine)
            yield Job(setting.folder, f"model-{side}-{view.name}-{miner}", mine, depends_on)


def _mine(setting: Setting, side: Side, view: View, miner: str, engine: str) -> Made:
    log = log_of(mined_moves(setting, view.needs_facts), view, side)
    row: dict[str, Any] = {"side": side, "view": view.name, "miner": miner, "engine": engine}
    row |= {"cases": len(log), "events": len(log.events)}
    path = partial(setting.net_path, side, view.name, miner)
    for stale in ".pnml", ".svg", "-cnet.svg":
        path(stale).unlink(missing_ok=True)
    if not len(log):
        return Made([], row | {"not_computed": "the model: no game has an event in this view"})
    try:
        found = assess(log, miner, engine=engine, noise=view.noise)
    except LimitError as error:
        return Made([], row | {"not_computed": f"the model: {error}"})

    title = f"{side.title()} at {setting.name}: {view.name} view, {miner} miner"
    texts = {path(".pnml"): to_pnml(found.model.net), path(".svg"): found.model.svg(title)}
    if found.model.cnet is not None:
        texts[path("-cnet.svg")] = found.model.cnet_svg(title)
    for file, text in texts.items():
        write_text(file, text)
    return Made(list(texts), row | found.to_row())


def mined_moves(setting: Setting, with_facts: bool) -> pd.DataFrame:
    """The games that models are mined from. A worker keeps them for its next job."""
    versions = tuple(path.stat().st_mtime_ns for path in setting.folder.glob("*es.csv"))
    return _mined_moves(setting.folder.resolve(), versions, with_facts)


@lru_cache(maxsize=1)
def _mined_moves(folder: Path, _versions: tuple[int, ...], with_facts: bool) -> pd.DataFrame:
    setting = read_study(folder.parent).setting(folder.name)
    moves = setting.move_table(last=MINED_GAMES)
    return add_features(moves, setting.study.plan.rules) if with_facts else moves
