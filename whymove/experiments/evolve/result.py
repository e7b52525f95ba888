"""The evolved controllers as JSON, saved files and a report."""

from dataclasses import dataclass, replace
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
_LEVELS = {
    1: "",
    2: ", and can offer bait",
    3: ", can offer bait, and guesses whether the enemy attacks or retreats",
}
_RULES = "These are the agents' true rules. `whymove evolve check` tests whether mining their moves finds them again."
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

    def _headlines(self) -> dict[str, str]:
        size, pooled, level = len(self.controllers), self.pooled, self.evaluator.constraints.level
        made = (
            f"{self.met} of {counted(size, 'agent')} met every constraint with either colour, "
            f"in {self.settings['games']:,} fresh games each {self.evaluator.environment}."
        )
        if size < self.settings["count"]:
            made = f"Of the {self.settings['count']} asked for, only {size} were found that differ. {made}"
        if self.closest is not None:
            made += f" Any two aim at something else in at least {self.closest:.1%} of the test positions."
        headlines = {"What was made": made}
        if level >= 2 and pooled["bait"].value:
            headlines["How they deceive"] = (
                f"They offer a piece as bait in {pooled['bait'].value:.0%} of the games, "
                f"and score {pooled['score_with_bait'].value:.0%} in those."
            )
        fails = "Each can be beaten: examples.pdn has a game that it lost."
        if level == 3 and not pooled["misled_by_feinter"].value:
            fails += " An opponent that hides its attack never misled them."
        elif level == 3:
            fails += (
                f" An opponent that hides its attack misleads them into leaving a piece to be taken in "
                f"{pooled['misled_by_feinter'].value:.0%} of the games, "
                f"against {pooled['misled_by_hunter'].value:.0%} if it attacks openly."
            )
        return headlines | {"Where they fail": fails}

    def _feints(self) -> list[Block]:
        if self.evaluator.constraints.level < 3:
            return []
        figures = {
            "games in which they are misled, if it hides its attack": "misled_by_feinter",
            "the same, if it attacks openly": "misled_by_hunter",
            "their score, if it hides its attack": "score_against_feinter",
            "the same, when told its true goal": "score_if_told",
        }
        rows = [[words, self.pooled[name]] for words, name in figures.items()]
        return [Table(["", "all agents"], rows, "Against an attacker, with 95% intervals")]

    def _exhibit(self) -> Block:
        """Bait if there is any, and otherwise the start."""
        for board in self._boards("bait", 3, "move")[:1]:
            return replace(
                board, title=f"{board.title} offers bait", caption=f"{board.caption}. {_REMARKS['bait']}"
            )
        return Board(self.evaluator.environment.start, title="Where the games begin")

    def _controllers(self) -> Table:
        rows = []
        for name, _, evaluation, _ in self.controllers:
            results = evaluation.constraints
            shares = [f"{one.share.value:.1%}" for one in results if one.constraint.name != "score"]
            unmet = ", ".join(one.constraint.name for one in results if one.shortfall) or "none"
            rows.append([name, Estimate(*share_of(evaluation.samples["score"])), *shares, unmet])
        names = [one.name for one in self.evaluator.constraints.soft_constraints() if one.name != "score"]
        return Table(
            ["agent", "score", *names, "unmet"], rows, "Each agent in fresh games, with 95% intervals"
        )

    def _constraints(self) -> Table:
        rows = []
        for results in zip(*(one.evaluation.constraints for one in self.controllers), strict=True):
            constraint, shortfall = results[0].constraint, max(result.shortfall for result in results)
            shares = [share for result in results for share in result.by_side.values()]
            met = f"{sum(not result.shortfall for result in results)} of {len(results)}"
            found, miss = f"{min(shares):.1%} to {max(shares):.1%}", f"{shortfall:.1%}" if shortfall else None
            rows.append([constraint.name, str(constraint.range), found, met, miss])
        header = ["constraint", "asked", "found", "met by", "worst miss"]
        return Table(
            header,
            rows,
            "The constraints, over all agents and both colours. Bait and misled are shares of the games",
            texts=2,
        )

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

    def _boards(self, kind: str, plies: int, style: ArrowStyle) -> list[Board]:
        """Show so many plies from a few examples of a deception, with the controller's arrows in `style`."""
        boards = dict[str, Board]()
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
        return list(boards.values())

    def _gallery(self, kind: str, plies: int, style: ArrowStyle) -> PageOnly:
        return PageOnly(
            lambda: [_REMARKS[kind], Gallery(shown)] if (shown := self._boards(kind, plies, style)) else []
        )

    def to_report(self) -> Report:
        """Describe the controllers for the terminal and the page."""
        first, *others = (Diagram(controller.svg, name=controller.name) for controller in self.controllers)
        chosen = {name: self.settings[name] for name in ("count", "games", "seed")}
        source = [] if self.is_example else ["constraints.toml"]
        level, toml = self.evaluator.constraints.level, Code(constraints_toml(self.evaluator.constraints))
        sections = [
            Section("Constraints", [self._constraints(), self._controllers()]),
            Section("Deceiving", [self._gallery("bait", 3, "move")]),
            Section("Being deceived", [*self._feints(), self._gallery("misled", 2, "doubted")]),
            Section(
                "Their rules", [PageOnly([_RULES]), first, *(Folded(other.name, [other]) for other in others)]
            ),
        ]
        return Report(
            counted(len(self.controllers), "evolved agent"),
            list((headlines := self._headlines()).values()),
            sections,
            command_line(
                "evolve", "fsm", *source, level=level, **self.evaluator.environment.options, **chosen
            ),
            f"Bred over {counted(self.generations, 'generation')}. Each is a controller: a table of rules that picks "
            f"its move by its state and by the enemy's last move{_LEVELS[level]}.",
            [] if self.is_example else ["Save this as constraints.toml:", toml],
            {"Agents": self.folders.logs, "Report": self.folders.report},
            headlines,
            [PageOnly(lambda: [self._exhibit()])],
        )
