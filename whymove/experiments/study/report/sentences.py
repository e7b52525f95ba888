"""The results in words. A sentence calls two figures different only if their intervals say so."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from whymove.common.intervals import mean_score, wilson
from whymove.common.wording import counted
from whymove.experiments.study.behaviour import sweeps
from whymove.experiments.study.names import at, in_words
from whymove.experiments.study.plots import Row, estimate
from whymove.experiments.study.report.recipe import agent_names
from whymove.experiments.study.results import judges_only_endings
from whymove.report import Estimate

if TYPE_CHECKING:
    from whymove.experiments.study.findings import Findings


def sentences(findings: Findings) -> Iterator[str]:
    yield outcome(findings)
    yield from _effects(findings)


def blunder_rate(findings: Findings, row: Row) -> Estimate:
    """A setting's rate over whole games: the referee's, or else that of the blunders that its weak spots count."""
    if not judges_only_endings(findings.results):
        return estimate(row, "blunder_rate")
    counts = findings.habits[row["setting"]].get("blunders", {"blunders": 0, "choices": 0})
    return Estimate(*wilson(counts["blunders"], counts["choices"]))


def best_setting(findings: Findings) -> str:
    """Rank the settings by their score against an opponent, or in self-play by their blunder rate."""
    study, rows = findings.study, findings.results.to_dict("records")
    words = {setting.name: in_words(setting) for setting in study.settings}
    side, is_self_play = study.plan.sides[0], len(study.plan.sides) > 1
    figures = {
        words[row["setting"]]: blunder_rate(findings, row) if is_self_play else _score(row, side)
        for row in rows
    }
    known = (name for name in figures if pd.notna(figures[name].value))
    ranked = sorted(known, key=lambda name: figures[name].value, reverse=not is_self_play)
    if len(ranked) < 2:
        return "These games cannot rank the settings, since each plays only itself. Give the study an --opponent."
    best, *others = ranked
    does = f"takes {figures[best].figure} of the points against {agent_names(study)[study.game.other(side)]}"
    if is_self_play and judges_only_endings(findings.results):
        does = f"makes a plain blunder in {figures[best].figure} of its choices"
    elif is_self_play:
        does = f"throws away a win or a draw in {figures[best].figure} of the positions where it could"
    if figures[best].figure == figures[others[-1]].figure:
        return f"No setting is best: at each, the agent {does}."
    does += f", compared with {figures[others[-1]].figure} at {others[-1]}."
    close = [name for name in others if _overlap(figures[best], figures[name])]
    if close == others:
        return f"No setting is clearly best. At {best} the agent {does} That may be chance."
    rivals = f"{close[0]} may be" if len(close) == 1 else f"{len(close)} other settings may be"
    return f"The agent does best at {best}{f', though {rivals} as good' if close else ''}. It {does}"


def _score(row: Row, side: str) -> Estimate:
    wins, draws = row[f"{side}_wins"], row["draws"]
    return Estimate(*mean_score(np.repeat([1, 0.5, 0], [wins, draws, row["games"] - wins - draws])))


def _main(findings: Findings, table: pd.DataFrame) -> list[Row]:
    return list(table[table["setting"] == findings.study.setting().name].to_dict("records"))


def outcome(findings: Findings) -> str:
    from scipy.special import bdtr

    study, [row] = findings.study, _main(findings, findings.results)
    side, where = study.plan.sides[0], at(study.setting())
    names: dict[str, str] = {one: one for one in (side, study.game.other(side))}
    if len(study.plan.sides) == 1:
        names = {one: f"{agent_names(study)[one]} as {one}" for one in names}
    wins = {one: row[f"{one}_wins"] for one in names}
    games, draws = counted(row["games"], "game"), estimate(row, "draws_share")
    if not (decisive := sum(wins.values())):
        return f"In {games}{where}, neither side won. The share of draws is {draws}."
    # With few games, intervals part before the exact sign test agrees.
    is_apart = not _overlap(*(estimate(row, f"{one}_wins_share") for one in names))
    is_clear = is_apart and 2 * bdtr(min(wins.values()), decisive, 0.5) < 0.05
    leader = names[max(wins, key=wins.__getitem__)]
    score = " and ".join(f"{names[one]} won {wins[one]:,}" for one in names)
    verdict = f"So {leader} wins more often." if is_clear else "Neither side is clearly ahead."
    return f"Of {games}{where}, {score}. {verdict} The share of draws is {draws}."


def _ends(findings: Findings, parameter: str) -> dict[str, tuple[Estimate, Estimate]]:
    """Each figure at the two ends of a sweep. They are fixed beforehand, so no lucky pair is picked from many."""
    sides, settings = findings.study.plan.sides, sweeps(findings.study)[parameter]
    rows = findings.results.set_index("setting", drop=False).to_dict("index")
    measures: dict[str, Callable[[Row], Estimate]] = {"the blunder rate": partial(blunder_rate, findings)}
    if sides[1:]:
        measures["the share of draws"] = partial(estimate, column="draws_share")
    else:
        measures["the agent's share of wins"] = partial(estimate, column=f"{sides[0]}_wins_share")
    low, high = rows[settings[0].name], rows[settings[-1].name]
    ends = {words: (measure(low), measure(high)) for words, measure in measures.items()}
    return {words: pair for words, pair in ends.items() if all(pd.notna(end.value) for end in pair)}


def _effects(findings: Findings) -> Iterator[str]:
    for parameter, settings in sweeps(findings.study).items():
        low, *_, high = (setting.parameters[parameter] for setting in settings)
        changes = "; ".join(_change(words, *pair) for words, pair in _ends(findings, parameter).items())
        yield f"With {parameter.replace('_', ' ')} at {high:,} rather than {low:,}, {changes}."


def clear_changes(findings: Findings, parameter: str) -> str:
    """The figures that surely change along a sweep, as a clause. Empty if none does."""
    return ", and ".join(
        f"{words} {'rises' if after.value > before.value else 'falls'} from {before.figure} to {after.figure}"
        for words, (before, after) in _ends(findings, parameter).items()
        if not _overlap(before, after)
    )


def _overlap(one: Estimate, another: Estimate) -> bool:
    return one.low <= another.high and another.low <= one.high


def _change(words: str, before: Estimate, after: Estimate) -> str:
    if _overlap(before, after):
        return f"{words} shows no clear change ({after.figure} against {before.figure}, and the intervals overlap)"
    return f"{words} is {'higher' if after.value > before.value else 'lower'}, {after} against {before}"
