"""What a comparison found."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from whymove.experiments.compare.disagreements import Disagreement
from whymove.experiments.compare.plan import Plan
from whymove.experiments.compare.record import DECISIONS
from whymove.experiments.compare.report import caveats, report_of
from whymove.experiments.compare.verdicts import PairVerdict
from whymove.folders import Folders
from whymove.report import Report


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """The result of `compare`. Print it, or use `to_dict` or its tables, which are those in its folder."""

    plan: Plan
    folders: Folders
    positions: int  # with more than one legal move
    covered: int  # of those, by the referee's proofs
    estimated: int  # of the others, judged by its estimates
    critical: int  # of those that were judged, where some move throws the result away
    agents: pd.DataFrame
    pairs: pd.DataFrame
    convergence: pd.DataFrame
    terms: pd.DataFrame  # empty unless a tree policy was pruned
    verdicts: list[PairVerdict]
    disagreements: list[Disagreement]
    command: str  # that reproduces it

    def decisions(self) -> pd.DataFrame:
        """Return the log of every decision."""
        return pd.read_csv(self.folders.logs / DECISIONS)

    def tables(self) -> dict[str, pd.DataFrame]:
        verdicts = [asdict(one) | {"preferred": one.preferred, "text": str(one)} for one in self.verdicts]
        tables = {
            "agents": self.agents,
            "pairs": self.pairs,
            "convergence": self.convergence,
            "terms": self.terms,
            "verdicts": pd.DataFrame(verdicts),
        }
        return {name: table.round(6) for name, table in tables.items()}

    def to_dict(self) -> dict[str, Any]:
        tables = {
            name: table.astype(object).where(table.notna(), None).to_dict("records")
            for name, table in self.tables().items()
        }
        return {
            "settings": self.plan.settings(),
            "positions": self.positions,
            "covered": self.covered,
            "estimated": self.estimated,
            "critical": self.critical,
            **tables,
            "disagreements": [one.to_dict() for one in self.disagreements],
            "notes": caveats(self),
            **self.folders.to_dict(),
        }

    def to_report(self) -> Report:
        return report_of(self)

    def __repr__(self) -> str:
        return self.to_report().text()
