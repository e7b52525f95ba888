"""Mining a setting: a net, its picture and its quality for each side, view and miner."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import product
from typing import Any

import pandas as pd

from mining.discovery import MINERS
from mining.errors import LimitError
from mining.pnml import to_pnml
from mining.quality import assess
from mining.views import View
from whymove.common.files import write_text
from whymove.experiments.study.decision_rules import Notes, is_built_in, notes_of
from whymove.experiments.study.jobs import Job, Made
from whymove.experiments.study.options import Analysis
from whymove.experiments.study.values import stored_reach, verdicts_basis, with_blunders
from whymove.games import Game
from whymove.records import record
from whymove.records.movetable import chosen_view, log_of
from whymove.records.study import Setting, StudyError

MINED_GAMES = 2000  # the first so many of each setting, since every worker holds them at once
# On the paper's labels a heuristics net grows with the log, and replaying on it would then take minutes.
PAPER_HEURISTICS_GAMES = 200


def wanted_models(analysis: Analysis, game: Game) -> list[tuple[View, str]]:
    """The views and miners asked for. Unasked, only the paper's view gets the paper's three miners too."""
    if unknown := [miner for miner in analysis.miners if miner not in MINERS]:
        raise StudyError(f"unknown miner {unknown[0]!r}; choose from {', '.join(MINERS)}")
    if analysis.paper_layout and "piece" not in game.columns:
        raise StudyError(f"the paper's layout names pieces and their directions, which {game} does not have")
    wanted: dict[tuple[str, str], tuple[View, str]] = {}
    for view in (chosen_view(name, game) for name in analysis.views or game.views()):
        if not re.fullmatch(r"[\w-]+", view.name):
            raise StudyError(f"a view's name becomes part of file names, so it cannot be {view.name!r}")
        usual = MINERS if analysis.views or view.name == "paper" else ["directly-follows"]
        wanted |= {(view.name, miner): (view, miner) for miner in analysis.miners or usual}
    return list(wanted.values())


def model_jobs(setting: Setting, analysis: Analysis) -> Iterator[Job]:
    game, all_notes, basis = setting.study.game, notes_of(setting), verdicts_basis(setting)
    for (view, miner), side in product(wanted_models(analysis, game), game.sides):
        notes: Notes = {}
        depends_on = None  # a user may have edited their own view since
        if is_built_in(view):
            notes = all_notes.get(side, {}).get(view.name, {})
            depends_on = [analysis.engine, notes, view.needs_values and basis]
        mine = partial(_mine, setting, side, view, miner, analysis.engine, notes)
        yield Job(setting.folder, f"model-{side}-{view.name}-{miner}", mine, depends_on)


def _mine(setting: Setting, side: str, view: View, miner: str, engine: str, notes: Notes) -> Made:
    games = MinedGames.of(setting)
    log = log_of(games.with_facts if view.needs_facts else games.moves, view, side, rules=setting.study.game)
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
        found = assess(log, miner, engine=engine, noise=view.noise if miner == "directly-follows" else None)
    except LimitError as error:
        return Made([], row | {"not_computed": f"the model: {error}"})

    title = f"{side.title()} at {setting.name}: {view.name} view, {miner} miner"
    texts = {path(".pnml"): to_pnml(found.model.net), path(".svg"): found.model.svg(title, notes)}
    if found.model.cnet is not None:
        texts[path("-cnet.svg")] = found.model.cnet_svg(title, notes)
    for file, text in texts.items():
        write_text(file, text)
    return Made(list(texts), row | found.to_row())


@dataclass(frozen=True)
class MinedGames:
    """The games of a setting that nets are mined from. Two are equal if they come from the same files and code."""

    setting: Setting = field(compare=False)
    version: tuple

    @classmethod
    def of(cls, setting: Setting) -> "MinedGames":
        """A process keeps the last two, with their tables."""
        path = (setting.folder / record.MOVES).resolve()
        return _kept(
            cls(
                setting,
                (path, path.stat().st_mtime_ns, stored_reach(setting), setting.study.game.fingerprint),
            )
        )

    @cached_property
    def moves(self) -> pd.DataFrame:
        return self.setting.move_table(last=MINED_GAMES)

    @cached_property
    def with_facts(self) -> pd.DataFrame:
        study = self.setting.study
        return study.game.add_facts(with_blunders(self.setting, self.moves), study.start)


@lru_cache(maxsize=2)
def _kept(games: MinedGames) -> MinedGames:
    return games
