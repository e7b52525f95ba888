"""What `mine` finds, as objects, JSON and files."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from mining.deviations import Deviation
from mining.files.writers import csv_text
from mining.log import Log
from mining.model import Model
from mining.pnml import to_pnml
from mining.quality import Assessment, Quality
from whymove.common.ledger import save_texts
from whymove.experiments.mine.report import report_of
from whymove.experiments.mine.sources import Loaded
from whymove.report import Report


class Check(NamedTuple):
    """How a log conforms to a net that was given."""

    model: Model
    quality: Quality
    deviations: list[Deviation]

    @property
    def conforming_cases(self) -> int:
        return len(self.model.log) - len({deviation.case for deviation in self.deviations})


@dataclass(frozen=True, repr=False)
class Mined:
    loaded: Loaded  # before the filters
    log: Log
    assessments: dict[str, Assessment]  # by miner
    stopped: dict[str, str]  # why each other miner gave no model
    check: Check | None = None
    # The options that were given, by the miner that took them.
    options: dict[str, dict[str, float]] = field(default_factory=dict)

    @property
    def models(self) -> dict[str, Model]:
        return {miner: assessment.model for miner, assessment in self.assessments.items()}

    def to_dict(self) -> dict[str, Any]:
        found = {
            **_counts(self.log),
            "unfiltered": _counts(self.loaded.log),
            "read_as": self.loaded.how,
            "skipped": list(self.loaded.skipped),
            "options": self.options,
            "models": [assessment.to_row() for assessment in self.assessments.values()],
            "stopped": [{"miner": miner, "reason": reason} for miner, reason in self.stopped.items()],
        }
        if self.check:
            found["net"] = self.check.quality.to_dict() | {"conforming_cases": self.check.conforming_cases}
            found["deviations"] = [deviation._asdict() for deviation in self.check.deviations]
        return found

    def save(self, folder: str | Path) -> list[Path]:
        """Write the nets, their pictures, the figures and last the page. No file but an earlier result is replaced."""
        name, texts = self.loaded.name, {}
        for miner, model in self.models.items():
            texts[f"{miner}.pnml"] = to_pnml(model.net)
            texts[f"{miner}.svg"] = model.svg(f"{name}: {miner}", whole=True)
            if model.cnet:
                texts[f"{miner}-cnet.svg"] = model.cnet_svg(f"{name}: {miner} C-net", whole=True)
        if self.assessments:
            texts["quality.csv"] = csv_text(
                pd.DataFrame(found.to_row() for found in self.assessments.values())
            )
        if self.check:
            texts["net.svg"] = self.check.model.svg(f"{name}: the given net", whole=True)
            texts["deviations.csv"] = csv_text(pd.DataFrame(self.check.deviations, columns=Deviation._fields))
        return save_texts(Path(folder), name, texts | {"report.html": self.to_report().html()})

    def to_report(self) -> Report:
        return report_of(self)

    def __repr__(self) -> str:
        return self.to_report().text()


def _counts(log: Log) -> dict[str, int]:
    return {"cases": len(log), "events": len(log.events), "activities": len(log.activities)}
