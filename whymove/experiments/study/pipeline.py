"""A study from start to end."""

import re
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from search.agent import Agent
from whymove.agents.registry import agent_for
from whymove.executor import Executor, cluster_executor
from whymove.experiments.study.compiling import compile_if_needed
from whymove.experiments.study.derive import derive
from whymove.experiments.study.findings import Findings
from whymove.experiments.study.folder import open_folder
from whymove.experiments.study.jobs import forget_other_facts
from whymove.experiments.study.models import wanted_models
from whymove.experiments.study.options import PRESETS, AnalysisOptions, Options, read_options
from whymove.experiments.study.play import play_missing
from whymove.folders import candidates
from whymove.games import Game
from whymove.games.extension import with_own_facts
from whymove.records.plan import Plan
from whymove.records.study import Study, StudyError, find_study, read_study
from whymove.runs.options import RunOptions

Players = dict[str, Agent]


def play_and_derive(
    source: str | Path | None, given: dict[str, Any], run: RunOptions, local: Executor
) -> Findings:
    progress = run.progress
    with ExitStack() as stack:
        folders, plan, players, analysis, game = _resolve(source, Path(run.out).expanduser(), given)
        if analysis.facts is not None:
            game = with_own_facts(game, analysis.facts)
        wanted_models(analysis, game)  # a wrong name must not wait until the games are played
        playing = local if run.scheduler is None else stack.enter_context(cluster_executor(run.scheduler))
        study = stack.enter_context(open_folder(folders, plan, players, playing))
        compile_if_needed(study, local, progress)
        played = play_missing(study, playing, progress)
        study = replace(study, named_game=game)
        forget_other_facts(study)
        return replace(derive(study, analysis, local, progress), games_played=played)


def _resolve(
    source: str | Path | None, root: Path, given: dict[str, Any]
) -> tuple[Iterable[Path], Plan, Players, Options, Game]:
    """Where the study may live, what it plays and with whom, and what to derive."""
    if source is not None and source not in PRESETS and (folder := find_study(source, root)):
        options = read_options(None, given)
        if fixed := [
            name
            for name in given
            if name not in (*AnalysisOptions.model_fields, "agent", "opponent", "rules")
        ]:
            raise StudyError(f"{folder} is a stored study, so its {fixed[0]} cannot be changed")
        stored = read_study(folder, options.game if "rules" in given else None)
        if "rules" in given and options.game.name != stored.plan.rules:
            raise StudyError(f"{folder} is a stored study, so its rules cannot be changed")
        return [stored.folder], stored.plan, _stored_players(stored, given), options, stored.game
    options = read_options(source, given)
    stem = re.sub(r"[^\w+-]+", "-", Path(source or "default").stem)[:70].strip("+-") or "default"
    return candidates(root, stem, options.name), options.plan(), options.players, options, options.game


def _stored_players(study: Study, given: dict[str, Any]) -> Players:
    """The agents of a stored study that the user has named again, which allows their code to run."""
    players = {}
    for role in {"agent", "opponent"} & given.keys():
        for setting in study.settings:
            player = agent_for(study.game, given[role], **setting.parameters if role == "agent" else {})
            if player.spec not in setting.agents.values():
                raise StudyError(f"{study.folder} is a stored study, so its {role} cannot be changed")
            players[player.spec] = player
    return players
