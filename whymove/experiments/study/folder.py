"""Beginning a study in a folder, or reopening the one that the folder holds."""

import json
import platform
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

import whymove
from search.agent import Agent
from whymove.common.files import write_text
from whymove.executor import Executor
from whymove.experiments.study.play import plays_the_same, write_unfinished
from whymove.folders import claim_first, figures_of
from whymove.records.plan import Plan
from whymove.records.study import FORMAT, PROVENANCE, OtherStudyError, Study, StudyError, read_study


@contextmanager
def open_folder(
    choices: Iterable[Path], plan: Plan, players: dict[str, Agent], executor: Executor
) -> Iterator[Study]:
    """Hold the first of these folders that is free, or has this plan's games by these very agents."""

    def accept(folder: Path) -> tuple[Study, bool]:
        if _is_free(folder):
            (folder / PROVENANCE).unlink(missing_ok=True)
            describe(Study(folder, plan, whymove.__version__, players=players))
            return replace(read_study(folder), players=players), True
        return _reopened(replace(read_study(folder), players=players), executor), False

    with claim_first(choices, partial(_check_may_use, plan=plan), accept, StudyError) as (study, is_new):
        (study.folder / "study.json").touch()  # it is now the newest
        try:
            yield study
        except ValueError:
            if is_new and not any(setting.folder.exists() for setting in study.settings):
                # It was refused before its first game, so the name stays free.
                (study.folder / "study.json").unlink()
            raise


def _is_free(folder: Path) -> bool:
    """Whether a new study would overwrite nothing but the figures of one whose logs were deleted."""
    figures = figures_of(folder)
    return _is_empty(folder) and (_is_empty(figures) or (figures / "alignments.md").is_file())


def _is_empty(folder: Path) -> bool:
    return not folder.is_file() and not any(folder.glob("[!.]*"))


def _reopened(study: Study, executor: Executor) -> Study:
    """Reopen a study. After a change of an agent or of whymove, an unfinished one must repeat its stored games."""
    change = _changed_agent(study)
    if change and study.played:
        raise OtherStudyError(f"{study.folder} was played by {change}; choose another name")
    if not change and (study.played or study.version == whymove.__version__):
        return study
    if plays_the_same(study, executor, every_game=change is not None):
        return describe(replace(study, version=whymove.__version__))
    write_unfinished(study)
    cause = (
        f"{change}, and it plays its finished games differently"
        if change
        else f"whymove {study.version}, and its games do not come out the same in {whymove.__version__}"
    )
    raise OtherStudyError(f"{study.folder} was begun by {cause}; choose another name")


def _changed_agent(study: Study) -> str | None:
    """Name an agent that is no longer the one that played, and say why."""
    uses = {spec: (setting, side) for setting in study.settings for side, spec in setting.agents.items()}
    for spec, (setting, side) in uses.items():
        if spec in study.players and (cause := setting.difference(side, study.players[spec], quick=False)):
            return f"{spec}, but {cause}"
    return None


def _check_may_use(folder: Path, plan: Plan) -> None:
    if _is_free(folder):
        return
    if not (folder / "study.json").is_file():
        occupied = figures_of(folder) if _is_empty(folder) else folder
        raise OtherStudyError(f"{occupied} holds files that are not a study; choose another name")
    try:
        stored, asked = _facts(read_study(folder).plan), _facts(plan)
    except (StudyError, OSError) as error:
        raise OtherStudyError(str(error)) from None
    if differing := [fact for fact in stored if stored[fact] != asked[fact]]:
        difference = f"{differing[0]} {stored[differing[0]]}, not {asked[differing[0]]}"
        raise OtherStudyError(f"{folder} holds a different study ({difference}); choose another name")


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
