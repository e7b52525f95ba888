"""The alignment figures of the paper's labels and miners, laid out like the paper's tables."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from mining.quality import NOT_ASKED
from whymove.experiments.study.options import PAPER_MINERS

_ROWS = {
    "Trace Fitness": "trace_fitness",
    "Raw Fitness Cost": "raw_cost",
    "Move-Model Fitness": "move_model_fitness",
    "Move-Log Fitness": "move_log_fitness",
    "Trace Length": "trace_length",
    "Token Fitness": "fitness",
    "Precision": "precision",
    "Precision of a Flower": "flower_precision",
    "Share of Prefixes Judged": "precision_coverage",
}


def of_the_paper(models: pd.DataFrame) -> pd.DataFrame:
    return models[(models["view"] == "paper") & models["miner"].isin(PAPER_MINERS)]


def aligned_models(models: pd.DataFrame) -> pd.DataFrame:
    """The paper's nets for which alignments were asked for."""
    return of_the_paper(models[~models["not_computed"].fillna("").astype(str).str.contains(NOT_ASKED)])


def paper_tables(study: str, models: pd.DataFrame) -> str:
    """Markdown with a table for each setting."""
    lines = [f"# Alignment figures of study `{study}`"]
    for setting, some in models.groupby("setting", sort=False):
        header, *rows = alignment_table(some)
        table = header, ["---", *["--:"] * len(some)], *rows
        lines += ["", f"## {setting}", "", *(f"| {' | '.join(row)} |" for row in table)]
        if notes := list(gaps(some)):
            lines += ["", *(f"- {note}" for note in notes)]
    return "\n".join(lines) + "\n"


def alignment_table(models: pd.DataFrame) -> list[list[str]]:
    header = ["Metric", *(models["side"] + " " + models["miner"])]
    return [header, *([name, *map(_cell, models[column])] for name, column in _ROWS.items())]


def gaps(models: pd.DataFrame, *columns: str) -> Iterator[str]:
    """What a table of these columns leaves out, and why. By default they are those of the alignment table."""
    if models["cases"].nunique() > 1:
        yield f"The heuristics nets come from the first {models['cases'].min():,} games alone."
    missing = models[models[list(columns or _ROWS.values())].isna().any(axis="columns")]
    reasons = missing["not_computed"].map(lambda text: re.split(r"; [\w, ]+: ", text.split(": ", 1)[-1])[0])
    for reason, names in (missing["side"] + " " + missing["miner"]).groupby(reasons, sort=False):
        yield f"Not computed for {', '.join(names)}: {reason}"


def _cell(value: Any) -> str:
    return "not computed" if pd.isna(value) else f"{value:.3f}"
