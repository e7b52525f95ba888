"""What the page may send."""

from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from whymove.analysis.explanation import Question
from whymove.games import game_named
from whymove_base.state import replay

MAX_PLIES = 2_000
MOST_ACTIVITIES, MOST_PATHS = 50, 100  # in one picture: a larger one is unreadable, and slow to lay out

Text = Annotated[str, Field(max_length=500)]
Moves = Annotated[tuple[Text, ...], Field(max_length=MAX_PLIES)]
Count = Annotated[int, Field(ge=0, lt=2**53)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class GameSoFar(Body):
    """A game so far."""

    fen: str = Field(default="", max_length=20_000)  # the start; outside checkers, the moves that lead to it
    rules: Text = "english"
    moves: Moves = ()

    def start(self) -> Any:
        return game_named(self.rules, trusted=False).start(self.fen or None)

    def positions(self) -> tuple[Any, ...]:
        return _positions(GameSoFar(fen=self.fen, rules=self.rules, moves=self.moves))


@lru_cache(maxsize=16)  # each move is followed by several requests about the same game
def _positions(line: GameSoFar) -> tuple[Any, ...]:
    return tuple(replay(line.start(), line.moves))


class Record(GameSoFar):
    """A game as a document, with the fields of `checkers.pdn.Game`."""

    result: Text = "*"
    tags: dict[str, str] = {}
    comments: dict[int, str] = {}
    marks: dict[int, Text] = {}
    variations: tuple[Moves, ...] = ()


class Frames(GameSoFar):
    first: Count = 0  # the page has the positions before this one


class Turn(GameSoFar):
    agent: Text = "hybrid"
    seed: Count = 0  # of the game; each ply's is derived from it


class Query(Turn):
    question: Question = "why"
    move: Text = ""  # for why-not, and the future to follow for what-next
    source: Text = "all"
    study: Text | None = None
    game: Count | None = None  # the study's game that the moves come from
    quick: bool = False  # answer without experiments on the agent


class Pasted(Body):
    text: str
    rules: Text = "english"


class OfStudy(Body):
    study: Text  # STUDY or STUDY/SETTING


class LoggedGame(OfStudy):
    game: Count


class Prediction(OfStudy):
    line: GameSoFar


class Pair(OfStudy):
    other: Text


class Lens(OfStudy):
    """One side's games in one view."""

    side: Text = "red"
    view: Text = "phases"


class Sliders(Lens):
    miner: Text = "directly-follows"
    activities: int = Field(default=18, ge=1, le=MOST_ACTIVITIES)
    paths: int | None = Field(default=None, ge=1)  # None leaves it to the miner
    downward: bool = False  # for a frame that is not wide


class Place(Body):
    model: Sliders
    line: GameSoFar
    ply: Count


class Activity(Lens):
    activity: Text


class NewTrial(OfStudy):
    participant: str = Field(max_length=80)
    side: Text = "red"


class TrialStep(OfStudy):
    id: str = Field(pattern=r"^[0-9a-f-]{1,40}$")
    ply: Count = 0  # the moves so far, so that a repeated request plays nothing
    action: Literal["look", "move", "reply", "resign"] = "look"
    move: Text = ""
