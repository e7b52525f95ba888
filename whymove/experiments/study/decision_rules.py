"""The rules by which the studied agent seems to choose, and how they do on held-out games."""

from collections.abc import Iterator
from functools import partial

from mining.rules import Rulebook
from mining.views import View
from whymove.analysis.rules.learning import MAX_GAMES, study_rules
from whymove.common.files import write_text
from whymove.experiments.study.jobs import Job, Made, figures_of
from whymove.experiments.study.values import referee_of, stored_reach, verdicts_basis, with_blunders
from whymove.records.study import Setting

RULES = "rules.json"

Notes = dict[str, list[str]]  # for each activity


def rule_jobs(setting: Setting) -> Iterator[Job]:
    is_stored = (setting.folder / RULES).exists() and comparison_of(setting)
    referee = referee_of(setting.study)
    if not (is_stored and referee and referee.reach() < (stored_reach(setting) or 0)):
        yield Job(setting.folder, "rules", partial(_mine_rules, setting), [verdicts_basis(setting)])


def rulebook_of(setting: Setting) -> Rulebook:
    return Rulebook.read(setting.folder / RULES)


def comparison_of(setting: Setting) -> list[dict]:
    return [row for found in figures_of(setting.folder, "rules") for row in found["comparison"]]


def notes_of(setting: Setting) -> dict[str, dict[str, Notes]]:
    """For each studied side and each view, the rules behind its activities."""
    return next((found["notes"] for found in figures_of(setting.folder, "rules")), {})


def _mine_rules(setting: Setting) -> Made:
    plan, game = setting.study.plan, setting.study.game
    moves = with_blunders(setting, setting.move_table(last=MAX_GAMES))
    report = study_rules(moves, game, {side: setting.player(side) for side in plan.sides}, start=plan.start)
    write_text(setting.folder / RULES, report.rulebook.to_json())
    ours = [view for view in game.views().values() if is_built_in(view)]
    notes = {side: {view.name: report.notes(view, side) for view in ours} for side in plan.sides}
    return Made([setting.folder / RULES], {"comparison": report.comparison, "notes": notes})


def is_built_in(view: View) -> bool:
    return view.label.__module__.startswith("whymove.games.")
