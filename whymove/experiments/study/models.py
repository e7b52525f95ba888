"""Mining a setting: a net, its picture and its quality for each side, view and miner."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from checkers.rules import Side
from mining.discovery import MINERS
from mining.errors import LimitError
from mining.pnml import to_pnml
from mining.quality import assess
from mining.views import View
from whymove.common.files import write_text
from whymove.experiments.mine.games import chosen_view
from whymove.experiments.study.decision_rules import Notes, is_built_in, notes_of
from whymove.experiments.study.jobs import Job, Made
from whymove.experiments.study.options import Analysis
from whymove.experiments.study.values import pieces_valued, verdicts_basis, with_blunders
from whymove.games.checkers.features import add_features
from whymove.games.checkers.views import VIEWS
from whymove.records import record
from whymove.records.movetable import log_of
from whymove.records.study import SIDES, Setting, StudyError, read_study

MINED_GAMES = 2000  # the first so many of each setting, since every worker holds them at once
# On the paper's labels a heuristics net grows with the log, and replaying on it would then take minutes.
PAPER_HEURISTICS_GAMES = 200


def wanted_models(analysis: Analysis) -> list[tuple[View, str]]:
    """The views and miners asked for. Unasked, only the paper's view gets the paper's three miners too."""
    if unknown := [miner for miner in analysis.miners if miner not in MINERS]:
        raise StudyError(f"unknown miner {unknown[0]!r}; choose from {', '.join(MINERS)}")
    wanted: dict[tuple[str, str], tuple[View, str]] = {}
    for view in map(chosen_view, analysis.views or VIEWS):
        if not re.fullmatch(r"[\w-]+", view.name):
            raise StudyError(f"a view's name becomes part of file names, so it cannot be {view.name!r}")
        usual = MINERS if analysis.views or view.name == "paper" else ["directly-follows"]
        wanted |= {(view.name, miner): (view, miner) for miner in analysis.miners or usual}
    return list(wanted.values())


def model_jobs(setting: Setting, analysis: Analysis) -> Iterator[Job]:
    all_notes, basis = notes_of(setting), verdicts_basis(setting)
    for (view, miner), side in product(wanted_models(analysis), SIDES):
        notes: Notes = {}
        depends_on = None  # a user may have edited their own view since
        if is_built_in(view):
            notes = all_notes.get(side, {}).get(view.name, {})
            depends_on = [analysis.engine, notes, view.needs_values and basis]
        mine = partial(_mine, setting, side, view, miner, analysis.engine, notes)
        yield Job(setting.folder, f"model-{side}-{view.name}-{miner}", mine, depends_on)


def _mine(setting: Setting, side: Side, view: View, miner: str, engine: str, notes: Notes) -> Made:
    log = log_of(_mined_moves(setting, view.needs_facts), view, side)
    if (view.name, miner) == ("paper", "heuristics"):
        log = log.select(range(min(len(log), PAPER_HEURISTICS_GAMES)))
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
    texts = {path(".pnml"): to_pnml(found.model.net), path(".svg"): found.model.svg(title, notes)}
    if found.model.cnet is not None:
        texts[path("-cnet.svg")] = found.model.cnet_svg(title, notes)
    for file, text in texts.items():
        write_text(file, text)
    return Made(list(texts), row | found.to_row())


def _mined_moves(setting: Setting, with_facts: bool) -> pd.DataFrame:
    """The games that models are mined from. A worker keeps them for its next job."""
    version = (setting.folder / record.MOVES).stat().st_mtime_ns, pieces_valued(setting)
    return _loaded(setting.folder.resolve(), version, with_facts)


@lru_cache(maxsize=1)
def _loaded(folder: Path, _version: object, with_facts: bool) -> pd.DataFrame:
    setting = read_study(folder.parent).setting(folder.name)
    moves = setting.move_table(last=MINED_GAMES)
    return add_features(with_blunders(setting, moves), setting.study.plan.rules) if with_facts else moves
