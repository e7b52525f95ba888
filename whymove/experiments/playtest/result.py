"""A playtest's result, as numbers."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from checkers import pdn
from checkers.position import Position
from whymove.common.intervals import Share, as_json
from whymove.experiments.playtest.exploits import Exploits
from whymove.experiments.playtest.games import Balance
from whymove.experiments.playtest.routes import Route
from whymove.experiments.playtest.tuning import Tuning
from whymove.folders import Folders
from whymove.report import Report


@dataclass(frozen=True)
class Level:
    """What one agent's games against itself show."""

    agent: str
    balance: Balance
    king: Share  # a king's worth in men, or NaN if the games cannot tell


@dataclass(frozen=True, eq=False, repr=False)
class Playtest:
    """The result of `run_playtest`. Print it, or use `to_dict`."""

    start: Position
    levels: tuple[Level, ...]
    routes: tuple[Route, ...]
    exploits: Exploits
    tuning: Tuning | None
    games: pd.DataFrame
    settings: dict[str, Any]
    folders: Folders
    report: Report | None = None  # it is made from the other fields

    def to_dict(self) -> dict[str, Any]:
        exploits = asdict(self.exploits)
        return {
            "settings": self.settings,
            "games": len(self.games),
            "levels": [
                {"agent": level.agent, **_figures(level.balance), "king_in_men": as_json(level.king)}
                for level in self.levels
            ],
            "routes": list(map(asdict, self.routes)),
            "exploits": list(exploits.pop("found")),
            "exploit_search": exploits,
            "target": self.tuning and _tuning(self.tuning),
            **self.folders.to_dict(),
        }

    def tables(self) -> dict[str, pd.DataFrame | str]:
        """Return the tables that are saved, and the routes and exploits as PDN, by file name."""
        described = self.to_dict()
        files: dict[str, pd.DataFrame | str] = {
            "games.csv": self.games,
            "levels.csv": _flat(described["levels"]),
        }
        if self.tuning:
            files["starts.csv"] = _flat(described["target"]["starts"])
        if lines := _lines(self):
            files["lines.pdn"] = "\n".join(map(pdn.format_game, lines))
        return files

    def __repr__(self) -> str:
        return self.report.text() if self.report else super().__repr__()


def _flat(rows: list[dict]) -> pd.DataFrame:
    return pd.json_normalize(rows, sep="_").rename(columns=lambda name: name.removesuffix("_value"))


def _lines(found: Playtest) -> list[pdn.Game]:
    routes = [
        pdn.Game(found.start, route.line, tags={"Event": str(route)}) for route in found.routes if route.line
    ]
    return routes + [
        pdn.Game(
            found.start,
            one.lead + 2 * one.cycle,
            tags={"Event": f"{one.side} farms points"},
            comments={len(one.lead): "Two laps of the cycle follow."},
        )
        for one in found.exploits.found
    ]


def _figures(balance: Balance) -> dict[str, Any]:
    return {
        name: as_json(value) if isinstance(value, Share) else value for name, value in vars(balance).items()
    }


def _tuning(tuning: Tuning) -> dict[str, Any]:
    starts = [
        {
            "fen": one.start.fen(),
            "confirmed": one.is_confirmed,
            "search_score": round(one.search_score, 6),
            **_figures(one.fresh),
        }
        for one in tuning.finalists
    ]
    return {
        "wanted": tuning.target,
        "agent": tuning.agent,
        "starts_tried": tuning.starts_tried,
        "starts": starts,
    }
