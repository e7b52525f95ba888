"""Mining a setting: a net, its picture and its quality for each side, view and miner that is wanted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from mining.behaviour import Record
from mining.discovery import MINERS, discover
from mining.errors import LimitError
from mining.information import bits_beyond_random
from mining.log import Log
from mining.pnml import to_pnml
from mining.quality import assess
from mining.views import View, events_of
from whymove.analysis.rules.learning import activity_notes, reasons_of
from whymove.common.files import write_text
from whymove.experiments.study.baseline import MOST_GAMES, baseline_moves
from whymove.experiments.study.jobs import Job, Made
from whymove.experiments.study.names import at
from whymove.experiments.study.options import PAPER_MINERS, AnalysisOptions
from whymove.games import Game
from whymove.games.watcher import Watcher
from whymove.records import record
from whymove.records.movetable import chosen_view, log_of
from whymove.records.receipts import figures_of
from whymove.records.study import BEHAVIOUR, MINED_GAMES, RULES, Setting, StudyError
from whymove.records.values import referee_of, stored_reach, verdicts_basis, with_blunders

# On the paper's labels a heuristics net grows with the log, and replaying on it would then take minutes.
PAPER_HEURISTICS_GAMES = 200
# Explanations replay the game on these, so every setting and side has them.
_CITED_NETS = {"paper": "inductive", "milestones": "directly-follows"}
ENOUGH_GAMES = 10  # held-out ones, for a net to be ranked beside others


def wanted_models(analysis: AnalysisOptions, game: Game) -> list[tuple[View, str]]:
    """The views and miners that are asked for. Without miners, a named view and `paper` get all, and others one."""
    if unknown := [miner for miner in analysis.miners if miner not in MINERS]:
        raise StudyError(f"unknown miner {unknown[0]!r}; choose from {', '.join(MINERS)}")
    if analysis.paper_layout and "piece" not in game.columns:
        raise StudyError(f"the paper's layout names pieces and their directions, which {game} does not have")
    named = [chosen_view(name, game) for name in analysis.views]
    every = game.views().values() if analysis.full or (analysis.miners and not named) else []
    wanted: dict[tuple[str, str], tuple[View, str]] = {}
    for view in *every, *named:
        if not re.fullmatch(r"[\w-]+", view.name):
            raise StudyError(f"a view's name becomes part of file names, so it cannot be {view.name!r}")
        usual = MINERS if view in named or view.name == "paper" else ["directly-follows"]
        wanted |= {(view.name, miner): (view, miner) for miner in analysis.miners or usual}
    return list(wanted.values())


def is_built_in(view: View) -> bool:
    return view.label.__module__.startswith("whymove.games.")


def model_jobs(setting: Setting, analysis: AnalysisOptions, has_baseline: bool) -> Iterator[Job]:
    """The nets that are asked for, or else the paper's three for one side and setting, without alignments."""
    study, paper = setting.study, setting.study.game.views()["paper"]

    def job(side: str, view: View, miner: str, brief: bool = False) -> Job:
        depends_on = None  # a user may have edited their own view since
        if is_built_in(view):
            depends_on = [analysis.engine, brief, has_baseline, view.needs_values and verdicts_basis(setting)]
        mine = partial(_mine, setting, side, view, miner, analysis.engine, brief)
        return Job(setting.folder, f"model-{side}-{view.name}-{miner}", mine, depends_on)

    wanted = wanted_models(analysis, study.game)
    jobs = [job(side, *model) for model, side in product(wanted, study.game.sides)]
    if not wanted and setting.name == study.setting().name:
        for miner in PAPER_MINERS:
            full = job(study.plan.sides[0], paper, miner)
            # What was once asked for stays, whichever version or engine made it.
            if not any(not row.get("brief") for row in figures_of(setting.folder, full.name)):
                jobs.append(job(study.plan.sides[0], paper, miner, brief=True))
            elif not full.has_files():
                jobs.append(full)
    yield from jobs
    for side, (view, miner) in product(study.game.sides, _CITED_NETS.items()):
        measured = job(side, study.game.views()[view], miner)
        if measured.name not in [one.name for one in jobs] and not measured.has_files():
            yield Job(setting.folder, f"net-{side}-{view}", partial(_write_net, setting, side, view, miner))


def _write_net(setting: Setting, side: str, view_name: str, miner: str) -> Made:
    """Write a net as PNML alone, without measuring or drawing it."""
    game, path = setting.study.game, setting.net_path(side, view_name, miner)
    view = game.views()[view_name]
    try:
        model = discover(
            log_of(MinedGames.of(setting).table(view), view, side, rules=game),
            miner,
            noise=_noise(view, miner),
        )
    except LimitError:
        return Made([])
    write_text(path, to_pnml(model.net))
    return Made([path])


def _noise(view: View, miner: str) -> float | None:
    return view.noise if miner == "directly-follows" else None


def _mine(setting: Setting, side: str, view: View, miner: str, engine: str, brief: bool) -> Made:
    game, games = setting.study.game, MinedGames.of(setting)
    moves = games.table(view)
    log = log_of(moves, view, side, rules=game)
    if (view.name, miner) == ("paper", "heuristics"):
        log = log.select(range(min(len(log), PAPER_HEURISTICS_GAMES)))
    row: dict[str, Any] = {"side": side, "view": view.name, "miner": miner, "engine": engine, "brief": brief}
    row |= {"cases": len(log), "events": len(log.events)}
    path = partial(setting.net_path, side, view.name, miner)
    for stale in ".pnml", ".svg", "-cnet.svg":
        path(stale).unlink(missing_ok=True)
    if not len(log):
        return Made([], row | {"not_computed": "the model: no game has an event in this view"})
    try:
        found = assess(log, miner, engine=engine, noise=_noise(view, miner), alignments=not brief)
    except LimitError as error:
        return Made([], row | {"not_computed": f"the model: {error}"})

    texts = {}
    # Unasked, the other two miners' nets are only measured: they run to megabytes.
    if not brief or miner == "inductive":
        labels = events_of(moves, view, side, game.sides) if is_built_in(view) and not brief else None
        notes = activity_notes(labels, games.reasons) if isinstance(labels, pd.Series) else {}
        title = f"{side.title()}{at(setting)}: {view.name} view, {miner} miner"
        texts = {path(".pnml"): to_pnml(found.model.net), path(".svg"): found.model.svg(title, notes)}
        if found.model.cnet is not None:
            texts[path("-cnet.svg")] = found.model.cnet_svg(title, notes)
    for file, text in texts.items():
        write_text(file, text)
    row |= found.to_row()
    if found.seen_model and (random := games.random_log(view, side)) is not None:
        seen, unseen = log.split(0.2)
        seen = seen.select(range(min(len(seen), MOST_GAMES)))
        row["bits_beyond_random"] = bits_beyond_random(found.seen_model.net, seen, unseen, random)
    return Made(list(texts), row)


@dataclass(frozen=True)
class MinedGames:
    """The games of a setting that nets are mined from. Two are equal if they come from the same files and code."""

    setting: Setting = field(compare=False)
    version: tuple

    @classmethod
    def of(cls, setting: Setting) -> "MinedGames":
        """Return a setting's games. A process keeps the last two that it made, with their tables."""
        files = [(setting.folder / name).resolve() for name in (record.MOVES, BEHAVIOUR, RULES)]
        changed = [(file, file.stat().st_mtime_ns) for file in files if file.exists()]
        return _kept(cls(setting, (*changed, stored_reach(setting), setting.study.game.fingerprint)))

    @cached_property
    def moves(self) -> pd.DataFrame:
        return self.setting.move_table(last=MINED_GAMES)

    @cached_property
    def with_facts(self) -> pd.DataFrame:
        study = self.setting.study
        return study.game.add_facts(with_blunders(self.setting, self.moves), study.start)

    def table(self, view: View) -> pd.DataFrame:
        return self.with_facts if view.needs_facts else self.moves

    @cached_property
    def record(self) -> Record:
        return Watcher(self.setting.study.game).table(self.moves, self.setting.study.start)

    @cached_property
    def reasons(self) -> pd.Series:
        """For each row that the studied agent played, the habit that singles out its move, if one does."""
        if not (model := self.setting.stored_behaviour()):
            return pd.Series([], dtype="str")
        own = self.moves["side"].isin(self.setting.study.plan.sides)
        return reasons_of(model.net, self.record, np.flatnonzero(own))

    def random_log(self, view: View, side: str) -> Log | None:
        """This view of a random player on a studied side, if such games were played."""
        study = self.setting.study
        if side not in study.plan.sides or (moves := baseline_moves(study)) is None:
            return None
        if view.needs_values and (referee := referee_of(study)):
            moves["blunder"] = referee.judge_table(moves, study.start)["blunder"].astype(float)
        if view.needs_facts:
            moves = study.game.add_facts(moves, study.start)
        try:
            return log_of(moves, view, side, rules=study.game)
        except ValueError:  # a user's view may read the search's values, which a random player lacks
            return None


@lru_cache(maxsize=2)
def _kept(games: MinedGames) -> MinedGames:
    return games
