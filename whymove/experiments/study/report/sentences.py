"""The results in words. A sentence calls two figures different only if their intervals say so."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import nan
from typing import TYPE_CHECKING, Any

import pandas as pd

from whymove.common.wording import counted
from whymove.experiments.study.behaviour import sweeps
from whymove.experiments.study.report.recipe import agent_names
from whymove.report import Estimate

if TYPE_CHECKING:
    from whymove.experiments.study.findings import Findings


Row = Mapping[Any, Any]


def sentences(findings: Findings) -> Iterator[str]:
    yield from _outcome(findings)
    yield from _effects(findings)


def estimate(row: Row, column: str) -> Estimate:
    """A share of results.csv with its interval."""
    cells = (row[column + end] for end in ("", "_low", "_high"))
    value, low, high = (nan if pd.isna(cell) else cell for cell in cells)
    return Estimate(value, low, high)


def _main(findings: Findings, table: pd.DataFrame) -> list[Row]:
    return list(table[table["setting"] == findings.study.setting().name].to_dict("records"))


def _at(findings: Findings) -> str:
    return f" at {findings.study.setting().name}" if len(findings.results) > 1 else ""


def _outcome(findings: Findings) -> Iterator[str]:
    from scipy.special import bdtr

    study, [row] = findings.study, _main(findings, findings.results)
    side, at = study.plan.sides[0], _at(findings)
    names: dict[str, str] = {one: one for one in (side, study.game.other(side))}
    if len(study.plan.sides) == 1:
        names = {one: f"{agent_names(study)[one]} as {one}" for one in names}
    wins = {one: row[f"{one}_wins"] for one in names}
    where = at and f"{at}, the setting that searches most"
    games, draws = counted(row["games"], "game"), estimate(row, "draws_share")
    if not (decisive := sum(wins.values())):
        yield f"In {games}{where}, neither side won. The share of draws is {draws}."
        return
    # With few games, intervals part before the exact sign test agrees.
    is_apart = not _overlap(*(estimate(row, f"{one}_wins_share") for one in names))
    is_clear = is_apart and 2 * bdtr(min(wins.values()), decisive, 0.5) < 0.05
    leader = names[max(wins, key=wins.__getitem__)]
    score = " and ".join(f"{names[one]} won {wins[one]:,}" for one in names)
    verdict = f"So {leader} wins more often." if is_clear else "Neither side is clearly ahead."
    yield f"Of {games}{where}, {score}. {verdict} The share of draws is {draws}."


def _effects(findings: Findings) -> Iterator[str]:
    """The two ends of each sweep. They are fixed beforehand, so no lucky pair is picked from many."""
    results, sides = findings.results, findings.study.plan.sides
    measures = {"blunder_rate": "the blunder rate"} | (
        {"draws_share": "the share of draws"}
        if sides[1:]
        else {f"{sides[0]}_wins_share": "the agent's share of wins"}
    )
    for parameter, settings in sweeps(findings.study).items():
        rows = results.set_index("setting").loc[[one.name for one in settings]].to_dict("records")
        ends = {
            words: (estimate(rows[0], name), estimate(rows[-1], name)) for name, words in measures.items()
        }
        changes = [
            _change(words, *pair) for words, pair in ends.items() if all(pd.notna(end.value) for end in pair)
        ]
        yield (
            f"With {parameter.replace('_', ' ')} at {rows[-1][parameter]:,} rather than {rows[0][parameter]:,}, "
            f"{'; '.join(changes)}."
        )


def _overlap(one: Estimate, another: Estimate) -> bool:
    return one.low <= another.high and another.low <= one.high


def _change(words: str, before: Estimate, after: Estimate) -> str:
    if _overlap(before, after):
        return f"{words} shows no clear change ({after.figure} against {before.figure}, and the intervals overlap)"
    return f"{words} is {'higher' if after.value > before.value else 'lower'}, {after} against {before}"
