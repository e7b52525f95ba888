"""Giving a study a folder: never one that holds another study, and to one run at a time."""

import json
import platform
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

import whymove
from search.agent import Agent
from whymove.files import write_text
from whymove.folders import checked_name, clear_drafts, locked, numbered
from whymove.study.store import FORMAT, Plan, Study, StudyError, read_study


def named_folder(root: Path, name: str) -> Path:
    return root / "logs" / checked_name(name, StudyError)


def unnamed_folder(root: Path, stem: str, plan: Plan, players: dict[str, Agent]) -> Path:
    """Of STEM, STEM-2, STEM-3..., the one that holds this study already, or else the first that is free."""
    stem = re.sub(r"[^\w+-]+", "-", stem)[:70].strip("+-") or "default"
    for folder in sorted((root / "logs").glob(f"{stem}*")):
        if re.fullmatch(rf"{re.escape(stem)}(-[0-9]+)?", folder.name) and _holds(folder, plan, players):
            return folder
    return next(folder for name in numbered(stem) if _is_free(folder := root / "logs" / name))


@contextmanager
def claim(folder: Path, plan: Plan, players: dict[str, Agent] | None = None) -> Iterator[Study]:
    """Begin or reopen the study in `folder`, and keep other runs out meanwhile."""
    players = players or {}
    with locked(folder, partial(_check_may_use, folder, plan), StudyError):
        if is_new := _is_free(folder):
            describe(Study(folder, plan, whymove.__version__, players=players))
        study = replace(read_study(folder), players=players)
        if edited := _edited(study, players):
            raise StudyError(f"{folder} was played by {edited} as it was before an edit; choose another name")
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


def _edited(study: Study, players: dict[str, Agent]) -> str | None:
    """An agent that is no longer the one which played all of the study's games."""
    return next(
        (spec for spec, one in players.items() if study.has_changed(spec, one) and study.played), None
    )


def _holds(folder: Path, plan: Plan, players: dict[str, Agent]) -> bool:
    try:
        return (study := read_study(folder)).plan == plan and not _edited(study, players)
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
        "games": plan.games,
        "seed": plan.seed,
        "rules": plan.rules,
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
    if fingerprints:
        described["fingerprints"] = fingerprints
    write_text(study.folder / "study.json", json.dumps(described, indent=2) + "\n")
    return replace(study, fingerprints=fingerprints)
