"""A cast of controllers as text, JSON, files and a report."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from checkers.pdn import Game, format_game
from checkers.picture import Arrow
from whymove.evolve.agents import FsmAgent
from whymove.evolve.breeding import Trial
from whymove.evolve.constraints import constraints_toml
from whymove.evolve.measuring import Example, Measured, share_of
from whymove.evolve.saved import Controller
from whymove.folders import Folders
from whymove.intervals import Share
from whymove.movetable import replay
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
from whymove.scores import as_json
from whymove.study.record import csv_bytes
from whymove.terminal import counted

_SHOWN = 3  # example positions of each kind
_REMARKS = {
    "bait": "Bait: whoever takes it loses more pieces, or the game, to the recapture.",
    "misled": "It believes that the enemy retreats. Knowing better, it would have kept this piece.",
}


class Member(NamedTuple):
    name: str
    saved: Controller
    measured: Measured
    svg: str


@dataclass(frozen=True, repr=False)
class Cast:
    members: list[Member]
    trial: Trial
    generations: int
    closest: float | None  # the share of the probes at which the most alike pair differs
    is_example: bool  # the constraints are those of the example file
    settings: dict[str, Any]
    folders: Folders

    @property
    def files(self) -> list[Path]:
        return [self.folders.logs / f"{member.name}.json" for member in self.members]

    def agents(self) -> list[FsmAgent]:
        return [FsmAgent(str(file)) for file in self.files]

    @property
    def met(self) -> int:
        """How many meet every constraint."""
        return sum(member.measured.met for member in self.members)

    @cached_property
    def pooled(self) -> dict[str, Estimate]:
        """Each figure over the fresh games of the whole cast."""
        samples = [member.measured.samples for member in self.members]
        return {
            name: Estimate(*share_of(np.concatenate([one[name] for one in samples]))) for name in samples[0]
        }

    def to_dict(self) -> dict[str, Any]:
        controllers = [
            {
                "name": name,
                "file": str(file),
                "met": measured.met,
                "constraints": [verdict.to_dict() for verdict in measured.verdicts],
                "figures": {figure: as_json(share_of(sample)) for figure, sample in measured.samples.items()},
                "examples": {kind: example._asdict() for kind, example in measured.examples.items()},
            }
            for (name, _, measured, _), file in zip(self.members, self.files, strict=True)
        ]
        return {
            "settings": self.settings,
            "generations": self.generations,
            "met": self.met,
            "least_difference": self.closest,
            "figures": {name: as_json(Share(*figure[:3])) for name, figure in self.pooled.items()},
            "controllers": controllers,
            "report": str(self.folders.report),
        }

    def __repr__(self) -> str:
        return self._report().text()

    def _findings(self) -> list[str]:
        size, pooled, level = len(self.members), self.pooled, self.trial.constraints.level
        findings = [
            f"{self.met} of {counted(size, 'controller')} met every constraint with either colour, "
            f"in {self.settings['games']:,} fresh games each {self.trial.ground}.",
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
        shown = [at for at, wish in enumerate(self.trial.constraints.wishes()) if wish.name != "score"]
        rows = [
            [
                name,
                Estimate(*share_of(measured.samples["score"])),
                *(f"{measured.verdicts[at].share.value:.1%}" for at in shown),
                ", ".join(one.wish.name for one in measured.verdicts if one.shortfall) or "none",
            ]
            for name, _, measured, _ in self.members
        ]
        names = [self.members[0].measured.verdicts[at].wish.name for at in shown]
        return Table(["controller", "score", *names, "unmet"], rows, "Fresh games, with 95% intervals")

    def _constraints(self) -> Table:
        rows = []
        for verdicts in zip(*(member.measured.verdicts for member in self.members), strict=True):
            wish, shortfall = verdicts[0].wish, max(verdict.shortfall for verdict in verdicts)
            shares = [share for verdict in verdicts for share in verdict.by_side.values()]
            met = f"{sum(not verdict.shortfall for verdict in verdicts)} of {len(verdicts)}"
            found = f"{min(shares):.1%} to {max(shares):.1%}"
            rows.append([wish.name, str(wish.range), found, met, f"{shortfall:.1%}" if shortfall else None])
        header = ["constraint", "asked", "found", "met by", "worst miss"]
        return Table(header, rows, "The constraints, over all controllers and both colours", texts=2)

    def save(self) -> None:
        verdicts = [
            (member.name, verdict.to_dict())
            for member in self.members
            for verdict in member.measured.verdicts
        ]
        columns = ("name", "min", "max", "value", "low", "high", "red", "white", "met", "shortfall")
        rows = [(name, *(verdict[column] for column in columns)) for name, verdict in verdicts]
        games = (
            self._game(member.name, *item)
            for member in self.members
            for item in member.measured.examples.items()
        )
        self.folders.save(
            {f"{member.name}.json": member.saved.to_json() for member in self.members}
            | {
                "constraints.toml": constraints_toml(self.trial.constraints),
                "constraints.csv": csv_bytes([("controller", "constraint", *columns[1:]), *rows]).decode(),
                "examples.pdn": "\n".join(map(format_game, games)),
            },
            self._report().figures(),
        )

    def _game(self, name: str, kind: str, example: Example) -> Game:
        start, is_red = self.trial.ground.start, example.side == "red"
        red, white = (name, example.opponent)[:: 1 if is_red else -1]
        outcome = replay(start, example.moves)[-1].outcome()
        remarks = {example.ply: _REMARKS[kind]} if example.ply else {}
        tags = {"Event": kind, "Black": red, "White": white}
        return Game(start, example.moves, outcome.result if outcome else "*", tags, remarks)

    def _boards(self, kind: str, plies: int) -> list[Block]:
        boards = dict[str, Block]()
        for name, _, measured, _ in self.members:
            if len(boards) < _SHOWN and (example := measured.examples.get(kind)):
                before, *after = replay(self.trial.ground.start, example.moves)[example.ply - 1 :][
                    : plies + 1
                ]
                line = [position.last_move for position in after if position.last_move]
                arrows = [
                    Arrow(
                        move.path, "reply" if at % 2 else "move" if kind == "bait" else "doubted", str(at + 1)
                    )
                    for at, move in enumerate(line)
                ]
                caption = f"As {example.side}, at ply {example.ply}: {' '.join(map(str, line))}"
                boards[before.fen()] = Board(before, arrows, caption, name)
        return [_REMARKS[kind], Gallery(list(boards.values()))] if boards else []

    def _report(self) -> Report:
        first, *others = (Diagram(member.svg, name=member.name) for member in self.members)
        chosen = {name: self.settings[name] for name in ("count", "games", "seed")}
        source = [] if self.is_example else ["constraints.toml"]
        level = self.trial.constraints.level
        sections = [
            Section("Constraints", [self._constraints(), self._controllers()]),
            Section("Deceiving", [PageOnly(lambda: self._boards("bait", 3))]),
            Section("Being deceived", [PageOnly(lambda: self._boards("misled", 2))]),
            Section("Controllers", [first, *(Folded(other.name, [other]) for other in others)]),
        ]
        return Report(
            f"{counted(len(self.members), 'evolved controller')}",
            self._findings(),
            sections,
            command_line("evolve", "fsm", *source, level=level, **self.trial.ground.options, **chosen),
            f"Level {level}, after {counted(self.generations, 'generation')}",
            ["Save this as constraints.toml:", Code(constraints_toml(self.trial.constraints))]
            if source
            else [],
            {"Controllers": self.folders.logs, "Report": self.folders.report},
        )
