"""How the studied agent plays: each setting's behaviour model, and what changes along each swept parameter."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from mining.behaviour.picture import behaviour_svg
from mining.behaviour.pnml import behaviour_pnml
from whymove.analysis.habits.diff import find_differences
from whymove.analysis.habits.habits import find_habits
from whymove.analysis.habits.sources import mined_games
from whymove.analysis.rules.learning import MAX_GAMES, study_rules
from whymove.common.files import write_text
from whymove.experiments.study.jobs import Job, Made
from whymove.experiments.study.names import at
from whymove.records.receipts import figures_of
from whymove.records.study import BEHAVIOUR, RULES, Setting, Study
from whymove.records.values import referee_of, stored_reach, verdicts_basis


def habits_job(setting: Setting) -> Job:
    return Job(setting.folder, "habits", partial(_mine_habits, setting), [verdicts_basis(setting)])


def habits_of(setting: Setting) -> dict[str, Any]:
    """What `whymove habits --json` prints, with its `summary` in words and what a `blunder` does."""
    return figures_of(setting.folder, "habits")[0]


def change_jobs(study: Study) -> Iterator[Job]:
    for parameter, settings in sweeps(study).items():
        yield Job(
            study.folder, f"change-{parameter}", partial(_compare_ends, parameter, settings[0], settings[-1])
        )


def changes_of(study: Study) -> dict[str, dict[str, Any]]:
    """For each swept parameter, the `settings` at its two ends, their names as `players`, and their `differences`."""
    return {parameter: figures_of(study.folder, f"change-{parameter}")[0] for parameter in sweeps(study)}


def sweeps(study: Study) -> dict[str, list[Setting]]:
    """For each swept parameter, the most settings that differ in it alone. Ties go to those that search most."""
    found = {}
    for parameter in study.parameters:
        groups: dict[tuple, list[Setting]] = {}
        for setting in sorted(study.settings, key=lambda setting: setting.parameters[parameter]):
            others = tuple(value for name, value in setting.parameters.items() if name != parameter)
            groups.setdefault(others, []).append(setting)
        found[parameter] = max(groups.items(), key=lambda group: (len(group[1]), group[0]))[1]
    return {parameter: settings for parameter, settings in found.items() if len(settings) > 1}


def trial_jobs(setting: Setting) -> Iterator[Job]:
    """The held-out test of the model. Stored figures stay if the referee now knows less than it did for them."""
    referee = referee_of(setting.study)
    if not (trial_of(setting) and referee and referee.reach() < (stored_reach(setting) or 0)):
        yield Job(setting.folder, "trial", partial(_test_model, setting), [verdicts_basis(setting)])


def trial_of(setting: Setting) -> list[dict]:
    return [row for rows in figures_of(setting.folder, "trial") for row in rows]


def _mine_habits(setting: Setting) -> Made:
    if not (games := mined_games(setting, "The agent")):
        nothing: dict[str, Any] = {name: [] for name in ("modes", "habits", "weak_spots", "good_play")}
        return Made([], nothing | {"summary": ["The agent never had a turn."], "blunder": ""})
    found = find_habits(games)
    net = replace(found.model.net, about={**found.model.net.about, "fingerprint": games.game.fingerprint})
    (setting.folder / BEHAVIOUR).unlink(missing_ok=True)  # it would hide a newer model in rules.json
    texts = {
        setting.folder / (BEHAVIOUR if setting.has_decision_rules() else RULES): net.to_json(),
        setting.figures / "behaviour.json": net.to_json(),
        setting.figures / "behaviour.pnml": behaviour_pnml(net),
        setting.figures / "behaviour.svg": behaviour_svg(net, f"The agent's habits{at(setting)}"),
    }
    for path, text in texts.items():
        write_text(path, text)
    words = {"player": setting.name, "summary": found.report().findings, "blunder": games.judged.meaning}
    return Made(list(texts), found.to_dict() | words)


def _compare_ends(parameter: str, *ends: Setting) -> Made:
    names = [f"{parameter}={setting.parameters[parameter]}" for setting in ends]
    low, high = map(mined_games, ends, names)
    differences = find_differences(low, high, judged=False).differences if low and high else []
    return Made(
        [],
        {
            "settings": [setting.name for setting in ends],
            "players": names,
            "differences": [finding.to_dict(ends[0].study.game) for finding in differences],
        },
    )


def _test_model(setting: Setting) -> Made:
    study, moves = setting.study, setting.move_table(last=MAX_GAMES)
    if not moves["side"].isin(study.plan.sides).any():
        return Made([], [])
    agents = {side: setting.player(side) for side in study.plan.sides}
    return Made([], study_rules(moves, study.game, agents, start=study.plan.start).comparison)
