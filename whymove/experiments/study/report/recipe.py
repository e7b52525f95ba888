"""The commands that make a study again. They follow from its plan, whatever was typed to begin it."""

from collections.abc import Iterator
from contextlib import suppress
from math import prod
from typing import Any

from checkers.tables.layout import MAX_PIECES
from whymove.agents.registry import AGENTS, agent
from whymove.experiments.study.decision_rules import is_built_in
from whymove.experiments.study.findings import Findings
from whymove.experiments.study.models import wanted_models
from whymove.experiments.study.options import PRESETS, Analysis, read_options
from whymove.experiments.study.summary import spec_parts, start_name
from whymove.folders import NAME
from whymove.games import game_named
from whymove.games.checkers.views import VIEWS
from whymove.records.study import Plan
from whymove.report import Block, Code, command_line

_FILE = "settings.toml"
_PIECES_UNASKED = 4  # tables up to this size are made on first use


def recipe(findings: Findings) -> tuple[list[Block], str]:
    """What to know or do first, and the commands."""
    study, plan = findings.study, findings.study.plan
    sweeps = {name: sorted({lineup.parameters[name] for lineup in plan.lineups}) for name in study.parameters}
    options = _options(plan)
    preparation: list[Block] = [
        f"With whymove {study.version}, this plays the same games and gives the same figures."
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

    if study.fingerprints:
        preparation.append(
            "It needs the agents' own code or files, unchanged and where the command names them."
        )
    if own := [view for view in findings.quality["view"].unique() if not _is_ours(view)]:
        preparation.append(
            f"To add your own views ({', '.join(own)}), run it again with --view FILE.py:FUNCTION."
        )
    name = study.name if NAME.fullmatch(study.name) and [study.name] != source else None
    commands = [command_line("study", *source, **options, **more, name=name) for more in _analyses(findings)]
    if (pieces := findings.results["table_pieces"].fillna(0).max()) > _PIECES_UNASKED:
        commands.insert(0, command_line("solve", pieces=pieces if pieces < MAX_PIECES else None))
    elif pieces:
        preparation.append("Once `whymove solve` has run, it judges more of the moves than this report does.")
    return preparation, "\n".join(commands)


def _options(plan: Plan) -> dict[str, Any]:
    first, side = plan.lineups[0], plan.sides[0]
    options: dict[str, Any] = {"agent": _short(first.agents[side], *first.parameters)}
    if len(plan.sides) == 1:
        options |= {
            "opponent": _short(first.agents[game_named(plan.rules, trusted=False).other(side)]),
            "side": side,
        }
    return options | {"start": start_name(plan), "rules": plan.rules, "games": plan.games, "seed": plan.seed}


def _short(spec: str, *swept: str) -> str:
    """A spec without the options that are swept, or that are as by default."""
    name, listed = spec_parts(spec)
    usual: list[str] = []
    if name in AGENTS:
        with suppress(ValueError):  # some agents cannot be made without their file
            usual = spec_parts(agent(name).spec)[1]
    kept = [one for one in listed if one not in usual and one.partition("=")[0] not in swept]
    return f"{name}:{','.join(kept)}" if kept else name


def _preset(plan: Plan, options: dict[str, Any]) -> str | None:
    points = [lineup.parameters for lineup in plan.lineups]
    for name in sorted(PRESETS, key=lambda name: _unsaid(name)["rules"] != options["rules"]):
        if [lineup.parameters for lineup in read_options(name, {}).plan().lineups] == points:
            return name
    return None


def _unsaid(preset: str) -> dict[str, Any]:
    return _options(read_options(preset, {}).plan())


def _is_ours(view: str) -> bool:
    return view in VIEWS and is_built_in(VIEWS[view])


def _analyses(findings: Findings) -> Iterator[dict[str, Any]]:
    """The flags of as few runs as mine the same models."""
    rows = findings.quality[["view", "miner", "engine"]].drop_duplicates().itertuples(index=False)
    engines = {(view, miner): engine for view, miner, engine in rows if _is_ours(view)}
    usual = {(view.name, miner) for view, miner in wanted_models(Analysis()) if is_built_in(view)}
    if not engines or usual <= set(engines):
        yield {}
        engines = {model: one for model, one in engines.items() if model not in usual or one != "whymove"}
    miners: dict[tuple[str, str], list[str]] = {}
    for (view, miner), engine in engines.items():
        miners.setdefault((view, engine), []).append(miner)
    views: dict[tuple[str, str], list[str]] = {}
    for (view, engine), names in miners.items():
        views.setdefault((",".join(names), engine), []).append(view)
    for (miner, engine), names in views.items():
        yield {"view": names, "miner": miner, "engine": None if engine == "whymove" else engine}
