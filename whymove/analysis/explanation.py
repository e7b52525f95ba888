"""An answer: its claims, as text, as JSON and as a picture."""

import textwrap
from dataclasses import dataclass, field
from itertools import groupby
from string import ascii_lowercase
from typing import Any, Literal

from whymove.analysis.claims.base import Claim
from whymove.common.terminal import printable
from whymove.games import game_of
from whymove_base.arrow import Arrow
from whymove_base.state import Move, replay

Question = Literal["why", "why-not", "what-next"]
Appraisal = Literal["forced", "best", "equal", "better", "doubtful", "mistake", "illegal", "unknown"]

_ARROWS = 6  # more than this hide the board


@dataclass(frozen=True, repr=False)
class Explanation:
    """The answer to a question, whose first claim is the reason that decides. `print` it, or use `to_dict` or `svg`."""

    question: Question
    position: Any
    move: str | None  # the one that was asked about; None if a model has nothing to recommend
    claims: tuple[Claim, ...]
    verdict: Appraisal  # on `move`, beside the other legal moves
    chosen: str | None = None  # the agent's move, or the model's
    agent: str | None = None
    seed: int | None = None
    study: str | None = None  # STUDY/SETTING
    game: int | None = None  # with `ply`, where the decision was logged
    ply: int | None = None
    arrows: tuple[Arrow, ...] = field(default=(), compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The answer as `--json` prints it."""
        game, about = game_of(self.position), ("verdict", "chosen", "agent", "seed", "study", "game", "ply")
        return {
            "question": self.question,
            "fen": game.describe(self.position),
            "rules": game.name,
            "move": self.move,
            **{name: getattr(self, name) for name in about},
            "claims": [claim.to_dict() for claim in self.claims],
        }

    @property
    def heading(self) -> str:
        if self.question == "what-next":
            return "What next?"
        return f"{'Why' if self.question == 'why' else 'Why not'} {self.move or 'which move'}?"

    def text(self, width: int | None = None) -> str:
        """The answer without the board: a line for each claim, folded to `width` if that is given."""
        paragraphs: list[str] = []
        lead = self.claims[0]
        for part, group in groupby(self.claims, lambda claim: "answer" if claim is lead else claim.part):
            lines = [claim.text for claim in group]
            if part == "branch":
                *first, last = lines
                lines = [*(f"|- {line}" for line in first), f"`- {last}"]
            if not paragraphs:
                lines[0] = f"{self.heading} {lines[0]}"
            elif part != "branch":
                lines.insert(0, "")
            paragraphs += lines
        paragraphs = printable(paragraphs).split("\n")  # the names of studies and agents are users' text
        if width is None:
            return "\n".join(paragraphs)
        folder = textwrap.TextWrapper(width, subsequent_indent="   ", break_on_hyphens=False)
        return "\n".join(map(folder.fill, paragraphs))

    def render(self, color: bool = False, width: int | None = None) -> str:
        """The board, who is being explained, and the answer."""
        game = game_of(self.position)
        rules, name = "" if game.name == "english" else f", under {game} rules", game.describe(self.position)
        lines = [f"{rules}: {name}" if name else rules]
        if self.game is not None:
            lines.append(f"Game {self.game}, ply {self.ply} of study {self.study}, as it was decided then")
        if self.agent:
            lines.append(f"Agent {self.agent}, seed {self.seed}")
        return f"{game.text(self.position, color)}{printable(lines)}\n\n{self.text(width)}"

    def svg(self) -> str:
        """The board with the moves of the answer as arrows, over its opening lines."""
        first, *rest = self.claims
        branches = (claim for claim in rest if claim.part == "branch")
        caption = [f"{self.heading} {first.text}", *(claim.text for claim in rest if claim.part == "answer")]
        caption += [
            f"({letter}) {claim.text}" for letter, claim in zip(ascii_lowercase, branches, strict=False)
        ]
        return game_of(self.position).svg(self.position, self.arrows, printable(caption).split("\n"))

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return self.text()

    def _repr_svg_(self) -> str:
        return self.svg()


def arrows_of(
    position: Any, line: tuple[str, ...], doubted: bool = False, instead: Move | None = None
) -> tuple[Arrow, ...]:
    """A line as numbered arrows, and the move to play `instead` of a doubted one."""
    shown = line[:_ARROWS]
    arrows = [
        Arrow(
            move,
            "reply" if before.side != position.side else "doubted" if doubted else "move",
            str(ply) if line[1:] else "",
        )
        for ply, (move, before) in enumerate(zip(shown, replay(position, shown), strict=False), start=1)
    ]
    return tuple(arrows) if instead is None else (Arrow(str(instead)), *arrows)
