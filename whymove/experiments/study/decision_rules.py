"""The rules by which the studied agent seems to choose, and how they do on held-out games."""

from collections.abc import Iterator
from functools import partial

from checkers.rules import Side
from mining.rules import Rulebook
from mining.views import View
from whymove.analysis.rules.learning import MAX_GAMES, study_rules
from whymove.common.files import write_text
from whymove.experiments.study.jobs import Job, Made, figures_of
from whymove.experiments.study.values import tables_have_shrunk, verdicts_basis, with_blunders
from whymove.games.checkers.views import VIEWS
from whymove.records.study import Setting

RULES = "rules.json"

Notes = dict[str, list[str]]  # for each activity


def rule_jobs(setting: Setting) -> Iterator[Job]:
    is_stored = (setting.folder / RULES).exists() and comparison_of(setting)
    if not (is_stored and tables_have_shrunk(setting)):
        yield Job(setting.folder, "rules", partial(_mine_rules, setting), verdicts_basis(setting))


def rulebook_of(setting: Setting) -> Rulebook:
    return Rulebook.read(setting.folder / RULES)


def comparison_of(setting: Setting) -> list[dict]:
    return [row for found in figures_of(setting.folder, "rules") for row in found["comparison"]]


def notes_of(setting: Setting) -> dict[Side, dict[str, Notes]]:
    """For each studied side and each view, the rules behind its activities."""
    return next((found["notes"] for found in figures_of(setting.folder, "rules")), {})


def _mine_rules(setting: Setting) -> Made:
    plan = setting.study.plan
    moves = with_blunders(setting, setting.move_table(last=MAX_GAMES))
    report = study_rules(moves, plan.rules, {side: setting.player(side) for side in plan.sides})
    write_text(setting.folder / RULES, report.rulebook.to_json())
    ours = [view for view in VIEWS.values() if is_built_in(view)]
    notes = {side: {view.name: report.notes(view, side) for view in ours} for side in plan.sides}
    return Made([setting.folder / RULES], {"comparison": report.comparison, "notes": notes})


def is_built_in(view: View) -> bool:
    return view.label.__module__.startswith("whymove.games.")
