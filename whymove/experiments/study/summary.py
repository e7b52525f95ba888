"""A study's findings as text: for the terminal, and as tables laid out like the paper's."""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from whymove.common.terminal import aligned, counted, printable
from whymove.experiments.study.decision_rules import RULES, rulebook_of
from whymove.experiments.study.findings import Findings
from whymove.experiments.study.models import MINED_GAMES
from whymove.experiments.study.results import outcome_columns
from whymove.experiments.study.values import why_no_verdicts
from whymove.records.study import Study

_BEST_MODELS = 5
_FIRST_RULES = 5
_ALIGNMENT_ROWS = {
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
_PAPER_MINERS = ("alpha", "heuristics", "inductive")


def summary(findings: Findings) -> str:
    parts = (
        _heading(findings),
        _best_models(findings),
        _rules(findings),
        _paper_models(findings),
        _results(findings),
        _files(findings),
    )
    return "\n\n".join(filter(None, map(printable, parts)))


def paper_tables(findings: Findings) -> str:
    """Markdown: for each setting, the alignment figures of the paper's miners on the paper's labels."""
    lines = [f"# Alignment figures of study `{findings.study.name}`"]
    for setting, models in of_the_paper(findings.quality).groupby("setting", sort=False):
        header, *rows = alignment_table(models)
        table = header, ["---", *["--:"] * len(models)], *rows
        lines += ["", f"## {setting}", "", *(f"| {' | '.join(row)} |" for row in table)]
        if gaps := list(_gaps(models)):
            lines += ["", *(f"- {gap}" for gap in gaps)]
    return "\n".join(lines) + "\n"


def spec_parts(spec: str) -> tuple[str, list[str]]:
    """The agent, such as `hybrid` or `mine.py:Bold`, and each `option=value`."""
    head, *listed = re.split(r":(?=\w+=)", spec, maxsplit=1)
    return head, re.split(r",(?=\w+=)", listed[0]) if listed else []


def agent_names(study: Study) -> dict[str, str]:
    return {
        side: spec_parts(spec)[0].rpartition(":")[2] for side, spec in study.plan.lineups[0].agents.items()
    }


def matchup(study: Study) -> str:
    plan, count, names = study.plan, len(study.plan.lineups), agent_names(study)
    players = (
        f"{names[plan.sides[0]]} against itself"
        if plan.sides[1:]
        else " against ".join(f"{name} ({side})" for side, name in names.items())
    )
    size = (f"{count} settings of " if count > 1 else "") + counted(plan.games, "game")
    if start := study.game.start_name(study.start):
        size += f" from {start}"
    return f"{players}, {size}, {plan.rules} rules"


def _heading(findings: Findings) -> Iterator[str]:
    plan, count = findings.study.plan, len(findings.study.settings)
    yield f"Study {findings.study.name}: {matchup(findings.study)}"
    if stored := count * plan.games - findings.games_played:
        yield f"Games stored already: {stored:,}. Played now: {findings.games_played:,}."
    if plan.games > MINED_GAMES:
        yield f"Nets come from each setting's first {MINED_GAMES:,} games; `whymove mine` takes them all."


def _best_models(findings: Findings) -> Iterator[str]:
    models = findings.best_models().head(_BEST_MODELS)
    if models.empty:
        return
    study, first = findings.study, models.iloc[0]
    yield f"The models that say most about {first['side']} at {first['setting']}, measured on held-out games"
    figures = ["held_out_cases", "held_out_trace_fitness", "held_out_precision", "held_out_flower_precision"]
    header = (
        "view",
        "miner",
        "activities",
        "transitions",
        "games",
        "trace fitness",
        "precision",
        "of a flower",
    )
    rows = models[["view", "miner", "activities", "transitions", *figures]].itertuples(index=False)
    yield from _aligned([header, *(list(map(_cell, row)) for row in rows)], texts=2)
    yield f"  See {study.setting().net_path(first['side'], first['view'], first['miner'], '.svg')}"


def _rules(findings: Findings) -> Iterator[str]:
    setting = findings.study.setting()
    rules = rulebook_of(setting)
    yield f"How the agent seems to choose at {setting.name}: each rule narrows the moves that are left"
    yield from (f"  {line}" for line in str(rules).splitlines()[:_FIRST_RULES])
    if len(rules.rules) > _FIRST_RULES:
        yield f"  All {len(rules.rules)} are in {setting.folder / RULES}"
    players = findings.rules[findings.rules["setting"] == setting.name]
    if not players["decisions"].any():
        yield "  They are untested: no held-out game has a choice in it."
        return
    table = [["on held-out games", "picks the agent's move", "throws the result away"]]
    for row in players.itertuples():
        table.append(
            [
                str(row.player),
                _share_of(row.agreement, row.decisions),
                _share_of(row.thrown_away, row.critical),
            ]
        )
    yield from _aligned(table if players["critical"].any() else [row[:2] for row in table])


def _share_of(share: Any, count: Any) -> str:
    return f"{share:.1%} of {count:5,}" if count else "not computed"


def _paper_models(findings: Findings) -> Iterator[str]:
    setting = findings.study.setting().name
    models = of_the_paper(findings.quality[findings.quality["setting"] == setting])
    if models.empty:
        return
    yield f"The paper's labels and miners at {setting}, measured on the games that they were mined from"
    header, *rows = alignment_table(models)
    yield from _aligned([*zip(*(name.rpartition(" ")[::2] for name in header), strict=True), *rows])
    yield from (f"  {gap}" for gap in _gaps(models))


def _results(findings: Findings) -> Iterator[str]:
    results = findings.results
    judged = results["covered_moves"].sum() > 0
    outcomes = outcome_columns(findings.study.game)
    header = ["setting", *(name.replace("_", " ") for name in outcomes), "plies"]
    table = [header + (["moves judged", "critical", "blunders", "rate (95% interval)"] if judged else [])]
    for row in results.to_dict("records"):
        cells = [row["setting"], *(_cell(row[name]) for name in outcomes)]
        table.append([*cells, f"{row['mean_plies']:.0f}", *(_blunder_cells(row) if judged else [])])
    yield "Results"
    yield from _aligned(table)
    if reason := why_no_verdicts(findings.study):
        yield f"  No blunder rates: {reason}."
        return
    referee = findings.study.game.referee
    assert referee
    if judged:
        yield "  A move is critical if some choice throws the result away, and the rate is blunders per critical move."
    else:
        yield f"  No blunder rates: no move was played within reach of {referee.title}."
    if advice := referee.advice(results["table_pieces"].fillna(0).min()):
        yield f"  {advice}"


def _blunder_cells(row: dict[Any, Any]) -> list[str]:
    rates = (row[f"blunder_rate{end}"] for end in ("", "_low", "_high"))
    return [
        f"{row['covered_moves'] / row['moves']:.0%}" if row["moves"] else "-",
        _cell(row["critical_moves"]),
        _cell(row["blunders"]),
        "{:.1%} ({:.1%} to {:.1%})".format(*rates) if row["critical_moves"] else "-",
    ]


def _files(findings: Findings) -> Iterator[str]:
    yield f"Logs and tables: {findings.study.folder}"
    yield f"Nets and plots:  {findings.study.figures}"
    yield f"Report:          {findings.report}"
    if shown := findings.explanation:
        study = shlex.quote(str(findings.study.setting().folder))
        yield f"Ask about any move, as below: whymove why --study {study} --game {shown.game} --ply {shown.ply}"


def of_the_paper(models: pd.DataFrame) -> pd.DataFrame:
    return models[(models["view"] == "paper") & models["miner"].isin(_PAPER_MINERS)]


def alignment_table(models: pd.DataFrame) -> list[list[str]]:
    header = ["Metric", *(models["side"] + " " + models["miner"])]
    return [header, *([name, *map(_cell, models[column])] for name, column in _ALIGNMENT_ROWS.items())]


def _gaps(models: pd.DataFrame) -> Iterator[str]:
    """What the alignment table leaves out, and why."""
    if models["cases"].nunique() > 1:
        yield f"The heuristics nets come from the first {models['cases'].min():,} games alone."
    missing = models[models[list(_ALIGNMENT_ROWS.values())].isna().any(axis="columns")]
    reasons = missing["not_computed"].map(lambda text: text.split(": ", 1)[-1].split("; held_out_")[0])
    for reason, names in (missing["side"] + " " + missing["miner"]).groupby(reasons, sort=False):
        yield f"Not computed for {', '.join(names)}: {reason}"


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return value
    if pd.isna(value):
        return "not computed"
    return f"{value:.3f}" if isinstance(value, float) else f"{value:,}"


def _aligned(rows: Sequence[Sequence[str]], texts: int = 1) -> list[str]:
    return [f"  {line}" for line in aligned(rows, texts)]
