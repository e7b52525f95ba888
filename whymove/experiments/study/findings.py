"""What a study found, gathered over its settings."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from mining.discovery import MINERS
from mining.quality import FIGURES
from whymove.analysis.explanation import Explanation
from whymove.experiments.study.decision_rules import comparison_of, rulebook_of
from whymove.experiments.study.jobs import figures_of
from whymove.records.study import Setting, Study

_MODEL_COLUMNS = (
    "side",
    "view",
    "miner",
    "engine",
    "left_out",
    "events",
    "activities",
    "places",
    "transitions",
)
_QUALITY_COLUMNS = (*_MODEL_COLUMNS, *FIGURES, *(f"held_out_{figure}" for figure in FIGURES), "not_computed")
ENOUGH_GAMES = 10
_COUNTS = "table_pieces|.*moves|blunders|activities|places|transitions|(held_out_)?cases"


@dataclass(frozen=True, repr=False)
class Findings:
    """`print` it, or use its tables, which are those of the study's CSV files."""

    study: Study
    results: pd.DataFrame  # a row per setting
    quality: pd.DataFrame  # a row per setting, side, view and miner
    rules: pd.DataFrame  # a row per setting and player: the decision rules beside their yardsticks
    explanation: Explanation | None = None  # of a telling logged decision
    games_played: int = 0  # by this run; the others were stored

    @classmethod
    def of(cls, study: Study) -> "Findings":
        def table(rows_of: Callable[[Setting], list[dict]], *columns: str) -> pd.DataFrame:
            rows = [
                {"setting": one.name, **one.parameters, **row}
                for one in study.settings
                for row in rows_of(one)
            ]
            frame = pd.DataFrame(rows, columns=["setting", *study.parameters, *columns] if columns else None)
            return frame.astype(dict.fromkeys(frame.filter(regex=f"^({_COUNTS})$"), "Int64")).round(6)

        return cls(study, table(_results), table(_models, *_QUALITY_COLUMNS), table(comparison_of))

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {"results": self.results, "quality": self.quality, "rules": self.rules}

    @property
    def report(self) -> Path:
        return self.study.figures / "report.html"

    def best_models(self) -> pd.DataFrame:
        """Each view's most informative model, the best first, for the studied agent at the default setting.

        A model informs as far as it fits games that it has not seen, and is more precise on them than a flower.
        """
        setting, side = self.study.setting().name, self.study.plan.sides[0]
        models = self.quality[(self.quality["setting"] == setting) & (self.quality["side"] == side)]
        # A view of rare events can look perfect on its one or two held-out games.
        tested = models["held_out_cases"].fillna(0)
        models = models[tested >= min(ENOUGH_GAMES, max(tested, default=0))]
        lift = (models["held_out_precision"] - models["held_out_flower_precision"]).astype(float)
        merit = models["held_out_trace_fitness"].astype(float) * lift
        return models.loc[merit.dropna().sort_values(ascending=False, kind="stable").index].drop_duplicates(
            "view"
        )

    def to_dict(self) -> dict[str, Any]:
        plan = self.study.plan
        return {
            "name": self.study.name,
            "logs": str(self.study.folder),
            "figures": str(self.study.figures),
            "report": str(self.report),
            **{name: getattr(plan, name) for name in ("start", "rules", "games", "seed")},
            "games_played": self.games_played,
            **{name: json.loads(table.to_json(orient="records")) for name, table in self.tables.items()},
            "rulebooks": {setting.name: rulebook_of(setting).to_dict() for setting in self.study.settings},
            "explanation": self.explanation and self.explanation.to_dict(),
        }

    def __str__(self) -> str:
        from whymove.experiments.study.summary import summary

        return summary(self) + (f"\n\n{self.explanation}" if self.explanation else "")

    __repr__ = __str__


def _results(setting: Setting) -> list[dict]:
    return figures_of(setting.folder, "results")


def _models(setting: Setting) -> list[dict]:
    game = setting.study.game

    def usual_order(row: dict[str, Any]) -> tuple:
        view = [*game.views(), row["view"]].index(row["view"])
        return game.sides.index(row["side"]), view, row["view"], MINERS.index(row["miner"])

    return sorted(figures_of(setting.folder, "model-*"), key=usual_order)
