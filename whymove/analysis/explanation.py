"""An answer: its claims, as text, as JSON and as a picture."""

import textwrap
from dataclasses import dataclass, field
from string import ascii_lowercase
from typing import Any, Literal, NamedTuple, get_args

from whymove.analysis.claims.base import Claim, Part
from whymove.analysis.claims.changes import shading_of
from whymove.analysis.futures import Futures
from whymove.common.terminal import printable
from whymove.games import game_of
from whymove_base.arrow import Arrow
from whymove_base.state import Move, replay

Question = Literal["why", "why-not", "what-next"]
Appraisal = Literal["forced", "best", "equal", "better", "doubtful", "mistake", "illegal", "unknown"]

ReasonKind = Literal["forced", "proof", "toss-up", "futures", "habit", "prior", "unknown"]

SENTENCES = 5  # of an answer without its details

_ARROWS = 6  # more than this hide the board


class Reason(NamedTuple):
    """Why the agent plays its move and not the rival, in words that open the answer."""

    kind: ReasonKind
    text: str


@dataclass(frozen=True, repr=False)
class Explanation:
    """The answer to a question, which opens with its reason. `print` it, or use `to_dict`, `svg` or `net`."""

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
    reason: Reason | None = None
    rival: str | None = None  # the move that the agent's is set against
    firmness: float | None = None  # the share of other seeds under which the agent plays the same
    details: bool = False  # the text has every claim, and the JSON has the experiments' data
    agent_name: str | None = None  # `agent` without the options that have their defaults
    futures: Futures | None = field(default=None, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """The answer as `--json` prints it."""
        game, about = game_of(self.position), ("verdict", "chosen", "agent", "seed", "study", "game", "ply")
        return {
            "question": self.question,
            "fen": game.describe(self.position),
            "rules": game.name,
            "move": self.move,
            **{name: getattr(self, name) for name in about},
            "rival": self.rival,
            "firmness": self.firmness,
            "reason": self.reason and self.reason._asdict(),
            "claims": [claim.to_dict() for claim in self.claims],
            **(self.futures.to_dict() if self.futures and self.details else {}),
        }

    @property
    def heading(self) -> str:
        if self.question == "what-next":
            return "What next?"
        return f"{'Why' if self.question == 'why' else 'Why not'} {self.move or 'which move'}?"

    def text(self, width: int | None = None) -> str:
        """The answer without the board: a line for each claim, folded to `width` if that is given."""
        lines = self._lines([claim for claim in self.claims if not claim.detail])
        lines[0] = f"{self.heading} {lines[0]}"
        if self.details:
            for part in get_args(Part):
                if claims := [claim for claim in self.claims if claim.detail and claim.part == part]:
                    lines += ["", *self._lines(claims)]
        paragraphs = printable(lines).split("\n")  # the names of studies and agents are users' text
        if width is None:
            return "\n".join(paragraphs)
        folder = textwrap.TextWrapper(width, subsequent_indent="   ", break_on_hyphens=False)
        return "\n".join(map(folder.fill, paragraphs))

    def _lines(self, claims: list[Claim]) -> list[str]:
        """The claims of the reason share a line, and replies hang from the line before them."""
        lines: list[str] = []
        for claim, following in zip(claims, [*claims[1:], None], strict=True):
            if self.reason and len(lines) == 1 and self.reason.text.startswith(f"{lines[0]} {claim.text}"):
                lines[0] += f" {claim.text}"
            elif claim.part == "branch" and claim is not self.claims[0]:
                lines.append(f"{'|' if following and following.part == 'branch' else '`'}- {claim.text}")
            else:
                lines.append(claim.text)
        return lines

    def render(self, color: bool = False, width: int | None = None) -> str:
        """The board, who is being explained, and the answer."""
        game = game_of(self.position)
        rules, name = "" if game.name == "english" else f", under {game} rules", game.describe(self.position)
        lines = [f"{rules}: {name}" if name else rules]
        if self.game is not None:
            lines.append(f"Game {self.game}, ply {self.ply} of study {self.study}, as it was decided then")
        if self.agent:
            lines.append(f"Agent {self.agent_name or self.agent}, seed {self.seed}")
        return f"{game.text(self.position, color)}{printable(lines)}\n\n{self.text(width)}"

    def svg(self) -> str:
        """The board with the answer's moves as arrows and the pieces that matter shaded, over its text."""
        first, *rest = (claim for claim in self.claims if not claim.detail)
        branches = (claim for claim in rest if claim.part == "branch")
        caption = [f"{self.heading} {first.text}", *(claim.text for claim in rest if claim.part != "branch")]
        caption += [
            f"({letter}) {claim.text}" for letter, claim in zip(ascii_lowercase, branches, strict=False)
        ]
        lines = printable(caption).split("\n")
        return game_of(self.position).svg(self.position, self.arrows, lines, shading_of(self.claims))

    def net(self) -> str:
        """The agent's futures after its move and after the rival, as one net in SVG that is coloured by the difference.

        Raises
        ------
        ValueError
            If the answer does not set two moves against each other, or the agent was not asked for it.
        """
        if not self.futures or len(self.futures.logs) < 2:
            raise ValueError(
                "this answer has no net: that takes two legal moves, and experiments on the agent"
            )
        return self.futures.net(self.position)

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
