"""What a study found, gathered over its settings."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from mining.discovery import MINERS
from mining.quality import FIGURES
from whymove.analysis.explanation import Explanation
from whymove.common.progress import silent
from whymove.executor import InProcess
from whymove.experiments.study.behaviour import changes_of, habits_of, trial_jobs, trial_of
from whymove.experiments.study.jobs import run_jobs
from whymove.experiments.study.models import ENOUGH_GAMES
from whymove.experiments.study.report import document, page
from whymove.records.receipts import figures_of
from whymove.records.study import Setting, Study
from whymove.report import Report

_QUALITY_COLUMNS = (
    *("side", "view", "miner", "engine", "left_out", "events", "activities", "places", "transitions"),
    *FIGURES,
    *(f"held_out_{figure}" for figure in FIGURES),
    "not_computed",
    "bits_beyond_random",
)
_COUNTS = "table_pieces|.*moves|.*blunders|judged_games|activities|places|transitions|(held_out_)?cases"


@dataclass(frozen=True, repr=False)
class Findings:
    """What `run_study` found. Print it, take `to_dict()`, or use its tables."""

    study: Study
    results: pd.DataFrame  # a row per setting
    quality: pd.DataFrame  # a row per net that was measured
    explanation: Explanation | None = None  # of a telling logged decision
    games_played: int = 0  # by this run; the others were stored

    @classmethod
    def of(cls, study: Study) -> "Findings":
        return cls(study, results_table(study), _table(study, _models, *_QUALITY_COLUMNS))

    @cached_property
    def habits(self) -> dict[str, dict[str, Any]]:
        """For each setting, the agent's `habits`, `weak_spots`, `good_play` and `modes`."""
        return {setting.name: habits_of(setting) for setting in self.study.settings}

    @cached_property
    def changes(self) -> dict[str, dict[str, Any]]:
        """For each swept parameter, the `settings` at its two ends and the `differences` in their play."""
        return changes_of(self.study)

    @cached_property
    def rules(self) -> pd.DataFrame:
        """The behaviour model beside three yardsticks on held-out games. The test runs on first use, and is kept."""
        jobs = (job for setting in self.study.settings for job in trial_jobs(setting))
        run_jobs("Testing the models", jobs, InProcess(), silent)
        return _table(self.study, trial_of)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The tables by name. `rules` is empty until the test of the models has run."""
        return {"results": self.results, "quality": self.quality, "rules": _table(self.study, trial_of)}

    @property
    def report(self) -> Path:
        return self.study.figures / "report.html"

    def best_models(self) -> pd.DataFrame:
        """Each view's net that tells most beyond random play, the best first, at the setting that searches most."""
        setting, side = self.study.setting().name, self.study.plan.sides[0]
        models = self.quality[(self.quality["setting"] == setting) & (self.quality["side"] == side)]
        # A view of rare events can score high by luck on its one or two held-out games.
        tested = models["held_out_cases"].fillna(0)
        models = models[
            (tested >= min(ENOUGH_GAMES, max(tested, default=0))) & models["bits_beyond_random"].notna()
        ]
        return models.sort_values("bits_beyond_random", ascending=False, kind="stable").drop_duplicates(
            "view"
        )

    def to_dict(self) -> dict[str, Any]:
        plan = self.study.plan
        models = {setting.name: setting.stored_behaviour() for setting in self.study.settings}
        return {
            "name": self.study.name,
            "logs": str(self.study.folder),
            "figures": str(self.study.figures),
            "report": str(self.report),
            **{name: getattr(plan, name) for name in ("start", "games", "seed")},
            "games_played": self.games_played,
            "habits": self.habits,
            "changes": self.changes,
            **{name: json.loads(table.to_json(orient="records")) for name, table in self.tables.items()},
            "rulebooks": {name: model and model.net.to_dict() for name, model in models.items()},
            "explanation": self.explanation and self.explanation.to_dict(),
        }

    def to_report(self) -> Report:
        """The document that `report` holds."""
        return page(self)

    def __repr__(self) -> str:
        return document(self).text()


def results_table(study: Study) -> pd.DataFrame:
    return _table(study, lambda setting: figures_of(setting.folder, "results"))


def _table(study: Study, rows_of: Callable[[Setting], list[dict]], *columns: str) -> pd.DataFrame:
    rows = [{"setting": one.name, **one.parameters, **row} for one in study.settings for row in rows_of(one)]
    frame = pd.DataFrame(rows, columns=["setting", *study.parameters, *columns] if columns else None)
    return frame.astype(dict.fromkeys(frame.filter(regex=f"^({_COUNTS})$"), "Int64")).round(6)


def _models(setting: Setting) -> list[dict]:
    game = setting.study.game

    def usual_order(row: dict[str, Any]) -> tuple:
        view = [*game.views(), row["view"]].index(row["view"])
        return game.sides.index(row["side"]), view, row["view"], MINERS.index(row["miner"])

    return sorted(figures_of(setting.folder, "model-*"), key=usual_order)
