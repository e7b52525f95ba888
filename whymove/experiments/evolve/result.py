"""The evolved controllers as JSON, saved files and a report."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from checkers.pdn import Game, format_game
from whymove.agents.evolved.agents import FsmAgent
from whymove.agents.evolved.saved import Controller
from whymove.common.intervals import Share, as_json
from whymove.common.wording import counted
from whymove.experiments.evolve.constraints import constraints_toml
from whymove.experiments.evolve.evaluation import Evaluation, Example, share_of
from whymove.experiments.evolve.genetic import Evaluator
from whymove.folders import Folders
from whymove.report import (
    Block,
    Board,
    Code,
    Diagram,
    Estimate,
    Folded,
    Gallery,
    PageOnly,
    Report,
    Section,
    Table,
    command_line,
)
from whymove_base.arrow import Arrow, ArrowStyle
from whymove_base.state import replay

_SHOWN = 3  # example positions of each kind
_COLUMNS = [
    "controller",
    "constraint",
    "min",
    "max",
    "value",
    "low",
    "high",
    "red",
    "white",
    "met",
    "shortfall",
]
_REMARKS = {
    "bait": "Bait: whoever takes it loses more pieces, or the game, to the recapture.",
    "misled": "It believes that the enemy retreats. Knowing better, it would have kept this piece.",
}


class EvolvedController(NamedTuple):
    name: str
    saved: Controller
    evaluation: Evaluation
    svg: str


@dataclass(frozen=True, repr=False)
class FsmResult:
    """The result of `evolve_fsm`. Print it, or use `to_dict`, `files` or `agents`."""

    controllers: list[EvolvedController]
    evaluator: Evaluator
    generations: int
    closest: float | None  # the share of the probe turns at which the most alike pair differs
    is_example: bool  # whether the constraints are those of the example file
    settings: dict[str, Any]
    folders: Folders

    @property
    def files(self) -> list[Path]:
        return [self.folders.logs / f"{controller.name}.json" for controller in self.controllers]

    def agents(self) -> list[FsmAgent]:
        return [FsmAgent(str(file)) for file in self.files]

    @property
    def met(self) -> int:
        """The number of controllers that meet every constraint."""
        return sum(controller.evaluation.met for controller in self.controllers)

    @cached_property
    def pooled(self) -> dict[str, Estimate]:
        """Each figure over the fresh games of all controllers."""
        samples = [controller.evaluation.samples for controller in self.controllers]
        return {
            name: Estimate(*share_of(np.concatenate([one[name] for one in samples]))) for name in samples[0]
        }

    def to_dict(self) -> dict[str, Any]:
        described = [
            {
                "name": name,
                "file": str(file),
                "met": evaluation.met,
                "constraints": [result.to_dict() for result in evaluation.constraints],
                "figures": {
                    figure: as_json(share_of(sample)) for figure, sample in evaluation.samples.items()
                },
                "examples": {kind: example._asdict() for kind, example in evaluation.examples.items()},
            }
            for (name, _, evaluation, _), file in zip(self.controllers, self.files, strict=True)
        ]
        return {
            "settings": self.settings,
            "generations": self.generations,
            "met": self.met,
            "least_difference": self.closest,
            "figures": {name: as_json(Share(*figure[:3])) for name, figure in self.pooled.items()},
            "controllers": described,
            "report": str(self.folders.report),
        }

    def __repr__(self) -> str:
        return self.to_report().text()

    def _findings(self) -> list[str]:
        size, pooled, level = len(self.controllers), self.pooled, self.evaluator.constraints.level
        findings = [
            f"{self.met} of {counted(size, 'controller')} met every constraint with either colour, "
            f"in {self.settings['games']:,} fresh games each {self.evaluator.environment}.",
            "Each plays only legal moves and can be beaten: examples.pdn has a game that it lost.",
        ]
        if size < self.settings["count"]:
            findings.insert(
                0, f"Of the {self.settings['count']} asked for, only {size} were found that differ."
            )
        if self.closest is not None:
            findings.append(
                f"Any two choose different intents in at least {self.closest:.1%} of the test positions."
            )
        if level >= 2 and pooled["bait"].value:
            findings.append(
                f"They deceive: they offer bait in {pooled['bait']} of the games, "
                f"and score {pooled['score_with_bait']} in those."
            )
        if level == 3 and not pooled["misled_by_feinter"].value:
            findings.append("A feinter, which hides its attack, never misled them.")
        elif level == 3:
            findings += [
                f"A feinter, which hides its attack, misleads them into leaving a piece to be taken in "
                f"{pooled['misled_by_feinter']} of the games. The same player without feints does so in "
                f"{pooled['misled_by_hunter']}.",
                f"Against the feinter they score {pooled['score_against_feinter']}, "
                f"and {pooled['score_if_told']} when told its true goal.",
            ]
        return findings

    def _controllers(self) -> Table:
        rows = []
        for name, _, evaluation, _ in self.controllers:
            results = evaluation.constraints
            shares = [f"{one.share.value:.1%}" for one in results if one.constraint.name != "score"]
            unmet = ", ".join(one.constraint.name for one in results if one.shortfall) or "none"
            rows.append([name, Estimate(*share_of(evaluation.samples["score"])), *shares, unmet])
        names = [one.name for one in self.evaluator.constraints.soft_constraints() if one.name != "score"]
        return Table(["controller", "score", *names, "unmet"], rows, "Fresh games, with 95% intervals")

    def _constraints(self) -> Table:
        rows = []
        for results in zip(*(one.evaluation.constraints for one in self.controllers), strict=True):
            constraint, shortfall = results[0].constraint, max(result.shortfall for result in results)
            shares = [share for result in results for share in result.by_side.values()]
            met = f"{sum(not result.shortfall for result in results)} of {len(results)}"
            found, miss = f"{min(shares):.1%} to {max(shares):.1%}", f"{shortfall:.1%}" if shortfall else None
            rows.append([constraint.name, str(constraint.range), found, met, miss])
        header = ["constraint", "asked", "found", "met by", "worst miss"]
        return Table(header, rows, "The constraints, over all controllers and both colours", texts=2)

    def save(self) -> None:
        """Write the controllers, their figures, the example games and the page to the folders."""
        files: dict[str, str] = {}
        rows, games = [], []
        for name, saved, evaluation, _ in self.controllers:
            files[f"{name}.json"] = saved.to_json()
            rows += [{"controller": name, **result.to_dict()} for result in evaluation.constraints]
            games += [format_game(self._game(name, *item)) for item in evaluation.examples.items()]
        files["constraints.toml"] = constraints_toml(self.evaluator.constraints)
        table = pd.DataFrame(rows, dtype=object).rename(columns={"name": "constraint"})
        files["constraints.csv"] = table.to_csv(columns=_COLUMNS, index=False, lineterminator="\n")
        files["examples.pdn"] = "\n".join(games)
        self.folders.save(files, self.to_report().figures())

    def _game(self, name: str, kind: str, example: Example) -> Game:
        start, is_red = self.evaluator.environment.start, example.side == "red"
        red, white = (name, example.opponent) if is_red else (example.opponent, name)
        outcome = replay(start, example.moves)[-1].outcome()
        remarks = {example.ply: _REMARKS[kind]} if example.ply else {}
        tags = {"Event": kind, "Black": red, "White": white}
        return Game(start, example.moves, outcome.result if outcome else "*", tags, remarks)

    def _boards(self, kind: str, plies: int, style: ArrowStyle) -> list[Block]:
        """Show so many plies from a few examples of a deception, with the controller's arrows in `style`."""
        boards = dict[str, Block]()
        for name, _, evaluation, _ in self.controllers:
            if len(boards) < _SHOWN and (example := evaluation.examples.get(kind)):
                positions = replay(self.evaluator.environment.start, example.moves)
                before, *after = positions[example.ply - 1 : example.ply + plies]
                line = [position.last_move for position in after if position.last_move]
                arrows = [
                    Arrow(str(move), "reply" if at % 2 else style, str(at + 1))
                    for at, move in enumerate(line)
                ]
                caption = f"As {example.side}, at ply {example.ply}: {' '.join(map(str, line))}"
                boards[before.fen()] = Board(before, arrows, caption, name)
        return [_REMARKS[kind], Gallery(list(boards.values()))] if boards else []

    def to_report(self) -> Report:
        """Describe the controllers for the terminal and the page."""
        first, *others = (Diagram(controller.svg, name=controller.name) for controller in self.controllers)
        chosen = {name: self.settings[name] for name in ("count", "games", "seed")}
        source = [] if self.is_example else ["constraints.toml"]
        level, toml = self.evaluator.constraints.level, Code(constraints_toml(self.evaluator.constraints))
        sections = [
            Section("Constraints", [self._constraints(), self._controllers()]),
            Section("Deceiving", [PageOnly(lambda: self._boards("bait", 3, "move"))]),
            Section("Being deceived", [PageOnly(lambda: self._boards("misled", 2, "doubted"))]),
            Section("Controllers", [first, *(Folded(other.name, [other]) for other in others)]),
        ]
        return Report(
            counted(len(self.controllers), "evolved controller"),
            self._findings(),
            sections,
            command_line(
                "evolve", "fsm", *source, level=level, **self.evaluator.environment.options, **chosen
            ),
            f"Level {level}, after {counted(self.generations, 'generation')}",
            [] if self.is_example else ["Save this as constraints.toml:", toml],
            {"Controllers": self.folders.logs, "Report": self.folders.report},
        )
