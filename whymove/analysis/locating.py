"""Finding the position that a question is about, the agent that decides there, and its decision."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from search.agent import Agent
from search.decision import Decision
from whymove.agents.registry import agent_for, is_built_in
from whymove.games import Game, game_named, game_of
from whymove.games.notation import status
from whymove.games.registry import CHECKERS
from whymove.records.study import Setting, Study, newest_study, open_setting
from whymove_base.state import GameOverError, IllegalMoveError, Move, State, replay

# True means the newest study under the working folder, if it is of the same game. None and False mean no study.
StudyChoice = str | Path | Study | Setting | bool | None


class QuestionError(ValueError):
    """The options of a question contradict each other, or ask for evidence that is not there."""


class Logged(NamedTuple):
    """A decision that a study recorded."""

    game: int
    ply: int
    agent: str
    seed: int
    decision: Decision


@dataclass(frozen=True)
class Location:
    """A position, with what is known of the game that led to it."""

    position: Any
    history: tuple[Any, ...] = ()  # every position from the first to this one, if they are known
    setting: Setting | None = None  # the games to cite
    logged: Logged | None = None  # the decision that was made here, in one of those games
    named: bool = False  # the study was asked for, so its agent is the one to explain
    start_note: str | None = None  # says which study chose the start, if no position was given


def locate(
    fen: str | None = None,
    moves: str | Iterable[Move] = (),
    *,
    rules: Any = None,
    study: StudyChoice = True,
    game: int | None = None,
    ply: int | None = None,
) -> Location:
    """Name a position for `why`, `why_not`, `what_next` or `look_inside`.

    Parameters
    ----------
    fen : str, optional
        In checkers, a FEN, `3v3`, `6v6` or `12v12`. By default the study's start, or else the game's.
    moves : str or list
        The moves to play from there.
    rules : str or Game, optional
        The game. By default that of a study which is named, or else `english`.
    study : str, Path, Study, Setting, True or None
        Whose games to cite. True takes the newest study, if it is of the same game.
    game, ply : int, optional
        A logged decision of the study, in place of `fen` and `moves`. Both count from 1.

    Returns
    -------
    Location

    Raises
    ------
    ValueError
        If a move is illegal, the study or the ply does not exist, or the arguments contradict each other.
    """
    asked = game_named(rules) if rules else None
    if game is not None or ply is not None:
        if game is None or ply is None:
            raise QuestionError("a logged decision needs both a game and a ply")
        if fen is not None or moves:
            raise QuestionError("give either a game and a ply, or a FEN and moves, but not both")
        return _logged(setting_of(study) or open_setting(), game, ply, asked)

    setting = setting_of(study, asked or game_named())
    played = asked or (setting.study.game if setting and study is not True else game_named())
    start_note = None
    if fen is None and setting and setting.study.plan.rules == played.name:
        fen, name = setting.study.plan.start, setting.study.name
        if played.start_name(played.start(fen)):
            whose = f"the newest study, {name}" if study is True else f"study {name}"
            other = "a FEN, 3v3 or 12v12" if played.name in CHECKERS else "its moves"
            start_note = f"The start is that of {whose}; give {other} (--fen) for another"
    with naming_start(start_note):
        history = played.read_moves(played.start(fen), moves)
    return Location(history[-1], tuple(history), setting, named=study is not True, start_note=start_note)


@contextmanager
def naming_start(start_note: str | None) -> Iterator[None]:
    """Make an illegal move's error say which study chose the start, since the user may have meant another."""
    try:
        yield
    except IllegalMoveError as error:
        if start_note is None:
            raise
        raise IllegalMoveError(error.move, f"{error.reason}. {start_note}") from None


def _logged(setting: Setting, game: int, ply: int, asked: Game | None) -> Location:
    study = setting.study
    if asked and asked.name != study.plan.rules:
        raise QuestionError(f"study {study.name} was played under {study.plan.rules} rules, not {asked}")
    played = setting.ply(game, ply)
    logged = Logged(game, ply, played.agent, played.seed, played.decision)
    return Location(played.position, tuple(replay(study.start, played.moves)), setting, logged, named=True)


def setting_of(study: StudyChoice, game: Game | None = None) -> Setting | None:
    """The setting that is meant. The newest study is left out unless it is of `game`, if that is given."""
    if study is True:
        study = newest_study()
        if study and game and not is_same_game(study.plan.rules, game.name):
            return None
    if study is None or study is False:
        return None
    if isinstance(study, Study):
        return study.setting()
    return study if isinstance(study, Setting) else open_setting(study)


def is_same_game(rules: str, other: str) -> bool:
    """Whether two names are those of one game. Checkers is one game under either of its rule sets."""
    return rules == other or {rules, other} <= set(CHECKERS)


@dataclass(frozen=True)
class DecisionPoint:
    """A position whose game goes on, and the agent that decides there."""

    location: Location
    agent: Agent  # for any search that the question needs
    seed: int
    given: Decision | None  # the decision that was logged or passed in

    @property
    def position(self) -> Any:
        return self.location.position

    @cached_property
    def game(self) -> Game:
        return game_of(self.position)

    @property
    def logged(self) -> Logged | None:
        return self.location.logged

    @property
    def spec(self) -> str:
        """The agent that made the decision. `agent` stands in for a logged one that may not be loaded."""
        return self.logged.agent if self.logged else self.agent.spec

    @cached_property
    def is_stand_in(self) -> bool:
        """Whether `agent` is not the one that made a logged decision, so that asking it shows nothing of that."""
        setting = self.location.setting
        if not (self.logged and setting and self.trusted):
            return self.agent.spec != self.spec
        return setting.difference(self.position.side, self.agent) is not None

    @property
    def trusted(self) -> bool:
        """Whether the agent's proofs count. Those of someone's own agent are only its opinion."""
        return is_built_in(self.spec)

    @cached_property
    def decision(self) -> Decision:
        return self.given or self.agent.decide(self.position, self.seed)


def decision_point(
    at: State | Location | str,
    agent: Any = None,
    seed: int | None = None,
    study: StudyChoice = True,
    decision: Decision | None = None,
    searching: bool = True,
) -> DecisionPoint:
    """Settle the arguments that every question takes. Without `searching`, a study's agent need not be loadable."""
    location = _location(at, study)
    position, setting, logged = location.position, location.setting, location.logged
    if position.outcome():
        raise GameOverError(f"the game is over: {status(position).lower()}")
    if decision and [candidate.move for candidate in decision.candidates] != position.legal_moves():
        raise QuestionError("the decision was not made in this position")

    player = None if agent is None else agent_for(game_of(position), agent)
    if logged and setting:
        another = decision or seed not in (None, logged.seed)
        if another or (player and setting.difference(position.side, player)):
            location = replace(location, logged=None)
    player = player or _usual_agent(location, searching)
    if location.logged:
        return DecisionPoint(location, player, location.logged.seed, location.logged.decision)
    return DecisionPoint(location, player, seed or 0, decision)


def _location(at: Any, study: StudyChoice) -> Location:
    if isinstance(at, str):
        return locate(at, study=study)
    if isinstance(at, Location):
        return at if study is True or at.logged else replace(at, setting=setting_of(study), named=bool(study))
    if not hasattr(at, "legal_moves"):
        raise QuestionError(f"ask about a Position or a FEN, not {type(at).__name__}")
    history = () if at.last_move is not None else (at,)
    return Location(at, history, setting_of(study, game_of(at)), named=study is not True)


def _usual_agent(location: Location, searching: bool) -> Agent:
    """The agent of a study that was named, and else the one that a study plays by default."""
    game, side = game_of(location.position), location.position.side
    if location.named and (setting := location.setting) and is_same_game(setting.study.plan.rules, game.name):
        if player := setting.player(side):
            return player
        if searching and not location.logged:
            raise QuestionError(setting.why_no_player(side))
    return agent_for(game, "hybrid" if game.family == "checkers" else "uct")
