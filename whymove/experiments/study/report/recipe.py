"""What a study ran, and the commands that make it again. They follow from its plan, whatever was typed to begin it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from math import prod
from typing import TYPE_CHECKING, Any

import whymove
from mining.discovery import MINERS
from whymove.agents.registry import AGENTS, agent_for
from whymove.common.wording import counted
from whymove.experiments.study.models import is_built_in, wanted_models
from whymove.experiments.study.options import PRESETS, AnalysisOptions, read_options
from whymove.folders import NAME
from whymove.games import Game, game_named
from whymove.records.plan import Plan
from whymove.records.receipts import figures_of
from whymove.records.study import Study
from whymove.records.values import referee_of
from whymove.report import Block, Code, command_line

if TYPE_CHECKING:
    from whymove.experiments.study.findings import Findings


_FILE = "settings.toml"


def matchup(study: Study) -> str:
    """Who played what, in a line."""
    plan, count, names = study.plan, len(study.plan.lineups), agent_names(study)
    players = " against ".join(f"{name} ({side})" for side, name in names.items())
    if plan.sides[1:]:
        players = f"{names[plan.sides[0]]} against itself"
    size = (f"{count} settings of " if count > 1 else "") + counted(plan.games, "game")
    if start := study.game.start_name(study.start):
        size += f" from {start}"
    return f"{players}, {size}, {plan.rules} rules"


def agent_names(study: Study) -> dict[str, str]:
    return {
        side: _spec_parts(spec)[0].rpartition(":")[2] for side, spec in study.plan.lineups[0].agents.items()
    }


def _spec_parts(spec: str) -> tuple[str, list[str]]:
    """The agent, such as `hybrid` or `mine.py:Bold`, and each `option=value`."""
    head, *listed = re.split(r":(?=\w+=)", spec, maxsplit=1)
    return head, re.split(r",(?=\w+=)", listed[0]) if listed else []


def recipe(findings: Findings) -> tuple[list[Block], str]:
    """Say how to repeat the study: the notes on what to do first, and the commands."""
    study, plan, game = findings.study, findings.study.plan, findings.study.game
    sweeps = {name: sorted({lineup.parameters[name] for lineup in plan.lineups}) for name in study.parameters}
    options = _options(plan, game)
    preparation: list[Block] = [
        f"With whymove {study.version}, this plays the same games and gives the same figures."
        if study.version == whymove.__version__
        else f"whymove {study.version} played the games. These commands are for {whymove.__version__}, "
        "whose agents may play differently."
    ]
    source: list[str] = []
    if prod(map(len, sweeps.values())) == len(plan.lineups):
        options = sweeps | options
    elif preset := _preset(plan, options):
        source = [preset]
        options = {name: value for name, value in options.items() if value != _unsaid(preset).get(name)}
    else:
        source = [_FILE]
        trials = (
            ", ".join(f"{name} = {value}" for name, value in lineup.parameters.items())
            for lineup in plan.lineups
        )
        text = "\n".join(["trial = [", *(f"  {{{trial}}}," for trial in trials), "]"])
        preparation += [f"First save this as {_FILE}:", Code(text)]

    if study.fingerprints or plan.rules_fingerprint:
        preparation.append("It needs your own code or files, unchanged and where the command names them.")
    if hasattr(game, "plain"):
        options["facts"] = game.facts_script.name  # type: ignore[attr-defined]
    if own := [view for view in findings.quality["view"].unique() if not _is_ours(view, game)]:
        preparation.append(
            f"To add your own views ({', '.join(own)}), run it again with --view FILE.py:FUNCTION."
        )
    name = study.name if NAME.fullmatch(study.name) and [study.name] != source else None
    commands = [
        command_line("study", *source, **options, **more, name=name) for more in _analyses(study, source)
    ]
    if referee := referee_of(study):
        reach = int(findings.results["table_pieces"].fillna(0).max())
        if first := referee.preparation(reach):
            commands.insert(0, first)
        elif referee.advice(reach):
            preparation.append(
                f"Where {referee.title} reach further, more moves are judged than in this report."
            )
    return preparation, "\n".join(commands)


def _options(plan: Plan, game: Game) -> dict[str, Any]:
    first, side = plan.lineups[0], plan.sides[0]
    options: dict[str, Any] = {"agent": _short(game, first.agents[side], *first.parameters)}
    if len(plan.sides) == 1:
        options |= {
            "opponent": _short(game, first.agents[game.other(side)]),
            "side": side,
        }
    return options | {
        "start": game.start_name(game.start(plan.start)) or None,
        "rules": plan.rules,
        "games": plan.games,
        "seed": plan.seed,
    }


def _short(game: Game, spec: str, *swept: str) -> str:
    """A spec without the options that are swept, or that are as by default."""
    name, listed = _spec_parts(spec)
    usual: list[str] = []
    if name in AGENTS:
        with suppress(ValueError):  # some agents cannot be made without their file
            usual = _spec_parts(agent_for(game, name).spec)[1]
    kept = [one for one in listed if one not in usual and one.partition("=")[0] not in swept]
    return f"{name}:{','.join(kept)}" if kept else name


def _preset(plan: Plan, options: dict[str, Any]) -> str | None:
    points = [lineup.parameters for lineup in plan.lineups]
    for name in sorted(PRESETS, key=lambda name: _unsaid(name)["rules"] != options["rules"]):
        if [lineup.parameters for lineup in read_options(name, {}).plan().lineups] == points:
            return name
    return None


def _unsaid(preset: str) -> dict[str, Any]:
    plan = read_options(preset, {}).plan()
    return _options(plan, game_named(plan.rules))


def _is_ours(view: str, game: Game) -> bool:
    return view in game.views() and is_built_in(game.views()[view])


def _analyses(study: Study, source: list[str]) -> Iterator[dict[str, Any]]:
    """The flags of as few runs as mine the same nets."""
    game, rows = (
        study.game,
        [row for setting in study.settings for row in figures_of(setting.folder, "model-*")],
    )
    asked = [row for row in rows if not row.get("brief") and _is_ours(row["view"], game)]
    engines = {(row["view"], row["miner"]): row["engine"] for row in asked}
    full = {
        (view.name, miner)
        for view, miner in wanted_models(AnalysisOptions(full=True), game)
        if is_built_in(view)
    }
    papers = {("paper", miner) for miner in MINERS}
    done = set[tuple[str, str]]()
    if full <= set(engines):
        done = full
        yield {"full": True}
    elif set(source) & set(PRESETS) and papers <= set(engines):
        done = papers
        yield {}
    elif (brief := [row["engine"] for row in rows if row.get("brief")]) or not engines:
        yield {"engine": "pm4py" if "pm4py" in brief else None}
    engines = {model: one for model, one in engines.items() if model not in done or one != "whymove"}
    miners: dict[tuple[str, str], list[str]] = {}
    for (view, miner), engine in engines.items():
        miners.setdefault((view, engine), []).append(miner)
    views: dict[tuple[str, str], list[str]] = {}
    for (view, engine), names in miners.items():
        views.setdefault((",".join(names), engine), []).append(view)
    for (miner, engine), names in views.items():
        yield {"view": names, "miner": miner, "engine": None if engine == "whymove" else engine}
