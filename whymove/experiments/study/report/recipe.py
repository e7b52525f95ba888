"""The commands that make a study again. They follow from its plan, whatever was typed to begin it."""

from collections.abc import Iterator
from contextlib import suppress
from math import prod
from typing import Any

from whymove.agents.registry import AGENTS, agent_for
from whymove.experiments.study.decision_rules import is_built_in
from whymove.experiments.study.findings import Findings
from whymove.experiments.study.models import wanted_models
from whymove.experiments.study.options import PRESETS, Analysis, read_options
from whymove.experiments.study.summary import spec_parts
from whymove.experiments.study.values import referee_of
from whymove.folders import NAME
from whymove.games import Game, game_named
from whymove.records.study import Plan
from whymove.report import Block, Code, command_line

_FILE = "settings.toml"


def recipe(findings: Findings) -> tuple[list[Block], str]:
    """What to know or do first, and the commands."""
    study, plan, game = findings.study, findings.study.plan, findings.study.game
    sweeps = {name: sorted({lineup.parameters[name] for lineup in plan.lineups}) for name in study.parameters}
    options = _options(plan, game)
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
    if own := [view for view in findings.quality["view"].unique() if not _is_ours(view, game)]:
        preparation.append(
            f"To add your own views ({', '.join(own)}), run it again with --view FILE.py:FUNCTION."
        )
    name = study.name if NAME.fullmatch(study.name) and [study.name] != source else None
    commands = [command_line("study", *source, **options, **more, name=name) for more in _analyses(findings)]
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
    name, listed = spec_parts(spec)
    usual: list[str] = []
    if name in AGENTS:
        with suppress(ValueError):  # some agents cannot be made without their file
            usual = spec_parts(agent_for(game, name).spec)[1]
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


def _analyses(findings: Findings) -> Iterator[dict[str, Any]]:
    """The flags of as few runs as mine the same models."""
    game = findings.study.game
    rows = findings.quality[["view", "miner", "engine"]].drop_duplicates().itertuples(index=False)
    engines = {(view, miner): engine for view, miner, engine in rows if _is_ours(view, game)}
    usual = {(view.name, miner) for view, miner in wanted_models(Analysis(), game) if is_built_in(view)}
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
