"""Giving a study a folder: never one that holds another study, and to one run at a time."""

import json
import platform
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from itertools import chain, count
from pathlib import Path

from filelock import FileLock, Timeout

import whymove
from whymove.files import write_text
from whymove.study.store import FORMAT, Plan, Study, StudyError, read_study

_LOCK = ".lock"
_NAME = re.compile(r"\w[\w .+-]{0,79}(?<![ .])")


def named_folder(root: Path, name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise StudyError(f"a study's name has up to 80 letters, digits, spaces or _.+-, unlike {name[:90]!r}")
    return root / "logs" / name


def unnamed_folder(root: Path, stem: str, plan: Plan) -> Path:
    """Of STEM, STEM-2, STEM-3..., the one that holds this study already, or else the first that is free."""
    stem = re.sub(r"[^\w+-]+", "-", stem)[:70].strip("+-") or "default"
    for folder in sorted((root / "logs").glob(f"{stem}*")):
        if re.fullmatch(rf"{re.escape(stem)}(-[0-9]+)?", folder.name) and _holds(folder, plan):
            return folder
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(folder for name in names if _is_free(folder := root / "logs" / name))


@contextmanager
def claim(folder: Path, plan: Plan) -> Iterator[Study]:
    """Begin or reopen the study in `folder`, and keep other runs out meanwhile."""
    _check_may_use(folder, plan)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _LOCK).acquire(blocking=False)
    except Timeout:
        raise StudyError(f"{folder} is in use by another run; wait for it, or choose another name") from None
    with lock:
        _check_may_use(folder, plan)  # another run may have begun and ended since the first look
        if is_new := _is_free(folder):
            write_text(folder / "study.json", _described(plan))
        (folder / "study.json").touch()  # it is now the newest
        study = read_study(folder)
        if study.version != whymove.__version__ and not all(setting.played for setting in study.settings):
            raise StudyError(
                f"{folder} was begun by whymove {study.version}, and only that can finish its games"
            )
        for draft in chain(folder.rglob(".*.part"), study.figures.rglob(".*.part")):
            draft.unlink()
        try:
            yield study
        except ValueError:
            if is_new and not any(setting.folder.exists() for setting in study.settings):
                (
                    folder / "study.json"
                ).unlink()  # it was refused before its first game, so the name stays free
            raise


def _is_free(folder: Path) -> bool:
    return not folder.is_file() and all(path.name.startswith(".") for path in folder.glob("*"))


def _holds(folder: Path, plan: Plan) -> bool:
    try:
        return read_study(folder).plan == plan
    except (StudyError, OSError):
        return False


def _check_may_use(folder: Path, plan: Plan) -> None:
    if _is_free(folder):
        return
    if not (folder / "study.json").is_file():
        raise StudyError(f"{folder} holds files that are not a study; choose another name")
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


def _described(plan: Plan) -> str:
    libraries = {name: version(name) for name in ("numba", "numpy", "pandas", "pm4py")}
    versions = {"whymove": whymove.__version__, "python": platform.python_version(), **libraries}
    described = {"format": FORMAT, "versions": versions, **asdict(plan)}
    described["settings"] = described.pop("lineups")
    return json.dumps(described, indent=2) + "\n"
