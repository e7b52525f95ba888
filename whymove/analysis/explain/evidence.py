"""The first step of a question: gathering what it may draw on. Each part is worked out when it is first needed."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Any

from search.decision import Candidate, Decision
from whymove.analysis.explain.experiments import SECONDS, Experimenter, copy_of
from whymove.analysis.explain.inquiry import Inquiry
from whymove.analysis.explain.logs import Logs
from whymove.analysis.features import Features
from whymove.analysis.findings import Analysis
from whymove.analysis.locating import (
    DecisionPoint,
    Location,
    QuestionError,
    StudyChoice,
    decision_point,
    setting_of,
)
from whymove.games import Game, game_named, game_of
from whymove.records.study import Setting
from whymove_base.state import Move, State

SOURCES = frozenset(("search", "tables", "model"))

_ALONE = ({"model"}, {"paper"})  # sources that answer without the agent


@dataclass(frozen=True)
class Evidence(DecisionPoint):
    """The agent's decision, the findings on the moves, and a study's games."""

    sources: frozenset[str]
    experimenter: Experimenter
    vocabulary: Game  # the game, with any facts of the user's
    details: bool

    @property
    def from_study_alone(self) -> bool:
        return self.sources in _ALONE

    @cached_property
    def analysis(self) -> Analysis:
        analysis = Analysis(self.position, "tables" in self.sources)
        if self.trusted:
            analysis.adopt(self.decision.candidates)
        return analysis

    @cached_property
    def inquiry(self) -> Inquiry:
        features = Features(self.vocabulary, self.position, unusual=not self.trusted)
        return Inquiry(self.experimenter, features, self.decision)

    def analysis_of(self, position: State, parts: int) -> Analysis:
        """The findings in a later position, which gets one of so many parts of the search's nodes."""
        return Analysis(position, "tables" in self.sources, self.game.tactics().nodes // parts)

    def move_in(self, position: State) -> Move:
        """What the agent plays in a later position."""
        moves = position.legal_moves()
        return moves[0] if len(moves) == 1 else self.agent.decide(position, self.seed).move

    def second_look(self, move: Move) -> tuple[Candidate, int | None]:
        """Search a move as hard as the chosen one, as a tree search starves it. The number is the simulations."""
        asked, chosen = self.decision.candidate(move), self.decision.chosen
        was_searched = chosen.visits or chosen.proof  # not so if the budget was too small for one iteration
        if self.is_stand_in or not was_searched or asked.proof:
            return asked, None
        # A proof ends the search early, so the visits of a proven move understate its budget.
        budget = None if chosen.proof else chosen.visits
        return self.agent.search_again(self.position, move, self.seed, budget) or (asked, None)

    @property
    def setting(self) -> Setting | None:
        """The games to cite."""
        return self.location.setting if self.sources & {"model", "paper"} else None

    @cached_property
    def is_studied(self) -> bool:
        """Whether the cited games are those of the agent as it is now."""
        return bool(
            self.logged or (self.setting and not self.setting.difference(self.position.side, self.agent))
        )

    @cached_property
    def logs(self) -> Logs | None:
        return Logs(self.setting, self.position, self.location.history) if self.setting else None


def gather(
    at: Any,
    agent: Any = None,
    seed: int | None = None,
    source: str | Iterable[str] = "all",
    study: StudyChoice = True,
    decision: Decision | None = None,
    budget: float | None = None,
    facts: str | Path | None = None,
    details: bool = False,
) -> Evidence:
    """Check a question's arguments, and open its sources."""
    sources, seconds = sources_named(source), SECONDS if budget is None else budget
    if not isinstance(seconds, Real) or not seconds >= 0:
        raise QuestionError(f"the budget must be a number of seconds from 0 up, not {budget!r}")
    if not isinstance(at, Location):
        study = study_for(sources, study, game_of(at) if hasattr(at, "rules") else game_named())
    point = decision_point(at, agent, seed, study, decision, searching="search" in sources)
    if sources in _ALONE and not point.location.setting:
        command = "whymove study" if point.game.name == "english" else f"whymove study --rules {point.game}"
        raise QuestionError(f"there is no study whose model could answer; run `{command}` first")
    if "search" not in sources and "tables" in sources:
        if not (referee := point.game.referee):
            raise QuestionError(f"{point.game} has no tables or solver to answer; use the source search")
        if cause := referee.why_not_covered(point.position):
            raise QuestionError(cause)
    # The caller may play on with an agent that it passed in, and a stand-in shows nothing of a logged agent.
    subject = copy_of(agent) if point.agent is agent else point.agent
    may_ask = "search" in sources and not point.is_stand_in
    experimenter = Experimenter(subject, point.seed, seconds if may_ask else 0.0)
    vocabulary = point.game
    if facts:
        from whymove.games.extension import with_own_facts

        vocabulary = with_own_facts(point.game, facts)
    return Evidence(
        point.location, point.agent, point.seed, point.given, sources, experimenter, vocabulary, details
    )


def sources_named(source: str | Iterable[str]) -> frozenset[str]:
    """The sources that are meant. Every answer draws on the board, and `tables` stands for any referee."""
    names = source.replace(",", " ").lower().split() if isinstance(source, str) else list(source)
    if "all" in names:
        return SOURCES
    wanted = frozenset("tables" if name == "solver" else name for name in names) - {"board"}
    if not wanted or not (wanted <= SOURCES or wanted == {"paper"}):
        raise QuestionError(
            f"the source must be all, or some of search, tables and model, or paper alone, not {source!r}"
        )
    return wanted


def study_for(source: str | Iterable[str], study: StudyChoice, game: Game | None = None) -> StudyChoice:
    """Choose the study. If a study alone is to answer, the newest one counts as named, and so sets the rules."""
    return (setting_of(study, game) or study) if study is True and sources_named(source) in _ALONE else study
