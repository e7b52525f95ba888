"""A review as objects, JSON, annotated PDN and files."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from checkers.pdn import Game, Problem, format_game
from checkers.rules import Side
from whymove.analysis.claims.base import Claim
from whymove.analysis.review.grading import MARKS, GradedMove
from whymove.analysis.review.plot import plot
from whymove.analysis.review.report import report_of
from whymove.analysis.review.standing import Assessment
from whymove.analysis.review.text import grade_counts, move_blocks
from whymove.common.ledger import prefixed, save_texts
from whymove.common.terminal import printable
from whymove.common.wording import counted
from whymove.report import Block, Bullets, Report
from whymove.report.text import render_text

IN_FULL = 5  # a file of more games gets a line for each
SIGNATURE = "whymove:"  # opens our part of a comment, so that a second review can replace it


@dataclass(frozen=True, repr=False)
class GameReview:
    """One game with a grade for each move. It shows as a plot in Jupyter."""

    game: Game
    start: Assessment
    moves: tuple[GradedMove, ...]
    outlook: Claim | None  # on the best move where the record stops, unless the game is over there
    closing: str  # a sentence or two on the last position

    @property
    def title(self) -> str:
        tags = {name.lower(): value.strip() for name, value in self.game.tags.items() if value.strip(" ?")}
        # An agent's name is followed by its options.
        red, white = (tags.get(side, "?").partition(":")[0] for side in ("black", "white"))
        players = None if {red, white} <= {"?", "Red", "Black", "White"} else f"{red} (red) v {white}"
        parts = [players, tags.get("event"), self.game.result if self.game.result != "*" else "no result"]
        return f"Game {self.game.number}: {', '.join(filter(None, parts))}"

    @property
    def turning_points(self) -> list[GradedMove]:
        return [move for move in self.moves if move.is_turning_point]

    def grades(self, side: Side) -> dict[str, int]:
        """How many of a side's moves got each grade."""
        return grade_counts(self.moves, side)

    def annotated(self) -> Game:
        """The game with our marks and comments added to those that it had."""
        notes = {move.ply: move.note for move in self.moves if move.explanation}
        last = len(self.moves)
        notes[last] = f"{notes.get(last, '')} {self.closing}".strip()
        comments = {ply: text.partition(SIGNATURE)[0].strip() for ply, text in self.game.comments.items()}
        for ply, note in notes.items():
            comments[ply] = f"{comments.get(ply, '')} {SIGNATURE} {note}".strip()
        marks = {move.ply: MARKS[move.grade] for move in self.moves if move.grade in MARKS}
        kept = {ply: text for ply, text in comments.items() if text}
        return replace(self.game, comments=kept, marks=marks | dict(self.game.marks))

    def svg(self) -> str:
        """Plot the course of the game."""
        return plot(printable([self.title]), self.start, self.moves)

    def to_dict(self) -> dict[str, Any]:
        return {
            "number": self.game.number,
            "tags": dict(self.game.tags),
            "fen": self.game.start.fen(),
            "rules": self.game.start.rules.name,
            "result": self.game.result,
            "plies": len(self.moves),
            "grades": {"red": self.grades("red"), "white": self.grades("white")},
            "turning_points": [move.ply for move in self.turning_points],
            "moves": [move.to_dict() for move in self.moves],
            "outlook": self.outlook.to_dict() if self.outlook else None,
        }

    def _blocks(self) -> list[Block]:
        return [self.title, *move_blocks(self.moves), self.closing]

    def _in_brief(self) -> str:
        turns = ", ".join(move.label for move in self.turning_points) or "no turning point found"
        return f"{self.title}: {turns if self.moves else self.closing}"

    def __repr__(self) -> str:
        return render_text(self._blocks(), {})

    def _repr_svg_(self) -> str | None:
        return self.svg() if self.moves else None


@dataclass(frozen=True, repr=False)
class Review:
    """The reviews of a file's games, and the games that could not be read."""

    name: str
    games: tuple[GameReview, ...]
    skipped: tuple[Problem, ...]

    def pdn(self) -> str:
        return "\n".join(format_game(review.annotated()) for review in self.games)

    def to_dict(self) -> dict[str, Any]:
        return {
            "games": [review.to_dict() for review in self.games],
            "skipped": [problem._asdict() for problem in self.skipped],
        }

    def to_report(self) -> Report:
        return report_of(self)

    def report_path(self, folder: str | Path) -> Path:
        """Where `save` writes the page."""
        return Path(folder, prefixed(self.name, "report.html"))

    def save(self, folder: str | Path) -> list[Path]:
        """Write the page, and return the annotated PDN and each game's plot. Only an earlier result is replaced."""
        plots = {f"game-{review.game.number}.svg": review.svg() for review in self.games if review.moves}
        texts = {"report.html": self.to_report().html(), "reviewed.pdn": self.pdn(), **plots}
        return save_texts(Path(folder), self.name, texts)[1:]

    def __repr__(self) -> str:
        plies = counted(sum(len(game.moves) for game in self.games), "ply")
        turns = sum(len(game.turning_points) for game in self.games)
        skipped = f"; {len(self.skipped):,} skipped" if self.skipped else ""
        summary = [
            *(f"Skipped {problem}" for problem in self.skipped),
            f"Reviewed {counted(len(self.games), 'game')} ({plies}, {counted(turns, 'turning point')}){skipped}.",
        ]
        if len(self.games) <= IN_FULL:
            blocks = [block for game in self.games for block in game._blocks()]
        else:
            blocks = [Bullets([game._in_brief() for game in self.games])]
            if turns:
                summary.append(
                    "Only ?? is proven. The reasons are in the annotated PDN; --game N prints them."
                )
        return render_text([*blocks, Bullets(summary)], {})
