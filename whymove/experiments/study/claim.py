"""Giving a study a folder: never one that holds another study, and to one run at a time."""

import json
import platform
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

import whymove
from search.agent import Agent
from whymove.common.files import write_text
from whymove.executor import Executor, InProcess
from whymove.experiments.study.play import plays_the_same, write_unfinished
from whymove.folders import checked_name, clear_drafts, locked, numbered
from whymove.records.study import FORMAT, PROVENANCE, Plan, Study, StudyError, read_study


class OtherAgentError(StudyError):
    """The study's games are not those of its agents as they are now."""


def named_folder(root: Path, name: str) -> Path:
    return root / "logs" / checked_name(name, StudyError)


def unnamed_folders(root: Path, stem: str, plan: Plan) -> list[Path]:
    """Of STEM, STEM-2, STEM-3..., those that hold this plan, and then the first that is free."""
    stem = re.sub(r"[^\w+-]+", "-", stem)[:70].strip("+-") or "default"
    holders = [
        folder
        for folder in sorted((root / "logs").glob(f"{stem}*"))
        if re.fullmatch(rf"{re.escape(stem)}(-[0-9]+)?", folder.name) and _holds(folder, plan)
    ]
    return [*holders, next(folder for name in numbered(stem) if _is_free(folder := root / "logs" / name))]


@contextmanager
def claim_first(
    folders: list[Path], plan: Plan, players: dict[str, Agent], executor: Executor
) -> Iterator[Study]:
    """Claim the first of these folders that does not hold the games of another version of an agent."""
    with ExitStack() as held:
        for folder in folders:
            try:
                study = held.enter_context(claim(folder, plan, players, executor))
                break
            except OtherAgentError:
                if folder == folders[-1]:
                    raise
        yield study


@contextmanager
def claim(
    folder: Path, plan: Plan, players: dict[str, Agent] | None = None, executor: Executor | None = None
) -> Iterator[Study]:
    """Begin or reopen the study in `folder`, and keep other runs out meanwhile."""
    players = players or {}
    with locked(folder, partial(_check_may_use, folder, plan), StudyError):
        if is_new := _is_free(folder):
            (folder / PROVENANCE).unlink(missing_ok=True)
            describe(Study(folder, plan, whymove.__version__, players=players))
        study = replace(read_study(folder), players=players)
        if not is_new:
            study = _of_these_agents(study, executor or InProcess())
        (folder / "study.json").touch()  # it is now the newest
        if study.version != whymove.__version__ and not study.played:
            raise StudyError(
                f"{folder} was begun by whymove {study.version}, and only that can finish its games"
            )
        clear_drafts(folder, study.figures)
        try:
            yield study
        except ValueError:
            if is_new and not any(setting.folder.exists() for setting in study.settings):
                # It was refused before its first game, so the name stays free.
                (folder / "study.json").unlink()
            raise


def _is_free(folder: Path) -> bool:
    """Whether a new study would overwrite nothing but the figures of one whose logs were deleted."""
    figures = _figures(folder)
    return _is_empty(folder) and (_is_empty(figures) or (figures / "alignments.md").is_file())


def _figures(folder: Path) -> Path:
    return folder.parent.parent / "figures" / folder.name


def _is_empty(folder: Path) -> bool:
    return not folder.is_file() and not any(folder.glob("[!.]*"))


def _of_these_agents(study: Study, executor: Executor) -> Study:
    """Refuse the games of an agent that has changed, unless it plays all of an unfinished study's again as they are."""
    uses = {
        spec: (setting, side)
        for setting in study.settings
        for side in study.game.sides
        if (spec := setting.agents[side]) in study.players
    }
    for spec, (setting, side) in uses.items():
        if not (cause := setting.difference(side, study.players[spec], quick=False)):
            continue
        if study.played:
            raise OtherAgentError(f"{study.folder} was played by {spec}, but {cause}; choose another name")
        if plays_the_same(study, executor):
            return describe(study)
        write_unfinished(study)
        raise OtherAgentError(
            f"{study.folder} was begun by {spec}, but {cause}, and it plays its finished games differently; "
            "choose another name"
        )
    return study


def _holds(folder: Path, plan: Plan) -> bool:
    try:
        return read_study(folder).plan == plan
    except (StudyError, OSError):
        return False


def _check_may_use(folder: Path, plan: Plan) -> None:
    if _is_free(folder):
        return
    if not (folder / "study.json").is_file():
        occupied = _figures(folder) if _is_empty(folder) else folder
        raise StudyError(f"{occupied} holds files that are not a study; choose another name")
    stored, asked = _facts(read_study(folder).plan), _facts(plan)
    if differing := [fact for fact in stored if stored[fact] != asked[fact]]:
        difference = f"{differing[0]} {stored[differing[0]]}, not {asked[differing[0]]}"
        raise StudyError(f"{folder} holds a different study ({difference}); choose another name")


def _facts(plan: Plan) -> dict[str, object]:
    agents = (spec for lineup in plan.lineups for spec in lineup.agents.values())
    return {
        "rules": plan.rules,
        "games": plan.games,
        "seed": plan.seed,
        "start": plan.start,
        "settings": " ".join(lineup.name for lineup in plan.lineups),
        "the agent plays": " and ".join(plan.sides),
        "agents": " ".join(dict.fromkeys(agents)),
    }


def describe(study: Study) -> Study:
    """Write study.json, adding the present fingerprint of each agent that has one."""
    fingerprints = dict(study.fingerprints)
    for spec, player in study.players.items():
        if player.fingerprint and fingerprints.get(spec, [])[-1:] != [player.fingerprint]:
            fingerprints[spec] = [*fingerprints.get(spec, []), player.fingerprint]
    libraries = {name: version(name) for name in ("numba", "numpy", "pandas", "pm4py")}
    versions = {"whymove": study.version, "python": platform.python_version(), **libraries}
    described = {"format": FORMAT, "versions": versions, **asdict(study.plan)}
    described["settings"] = described.pop("lineups")
    if not study.plan.rules_fingerprint:
        del described["rules_fingerprint"]
    if fingerprints:
        described["fingerprints"] = fingerprints
    write_text(study.folder / "study.json", json.dumps(described, indent=2) + "\n")
    return replace(study, fingerprints=fingerprints)
