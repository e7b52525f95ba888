"""The findings in words. A sentence calls two figures different only if their intervals say so."""

from collections.abc import Iterator, Mapping
from math import nan
from typing import Any

import pandas as pd

from whymove.common.terminal import counted
from whymove.experiments.study.decision_rules import rulebook_of
from whymove.experiments.study.findings import ENOUGH_GAMES, Findings
from whymove.experiments.study.plots import sweep
from whymove.experiments.study.summary import agent_names
from whymove.experiments.study.values import why_no_verdicts
from whymove.report import Estimate

Row = Mapping[Any, Any]

_LIKE_A_FLOWER = 0.05  # the precision that a model must gain over a flower to say something


def sentences(findings: Findings) -> Iterator[str]:
    for part in _outcome, _blunders, _effects, _best_model, _paper_model, _rules:
        yield from part(findings)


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


def _blunders(findings: Findings) -> Iterator[str]:
    [row] = _main(findings, findings.results)
    if reason := why_no_verdicts(findings.study):
        yield f"There are no blunder rates: {reason}."
    elif not row["critical_moves"]:
        yield f"There is no blunder rate{_at(findings)}: no critical move could be judged."
    else:
        reach = f" Only {row['covered_moves']:,} of its {row['moves']:,} moves could be judged."
        yield (
            f"The agent{_at(findings)} threw the result away in {row['blunders']:,} of the "
            f"{counted(row['critical_moves'], 'move')} where it could have: a blunder rate of "
            f"{estimate(row, 'blunder_rate')}.{reach if row['covered_moves'] < row['moves'] else ''}"
        )


def _effects(findings: Findings) -> Iterator[str]:
    """The two ends of each sweep. They are fixed beforehand, so no lucky pair is picked from many."""
    results, sides = findings.results, findings.study.plan.sides
    measures = {"blunder_rate": "the blunder rate"} | (
        {"draws_share": "the share of draws"}
        if sides[1:]
        else {f"{sides[0]}_wins_share": "the agent's share of wins"}
    )
    for parameter in findings.study.parameters:
        rows = (
            results[results["setting"].isin(sweep(results, parameter))]
            .sort_values(parameter)
            .to_dict("records")
        )
        if len(rows) < 2:
            continue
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


def _best_model(findings: Findings) -> Iterator[str]:
    for row in findings.best_models().head(1).to_dict("records"):
        precision, flower, games = (
            row[f"held_out_{name}"] for name in ("precision", "flower_precision", "cases")
        )
        text = (
            f"The model of {row['side']} that scores best{_at(findings)} is the {row['miner']} net "
            f"of the {row['view']} view. "
            f"On {counted(games, 'held-out game')} its trace fitness is {row['held_out_trace_fitness']:.2f} and its "
            f"precision {precision:.2f}, where a net that allows anything has {flower:.2f}."
        )
        if precision - flower < _LIKE_A_FLOWER:
            text += " So even this one says little."
        yield text + (" That is too few games to rely on." if games < ENOUGH_GAMES else "")


def _paper_model(findings: Findings) -> Iterator[str]:
    for row in _main(findings, findings.quality):
        is_wanted = (row["side"], row["view"], row["miner"]) == (
            findings.study.plan.sides[0],
            "paper",
            "inductive",
        )
        if is_wanted and not any(pd.isna(row[name]) for name in ("fitness", "precision", "flower_precision")):
            is_loose = row["precision"] - row["flower_precision"] < _LIKE_A_FLOWER
            yield (
                f"On the paper's labels, the inductive net has fitness {row['fitness']:.2f} on the games that it was "
                f"mined from, and precision {row['precision']:.3f}, where a net that allows anything has "
                f"{row['flower_precision']:.3f}.{' So its fitness says little.' if is_loose else ''}"
            )


def _rules(findings: Findings) -> Iterator[str]:
    setting = findings.study.setting()
    if not (rules := rulebook_of(setting).rules):
        yield f"No decision rule stands out from chance{_at(findings)}."
        return
    text = f"Mining found {counted(len(rules), 'decision rule')}{_at(findings)}. First comes \u201c{rules[0]}\u201d"
    players = {row["player"]: row for row in _main(findings, findings.rules)}
    ours, random, again = (players[name] for name in ("rules", "random move", "agent, another seed"))
    if not ours["decisions"]:
        yield f"{text} No held-out game has a choice to test the rules on."
        return
    text += (
        f" In {counted(ours['decisions'], 'held-out decision')}, the rules pick the agent's move "
        f"{ours['agreement']:.0%} of the time, and a random move does so {random['agreement']:.0%} of the time."
    )
    if again["decisions"]:
        text += f" The agent itself, under another seed, does so in {again['agreement']:.0%} "
        text += f"of {counted(again['decisions'], 'decision')}."
    yield text
