"""`whymove.run_study`. Importing this is quick, so that workers start while this process loads its libraries."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from whymove.executor import local_executor
from whymove.runs.options import RunOptions

if TYPE_CHECKING:
    from whymove.experiments.study.findings import Findings


def run_study(
    source: str | Path | None = None,
    **options: Any,
) -> Findings:
    """Play whatever games a study lacks, and derive whatever is missing from them.

    Parameters
    ----------
    source : str or Path, optional
        `paper`, `trials`, a TOML file, or the name or folder of a stored study. The default is a small sweep.
    **options
        The keywords of `RunOptions`, and the keys of a TOML file, which they override, as in
        `run_study(iterations=[100, 300], games=50)`.

    Returns
    -------
    Findings
        Print it, or use `to_dict()` or its tables.

    Raises
    ------
    ValueError
        If an option is invalid, an agent fails, or the name holds another study.
    """
    given = {name: value for name, value in options.items() if value is not None}
    # The other run options are keys of a settings file too, so `Options` takes them.
    run = RunOptions(
        **{name: given.pop(name) for name in ("out", "workers", "scheduler", "progress") if name in given}
    )
    with local_executor(run.workers, preload="whymove.experiments.study.pipeline") as local:
        from whymove.experiments.study.pipeline import play_and_derive

        return play_and_derive(source, given, run, local)
