"""All that a playtest finds, as numbers."""

from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from checkers.position import Position
from whymove.folders import Folders
from whymove.intervals import Share
from whymove.playtest.exploits import Exploits
from whymove.playtest.games import Balance
from whymove.playtest.routes import Route
from whymove.playtest.tuning import Tuning
from whymove.scores import as_json


@dataclass(frozen=True)
class Level:
    agent: str
    balance: Balance
    king: Share  # in men; NaN if the games cannot tell


@dataclass(frozen=True, eq=False, repr=False)
class Playtest:
    """Print it, or use `to_dict`."""

    start: Position
    levels: tuple[Level, ...]
    routes: tuple[Route, ...]
    exploits: Exploits
    tuning: Tuning | None
    games: pd.DataFrame
    settings: dict[str, Any]
    folders: Folders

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

    def __repr__(self) -> str:
        from whymove.playtest.summary import summary

        return summary(self)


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
