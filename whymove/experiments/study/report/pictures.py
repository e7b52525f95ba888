"""Which of a study's pictures the report holds: the most telling first, while there is room."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from whymove.experiments.study.plots import plot_path
from whymove.experiments.study.results import judges_only_endings

if TYPE_CHECKING:
    from whymove.experiments.study.findings import Findings


ROOM = 3_000_000  # bytes of SVG in all
LARGEST = 400_000  # for one picture
MOST_NETS = 40
DETAILED_SETTINGS = 12


class Net(NamedTuple):
    setting: str
    side: str
    view: str
    miner: str


@dataclass(frozen=True)
class Pictures:
    plots: dict[str, str | None]  # the SVG of each that the study drew, or None if there is no room for it
    models: dict[str, str | None]  # the behaviour models, by setting
    nets: dict[Net, str]

    @classmethod
    def of(cls, findings: Findings) -> Pictures:
        study, room = findings.study, ROOM

        def fitting(path: Path) -> str | None:
            nonlocal room
            if not path.is_file() or (size := path.stat().st_size) > min(room, LARGEST):
                return None
            room -= size
            return path.read_text("utf-8")

        detailed = [study.setting(), *study.settings[: DETAILED_SETTINGS + 1]]
        paths = {setting.name: setting.figures / "behaviour.svg" for setting in detailed}
        models = {name: fitting(path) for name, path in paths.items()}
        names = ["results", "blunders", *(f"quality-{name}" for name in study.parameters)]
        if judges_only_endings(findings.results):
            names.remove("blunders")
        plots = {name: fitting(path) for name in names if (path := plot_path(study, name)).is_file()}
        settings = {setting.name: setting for setting in study.settings}
        nets: dict[Net, str] = {}
        for net in dict.fromkeys(_by_interest(findings)):
            if len(nets) < MOST_NETS and (svg := fitting(settings[net.setting].net_path(*net[1:], ".svg"))):
                nets[net] = svg
        return cls(plots, models, nets)


def _by_interest(findings: Findings) -> Iterator[Net]:
    """The best of each view, the rest of that setting, and then the best model as the other settings have it."""
    best, models = findings.best_models(), findings.quality
    is_main = models["setting"] == findings.study.setting().name
    alike = models.merge(best.head(1)[["side", "view", "miner"]])
    for some in best, models[is_main], alike:
        yield from map(Net._make, some[list(Net._fields)].itertuples(index=False))
