"""A study from start to end."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from whymove.executor import local_executor
from whymove.study.claim import claim, named_folder, unnamed_folder
from whymove.study.compiling import compile_if_needed
from whymove.study.derive import derive
from whymove.study.findings import Findings
from whymove.study.models import wanted_models
from whymove.study.options import PRESETS, Analysis, Options, read_options
from whymove.study.play import play_missing
from whymove.study.store import Plan, Progress, StudyError, find_study, read_study


def run_study(
    source: str | Path | None = None,
    *,
    out: str | Path = ".",
    workers: int | None = None,
    progress: Progress = lambda stage, done, total: None,
    **options: Any,
) -> Findings:
    """Play whatever games a study lacks, and derive whatever is missing from them.

    `source` is `paper`, `trials`, a TOML file, or the name or folder of a stored study. `options` are the keys
    of a TOML file, and override it: `run_study(iterations=[100, 300], games=50)`.
    """
    given = {name: value for name, value in options.items() if value is not None}
    with local_executor(workers) as executor:
        folder, plan, analysis = _resolve(source, Path(out).expanduser(), given)
        wanted_models(analysis)  # a wrong name must not wait until the games are played
        with claim(folder, plan) as study:
            compile_if_needed(study, executor, progress)
            played = play_missing(study, executor, progress)
            return replace(derive(study, analysis, executor, progress), games_played=played)


def _resolve(source: str | Path | None, root: Path, given: dict[str, Any]) -> tuple[Path, Plan, Options]:
    """Where the study lives, what it plays, and what to derive."""
    if source is not None and source not in PRESETS and (folder := find_study(source, root)):
        options = read_options(None, given)
        if fixed := [name for name in given if name not in Analysis.model_fields]:
            raise StudyError(f"{folder} is a stored study, so its {fixed[0]} cannot be changed")
        stored = read_study(folder)
        return stored.folder, stored.plan, options
    options = read_options(source, given)
    plan = options.plan()
    if options.name is not None:
        return named_folder(root, options.name), plan, options
    return unnamed_folder(root, Path(source or "default").stem, plan), plan, options
